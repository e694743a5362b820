#!/usr/bin/python3
"""Photograph the dashboard over a made-up workload, into the folder given. It takes two minutes, and needs root to
submit as several of Debian's system users."""

from __future__ import annotations

import pwd
import random
import sys
import time
from pathlib import Path
from typing import Any

from browser import NARROW, WIDE
from harness import wait_for
from raw_bus import Peer
from stage import Stage, stage

SITE = """
    ClusterName=example
    GresTypes=gpu
    NodeName=c[01-20] CPUs=32 RealMemory=128000
    NodeName=g[1-4] CPUs=16 RealMemory=256000 Gres=gpu:4
    PartitionName=batch Nodes=c[01-20] Default=YES
    PartitionName=gpu Nodes=g[1-4]
"""
WORK: list[tuple[str, dict[str, Any]]] = [
    ("mail", {"name": "climate", "account": "earth", "min_nodes": 3, "max_nodes": 3, "tasks_per_node": 32}),
    ("news", {"name": "align", "account": "biology", "cpus_per_task": 8, "memory_mb": 40000}),
    ("news", {"name": "assemble", "account": "biology", "cpus_per_task": 20, "memory_mb": 64000}),
    ("games", {"name": "train", "account": "vision", "partition": "gpu", "cpus_per_task": 6, "memory_mb": 80000,
               "gres_per_node": "gpu:2"}),
    ("backup", {"name": "lattice", "account": "physics", "cpus_per_task": 12, "memory_mb": 16000}),
    ("backup", {"name": "fit", "account": "physics", "cpus_per_task": 4, "memory_mb": 8000}),
]  # fmt: skip
ROUNDS = 45


def play(scene: Stage) -> None:
    chance = random.Random(1)
    endpoint = scene.client.socket.last_endpoint.decode()
    clients = {user: Peer(scene.client.socket.context, endpoint, pwd.getpwnam(user).pw_uid) for user, _ in WORK}
    scene.cluster.run("scontrol", "update", "NodeName=c14", "State=DRAIN", "Reason=replace a fan")
    for number in range(ROUNDS):
        scene.agents.end(chance.randrange(2))
        for user, request in chance.choices(WORK, k=chance.randrange(7 if number < 8 else 4)):
            scene.submit([{**request, "time_limit_minutes": chance.randrange(2, 12)}], clients[user])
        time.sleep(2)


def photograph(scene: Stage, file: Path, size: tuple[int, int], theme: str = "light", click: str = "") -> None:
    browser = scene.browser
    media = {"features": [{"name": "prefers-color-scheme", "value": theme}]}
    browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    browser.resize(*size)
    browser.open(scene.web.url)
    wait_for("the page", lambda: browser.text("#group-table"))
    if click:
        browser.click(click)
        wait_for("the details", lambda: browser.text("#details"))
    browser.driver.save_screenshot(str(file))
    print(file)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with stage(SITE) as scene:
        play(scene)
        photograph(scene, folder / "wide.png", WIDE)
        photograph(scene, folder / "dark.png", (WIDE[0], 1400), "dark")
        photograph(scene, folder / "narrow.png", (NARROW[0], 2900))
        photograph(scene, folder / "node.png", NARROW, click='[data-node="c14"]')
        scene.submit([{"name": "wide", "min_nodes": 12, "max_nodes": 12, "exclusive": True, "time_limit_minutes": 5}])
        scene.web.url += "?q=state:pending"
        photograph(scene, folder / "why.png", WIDE, click="#jobs tbody tr:last-child .why")


if __name__ == "__main__":
    main()
