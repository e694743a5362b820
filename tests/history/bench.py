#!/usr/bin/env python3
"""Time sacct on a history of a thousand jobs and on one of a million, side by side.

Both clusters are up at once and are asked in turn, so that whatever else the machine does falls on both. The history
is of copies of one real job: a thousand a day, from twenty users. It fails if the long one costs twice the short one.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from cluster import Cluster  # noqa: E402

SITE = "NodeName=n1 CPUs=4 RealMemory=8000\nPartitionName=main Nodes=ALL Default=YES\n"
SHORT, CALLS, WORST_RATIO = 1000, 60, 2
USERS_LAST_DAY = ["sacct", "-n", "-u", "50007", "-S", "now-23hours"]


def timed(cluster: Cluster, *words: str) -> tuple[float, int]:
    """Milliseconds, and lines printed."""
    start = time.perf_counter()
    printed = subprocess.run(words, env=cluster.env, stdout=subprocess.PIPE, check=True).stdout
    return (time.perf_counter() - start) * 1000, printed.count(b"\n")


def filled(stack: ExitStack, fill: str, count: int) -> Cluster:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bench")))
    cluster = stack.enter_context(Cluster.create("jitney", SITE, folder / "c"))
    timed(cluster, "sbatch", "--wait", "-o", "/dev/null", "-D", str(folder), "--mem=1G", "--wrap", "true")
    cluster.down()
    subprocess.run([fill, str(cluster.dir), str(count)], check=True)
    cluster.up()
    return cluster


def compare(name: str, short: Cluster, long: Cluster, commands: list[tuple[list[str], list[str]]]) -> float:
    pairs = [(timed(short, *first), timed(long, *second)) for first, second in commands]
    if any(not a[1] or abs(a[1] - b[1]) > 2 for a, b in pairs):  # a job may slip out of the period between the two
        sys.exit(f"{name}: the two listings differ in length")
    short_ms, long_ms = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    print(f"{name:42}{short_ms:10.2f}{long_ms:10.2f}{long_ms / short_ms:10.2f}", flush=True)
    return long_ms / short_ms


def submit_beside_listing(cluster: Cluster, count: int) -> None:
    submit = ["sbatch", "--hold", "--wrap", "true"]
    alone = [timed(cluster, *submit)[0] for _ in range(CALLS)]
    beside = []
    start = time.perf_counter()
    with subprocess.Popen(["sacct", "-a", "-S", "1970-01-01"], env=cluster.env, stdout=subprocess.DEVNULL) as listing:
        while listing.poll() is None:
            beside.append(timed(cluster, *submit)[0])
            time.sleep(0.02)
    if listing.returncode:
        sys.exit("the whole listing failed")
    print(f"{'sacct of them all, jobs/s':52}{count / (time.perf_counter() - start):10.0f}")
    print(f"{'  sbatch alone, ms: median, most':52}{statistics.median(alone):10.2f}{max(alone):10.2f}")
    print(f"{'  sbatch meanwhile, ms: median, most':52}{statistics.median(beside):10.2f}{max(beside):10.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fill", help="the program built from fill.c")
    parser.add_argument("--jobs", type=int, default=1_000_000, help="in the long history")
    args = parser.parse_args()
    with ExitStack() as stack:
        short, long = filled(stack, args.fill, SHORT), filled(stack, args.fill, args.jobs)
        print(f"{'finished jobs stored':42}{SHORT:10}{args.jobs:10}{'ratio':>10}")
        by_id = [
            (["sacct", "-nj", str(SHORT * call // CALLS)], ["sacct", "-nj", str(args.jobs * call // CALLS)])
            for call in range(1, CALLS + 1)
        ]
        ratios = [
            compare("sacct -j ID, ms", short, long, by_id),
            compare("sacct of one user's last day, ms", short, long, [(USERS_LAST_DAY, USERS_LAST_DAY)] * CALLS),
        ]
        submit_beside_listing(long, args.jobs)
        print(f"{'database, bytes a job':52}{(long.dir / 'state/jitney.db').stat().st_size / args.jobs:10.0f}")
    if max(ratios) > WORST_RATIO:
        sys.exit("the long history costs too much")


if __name__ == "__main__":
    main()
