"""deploy/compose.yaml."""

import contextlib
import os
import shutil
import time
import unittest
from http.client import HTTPConnection

from engine import ROOT, EngineTest, wait_for

FILE = ROOT / "deploy/compose.yaml"
PROJECT = "jitneytest"
HEAD = f"{PROJECT}_head_1"
WEB_PORT = 17462  # so that a dashboard of your own is not in the way


class Compose(EngineTest):
    def compose(self, *words, workers=2):
        settings = {"WORKERS": str(workers), "WEB_PORT": str(WEB_PORT)}
        self.output("podman-compose", "-p", PROJECT, "-f", FILE, *words, env=os.environ | settings)

    def remove_everything(self):
        label = f"label=io.podman.compose.project={PROJECT}"
        self.output("podman", "rm", "--force", "--depend", "--filter", label)
        for volume in self.output("podman", "volume", "ls", "--quiet", "--filter", label).split():
            self.output("podman", "volume", "rm", volume)
        self.output("podman", "network", "rm", "--force", f"{PROJECT}_default")

    def setUp(self):
        self.addCleanup(self.remove_everything)

    def as_user(self, script):
        return self.inside(HEAD, script, "--user=user")

    def await_nodes(self, count):
        wait_for(f"exactly {count} nodes", lambda: self.as_user("sinfo -h -o '%D %t'") == f"{count} idle")

    def test_a_job_can_be_submitted_as_soon_as_up_returns(self):
        start = time.monotonic()
        self.compose("up", "--detach")
        self.as_user("sbatch --wait -o out --wrap 'id -un'")
        seconds = time.monotonic() - start
        self.assertEqual(self.as_user("cat out"), "user")
        print(f"NOTE from `compose up` to the first finished job: {seconds:.1f} s")

    def test_eight_workers_are_healthy_and_run_jobs_and_their_names_resolve(self):
        self.compose("up", "--detach", workers=8)
        self.await_nodes(8)
        for container in HEAD, f"{PROJECT}_worker_8":
            self.await_health(container)
        self.as_user("for n in $(sinfo -hN -o %N); do getent hosts $n; sbatch -W -w $n -o $n.out --wrap hostname; done")
        self.assertEqual(self.as_user("sort *.out"), self.as_user("sinfo -hN -o %N | sort"))

    def test_the_dashboard_is_served_on_the_hosts_loopback(self):
        def metrics():
            with contextlib.suppress(OSError), contextlib.closing(HTTPConnection("127.0.0.1", WEB_PORT)) as server:
                server.request("GET", "/metrics")
                return server.getresponse().read().decode()
            return ""

        self.compose("up", "--detach")
        wait_for("both workers in the metrics", lambda: 'jitney_nodes{state="idle"} 2' in metrics())

    def test_the_queue_outlives_down_and_up_and_the_old_workers_are_forgotten(self):
        self.compose("up", "--detach")
        self.await_nodes(2)
        held = self.as_user("sbatch --parsable --hold --wrap true")
        running = self.as_user("sbatch --parsable --wrap '[ -e started ] || { touch started; sleep 600; }'")
        self.as_user("until [ -e started ]; do sleep 0.05; done")
        start = time.monotonic()
        self.compose("down", "--timeout", 60)
        self.assertLess(time.monotonic() - start, 30)
        self.compose("up", "--detach")
        self.await_health(HEAD)
        self.await_nodes(2)
        self.assertEqual(self.as_user(f"squeue -h -j {held} -o %T"), "PENDING")
        wait_for("the second try", lambda: self.as_user(f"squeue -h -t all -j {running} -o %T") == "COMPLETED")


class Docker(EngineTest):
    @unittest.skipUnless(shutil.which("docker-compose"), "docker-compose is not on PATH; conda-forge has it")
    def test_docker_accepts_the_file_and_it_asks_for_no_privilege(self):
        resolved = self.output("docker-compose", "-f", FILE, "config")
        self.assertIn("start-head", resolved)
        self.assertNotRegex(resolved, "privileged|cap_add|security_opt")
