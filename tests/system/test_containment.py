"""Jobs on a real node are held to their cores, memory and GPUs. `make test-kernel` runs this on pure cgroup v2 too."""

import os
import re
import shlex
import stat
from pathlib import Path

from harness import ClusterTest, alive, needs_root

# Two devices that any process may open, and that no job here needs: /dev/full and /dev/random.
STAND_INS = [(1, 7), (1, 8)]


def hog(megabytes):
    """A command that holds about so much memory until it is killed."""
    return f"(head -c {megabytes}M /dev/zero; sleep 600) | tail"


def numbers_in(ranges):
    pairs = (item.split("-") for item in ranges.split(","))
    return {number for pair in pairs for number in range(int(pair[0]), int(pair[-1]) + 1)}


def status_of(pid, key):
    return re.search(rf"^{key}:\s*(\S+)", Path(f"/proc/{pid}/status").read_text(), re.M)[1]


class RealNode(ClusterTest):
    STARTS_UP = False

    def setUp(self):
        super().setUp()
        self.output(*self.surroundings(), "jitney", "up", "--this-machine")

    def surroundings(self):
        return []

    def node(self, key):
        return re.search(rf"\b{key}=(\S+)", self.output("scontrol", "show", "node"))[1]

    def require(self, key, value):
        if self.node(key) != value:
            self.skipTest(f"needs {key}={value}; see make test-kernel")

    def configure(self, node="", site="", **side_files):
        conf = self.cluster.dir / "generated.conf"
        conf.write_text(re.sub(r"(?m)^NodeName=.*", rf"\g<0> {node}", conf.read_text()) + site)
        for name, text in side_files.items():
            (self.cluster.dir / f"{name}.conf").write_text(text)
        self.output("scontrol", "reconfigure")

    def start(self, *options, first=":"):
        """Returns the id of a job that runs until it is cancelled, and its process's."""
        job = self.submit(f"{first}\necho $$ >pid.$SLURM_JOB_ID; exec sleep 600", *options)
        return job, self.await_pid(f"pid.{job}")

    def await_pid(self, name):
        note = self.work / name
        self.wait_for(name, lambda: note.exists() and note.read_text().endswith("\n"))
        return int(note.read_text())

    def log_of(self, job):
        return (self.work / f"slurm-{job}.out").read_text()

    def cgroup_of(self, pid):
        mounts = "/sys/fs/cgroup", "/sys/fs/cgroup/unified"
        mount = next(path for path in mounts if os.path.exists(f"{path}/cgroup.controllers"))
        return Path(mount + re.search(r"^0::(.*)", Path(f"/proc/{pid}/cgroup").read_text(), re.M)[1])


class Cores(RealNode):
    def setUp(self):
        super().setUp()
        if self.node("CoreLimit") == "none" or int(self.node("CPUTot")) < 2:
            self.skipTest("needs two CPUs, and no quota on their time")
        self.configure(site="SelectTypeParameters=CR_CPU_Memory\n")

    def machines_cpus(self):
        """The kernel's numbers in the ledger's order: by socket, core and thread."""
        def place(cpu):
            folder = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology")
            return [min(numbers_in((folder / f"{unit}_cpus_list").read_text())) for unit in ("package", "core")], cpu

        return sorted(os.sched_getaffinity(0), key=place)

    def ledgers_cpus(self, job):
        held = numbers_in(re.search(r"CPU_IDs=(\S+)", self.output("scontrol", "-d", "show", "job", job))[1])
        return {self.machines_cpus()[index] for index in held}

    def test_each_job_is_bound_to_the_cpus_that_the_ledger_gave_it(self):
        jobs = [self.start(), self.start()]
        bound = [numbers_in(status_of(pid, "Cpus_allowed_list")) for _, pid in jobs]
        self.assertEqual(bound, [self.ledgers_cpus(job) for job, _ in jobs])
        self.assertFalse(bound[0] & bound[1])

    def test_tasks_divide_the_steps_cpus_unless_told_otherwise(self):
        def bound(*options):
            show = "echo $SLURM_PROCID $(grep Cpus_allowed_list /proc/self/status | cut -f2)"
            lines = sorted(self.output("srun", "-n2", *options, "sh", "-c", show).splitlines())
            return [numbers_in(line.split()[1]) for line in lines]

        first, second = self.machines_cpus()[:2]
        self.assertEqual(bound(), [{first}, {second}])
        self.assertEqual(bound("--cpu-bind=none"), [{first, second}] * 2)
        self.assertEqual(bound(f"--cpu-bind=map_cpu:{second},{first}"), [{second}, {first}])
        self.assertIn("outside of job step", self.refusal("srun", f"--cpu-bind=map_cpu:{second}", "true"))

    def test_task_plugin_none_binds_nothing(self):
        self.configure(site="TaskPlugin=task/none\n")
        self.assertEqual(self.node("CoreLimit"), "none")
        self.assertEqual(os.sched_getaffinity(self.start()[1]), os.sched_getaffinity(0))

    def test_cpuset_keeps_a_job_that_asks_for_every_cpu(self):
        self.require("CoreLimit", "cpuset")
        job, pid = self.start(first="taskset -p ffff $$")
        self.assertEqual(os.sched_getaffinity(pid), self.ledgers_cpus(job))


