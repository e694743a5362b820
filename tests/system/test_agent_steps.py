"""Steps run once, end whole, and outlive whatever is killed around them."""

import os
import shutil
import signal
import subprocess
import unittest

from harness import alive, needs_root
from lone_agent import BIN, UNTIL_GO, AgentCase, parent_of, state_of, step

# Four processes that write their ids to `pids`: the script, a child, one in its own session, and an orphan.
FAMILY = """
sleep 600 & echo $! >>pids
setsid sleep 600 & echo $! >>pids
(setsid sleep 600 & echo $! >>pids)
echo $$ >>pids
"""


class Ending(AgentCase):
    def test_exit_code_and_signal_are_reported(self):
        self.launch(1, "exit 7")
        self.launch(2, "kill -KILL $$")
        self.assertEqual([self.result(1), self.result(2)], [{"exit_code": 7}, {"exit_signal": 9}])

    def test_every_process_is_gone_before_the_result_comes(self):
        self.run_job(1, FAMILY)
        self.assert_gone(self.await_pids("pids", 4))

    def test_process_that_keeps_forking_does_not_escape(self):
        self.program("hop", 'echo $$ >>pids; setsid "$0" &')
        self.run_job(1, './hop; until [ "$(wc -l <pids)" -gt 20 ]; do sleep 0.01; done')
        self.assert_gone(int(pid) for pid in self.text("pids").split())

    def test_process_whose_name_mimics_proc_stat_does_not_escape(self):
        shutil.copy(shutil.which("sleep"), self.work / "a) S 1 1 1")
        self.run_job(1, "'./a) S 1 1 1' 600 & echo $! >pids; until grep -q 'a)' /proc/$!/comm; do sleep 0.01; done")
        self.assert_gone(self.await_pids("pids"))

    def test_forgotten_step_leaves_no_file(self):
        self.run_job(1, "true")
        self.order("forget", forget=[step(1)])
        self.wait_for("the spool to empty", lambda: not list(self.spool.glob("1.*")))

    def test_script_of_the_largest_size_runs(self):
        self.assertEqual(self.run_job(1, "echo whole; exit\n" + "#" * (4 << 20)), "whole\n")


class Stopping(AgentCase):
    def test_banner_comes_once_and_before_the_term_signal(self):
        self.launch(1, f"trap 'echo term' TERM; echo $$ >pids; {UNTIL_GO} 2>/dev/null")
        self.await_pids("pids")
        self.order("stop", step=step(1), cause="time_limit")
        self.await_text("1.out", "term")
        self.order("stop", step=step(1), cause="cancel")
        self.order("stop", step=step(1), cause="cancel", at_once=True)
        self.assertEqual(self.result(1), {"exit_signal": 9, "stopped_by": "time_limit"})
        banner = r"slurmstepd: error: \*\*\* JOB 1 ON n1 CANCELLED AT [-\dT:]{19} DUE TO TIME LIMIT \*\*\*"
        self.assertRegex(self.text("1.out"), f"^{banner}\nterm\n$")

    def test_kill_follows_after_kill_wait(self):
        self.configure(kill_wait_s=1)
        self.launch(1, f"trap '' TERM; {FAMILY} wait")
        pids = self.await_pids("pids", 4)
        self.order("stop", step=step(1), cause="cancel")
        self.assertEqual(self.result(1), {"exit_signal": 9, "stopped_by": "cancel"})
        self.assert_gone(pids)

    def test_stop_right_behind_the_launch_is_kept(self):
        self.launch(2, "exec sleep 600")
        self.order("stop", step=step(2), cause="requeue")
        self.assertEqual(self.result(2), {"exit_signal": 15, "stopped_by": "requeue"})
        self.assertIn("DUE TO JOB REQUEUE", self.text("2.out"))

    def test_job_that_waits_on_a_fifo_for_its_output_can_be_stopped(self):
        os.mkfifo(self.work / "1.out")
        self.launch(1, "true")
        self.order("stop", step=step(1), cause="cancel")
        self.assertEqual(self.result(1), {"exit_signal": 15, "stopped_by": "cancel"})

    def test_signals_reach_their_targets(self):
        listen = self.program(
            "listen",
            'for s in HUP USR1 USR2; do trap "echo $1 $s >>heard" $s; done; mkfifo $1; exec 3<>$1; echo $$ >>pids\n'
            "until [ -e go ]; do read -rt 0.02 -u 3; done; exit 0",
        )
        self.launch(1, f"{listen} child & exec {listen} shell")
        self.await_pids("pids", 2)
        self.order("signal", step=step(1), signal=signal.SIGHUP, target="steps")
        self.order("signal", step=step(1), signal=signal.SIGUSR1, target="batch")
        self.order("signal", step=step(1), signal=signal.SIGUSR2, target="all")
        self.wait_for("three signals", lambda: self.text("heard").count("\n") >= 3)
        self.assertEqual(sorted(self.text("heard").splitlines()), ["child USR2", "shell USR1", "shell USR2"])

    def test_suspended_job_is_frozen_whole_and_can_be_stopped(self):
        self.launch(1, f"{FAMILY} wait")
        pids = self.await_pids("pids", 4)
        self.order("signal", step=step(1), signal=signal.SIGSTOP, target="all")
        self.wait_for("all to stop", lambda: {state_of(pid) for pid in pids} == {"T"})
        self.order("stop", step=step(1), cause="cancel")
        self.assertEqual(self.result(1), {"exit_signal": 15, "stopped_by": "cancel"})

    def test_notice_is_one_line_of_the_error_file(self):
        self.launch(1, UNTIL_GO)
        self.order("notify", step=step(1), text="%s\nforged")
        self.await_text("1.out", "slurmstepd: error: %s\\x0aforged\n")


