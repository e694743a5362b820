#!/usr/bin/python3
"""How quickly `jitney web` and its page answer on a small cluster and on a large one, in one run.

Every job is a record of its own, not a task of an array. Jobs of 16 CPUs fill the nodes, and the rest wait.
"""

from __future__ import annotations

import argparse
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from harness import wait_for
from stage import Stage, stage
from web_harness import Web

PATHS = ["metrics", "api/summary", "api/jobs?order=queue&limit=25", "api/jobs?q=job77&limit=25", "api/tiles?limit=1000"]
TRIES = 5


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(TRIES):
        start = time.monotonic()
        work()
        times.append(time.monotonic() - start)
    return 1000 * statistics.median(times)


def measure(scene: Stage, jobs: int, screenshot: Path | None) -> dict[str, float]:
    browser, web = scene.browser, scene.web
    names = (f"name{number}x" for number in range(2 * TRIES))

    def request(name: str) -> dict[str, object]:
        return {"name": name, "cpus_per_task": 16, "time_limit_minutes": 60}

    def await_row(name: str) -> None:
        wait_for(f"the row of {name}", lambda: name in browser.text("#jobs"))

    def start_another() -> None:
        another = Web(scene.cluster.env)
        wait_for("the snapshot", another.is_in_touch)
        another.stop()

    def load() -> None:
        browser.open(web.url)
        wait_for("the page", lambda: browser.text("#group-table"))

    def submit_and_see() -> None:
        scene.submit([request(name := next(names))])
        await_row(name)

    def search() -> None:
        browser.type("#search", "name:" + (name := next(wanted)))
        await_row(name)

    scene.submit([request(f"job{number}") for number in range(jobs)])
    wait_for("every job", lambda: web.json("api/jobs?limit=0")["total"] == jobs)
    figures = {"start, until it has the snapshot (ms)": median_ms(start_another)}
    figures |= {f"GET /{path} (ms)": median_ms(lambda: web.text(path)) for path in PATHS}
    figures["load the page (ms)"] = median_ms(load)
    if screenshot:
        browser.driver.save_screenshot(str(screenshot))
    wanted = (f"job{jobs - 1 - number}" for number in range(TRIES))
    figures["type a search and see its job (ms)"] = median_ms(search)
    browser.type("#search", "name")
    figures["submit a job and see it (ms)"] = median_ms(submit_and_see)
    resident = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{web.process.pid}/status").read_text())
    assert resident
    return figures | {"memory of jitney web (MiB)": int(resident[1]) / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--screenshot", type=Path, help="keep a picture of the large cluster there")
    args = parser.parse_args()
    columns = []
    for nodes, jobs in (10, 100), (args.nodes, args.jobs):
        with stage(f"NodeName=n[1-{nodes}] CPUs=64\nPartitionName=main Nodes=ALL Default=YES\n") as scene:
            columns.append(measure(scene, jobs, args.screenshot))
    small, large = columns
    print(f"{'nodes, jobs':44}{'10, 100':>10}{f'{args.nodes}, {args.jobs}':>16}{'ratio':>8}")
    for name in small:
        print(f"{name:44}{small[name]:10.0f}{large[name]:16.0f}{large[name] / small[name]:8.1f}")


if __name__ == "__main__":
    main()