class PretendNode(ClusterTest):
    def test_nothing_is_bound(self):
        shown = self.output("srun", "grep", "Cpus_allowed_list", "/proc/self/status")
        self.assertEqual(numbers_in(shown.split()[1]), os.sched_getaffinity(0))


class Memory(RealNode):
    def test_job_past_its_limit_ends_with_the_limit_and_the_peak(self):
        job = self.submit(hog(100), "--mem=30")
        self.await_state(job, "OUT_OF_MEMORY")
        peak = re.search(r"exceeded the memory limit .* limit 30 MB, peak (\d+) MB", self.log_of(job))
        self.assertGreaterEqual(int(peak[1]), 30)

    def test_step_past_its_own_limit_ends_and_its_job_goes_on(self):
        job = self.submit(f"srun --mem=20 sh -c '{hog(50)}'; echo went on", "--mem=200")
        self.wait_for("the script's end", lambda: self.state(job) in ("COMPLETED", "OUT_OF_MEMORY"))
        self.assertRegex(self.log_of(job), r"(?s)limit 20 MB.*Out Of Memory.*went on")

    def run_within(self, *options):
        """Returns the peak in megabytes of a job that holds 60 for long enough to be seen."""
        job = self.submit("(head -c 60M /dev/zero; sleep 1) | tail | wc -c", *options)
        self.await_state(job, "COMPLETED")
        return float(self.output("sacct", "-nP", "-j", f"{job}.batch", "--units=M", "-o", "MaxRSS").rstrip("M"))

    def test_job_within_its_limit_or_without_one_is_measured_and_left_alone(self):
        self.configure(site="DefMemPerCPU=10\n")
        for options in [["--mem=150"], []]:
            self.assertTrue(55 < self.run_within(*options) < 100)

    def test_site_may_hold_jobs_to_the_default_or_to_nothing(self):
        self.configure(site="DefMemPerCPU=10\n", cgroup="ConstrainRAMSpace=yes\n")
        self.await_state(self.submit(hog(100)), "OUT_OF_MEMORY")
        self.configure(cgroup="ConstrainRAMSpace=no\n")
        self.assertEqual(self.node("MemoryLimit"), "none")
        self.assertGreater(self.run_within("--mem=10"), 55)

    def test_kernel_keeps_the_limit(self):
        self.require("MemoryLimit", "cgroup")
        _, pid = self.start("--mem=30")
        self.assertEqual(int((self.cgroup_of(pid).parent / "memory.max").read_text()), 30 << 20)
        job = self.submit(hog(100), "--mem=30")
        self.await_state(job, "OUT_OF_MEMORY")
        self.assertRegex(self.log_of(job), "limit 30 MB, peak 3[01] MB")


class Tracking(RealNode):
    def test_cgroups_are_named_as_exporters_expect_and_go_with_the_job(self):
        self.require("Tracking", "cgroup")
        job, script = self.start(first="srun sh -c 'echo $$ >task; exec sleep 600' &")
        cgroups = [self.cgroup_of(pid) for pid in (script, self.await_pid("task"))]
        self.assertEqual([path.parts[-2:] for path in cgroups], [(f"job_{job}", f"step_{n}") for n in ("batch", 0)])
        self.output("scancel", job)
        self.wait_for("the job's cgroup to go", lambda: not cgroups[0].parent.exists())
        self.output("jitney", "down")
        self.assertFalse(cgroups[0].parent.parent.exists())

    def test_daemon_is_suspended_and_killed_with_its_job(self):
        job, _ = self.start(first="(setsid sh -c 'echo $$ >daemon; exec sleep 600' &)")
        daemon = self.await_pid("daemon")
        self.output("scontrol", "suspend", job)
        self.wait_for("the daemon to stop", lambda: status_of(daemon, "State") == "T")
        self.output("scancel", job)
        self.wait_for("the daemon to die", lambda: not alive(daemon))