class Crashes(AgentCase):
    def start_family(self):
        """Returns its processes, its holder and the launcher."""
        self.launch(1, f"{FAMILY} {UNTIL_GO}; exit 7")
        pids = self.await_pids("pids", 4)
        holder = parent_of(pids[-1])
        return pids, holder, parent_of(holder)

    def test_new_agent_finds_the_running_step_and_does_not_run_it_again(self):
        self.start_family()
        self.assertEqual(self.restart_agent()["running"], [step(1)])
        self.launch(1, "echo again >>pids")
        (self.work / "go").touch()
        self.assertEqual(self.result(1), {"exit_code": 7})
        self.assertNotIn("again", self.text("pids"))

    def test_result_waits_for_the_next_agent(self):
        _, _, launcher = self.start_family()
        self.kill_agent()
        (self.work / "go").touch()
        self.wait_for("the launcher to leave", lambda: not alive(launcher))
        self.assertEqual([result["exit_code"] for result in self.start_agent()["ended"]], [7])

    def test_launch_still_in_the_launchers_socket_is_in_the_next_registration(self):
        _, _, launcher = self.start_family()
        self.freeze(launcher)
        try:
            self.launch(2, UNTIL_GO)
            self.order("register")
            self.assertIn(step(2), self.welcome()["running"])
            self.kill_agent()
            self.agent = subprocess.Popen(self.agent_command(), stderr=self.log)
            self.await_text("../agent.log", "waiting for the last agent's launcher")
        finally:
            os.kill(launcher, signal.SIGCONT)
        self.assertCountEqual(self.welcome()["running"], [step(1), step(2)])

    def test_agents_killed_amid_launches_run_each_job_once(self):
        jobs = range(1, 61)
        for round_number in range(1, 7):
            registration = self.restart_agent()
            known = registration.get("running", []) + [result["step"] for result in registration.get("ended", [])]
            for job in jobs:
                if step(job) not in known:
                    self.launch(job, f"echo {job} >>ran")
            self.wait_for("some to start", lambda: len(list(self.spool.glob("*.socket"))) >= 10 * round_number)
        self.assertEqual([self.result(job) for job in jobs], [{}] * len(jobs))
        self.assertEqual(sorted(map(int, self.text("ran").split())), list(jobs))

    def test_killed_holder_takes_its_step_along_and_no_other(self):
        pids, holder, _ = self.start_family()
        self.launch(2, f"echo $$ >other; {UNTIL_GO}")
        self.await_pids("other")
        os.kill(holder, signal.SIGKILL)
        self.assertEqual(self.result(1), {"stopped_by": "node_failure"})
        self.assert_gone(pids)
        (self.work / "go").touch()
        self.assertEqual(self.result(2), {})

    def test_terminated_holder_stops_its_step_as_a_node_failure(self):
        pids, holder, _ = self.start_family()
        os.kill(holder, signal.SIGTERM)
        self.assertEqual(self.result(1), {"exit_signal": 15, "stopped_by": "node_failure"})
        self.assert_gone(pids)

    def test_killed_launcher_is_replaced_and_harms_no_step(self):
        _, _, launcher = self.start_family()
        os.kill(launcher, signal.SIGKILL)
        self.await_text("../agent.log", "the launcher has ended")
        self.run_job(2, "touch go")
        self.assertEqual(self.result(1), {"exit_code": 7})

    def test_incarnation_changes_with_the_spool_and_not_with_the_agent(self):
        first = self.restart_agent()["incarnation"]
        self.assertEqual(self.restart_agent()["incarnation"], first)
        shutil.rmtree(self.spool)
        self.assertNotEqual(self.restart_agent()["incarnation"], first)


