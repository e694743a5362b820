"""srun and salloc, where a case's fixed output cannot show it: faults, leases, terminals and the site's hooks."""

import fcntl
import os
import pty
import signal
import struct
import subprocess
import termios

from harness import ClusterTest, alive, as_user, needs_root

GATE = "until [ -e go ]; do sleep 0.05; done"


class SrunTest(ClusterTest):
    def start(self, *words, **streams):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(words, env=self.cluster.env, cwd=self.work, **{**pipes, **streams})
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def read_when_written(self, name):
        file = self.work / name
        self.wait_for(name, lambda: file.exists() and file.read_text().endswith("\n"))
        return file.read_text().strip()

    def await_nothing_left(self):
        self.wait_for("an empty queue", lambda: not self.output("squeue", "-h") + self.output("squeue", "-hs"))

    def script(self, name, text):
        (self.work / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.work / name).chmod(0o755)


class Restarts(SrunTest):
    def test_no_restart_loses_output_input_or_status(self):
        count = 1_000_000
        (self.work / "numbers").write_text("".join(f"{number}\n" for number in range(count)))
        srun = self.start("srun", "-N2", "-l", "-i", "numbers", "sh", "-c", "cat; exit $((SLURM_PROCID + 3))")
        output = b""
        for daemon in ["broker", "node-n1", "controller", "node-n2", "broker"]:
            output += srun.stdout.read(2_000_000)
            self.cluster.kill(daemon)
            output += srun.stdout.read1()
            self.cluster.up()
        lines = (output + srun.stdout.read()).splitlines()
        for label in (b"0: ", b"1: "):
            self.assertTrue([int(line[3:]) for line in lines if line.startswith(label)] == list(range(count)))
        self.assertEqual(srun.wait(), 4)
        self.assertIn("ExitCode=4:0", self.output("scontrol", "show", "job", "1"))

    def test_tasks_that_end_while_every_daemon_is_down_are_heard_afterwards(self):
        srun = self.start("srun", "sh", "-c", f"echo $$ >pid; {GATE}; echo last words; exit 5")
        task = int(self.read_when_written("pid"))
        for daemon in self.cluster.daemons():
            self.cluster.kill(daemon)
        (self.work / "go").touch()
        self.wait_for("the task to end", lambda: not alive(task))
        self.cluster.up()
        self.assertEqual((srun.stdout.read(), srun.wait()), (b"last words\n", 5))
        self.assertEqual(self.state("1"), "FAILED")

    def test_node_that_is_set_down_fails_srun_and_ends_the_other_tasks(self):
        srun = self.start("srun", "-N2", "sh", "-c", "echo $$ >pid.$SLURM_PROCID; exec sleep 600")
        tasks = [int(self.read_when_written(f"pid.{rank}")) for rank in range(2)]
        self.cluster.kill("node-n2")
        self.output("scontrol", "update", "NodeName=n2", "State=DOWN", "Reason=test")
        self.assertIn(b"Node failure on n2", srun.stderr.read())
        self.assertGreater(srun.wait(), 0)
        self.assertEqual(self.state("1"), "NODE_FAIL")
        self.cluster.up()
        self.wait_for("the tasks to go", lambda: not any(map(alive, tasks)))


