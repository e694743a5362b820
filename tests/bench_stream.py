#!/usr/bin/env python3
"""Sends a gigabyte of task output through srun to a slow reader, and reports what that costs each daemon in memory."""

from __future__ import annotations

import hashlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
from cluster import Cluster  # noqa: E402

SITE = "NodeName=n1 CPUs=1\nPartitionName=main Nodes=ALL Default=YES\n"
TASK = "head -c 1G /dev/urandom | tee >(md5sum >sum)"
PIECE_BYTES, PAUSE_S, FIRST_PAUSE_S = 1 << 20, 0.02, 5


def peak_mb(pid: int | None) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster.create("jitney", SITE, Path(folder, "c")) as cluster:
        before = {daemon: peak_mb(cluster.pid(daemon)) for daemon in cluster.daemons()}
        digest, size, start = hashlib.md5(), 0, time.perf_counter()
        command = ["srun", "bash", "-c", f"{TASK}; wait $!"]
        with subprocess.Popen(command, env=cluster.env, cwd=folder, stdout=subprocess.PIPE) as srun:
            assert srun.stdout
            time.sleep(FIRST_PAUSE_S)
            while piece := srun.stdout.read(PIECE_BYTES):
                digest.update(piece)
                size += len(piece)
                time.sleep(PAUSE_S)
        if srun.returncode or digest.hexdigest() != Path(folder, "sum").read_text().split()[0]:
            sys.exit("the output did not arrive unchanged")
        print(f"{size >> 20} MiB of task output reached a slow reader unchanged in {time.perf_counter() - start:.0f} s")
        for daemon, megabytes in before.items():
            print(f"  the peak memory of {daemon} grew by {peak_mb(cluster.pid(daemon)) - megabytes:.1f} MB")


if __name__ == "__main__":
    main()
