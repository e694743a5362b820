"""What a job finds when it starts, why it may not start, and the site's programs around it."""

import itertools
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from harness import alive, needs_root
from lone_agent import EPILOG, PROLOG, UNTIL_GO, AgentCase, owner, parent_of, step


class Inheritance(AgentCase):
    def test_job_inherits_no_descriptor_signal_or_session(self):
        def taint():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

        self.restart_agent(preexec_fn=taint, pass_fds=[self.log.fileno()])
        self.launch(1, UNTIL_GO)
        self.launch(2, "#!/bin/sh\necho $$ >pids; exec sleep 600")
        [pid] = self.await_pids("pids")
        self.wait_for("only three descriptors", lambda: sorted(os.listdir(f"/proc/{pid}/fd")) == ["0", "1", "2"])
        self.assertRegex(Path(f"/proc/{pid}/status").read_text(), r"SigBlk:\t0+\nSigIgn:\t0+\n")
        self.assertEqual(os.getsid(pid), pid)

    def test_limits_are_the_submitters_unless_the_site_withholds_them(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        self.restart_agent(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (500, hard)))
        self.configure(withheld_limits=["NOFILE"])
        limits = [{"name": "NOFILE", "soft": 300}, {"name": "CPU", "soft": 4321}, {"name": "NEWER", "soft": 1}]
        script = "ulimit -Sn; ulimit -St; umask"
        self.assertEqual(self.run_job(1, script, context={"limits": limits, "umask": 0o27}), "500\n4321\n0027\n")
        self.assertEqual(self.run_job(2, script, context={"limits": limits, "limits_named": True}), "300\n4321\n0022\n")

    def test_named_limit_above_the_hard_one_is_capped_with_a_word(self):
        context = {"limits": [{"name": "NOFILE", "soft": -1}], "limits_named": True}
        self.assertIn("RLIMIT_NOFILE", self.run_job(1, '[ "$(ulimit -Sn)" = "$(ulimit -Hn)" ]', context=context))

    def test_later_layers_of_the_environment_win(self):
        context = {"environment": ["A=mine", "B=mine", "C=mine", "SLURMD_NODENAME=old", "JITNEY_DIR=/old"]}
        script = 'echo "$A $B ${C-unset} $SLURMD_NODENAME $JITNEY_DIR $TMPDIR $((SLURM_TASK_PID - $$)) $1"'
        output = self.run_job(1, script, context=context, variables=["B=job", "C"], arguments=["a  b"])
        self.assertEqual(output, f"mine job unset n1 {self.dir} /tmp 0 a  b\n")

    def test_temporary_folder_is_made_or_replaced(self):
        script = '[ -d "$TMPDIR" ] && echo "$TMPDIR"'
        self.assertEqual(self.run_job(1, script, variables=[f"TMPDIR={self.work}/new"]), f"{self.work}/new\n")
        self.assertRegex(self.run_job(2, script, variables=["TMPDIR=/proc/no"]), r"(?s)\[/proc/no\].*\n/tmp\n$")

    def test_output_is_truncated_unless_appended_to(self):
        for job in 1, 2:
            (self.work / f"{job}.out").write_text("old\n")
        self.assertEqual(self.run_job(1, "echo out; echo err >&2"), "out\nerr\n")
        self.assertEqual(self.run_job(2, "echo out", append=True), "old\nout\n")

    def test_output_path_cannot_lead_to_the_agents_log(self):
        self.run_job(1, "echo forged", output_path="/dev/stderr", error_path="/proc/self/fd/1")
        self.assertNotIn("forged", self.text("../agent.log"))


