"""The broker alone, among raw clients and stand-ins for the controller and the agents."""

import os
import random
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import msgpack
import zmq

from raw_bus import NOBODY, PATIENCE_MS, Peer

BIN = Path(os.environ.get("JITNEY_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
MIB = 1 << 20
needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can connect as another user")


class BrokerCase(unittest.TestCase):
    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.dir.chmod(0o755)
        self.context = zmq.Context()
        self.addCleanup(self.context.destroy, linger=0)
        self.start_broker()
        self.addCleanup(self.stop_broker)

    def start_broker(self):
        self.broker = subprocess.Popen([BIN / "jitney-broker", "--dir", self.dir], stderr=subprocess.DEVNULL)

    def stop_broker(self):
        self.broker.send_signal(signal.SIGCONT)
        self.broker.terminate()
        self.assertEqual(self.broker.wait(), 0)

    def peer(self, **options):
        peer = Peer(self.context, f"ipc://{self.dir}/run/bus", **options)
        self.addCleanup(peer.close)
        return peer

    def daemon(self, role, node="", **options):
        peer = self.peer(**options)
        self.assertEqual(peer.hello(role, node), [])
        return peer

    def assert_refused(self, peer, code, words):
        got_code, detail = peer.problem()
        self.assertEqual(got_code, code)
        self.assertIn(words, detail)

    def peak_memory_mib(self):
        status = Path(f"/proc/{self.broker.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) // 1024


class Routing(BrokerCase):
    def test_reply_returns_to_its_asker(self):
        controller, first, second = self.daemon("controller"), self.peer(), self.peer()
        first.ask("echo", {"from": 1})
        second.ask("echo", {"from": 2})
        for _ in range(2):
            controller.answer(*controller.receive())
        self.assertEqual([first.receive()[1], second.receive()[1]], [{"from": 1}, {"from": 2}])

    def test_request_is_refused_at_once_when_the_controller_has_gone(self):
        self.daemon("controller").close()
        client = self.peer()
        while not client.socket.poll(10):  # the first may leave before the broker has noticed
            client.ask("job.list")
        self.assert_refused(client, "unreachable", "controller is not running")

    def test_request_read_late_gets_no_fresh_deadline(self):
        controller, client = self.daemon("controller"), self.peer()
        client.ask("job.submit", time_left_ms=1000, sent_ms=int(time.monotonic() * 1000) - 2000)
        self.assert_refused(client, "unreachable", "after its deadline")
        self.assertEqual(controller.settle(), [])

    def test_burst_of_orders_reaches_an_agent_that_reads_late(self):
        controller, agent = self.daemon("controller"), self.daemon("node", "n1", rcvhwm=1)
        for number in range(20_000):
            controller.send({"number": number}, kind="notice", verb="node.order", node="n1")
        controller.settle()
        self.assertEqual([agent.receive()[1]["number"] for _ in range(20_000)], list(range(20_000)))

    def test_event_is_published_as_topic_header_and_body(self):
        controller = self.daemon("controller")
        with self.context.socket(zmq.SUB) as subscriber:
            subscriber.subscribe("job.")
            subscriber.connect(f"ipc://{self.dir}/run/events")
            while not subscriber.poll(10):
                controller.send({"name": "n1"}, kind="event", event={"topic": "node.updated", "sequence": 1})
                controller.send({"id": 7}, kind="event", event={"topic": "job.started", "sequence": 2})
            topic, header, body = subscriber.recv_multipart()
        self.assertEqual(topic, b"job.started")
        self.assertEqual(msgpack.unpackb(header), {"topic": "job.started", "sequence": 2})
        self.assertEqual(msgpack.unpackb(body), {"id": 7})

    def test_client_that_reads_nothing_costs_bounded_memory(self):
        controller, stuck = self.daemon("controller"), self.peer(rcvhwm=1)
        for _ in range(600):
            stuck.ask("job.list")
            controller.answer(controller.receive()[0], {"rows": bytes(MIB)})
        controller.settle()
        self.assertLess(self.peak_memory_mib(), 450 if "sanitized" in str(BIN) else 100)

    def test_second_broker_leaves_the_first_its_sockets(self):
        self.peer().settle()
        second = subprocess.run([BIN / "jitney-broker", "--dir", self.dir], capture_output=True, text=True)
        self.assertEqual(second.returncode, 1)
        self.assertIn("already running", second.stderr)
        self.assertEqual(self.peer().settle(), [])


class BadMessages(BrokerCase):
    def test_malformed_message_is_answered_with_its_cause(self):
        client, good = self.peer(), msgpack.packb({"verb": "job.list", "time_left_ms": 1000})
        for frames, words in [
            ([good], "two frames"),
            ([good] + [b"\x80"] * 5000, "two frames"),
            ([b"", b"\x80"], "cut short"),
            ([b"\xdd\xff\xff\xff\xff", b"\x80"], "cut short"),
            ([good + b"x", b"\x80"], "after its end"),
            ([b"\x91" * 100 + b"\x00", b"\x80"], "nested"),
            ([msgpack.packb([1]), b"\x80"], "must be a map"),
            ([msgpack.packb({"kind": "rumour"}), b"\x80"], 'kind cannot be "rumour"'),
            ([msgpack.packb({"page": "one"}), b"\x80"], "page must be"),
            ([msgpack.packb({"verb": "job.list"}), b"\x80"], "time_left_ms"),
        ]:
            with self.subTest(words):
                client.socket.send_multipart(frames)
                self.assert_refused(client, "bad_message", words)

    def test_oversized_part_is_named_with_its_limit(self):
        controller, client = self.daemon("controller"), self.peer()
        client.ask("job.submit", bytes(16 * MIB + 1))
        self.assert_refused(client, "bad_message", "body is 16777217 bytes long; the limit is 16777216")
        client.ask("job.submit", key="k" * 65)
        self.assert_refused(client, "bad_message", "key is 65 bytes long")
        client.ask("job.submit", padding="p" * MIB)
        self.assert_refused(client, "bad_message", "envelope is")
        self.assertEqual(controller.settle(), [])

    def test_frame_past_all_limits_costs_only_its_connection(self):
        controller, client = self.daemon("controller"), self.peer(routing_id=b"same")
        with client.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
            client.ask("job.submit", bytes(64 * MIB + 1))
            self.assertTrue(monitor.poll(PATIENCE_MS))
            client.socket.disable_monitor()
        client.ask("job.list")
        self.assertEqual(controller.receive()[0]["verb"], "job.list")

    def test_noise_harms_nobody(self):
        controller, client, dice = self.daemon("controller"), self.peer(), random.Random(1)
        good = msgpack.packb({"kind": "notice", "verb": "broker.hello", "route": ["local:00"], "sender": {"uid": 0}})
        for _ in range(3000):
            envelope = bytearray(good)
            envelope[dice.randrange(len(good))] = dice.randrange(256)
            client.socket.send_multipart([envelope, dice.randbytes(dice.randrange(8))])
        client.settle()
        for name in ("bus", "events"):
            with socket.socket(socket.AF_UNIX) as raw:
                raw.connect(f"{self.dir}/run/{name}")
                raw.sendall(dice.randbytes(1000))
        self.peer().ask("job.list")
        self.assertEqual(controller.receive()[0]["verb"], "job.list")


@needs_root
class Forgery(BrokerCase):
    def setUp(self):
        super().setUp()
        self.controller, self.agent = self.daemon("controller"), self.daemon("node", "n1")

    def test_sender_route_and_deadline_are_the_brokers(self):
        forged = {"sender": {"role": "admin", "uid": 0, "host": "h", "pid": 1}, "route": ["x"], "deadline_ms": 1 << 60}
        self.peer(uid=NOBODY).ask("job.cancel", **forged)
        request = self.controller.receive()[0]
        self.assertGreater(request["sender"].pop("pid"), 1)
        self.assertEqual(request["sender"], {"role": "user", "uid": NOBODY})
        self.assertNotIn("x", request["route"])
        self.assertLessEqual(request["deadline_ms"], time.time() * 1000 + PATIENCE_MS)

    def test_user_cannot_play_a_daemon(self):
        user = self.peer(uid=NOBODY)
        for role in ("controller", "node"):
            self.assertEqual(user.hello(role, "n1")[0][0]["problem"]["code"], "denied")
        for envelope in [{"kind": "notice", "node": "n1"}, {"kind": "notice"}, {"kind": "event"}, {"kind": "reply"}]:
            user.send(verb="node.order", sender={"role": "controller"}, **envelope)
            self.assert_refused(user, "denied", "only")
        self.assertEqual(self.agent.settle() + self.controller.settle(), [])

    def test_routing_id_of_a_daemon_gives_no_rights(self):
        self.daemon("controller", routing_id=b"known").close()
        self.agent.settle()
        user = self.peer(uid=NOBODY, routing_id=b"known")
        user.send(kind="notice", verb="node.order", node="n1")
        self.assert_refused(user, "denied", "only the controller")
        self.assertEqual(self.agent.settle(), [])

    def test_peer_address_in_the_handshake_is_not_believed(self):
        def frame(flags, data):
            return bytes([flags, len(data)]) + data

        def metadata(name, value):
            return bytes([len(name)]) + name + len(value).to_bytes(4, "big") + value

        greeting = b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(52, b"\0")
        ready = b"\x05READY" + metadata(b"Socket-Type", b"DEALER") + metadata(b"Peer-Address", b"localhost:0:0:1")
        envelope = msgpack.packb({"verb": "job.cancel", "time_left_ms": PATIENCE_MS})
        with socket.socket(socket.AF_UNIX) as raw:
            os.seteuid(NOBODY)
            try:
                raw.connect(f"{self.dir}/run/bus")
            finally:
                os.seteuid(0)
            raw.sendall(greeting + frame(4, ready))
            heard = b""
            while b"READY" not in heard:
                heard += raw.recv(1000)
            raw.sendall(frame(1, envelope) + frame(0, b"\x80"))
            self.assertEqual(self.controller.receive()[0]["sender"]["uid"], NOBODY)