class ReusedHolders(AgentCase):
    def launch_in_a_used_holder(self, script):
        """Returns the job and its holder. Jobs that find a new holder end without running the script."""
        holders = set()
        for job in range(1, 1000):
            told = f"until [ -e {job}.again ]; do sleep 0.01; done; grep -q yes {job}.again || exit 0"
            self.launch(job, f"echo $PPID >{job}.pid; {told}\n{script}")
            [holder] = self.await_pids(f"{job}.pid")
            (self.work / "answer").write_text("yes\n" if holder in holders else "no\n")
            (self.work / "answer").rename(self.work / f"{job}.again")
            if holder in holders:
                return job, holder
            holders.add(holder)
            self.result(job)
            self.order("forget", forget=[step(job)])
        self.fail("no holder was used again")

    def test_next_agent_finds_the_step_and_leaves_its_script(self):
        job, _ = self.launch_in_a_used_holder(f'{UNTIL_GO}\ntail -n 1 "$0" # the last line')
        self.assertEqual([running["job_id"] for running in self.restart_agent()["running"]], [job])
        (self.work / "go").touch()
        self.assertEqual(self.result(job), {})
        self.assertIn("the last line", self.text(f"{job}.out"))

    def test_its_death_ends_the_step_and_leaves_nothing_in_the_spool(self):
        job, holder = self.launch_in_a_used_holder(UNTIL_GO)
        os.kill(holder, signal.SIGKILL)
        self.assertEqual(self.result(job), {"stopped_by": "node_failure"})
        self.order("forget", forget=[step(job)])
        self.wait_for("the spool to empty", lambda: not list(self.spool.glob("*.*.*")))


class Leaving(AgentCase):
    def test_terminated_agent_says_so_and_leaves_its_jobs_running(self):
        self.launch(1, f"echo $$ >pids; {UNTIL_GO}")
        [script] = self.await_pids("pids")
        self.agent.terminate()
        self.assertEqual(self.agent.wait(), 0)
        self.wait_for("its farewell", lambda: self.notice()[1].get("leaving"))
        self.assertTrue(alive(script))

    def test_stop_jobs_hands_in_the_results_and_leaves_no_process(self):
        self.launch(1, f"trap '' TERM; {FAMILY} wait")
        pids = self.await_pids("pids", 4)
        holder = parent_of(pids[-1])
        pids += [holder, parent_of(holder)]
        self.kill_agent()
        self.assertTrue(self.start_agent("--stop-jobs")["leaving"])
        self.launch(2, "touch ran")
        self.assertEqual(self.result(1), {"exit_signal": 9, "stopped_by": "shutdown"})
        self.order("forget", forget=[step(1)])
        self.assertEqual(self.agent.wait(), 0)
        self.assert_gone(pids)
        self.assertEqual(list(self.spool.glob("[12].*")), [])

    def test_stop_jobs_keeps_unconfirmed_results(self):
        self.launch(1, "echo $$ >pids; exec sleep 600")
        self.await_pids("pids")
        self.kill_agent()
        subprocess.run(self.agent_command("--stop-jobs"), stderr=self.log, check=True)
        self.assertEqual([result["stopped_by"] for result in self.start_agent()["ended"]], ["shutdown"])


@needs_root
class FullSpool(AgentCase):
    """The agent's spool is a tiny tmpfs, in a mount namespace of its own."""

    def setUp(self):
        if subprocess.run(["unshare", "--mount", "true"], stderr=subprocess.DEVNULL).returncode:
            self.skipTest("needs a mount namespace")
        super().setUp()
        mount = f'mount -t tmpfs -o size=64k,mode=711 none {self.spool} && exec "$@"'
        self.restart_agent(before=["unshare", "--mount", "sh", "-c", mount, "sh"])

    def test_result_arrives_though_it_cannot_be_stored_and_the_next_launch_blames_the_node(self):
        self.launch(1, f"echo $PPID >holder; cat /dev/zero >{self.spool}/filler; exit 7")
        self.assertEqual(self.result(1), {"exit_code": 7})
        self.assertIn("No space left on device", self.failure(2))
        self.assertTrue(self.result(2)["node_fault"])
        [holder] = self.await_pids("holder")
        launcher = parent_of(holder)
        self.order("forget", forget=[step(1), step(2)])
        self.wait_for("the holder to leave", lambda: not alive(holder))
        self.kill_agent()
        self.wait_for("the launcher to leave", lambda: not alive(launcher))


class CommandLine(unittest.TestCase):
    def test_describe_counts_only_the_cpus_that_it_may_use(self):
        cpu = str(min(os.sched_getaffinity(0)))
        line = subprocess.check_output(["taskset", "-c", cpu, BIN / "jitney-nodeagent", "--describe"], text=True)
        self.assertRegex(line, r"^CPUs=1 Boards=1 SocketsPerBoard=1 CoresPerSocket=1 ThreadsPerCore=1 RealMemory=\d+$")

    def test_holder_links_none_of_the_agents_libraries(self):
        self.assertNotRegex(subprocess.check_output(["ldd", BIN / "jitney-holder"], text=True), "zmq|libuv|hwloc")
