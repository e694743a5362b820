"""Podman, for the tests beside this file."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from cluster import free_ports, wait_for  # noqa: E402

__all__ = ["BASE", "PACKAGES", "ROOT", "EngineTest", "free_ports", "wait_for"]

BASE = "debian:bookworm-slim"
PACKAGES = f"--volume={Path(os.environ.get('JITNEY_BIN', 'build/bin')).resolve().parent}:/packages:ro"


class EngineTest(unittest.TestCase):
    def output(self, *words, **options):
        done = subprocess.run(
            [str(word) for word in words], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=400,
            **options,
        )  # fmt: skip
        self.assertEqual(done.returncode, 0, f"{words}:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def inside(self, container, script, *options):
        return self.output("podman", "exec", *options, container, "bash", "-ec", script)

    def once(self, image, script, *options):
        """Runs the script in a new container, with no network unless the options give one."""
        network = [] if "--network=host" in options else ["--network=none"]
        return self.output("podman", "run", "--rm", "--pull=never", *network, *options, image, "bash", "-ec", script)

    def await_health(self, container):
        check = ["podman", "healthcheck", "run", container]
        wait_for(f"{container} to be healthy", lambda: subprocess.run(check, capture_output=True).returncode == 0)
