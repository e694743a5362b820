"""The Python clients in deploy/examples. EXAMPLE_JOBS sets how many jobs run under the monitor."""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import ClusterTest
from test_joining import HeadTest

EXAMPLES = Path(__file__).resolve().parents[2] / "deploy" / "examples"
JOBS = int(os.environ.get("EXAMPLE_JOBS", "10000"))
KILLS_OF_EACH = 3


class MonitorTest(ClusterTest):
    def start_monitor(self, *options: str) -> subprocess.Popen[bytes]:
        self.log = self.work / "events"
        self.log.touch()
        command = [sys.executable, "-B", str(EXAMPLES / "monitor.py"), str(self.log), *options]
        monitor = subprocess.Popen(command, env=self.cluster.env)
        self.addCleanup(monitor.wait)
        self.addCleanup(monitor.kill)
        return monitor

    def count(self, topic: str) -> int:
        return self.log.read_bytes().count(f'"topic": "{topic}"'.encode())


class Submitting(ClusterTest):
    def test_it_returns_the_jobs_status(self) -> None:
        done = self.command(sys.executable, "-B", EXAMPLES / "submit.py", "sh", "-c", "echo $HOME; exit 3")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (3, "job 1 is FAILED\n", ""))
        self.assertEqual((self.work / "slurm-1.out").read_text(), self.cluster.env["HOME"] + "\n")


class UnderFire(MonitorTest):
    CONF = "MinJobAge=0\nNodeName=n[1-4] CPUs=4\nPartitionName=main Nodes=ALL Default=YES\n"

    def ask(self, verb: str, ids: list[str]) -> list[dict[str, Any]]:
        """The whole stored records behind squeue (job.list) or sacct (history.list)."""
        script = "import json, sys, jitney_bus as j; print(json.dumps(j.Bus().call(sys.argv[1], json.load(sys.stdin))))"
        query = json.dumps({"filter": {"any_state": True, "ids": ids}, "fields": ["job"]})
        reply = self.output("env", f"PYTHONPATH={EXAMPLES}", sys.executable, "-B", "-c", script, verb, stdin=query)
        return [row["job"] for row in json.loads(reply)["rows"]]

    def test_the_monitor_sees_each_event_once_and_rebuilds_the_state(self) -> None:
        victims = ["controller", "broker", "monitor"] * KILLS_OF_EACH
        random.Random(1).shuffle(victims)
        per_round = -(-JOBS // len(victims))
        monitor = self.start_monitor()
        submitted = [self.submit("true", "--hold", "--comment", "it waits to the end")]
        for done, victim in enumerate(victims):
            submitted += [self.submit("exit $((SLURM_ARRAY_TASK_ID % 3))", "-a", f"1-{per_round}", "-o", "/dev/null")]
            self.wait_for("the round's first end", lambda: self.count("job.ended") > done * per_round, 600)
            if victim == "monitor":
                monitor.kill()
                monitor.wait()
                monitor = self.start_monitor()
            else:
                self.cluster.kill(victim)
                self.cluster.up()
        self.wait_for("every end", lambda: self.count("job.ended") >= per_round * len(victims), 600)

        events = [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]
        self.assertEqual([event["sequence"] for event in events], list(range(1, len(events) + 1)))
        ends = [event["record"]["id"] for event in events if event["topic"] == "job.ended"]
        self.assertEqual((len(ends), len(set(ends))), (per_round * len(victims),) * 2)
        rebuilt = {event["record"]["id"]: event["record"] for event in events if event["topic"].startswith("job.")}
        for verb in "job.list", "history.list":
            stored = {job["id"]: job for job in self.ask(verb, submitted)}
            self.assertEqual([id for id in stored | rebuilt if stored.get(id) != rebuilt.get(id)], [], verb)
        expected = sorted(f"{id}|{job['state']}" for id, job in rebuilt.items())
        self.assertEqual(sorted(self.output("squeue", "-h", "-t", "all", "-o", "%A|%T").split()), expected)
        accounted = self.output("sacct", "-nPX", "-j", ",".join(submitted), "-o", "JobIDRaw,State")
        self.assertEqual(sorted(accounted.split()), expected)


class FromOutside(MonitorTest, HeadTest):
    def test_private_jobs_reach_only_a_key_for_the_full_view(self) -> None:
        conf = self.work / "site.conf"
        conf.write_text("PrivateData=jobs\nNodeName=n1 CPUs=1\nPartitionName=main Nodes=ALL Default=YES\n")
        self.init("--conf", str(conf))
        for name, options, jobs_seen in ("public", [], 0), ("full", ["--full"], 2):
            self.output("jitney", "key", "add", name, *options)
            monitor = self.start_monitor("--connect", self.address, "--key", str(self.work / f"{name}.key"))
            self.wait_for("the first events", lambda: self.count("partition.updated"))
            self.submit("true", "--hold")
            self.output("scontrol", "update", "NodeName=n1", f"Comment={name}")
            self.wait_for("the last event", lambda: f'"comment": "{name}"' in self.log.read_text())
            self.assertEqual(self.count("job.submitted"), jobs_seen)
            monitor.kill()
            monitor.wait()
            self.log.unlink()
