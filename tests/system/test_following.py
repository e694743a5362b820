"""jitney wait, jitney logs, and the filters and snapshot of jitney watch."""

from __future__ import annotations

import os
import subprocess

from harness import ClusterTest, as_user, needs_root
from test_watch import WatchTest

UNTIL_GO = "until [ -e go ]; do sleep 0.05; done"


class BackgroundTest(ClusterTest):
    def start(self, name: str, *words: str) -> subprocess.Popen[bytes]:
        with open(self.work / name, "w") as lines:
            process = subprocess.Popen(words, env=self.cluster.env, stdout=lines)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def await_text(self, name: str, text: str) -> None:
        self.wait_for(f"{name} to hold {text!r}", lambda: (self.work / name).read_text() == text)

    def status(self, *jobs: str) -> int:
        return self.command("jitney", "wait", *jobs).returncode


class Waiting(BackgroundTest):
    def test_the_status_is_the_highest_of_the_jobs_named(self) -> None:
        good = self.submit("true")
        array = self.submit("exit $SLURM_ARRAY_TASK_ID", "-a", "0-5%2")
        self.assertEqual(self.status(good, array), 5)
        self.assertEqual(self.status(good), 0)
        self.assertEqual(self.status(f"{array}_0"), 0)
        self.assertEqual(self.status(f"{array}_[1,3],{good}"), 3)

    def test_one_task_is_awaited_without_the_rest(self) -> None:
        array = self.submit('[ "$SLURM_ARRAY_TASK_ID" = 2 ] && exit 4; sleep 600', "-a", "1-3")
        self.assertEqual(self.status(f"{array}_2"), 4)

    def test_it_outlasts_a_requeue_and_restarts(self) -> None:
        job = self.submit(f"{UNTIL_GO}; exit 6")
        waiter = self.start("waiter", "jitney", "wait", job)
        self.await_state(job, "RUNNING")
        self.output("scontrol", "requeue", job)
        for victim in "broker", "controller":
            self.cluster.kill(victim)
            self.cluster.up()
        self.assertIsNone(waiter.poll())
        (self.work / "go").touch()
        self.assertEqual(waiter.wait(timeout=60), 6)

    def test_a_cancelled_job_has_failed_and_an_unknown_one_is_named(self) -> None:
        job = self.submit("true", "--hold")
        self.output("scancel", job)
        self.assertEqual(self.status(job), 1)
        self.assertEqual(self.status(job, "99"), 127)
        self.assertIn("there is no job 99", self.refusal("jitney", "wait", "99"))
        self.assertIn("Invalid job id: x", self.refusal("jitney", "wait", "x"))


class Logs(BackgroundTest):
    def finish(self, script: str, *options: str) -> str:
        job = self.submit(script, *options)
        self.status(job)
        return job

    def test_long_binary_output_arrives_whole(self) -> None:
        data = os.urandom(2_500_000)
        (self.work / "data").write_bytes(data)
        job = self.finish("cat data; echo oops >&2", "-e", "errors")
        self.assertEqual(self.start("copy", "jitney", "logs", job).wait(timeout=60), 0)
        self.assertTrue((self.work / "copy").read_bytes() == data)
        self.assertEqual(self.output("jitney", "logs", "--error", job), "oops")

    def test_following_waits_for_the_start_and_ends_with_the_job(self) -> None:
        job = self.submit(f"echo attempt ${{SLURM_RESTART_COUNT:-0}}; {UNTIL_GO}; echo done", "--hold", "-e", "errors")
        self.assertIn("has not started", self.refusal("jitney", "logs", job))
        follower = self.start("seen", "jitney", "logs", "-f", job)
        self.output("scontrol", "release", job)
        self.await_text("seen", "attempt 0\n")
        self.cluster.kill("controller")
        self.cluster.up()
        self.output("scontrol", "requeue", job)
        self.await_text("seen", "attempt 0\nattempt 1\n")
        (self.work / "go").touch()
        self.assertEqual(follower.wait(timeout=60), 0)
        self.await_text("seen", "attempt 0\nattempt 1\ndone\n")

    def test_a_task_must_be_named(self) -> None:
        array = self.finish("echo task $SLURM_ARRAY_TASK_ID", "-a", "1-3")
        self.assertEqual(self.output("jitney", "logs", f"{array}_2"), "task 2")
        self.assertIn(f"such as {array}_1", self.refusal("jitney", "logs", array))
        self.assertIn("there is no job", self.refusal("jitney", "logs", f"{array}_4"))

    def test_what_cannot_be_read_is_named(self) -> None:
        self.assertIn("not a plain file", self.refusal("jitney", "logs", self.finish("true", "-o", "/dev/null")))
        self.assertIn("gone: No such file", self.refusal("jitney", "logs", self.finish("rm gone", "-o", "gone")))

    @needs_root
    def test_it_is_read_for_its_owner_and_with_the_owners_rights(self) -> None:
        job = self.output(*as_user("daemon"), "sbatch", "--parsable", "-o", "out", "--wrap", "echo mine")
        self.status(job)
        self.assertEqual(self.output(*as_user("daemon"), "jitney", "logs", job), "mine")
        self.assertIn("shown to its owner", self.refusal(*as_user("games"), "jitney", "logs", job))
        secret = self.work / "secret"
        secret.touch(mode=0o600)
        (self.work / "out").unlink()
        (self.work / "out").symlink_to(secret)
        self.assertIn("Permission denied", self.refusal("jitney", "logs", job))