class Leases(SrunTest):
    def test_killed_commands_give_back_what_they_held_and_a_stopped_one_does_not(self):
        stopped = self.start("srun", "-w", "n1", "sh", "-c", f"echo $$ >stopped; {GATE}; echo done")
        self.read_when_written("stopped")
        stopped.send_signal(signal.SIGSTOP)
        self.cluster.kill("broker")
        self.cluster.up()
        doomed = [self.start("srun", "-w", "n1", "sh", "-c", "echo $$ >doomed; exec yes")]
        task = int(self.read_when_written("doomed"))
        doomed.append(self.start("salloc", "-w", "n2", "cat"))
        self.await_state_of_new("3", "RUNNING")
        doomed.append(self.start("srun", "--hold", "true"))
        self.await_state_of_new("4", "PENDING")
        for process in doomed:
            process.kill()  # and not reaped
        for job in "234":
            self.await_state(job, "CANCELLED")
        self.assertFalse(alive(task))
        self.assertEqual(self.state("1"), "RUNNING")
        (self.work / "go").touch()
        stopped.send_signal(signal.SIGCONT)
        self.assertEqual((stopped.stdout.read(), stopped.wait()), (b"done\n", 0))

    def await_state_of_new(self, job, state):
        self.wait_for(f"job {job}", lambda: f"{job} {state}" in self.output("squeue", "-h", "-o", "%i %T"))

    def test_killed_srun_ends_its_step_and_not_the_job(self):
        job = self.submit(GATE)
        self.await_state(job, "RUNNING")
        srun = self.start("srun", "--jobid", job, "sh", "-c", "echo $$ >pid; exec sleep 600")
        self.read_when_written("pid")
        srun.kill()
        self.assertEqual(self.output("srun", "--jobid", job, "echo", "next"), "next")

    def test_salloc_says_that_its_job_has_gone_and_signals_its_command_if_asked(self):
        salloc = self.start("salloc", "--kill-command=USR1", "sh", "-c", "echo $$ >pid; exec sleep 600")
        self.read_when_written("pid")
        self.output("scancel", "1")
        self.assertEqual(salloc.wait(), 128 + signal.SIGUSR1)
        self.assertIn(b"Job allocation 1 has been revoked", salloc.stderr.read())


class Streams(SrunTest):
    def test_unread_output_stops_the_task_and_srun_still_heeds_signals(self):
        srun = self.start("srun", "sh", "-c", "trap 'echo got >heard' USR1; (trap '' USR1; exec yes) & "
                          "echo $! >pid; until wait; do :; done")  # fmt: skip
        writer = self.read_when_written("pid")
        srun.stdout.read(1)
        srun.send_signal(signal.SIGUSR1)
        self.read_when_written("heard")
        with open(f"/proc/{writer}/io") as counts:
            written = int(dict(line.split(": ") for line in counts)["wchar"])
        self.assertLess(written, 8 << 20)

    def test_task_that_never_reads_does_not_keep_input_from_the_others(self):
        task = f"[ $SLURM_PROCID = 0 ] || {{ {GATE}; exit; }}; wc -c; touch go"
        self.assertEqual(self.output("srun", "-N2", "-n3", "sh", "-c", task, stdin="x" * 5_000_000), "5000000")

    def test_output_that_cannot_be_written_fails_srun(self):
        self.assertIn("No space left on device", self.refusal("sh", "-c", "srun echo lost >/dev/full"))

    def test_tasks_of_a_cancelled_script_have_their_last_words_written(self):
        self.script("task", "trap 'sleep 0.3; echo saved; exit' TERM; echo $$ >pid; sleep 600 & wait")
        job = self.submit("srun ./task; true", "-o", "log")
        self.read_when_written("pid")
        self.output("scancel", job)
        self.await_state(job, "CANCELLED")
        self.assertIn("saved\n", (self.work / "log").read_text())

    def test_unbuffered_shows_a_prompt_from_a_program_that_buffers_pipes(self):
        srun = self.start("srun", "-u", "-l", "sed", "s/^/heard /")
        srun.stdin.write(b"this\n")
        srun.stdin.flush()
        self.assertEqual(srun.stdout.readline(), b"0: heard this\n")

    def test_labels_go_into_files_of_tasks_too(self):
        self.output("srun", "-n2", "-l", "-o", "new/%t", "echo", "x")
        self.assertEqual((self.work / "new/1").read_text(), "1: x\n")

    @needs_root
    def test_task_can_open_its_own_streams_by_name(self):
        self.assertEqual(self.output(*as_user("games"), "srun", "sh", "-c", "id -un >/dev/stdout"), "games")

    def test_bad_input_names_the_cause_and_leaves_nothing(self):
        (self.work / "file").touch()
        for cause, words in {
            "No command given": [],
            "Permission denied": ["./file"],
            "cannot open the input file": ["-i", "missing", "cat"],
            "cannot open the output file": ["-o", "file/out", "true"],
            "cannot make a folder|cannot open the output": ["-o", "file/%t", "true"],
            "cannot enter the work folder": ["-D", "file", "true"],
            "file names no program": ["--multi-prog", "file"],
            "--bcast is not supported": ["--bcast", "true"],
            "Invalid job id specified": ["--jobid=999", "true"],
            "Node count specification invalid|Requested node configuration": ["-N3", "true"],
        }.items():
            with self.subTest(cause):
                self.assertRegex(self.refusal("srun", *words), cause)
        self.await_nothing_left()


