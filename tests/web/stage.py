"""A large cluster with `jitney web` and a browser. Its agents are played here, and run nothing."""

from __future__ import annotations

import resource
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zmq
from browser import Browser
from harness import Cluster, wait_for
from raw_bus import Peer
from web_harness import Web

REPORT_INTERVAL_S = 5
SUBMISSIONS_AT_ONCE = 500


class Agents(threading.Thread):
    """A job that is launched runs until `end` names it."""

    def __init__(self, context: zmq.Context[Any], endpoint: str, nodes: list[str]) -> None:
        super().__init__(daemon=True)
        self.peers = {node: Peer(context, endpoint) for node in nodes}
        self.steps: dict[int, tuple[str, Any]] = {}
        self.lock = threading.Lock()
        self.over = threading.Event()
        for node, peer in self.peers.items():
            peer.hello("node", node)
            self.tell(node, "node.register", incarnation="1", agent={"version": "played", "pretend": True})
        self.start()

    def tell(self, node: str, verb: str, **body: object) -> None:
        self.peers[node].send({"session": node, **body}, kind="notice", verb=verb)

    def take_orders(self) -> None:
        for node, peer in self.peers.items():
            while peer.socket.poll(0):
                if (order := peer.receive()[1]).get("kind") == "launch":
                    self.steps[order["step"]["job_id"]] = node, order["step"]

    def run(self) -> None:
        while not self.over.wait(REPORT_INTERVAL_S):
            with self.lock:
                self.take_orders()
                for node in self.peers:
                    self.tell(node, "node.report", periodic=True)

    def end(self, count: int) -> None:
        """Ends the jobs that were launched first."""
        with self.lock:
            self.take_orders()
            for job in list(self.steps)[:count]:
                node, step = self.steps.pop(job)
                self.tell(node, "node.report", ended=[{"step": step}])

    def close(self) -> None:
        self.over.set()
        self.join()


@dataclass
class Stage:
    cluster: Cluster
    web: Web
    browser: Browser
    agents: Agents
    client: Peer

    def submit(self, requests: list[dict[str, Any]], client: Peer | None = None, **submission: object) -> None:
        client = client or self.client
        for first in range(0, len(requests), SUBMISSIONS_AT_ONCE):
            some = requests[first:][:SUBMISSIONS_AT_ONCE]
            for request in some:
                body = {"script": b"#!/bin/sh\n", "request": {"work_dir": "/tmp", **request}, **submission}
                client.ask("job.submit", body)
            for _ in some:
                assert not (problem := client.receive()[0].get("problem")), problem


@contextmanager
def stage(site: str) -> Iterator[Stage]:
    """The site is read only once the cluster is up, so that `jitney up` starts no agents for its nodes."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="jitney")))
        folder.chmod(0o755)
        cluster = Cluster.create("jitney", "NodeName=first\nPartitionName=main Nodes=ALL\n", folder / "c")
        stack.callback(cluster.down)
        cluster.up()
        cluster.kill("node-first")
        (cluster.dir / "site.conf").write_text(site)
        cluster.run("scontrol", "reconfigure").check_returncode()
        context = zmq.Context()
        context.max_sockets = 8192
        stack.callback(context.destroy)
        endpoint = f"ipc://{cluster.dir}/run/bus"
        nodes = list(dict.fromkeys(cluster.run("sinfo", "-hNo", "%N").stdout.split()))
        agents = stack.enter_context(closing(Agents(context, endpoint, nodes)))
        web = Web(cluster.env)
        stack.callback(web.stop)
        wait_for("every node", lambda: web.metrics().get('nodes{state="idle"}') == len(nodes))
        yield Stage(cluster, web, stack.enter_context(closing(Browser())), agents, Peer(context, endpoint))
        cluster.kill("controller")  # which would wait for the jobs to stop