class Filtering(WatchTest):
    CONF = "NodeName=n1 CPUs=4\nPartitionName=main Nodes=ALL Default=YES\nPartitionName=side Nodes=ALL\n"

    def test_filters_pick_jobs_by_id_owner_and_partition(self) -> None:
        main, side = self.submit("true"), self.submit("true", "-p", "side")
        array = self.submit("true", "-a", "1-2")
        self.output("jitney", "wait", main, side, array)
        task = self.output("squeue", "-h", "-t", "all", "-j", f"{array}_1", "-o", "%A")
        last = self.submit("true", "-p", "side")
        cases = {
            "job": (["-j", f"{main},{array}_1,{last}"], [main, task, last]),
            "partition": (["-p", "side"], [side, last]),
            "both": (["-u", str(os.getuid()), "-j", f"{main},{last}", "-p", "side"], [last]),
        }
        self.watch("other", "--json", "--since", "0", "-u", "nobody")
        for name, (options, ends) in cases.items():
            self.watch(name, "--json", "--since", "0", *options)
            self.await_ends(name, ends)
        self.assertEqual({event["topic"].split(".")[0] for event in self.events("partition")}, {"job", "partition"})
        self.assertEqual(self.events("other"), [])
        self.assertIn("there is no user", self.refusal("jitney", "watch", "-u", "no such"))

    def test_a_snapshot_is_followed_by_the_next_event(self) -> None:
        job = self.submit("true", "--hold")
        self.watch("all", "--json", "--snapshot")
        self.wait_for("the snapshot", lambda: "snapshot.end" in (self.work / "all").read_text())
        self.output("scontrol", "release", job)
        self.await_ends("all", [job])
        events = self.events("all")
        kinds = "node.snapshot partition.snapshot partition.snapshot job.snapshot snapshot.end job.updated".split()
        self.assertEqual([event["topic"] for event in events[:6]], kinds)
        self.assertEqual([event["seq"] - events[0]["seq"] for event in events[:6]], [0, 0, 0, 0, 0, 1])
        self.assertIn("does not go with", self.refusal("jitney", "watch", "--snapshot", "--since", "1"))


class Retention(WatchTest):
    CONF = "MaxEventCount=5\nNodeName=n1 CPUs=4\nPartitionName=main Nodes=ALL Default=YES\n"

    def test_events_that_cannot_be_had_point_to_the_snapshot(self) -> None:
        self.output("jitney", "wait", self.submit("true", "-a", "1-4"))

        def is_refused() -> bool:
            said = self.command("timeout", "1", "jitney", "watch", "--since", "0").stderr
            return "MaxEventCount" in said and "--snapshot" in said

        self.wait_for("old events to be dropped", is_refused)
        self.assertIn("--snapshot", self.refusal("jitney", "watch", "--since", "9", "--stream", "another"))
