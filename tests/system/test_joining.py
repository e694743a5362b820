"""A head and its members on the loopback address, each with a folder of its own. tests/hosts has real networks."""

import os
import socket
import subprocess

import zmq

from harness import ClusterTest, as_user, needs_root
from raw_bus import PATIENCE_MS, Peer, curve_options


def free_port_pair():
    """Below the ports that the kernel hands out, and different for each process."""
    for port in range(10_000 + os.getpid() % 10_000 * 2, 32_000, 2):
        with socket.socket() as first, socket.socket() as second:
            try:
                first.bind(("127.0.0.1", port))
                second.bind(("127.0.0.1", port + 1))
                return port
            except OSError:
                continue
    raise OSError("no two ports in a row are free")


class HeadTest(ClusterTest):
    STARTS_UP = False

    def setUp(self):
        super().setUp()
        self.port = free_port_pair()
        self.address = f"127.0.0.1:{self.port}"

    def init(self, *options):
        """Returns the token, if it is printed."""
        where = ["--address", self.address, "--listen", "127.0.0.1"]
        printed = self.output("jitney", "init", "--name", "head", "--no-agent", *where, *options)
        return next((word for word in printed.split() if word.startswith("jitney-")), None)

    def joining(self, name, *options):
        self.addCleanup(self.command, "jitney", "down", "--dir", name)
        return ["jitney", "join", self.address, "--dir", name, "--name", name, *options]

    def on(self, name, *words):
        return ["env", f"JITNEY_DIR={self.work / name}", *words]

    def key_names(self):
        return [line.split()[0] for line in self.output("jitney", "key", "list").splitlines()[1:]]


class Starter(HeadTest):
    @needs_root
    def test_a_newcomer_goes_before_the_rest_of_a_sweep(self):
        self.output(*self.joining("w1", "--token", self.init()))
        whole_node = ["sbatch", "--parsable", "--exclusive", "--mem=10"]
        sweep = self.output(*as_user("games"), *whole_node, "--array=1-1000", "--wrap", "touch up; sleep 600")
        self.wait_for("the sweep to start", (self.work / "up").exists)
        newcomer = self.output(*as_user("daemon"), *whole_node, "--wrap", "sleep 600")
        self.output("scancel", f"{sweep}_1")
        self.await_state(newcomer, "RUNNING")
        self.assertEqual(self.output("sshare", "-anP", "-o", "user").split(), ["root", "games", "daemon"])


