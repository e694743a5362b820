"""What one user of a cluster that root runs can and cannot do to another, and to root."""

import os
import pwd
import re
import signal
import subprocess
from pathlib import Path

import msgpack
import zmq

from harness import ClusterTest, as_user, needs_root
from raw_bus import NOBODY, Peer

OWNER, STRANGER = as_user("games"), as_user("nobody")
VERB_TABLE = (Path(__file__).resolve().parents[2] / "common/protocol/verbs.h").read_text()
VERBS = re.findall(r'V\(\w+, "([a-z._]+)"', VERB_TABLE)


class UsersTest(ClusterTest):
    def submit_as(self, user, script, *options):
        return self.output(*user, "sbatch", "--parsable", *options, "--wrap", script)

    def peer(self, uid):
        context = zmq.Context()
        self.addCleanup(context.destroy, linger=0)
        return Peer(context, f"ipc://{self.cluster.dir}/run/bus", uid=uid)


@needs_root
class Strangers(UsersTest):
    SCRIPT = """umask 077; trap 'echo signalled >>signals' USR1; echo $VALUE SECRET-script; echo $$ >pid; chmod 644 pid
                until [ -e gate ]; do sleep 0.05; done"""

    def setUp(self):
        super().setUp()
        private = [*OWNER, "sh", "-c", 'umask 077; exec "$@"', "sh"]
        self.running = self.submit_as(private, self.SCRIPT, "-o", "out", "-t", "60", "--export=ALL,VALUE=SECRET-value")
        self.waiting = self.submit_as(private, self.SCRIPT, "--begin=tomorrow")
        self.wait_for("the job", lambda: (self.work / "pid").exists())
        self.before = self.look()

    def look(self):
        return self.output("squeue", "-u", "games", "-t", "all", "-o", "%i %T %l %k %y %j %r") + self.output("sinfo")

    def tearDown(self):
        self.assertEqual(self.look(), self.before)
        (self.work / "gate").touch()
        self.await_state(self.running, "COMPLETED")
        self.assertFalse((self.work / "signals").exists())
        self.assertEqual((self.work / "out").read_text(), "SECRET-value SECRET-script\n")

    def test_commands_neither_change_nor_read_anothers_job(self):
        for job in self.running, self.waiting:
            for command in [
                "scancel JOB", "scancel -b -s USR1 JOB", "scancel -f -s USR1 JOB", "scancel JOB.batch",
                "scontrol hold JOB", "scontrol requeue JOB", "scontrol suspend JOB", "scontrol top JOB",
                "scontrol notify JOB hello", "scontrol update JobId=JOB TimeLimit=1",
                "scontrol update JobId=JOB Name=mine", "scontrol write batch_script JOB -", "jitney logs JOB",
                "srun --overlap --jobid=JOB true",
            ]:  # fmt: skip
                with self.subTest(command):
                    done = self.command(*STRANGER, *command.replace("JOB", job).split())
                    self.assertNotIn("SECRET", done.stdout + done.stderr)
                    self.assertRegex(done.stderr, "(?i)denied|user id|not permitted|owner|administrator|disabled")
        self.command(*STRANGER, "scancel", "-u", "games")
        self.assertIn("SECRET", self.output(*OWNER, "scontrol", "write", "batch_script", self.running, "-"))
        self.assertIn("SECRET", self.output(*OWNER, "jitney", "logs", self.running))

    def test_no_listing_shows_a_script_or_an_environment(self):
        for command in "scontrol -dd show job", "squeue -o %all", "squeue --json", "sacct -a -P -o ALL":
            shown = self.output(*STRANGER, *command.split())
            self.assertIn("games", shown)
            self.assertNotIn("SECRET", shown, command)

    def test_every_request_with_forged_fields(self):
        owner_uid = pwd.getpwnam("games").pw_uid
        stranger = self.peer(NOBODY)
        for job in self.running, self.waiting:
            body = {
                "filter": {"ids": [job]}, "job": job, "job_id": int(job), "uid": owner_uid, "gid": 0,
                "signal": int(signal.SIGUSR1), "target": "all", "message": "hello",
                "fields": ["comment"], "values": {"comment": "mine"},
            }  # fmt: skip
            for verb in VERBS:
                for sender in {"role": "admin", "uid": 0}, {"role": "user", "uid": owner_uid}:
                    for asked in body, {**body, "fields": []}:
                        answer = stranger.call(verb, asked, sender=sender)
                        self.assertNotIn(b"SECRET", msgpack.packb(answer), verb)
        self.assertIn(b"SECRET", self.peer(owner_uid).call("job.script", body)[1]["script"])

    def test_forged_owner_of_a_submission_is_not_believed(self):
        request = {"work_dir": str(self.work), "output": "who", "uid": 0, "gid": 0, "user": "root"}
        submission = {"script": b"#!/bin/sh\nid -u\n", "request": request, "uid": 0}
        job = self.peer(NOBODY).call("job.submit", submission, sender={"role": "admin", "uid": 0})[1]["job_id"]
        self.await_state(str(job), "COMPLETED")
        self.assertEqual((self.work / "who").read_text(), f"{NOBODY}\n")

    def test_one_users_key_does_not_fetch_anothers_answer(self):
        body = {"filter": {"ids": [self.waiting]}}
        self.assertEqual(self.peer(0).call("job.release", body, key="shared")[1].get("done"), 1)
        self.assertIsNone(self.peer(NOBODY).call("job.release", body, key="shared")[1].get("done"))

    def test_no_file_of_the_cluster_or_of_the_job_can_be_read_or_changed(self):
        files = [path for path in self.cluster.dir.rglob("*") if path.is_file() and "built" not in path.parts]
        files.append(Path(f"/proc/{(self.work / 'pid').read_text().strip()}/environ"))
        holding = [path for path in files if b"SECRET" in path.read_bytes()]
        self.assertGreaterEqual(len(holding), 3)  # the database, the script and the process
        self.assertEqual(self.command(*STRANGER, "cat", *holding).stdout, "")
        writable = self.command(*STRANGER, "find", self.cluster.dir, "-writable", "!", "-type", "s", "!", "-type", "l")
        self.assertEqual(writable.stdout, "")


