"""/metrics, as Prometheus reads it."""

from __future__ import annotations

import json
import subprocess
from urllib.parse import urlencode

from harness import free_ports
from web_harness import HOSTILE_NAME, WebTest, opener


class Prometheus(WebTest):
    def check_metrics(self) -> None:
        done = self.command("promtool", "check", "metrics", stdin=self.web.text("metrics"))
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))

    def start_prometheus(self) -> None:
        self.address = f"127.0.0.1:{free_ports(1)}"
        targets = [{"targets": [f"127.0.0.1:{self.web.port}"]}]
        scraping = {"job_name": "jitney", "scrape_interval": "1s", "static_configs": targets}
        (self.work / "prometheus.yml").write_text(json.dumps({"scrape_configs": [scraping]}))
        options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={self.address}"]
        process = subprocess.Popen(["prometheus", "--log.level=error", *options], cwd=self.work)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

    def query(self, expression: str, label: str) -> dict[str, str]:
        """The values, by that label."""
        try:
            with opener.open(f"http://{self.address}/api/v1/query?{urlencode({'query': expression})}") as response:
                return {found["metric"][label]: found["value"][1] for found in json.load(response)["data"]["result"]}
        except OSError:  # it is still starting
            return {}

    def test_promtool_passes_the_metrics_and_prometheus_scrapes_them(self) -> None:
        self.start_prometheus()
        self.check_metrics()
        self.output("sbatch", "--wait", "--wrap", "true")
        account = HOSTILE_NAME + "\n} 1\n"
        self.await_shown(self.submit_until("go", "-J", HOSTILE_NAME, "-A", account + "\udcff", "-c3"), "RUNNING")
        self.check_metrics()
        expected = {account + "\ufffd": "3"}
        self.wait_for("a scrape", lambda: self.query("jitney_account_cpus_allocated", "account") == expected)
        shares = self.query("jitney_partition_cpus_allocated / jitney_partition_cpus", "partition")
        self.assertEqual(shares, {"main": "0.375", "gpu": "0"})
        waits = self.query("histogram_quantile(0.5, jitney_job_wait_seconds_bucket)", "partition")
        self.assertLess(float(waits["main"]), 60)
        self.cluster.kill("controller")
        self.wait_for("an alert's condition", lambda: self.query("jitney_up == 0", "job") == {"jitney": "0"})
        self.check_metrics()
