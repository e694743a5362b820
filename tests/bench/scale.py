#!/usr/bin/env python3
"""Measure one head at several sizes of cluster and queue, with pretend agents that end jobs without running them.

Prints a column for each size, and then each goal with its ratio. It fails if a job is lost or a node is marked down.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from pretend_cluster import PretendCluster, pretend_cluster, seconds_until  # noqa: E402

from bench import array, bench_on  # noqa: E402
from cluster import ClusterError  # noqa: E402

SIZES = ["100x10000", "1000x100000", "10000x1000000"]
IDLE_S = 60  # twice the longest pause between an agent's reports
THROUGHPUT_S, LATENCY_S, CALLS = 20, 30, 2000
HEAD = ("broker", "controller")
SBATCH = ("sbatch", "--parsable", "--time=60", "--wrap=true")

Figures = dict[str, float]


def idle(c: PretendCluster) -> Figures:
    def used() -> tuple[float, int]:
        return sum(map(c.cpu_seconds, HEAD)), sum(c.number_of_daemon(name, "io", "write_bytes") for name in HEAD)

    before = used()
    time.sleep(IDLE_S)
    cpu_s, written = (after - earlier for after, earlier in zip(used(), before))
    return {"idle: % of a core": 100 * cpu_s / IDLE_S, "idle: bytes written": written}


def wide_job(c: PretendCluster) -> Figures:
    """With a Prolog, each of a job's nodes is sent a launch, and all must answer before the script is."""
    conf = c.head.dir / "site.conf"
    site = conf.read_text()
    conf.write_text(site + "Prolog=/bin/true\n")
    c.output("scontrol", "reconfigure")
    c.tell_agents("e")
    seconds = statistics.median(c.seconds(*SBATCH, "--wait", f"--nodes={c.nodes}") for _ in range(3))
    c.tell_agents("h")
    conf.write_text(site)
    c.output("scontrol", "reconfigure")
    return {"job on every node, ms": 1e3 * seconds, "job on every node, us a node": 1e6 * seconds / c.nodes}


def filling(c: PretendCluster, waiting: int) -> Figures:
    """On a new controller, which has no freed memory to use again."""
    restart(c, "controller")
    before_kb = c.number_of_daemon("controller", "status", "VmRSS")
    rate = c.fill(waiting)
    grown_kb = c.number_of_daemon("controller", "status", "VmRSS") - before_kb
    counts = c.counts()
    return {"filling, jobs/s": rate, "memory, bytes a job": 1024 * grown_kb / (counts["pending"] + counts["running"])}


@contextmanager
def busy(c: PretendCluster) -> Iterator[None]:
    """Jobs end, which keeps backfill at work, and a full squeue and a full sacct follow one another without pause."""
    over = threading.Event()

    def repeat(*words: str) -> None:
        while not over.is_set():
            subprocess.run(words, env=c.env, stdout=subprocess.DEVNULL, check=True)

    c.tell_agents("t")
    with ThreadPoolExecutor() as pool:
        listings = [pool.submit(repeat, "squeue"), pool.submit(repeat, "sacct", "--allusers")]
        try:
            yield
        finally:
            over.set()
            c.tell_agents("h")
        for listing in listings:
            listing.result()