class Failures(AgentCase):
    def test_missing_work_folder_is_named_and_never_made(self):
        gone = self.work / "gone"
        inside = str(gone / "logs/out")
        self.launch(1, "true", work_dir=str(gone), output_path=inside, error_path=inside)
        failure = self.failure(2, work_dir=str(gone))
        self.assertIn(f"work folder {gone}: No such file", failure)
        self.assertIn(failure, self.text("2.out"))
        self.assertEqual(self.result(1)["failure"], failure)
        self.assertFalse(gone.exists())

    def test_file_that_cannot_be_opened_is_named_in_the_error_file_too(self):
        for job, field in (1, "input_path"), (2, "output_path"):
            failure = self.failure(job, **{field: "/dev/null/x"})
            self.assertIn("/dev/null/x: Not a directory", failure)
            self.assertIn(failure, self.text(f"{job}.out"))

    @unittest.skipIf(os.geteuid() == 0, "root's agent runs everybody's jobs")
    def test_agent_of_an_ordinary_user_refuses_other_users_jobs(self):
        self.assertIn("cannot run a job of uid 0", self.failure(1, uid=0, gid=0, user="root"))

    def test_missing_interpreter_is_named(self):
        self.assertIn("bad interpreter(/no/such -x): No such file", self.failure(1, "#! /no/such -x\n"))
        self.assertEqual(self.result(1)["exit_code"], 2)


@needs_root
class Owners(AgentCase):
    def add_games_to_a_group(self):
        if subprocess.run(["unshare", "--mount", "true"], stderr=subprocess.DEVNULL).returncode:
            self.skipTest("needs a mount namespace")
        (self.dir / "group").write_text(Path("/etc/group").read_text() + "chemists:x:4242:games\n")
        mount = f'mount --bind {self.dir}/group /etc/group && exec "$@"'
        self.restart_agent(before=["unshare", "--mount", "sh", "-c", mount, "sh"], extra_groups=[99])

    def test_job_has_its_owners_groups_and_the_jobs_gid(self):
        self.add_games_to_a_group()
        output = self.run_job(1, 'id -un; id -G; stat -c "%U %a" "$0"', **{**owner("games"), "gid": 77})
        self.assertEqual(output, "games\n77 4242\ngames 500\n")

    def test_jobs_in_quick_succession_have_their_own_owners_groups_and_follow_a_change(self):
        self.add_games_to_a_group()
        jobs = itertools.count(1)
        owners = {"60 4242\n": owner("games"), "77 4242\n": {**owner("games"), "gid": 77}, "12\n": owner("man")}
        for _ in range(10):
            for groups, fields in owners.items():
                self.assertEqual(self.run_job(next(jobs), "id -G", **fields), groups)
        (self.dir / "group").write_text(Path("/etc/group").read_text())
        self.wait_for("the group to go", lambda: self.run_job(next(jobs), "id -G", **owner("games")) == "60\n")

    def test_user_who_is_missing_or_has_another_uid_is_named(self):
        self.assertIn("no user stranger here", self.failure(1, uid=4242, user="stranger"))
        self.assertIn("user games has uid 5 here, but 4242 on the head", self.failure(2, uid=4242, user="games"))
        self.assertIn("uid 5 is user games here", self.failure(3, uid=5, user=""))
        self.assertIn("nobody's", self.failure(4, uid=2**32 - 1, user=""))

    def test_uid_with_no_name_anywhere_runs(self):
        self.assertEqual(self.run_job(1, "id -u; id -G", uid=4242, gid=4243, user=""), "4242\n4243\n")

    def test_root_writes_neither_output_nor_banner_for_a_user(self):
        secret = self.work / "secret"
        secret.write_text("root's")
        secret.chmod(0o600)
        (self.work / "1.out").symlink_to(secret)
        self.assertIn("Permission denied", self.failure(1, **owner("games")))
        self.launch(2, "ln -sf secret 2.out; echo $$ >pids; exec sleep 600", **owner("games"))
        self.await_pids("pids")
        self.order("stop", step=step(2), cause="cancel")
        self.result(2)
        self.assertEqual(secret.read_text(), "root's")

    def test_user_cannot_reach_a_holder_or_read_a_result(self):
        self.launch(1, "echo $PPID >pids; exec sleep 600")
        (holder,) = self.await_pids("pids")
        self.run_job(3, "true")
        files = f"2.0.-1.socket 3.0.-1.socket holder.{holder}.door holder.{holder}.job/slurm_script"
        script = f"cd {self.spool}; for f in {files}; do [ -e $f -a ! -r $f -a ! -w $f ] || exit; done; ! ls"
        self.run_job(2, script, **owner("games"))

    def test_login_environment_lies_under_the_submitters_variables(self):
        context = {"login_environment": True, "environment": ["LOGNAME=mine"]}
        output = self.run_job(1, 'echo "$USER $HOME $LOGNAME $PATH"', context=context, **owner("games"))
        self.assertRegex(output, r"^games /usr/games mine .*:/usr/games\n$")  # /etc/profile adds that folder


