"""The history as a whole cluster keeps it: long listings, privacy, purging, backups and reports."""

import csv
import io
import json
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing

import zmq
from harness import ClusterTest, as_user, needs_root
from raw_bus import NOBODY, Peer


class HistoryTest(ClusterTest):
    def finish(self, script, *options):
        return self.output("sbatch", "--parsable", "--wait", "-o", "/dev/null", *options, "--wrap", script)

    def sacct(self, fields, *options):
        return self.output("sacct", "-XnP", "-o", fields, *options).splitlines()


class Paging(HistoryTest):
    TASKS = 270  # more than a page holds

    def peer(self, uid=None):
        peer = Peer(zmq.Context.instance(), f"ipc://{self.cluster.dir}/run/bus", uid)
        self.addCleanup(peer.close)
        return peer

    def test_a_listing_of_many_pages_is_whole_and_in_order(self):
        job = self.finish("true", f"--array=1-{self.TASKS}")
        lines = self.output("sacct", "-nP", "-o", "jobid", "-j", job).split()
        self.assertEqual(lines, [f"{job}_{task}{step}" for task in range(1, self.TASKS + 1) for step in ("", ".batch")])

        peer = self.peer()
        pages = [peer.call("history.list", key="k", page=page)[1] for page in (0, 0, 1, 1)]
        self.assertEqual([len(page["rows"]) for page in pages], [250, 250, 20, 20])
        self.assertEqual(pages[2], pages[3])
        peer.ask("history.list", key="unknown", page=1)
        self.assertIn("ask again", peer.problem()[1])

    @needs_root
    def test_listings_that_one_user_leaves_open_do_not_shut_others_out(self):
        self.finish("true", f"--array=1-{self.TASKS}")
        hog = self.peer(NOBODY)
        refused = ["problem" in hog.call("history.list", {"fields": ["job.id"]})[0] for _ in range(20)]
        self.assertEqual(refused, [False] * 16 + [True] * 4)
        self.assertEqual(len(self.output(*as_user("games"), "sacct", "-aXn").splitlines()), self.TASKS)


class Listing(HistoryTest):
    def test_a_task_that_never_started_has_its_row(self):
        job = self.submit("true", "--array=1-9", "--begin=now+1hour")
        self.output("scancel", f"{job}_4")
        (row,) = self.sacct("jobid,state,elapsed", "-j", f"{job}_4")
        self.assertRegex(row, rf"^{job}_4\|CANCELLED by \d+\|00:00:00$")
        self.output("scancel", job)
        self.assertRegex(self.sacct("jobid,state", "-j", f"{job}_7")[0], rf"^{job}_7\|CANCELLED")
        self.assertCountEqual(self.sacct("jobid", "-j", job, "--array"), [f"{job}_{task}" for task in range(1, 10)])

    def test_json_tells_how_a_job_ended(self):
        self.command("sbatch", "--wait", "-J", 'a"\n\\b', "-c2", "-o", "/dev/null", "--wrap", "exit 3")
        (job,) = json.loads(self.output("sacct", "--json"))["jobs"]
        self.assertEqual(job["name"], 'a"\n\\b')
        self.assertEqual(job["state"]["current"], "FAILED")
        self.assertEqual(job["exit_code"], {"status": "ERROR", "return_code": 3})
        self.assertIn({"type": "cpu", "name": None, "id": 1, "count": 2}, job["tres"]["allocated"])
        self.assertEqual([step["step"]["id"] for step in job["steps"]], ["batch"])
        self.assertEqual(len(self.sacct("jobname")), 1)

    def test_a_report_agrees_with_itself_in_every_form(self):
        self.finish("true", "-A", "=cmd()", "-c2")
        self.finish("true", "-A", "=cmd()")
        self.finish("true", "-A", "chem")
        self.submit("true", "--hold")
        report = json.loads(self.output("jitney", "report", "--by", "account", "--json"))
        self.assertEqual({row["account"]: row["jobs"] for row in report["rows"]}, {"=cmd()": 2, "chem": 1})
        self.assertEqual(report["total"]["jobs"], 3)
        rows = csv.DictReader(io.StringIO(self.output("jitney", "report", "--by", "account,partition", "--csv")))
        self.assertEqual(
            {(row["account"], row["partition"]): float(row["cpu_hours"]) for row in rows},
            {(row["account"].replace("=", "'="), "main"): row["cpu_hours"] for row in report["rows"]},
        )
        self.assertRegex(self.output("jitney", "report"), r"\n\(total\) +3 ")
        self.assertEqual(self.output("jitney", "report", "-n", "-S", "2001-01-01", "-E", "2002-01-01"), "")
        self.assertIn("'colour'", self.refusal("jitney", "report", "--by", "colour"))


