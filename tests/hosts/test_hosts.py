"""A head, eight workers and a login host, set up as the manual says. Each test leaves them fit for the next."""

import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from network import PROGRAMS, SUBNET, USERS, Network, why_not_here

HERE = Path(__file__).resolve().parent
WORKERS = [f"w{number}" for number in range(1, 9)]
CONF = "/var/lib/jitney/slurm.conf"

# Notes where and as whom it starts, and runs until the file NAME.go appears.
GATED_JOB = """#!/bin/sh
echo "$(hostname) $(id -un) $$" >>"$1.started"
while [ ! -e "$1.go" ]; do sleep 0.1; done
hostname >>"$1.ended"
"""

STAND_IN_SYSTEMCTL = """#!/bin/sh
echo "$@" >>systemctl.calls
[ "$1 $3" != "enable jitney-broker.service" ] || setsid --fork jitney up --exec broker >/dev/null 2>&1
"""


@unittest.skipIf(why_not_here(), why_not_here())
class Hosts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.network = Network(Path(cls.enterClassContext(tempfile.TemporaryDirectory())), PROGRAMS)
        cls.addClassCleanup(cls.network.close)
        cls.shared, cls.hosts = cls.network.shared, cls.network.hosts
        (cls.shared / "gated").write_text(GATED_JOB)
        cls.head = cls.network.add_host("head")
        invitation = cls.head.output("jitney", "init", "--no-agent")
        cls.join = next(line for line in invitation.splitlines() if "jitney join" in line).split()
        for name in WORKERS:
            cls.network.add_host(name).output(*cls.join)
        cls.login = cls.network.add_host("login")
        cls.login.output(*cls.join, "--no-agent")

    def wait_for(self, what, ready, seconds=60):
        deadline = time.monotonic() + seconds
        while not ready():
            if time.monotonic() > deadline:
                logs = "".join(f"== {name}\n{host.log()}" for name, host in self.hosts.items())
                self.fail(f"waited {seconds} s for {what}\n{logs}{self.head.run('squeue').stdout}")
            time.sleep(0.05)

    def submit(self, name, *options, user="alice"):
        return self.login.output("sbatch", "--parsable", "--mem=10", *options, "gated", name, user=user)

    def lines(self, file):
        return (self.shared / file).read_text().splitlines() if (self.shared / file).exists() else []

    def start_job(self, name, *options):
        """Returns its id, its host and its process id there."""
        job = self.submit(name, *options)
        self.wait_for(f"{name} to start", lambda: self.lines(f"{name}.started"))
        host, _, pid = self.lines(f"{name}.started")[0].split()
        return job, self.hosts[host], pid

    def release(self, name):
        (self.shared / f"{name}.go").touch()

    def await_state(self, job, state):
        show = ["squeue", "-h", "-t", "all", "-j", job, "-o", "%T"]
        self.wait_for(f"job {job} to be {state}", lambda: set(self.head.output(*show).split()) == {state})

    def await_node(self, name, state):
        show = ["sinfo", "-h", "-n", name, "-o", "%T"]
        self.wait_for(f"{name} to be {state}", lambda: self.head.output(*show).split()[-1:] == [state])

    def finish_once(self, name, job):
        self.release(name)
        self.await_state(job, "COMPLETED")
        self.assertEqual((len(self.lines(f"{name}.started")), len(self.lines(f"{name}.ended"))), (1, 1))

    def configure(self, edit):
        """Applies a sed script to slurm.conf until the test ends."""
        self.addCleanup(self.head.output, "sh", "-c", f"mv {CONF}.before {CONF} && scontrol reconfigure")
        self.head.output("sed", "--in-place=.before", edit, CONF)
        self.head.output("scontrol", "reconfigure")

    def cut_off(self, host):
        for end, other in [(host, self.head), (self.head, host)]:
            end.drop_incoming(f"ip saddr {other.address}")
            self.addCleanup(end.heal)

    def reconnect(self, host):
        host.heal()
        self.head.heal()

    def add_passing_host(self, name):
        """A host that has left the cluster again when the test ends."""
        host = self.network.add_host(name)
        self.addCleanup(self.head.run, "scontrol", "delete", f"NodeName={name}")
        self.addCleanup(host.output, "jitney", "down")
        return host

    def watch(self, host, *options):
        """Follows all events, into a list of lines that the returned function gives."""
        file = self.shared / f"{host.name}.events"
        with file.open("w") as output:
            command = ["sh", "-c", 'jitney watch --since 0 "$@" & read end; kill $! 2>/dev/null', "sh", *options]
            watcher = host.start(*command, stdin=subprocess.PIPE, stdout=output, stderr=output)
        self.addCleanup(watcher.communicate)
        return file.read_text

    def test_jobs_from_the_login_host_run_on_every_worker_as_their_user(self):
        for user in USERS:
            self.release(user)
            for job in [self.submit(user, "-w", worker, user=user) for worker in WORKERS]:
                self.await_state(job, "COMPLETED")
            started = [line.split()[:2] for line in self.lines(f"{user}.started")]
            self.assertCountEqual(started, [[worker, user] for worker in WORKERS])

    def test_srun_carries_input_and_output_between_the_login_host_and_the_workers(self):
        relay = 'seq 100000 | srun -N8 --mem=10 sh -c "echo \\$(hostname) \\$(id -un) \\$(cksum)"'
        total = self.login.output("sh", "-c", "seq 100000 | cksum")
        lines = self.login.output("sh", "-c", relay, user="alice").splitlines()
        self.assertCountEqual(lines, [f"{worker} alice {total}" for worker in WORKERS])

    def test_srun_in_a_script_reaches_its_own_worker_and_another(self):
        self.login.output("sbatch", "--wait", "-w", "w[3-4]", "--mem=10", "-o", "nested", "--wrap", "srun -l hostname",
                          user="alice")
        self.assertCountEqual(self.lines("nested"), ["0: w3", "1: w4"])

    def test_srun_pty_from_the_login_host_gives_a_shell_on_a_worker(self):
        shell = "stty rows 31 cols 97; srun -w w2 --mem=10 --pty sh -i"
        terminal = self.login.start("script", "-qec", shell, "/dev/null", user="alice", stdin=subprocess.PIPE)
        self.addCleanup(terminal.communicate)
        self.addCleanup(self.head.run, "scancel", "-u", "alice")
        terminal.stdin.write("echo $(hostname) $(id -un) $(stty size) $(stat -c %U $(tty)) >typed; exit 7\n")
        terminal.stdin.flush()
        self.assertEqual(terminal.wait(60), 7)
        self.assertEqual(self.lines("typed"), ["w2 alice 31 97 alice"])

    def test_root_on_a_member_starts_steps_only_in_its_own_job_that_runs_there(self):
        own, others = (host.output("sbatch", "--parsable", "--mem=10", "-w", "w1", "gated", "entered", user=user)
                       for host, user in [(self.head, "root"), (self.login, "alice")])
        self.addCleanup(self.head.output, "scancel", own, others)
        self.await_state(own, "RUNNING")
        self.assertEqual(self.hosts["w1"].output("srun", "--jobid", own, "hostname"), "w1")
        for host, job in [("w2", own), ("w1", others)]:
            self.assertIn("permission denied", self.hosts[host].run("srun", "--jobid", job, "hostname").stderr)

    def test_each_mpi_library_makes_one_world_of_four_hosts(self):
        settings = ["UCX_TLS=self,tcp", "UCX_LOG_LEVEL=error", "OMPI_MCA_btl=self,tcp", "OMPI_MCA_pml=ob1"]
        for library, kind in ("mpich", "pmi2"), ("openmpi", "pmix"):
            with self.subTest(library):
                subprocess.run([f"mpicc.{library}", "-o", self.shared / library, HERE / "all_reduce.c"], check=True)
                srun = ["srun", f"--mpi={kind}", "-w", "w[1-4]", "-n4", "--mem=200", f"./{library}"]
                with self.login.start("env", *settings, *srun, user="alice", stdin=subprocess.PIPE) as ranks:
                    lines = [ranks.stdout.readline().strip() for _ in range(4)]
                self.assertEqual(ranks.returncode, 0)
                self.assertCountEqual(lines, [f"4 10 {host}" for host in WORKERS[:4]])

    def test_mpirun_in_a_batch_job_starts_its_ranks_on_every_host(self):
        subprocess.run(["mpicc.openmpi", "-o", self.shared / "sum", HERE / "all_reduce.c"], check=True)
        script = "mpirun.openmpi --mca btl self,tcp --mca pml ob1 ./sum"
        self.login.output("sbatch", "--wait", "-w", "w[5-8]", "--mem=200", "-o", "sums", "--wrap", script, user="alice")
        self.assertCountEqual(self.lines("sums"), [f"4 10 {host}" for host in WORKERS[4:]])

    def test_salloc_whose_host_has_gone_loses_its_job(self):
        self.configure("s/^SlurmdTimeout=.*/SlurmdTimeout=8/")
        holder = self.login.start("salloc", "--mem=10", "sh", "-c", "echo $SLURM_JOB_ID; read end", user="alice",
                                  stdin=subprocess.PIPE)
        self.addCleanup(self.wait_for, "the login host to return", lambda: not self.login.run("squeue").returncode)
        self.addCleanup(holder.communicate)
        job = holder.stdout.readline().strip()
        self.cut_off(self.login)
        self.await_state(job, "CANCELLED")

    def test_clocks_disagree_and_a_time_limit_still_counts_from_the_start(self):
        clocks = [int(self.hosts[name].output("date", "+%s")) for name in ("head", "w1", "login")]
        self.assertGreater(min(abs(clock - clocks[0]) for clock in clocks[1:]), 3600)
        job, _, _ = self.start_job("skewed", "-w", "w1", "--time=5")
        self.finish_once("skewed", job)
        self.assertRegex(self.login.output("scontrol", "show", "job", job), "RunTime=00:00:")

    def test_under_systemd_join_enables_the_units_that_the_host_needs(self):
        host = self.add_passing_host("managed")
        (self.shared / "systemctl").write_text(STAND_IN_SYSTEMCTL)
        host.output("sh", "-ec", "mkdir -p /run/systemd/system; install systemctl /run/systemd")
        host.output(*self.join, "--no-agent", env={"PATH": f"/run/systemd:{host.environment['PATH']}"})
        self.assertEqual(self.lines("systemctl.calls")[1:], [
            "enable --now jitney-broker.service",
            "disable --now jitney-controller.service",
            "disable --now jitney-nodeagent.service",
        ])
        host.output("squeue", user="alice")

    def test_only_the_head_listens_and_on_one_port(self):
        listening = {name: host.output("ss", "-Hltun").splitlines() for name, host in self.hosts.items()}
        self.assertEqual([(name, line.split()[4][-5:]) for name in listening for line in listening[name]],
                         [("head", ":7460")])

    def test_worker_cut_off_briefly_keeps_its_job(self):
        job, worker, _ = self.start_job("brief", "-w", "w2")
        self.cut_off(worker)
        self.wait_for("the worker to hang up", lambda: "does not answer" in worker.log("broker").splitlines()[-1])
        self.assertGreater(worker.dropped_packets() + self.head.dropped_packets(), 0)
        self.reconnect(worker)
        self.finish_once("brief", job)

    def test_worker_cut_off_for_long_loses_its_job_and_kills_its_copy_on_return(self):
        self.configure("s/^SlurmdTimeout=.*/SlurmdTimeout=8/")
        job, worker, pid = self.start_job("long", "--requeue", "--exclude=w2")
        self.cut_off(worker)
        self.wait_for("another worker to take the job", lambda: len(self.lines("long.started")) == 2)
        other = self.lines("long.started")[1].split()[0]
        self.assertNotEqual(other, worker.name)
        worker.output("kill", "-0", pid)
        self.reconnect(worker)
        self.await_node(worker.name, "idle")
        self.wait_for("the first copy to be killed", lambda: worker.run("kill", "-0", pid).returncode)
        self.release("long")
        self.await_state(job, "COMPLETED")
        self.assertEqual(self.lines("long.ended"), [other])

    def test_head_that_restarts_at_another_address_harms_no_job(self):
        job, _, _ = self.start_job("moved", "-w", "w3")
        self.head.output("jitney", "down", "--keep-jobs")
        self.release("moved")
        old, self.head.address = self.head.address, f"{SUBNET}.200"
        self.head.output("ip", "address", "del", f"{old}/24", "dev", "eth0")
        self.head.output("ip", "address", "add", f"{self.head.address}/24", "dev", "eth0")
        self.network.name_head(self.head.address)
        self.head.output("jitney", "up")
        self.finish_once("moved", job)
        for name in [*WORKERS, "login"]:
            self.wait_for(f"{name} to be back", lambda: self.hosts[name].run("jitney", "status").returncode == 0)

    def test_packet_loss_loses_no_job_and_runs_none_twice(self):
        for host in self.hosts.values():
            host.drop_incoming("numgen random mod 100 lt 10")
            self.addCleanup(host.heal)
        submit = 'for n in $(seq 15); do sbatch --mem=10 -o /dev/null --wrap "echo $0.$n >>lossy" && echo $0.$n; done'
        submitters = [self.login.start("sh", "-c", submit, label, user="alice") for label in "abcd"]
        said = [submitter.communicate() for submitter in submitters]
        accepted = [line for out, _ in said for line in out.splitlines() if not line.startswith("Submitted")]
        unknown = sum(err.count("the outcome is unknown") for _, err in said)
        self.wait_for("the queue to empty", lambda: not self.head.output("squeue", "-h"), 120)
        ran = self.lines("lossy")
        self.assertGreater(self.head.dropped_packets(), 5)
        self.assertGreater(len(accepted), 40)
        self.assertEqual(len(ran), len(set(ran)))
        self.assertLessEqual(set(accepted), set(ran))
        self.assertLessEqual(len(ran), len(accepted) + unknown)

    def test_worker_joins_while_jobs_run(self):
        self.configure(r"s/^#\(NodeSet\|PartitionName\)/\1/")
        running, _, _ = self.start_job("meanwhile")
        newcomer = self.add_passing_host("w9")
        newcomer.output("jitney", "join", "head", "--features=big", env={"JITNEY_TOKEN": self.join[-1]})
        job, worker, _ = self.start_job("newcomer", "-p", "big")
        self.assertEqual(worker.name, "w9")
        self.finish_once("newcomer", job)
        self.finish_once("meanwhile", running)
        newcomer.output("jitney", "down")
        self.head.output("scontrol", "delete", "NodeName=w9")
        self.assertNotIn("w9", self.head.output("sinfo", "--Node"))

    def test_wrong_expired_or_revoked_token_gets_nowhere(self):
        stranger, good = self.add_passing_host("stranger"), self.join[-1]

        def refusal(token, *options):
            return stranger.refusal("jitney", "join", "head", "--token", token, *options)

        expiring = self.head.output("jitney", "key", "token", "--expires=0:01")
        self.wait_for("the token to expire", lambda: "expired" in self.head.output("jitney", "key", "list"))
        self.assertIn("has expired", refusal(expiring))
        revoked = self.head.output("jitney", "key", "token")
        newest = self.head.output("jitney", "key", "list").splitlines()[-1].split()[0]
        self.head.output("jitney", "key", "revoke", newest)
        self.assertIn("does not know this key or token", refusal(revoked))
        self.assertIn("does not know this key or token", refusal(good[:70] + "AAAAAAAA" + good[78:]))
        self.assertIn("is not the head", refusal(good[:10] + "AAAAAAAA" + good[18:], "--wait=1"))
        self.assertIn("the name w1 is in use", refusal(good, "--name=w1"))
        self.assertNotIn("stranger", self.head.output("jitney", "key", "list") + self.head.output("sinfo"))

    def test_revoked_host_is_refused_and_hears_no_more(self):
        self.release("unheard")
        host = self.add_passing_host("retired")
        host.output(*self.join, "--no-agent")
        seen, seen_on_login = self.watch(host), self.watch(self.login)
        self.submit("unheard", "-J", "before-revoking")
        self.wait_for("an event", lambda: "before-revoking" in seen())
        self.head.output("jitney", "key", "revoke", "retired")
        self.assertIn("revoked", host.refusal("sbatch", "gated", "unheard", user="alice"))
        self.await_state(self.submit("unheard", "-J", "after-revoking"), "COMPLETED")
        self.wait_for("the event on another host", lambda: "after-revoking" in seen_on_login())
        self.assertNotIn("after-revoking", seen())
        host.output("jitney", "down")
        self.assertIn("does not know this key", host.refusal("jitney", "join", "head"))

    def test_monitor_follows_the_cluster_until_revoked_and_changes_nothing(self):
        outsider = self.add_passing_host("outsider")
        self.head.output("jitney", "key", "add", "screen")
        seen = self.watch(outsider, "--connect", "head", "--key", "screen.key")
        job, _, _ = self.start_job("watched", "-J", "watched")
        self.wait_for("the job's start to be seen", lambda: "watched" in seen())
        for verb, body, outcome in [
            ("job.list", "{}", "done"),
            ("job.submit", '{"script": "#!/bin/sh", "request": {"work_dir": "/"}}', "denied"),
            ("job.cancel", '{"filter": {"ids": ["%s"]}}' % job, "denied"),
            ("node.examine", '{"node": "w1"}', "denied"),
            ("job.script", '{"job": "%s"}' % job, "denied"),
        ]:
            called = outsider.output(sys.executable, "-B", HERE / "call_with_key.py", "screen.key", verb, body)
            self.assertEqual((verb, called), (verb, outcome))
        self.head.output("jitney", "key", "revoke", "screen")
        self.wait_for("the monitor to be told", lambda: "revoked" in seen())
        self.finish_once("watched", job)

    def test_root_on_a_member_only_reads(self):
        job, _, _ = self.start_job("alices")
        self.assertIn(job, self.login.output("squeue").split())
        self.login.refusal("sbatch", "gated", "roots")
        self.login.refusal("scancel", job)
        self.assertIn("uid 65534 cannot enter /var/lib/jitney/keys",
                      self.login.refusal("jitney", "doctor", "/var/lib/jitney/keys"))
        self.login.refusal("scontrol", "update", "NodeName=w1", "State=DRAIN", "Reason=mine")
        self.assertNotIn("#!/bin/sh", self.login.run("scontrol", "write", "batch_script", job, "-").stdout)
        self.finish_once("alices", job)

    def test_capture_of_the_link_does_not_hold_the_script(self):
        secret = "the combination is 12345"
        (self.shared / "secret").write_text("#!/bin/sh\n" + f"# {secret}\n" * 4000)
        capture = self.shared / "capture"
        command = f"tcpdump -Z root -i head -U --immediate-mode -w {capture} tcp port 7460 & read end; kill $!; wait"
        tcpdump = self.network.switch.start("sh", "-c", command, stdin=subprocess.PIPE)
        self.addCleanup(tcpdump.communicate)
        self.assertIn("listening", tcpdump.stderr.readline())
        self.await_state(self.login.output("sbatch", "--parsable", "--mem=10", "secret", user="alice"), "COMPLETED")
        both_ways = 2 * (self.shared / "secret").stat().st_size
        self.wait_for("the capture to hold the script's two journeys", lambda: capture.stat().st_size > both_ways)
        for plain in (secret, "job.submit", "alice"):
            self.assertNotIn(plain.encode(), capture.read_bytes())

    def test_doctor_and_launches_name_a_host_with_other_users(self):
        self.assertIn("All is well", self.login.output("jitney", "doctor", user="alice"))
        self.addCleanup(self.hosts["w4"].set_users, USERS)
        self.hosts["w4"].set_users({"alice": 4999})
        self.assertEqual(self.head.refusal("jitney", "doctor").splitlines()[1:], [
            "w4: user alice has uid 4999, and not 4001",
            "w4: there is no user bob; add one with uid 4002",
        ])
        for user, cause in [("alice", "has uid 4999"), ("bob", "no user bob")]:
            job = self.submit("misfit", "-w", "w4", user=user)
            self.await_state(job, "FAILED")
            self.assertRegex(self.login.output("scontrol", "show", "job", job), f"w4.*{cause}")
        self.assertEqual(self.lines("misfit.started"), [])

    def test_doctor_and_launches_name_a_host_without_the_folder(self):
        for name in ("login", "w1", "w2"):
            self.hosts[name].output("mkdir", "-m", "777", "/run/scratch")
        self.assertEqual(self.login.refusal("jitney", "doctor", "/run/scratch", user="alice").splitlines()[1:], [
            "w[1-2]: /run/scratch is not shared: a file just made there is missing",
            "w[3-8]: uid 4001 cannot enter /run/scratch: No such file or directory",
        ])
        self.assertEqual(self.login.output("ls", "-A", "/run/scratch"), "")
        job = self.submit("homeless", "-w", "w5", "--chdir=/run/scratch")
        self.await_state(job, "FAILED")
        self.assertRegex(self.login.output("scontrol", "show", "job", job), "w5.*/run/scratch.*No such file")
        self.hosts["w5"].refusal("ls", "/run/scratch")