class SitePrograms(AgentCase):
    def test_task_prolog_sets_unsets_and_prints_and_task_epilog_follows(self):
        prolog = self.program("n1.prolog", 'echo "export A=b  c=$SLURM_SCRIPT_CONTEXT\nunset B\nprint hello\nnoise"')
        epilog = self.program("epilog", 'echo "epilog $B" >&2; exit 1')
        self.configure(task_prolog=prolog.replace("n1.", "%n."), task_epilog=epilog)
        output = self.run_job(1, 'echo "$A ${B-unset}"', variables=["B=set"])
        self.assertRegex(output, "^hello\nb  c=prolog_task unset\nepilog set\n.*TaskEpilog failed.*code 1\n$")

    def test_failing_task_prolog_keeps_the_script_from_running(self):
        self.configure(task_prolog=self.program("prolog", "exit 3"))
        self.assertIn("TaskProlog failed", self.failure(1))
        self.assertEqual(self.result(1)["exit_code"], 3)

    def test_task_epilog_runs_after_a_cancelled_script(self):
        self.configure(task_epilog=self.program("epilog", "touch cleaned"))
        self.launch(1, "exec sleep 600")
        self.order("stop", step=step(1), cause="cancel")
        self.assertEqual(self.result(1), {"exit_signal": 15, "stopped_by": "cancel"})
        self.assertTrue((self.work / "cleaned").exists())

    def test_prolog_lines_run_in_order_and_their_matches_in_reverse_up_to_the_first_that_fails(self):
        for name, code in ("a", 0), ("b", 4), ("c", 0):
            self.program(f"d/{name}", f'echo {name} $SLURM_JOB_ID $SLURMD_NODENAME >>{self.work}/ran; exit {code}')
        self.configure(prologs=[f"{self.work}/d/a", f"{self.work}/d/*", f"{self.work}/d/c"])
        self.launch(1, number=PROLOG, variables=["SLURM_JOB_ID=1"])
        result = self.result(1, PROLOG)
        self.assertEqual((result["exit_code"], self.text("ran")), (4, "a 1 n1\nc 1 n1\nb 1 n1\n"))
        self.assertIn("d/b exited with code 4", result["failure"])

    def test_missing_or_slow_epilog_fails(self):
        self.configure(epilogs=["/no/such"])
        self.launch(1, number=EPILOG)
        self.configure(epilogs=[self.program("slow", "sleep 600")], prolog_timeout_s=1)
        self.launch(2, number=EPILOG)
        self.assertIn("/no/such", self.result(1, EPILOG)["failure"])
        self.assertIn("PrologEpilogTimeout", self.result(2, EPILOG)["failure"])

    def test_daemon_that_a_prolog_starts_lives_on(self):
        self.configure(prologs=[self.program("prolog", f"setsid sleep 60 & echo $! $PPID >{self.work}/daemon")])
        self.launch(1, number=PROLOG)
        self.assertEqual(self.result(1, PROLOG), {})
        daemon, holder = self.await_pids("daemon")
        self.addCleanup(os.kill, daemon, signal.SIGKILL)
        self.wait_for("the holder to be reaped", lambda: not Path(f"/proc/{holder}").exists())
        self.launch(2, "echo $$ >pids; exec sleep 600")
        os.kill(parent_of(self.await_pids("pids")[0]), signal.SIGKILL)
        self.assertEqual(self.result(2), {"stopped_by": "node_failure"})
        self.assertTrue(alive(daemon))

    def test_health_check_runs_at_once_and_then_at_the_interval(self):
        check = self.program("check", f"echo $SLURMD_NODENAME $JITNEY_DIR >>{self.work}/checks")
        self.configure(health_check_program=check, health_check_interval_s=3600)
        self.await_text("checks", f"n1 {self.dir}\n")
        self.configure(health_check_interval_s=1)
        self.await_text("checks", f"n1 {self.dir}\n" * 3)
