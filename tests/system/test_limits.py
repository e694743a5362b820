"""Past a limit the refusal is quick, cheap and names it; and one user's flood leaves room for the others."""

import os
import resource
import socket
import subprocess
import sys
from pathlib import Path

import zmq

from harness import ClusterTest, as_user, needs_root
from raw_bus import NOBODY, Peer

MIB = 1 << 20
CAPPED = ["prlimit", f"--data={256 * MIB}", "--cpu=10"]


class Refusals(ClusterTest):
    def assert_named(self, limit, *words):
        with self.subTest(command=" ".join(words)[:60]):
            self.assertIn(str(limit), self.refusal(*CAPPED, *words))

    def tearDown(self):
        self.assertEqual(self.output("squeue", "-h"), "")
        self.output("jitney", "status")
        for daemon in "broker", "controller":
            status = Path(f"/proc/{self.cluster.pid(daemon)}/status").read_text()
            self.assertLess(int(status.split("VmHWM:")[1].split()[0]) * 1024, 512 * MIB, daemon)

    def test_endless_and_oversized_files(self):
        (self.work / "large").write_text("#!/bin/sh\n" + "#" * 4 * MIB)
        (self.work / "variables").write_text("".join(f"V{n}={'x' * 100_000}\0" for n in range(200)))
        (self.work / "many").write_text("".join(f"V{n}=\0" for n in range(300_000)))
        self.assert_named("4 MiB", "sbatch", "large")
        self.assert_named("4 MiB", "sbatch", "/dev/zero")
        self.assert_named(4 * MIB, "sbatch", "--nodefile=/dev/zero", "--wrap=true")
        self.assert_named(16 * MIB, "sbatch", "--export-file=variables", "--wrap=true")
        self.assert_named(16 * MIB, "sbatch", "--export-file=/dev/zero", "--wrap=true")
        self.assert_named(256 * 1024, "sbatch", "--export-file=many", "--wrap=true")
        self.assert_named(64 * MIB, "jitney", "config", "check", "/dev/zero")

    def test_host_lists_wherever_they_are_taken(self):
        for hosts in "n[0-99999999999]", "a[0-9999]b[0-9999]c[0-9999]":
            (self.work / "conf").write_text(f"NodeName={hosts}\n")
            self.assert_named(1_000_000, "jitney", "config", "check", "conf")
            self.assert_named(1_000_000, "sbatch", "-w", hosts, "--wrap=true")
            self.assert_named(1_000_000, "sbatch", "-x", hosts, "--wrap=true")
            self.assert_named(1_000_000, "squeue", "-w", hosts)
            self.assert_named(1_000_000, "sinfo", "-n", hosts)
            self.assert_named(1_000_000, "scancel", "-w", hosts)
            self.assert_named(1_000_000, "scontrol", "show", "hostnames", hosts)
            self.assert_named(1_000_000, "scontrol", "show", "node", hosts)
            self.assert_named(1_000_000, "scontrol", "update", f"NodeName={hosts}", "Weight=2")
            self.assert_named(1_000_000, "scontrol", "update", "PartitionName=main", f"Nodes={hosts}")

    def test_values_of_a_job(self):
        for limit, option in [
            (4_000_001, "--array=0-99999999999"),
            (1024, "--job-name=" + "x" * 2000),
            (1024, "--constraint=" + "(" * 5000),
            (4095, "--output=" + "x/" * 5000),
            (20_000, "--dependency=afterany" + ":1" * 30_000),
            (65_536, "--nodes=100000"),
        ]:
            self.assert_named(limit, "sbatch", option, "--wrap=true")

    def test_includes_that_go_too_deep(self):
        for level in range(20):
            (self.work / f"{level}.conf").write_text(f"Include {level + 1}.conf\n")
        self.assert_named(" 16 ", "jitney", "config", "check", "0.conf")

    def test_nesting_of_a_message(self):
        with zmq.Context() as context:
            peer = Peer(context, f"ipc://{self.cluster.dir}/run/bus")
            peer.ask("job.submit", b"\x81\xa1x" + b"\x91" * 100_000 + b"\x00")
            code, detail = peer.problem()
            peer.close()
        self.assertEqual(code, "bad_message")
        self.assertIn("16", detail)