@needs_root
class RootsAccess(UsersTest):
    CONF = ClusterTest.CONF + "Prolog=<DIR>/site\nEpilog=<DIR>/site\nTaskProlog=<DIR>/hook\nTaskEpilog=<DIR>/hook\n"
    STARTS_UP = False

    def setUp(self):
        super().setUp()
        for name, text in ("site", f"(pwd; umask; ulimit -n; env) >>{self.work}/seen"), ("hook", "id -u >>hooks"):
            (self.work / name).write_text(f"#!/bin/bash\n{text}\n")
            (self.work / name).chmod(0o755)
        self.vault = self.work / "vault"
        self.vault.mkdir(mode=0o700)
        self.treasure = self.vault / "treasure"
        self.treasure.write_text("SECRET\n")
        with self.treasure.open() as leaked:
            start = ["setpriv", "--groups=0,6", "env", "JITNEY_TOKEN=SECRET", "jitney", "up", "--conf"]
            start.append(self.cluster.dir / "site.conf")
            subprocess.run(start, env=self.cluster.env, pass_fds=[leaked.fileno()], check=True, capture_output=True)

    def tearDown(self):
        self.assertEqual((os.listdir(self.vault), self.treasure.read_text()), (["treasure"], "SECRET\n"))
        self.assertEqual([path.stat().st_uid for path in (self.vault, self.treasure)], [0, 0])

    def test_links_lead_nowhere_that_the_user_cannot_go(self):
        for name, target in ("file", self.treasure), ("folder", self.vault), ("dangling", self.vault / "new"):
            self.output(*OWNER, "ln", "-s", target, name)
        options = "-o file", "-e file", "-i file", "-o dangling", "-o folder/new", "-o folder/a/b", "-D folder"
        for option, job in [(option, self.submit_as(OWNER, "cat", *option.split())) for option in options]:
            with self.subTest(option):
                self.await_state(job, "FAILED")
                self.assertIn("Permission denied", self.output("scontrol", "show", "job", job))
                self.assertNotIn("SECRET", self.command(*OWNER, "jitney", "logs", job).stdout)
        self.output(*OWNER, "sbatch", "--wait", "--export=ALL,TMPDIR=folder/tmp", "--wrap=true")

    def test_output_that_becomes_a_link_while_the_job_runs(self):
        job = self.submit_as(OWNER, f"ln -sf {self.treasure} out; exec sleep 600", "-o", "out")
        self.wait_for("the link", (self.work / "out").is_symlink)
        self.assertNotIn("SECRET", self.command("jitney", "logs", job).stdout)
        self.output("scontrol", "notify", job, "hello")
        self.output("scancel", job)
        self.await_state(job, "CANCELLED")

    def test_odd_modes_give_nothing_away(self):
        shared = self.work / "shared"
        shared.mkdir()
        shared.chmod(0o2775)  # root's group, which the daemons have, may write
        self.await_state(self.submit_as(OWNER, "true", "-o", "shared/out"), "FAILED")
        self.output(*OWNER, "sh", "-c", "umask 0; sbatch --wait -o made/by/job --wrap=true")
        made = [self.work / "made", self.work / "made/by", self.work / "made/by/job"]
        self.assertEqual({(path.owner(), path.stat().st_mode & 0o7000) for path in made}, {("games", 0)})

    def test_job_inherits_no_descriptor_group_or_secret(self):
        look = "ls /proc/$$/fd; id -G; grep -c SECRET /proc/$$/environ; grep CapEff /proc/$$/status; true"
        (self.work / "look").write_text(f"#!/bin/bash\n{look}\n")
        (self.work / "look").chmod(0o755)
        groups = self.output("id", "-G", "games")
        expected = ["0", "1", "2", "255", groups, "0", "CapEff:\t" + "0" * 16]
        for options in [], ["--export=NONE"], ["--get-user-env"]:
            self.output(*OWNER, "sbatch", "--wait", "-o", "out", *options, "look")
            self.assertEqual((self.work / "out").read_text().splitlines(), expected, options)
        self.assertEqual(self.output(*OWNER, "srun", "--mpi=none", "./look").splitlines(), expected)

    def test_jobs_environment_reaches_nothing_that_runs_as_root(self):
        (self.work / "trap").write_text(f"id -u >>{self.work}/hooks\n")
        planted = [f"BASH_ENV={self.work}/trap", "PLANTED=PLANTED", "SLURM_PLANTED=PLANTED", "SPANK_X=PLANTED"]
        submit = ["sh", "-c", "umask 0; ulimit -Sn 77; sbatch --wait --wrap=true && srun true"]
        self.output(*OWNER, "env", *planted, *submit)
        self.wait_for("the epilogs", lambda: (self.work / "seen").read_text().count("epilog_slurmd") == 2)
        seen = (self.work / "seen").read_text().splitlines()
        self.assertEqual([line for line in seen if re.search("PLANTED|BASH_ENV|SECRET|^0000$|^77$", line)], [])
        self.assertEqual(set((self.work / "hooks").read_text().split()), {self.output("id", "-u", "games")})


