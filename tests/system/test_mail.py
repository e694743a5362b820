"""MailProg, from end to end. tests/unit/cli/mail_test.c has the rules."""

from __future__ import annotations

import os
import signal

from harness import ClusterTest, alive

RECORDER = """#!/bin/sh
echo "$*|$#|$SLURM_JOB_ID $SLURM_JOB_STATE $SLURM_CLUSTER_NAME" >>"${0%/*}/sent"
"""


class Mail(ClusterTest):
    CONF = "MailProg=<DIR>/mail\nMailDomain=example.org\nNodeName=n1 CPUs=4\nPartitionName=main Nodes=ALL Default=YES\n"

    def setUp(self) -> None:
        super().setUp()
        (self.work / "sent").touch()
        (self.work / "mail").write_text(RECORDER)
        (self.work / "mail").chmod(0o755)

    def await_mail(self, count: int) -> list[str]:
        self.wait_for(f"{count} mails", lambda: (self.work / "sent").read_text().count("\n") >= count)
        return (self.work / "sent").read_text().splitlines()

    def test_the_program_gets_a_users_text_as_text(self) -> None:
        self.submit("true", "--mail-type=END", "--mail-user=-Xfile")
        job = self.submit("exit 3", "-J", "$(touch ran)\nBcc:", "--mail-type=FAIL", "--mail-user=ada,b@example.net")
        self.assertRegex(
            self.await_mail(1)[0],
            rf"^-s Slurm Job_id={job} Name=\$\(touch ran\)\\x0aBcc: Failed, Run time 00:00:\d\d, FAILED, ExitCode 3 "
            rf"ada@example.org,b@example.net\|3\|{job} FAILED local$",
        )
        self.wait_for("the refusal in the log", lambda: "'-Xfile' is not a plain address" in self.logs())

    def test_no_mail_is_lost_or_repeated_across_restarts(self) -> None:
        jobs = []
        for victim in "mailer", "controller", "broker", "controller":
            jobs += [self.submit("true", "--mail-type=END") for _ in range(5)]
            self.await_mail(len(jobs) - 4)
            if victim == "mailer":
                os.kill(self.cluster.pid(victim), signal.SIGTERM)
            else:
                self.cluster.kill(victim)
                self.cluster.up()
        self.assertCountEqual([line.split("|")[2].split()[0] for line in self.await_mail(len(jobs))], jobs)
        mailer = self.cluster.pid("mailer")
        self.cluster.down()
        self.wait_for("the mailer to go", lambda: not alive(mailer))
