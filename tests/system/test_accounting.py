"""Use that is measured, shares with nothing set up, and what PrivateData hides."""

import json

from harness import ClusterTest, as_user, needs_root

# Task 1 takes memory, task 2 writes, and task 3 computes. They end when told to.
TASKS = """
import os, time
rank = int(os.environ["SLURM_PROCID"])
held = b"x" * (80_000_000 if rank == 1 else 1)
with open(os.devnull, "wb") as sink:
    for _ in range(50 if rank == 2 else 0):
        sink.write(bytes(1 << 20))
    sink.write(bytes(1024))  # exactly 50 MiB would be printed without decimals
while rank == 3 and time.process_time() < 1.2:
    pass
open(f"up.{rank}", "w").close()
while not os.path.exists("finish"):
    time.sleep(0.05)
"""


class Use(ClusterTest):
    FIELDS = "JobID,NTasks,MaxRSSTask,MaxRSSNode,MaxDiskWriteTask,MaxDiskWriteNode,MaxDiskWrite,MaxRSS,TRESUsageInMax"

    def check_use(self, line, job):
        *named, peak, most = line.split("|")
        self.assertEqual(named, [f"{job}.0", "4", "1", "n1", "2", "n2", "50.00M"])
        self.assertGreater(int(peak.removesuffix("K")), 78_000)
        self.assertRegex(most, r"^cpu=00:00:0[1-9],")

    def test_sstat_and_then_sacct_name_the_task_that_used_most(self):
        (self.work / "tasks.py").write_text(TASKS)
        job = self.submit("srun python3 tasks.py", "-N2", "--ntasks-per-node=2")
        self.wait_for("the tasks", lambda: len(list(self.work.glob("up.*"))) == 4)
        self.check_use(self.output("sstat", "-nP", "--noconvert", "-o", self.FIELDS, job), job)
        self.assertEqual(self.output("sstat", "-anP", "-o", "jobid", "-j", job).split(), [f"{job}.batch", f"{job}.0"])
        self.assertRegex(self.output("sstat", "-inP", f"{job}.0"), rf"^{job}.0\|n1\|\d+,\d+\S*\n{job}.0\|n2\|\d+,\d+")
        self.assertIn(f"StepId={job}.7 not found running", self.command("sstat", f"{job}.7").stderr)
        (self.work / "finish").touch()
        self.await_state(job, "COMPLETED")
        self.check_use(self.output("sacct", "-nP", "--noconvert", "-o", self.FIELDS, "-j", f"{job}.0"), job)
        self.assertIn("No steps running", self.command("sstat", job).stderr)

    def test_a_script_too_short_to_be_sampled_has_its_figures(self):
        job = self.output("sbatch", "--parsable", "--wait", "--wrap", "head -c 3145728 /dev/zero >/dev/null")
        shown = self.output("sacct", "-nP", "-o", "MaxDiskWrite,MaxRSS", "-j", f"{job}.batch")
        self.assertRegex(shown, r"^3(\.00)?M\|[1-9]")

    def test_a_job_has_its_association_qos_and_worst_step(self):
        self.output("sacctmgr", "-i", "add", "qos", "fast")
        ran = self.output("sbatch", "--parsable", "--wait", "--qos=fast", "--wrap", "srun sh -c 'exit 3'; srun true")
        self.assertEqual(self.output("sacct", "-XnP", "-j", ran, "-o", "QOSRAW,ExitCode,DerivedExitCode"), "2|0:0|3:0")
        user = self.output("id", "-un")
        self.output("sacctmgr", "-i", "add", "account", "lab")
        self.output("sacctmgr", "-i", "add", "user", user, "account=lab")
        number = self.output("sacctmgr", "-nP", "show", "assoc", f"user={user}", "account=lab", "format=id")
        held = self.submit("true", "--hold", "-A", "lab")
        shown = self.output("sacct", "-nP", "-j", f"{ran},{held}", "-x", number, "-o", "JobID,AssocID")
        self.assertEqual(shown, f"{held}|{number}")


