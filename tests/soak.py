#!/usr/bin/env python3
"""Keep a cluster under a mixed load, and see that no daemon's memory or descriptors grow.

The first third of the run warms up: caches fill, and ended jobs and kept answers reach their steady number. Then the
medians of the second and the last third are compared.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

sys.dont_write_bytecode = True
from cluster import Cluster  # noqa: E402

SITE = """MinJobAge=10
NodeName=n[1-4] CPUs=4 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES
"""
ROUND = """
set -e
export SBATCH_OUTPUT=/dev/null SBATCH_JOB_NAME=round$1
array=$(sbatch --parsable --array=1-8%4 --wrap true)
sbatch -Q --dependency=afterany:$array --wrap 'exit 1'
sbatch -Q -N2 --wrap 'srun hostname'
victim=$(sbatch --parsable --hold --wrap 'sleep 600')
scontrol update JobId=$victim Comment=$1
scontrol release $victim
echo input | srun -N2 cat
timeout 0.2 jitney watch || true
squeue; sinfo; scontrol show job $victim; sacct -j $array
scontrol requeue $victim || true
scancel $victim
! sbatch -c 99 --wrap true
(($1 % 10)) || scontrol reconfigure
sbatch -Q --wait --dependency=singleton --wrap true
"""
SLACK = {"KiB": 1024, "descriptors": 2}  # beside a twentieth of the earlier figure


def processes(cluster: Cluster) -> dict[str, int]:
    found = {daemon: pid for daemon in cluster.daemons() if (pid := cluster.pid(daemon))}
    for daemon, pid in list(found.items()):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[:1]:
            found[f"{daemon}'s launcher"] = int(child)
    return found


def measure(pid: int) -> dict[str, int]:
    memory_kib = Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0]
    return {"KiB": int(memory_kib), "descriptors": len(os.listdir(f"/proc/{pid}/fd"))}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    third_s = parser.parse_args().minutes * 60 / 3
    samples: dict[tuple[str, str], list[list[int]]] = defaultdict(lambda: [[], [], []])
    with tempfile.TemporaryDirectory(prefix="soak") as folder:
        with Cluster.create("jitney", SITE, Path(folder) / "c") as cluster:
            start_s, rounds = time.monotonic(), 0
            while time.monotonic() < start_s + 3 * third_s:
                rounds += 1
                command = ["bash", "-c", ROUND, "round", str(rounds)]
                done = subprocess.run(command, env=cluster.env, cwd=folder, capture_output=True, text=True)
                if done.returncode:
                    sys.exit(f"soak: round {rounds} failed:\n{done.stderr}")
                third = min(int((time.monotonic() - start_s) / third_s), 2)
                for name, pid in processes(cluster).items():
                    for unit, amount in measure(pid).items():
                        samples[name, unit][third].append(amount)
    grown = 0
    for (name, unit), thirds in sorted(samples.items()):
        earlier, later = median(thirds[1]), median(thirds[2])
        grows = later > earlier * 1.05 + SLACK[unit]
        grown += grows
        print(f"{name:20} {earlier:8.0f} then {later:8.0f} {unit}{'  GROWS' * grows}")
    print(f"soak: {rounds} rounds: {len(samples) - grown} passed, {grown} failed")
    return int(grown > 0)


if __name__ == "__main__":
    sys.exit(main())