def latency(c: PretendCluster) -> Figures:
    def sample() -> dict[str, list[float]]:
        commands = {"sbatch": SBATCH, "squeue -j": ("squeue", "-j", c.output(*SBATCH, "--hold").strip())}
        times: dict[str, list[float]] = {name: [] for name in commands}
        end = time.perf_counter() + LATENCY_S
        while len(times["sbatch"]) < CALLS and time.perf_counter() < end:
            for name, words in commands.items():
                times[name].append(1e3 * c.seconds(*words))
        return times

    figures = {f"{name}, idle median, ms": statistics.median(times) for name, times in sample().items()}
    with busy(c):
        for name, times in sample().items():
            figures[f"{name}, busy 99th percentile, ms"] = sorted(times)[len(times) * 99 // 100]
    return figures


def restart(c: PretendCluster, *daemons: str) -> tuple[float, float, int]:
    """Seconds until the controller answers and until every agent is back, and the jobs that it holds."""
    seconds_until("the queue to settle", lambda: c.counts() == c.counts())
    before = c.counts()
    for daemon in daemons:
        c.head.kill(daemon)
    answering_s = c.seconds("jitney", "up") + c.seconds("sdiag")
    back_s = seconds_until("the agents", lambda: c.all_are_welcome() and not c.output("sinfo", "-h", "--dead", "-N"))
    after = c.counts()
    jobs = before["pending"] + before["running"]
    if after["pending"] + after["running"] != jobs or c.output("sinfo", "-h", "--list-reasons"):
        raise ClusterError(f"a restart lost jobs or nodes: {before} became {after}")
    return answering_s, answering_s + back_s, jobs


def restart_of_head(c: PretendCluster) -> Figures:
    answering_s, back_s, jobs = restart(c, *HEAD)
    return {"restart, us a job": 1e6 * answering_s / jobs, "restart, all nodes back, s": back_s}


def throughput(c: PretendCluster, waiting: int) -> Figures:
    """By the jobs started, while the queue is still at least half its size."""
    c.fill(waiting)
    before, start = c.count("pending"), time.perf_counter()
    c.tell_agents("e")
    while (left := c.count("pending")) > waiting // 2 and time.perf_counter() - start < THROUGHPUT_S:
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    c.tell_agents("h")
    return {"through the controller, jobs/s": (before - left) / seconds}


def restart_with_history(c: PretendCluster, waiting: int) -> Figures:
    """With the same queue as before, once the jobs that have ended are in the history alone."""
    conf = c.head.dir / "site.conf"
    conf.write_text(conf.read_text() + "MinJobAge=2\n")
    c.output("scontrol", "reconfigure")
    c.fill(waiting)
    seconds_until("ended jobs to age", lambda: not c.output("squeue", "-h", "--states=COMPLETED"))
    answering_s, _, jobs = restart(c, "controller")
    return {"restart with history, us a job": 1e6 * answering_s / jobs}


def measure(programs: Path, size: str) -> Figures:
    nodes, waiting = map(int, size.split("x"))
    figures: Figures = {}
    with pretend_cluster(programs, nodes) as c:
        parts: list[Callable[[], Figures]] = [
            lambda: idle(c),
            lambda: wide_job(c),
            lambda: filling(c, waiting),
            lambda: restart_of_head(c),
            lambda: latency(c),
            lambda: throughput(c, waiting),
            lambda: restart_with_history(c, waiting),
        ]
        for part in parts:
            for name, value in part().items():
                print(f"{size}: {name} = {value:.1f}", file=sys.stderr)
                figures[name] = value
    return figures


def goals(small: Figures, large: Figures, bare_rate: float) -> list[tuple[str, float, str, float]]:
    """Of the last size. Twice the cost for each job or node is the most that passes for linear."""

    def growth(name: str) -> float:
        return large[name] / small[name]

    def slowing(command: str) -> float:
        return large[f"{command}, busy 99th percentile, ms"] / large[f"{command}, idle median, ms"]

    rate, start = "through the controller, jobs/s", "restart, us a job"
    return [
        ("rate, over that at the first size", growth(rate), ">=", 0.5),
        ("rate, over bare's array rate", large[rate] / bare_rate, ">=", 3),
        ("sbatch, busy over idle", slowing("sbatch"), "<=", 10),
        ("squeue -j, busy over idle", slowing("squeue -j"), "<=", 10),
        ("memory, KB a job", large["memory, bytes a job"] / 1024, "<=", 1),
        ("restart for each job, over the first size", growth(start), "<=", 2),
        ("restart, with history over without", large["restart with history, us a job"] / large[start], "<=", 1.5),
        ("wide job for each node, over the first size", growth("job on every node, us a node"), "<=", 2),
        ("idle, bytes written", large["idle: bytes written"], "<=", 0),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of fleet and crowd")
    parser.add_argument("sizes", nargs="*", default=SIZES, metavar="NODESxJOBS", help="from the smallest")
    arguments = parser.parse_args()
    with bench_on("bare", 1) as bare:
        (bare_rate,) = array(bare).values()
    columns = [measure(arguments.programs.resolve(), size) for size in arguments.sizes]
    print(f"{'nodes x waiting jobs':44}", *(f"{size:>14}" for size in arguments.sizes))
    for name in columns[0]:
        print(f"{name:44}", *(f"{column[name]:14,.1f}" for column in columns))
    print(f"\nbare's array rate is {bare_rate:,.0f} jobs/s")
    for name, value, sign, goal in goals(columns[0], columns[-1], bare_rate):
        reached = value >= goal if sign == ">=" else value <= goal
        print(f"{name:44} {value:14,.2f}  {sign} {goal:<4} {'reached' if reached else 'SHORT'}")


if __name__ == "__main__":
    try:
        main()
    except ClusterError as error:
        sys.exit(f"scale.py: {error}")
