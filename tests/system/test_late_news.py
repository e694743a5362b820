"""A job whose end is learnt only after MinJobAge leaves the queue before that end is stored."""

import os
import signal

from harness import ClusterTest


class LateEnds(ClusterTest):
    CONF = "MinJobAge=2\n" + ClusterTest.CONF

    def test_those_that_wait_for_a_job_or_an_array_follow(self):
        script = "echo >>begun; until [ -e gate ]; do sleep 0.05; done"
        job = self.submit(script, "-w", "n1")
        array = self.submit(script, "-w", "n1", "--array=1-2")
        followers = [
            self.submit("echo $SLURM_JOB_ID >>ran", "-w", "n2", f"--dependency={dependency}")
            for dependency in (f"afterok:{job}", f"afterok:{array}", f"afterany:{array}_1")
        ]
        begun, ran = self.work / "begun", self.work / "ran"
        self.wait_for("all three to begin", lambda: begun.exists() and len(begun.read_text()) == 3)
        agent = self.cluster.pid("node-n1")
        os.kill(agent, signal.SIGSTOP)
        self.addCleanup(os.kill, agent, signal.SIGCONT)
        (self.work / "gate").touch()
        self.wait_for("their ends", lambda: len(list(self.cluster.dir.glob("spool/n1/*.result"))) == 3)
        later = self.submit("true", "-w", "n2")
        self.wait_for("a later end to age", lambda: later not in self.output("squeue", "-hrt", "all", "-o%i").split())

        os.kill(agent, signal.SIGCONT)
        self.wait_for("the followers", lambda: ran.exists() and set(ran.read_text().split()) == set(followers))
