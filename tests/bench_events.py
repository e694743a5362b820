#!/usr/bin/env python3
"""How soon subscribers hear of a job's end, and what one that has stopped reading costs the daemons.

The delay runs from the job's last command to the moment when each `jitney watch` has printed its line, and so takes in
the agent's report and the commit. It is measured with one subscriber, and with many of which one is stopped.
"""

from __future__ import annotations

import argparse
import os
import selectors
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.dont_write_bytecode = True
from cluster import Cluster, ClusterError  # noqa: E402

NODES = 16
SITE = f"NodeName=n[1-{NODES}] CPUs=1\nPartitionName=main Nodes=ALL Default=YES\n"
JOB = "sleep 0.2; exec date +%s.%N"  # the sleep lets the events of its start go by
Watcher = subprocess.Popen[bytes]


def run(cluster: Cluster, *words: str, stdin: str = "") -> str:
    return subprocess.run(words, env=cluster.env, input=stdin, text=True, check=True, stdout=subprocess.PIPE).stdout


def arrivals(watchers: list[Watcher], word: bytes) -> list[float]:
    """When each had printed the word."""
    times = []
    with selectors.DefaultSelector() as selector:
        for watcher in watchers:
            assert watcher.stdout
            selector.register(watcher.stdout, selectors.EVENT_READ, bytearray())
        while selector.get_map():
            if not (ready := selector.select(60)):
                raise ClusterError(f"a subscriber never printed {word.decode()}")
            for key, _ in ready:
                key.data.extend(os.read(key.fd, 1 << 16))
                if word in key.data:
                    times.append(time.time())
                    selector.unregister(key.fileobj)
    return times


@contextmanager
def watching(cluster: Cluster, count: int) -> Iterator[list[Watcher]]:
    command = ["jitney", "watch", "--snapshot"]
    watchers = [subprocess.Popen(command, env=cluster.env, stdout=subprocess.PIPE) for _ in range(count)]
    try:
        arrivals(watchers, b"snapshot.end")
        time.sleep(1)  # for the replays that follow a new connection
        yield watchers
    finally:
        for watcher in watchers:
            watcher.kill()
            watcher.wait()


def report_delay(name: str, cluster: Cluster, watchers: list[Watcher], jobs: int) -> float:
    delays_ms = []
    output = cluster.dir / "ended"
    for _ in range(jobs):
        run(cluster, "sbatch", "-o", str(output), "--wrap", JOB)
        times = arrivals(watchers, b"job.ended")
        delays_ms += [(heard - float(output.read_text())) * 1000 for heard in times]
    median = statistics.median(delays_ms)
    print(f"{name:52}{median:8.1f} ms median, {statistics.quantiles(delays_ms, n=100)[98]:.1f} at the 99th percentile")
    return median


def resident_mb(cluster: Cluster, daemon: str) -> float:
    pages = int(Path(f"/proc/{cluster.pid(daemon)}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def report_memory(cluster: Cluster, events: int) -> None:
    for rounds in range(1, 5):
        run(cluster, "scontrol", stdin="".join(f"update NodeName=ALL Comment={n}\n" for n in range(events // NODES)))
        sizes = ", ".join(f"{daemon} {resident_mb(cluster, daemon):.1f}" for daemon in ("broker", "controller"))
        print(f"{f'  MB after {rounds * events} events that it has not read':52}{sizes}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--subscribers", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=30)
    parser.add_argument("--events", type=int, default=25000, help="between two readings of the memory")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bench") as folder, Cluster.create("jitney", SITE, Path(folder)) as cluster:
        with watching(cluster, 1) as one:
            alone = report_delay("a job's end reaches 1 subscriber", cluster, one, args.jobs)
            one[0].send_signal(signal.SIGSTOP)
            with watching(cluster, args.subscribers - 1) as others:
                name = f"  {len(others)} subscribers, beside one that is stopped"
                print(f"{'  ratio':52}{report_delay(name, cluster, others, args.jobs) / alone:8.1f}")
            report_memory(cluster, args.events)


if __name__ == "__main__":
    try:
        main()
    except ClusterError as error:
        sys.exit(f"bench_events.py: {error}")