class Site(SrunTest):
    CONF = SrunTest.CONF + (
        "LaunchParameters=use_interactive_step\nKillOnBadExit=1\nKillWait=2\n"
        "TaskProlog=<DIR>/hook\nTaskEpilog=<DIR>/hook\nSrunProlog=<DIR>/hook\nSrunEpilog=<DIR>/hook\n"
    )

    def setUp(self):
        super().setUp()
        self.script("hook", f'echo "${{0##*/}} ${{SLURM_SCRIPT_CONTEXT-$1}}" >>{self.work}/calls; echo export A=b')

    def test_hooks_run_round_a_task_whose_end_they_do_not_hide(self):
        (self.work / "own").symlink_to("hook")
        done = self.command("srun", "--task-prolog=./own", "--task-epilog=./own", "sh", "-c",
                            "echo task $A >>calls; kill -USR1 $$")  # fmt: skip
        self.assertEqual(done.returncode, 128 + signal.SIGUSR1)
        self.assertEqual(self.read_when_written("calls").splitlines(), [
            "hook sh", "hook prolog_task", "own prolog_task", "task b", "own epilog_task", "hook epilog_task",
            "hook sh"])  # fmt: skip

    def test_rest_is_killed_after_a_bad_exit_or_after_the_wait(self):
        task = "[ $SLURM_PROCID = 1 ] && exit $0; exec sleep 600"
        self.assertIn("Terminating StepId=1.0", self.refusal("srun", "-n2", "sh", "-c", task, "1"))
        self.assertIn("--wait has run out", self.refusal("srun", "-n2", "--wait=1", "sh", "-c", task, "0"))

    def test_task_that_outlasts_the_grace_after_a_bad_exit_is_killed(self):
        task = f"[ $SLURM_PROCID = 0 ] || {{ {GATE}; exit 1; }}; "
        task += "trap 'echo warned' TERM; touch go; while :; do sleep 1; done"
        done = self.command("srun", "-n2", "sh", "-c", task)
        self.assertEqual((done.stdout, done.returncode), ("export A=b\nwarned\nexport A=b\n", 128 + signal.SIGKILL))

    def test_salloc_gives_a_shell_on_a_node_whose_terminal_follows_the_window(self):
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)
        usual_modes = termios.tcgetattr(slave)
        salloc = self.start("setsid", "--ctty", "env", "SHELL=/bin/sh", "salloc", "-w", "n2", "-n2",
                            stdin=slave, stdout=slave, stderr=slave)  # fmt: skip
        os.write(master, b"srun -l printenv SLURM_STEP_ID </dev/null >steps; echo $SLURMD_NODENAME >node\n")
        self.assertEqual(self.read_when_written("node"), "n2")
        self.assertEqual(sorted(self.read_when_written("steps").splitlines()[1:-1]), ["0: 0", "1: 0"])
        self.assertEqual(self.output("squeue", "-hs", "-o", "%i"), "1.interactive")
        fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", 41, 123, 0, 0))
        os.write(master, b"until [ \"$(stty size)\" = '41 123' ]; do sleep 0.05; done; exit 6\n")
        self.assertEqual(salloc.wait(60), 6)
        self.assertEqual(termios.tcgetattr(slave), usual_modes)