class Joining(HeadTest):
    def test_head_waits_for_a_port_that_is_about_to_be_free(self):
        self.init()
        self.cluster.down()
        with socket.create_server(("127.0.0.1", self.port)):
            starting = subprocess.Popen(["jitney", "up"], env=self.cluster.env, stdout=subprocess.DEVNULL)
            self.wait_for("the broker to wait", lambda: f"{self.address} to be free" in self.logs())
        self.assertEqual(starting.wait(), 0)

    def test_member_runs_jobs_and_follows_the_default_node_line(self):
        self.output(*self.joining("w1", "--token", self.init("--admin"), "--features", "big,fast"))
        job = self.output(*self.on("w1", "sbatch", "--parsable", "--mem=10", "--wrap", "true"))
        self.await_state(job, "COMPLETED")
        self.output("sed", "-i", "s/MemSpecLimit=.*/MemSpecLimit=123/", self.cluster.dir / "slurm.conf")
        self.output(*self.on("w1", "scontrol", "reconfigure"))
        shown = self.output("scontrol", "show", "node", "w1").split()
        self.assertLessEqual({"AvailableFeatures=big,fast", "MemSpecLimit=123", "Partitions=main"}, set(shown))

    def test_named_host_with_less_hardware_than_the_file_claims_is_drained(self):
        (self.work / "site.conf").write_text("NodeName=w1 CPUs=9999\nPartitionName=main Nodes=ALL Default=YES\n")
        self.output(*self.joining("w1", "--token", self.init("--conf", "site.conf")))
        self.assertRegex(self.output("sinfo", "-h", "-o", "%T %E"), r"^drained Low CPUs: found \d+.* 9999$")

    def test_doctor_names_a_node_whose_agent_has_gone(self):
        token = self.init("--admin")
        for name in ("w1", "w2"):
            self.output(*self.joining(name, "--token", token))
        self.assertIn("All is well", self.output("jitney", "doctor"))
        self.assertIn("no node w3", self.refusal("jitney", "doctor", "--nodes", "w[1-3]"))
        self.output("jitney", "down", "--dir", "w2")
        done = self.command("jitney", "doctor")
        self.assertEqual((done.returncode, done.stdout.splitlines()[1:]), (1, ["w2: its agent does not answer"]))

    def test_members_commands_wait_as_long_as_the_heads_file_says(self):
        (self.work / "site.conf").write_text("MessageTimeout=1\nPartitionName=main Nodes=ALL Default=YES\n")
        self.output(*self.joining("login", "--no-agent", "--token", self.init("--conf", "site.conf")))
        self.wait_for("the head to tell it", lambda: (self.work / "login/run/up").read_text() == "1")
        self.output("jitney", "down")
        self.assertRegex(self.refusal(*self.on("login", "squeue")), r"the head at .* does not answer.*tried for 1 s")

    def test_secrets_are_private_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0))
        self.assertIsNone(self.init("--token-file", "token"))
        self.output(*self.joining("w1", "--token-file", "token", "--no-agent"))
        self.output("jitney", "key", "add", "screen")
        secrets = [*self.cluster.dir.glob("keys/*"), *self.work.glob("w1/keys/*"), *self.work.glob("[ts]*")]
        self.assertEqual([file.stat().st_mode & 0o777 for file in secrets], [0o600] * 5)

    def test_running_init_and_join_again_keeps_the_keys_and_the_file(self):
        token = self.init("--uses", "1")
        self.output(*self.joining("w1", "--token", token, "--no-agent"))
        self.output("sed", "-i", "s/^ClusterName=.*/ClusterName=edited/", self.cluster.dir / "slurm.conf")
        self.output("jitney", "down")
        self.output("jitney", "init")
        self.output(*self.joining("w1", "--token", token))
        self.output(*self.joining("w1"))
        self.assertIn("edited", self.output(*self.on("w1", "jitney", "status")))
        self.assertIn("used up", self.refusal(*self.joining("w2", "--token", token)))
        self.assertEqual(self.key_names(), ["token-1", "w1", "token-2"])

    def test_revoked_host_comes_back_only_with_a_new_key(self):
        token = self.init()
        self.output(*self.joining("w1", "--token", token, "--no-agent"))
        old_key = (self.work / "w1/keys/own.key").read_text()
        self.output("jitney", "key", "revoke", "w1")
        self.assertIn("jitney down", self.refusal(*self.joining("w1", "--token", token)))
        self.output("jitney", "down", "--dir", "w1")
        self.output(*self.joining("w1", "--token", token))
        self.output(*self.on("w1", "squeue"))
        self.assertNotEqual((self.work / "w1/keys/own.key").read_text(), old_key)

    def test_member_in_the_foreground_waits_for_a_head_that_starts_later(self):
        words = self.joining("w1", "--token-file", "token", "--wait", "60", "--foreground")
        with subprocess.Popen(words, env=self.cluster.env, cwd=self.work, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True) as member:
            try:
                self.assertIn("waiting: token: No such file", member.stderr.readline())
                self.init("--token-file", "token")
                self.wait_for("w1 to register", lambda: self.output("sinfo", "-h", "-o", "%N %T") == "w1 idle")
            finally:
                member.terminate()
            self.assertEqual(member.wait(), 0)

    def test_mistakes_are_named(self):
        token = self.init()
        self.output("jitney", "key", "add", "screen")
        for words, cause in [
            (self.joining("w1"), "a token is needed"),
            (self.joining("w1", "--token", token[:-5]), "cut short"),
            (self.joining("w1", "--token", token, "--name", "n[1-2]"), "cannot be a name"),
            (self.joining("w1", "--token", token, "--features", "a b"), "cannot be a feature"),
            (self.joining("w1", "--key", "screen.key"), "key of the monitor screen"),
            (self.joining("w1", "--key", self.cluster.dir / "slurm.conf"), "is not a key"),
            (["jitney", "join", self.address, "--token", token], "already a cluster's head"),
            (["jitney", "init", "--name", "other"], "stop it first"),
            (["jitney", "up", "--nodes", "2"], "several hosts"),
            (["jitney", "key", "add", "screen", "-o", "another"], "in use"),
            (["jitney", "key", "add", "second", "-o", "screen.key"], "exists"),
            (["jitney", "key", "revoke", "screen", "nobody"], "nothing was revoked"),
            (["jitney", "key", "list", "--dir", "w1"], "kept on the head"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(*words))
        self.assertEqual(self.key_names(), ["token-1", "screen"])


class Keys(HeadTest):
    def setUp(self):
        super().setUp()
        self.init()
        self.context = zmq.Context()
        self.addCleanup(self.context.destroy, linger=0)

    def add_key(self, name, *options):
        self.output("jitney", "key", "add", name, *options)
        return curve_options(self.work / f"{name}.key")

    def connect(self, kind, port, options):
        """Returns the socket, and whether the head let it in."""
        connection = self.context.socket(kind)
        self.addCleanup(connection.close, linger=0)
        for name, value in {"rcvtimeo": PATIENCE_MS, **options}.items():
            setattr(connection, name, value)
        ends = zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_DISCONNECTED
        with connection.get_monitor_socket(ends) as monitor:
            connection.connect(f"tcp://127.0.0.1:{port}")
            self.assertTrue(monitor.poll(PATIENCE_MS))
            event = int.from_bytes(monitor.recv_multipart()[0][:2], "little")
            connection.disable_monitor()
        return connection, event == zmq.EVENT_HANDSHAKE_SUCCEEDED

    def test_only_known_keys_pass_and_only_monitors_subscribe(self):
        screen, host = self.add_key("screen"), self.add_key("w1", "--host")
        unknown = dict(zip(["curve_publickey", "curve_secretkey"], zmq.curve_keypair()))
        keys = [screen, host, {**screen, **unknown}, {}]
        self.assertEqual([self.connect(zmq.DEALER, self.port, key)[1] for key in keys], [True, True, False, False])
        self.assertEqual([self.connect(zmq.SUB, self.port + 1, key)[1] for key in keys], [True, False, False, False])

    def test_revoked_monitor_gets_no_more_events_and_others_go_on(self):
        subscribers = [self.connect(zmq.SUB, self.port + 1, self.add_key(name))[0] for name in ("revoked", "kept")]

        def hears(subscriber, word):
            self.output("scontrol", "update", "PartitionName=main", f"AllowGroups={word}{os.urandom(4).hex()}")
            heard = b""
            while subscriber.poll(50):
                heard += b"".join(subscriber.recv_multipart())
            return word.encode() in heard

        for subscriber in subscribers:
            subscriber.subscribe("partition.")
            self.wait_for("an event", lambda: hears(subscriber, "before"))
        self.output("jitney", "key", "revoke", "revoked")
        self.wait_for("a later event", lambda: hears(subscribers[1], "after"))
        self.assertFalse(hears(subscribers[0], "after"))

    def test_hosts_key_is_neither_the_controller_nor_another_node_nor_an_administrator(self):
        host = Peer(self.context, f"tcp://{self.address}", **self.add_key("w1", "--host"))
        self.addCleanup(host.close)
        host.send(kind="notice", verb="node.order", node="w2", sender={"role": "controller"})
        host.send({"session": "s"}, kind="notice", verb="node.register", sender={"role": "node", "node": "w2"})
        host.ask("cluster.reconfigure", sender={"role": "admin", "uid": 0})
        host.ask("cluster.reconfigure", sender={"role": "admin", "uid": 1000})
        self.assertEqual([host.problem()[0] for _ in range(4)], ["denied", "denied", "denied", "wrong_user"])
