"""A cluster with `jitney web` beside it, for the tests here and in tests/web."""

from __future__ import annotations

import json
import re
import subprocess
import urllib.error
import urllib.request
from typing import Any

from harness import ClusterTest

HOSTILE_NAME = """<script>alert("a\\b")</script><img/src=x/onerror=alert(1)>"""
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Web:
    """A running `jitney web`. A path is given without its leading slash."""

    def __init__(self, env: dict[str, str], *options: object, log: Any = None) -> None:
        self.process = subprocess.Popen(
            ["jitney", "web", "--port", "0", *map(str, options)], env=env, stdout=subprocess.PIPE, stderr=log, text=True
        )
        assert self.process.stdout
        with self.process.stdout as said:
            announced = re.search(r"http://.*:(\d+)/", said.readline())
        assert announced, "jitney web did not start"
        self.url, self.port = announced[0], int(announced[1])

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def open(self, path: str, headers: dict[str, str] | None = None, **request: Any) -> Any:
        """The response, whatever its status."""
        try:
            return opener.open(urllib.request.Request(self.url + path, headers=headers or {}, **request), timeout=60)
        except urllib.error.HTTPError as refusal:
            return refusal

    def text(self, path: str) -> str:
        with self.open(path) as response:
            text: str = response.read().decode()
            assert response.status == 200, f"{path}: {response.status} {text}"
            return text

    def json(self, path: str) -> Any:
        return json.loads(self.text(path))

    def refusal(self, path: str, headers: dict[str, str] | None = None, **request: Any) -> tuple[int, str]:
        with self.open(path, headers, **request) as response:
            return response.status, json.load(response)["error"]

    def metrics(self) -> dict[str, float]:
        """By name and labels as they are written, less `jitney_`."""
        samples = (line.rpartition(" ") for line in self.text("metrics").splitlines() if not line.startswith("#"))
        return {series.removeprefix("jitney_"): float(value) for series, _, value in samples}

    def is_in_touch(self) -> bool:
        return not self.json("api/summary")["trouble"]


class WebTest(ClusterTest):
    CONF = """
        GresTypes=gpu
        NodeName=n[1-2] CPUs=4 RealMemory=8000
        NodeName=g1 CPUs=2 RealMemory=4000 Gres=gpu:2
        PartitionName=main Nodes=n[1-2] Default=YES
        PartitionName=gpu Nodes=g1
    """

    def setUp(self) -> None:
        super().setUp()
        if self.STARTS_UP:
            self.web = self.serve()

    def start_web(self, *options: object) -> Web:
        with open(self.work / "web.log", "a") as log:
            web = Web(self.cluster.env, *options, log=log)
        self.addCleanup(web.stop)
        return web

    def serve(self, *options: object) -> Web:
        web = self.start_web(*options)
        self.wait_for("jitney web to hear the cluster", web.is_in_touch)
        return web

    def submit_until(self, file: str, *options: str) -> str:
        """A job that runs until the test makes `file`."""
        return self.submit(f"until [ -e {file} ]; do sleep 0.05; done", "-o", "/dev/null", *options)

    def await_shown(self, job: str, state: str, web: Web | None = None) -> None:
        def shown() -> list[str]:
            return [line["state"] for line in (web or self.web).json(f"api/jobs?stage=any&q=id:{job}")["jobs"]]

        self.wait_for(f"jitney web to show job {job} as {state}", lambda: state in shown())