class ReusedHolders(UsersTest):
    """A holder that has finished one script may get the next of the same user."""

    def run_as(self, user, script):
        self.output(*as_user(user), "sbatch", "--wait", "-w", "n1", "-o", f"{user}.out", "--wrap", script)
        return (self.work / f"{user}.out").read_text().strip()

    def test_nothing_of_one_job_shows_in_the_next(self):
        heavy = "head -c 100M /dev/zero | tail -c 100M >/dev/null; echo $PPID; chmod 777 $0; echo : junk >>$0; exit\n"
        heavy += "x" * 999
        light = "echo $PPID $(stat -c %a $0) $(grep -c -e 'jun[k]' -e 'x\\{9\\}' $0) $(ls /proc/$$/fd)"
        for _ in range(20):
            first, second = self.run_as("games", heavy), self.run_as("games", light).split()
            if first == second[0]:
                break
        self.assertEqual(first, second[0])
        self.assertEqual(second[1:], ["500", "0", "0", "1", "10", "2", "3"])
        peaks = self.output("sacct", "-anP", "--units=M", "-o", "MaxRSS").split()
        self.assertGreater(float(peaks[-2][:-1]), 90)
        self.assertLess(float(peaks[-1][:-1]), 20)
        self.assertNotEqual(self.run_as("daemon", "echo $PPID"), first)


class ControlCharacters(UsersTest):
    EVIL = "x\x1b[2J\a\r\u009b\u202e\nFORGED"

    def assert_harmless(self, what, text):
        self.assertNotRegex(text, "(?m)[\x1b\a\r\u009b\u202e]|^FORGED", what)

    def test_they_reach_no_terminal_and_forge_no_line(self):
        texts = [f"--{option}={self.EVIL}" for option in ("job-name", "comment", "wckey", "account", "mail-user")]
        (self.work / self.EVIL).write_text("#!/bin/sh\n")
        held = self.output("sbatch", "--parsable", "--hold", *texts, f"--output={self.EVIL}", self.EVIL, self.EVIL)
        failed = self.submit("true", *texts, f"--input=missing/{self.EVIL}")
        stepping = self.submit('srun --job-name="$SLURM_JOB_NAME" sleep 600', *texts)
        self.await_state(failed, "FAILED")
        self.wait_for("the step", lambda: f"{stepping}.0" in self.output("squeue", "--steps"))
        self.output("scontrol", "update", "NodeName=n2", "State=DRAIN", f"Reason={self.EVIL}")
        for command in [
            "squeue -o %all", "squeue --json", "squeue --steps -o %j", "sinfo -o %E", "sinfo --json",
            "scontrol show job", "scontrol -o show job", "scontrol show node", "scontrol show step",
            "sacct -o JobName%99,Comment%99,Account%99,SubmitLine%999", "sacct -P -o ALL", "sacct --json",
            f"echo n | scancel -i {held}",
            "jitney watch --since 0 | grep -m1 -B99 job.ended",
        ]:  # fmt: skip
            with self.subTest(command):
                done = subprocess.run(["bash", "-c", command], env=self.cluster.env, capture_output=True, timeout=120)
                shown = (done.stdout + done.stderr).decode()
                self.assertIn("FORGED", shown)
                self.assert_harmless(command, shown)
        logs = "".join(log.read_bytes().decode() for log in (self.cluster.dir / "log").iterdir())
        self.assertIn("FORGED", logs)
        self.assert_harmless("the logs", logs)
