"""Nodes that reboot, run short, or fail launch after launch."""

import os
import resource
import signal
import subprocess
from pathlib import Path

from harness import ClusterTest, alive, as_user, needs_root

RECORDED = "echo $SLURM_ARRAY_TASK_ID:$SLURMD_NODENAME >>ran"


class NodeTest(ClusterTest):
    def start_agent_under(self, *wrapper):
        """Replaces n1's agent with one that `wrapper` starts."""
        self.cluster.kill("node-n1")
        log = self.enterContext(open(self.cluster.dir / "log/node-n1.log", "a"))
        welcomes = self.welcomes()
        command = [*wrapper, "jitney-nodeagent", "--dir", self.cluster.dir, "--node", "n1", "--pretend"]
        process = subprocess.Popen(command, env=self.cluster.env, cwd=self.work, stderr=log)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.wait_for("the agent to register", lambda: self.welcomes() > welcomes)
        return process

    def welcomes(self):
        return (self.cluster.dir / "log/node-n1.log").read_text().count("taking orders")

    def drain_reason(self):
        return self.output("sinfo", "-h", "-t", "drain", "-o", "%N %E")

    def await_empty_queue(self):
        self.wait_for("the queue to empty", lambda: not self.output("squeue", "-h"))

    def need_namespaces(self):
        if self.command("unshare", "--mount", "--pid", "--fork", "true").returncode:
            self.skipTest("needs namespaces")


@needs_root
class Reboot(NodeTest):
    # Before the agent starts, bystanders take the process ids of everything that ran before the reboot.
    BOOT = """[ ! -e booted ] || for _ in $(seq 60); do sleep 600 & done
              touch booted; "$@" & wait"""

    def boot(self):
        return self.start_agent_under("unshare", "--pid", "--mount-proc", "--kill-child", "sh", "-c", self.BOOT, "sh")

    def test_jobs_are_requeued_or_fail_and_no_heir_to_a_process_id_is_harmed(self):
        self.need_namespaces()
        machine = self.boot()
        script = "echo $$ >>pids; [ -n \"$SLURM_RESTART_COUNT\" ] || exec sleep 600"
        again, once = self.submit(script, "-w", "n1"), self.submit(script, "-w", "n1", "--no-requeue")
        pids = self.work / "pids"
        self.wait_for("the jobs", lambda: pids.exists() and len(pids.read_text().split()) == 2)
        self.assertLess(max(map(int, pids.read_text().split())), 60)
        [init] = self.output("pgrep", "-P", machine.pid).split()
        os.kill(int(init), signal.SIGKILL)
        machine.wait()

        [init] = self.output("pgrep", "-P", self.boot().pid).split()
        self.await_state(once, "NODE_FAIL")
        self.await_state(again, "COMPLETED")
        self.assertEqual(len(pids.read_text().split()), 3)
        self.assertEqual(self.output("pgrep", "-c", "-x", "-r", "S", "-P", init, "sleep"), "60")


class Shortages(NodeTest):
    def starve_of_descriptors(self, daemon):
        pid = self.cluster.pid(daemon)
        before = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, before[1]))
        return lambda: resource.prlimit(pid, resource.RLIMIT_NOFILE, before)

    def test_agent_without_descriptors_loses_no_job(self):
        self.output("sbatch", "--wait", "-w", "n1", "--wrap=true")
        agent = self.cluster.pid("node-n1")
        relieve = self.starve_of_descriptors("node-n1")
        job = self.submit(RECORDED, "-w", "n1")
        self.wait_for("the agent to complain", lambda: "Too many open files" in self.logs())
        relieve()
        self.await_state(job, "COMPLETED")
        self.assertEqual((self.work / "ran").read_text(), ":n1\n")
        self.assertTrue(alive(agent))

    def test_controller_without_descriptors_loses_no_job(self):
        self.output("sbatch", "--wait", "--wrap=true")
        relieve = self.starve_of_descriptors("controller")
        done = self.command("sbatch", "--parsable", "--wrap", RECORDED)
        self.assertIn("Too many open files", self.refusal("scontrol", "reconfigure"))
        relieve()
        self.assertEqual(done.returncode, 0, done.stderr)
        self.await_state(done.stdout.strip(), "COMPLETED")


@needs_root
class NoMoreProcesses(ClusterTest):
    """The limit binds only an ordinary user's cluster."""

    STARTS_UP = False

    def test_node_is_drained_and_its_jobs_run_elsewhere(self):
        own = [*as_user("games"), f"JITNEY_DIR={self.work}/own"]
        self.output(*own, "jitney", "up", "--nodes=2")
        self.addCleanup(self.command, *own, "jitney", "down")
        self.output(*own, "sbatch", "--wait", "-w", "n1", "--wrap=true")
        launcher = self.output("pgrep", "-P", Path(self.work / "own/run/node-n1.pid").read_text().strip())
        self.wait_for("its holder to be dismissed", lambda: not self.command("pgrep", "-P", launcher).stdout)
        self.output(*own, "prlimit", f"--pid={launcher}", "--nproc=1:")
        self.output(*own, "sbatch", "--wait", "--array=1-20", "--wrap", RECORDED)
        self.assertCountEqual((self.work / "ran").read_text().split(), [f"{task}:n2" for task in range(1, 21)])
        self.assertRegex(self.output(*own, "sinfo", "-hR", "-o", "%N %E"), "^n1 .*cannot start a process")


@needs_root
class SickNode(NodeTest):
    def test_node_without_the_user_is_drained_before_it_eats_an_array(self):
        self.need_namespaces()
        (self.work / "passwd").write_text("root:x:0:0::/root:/bin/sh\n")
        self.start_agent_under("unshare", "--mount", "sh", "-c", 'mount --bind passwd /etc/passwd && exec "$@"', "sh")
        self.output(*as_user("games"), "sbatch", "--wait", "--array=1-60", "--wrap", RECORDED)
        self.assertCountEqual((self.work / "ran").read_text().split(), [f"{task}:n2" for task in range(1, 61)])
        self.assertRegex(self.drain_reason(), r"^n1 \d+ launches in a row failed.*there is no user games here")

    def test_array_that_can_run_nowhere_fails_and_drains_no_node(self):
        array = self.submit("true", "--array=1-12", "--chdir=/no/such/folder", "--output=/dev/null")
        self.await_empty_queue()
        self.assertEqual(self.output("sacct", "-XnP", "-j", array, "-o", "State").split(), ["FAILED"] * 12)
        self.output("sbatch", "--wait", "--array=1-8", "--wrap=true")
        self.assertEqual(self.drain_reason(), "")
