"""The image alone as a whole cluster."""

import time

from engine import EngineTest, wait_for


class Image(EngineTest):
    def start(self, *options):
        command = ["jitney", "up", "--foreground", "--nodes", "4"]
        container = self.output("podman", "run", "--detach", "--network=none", *options, "jitney", *command)
        self.addCleanup(self.output, "podman", "rm", "--force", container)
        self.await_health(container)
        return container

    def test_under_any_user_jobs_run_and_node_names_resolve(self):
        job = "sbatch -Q -W -N4 -o out --wrap 'id -u; getent hosts n4; getent ahosts n2 | head -1'; cat out"
        for options, uid in ([], "0"), (["--user=user"], "1000"), (["--user=54321", "--passwd=false"], "54321"):
            with self.subTest(options):
                printed = self.inside(self.start(*options), job).split()
                self.assertEqual(printed, [uid, "127.0.0.1", "n4", "127.0.0.1", "STREAM", "n2"])

    def test_the_ordinary_user_can_use_roots_cluster(self):
        printed = self.inside(self.start(), "sbatch -Q -W -o out --wrap 'id -un'; cat out", "--user=user")
        self.assertEqual(printed, "user")

    def test_orphans_are_reaped(self):
        container = self.start()
        orphan = self.inside(container, "sleep 0.1 >/dev/null 2>&1 & echo $!")
        wait_for("the orphan to go", lambda: not self.inside(container, f"ls -d /proc/{orphan} 2>/dev/null || true"))

    def test_stopping_is_prompt_and_clean_while_a_job_runs(self):
        container = self.start()
        self.inside(container, "sbatch --wrap 'touch started; sleep 600'; until [ -e started ]; do sleep 0.05; done")
        start = time.monotonic()
        self.output("podman", "stop", "--time=30", container)
        self.assertLess(time.monotonic() - start, 5)
        self.assertEqual(self.output("podman", "inspect", "--format={{.State.ExitCode}}", container), "0")

    def test_it_holds_no_cluster_and_no_key(self):
        self.assertEqual(self.once("jitney", "ls -A /var/lib/jitney /join /shared/* 2>/dev/null || true"), "")

    def test_another_image_can_copy_it(self):
        script = "cd /tmp; jitney up --nodes 2 >&2; sbatch -Q -W -o out --wrap 'getent hosts n2'; cat out"
        self.assertEqual(self.once("jitney-copy", script).split(), ["127.0.0.1", "n2"])
