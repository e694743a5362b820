"""A throw-away cluster for each test.

    class Cancelling(ClusterTest):
        def test_a_cancelled_job_leaves_the_queue(self):
            job = self.submit("sleep 600")
            self.await_state(job, "RUNNING")
            self.output("scancel", job)
            self.await_state(job, "CANCELLED")

`run` gives each class a process of its own, several at once.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from cluster import Cluster, ClusterError, alive, free_ports, wait_for  # noqa: E402

__all__ = ["BUILD", "Cluster", "ClusterTest", "alive", "as_user", "free_ports", "needs_root", "wait_for"]

BUILD = Path(os.environ.get("JITNEY_BIN", "build/bin")).resolve().parent
needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root, to act as another user")


def as_user(user: str) -> list[str]:
    """Words to put before a command, for a user that every Debian has: daemon, games or nobody."""
    group = subprocess.check_output(["id", "-g", user], text=True).strip()
    return ["setpriv", "--reuid", user, "--regid", group, "--clear-groups", "env", f"USER={user}", f"LOGNAME={user}"]


class ClusterTest(unittest.TestCase):
    """`cluster` is as in tests/cluster.py (dir, env, pid, kill, up). Commands run in `work`, which is open to all."""

    CONF = "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=main Nodes=ALL Default=YES\n"
    STARTS_UP = True

    def setUp(self) -> None:
        root = Path(tempfile.mkdtemp(prefix="jitney")).resolve()
        self.addCleanup(shutil.rmtree, root, ignore_errors=True)
        root.chmod(0o755)
        self.work = root / "work"
        self.work.mkdir()
        self.work.chmod(0o777)
        self.cluster = Cluster.create("jitney", self.CONF.replace("<DIR>", str(self.work)), root / "c")
        self.addCleanup(self.cluster.down)
        if self.STARTS_UP:
            self.cluster.up()

    def command(self, *words: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Runs a command, which may fail."""
        return subprocess.run(
            [str(word) for word in words],
            env=self.cluster.env, cwd=self.work, input=stdin, capture_output=True, text=True, timeout=120,
        )  # fmt: skip

    def output(self, *words: object, stdin: str = "") -> str:
        """What a command that must succeed prints, stripped."""
        done = self.command(*words, stdin=stdin)
        self.assertEqual(done.returncode, 0, f"{words}: {done.stderr}")
        return done.stdout.strip()

    def refusal(self, *words: object) -> str:
        """What a command that must fail says on standard error."""
        done = self.command(*words)
        self.assertGreater(done.returncode, 0, f"{words}: {done.stdout}")
        return done.stderr

    def submit(self, script: str, *options: str) -> str:
        """Returns the job's id."""
        return self.output("sbatch", "--parsable", *options, "--wrap", script)

    def state(self, job: str) -> str:
        return self.output("squeue", "-h", "-t", "all", "-j", job, "-o", "%T")

    def wait_for(self, what: str, ready: Callable[[], object], seconds: float = 60) -> None:
        try:
            wait_for(what, ready, seconds)
        except ClusterError as error:
            self.fail(f"{error}\n{self.logs()}")

    def await_state(self, job: str, state: str) -> None:
        self.wait_for(f"job {job} to be {state}", lambda: self.state(job) == state)

    def logs(self) -> str:
        """The end of every daemon's log."""
        files = sorted((self.cluster.dir / "log").glob("*.log"))
        return "".join(f"{log.stem}: {line}\n" for log in files for line in log.read_text().splitlines()[-10:])