# Sends one request over and over from several connections, and prints each new kind of refusal.
FLOODER = """
import itertools, msgpack, os, sys, zmq
os.setuid(int(sys.argv[3]))
peers = [zmq.Context.instance().socket(zmq.DEALER) for _ in range(4)]
for peer in peers:
    peer.connect(sys.argv[1])
seen = set()
for count in itertools.count():
    peer = peers[count % len(peers)]
    envelope = {"kind": "request", "verb": sys.argv[2], "key": str(count), "time_left_ms": 600000}
    peer.send_multipart([msgpack.packb(envelope), msgpack.packb({})])
    while peer.poll(0):
        detail = msgpack.unpackb(peer.recv_multipart()[0]).get("problem", {}).get("detail")
        if detail not in seen:
            seen.add(detail)
            print(detail, flush=True)
"""


@needs_root
class Floods(ClusterTest):
    CONF = ClusterTest.CONF + "MaxJobCount=1000\n"

    def flood_until(self, verb, refusal):
        said = self.work / "said"
        with said.open("w") as output:
            command = [sys.executable, "-c", FLOODER, f"ipc://{self.cluster.dir}/run/bus", verb, str(NOBODY)]
            flooder = subprocess.Popen(command, stdout=output)
        self.addCleanup(flooder.wait)
        self.addCleanup(flooder.kill)
        self.wait_for(f"the flooder to hear of '{refusal}'", lambda: refusal in said.read_text())

    def assert_another_user_is_served(self):
        for _ in range(3):
            self.output(*as_user("games"), "sbatch", "--wait", "--wrap=true")

    def test_flood_of_cheap_requests(self):
        self.flood_until("cluster.info", "5000 requests")
        self.assert_another_user_is_served()

    def test_flood_of_costly_requests(self):
        self.output("bash", "-c", "seq 200 | xargs -P8 -I{} sbatch --hold --wrap=true")
        self.flood_until("job.list", "half of the controller's time")
        self.assert_another_user_is_served()

    def test_queue_that_one_user_has_filled(self):
        self.output(*as_user("nobody"), "sbatch", "--hold", "--array=1-1000", "--wrap=true")
        with zmq.Context() as context:  # sbatch would wait for room
            peer = Peer(context, f"ipc://{self.cluster.dir}/run/bus", uid=NOBODY)
            peer.ask("job.submit", {"script": b"#!/bin/sh\n", "request": {"work_dir": "/"}})
            self.assertEqual(peer.problem(), ("too_many_jobs", "the queue would pass MaxJobCount, which is 1000"))
            peer.close()
        self.assert_another_user_is_served()

    def hold_connections(self, uid, count):
        os.seteuid(uid)
        try:
            for _ in range(count):
                self.enterContext(socket.socket(socket.AF_UNIX)).connect(f"{self.cluster.dir}/run/bus")
        finally:
            os.seteuid(0)

    def test_flood_of_connections(self):
        resource.prlimit(self.cluster.pid("broker"), resource.RLIMIT_NOFILE, (256, 256))
        self.hold_connections(NOBODY, 400)
        self.assert_another_user_is_served()
        self.assertIn(f"turning away connections from uid {NOBODY}", self.logs())

    def test_broker_outlives_the_last_of_its_descriptors(self):
        broker = self.cluster.pid("broker")
        resource.prlimit(broker, resource.RLIMIT_NOFILE, (3, 256))
        self.hold_connections(0, 10)
        self.wait_for("a warning", lambda: "Too many open files" in self.logs())
        resource.prlimit(broker, resource.RLIMIT_NOFILE, (256, 256))
        self.assert_another_user_is_served()
        self.assertEqual(self.cluster.pid("broker"), broker)