def probe(paths):
    """A command that prints CUDA_VISIBLE_DEVICES, and the positions of those files that it can open."""
    tries = "".join(f"true <{path} && printf ' {index}'; " for index, path in enumerate(paths))
    return f"printf '[%s]' ${{CUDA_VISIBLE_DEVICES-unset}}; {{ {tries} }} 2>/dev/null; echo"


@needs_root
class NamedGpus(RealNode):
    def setUp(self):
        super().setUp()
        self.files = [self.work / f"gpu{index}" for index in range(len(STAND_INS))]
        for path, device in zip(self.files, STAND_INS):
            os.mknod(path, stat.S_IFCHR | 0o666, os.makedev(*device))
        lines = f"Name=gpu Type=a File={self.files[0]}\nName=gpu Type=b File={self.files[1]}\n"
        self.configure(node="Gres=gpu:a:1,gpu:b:1", gres=lines)

    def seen(self, *options):
        return self.output("srun", *options, "bash", "-c", probe(self.files))

    def test_job_can_open_only_its_own(self):
        self.require("DeviceLimit", "cgroup")
        self.assertEqual(self.seen("--gres=gpu:a:1"), "[0] 0")
        self.assertEqual(self.seen("--gres=gpu:b:1"), "[0] 1")
        self.assertEqual(self.seen("--gpus=2"), "[0,1] 0 1")
        self.assertEqual(self.seen(), "[]")

    def test_without_the_filter_the_variable_has_the_nodes_numbers(self):
        self.configure(cgroup="ConstrainDevices=no\n")
        self.assertEqual(self.seen("--gres=gpu:b:1"), "[1] 0 1")
        self.assertEqual(self.seen(), "[] 0 1")

    def test_missing_file_is_the_nodes_fault(self):
        self.files[1].unlink()
        self.submit("true", "--gres=gpu:b:1")
        self.wait_for("the node to be drained", lambda: "DRAIN" in self.node("State"))
        self.assertIn(str(self.files[1]), self.output("scontrol", "show", "node"))


@needs_root
class FoundGpus(RealNode):
    """The daemons have a /dev of their own."""

    FILES = ["/dev/nvidia2", "/dev/nvidia10"]

    def surroundings(self):
        if self.command("unshare", "--mount", "true").returncode:
            self.skipTest("cannot make a mount namespace here")
        usual = {"/dev/null": (1, 3), "/dev/urandom": (1, 9), "/dev/nvidiactl": (1, 5)}
        files = usual | dict(zip(self.FILES, STAND_INS))
        making = "".join(f"mknod -m 666 {shlex.quote(path)} c {major} {minor}; "
                         for path, (major, minor) in files.items())
        return ["unshare", "--mount", "sh", "-ec", f'mount -t tmpfs none /dev; {making} exec "$@"', "-"]

    def test_up_finds_them_and_jobs_get_them_in_order(self):
        self.assertEqual(self.node("Gres"), "gpu:2")
        self.require("DeviceLimit", "cgroup")
        job, _ = self.start("--gpus=1", first=f"bash -c {shlex.quote(probe(self.FILES))}")
        self.assertEqual(self.log_of(job), "[0] 0\n")
        self.assertIn("gpu:1(IDX:0)", self.output("scontrol", "-d", "show", "job", job))

    def test_node_with_fewer_than_its_line_says_is_drained(self):
        conf = self.cluster.dir / "generated.conf"
        conf.write_text(conf.read_text().replace("Gres=gpu:2", "Gres=gpu:3"))
        self.output("scontrol", "reconfigure")
        self.wait_for("the drain", lambda: "Low GPUs: found 2" in self.output("scontrol", "show", "node"))
        conf.write_text(conf.read_text().replace("Gres=gpu:3", "Gres=gpu:2"))
        self.output("scontrol", "reconfigure")
        self.assertEqual(self.node("State"), "IDLE")
