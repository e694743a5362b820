"""jitney watch, and the subscription beneath it."""

from __future__ import annotations

import json
import re
import shutil
import signal
import subprocess
from typing import Any

from harness import ClusterTest

MORE_THAN_A_BROKER_KEEPS = 8000  # see MAX_SUBSCRIBER_BACKLOG_EVENTS


class WatchTest(ClusterTest):
    def watch(self, name: str, *options: str) -> subprocess.Popen[bytes]:
        with open(self.work / name, "w") as lines, open(self.work / f"{name}.err", "w") as errors:
            process = subprocess.Popen(["jitney", "watch", *options], env=self.cluster.env, stdout=lines, stderr=errors)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def events(self, name: str) -> list[dict[str, Any]]:
        whole_lines = (self.work / name).read_text().split("\n")[:-1]
        return [json.loads(line) for line in whole_lines]

    def ended(self, name: str) -> list[str]:
        return [str(event["job"]["id"]) for event in self.events(name) if event["topic"] == "job.ended"]

    def await_ends(self, name: str, jobs: list[str]) -> None:
        self.wait_for(f"{name} to show {len(jobs)} ends", lambda: len(self.ended(name)) >= len(jobs))
        self.assertCountEqual(self.ended(name), jobs)


class Watching(WatchTest):
    def test_no_event_is_lost_or_repeated_while_daemons_are_killed(self) -> None:
        filters = {"all": [], "jobs": ["--topic", "job"], "ends": ["--topic", "job.ended"]}
        for name, options in filters.items():
            self.watch(name, "--json", "--since", "0", *options)
        jobs = []
        for victims in (["broker"], ["controller"], ["broker", "controller"], ["controller"], ["broker"]):
            jobs += [self.submit("sleep 0.1", "-o", "/dev/null") for _ in range(12)]
            for victim in victims:
                self.cluster.kill(victim)
            self.cluster.up()
        for name in filters:
            self.await_ends(name, jobs)
        self.output("scontrol", "update", "NodeName=n1", "Comment=last")
        self.wait_for("the last event", lambda: self.events("all")[-1].get("node", {}).get("comment") == "last")
        everything = self.events("all")
        self.assertEqual([event["seq"] for event in everything], list(range(1, len(everything) + 1)))
        self.assertEqual(self.events("ends"), [event for event in everything if event["topic"] == "job.ended"])
        of_jobs = [event for event in everything if "job" in event]
        self.wait_for("the same events under --topic job", lambda: self.events("jobs")[: len(of_jobs)] == of_jobs)

    def test_since_resumes_after_the_number_given(self) -> None:
        first = self.submit("true")
        self.watch("before", "--json", "--since", "0")
        self.await_ends("before", [first])
        place = self.events("before")[-1]["seq"]
        second = self.submit("true")
        self.watch("after", "--json", "--since", str(place))
        self.await_ends("after", [second])
        self.assertEqual(self.events("after")[0]["seq"], place + 1)

    def test_lines_say_what_happened(self) -> None:
        self.watch("lines", "--since", "0")
        job = self.submit("exit 3", "-J", "two words")
        self.wait_for("the end", lambda: "job.ended" in (self.work / "lines").read_text())
        self.assertRegex((self.work / "lines").read_text(), rf'job.ended +{job} FAILED name="two words" .* exit=3:0')

    def test_it_ends_and_says_why_when_the_cluster_is_stopped(self) -> None:
        watcher = self.watch("all", "--json", "--since", "0")
        self.wait_for("a first event", lambda: self.events("all"))
        self.cluster.down()
        self.assertEqual(watcher.wait(timeout=60), 1)
        self.assertIn("no cluster is running", (self.work / "all.err").read_text())

    def test_it_does_not_mistake_a_new_cluster_for_the_old_one(self) -> None:
        watcher = self.watch("all", "--json", "--since", "0")
        self.wait_for("a first event", lambda: self.events("all"))
        watcher.send_signal(signal.SIGSTOP)
        self.cluster.down()
        shutil.rmtree(self.cluster.dir / "state")
        self.cluster.up()
        watcher.send_signal(signal.SIGCONT)
        self.assertEqual(watcher.wait(timeout=60), 1)
        self.assertIn("has been replaced", (self.work / "all.err").read_text())

    def test_what_could_never_be_shown_is_refused(self) -> None:
        self.assertIn("no topic begins with 'jobs'", self.refusal("jitney", "watch", "--topic", "jobs"))
        self.assertIn("the latest event is number", self.refusal("jitney", "watch", "--since", "999999"))


class SlowWatcher(WatchTest):
    NODES = 16
    CONF = f"NodeName=n[1-{NODES}] CPUs=1\nPartitionName=main Nodes=ALL Default=YES\n"

    def comment(self, numbers: range) -> None:
        self.output("scontrol", stdin="".join(f"update NodeName=ALL Comment={number}\n" for number in numbers))

    def await_comments(self, count: int) -> None:
        def seen() -> list[str]:
            return re.findall(r"comment=(\d+)\n", (self.work / "slow").read_text())

        expected = [str(number) for number in range(count) for _ in range(self.NODES)]
        self.wait_for("every change", lambda: len(seen()) >= len(expected))
        self.assertTrue(seen() == expected, "an event was lost, repeated or out of order")

    def test_it_delays_nobody_and_recovers_what_the_broker_dropped(self) -> None:
        watcher = self.watch("slow", "--since", "0", "--topic", "node")
        while_live = 400  # by then the replays that follow a new connection are over
        in_all = while_live + MORE_THAN_A_BROKER_KEEPS // self.NODES
        self.comment(range(while_live))
        self.await_comments(while_live)
        watcher.send_signal(signal.SIGSTOP)
        self.comment(range(while_live, in_all))
        watcher.send_signal(signal.SIGCONT)
        self.await_comments(in_all)
