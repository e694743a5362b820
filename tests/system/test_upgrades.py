"""New programs under running jobs, and a state folder that an earlier Jitney wrote."""

import os
import shutil
from pathlib import Path

from harness import BUILD, ClusterTest, free_ports

SAMPLES = Path(__file__).with_name("state_samples")


class StateSamples(ClusterTest):
    """`make state-sample` adds a folder for the current format. None is ever changed once its format is released."""

    STARTS_UP = False

    def test_each_is_opened_with_its_waiting_running_and_finished_jobs(self):
        samples = sorted(SAMPLES.glob("format-*"))
        self.assertTrue(samples)
        for sample in samples:
            shutil.copytree(sample, self.cluster.dir / "state")
            self.cluster.up()
            self.check_jobs()
            self.cluster.down()
            shutil.rmtree(self.cluster.dir / "state")

    def check_jobs(self):
        def history(jobs):
            return self.output("sacct", "-XnP", "-j", jobs, "-o", "JobName,State,ExitCode").split()

        self.assertEqual(history("1,2"), ["finished|COMPLETED|0:0", "failed|FAILED|3:0"])
        self.assertEqual(self.output("squeue", "-h", "-j", "5", "-o", "%i %r"), "5_[1-3] JobHeldUser")
        self.assertIn("exit 0 # held", self.output("scontrol", "write", "batch_script", "5", "-"))
        self.assertEqual(self.output("sinfo", "-hR", "-o", "%N %E"), "n2 fan")
        self.assertEqual(self.submit("true", "--hold"), "6")
        # The running job's node has forgotten it, so it is requeued.
        self.wait_for("job 3 to run again", lambda: len(self.output("sacct", "-XnD", "-j", "3").splitlines()) == 2)
        self.output("scancel", "3")
        self.wait_for("job 4 to start", lambda: "PENDING" not in history("4")[0])


class SwappedPrograms(ClusterTest):
    """A head and two members, each with a copy of the programs, which is replaced as a package manager would."""

    STARTS_UP = False
    HOSTS = "head", "w1", "w2"
    JOB = "echo $SLURM_JOB_ID >>started; srun sh -c 'echo before; until [ -e gate ]; do sleep 0.05; done; echo after'"

    def on(self, host, *words):
        folder = self.work / host
        return self.output("env", f"JITNEY_DIR={folder}/c", f"PATH={folder}/bin:{os.environ['PATH']}", *words)

    def install(self, host):
        shutil.rmtree(self.work / host / "bin", ignore_errors=True)
        shutil.copytree(BUILD / "bin", self.work / host / "bin", symlinks=True)

    def setUp(self):
        super().setUp()
        for host in self.HOSTS:
            self.install(host)
            self.addCleanup(self.on, host, "jitney", "down")
        (self.work / "conf").write_text("PartitionName=main Nodes=ALL Default=YES\n")
        address = f"127.0.0.1:{free_ports(2)}"
        self.on("head", "jitney", "init", "--name=head", "--no-agent", "--conf=conf", f"--address={address}",
                "--listen=127.0.0.1", "--token-file=token")  # fmt: skip
        for host in self.HOSTS[1:]:
            self.on(host, "jitney", "join", address, f"--name={host}", "--token-file=token")

    def sbatch(self, script, *options):
        return self.on("head", "sbatch", "--parsable", *options, "--wrap", script)

    def test_srun_whose_step_ends_while_its_host_is_down_waits_for_it(self):
        job = self.sbatch(self.JOB, "-w", "w1", "-o", "out")
        output = self.work / "out"
        self.wait_for("the step", lambda: output.exists() and output.read_text())
        self.on("w1", "jitney", "down", "--keep-jobs")
        (self.work / "gate").touch()
        self.assertIn("no cluster is running", self.refusal("env", f"JITNEY_DIR={self.work}/w1/c", "squeue"))
        self.on("w1", "jitney", "up")
        self.wait_for("the queue to empty", lambda: not self.on("head", "squeue", "-h"))
        self.assertEqual(self.on("head", "sacct", "-XnP", "-j", job, "-o", "State").strip(), "COMPLETED")

    def test_head_first_and_then_host_by_host(self):
        running = [self.sbatch(self.JOB, "-w", host, "-o", f"{host}.out") for host in self.HOSTS[1:]]
        outputs = [self.work / f"{host}.out" for host in self.HOSTS[1:]]
        self.wait_for("the steps", lambda: all(path.exists() and path.read_text() for path in outputs))
        waiting = []
        for host in self.HOSTS:
            self.install(host)
            waiting.append(self.sbatch("echo $SLURM_JOB_ID >>started", "-d", "afterok:" + ":".join(running)))
            self.on(host, "jitney", "down", "--keep-jobs")
            self.on(host, "jitney", "up")
            for pid_file in (self.work / host / "c/run").glob("*.pid"):
                self.assertNotIn("deleted", os.readlink(f"/proc/{pid_file.read_text().strip()}/exe"))
        (self.work / "gate").touch()
        self.wait_for("the queue to empty", lambda: not self.on("head", "squeue", "-h"))
        self.assertEqual(self.on("head", "sacct", "-XnDP", "-o", "State").split(), ["COMPLETED"] * 5)
        self.assertCountEqual((self.work / "started").read_text().split(), running + waiting)
        self.assertEqual([path.read_text() for path in outputs], ["before\nafter\n"] * 2)
