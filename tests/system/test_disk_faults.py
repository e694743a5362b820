"""Disks that fill, fail, rot or hang: nothing accepted is lost, nothing refused runs, and each refusal says why."""

import ctypes
import errno
import sqlite3
import struct
import subprocess
from contextlib import closing

import zmq
from harness import BUILD, ClusterTest, needs_root
from raw_bus import Peer

GATED = "echo $SLURM_JOB_ID >>ran; until [ -e gate ]; do sleep 0.05; done"


class DiskTest(ClusterTest):
    def mount_small_disk(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        if self.command("mount", "-t", "tmpfs", "-o", "size=8m,mode=755", "none", folder).returncode:
            self.skipTest("needs the right to mount")
        self.addCleanup(subprocess.run, ["umount", "--lazy", folder])
        self.addCleanup(self.cluster.down)

    def fill(self, folder):
        with open(folder / "filler", "wb", buffering=0) as filler, self.assertRaises(OSError) as caught:
            while True:
                filler.write(bytes(4096))
        self.assertEqual(caught.exception.errno, errno.ENOSPC)
        return folder / "filler"

    def ran(self):
        return sorted((self.work / "ran").read_text().split()) if (self.work / "ran").exists() else []

    def restart_controller(self):
        self.cluster.kill("controller")
        self.cluster.up()


@needs_root
class FullDisks(DiskTest):
    STARTS_UP = False

    def test_under_the_controller(self):
        self.mount_small_disk(self.cluster.dir / "state")
        self.cluster.up()
        running = self.submit(GATED)
        waiting = self.submit(GATED, f"--dependency=afterok:{running}")
        self.wait_for("the first job", self.ran)
        filler = self.fill(self.cluster.dir / "state")

        self.assertIn("disk is full", self.refusal("sbatch", "--wrap", "echo refused >>ran"))
        self.assertIn("disk is full", self.refusal("scancel", waiting))
        self.assertRegex(self.command("jitney", "status").stdout, "Trouble: .*disk is full")
        self.assertEqual(self.state(running), "RUNNING")
        (self.work / "gate").touch()
        self.wait_for("the job's end to be put off", lambda: list(self.cluster.dir.glob("spool/*/*.result")))
        self.assertEqual(self.state(waiting), "PENDING")
        self.restart_controller()
        self.assertEqual(self.state(waiting), "PENDING")

        filler.unlink()
        self.await_state(waiting, "COMPLETED")
        self.assertEqual(self.ran(), [running, waiting])
        self.output("jitney", "status")
        self.output("sbatch", "--wait", "--wrap=true")

    def test_agent_that_pauses_is_told_to_register_once_there_is_room_again(self):
        self.mount_small_disk(self.cluster.dir / "state")
        self.cluster.up()
        self.cluster.kill("node-n1")
        agent = Peer(zmq.Context.instance(), f"ipc://{self.cluster.dir}/run/bus")
        self.addCleanup(agent.close)
        agent.hello("node", "n1")
        agent.send({"session": "quiet", "agent": {"pretend": True}}, kind="notice", verb="node.register")
        self.assertEqual(agent.receive()[1]["kind"], "welcome")
        filler = self.fill(self.cluster.dir / "state")
        self.refusal("sbatch", "--wrap=true")
        filler.unlink()
        self.assertEqual(agent.receive()[0]["verb"], "broker.controller_attached")

    def test_under_the_logs(self):
        self.mount_small_disk(self.cluster.dir / "log")
        self.fill(self.cluster.dir / "log")
        self.cluster.up()
        self.output("sbatch", "--wait", "--wrap=true")

    def test_under_an_agents_spool(self):
        spool = self.cluster.dir / "spool/n1"
        self.mount_small_disk(spool)
        self.cluster.up()
        running = self.submit(GATED, "-w", "n1")
        self.wait_for("the first job", self.ran)
        filler = self.fill(spool)

        moved = self.submit("echo $SLURM_JOB_ID >>ran", "--no-requeue")
        self.await_state(moved, "COMPLETED")
        self.assertIn("No space left on device", self.output("sinfo", "-h", "-n", "n1", "-t", "drain", "-o", "%E"))
        (self.work / "gate").touch()
        self.await_state(running, "COMPLETED")

        pinned = self.submit("echo $SLURM_JOB_ID >>ran", "-w", "n1")
        filler.unlink()
        self.await_state(pinned, "COMPLETED")
        self.assertEqual(self.ran(), [running, moved, pinned])

    def test_under_a_jobs_output(self):
        disk = self.work / "disk"
        self.mount_small_disk(disk)
        self.cluster.up()
        writer = self.submit("exec cat /dev/zero", "-o", "disk/out", "-e", "errors")
        self.await_state(writer, "FAILED")
        self.assertIn("No space left on device", (self.work / "errors").read_text())

        self.output("mount", "-o", "remount,nr_inodes=2", disk)
        latecomer = self.submit("true", "-o", "disk/another")
        self.await_state(latecomer, "FAILED")
        self.assertIn("disk/another: No space left on device", self.output("scontrol", "show", "job", latecomer))
        self.assertEqual(self.output("sinfo", "-h", "-o", "%T"), "idle")

        (disk / "out").unlink()
        self.output("sbatch", "--wait", "-o", "disk/another", "--wrap=echo fits")


class FailedSync(DiskTest):
    def setUp(self):
        super().setUp()
        self.flag = self.work / "failing"
        self.cluster.kill("controller")
        shim = f"LD_PRELOAD={BUILD}/shims/failing_sync.so"
        self.output("env", shim, f"FAILING_SYNC={self.flag}", "jitney", "up")
        self.accepted = self.submit("echo $SLURM_JOB_ID >>ran", "--hold")
        self.flag.touch()
        self.assertIn("disk I/O error", self.refusal("sbatch", "--wrap", "echo refused >>ran"))

    def assert_only_the_accepted_job_runs(self):
        self.assertEqual(self.output("squeue", "-h", "-t", "all", "-o", "%i"), self.accepted)
        self.output("scontrol", "release", self.accepted)
        self.await_state(self.accepted, "COMPLETED")
        self.assertEqual(self.ran(), [self.accepted])

    def test_controller_carries_on_when_the_disk_does(self):
        self.flag.unlink()
        self.assert_only_the_accepted_job_runs()

    def test_refused_job_does_not_come_back_with_the_next_controller(self):
        self.restart_controller()
        self.assert_only_the_accepted_job_runs()


class DamagedDatabase(DiskTest):
    def setUp(self):
        super().setUp()
        self.held = self.submit("true", "--hold")
        self.output("jitney", "backup", "backup")
        self.cluster.down()
        self.database = self.cluster.dir / "state/jitney.db"
        self.whole = self.database.read_bytes()

    def query(self, sql):
        with closing(sqlite3.connect(self.database, isolation_level=None)) as connection:
            return connection.execute(sql).fetchone()

    def assert_refused(self, what):
        damaged = self.database.read_bytes()
        with self.subTest(what):
            self.assertRegex(self.refusal("jitney", "up"), r"jitney\.db.* is damaged: .*restore")
            self.assertEqual(self.database.read_bytes(), damaged)
        self.database.write_bytes(self.whole)

    def test_it_is_refused_and_left_as_it_is_and_a_good_copy_serves(self):
        [page_bytes] = self.query("PRAGMA page_size")
        [events_page] = self.query("SELECT rootpage FROM sqlite_master WHERE name = 'events'")
        start = (events_page - 1) * page_bytes
        for what, content in {
            "emptied": b"",
            "cut short": self.whole[: len(self.whole) // 2],
            "header overwritten": b"\xff" * 100 + self.whole[100:],
            "a page that no start needs": self.whole[:start] + b"\xff" * page_bytes + self.whole[start + page_bytes:],
        }.items():
            self.database.write_bytes(content)
            self.assert_refused(what)
        self.query("UPDATE jobs SET record = x'c1'")
        self.assert_refused("a job's record")
        self.database.write_bytes(b"\xff" * 5000)
        self.output("jitney", "restore", "backup")
        self.cluster.up()
        self.assertEqual(self.state(self.held), "PENDING")

    def test_newer_format_is_refused(self):
        self.query("PRAGMA user_version = 9999")
        self.assertIn("format version 9999", self.refusal("jitney", "up"))


@needs_root
class HungFileSystem(DiskTest):
    """A FUSE mount whose server never answers, as an NFS server that has gone."""

    CONF = ClusterTest.CONF + "KillWait=1\nUnkillableStepTimeout=2\n"

    def setUp(self):
        super().setUp()
        self.hung = self.work / "hung"
        self.hung.mkdir()
        try:
            self.server = self.enterContext(open("/dev/fuse", "r+b", buffering=0))
        except OSError:
            self.skipTest("needs /dev/fuse")
        options = f"fd={self.server.fileno()},rootmode=40777,user_id=0,group_id=0,allow_other"
        if ctypes.CDLL(None).mount(b"hung", bytes(self.hung), b"fuse", ctypes.c_ulong(0), options.encode()):
            self.skipTest("needs the right to mount")
        self.addCleanup(ctypes.CDLL(None).umount2, bytes(self.hung), 2)  # MNT_DETACH

    def test_it_stalls_its_own_job_only(self):
        stalled = self.submit("true", "-w", "n1", "-o", "hung/out")
        self.output("sbatch", "--wait", "-w", "n1", "--wrap=true")
        self.output("scontrol", "notify", stalled, "are you there")
        self.cluster.kill("node-n1")
        self.cluster.up()
        self.output("sbatch", "--wait", "-w", "n1", "--wrap=true")
        self.assertEqual(self.state(stalled), "RUNNING")
        self.output("scancel", stalled)
        self.await_state(stalled, "CANCELLED")

    def take_a_request_and_never_answer(self):
        """Once the server has read a request, not even SIGKILL ends the wait for its answer."""
        unique = struct.unpack_from("IIQ", self.server.read(1 << 17))[2]
        version = struct.pack("II", 7, 22) + bytes(16)  # the answer to INIT
        self.server.write(struct.pack("IiQ", 16 + len(version), 0, unique) + version)
        self.server.read(1 << 17)

    def assert_node_is_drained_for(self, script):
        job = self.submit(script, "-w", "n1")
        self.take_a_request_and_never_answer()
        self.output("scancel", job)
        self.await_state(job, "CANCELLED")
        reason = self.output("sinfo", "-h", "-t", "drained", "-o", "%N %E")
        self.assertRegex(reason, rf"^n1 Kill task failed: touch \(pid \d+\) of job {job} ")
        self.server.close()
        self.output("scontrol", "update", "NodeName=n1", "State=RESUME")
        self.output("sbatch", "--wait", "-w", "n1", "--wrap=true")

    def test_script_that_outlives_sigkill_drains_its_node(self):
        self.assert_node_is_drained_for("exec touch hung/file")

    def test_task_that_outlives_sigkill_drains_its_node(self):
        self.assert_node_is_drained_for("srun touch hung/file")
