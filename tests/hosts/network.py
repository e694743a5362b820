"""Hosts made of namespaces, on a switch of their own. Nothing here touches the machine's network or its files.

Each host has its own name, address, processes, clocks, users and /var/lib. It lasts as long as a pipe from this
process is open, so nothing is left behind however the tests end.
"""

import os
import shutil
import subprocess
from pathlib import Path

USERS = {"alice": 4001, "bob": 4002}
SUBNET = "10.74.60"


class Namespaces:
    """A process that holds some, and reaps their orphans."""

    def __init__(self, *options):
        keeper = ["env", "--ignore-signal=CHLD", "cat"]
        unshare = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--mount-proc", "--time", *options]
        self.process = subprocess.Popen(unshare + keeper, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.process.stdin.write(b"ready\n")
        if not self.process.stdout.readline():
            raise OSError("unshare failed")
        self.environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
        self.work_dir = "/"

    def close(self):
        self.process.communicate()

    def start(self, *words, user=None, env=None, **options):
        spaces = {"net": "net", "uts": "uts", "mount": "mnt", "pid": "pid_for_children", "time": "time_for_children"}
        enter = ["nsenter", *(f"--{flag}=/proc/{self.process.pid}/ns/{name}" for flag, name in spaces.items())]
        become = ["setpriv", "--reuid", user, "--regid", user, "--init-groups"] if user else []
        command = [*enter, *become, "env", f"--chdir={self.work_dir}", *map(str, words)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env={**self.environment, **(env or {})}, **{**pipes, **options})

    def run(self, *words, **options):
        process = self.start(*words, **options)
        out, err = process.communicate(timeout=120)
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def output(self, *words, **options):
        """What a command that must succeed prints, stripped."""
        done = self.run(*words, **options)
        assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
        return done.stdout.strip()

    def refusal(self, *words, **options):
        """All that a command that must fail prints."""
        done = self.run(*words, **options)
        assert done.returncode != 0, f"{words}: {done.stdout}"
        return done.stdout + done.stderr


class Host(Namespaces):
    def __init__(self, network, name, number):
        super().__init__(f"--monotonic={number * 100_000}")
        self.name, self.address = name, f"{SUBNET}.{number}"
        self.passwd = network.root / f"{name}.passwd"
        self.set_users(USERS)
        network.switch.output("ip", "link", "add", name, "up", "master", "switch", "type", "veth", "peer", "eth0",
                              "netns", f"/proc/self/fd/{(space := self.open_network())}", pass_fds=[space])
        os.close(space)
        self.output("sh", "-ec", f"""
            echo {name} >/proc/sys/kernel/hostname
            mount -t tmpfs -o mode=755 none /var/lib
            mount -t tmpfs -o mode=755 none /run
            mount --bind {self.passwd} /etc/passwd
            mount --bind {network.root}/group /etc/group
            mount --bind {network.hosts_file} /etc/hosts
            ip link set lo up
            ip link set eth0 up
            ip address add {self.address}/24 dev eth0""")
        self.environment["PATH"] = f"{network.root}/bin:{self.environment['PATH']}"
        self.environment["LD_PRELOAD"] = f"{network.root}/skewed_clock.so"
        self.environment["CLOCK_SKEW_S"] = str(number * 3600 * (-1) ** number)
        self.work_dir = network.shared

    def open_network(self):
        return os.open(f"/proc/{self.process.pid}/ns/net", os.O_RDONLY)

    def set_users(self, users):
        lines = (f"{name}:x:{uid}:{uid}::/:/bin/sh\n" for name, uid in {"root": 0, **users}.items())
        self.passwd.write_text("".join(lines))

    def drop_incoming(self, which=""):
        """Until `heal`, drops the packets from other hosts that this nftables expression matches."""
        rule = f"type filter hook input priority 0; iifname eth0 {which} counter drop;"
        self.output("nft", f"table inet faults {{ chain input {{ {rule} }}; }}")

    def dropped_packets(self):
        return int(self.output("nft", "list ruleset").split("counter packets")[1].split()[0])

    def heal(self):
        self.output("nft", "flush ruleset")

    def log(self, daemon="*"):
        return self.run("sh", "-c", f"tail -n 20 /var/lib/jitney/log/{daemon}.log").stdout


class Network:
    """`root` is an empty folder. All hosts see `shared`, and run their commands there."""

    def __init__(self, root, programs):
        self.root, self.shared, self.hosts_file, self.hosts = root, root / "shared", root / "hosts", {}
        root.chmod(0o755)
        self.shared.mkdir()
        self.shared.chmod(0o1777)
        shutil.copytree(programs, root / "bin", symlinks=True)
        shutil.copy(programs.parent / "skewed_clock.so", root)
        (root / "group").write_text("".join(f"{name}:x:{gid}:\n" for name, gid in {"root": 0, **USERS}.items()))
        self.name_head(f"{SUBNET}.1")
        self.switch = Namespaces()
        self.switch.output("ip", "link", "add", "switch", "up", "type", "bridge")

    def name_head(self, address):
        """No other host has a name that resolves: none is ever dialled."""
        self.hosts_file.write_text(f"127.0.0.1 localhost\n{address} head\n")

    def add_host(self, name):
        """The first must be the head."""
        self.hosts[name] = Host(self, name, len(self.hosts) + 1)
        return self.hosts[name]

    def close(self):
        for namespaces in [*self.hosts.values(), self.switch]:
            namespaces.close()


def why_not_here():
    """Why this machine cannot make such hosts, or None."""
    if os.geteuid() != 0:
        return "needs root, to make network namespaces"
    trial = subprocess.run(["unshare", "--net", "--mount", "--time", "true"], capture_output=True, text=True)
    return f"cannot make namespaces here: {trial.stderr.strip()}" if trial.returncode else None


PROGRAMS = Path(os.environ.get("JITNEY_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