class Privacy(HistoryTest):
    CONF = ClusterTest.CONF + "AccountingStoreFlags=job_script,job_env\n"

    def submit_as_games(self):
        words = ["env", "SECRET=hush", "sbatch", "--parsable", "--wait", "-o", "/dev/null", "--wrap", ": hush"]
        return self.output(*as_user("games"), *words)

    @needs_root
    def test_scripts_environments_and_command_lines_are_their_owners(self):
        job = self.submit_as_games()
        for words in (["-B"], ["--env-vars"], ["-P", "-o", "all"]):
            self.assertIn("hush", self.output(*as_user("games"), "sacct", "-j", job, *words))
            self.assertIn("hush", self.output("sacct", "-j", job, *words))
            seen = self.output(*as_user("daemon"), "sacct", "-j", job, *words)
            self.assertIn(job, seen)
            self.assertNotIn("hush", seen)

    @needs_root
    def test_private_jobs_are_in_no_command_of_another_user(self):
        job = self.submit_as_games()
        commands = [["sacct", "-a"], ["sacct", "--json", "-j", job], ["seff", job], ["jitney", "report"]]
        for words in commands:
            self.assertIn("games", self.output(*as_user("daemon"), "env", "SACCT_FORMAT=user", *words))
        with open(self.cluster.dir / "site.conf", "a") as conf:
            conf.write("PrivateData=jobs\n")
        self.output("scontrol", "reconfigure")
        for words in commands:
            self.assertNotIn("games", self.command(*as_user("daemon"), "env", "SACCT_FORMAT=user", *words).stdout)
            self.assertIn("games", self.output(*as_user("games"), "env", "SACCT_FORMAT=user", *words))


class Purging(HistoryTest):
    CONF = ClusterTest.CONF + "MinJobAge=1\nPurgeJobAfter=2hours\n"

    def test_old_jobs_go_and_their_ids_are_not_used_again(self):
        young, old = self.finish("true"), self.finish("true")
        self.wait_for("the jobs to leave the queue", lambda: not self.output("squeue", "-h", "-t", "all"))
        self.cluster.down()
        with closing(sqlite3.connect(self.cluster.dir / "state/jitney.db")) as database, database:
            for job, hours in ((young, 1), (old, 3)):
                database.execute("UPDATE jobs SET end_ms = end_ms - ? WHERE id = ?", (hours * 3600_000, job))
        self.cluster.up()
        self.wait_for("the purge", lambda: self.sacct("jobid", "-j", f"{young},{old}") == [young])
        self.cluster.kill("controller")
        self.cluster.up()
        self.assertEqual(int(self.submit("true")), int(old) + 1)


class Backups(HistoryTest):
    def restore(self, *options):
        self.cluster.down()
        said = self.output("jitney", "restore", *options, "copy")
        self.cluster.up()
        return said

    def test_a_backup_under_load_has_every_job_that_was_confirmed_before_it(self):
        loop = "for _ in $(seq 2000); do [ -e stop ] && break; sbatch --parsable -o /dev/null --wrap true; done"
        with subprocess.Popen(["sh", "-c", loop], env=self.cluster.env, cwd=self.work, stdout=subprocess.PIPE) as load:
            confirmed = [load.stdout.readline().decode().strip() for _ in range(20)]
            self.output("jitney", "backup", "copy")
            (self.work / "stop").touch()
            load.communicate()
        self.assertEqual(stat.S_IMODE((self.work / "copy").stat().st_mode), 0o600)
        self.cluster.down()
        shutil.rmtree(self.cluster.dir / "state")
        self.restore()
        self.assertEqual(self.sacct("jobid", "-j", ",".join(confirmed)), confirmed)

    def test_no_job_runs_twice_after_a_restore(self):
        running = self.submit("echo first >>ran; until [ -e go ]; do sleep 0.05; done")
        waiting = self.submit("echo second >>ran", "-d", f"afterany:{running}")
        self.await_state(running, "RUNNING")
        self.output("jitney", "backup", "copy")
        (self.work / "go").touch()
        self.await_state(waiting, "COMPLETED")
        later = self.finish("true")
        self.assertIn("now held: 2", self.restore())
        held = f"{running} JobHeldUser\n{waiting} JobHeldUser"
        self.wait_for("both to be held", lambda: self.output("squeue", "-h", "-S", "i", "-o", "%i %r") == held)
        self.assertEqual(int(self.finish("true")), int(later) + 1)
        self.assertEqual((self.work / "ran").read_text().split(), ["first", "second"])
        self.output("scancel", running)
        self.output("scontrol", "release", waiting)
        self.await_state(waiting, "COMPLETED")

    def test_a_cluster_that_is_moved_goes_on_with_its_queue(self):
        self.output("scontrol", "update", "partition=main", "state=down")
        job = self.submit("true")
        self.cluster.down()
        self.output("jitney", "backup", "copy")
        self.restore("--no-hold")
        self.output("scontrol", "update", "partition=main", "state=up")
        self.await_state(job, "COMPLETED")

    def test_what_would_do_harm_is_refused(self):
        job = self.finish("true")
        self.output("jitney", "backup", "copy")
        self.assertIn("jitney down", self.refusal("jitney", "restore", "copy"))
        self.assertIn("beside the database", self.refusal("jitney", "backup", self.cluster.dir / "state/jitney.db"))
        self.assertIn("not a plain file", self.refusal("jitney", "backup", "."))
        self.assertIn("No such file", self.refusal("jitney", "backup", "nowhere/copy"))
        good = (self.work / "copy").read_bytes()
        self.assertIn("cannot copy", self.refusal("prlimit", "--fsize=40000", "jitney", "backup", "copy"))
        self.assertEqual([file.read_bytes() for file in self.work.glob("copy*")], [good])
        self.cluster.down()
        (self.work / "notes").write_text("no database\n" * 100)
        self.assertIn("notes", self.refusal("jitney", "restore", "notes"))
        self.cluster.up()
        self.assertEqual(self.sacct("jobid"), [job])
