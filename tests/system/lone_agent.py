"""A real agent and broker, with the test playing the controller."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import zmq

from harness import alive, wait_for
from raw_bus import Peer

BIN = Path(os.environ.get("JITNEY_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
BATCH, PROLOG, EPILOG = -1, -2, -3
PATIENCE_S = 30
UNTIL_GO = "until [ -e go ]; do sleep 0.02; done"


def step(job, number=BATCH):
    return {"job_id": job, "number": number}


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def owner(name):
    user = pwd.getpwnam(name)
    return {"uid": user.pw_uid, "gid": user.pw_gid, "user": name}


class AgentCase(unittest.TestCase):
    """Node n1 is registered and welcome. Jobs run in `work`, and write to JOB.out there."""

    def setUp(self):
        self.dir = Path(tempfile.mkdtemp(prefix="jitney"))
        self.addCleanup(shutil.rmtree, self.dir, ignore_errors=True)
        self.dir.chmod(0o755)
        self.spool = self.dir / "spool/n1"
        self.work = self.dir / "work"
        self.work.mkdir()
        self.work.chmod(0o777)
        self.log = self.enterContext(open(self.dir / "agent.log", "a"))
        broker = subprocess.Popen([BIN / "jitney-broker", "--dir", self.dir], stderr=self.log)
        self.addCleanup(broker.wait)
        self.addCleanup(broker.terminate)
        context = zmq.Context()
        self.addCleanup(context.destroy, linger=0)
        self.controller = Peer(context, f"ipc://{self.dir}/run/bus")
        self.addCleanup(self.controller.close)
        self.controller.hello("controller")
        self.settings = {"kill_wait_s": 600}
        self.results = {}
        self.addCleanup(self.stop_everything)
        self.start_agent()

    def agent_command(self, *options):
        return [BIN / "jitney-nodeagent", "--dir", self.dir, "--node", "n1", "--pretend", *options]

    def start_agent(self, *options, before=(), **popen):
        """Returns its registration."""
        self.agent = subprocess.Popen([*before, *self.agent_command(*options)], stderr=self.log, **popen)
        return self.welcome()

    def kill_agent(self):
        self.agent.kill()
        self.agent.wait()
        self.controller.settle()

    def restart_agent(self, **how):
        self.kill_agent()
        return self.start_agent(**how)

    def stop_everything(self):
        self.kill_agent()
        stopper = subprocess.Popen(self.agent_command("--stop-jobs"), stderr=self.log)
        while stopper.poll() is None:
            if self.controller.socket.poll(5):
                self.confirm(*self.controller.receive())
        self.assertEqual(stopper.returncode, 0, Path(self.log.name).read_text())

    def confirm(self, envelope, body):
        if envelope["verb"] == "node.register":
            self.accept(body)
        self.order("forget", forget=[result["step"] for result in body.get("ended", [])])

    def accept(self, registration):
        self.session, self.order_count = registration["session"], 0
        self.order("welcome", settings=self.settings)

    def notice(self):
        envelope, body = self.controller.receive()
        for result in body.get("ended", []):
            self.results[result["step"]["job_id"], result["step"]["number"]] = result
        return envelope["verb"], body

    def welcome(self):
        """Answers the running agent's next registration, and returns it once the answer has been taken."""
        registration = {}
        while True:
            verb, body = self.notice()
            if verb == "node.register" and body["agent"]["pid"] == self.agent.pid:
                registration = body
                self.accept(registration)
            elif verb == "node.report" and body["session"] == registration.get("session"):
                return registration

    def order(self, kind, **fields):
        self.order_count += 1
        body = {"session": self.session, "number": self.order_count, "kind": kind, **fields}
        self.controller.send(body, kind="notice", verb="node.order", node="n1")

    def configure(self, **settings):
        self.settings.update(settings)
        self.order("configure", settings=self.settings)

    def launch(self, job, script="", number=BATCH, context=None, **fields):
        output = str(self.work / f"{job}.out")
        launch = {
            "uid": os.geteuid(),
            "gid": os.getegid(),
            "user": "root" if os.geteuid() == 0 else "",
            "work_dir": str(self.work),
            "script": (script if script.startswith("#!") else f"#!/bin/bash\n{script}\n").encode(),
            "context": {"environment": ["PATH=/usr/bin:/bin"], "umask": 0o22, **(context or {})},
            "input_path": "/dev/null",
            "output_path": output,
            "error_path": output,
        }
        self.order("launch", step=step(job, number), launch={**launch, **fields})

    def result(self, job, number=BATCH):
        """How the step ended, without the fields that say nothing."""
        deadline = time.monotonic() + PATIENCE_S
        while (job, number) not in self.results:
            self.assertLess(time.monotonic(), deadline, f"job {job} has not ended")
            self.notice()
        result = self.results[job, number]
        left_out = "step", "age_ms", "usage"
        return {key: value for key, value in result.items() if key not in left_out and value != "none"}

    def run_job(self, job, script, **fields):
        """The output of a job that must succeed."""
        self.launch(job, script, **fields)
        self.assertEqual(self.result(job), {}, self.text(f"{job}.out"))
        return self.text(f"{job}.out")

    def failure(self, job, script="touch ran", **fields):
        """Why a job that must not start did not."""
        self.launch(job, script, **fields)
        failure = self.result(job)["failure"]
        self.assertRegex(failure, "^n1[ :]")
        self.assertFalse((self.work / "ran").exists())
        return failure

    def text(self, name):
        path = self.work / name
        return path.read_text() if path.exists() else ""

    def program(self, name, script):
        path = self.work / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/bash\n{script}\n")
        path.chmod(0o755)
        return str(path)

    def wait_for(self, what, ready):
        wait_for(what, ready, PATIENCE_S)

    def await_text(self, name, part):
        self.wait_for(f"{part!r} in {name}", lambda: part in self.text(name))

    def await_pids(self, name, count=1):
        self.wait_for(f"{count} ids in {name}", lambda: self.text(name).count("\n") == count)
        return [int(word) for word in self.text(name).split()]

    def assert_gone(self, pids):
        self.assertEqual([pid for pid in pids if alive(pid)], [])

    def freeze(self, pid):
        os.kill(pid, signal.SIGSTOP)
        self.wait_for(f"process {pid} to stop", lambda: state_of(pid) == "T")
