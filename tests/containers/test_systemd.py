"""The Debian packages under a real systemd."""

import subprocess

from engine import BASE, PACKAGES, EngineTest, free_ports, wait_for

UNITS = "jitney-broker jitney-controller jitney-nodeagent"
BOOT = """
[ -e /usr/bin/jitney ] || { apt-get -qq update; apt-get -qq --no-install-recommends install systemd /packages/*.deb; }
systemctl mask systemd-networkd-wait-online.service
exec /lib/systemd/systemd
"""


class Systemd(EngineTest):
    def setUp(self):
        options = ["--systemd=always", "--network=host", "--env=DEBIAN_FRONTEND=noninteractive", PACKAGES]
        self.host = self.output("podman", "run", "--detach", "--pull=never", *options, BASE, "bash", "-ec", BOOT)
        self.addCleanup(self.output, "podman", "rm", "--force", "--time=0", self.host)
        self.await_success("systemctl is-active multi-user.target")

    def await_success(self, script):
        command = ["podman", "exec", self.host, "bash", "-ec", script]
        wait_for(script, lambda: subprocess.run(command, capture_output=True).returncode == 0, 400)

    def test_jobs_outlive_restarts_and_upgrades_and_the_queue_outlives_a_reboot(self):
        self.inside(self.host, f"jitney init --listen=127.0.0.1 --address=127.0.0.1:{free_ports(2)}")
        self.inside(self.host, "cd /tmp; sbatch --wrap 'echo $$ >>/root/pids; exec sleep 600'")
        self.await_success("[ -s /root/pids ]")
        for disturbance in [
            f"systemctl restart {UNITS}",
            f"systemctl kill --kill-whom=main --signal=KILL {UNITS}",
            "dpkg --install /packages/*.deb",
        ]:
            before = self.inside(self.host, "cat /var/lib/jitney/run/controller.pid")
            self.inside(self.host, disturbance)
            self.await_success(f'[ "$(cat /var/lib/jitney/run/controller.pid)" != {before} ]; jitney status')
            self.assertEqual(self.inside(self.host, "kill -0 $(cat /root/pids); squeue -h -o %T"), "RUNNING")

        self.output("podman", "restart", "--time=60", self.host)
        self.await_success('[ "$(wc -l </root/pids)" = 2 ]')
        self.assertIn("Restarts=1", self.inside(self.host, "scontrol show job 1"))
