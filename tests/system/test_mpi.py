"""srun --mpi with ranks that are shell scripts. Real MPI libraries are in tests/clients and tests/hosts."""

import signal
import subprocess
from pathlib import Path

from harness import ClusterTest

# `ask` sends a PMI-1 command and leaves the answer in $answer.
PRELUDE = """
ask() { echo "cmd=$*" >&$PMI_FD; read -r answer <&$PMI_FD; }
ask init pmi_version=1 pmi_subversion=1
"""


class Pmi(ClusterTest):
    def ranks(self, script, *options):
        return ["srun", "--mpi=pmi2", "-N2", "-n4", *options, "bash", "-c", PRELUDE + script]

    def test_every_rank_sees_what_the_others_put_before_the_barrier(self):
        script = """
            for key in $(seq 100); do ask put key=$PMI_RANK.$key value=$(printf %01000d $PMI_RANK); done
            ask barrier_in
            ask get key=$(((PMI_RANK + 1) % PMI_SIZE)).100; next=${answer: -1}
            ask get key=PMI_process_mapping
            echo $PMI_RANK $next ${answer##*=}
            ask finalize"""
        lines = sorted(self.output(*self.ranks(script, "--ntasks-per-node=2", "-m", "cyclic")).splitlines())
        self.assertEqual(lines, [f"{rank} {(rank + 1) % 4} (vector,(0,2,1))" for rank in range(4)])

    def test_rank_that_aborts_or_dies_ends_those_that_wait_for_it(self):
        for deed, status, words in [
            ("ask abort exitcode=3", 3, "rank 3 aborts the step"),
            ("ask barrier_in; exit 5", 137, "rank 3 has failed before MPI_Finalize"),
            ("exit 0", 137, "rank 3 has ended before MPI_Init"),
        ]:
            with self.subTest(deed):
                done = self.command(*self.ranks(f"[ $PMI_RANK != 3 ] || {{ {deed}; }}; ask barrier_in; ask barrier_in"))
                self.assertEqual(done.returncode, status)
                self.assertIn(words, done.stderr)

    def test_failure_after_finalize_leaves_the_others_to_finish(self):
        script = """
            ask barrier_in; ask finalize
            [ $PMI_RANK != 0 ] || { echo $$ >failing; exit 5; }
            until [ -s failing ] && ! kill -0 $(cat failing) 2>/dev/null; do sleep 0.02; done
            squeue >/dev/null; echo finished"""
        done = self.command(*self.ranks(script))
        self.assertEqual((done.returncode, done.stdout), (5, "finished\n" * 3))

    def test_barrier_outlasts_a_signal_and_a_restart_of_every_daemon(self):
        script = """
            trap '' USR1; touch ready.$PMI_RANK
            until [ $PMI_RANK != 3 ] || [ -e go ]; do sleep 0.02; done
            ask barrier_in; echo $answer; ask finalize"""
        setting = {"env": self.cluster.env, "cwd": self.work, "stdout": subprocess.PIPE, "text": True}
        srun = self.enterContext(subprocess.Popen(self.ranks(script), **setting))
        self.addCleanup(srun.kill)
        self.wait_for("the ranks", lambda: len(list(self.work.glob("ready.*"))) == 4)
        srun.send_signal(signal.SIGUSR1)
        for daemon in self.cluster.daemons():
            self.cluster.kill(daemon)
        (self.work / "go").touch()
        self.cluster.up()
        self.assertEqual(srun.communicate(timeout=120)[0], "cmd=barrier_out rc=0\n" * 4)


class Types(ClusterTest):
    CONF = ClusterTest.CONF + "MpiDefault=pmi2\n"

    def test_default_holds_unless_srun_names_another(self):
        show = ["sh", "-c", "echo ${PMI_SIZE-none}"]
        self.assertEqual(self.output("srun", *show), "1")
        self.assertEqual(self.output("srun", "--mpi=none", *show), "none")
        self.assertIn("--mpi=list", self.refusal("srun", "--mpi=lam", *show))
        self.assertIn("\tpmi2", self.output("srun", "--mpi=list"))

    def test_pmix_leaves_no_folder_when_its_step_is_killed(self):
        if "pmix" not in self.output("srun", "--mpi=list"):
            self.skipTest("libpmix was absent from the build")
        script = 'touch "$PMIX_SERVER_TMPDIR/litter" && echo $PMIX_SERVER_TMPDIR; '
        script += "scancel -s KILL $SLURM_JOB_ID; sleep 600"
        folder = Path(self.command("srun", "--mpi=pmix_v4", "sh", "-c", script).stdout.strip())
        self.assertIn("jitney.1.0", folder.name)
        self.assertFalse(folder.exists())
