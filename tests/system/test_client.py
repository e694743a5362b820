"""How commands talk to the controller, shown with a real broker and a stand-in controller."""

import os
import signal
import subprocess
import time

from test_broker import BIN, BrokerCase


class Calls(BrokerCase):
    def start(self, *words, timeout_s=60):
        self.peer().settle()
        (self.dir / "run/up").write_text(str(timeout_s))
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = subprocess.Popen([BIN / words[0], *words[1:]], env={**os.environ, "JITNEY_DIR": self.dir}, **pipes)
        self.addCleanup(command.kill)
        return command

    def submit(self, **options):
        return self.start("sbatch", "--parsable", "--wrap", "true", **options)

    def test_unanswered_request_is_resent_under_its_key_and_deadline(self):
        controller = self.daemon("controller")
        sbatch = self.submit()
        first, second = controller.receive()[0], controller.receive()[0]
        self.assertEqual(first["key"], second["key"])
        self.assertLess(second["time_left_ms"], first["time_left_ms"])
        self.assertAlmostEqual(first["deadline_ms"], second["deadline_ms"], delta=50)
        controller.answer({**first, "key": "another"}, {"job_id": 6})
        controller.answer(first, {"job_id": 7})
        self.assertEqual(sbatch.communicate(), ("7\n", ""))

    def test_request_outlives_the_broker(self):
        controller = self.daemon("controller")
        sbatch = self.submit()
        key = controller.receive()[0]["key"]
        self.broker.kill()
        self.broker.wait()
        self.start_broker()
        controller = self.daemon("controller")
        request = controller.receive()[0]
        self.assertEqual(request["key"], key)
        controller.answer(request, {"job_id": 7})
        self.assertEqual(sbatch.communicate(), ("7\n", ""))

    def test_answer_just_after_the_deadline_is_still_heard(self):
        controller = self.daemon("controller")
        sbatch = self.submit(timeout_s=1)
        request = controller.receive()[0]
        time.sleep(max(0, request["deadline_ms"] / 1000 + 0.1 - time.time()))
        controller.answer(request, {"job_id": 7})
        self.assertEqual(sbatch.communicate(), ("7\n", ""))

    def test_outcome_is_called_unknown_only_when_it_is(self):
        complaint = self.submit(timeout_s=1).communicate()[1]
        self.assertIn("the controller is not running", complaint)
        self.assertNotIn("unknown", complaint)
        self.daemon("controller")
        self.assertIn("the outcome is unknown", self.submit(timeout_s=1).communicate()[1])

    def test_refusal_that_was_not_stored_is_final_only_for_a_single_copy(self):
        controller = self.daemon("controller")
        for copies in 1, 2:
            sbatch = self.submit()
            requests = [controller.receive()[0] for _ in range(copies)]
            refusal = {"code": "not_stored", "message": "No", "detail": "the disk is full"}
            controller.answer(requests[0], {}, problem=refusal)
            complaint = sbatch.communicate()[1]
            self.assertIn("the disk is full", complaint)
            copies += sum(late["key"] == requests[0]["key"] for late, _ in controller.settle())
            self.assertEqual("the outcome is unknown" in complaint, copies > 1)

    def test_stopped_broker_passes_on_nothing_that_was_given_up(self):
        controller = self.daemon("controller")
        sbatch = self.submit(timeout_s=2)
        deadline_ms = controller.receive()[0]["deadline_ms"]
        self.broker.send_signal(signal.SIGSTOP)
        self.assertIn("the outcome is unknown", sbatch.communicate()[1])
        self.broker.send_signal(signal.SIGCONT)
        for late, _ in controller.settle() + controller.settle():
            self.assertLess(late["deadline_ms"], deadline_ms + 50)

    def test_pages_make_one_listing(self):
        controller = self.daemon("controller")
        squeue = self.start("squeue", "-h", "-o", "%A", "-S", "i")
        while squeue.poll() is None:
            if controller.socket.poll(10):
                request = controller.receive()[0]
                page = request.get("page", 0)
                for _ in range(2):  # as if the request had been resent
                    controller.answer(request, {"rows": [{"job": {"id": page + 1}}]}, more=page < 2)
        self.assertEqual(squeue.communicate(), ("1\n2\n3\n", ""))

    def test_command_stops_waiting_when_the_cluster_is_taken_down(self):
        controller = self.daemon("controller")
        sbatch = self.submit()
        controller.receive()
        (self.dir / "run/up").unlink()
        self.stop_broker()
        complaint = sbatch.communicate(timeout=20)[1]
        self.assertIn(f"no cluster is running in {self.dir}; start one with `jitney up`", complaint)