@needs_root
class Privacy(ClusterTest):
    CONF = ClusterTest.CONF + "PriorityType=priority/multifactor\nPriorityWeightAge=10\n"

    def make_private(self, kinds):
        with open(self.cluster.dir / "site.conf", "a") as conf:
            conf.write(f"PrivateData={kinds}\n")
        self.output("scontrol", "reconfigure")

    def shows(self, user, words, text):
        done = self.command(*as_user(user), *words)
        return text in done.stdout + done.stderr

    def check_hidden(self, kinds, text, commands, still_seen_by=()):
        """The user daemon sees the text in every command, and then in none."""
        for words in commands:
            self.assertTrue(self.shows("daemon", words, text), words)
        self.make_private(kinds)
        for words in commands:
            self.assertFalse(self.shows("daemon", words, text), words)
            for user in ("root", *still_seen_by):
                self.assertTrue(self.shows(user, words, text), (user, words))

    def enrol_games(self):
        self.output("sacctmgr", "-i", "add", "account", "chess,other")
        self.output("sacctmgr", "-i", "add", "user", "games,nobody", "account=chess")
        self.output("sacctmgr", "-i", "add", "user", "daemon", "account=other")
        self.output("sacctmgr", "-i", "add", "coordinator", "account=chess", "names=nobody")

    def test_jobs_are_seen_by_their_owner_and_coordinator(self):
        self.enrol_games()
        submit = [*as_user("games"), "sbatch", "--parsable", "-N2", "--exclusive", "--wrap", "srun sleep 600"]
        running, waiting = self.output(*submit), self.output(*submit)
        self.wait_for("its step", lambda: self.output("squeue", "-hs", "-j", f"{running}.0"))
        commands = [
            ["squeue"], ["squeue", "-s"], ["squeue", "--json"], ["squeue", "--start"], ["sprio", "-l"],
            ["scontrol", "show", "job"], ["scontrol", "show", "job", waiting], ["sacct", "-a", "-o", "user"],
            ["seff", running], ["jitney", "report"],
        ]  # fmt: skip
        self.check_hidden("jobs", "games", commands, still_seen_by=("games", "nobody"))
        for words in (["jitney", "why", waiting], ["scontrol", "show", "step", running], ["sstat", "-a", running]):
            self.assertFalse(self.shows("daemon", words, f"{running}.0") or self.shows("daemon", words, "needs"), words)
        self.assertEqual(json.loads(self.output(*as_user("daemon"), "sacct", "-a", "--json"))["jobs"], [])

    def test_users(self):
        self.enrol_games()
        commands = [["sacctmgr", "show", "user"], ["sacctmgr", "show", "assoc"], ["sshare", "-a"]]
        self.check_hidden("users", "games", commands, still_seen_by=("games", "nobody"))

    def test_accounts(self):
        self.enrol_games()
        commands = [["sacctmgr", "show", "account"], ["sacctmgr", "show", "assoc"], ["sshare", "-a"]]
        self.check_hidden("accounts", "chess", commands, still_seen_by=("games", "nobody"))

    def test_usage(self):
        self.enrol_games()
        self.output(*as_user("games"), "sbatch", "--wait", "--wrap", "true")
        self.check_hidden("usage", "games", [["sshare", "-a"], ["jitney", "report"]], still_seen_by=("games", "nobody"))

    def test_nodes(self):
        self.check_hidden("nodes", "n2", [["sinfo", "-N"], ["sinfo", "--json"], ["scontrol", "show", "node"]])

    def test_partitions(self):
        self.check_hidden("partitions", "main", [["sinfo"], ["scontrol", "show", "partition"]])

    def test_reservations(self):
        words = ["ReservationName=party", "StartTime=now", "Duration=60", "Nodes=n1", "Users=games"]
        self.output("scontrol", "create", "reservation", *words)
        self.check_hidden("reservations", "party", [["sinfo", "-T"], ["scontrol", "show", "reservation"]])
