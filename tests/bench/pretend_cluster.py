"""A real head, with its broker, controller and store, whose nodes are pretend agents."""

from __future__ import annotations

import os
import re
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cluster import Cluster, ClusterError, free_ports

CURVE_NODES = 1000  # the others connect to the head's ipc socket, as the agents of `jitney up` do
AGENTS_IN_PROCESS = 3000
PATIENCE_S = 900
SITE = """
MessageTimeout=100
NodeName=n[1-{nodes}] CPUs=4 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES
"""


def seconds_until(what: str, ready: Callable[[], object]) -> float:
    start = time.perf_counter()
    while not ready():
        if time.perf_counter() - start > PATIENCE_S:
            raise ClusterError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return time.perf_counter() - start


class PretendCluster:
    def __init__(self, head: Cluster, programs: Path, nodes: int) -> None:
        self.head, self.programs, self.nodes = head, programs, nodes
        self.env = head.env
        self.fleets: list[subprocess.Popen[bytes]] = []

    def output(self, *words: str) -> str:
        done = subprocess.run(words, env=self.env, cwd=self.head.dir, capture_output=True, text=True)
        if done.returncode:
            raise ClusterError(f"`{' '.join(words)}` failed: {done.stderr.strip()[-300:]}")
        return done.stdout

    def seconds(self, *words: str) -> float:
        start = time.perf_counter()
        self.output(*words)
        return time.perf_counter() - start

    def start(self) -> None:
        address = f"--address=127.0.0.1:{free_ports(2)}"
        conf = f"--conf={self.head.dir}/site.conf"
        self.output("jitney", "init", "--name=head", "--no-agent", "--listen=127.0.0.1", address, conf)
        firsts = [1, *range(CURVE_NODES + 1, self.nodes + 1, AGENTS_IN_PROCESS)]
        for first, after in zip(firsts, [*firsts[1:], self.nodes + 1]):
            words = [f"{self.programs}/fleet", f"--dir={self.head.dir}", f"--nodes=n[{first}-{after - 1}]"]
            words += ["--curve"] if first == 1 else []
            self.fleets.append(subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0))
        seconds_until("the agents to register", self.all_are_welcome)

    def stop(self) -> None:
        """Kills the head: to stop it in order would cancel every job."""
        for fleet in self.fleets:
            fleet.communicate()
        for daemon in self.head.daemons():
            self.head.kill(daemon)

    def tell_agents(self, command: str) -> None:
        """See fleet.c."""
        for fleet in self.fleets[:1] if command == "t" else self.fleets:
            assert fleet.stdin
            fleet.stdin.write(command.encode())

    def all_are_welcome(self) -> bool:
        self.tell_agents("w")
        return sum(int(fleet.stdout.readline()) for fleet in self.fleets if fleet.stdout) == self.nodes

    def count(self, label: str) -> int:
        """One of sdiag's counts of jobs."""
        return self.counts()[label]

    def counts(self) -> dict[str, int]:
        return {label: int(count) for label, count in re.findall(r"^Jobs (\w+): +(\d+)$", self.output("sdiag"), re.M)}

    def fill(self, waiting: int) -> float:
        """Submits until so many jobs wait. Returns the jobs submitted a second."""
        submitted, seconds = 0, 0.0
        while (missing := waiting - self.count("pending")) > 0:
            jobs = max(missing, waiting // 100)
            seconds += self.seconds(f"{self.programs}/crowd", f"--dir={self.head.dir}", f"--jobs={jobs}")
            submitted += jobs
        return submitted / seconds if submitted else 0

    def of_daemon(self, daemon: str, file: str) -> str:
        return Path(f"/proc/{self.head.pid(daemon)}/{file}").read_text()

    def number_of_daemon(self, daemon: str, file: str, label: str) -> int:
        return int(re.findall(rf"^{label}:\s+(\d+)", self.of_daemon(daemon, file), re.M)[0])

    def cpu_seconds(self, daemon: str) -> float:
        user, system = self.of_daemon(daemon, "stat").rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def pretend_cluster(programs: Path, nodes: int) -> Iterator[PretendCluster]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with TemporaryDirectory(prefix="scale") as folder:
        cluster = PretendCluster(Cluster.create("jitney", SITE.format(nodes=nodes), Path(folder)), programs, nodes)
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
