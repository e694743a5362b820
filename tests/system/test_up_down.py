"""jitney up, down and status."""

import os
import pty
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from harness import ClusterTest, alive, as_user, free_ports, needs_root

STOPPED = 3  # jitney status's exit status


def processes_naming(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if os.fsencode(folder) in path.read_bytes():
                found.append(int(path.parent.name))
        except OSError:
            continue  # it has just ended
    return found


class UpDownTest(ClusterTest):
    STARTS_UP = False

    def nodes(self):
        return self.output("sinfo", "-h", "-N", "-o", "%N %c %m %t").splitlines()

    def pids(self):
        return {daemon: self.cluster.pid(daemon) for daemon in self.cluster.daemons()}

    def status(self):
        return self.command("jitney", "status").returncode

    def start_sleeper(self, *options, prelude=":"):
        """Returns the job's id and its process's."""
        job = self.submit(f"{prelude}; echo $$ >pid.$SLURM_JOB_ID; exec sleep 600", *options)
        pid_file = self.work / f"pid.{job}"
        self.wait_for("the job to start", lambda: pid_file.exists() and pid_file.read_text())
        return job, int(pid_file.read_text())

    def run_as_service(self, kind):
        service = subprocess.Popen(["jitney", "up", "--exec", kind], env=self.cluster.env, stderr=subprocess.DEVNULL)
        self.addCleanup(service.wait)
        self.addCleanup(service.terminate)
        return service

    def assert_nothing_left(self):
        self.assertEqual(processes_naming(self.cluster.dir), [])
        self.assertEqual(self.status(), STOPPED)


class Shapes(UpDownTest):
    def test_with_no_options_it_is_this_machine(self):
        self.output("jitney", "up")
        [node] = self.nodes()
        self.assertRegex(node, rf"^{socket.gethostname().partition('.')[0]} \d+ \d+ idle$")
        self.output("sbatch", "--wait", "--wrap", "true")

    def test_pretend_nodes_have_the_size_asked_for_and_are_ready_on_return(self):
        self.output("jitney", "up", "--nodes", 2, "--cpus", 128, "--mem", "1T", "--gpus", 8)
        self.assertEqual(self.output("srun", "--gpus=2", "printenv", "CUDA_VISIBLE_DEVICES"), "0,1")
        self.assertEqual(self.nodes(), ["n1 128 1048576 idle", "n2 128 1048576 idle"])

    def test_a_hundred_pretend_nodes_come_and_go(self):
        self.output("jitney", "up", "--nodes", 100)
        self.assertEqual(self.output("sinfo", "-h", "-o", "%D %t"), "100 idle")
        self.output("jitney", "down")
        self.assert_nothing_left()

    def test_the_last_shape_comes_back_with_its_edits_until_another_is_asked_for(self):
        self.output("jitney", "up", "--nodes", 2)
        self.output("jitney", "down")
        with open(self.cluster.dir / "generated.conf", "a") as conf:
            conf.write("NodeName=extra CPUs=1 RealMemory=5\n")
        self.output("jitney", "up")
        self.assertCountEqual(self.nodes(), ["n1 4 8000 idle", "n2 4 8000 idle", "extra 1 5 idle"])
        self.output("jitney", "down")
        self.output("jitney", "up", "--this-machine")
        self.assertEqual(len(self.nodes()), 1)

    def test_another_shape_is_refused_while_one_runs(self):
        self.output("jitney", "up", "--nodes", 2)
        self.assertRegex(self.refusal("jitney", "up", "--nodes", 3), "--nodes 2.*jitney down")
        self.assertIn("already up", self.output("jitney", "up"))
        self.assertEqual(len(self.nodes()), 2)

    def test_nodes_added_to_the_file_are_started_by_the_next_up(self):
        self.cluster.up()
        with open(self.cluster.dir / "site.conf", "a") as conf:
            conf.write("NodeName=n3 CPUs=2 RealMemory=100\n")
        self.cluster.up()
        self.assertIn("n3 2 100 idle", self.nodes())

    def test_a_relative_conf_is_remembered_from_any_folder(self):
        (self.work / "my.conf").write_text(self.CONF)
        self.output("jitney", "up", "--conf", "my.conf")
        self.output("jitney", "down")
        self.output("env", "-C", "/", "jitney", "up")
        self.assertEqual(len(self.nodes()), 2)


class Starting(UpDownTest):
    def test_bad_options_are_named(self):
        for options, words in [
            (["--nodes", 0], "--nodes"),
            (["--nodes", 10**6], "at most"),
            (["--mem", "lots"], "lots"),
            (["--conf", "absent.conf"], "absent.conf"),
            (["--conf", self.cluster.dir / "site.conf", "--nodes", 2], "does not go with"),
            (["--this-machine", "--cpus", 2], "does not go with"),
            (["--dir", "x" * 120], "too long"),
        ]:
            with self.subTest(options):
                self.assertIn(words, self.refusal("jitney", "up", *options))
        self.assert_nothing_left()

    def test_a_bad_line_stops_the_start_with_file_and_line(self):
        (self.work / "bad.conf").write_text(self.CONF + "NodeName=n9 CPUs=many\n")
        self.assertIn("bad.conf:3", self.refusal("jitney", "up", "--conf", "bad.conf"))
        self.assert_nothing_left()

    def test_a_daemon_that_exits_is_quoted_and_nothing_is_left_running(self):
        programs = self.work / "bin"
        shutil.copytree(self.cluster.dir / "built", programs, symlinks=True)
        (programs / "jitney-nodeagent").write_text("#!/bin/sh\necho the disk is on fire >&2\nexit 7\n")
        said = self.refusal(programs / "jitney", "up", "--nodes", 2)
        self.assertRegex(said, r"(?s)node-n\d exited with status 7.*the disk is on fire")
        self.assert_nothing_left()

    def test_only_what_is_missing_is_started(self):
        self.cluster.up()
        for victim in ("broker", "controller", "node-n2"):
            before = self.pids()
            self.cluster.kill(victim)
            self.cluster.up()
            self.assertEqual([name for name, pid in self.pids().items() if pid != before[name]], [victim])
            self.assertEqual(self.status(), 0)

    def test_several_ups_at_once_make_one_cluster(self):
        command = ["jitney", "up", "--nodes", "2"]
        ups = [subprocess.Popen(command, env=self.cluster.env, stdout=subprocess.DEVNULL) for _ in range(4)]
        self.assertEqual([up.wait() for up in ups], [0] * 4)
        started = (self.cluster.dir / "log/broker.log").read_text()
        self.assertEqual(started.count("is serving"), 1)
        self.assertNotIn("already running", self.logs())

    def test_daemons_keep_none_of_the_callers_descriptors(self):
        reader, writer = os.pipe2(os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        subprocess.run(["jitney", "up"], env=self.cluster.env, pass_fds=[writer], stdout=writer, check=True)
        os.close(writer)
        self.assertIn(b"is up", os.read(reader, 4096))
        self.assertEqual(os.read(reader, 1), b"")

    def test_status_names_a_dead_daemon_and_fails(self):
        self.assertEqual(self.status(), STOPPED)
        self.cluster.up()
        self.assertIn(str(self.cluster.dir / "log"), self.output("jitney", "status"))
        self.cluster.kill("node-n1")
        done = self.command("jitney", "status")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, "node-n1 .*not running")

    def test_a_service_manager_can_run_each_daemon_itself(self):
        for kind in ("agent", "controller", "broker"):
            service = self.run_as_service(kind)
        self.wait_for("the cluster to be healthy", lambda: self.status() == 0)
        self.assertEqual(self.cluster.pid("broker"), service.pid)
        self.output("sbatch", "--wait", "--wrap", "true")

    def test_a_bad_edit_does_not_keep_a_heads_broker_from_restarting(self):
        conf = self.cluster.dir / "site.conf"
        self.output("jitney", "init", "--no-agent", "--conf", conf, "--listen", "127.0.0.1",
                    "--address", f"127.0.0.1:{free_ports(2)}")  # fmt: skip
        conf.write_text("PartitionName=main MaxTi\n")
        self.cluster.kill("broker")
        self.run_as_service("broker")
        self.wait_for("the controller to be reached", lambda: self.command("scontrol", "ping").returncode == 0)


class Stopping(UpDownTest):
    STARTS_UP = True

    def test_running_jobs_are_stopped_and_requeued_if_they_allow_it(self):
        again, again_pid = self.start_sleeper()
        once, once_pid = self.start_sleeper("--no-requeue")
        held = self.submit("true", "--hold")
        self.output("jitney", "down")
        self.assert_nothing_left()
        self.assertFalse(alive(again_pid) or alive(once_pid))
        self.cluster.up()
        self.await_state(again, "RUNNING")
        self.assertIn("Restarts=1", self.output("scontrol", "show", "job", again))
        self.assertEqual([self.state(once), self.state(held)], ["CANCELLED", "PENDING"])

    def test_a_job_that_ignores_sigterm_is_stopped_too(self):
        _, pid = self.start_sleeper(prelude="trap '' TERM")
        self.output("jitney", "down")
        self.assertFalse(alive(pid))

    def test_kept_jobs_run_on_and_are_found_again(self):
        job, pid = self.start_sleeper()
        self.output("jitney", "down", "--keep-jobs")
        self.assertEqual(set(self.pids().values()), {None})
        self.assertTrue(alive(pid))
        self.cluster.up()
        self.assertEqual(self.state(job), "RUNNING")
        os.kill(pid, signal.SIGKILL)
        self.await_state(job, "FAILED")

    def test_jobs_are_stopped_when_every_daemon_is_dead_already(self):
        job, pid = self.start_sleeper()
        for daemon in self.cluster.daemons():
            self.cluster.kill(daemon)
        self.output("jitney", "down")
        self.assertFalse(alive(pid))
        self.assert_nothing_left()
        self.cluster.up()
        self.wait_for("the job to be requeued", lambda: "Restarts=1" in self.output("scontrol", "show", "job", job))

    def test_a_frozen_daemon_is_stopped(self):
        os.kill(self.cluster.pid("controller"), signal.SIGSTOP)
        self.output("jitney", "down")
        self.assert_nothing_left()

    def test_a_stale_pid_file_harms_no_other_process(self):
        bystander = self.enterContext(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        self.cluster.kill("node-n1")
        stale = self.cluster.dir / "run/node-n1.pid"
        stale.write_text(f"{bystander.pid}\n")
        self.output("jitney", "down")
        stale.unlink()
        self.assertIsNone(bystander.poll())

    def test_on_a_terminal_it_asks_before_stopping_jobs(self):
        _, pid = self.start_sleeper()
        for answer, stopped in (b"n\n", False), (b"y\n", True):
            ours, theirs = pty.openpty()
            os.write(ours, answer)
            down = subprocess.run(["jitney", "down"], env=self.cluster.env, stdin=theirs, stdout=theirs, stderr=theirs)
            self.assertIn(b"1 job is running", os.read(ours, 4096))
            self.assertEqual((down.returncode == 0, not alive(pid)), (stopped, stopped))
            os.close(ours)
            os.close(theirs)

    def test_stopping_twice_or_where_nothing_ran_succeeds(self):
        self.output("jitney", "down")
        self.output("jitney", "down")
        self.output("jitney", "down", "--dir", "absent")
        self.assertFalse((self.work / "absent").exists())


class Foreground(UpDownTest):
    def setUp(self):
        super().setUp()
        self.shown = self.work / "shown"
        with open(self.shown, "w") as shown:
            command = ["jitney", "up", "--foreground", "--nodes", "2"]
            self.supervisor = subprocess.Popen(command, env=self.cluster.env, stdout=shown, stderr=shown)
        self.addCleanup(self.supervisor.wait)
        self.addCleanup(self.supervisor.terminate)
        self.wait_for("the logs to be shown", lambda: "broker: " in self.shown.read_text())

    def test_a_daemon_that_dies_is_restarted(self):
        for victim in ("broker", "controller", "node-n1"):
            old = self.cluster.pid(victim)
            os.kill(old, signal.SIGKILL)
            self.wait_for(f"a new {victim}", lambda: self.cluster.pid(victim) not in (None, old))
        self.output("sbatch", "--wait", "-w", "n1", "--wrap", "true")
        self.assertIn("controller was ended by signal 9", self.shown.read_text())

    def test_sigterm_stops_jobs_and_daemons(self):
        _, pid = self.start_sleeper()
        self.supervisor.terminate()
        self.assertEqual(self.supervisor.wait(30), 0)
        self.assertFalse(alive(pid))
        self.assert_nothing_left()

    def test_down_ends_it_and_can_keep_jobs(self):
        _, pid = self.start_sleeper()
        self.output("jitney", "down", "--keep-jobs")
        self.assertEqual(self.supervisor.wait(30), 0)
        self.assertEqual(set(self.pids().values()), {None})
        self.assertTrue(alive(pid))

    def test_a_second_one_is_refused(self):
        self.assertIn("looks after", self.refusal("jitney", "up", "--foreground"))


@needs_root
class Users(UpDownTest):
    def test_an_ordinary_user_needs_no_file_and_no_variable(self):
        home = self.work / "home"
        home.mkdir()
        shutil.chown(home, "games")
        user = [*as_user("games"), "env", "-u", "JITNEY_DIR", "-u", "XDG_STATE_HOME", f"HOME={home}"]
        self.addCleanup(self.command, *user, "jitney", "down", "--dir", home / ".local/state/jitney")
        self.assertIn(f"{home}/.local/state/jitney", self.output(*user, "jitney", "up"))
        self.output(*user, "sbatch", "--wait", "-o", "who", "--wrap", "id -un")
        self.assertEqual((self.work / "who").read_text(), "games\n")
        self.output(*user, "sbatch", "--wrap", "sleep 600")
        self.output(*user, "jitney", "status")
        self.output(*user, "jitney", "down")
        self.assertEqual(processes_naming(home), [])

    def test_others_reach_roots_cluster_whatever_the_umask(self):
        folder = self.work / "new/cluster"
        self.addCleanup(self.command, "jitney", "down", "--dir", folder)
        self.output("sh", "-c", 'umask 077; jitney up --nodes 1 --dir "$0"', folder)
        user = [*as_user("games"), f"JITNEY_DIR={folder}"]
        self.output(*user, "sbatch", "--wait", "--wrap", "true")
        self.output(*user, "jitney", "status")

    def test_another_users_folder_is_refused(self):
        self.cluster.up()
        for verb in ("up", "down"):
            self.assertIn("belongs to another user", self.refusal(*as_user("games"), "jitney", verb))
        self.assertEqual(self.status(), 0)
        (self.work / "theirs").mkdir()
        shutil.chown(self.work / "theirs", "games")
        self.assertIn("belongs to another user", self.refusal("jitney", "up", "--dir", "theirs"))
