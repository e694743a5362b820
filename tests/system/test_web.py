"""jitney web, as a program asks it. tests/web has the tests that need a browser or Prometheus."""

from __future__ import annotations

import json
import re
import signal
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any
from urllib.parse import quote

from harness import as_user, needs_root
from web_harness import HOSTILE_NAME, Web, WebTest

MAX_WEB_EVENT_STREAMS = 64


def messages(response: Any) -> Iterator[dict[str, str]]:
    """Those of a stream of server-sent events that carry data."""
    message: dict[str, str] = {}
    for line in response:
        field, _, value = line.decode().removesuffix("\n").partition(": ")
        if field:
            message[field] = value
            continue
        if "data" in message:
            yield message
        message = {}


def until(response: Any, topic: str) -> list[dict[str, str]]:
    heard = []
    for message in messages(response):
        heard.append(message)
        if message["event"] == topic:
            break
    return heard


class Listings(WebTest):
    def labels(self, query: str) -> list[str]:
        return [job["label"] for job in self.web.json(f"api/jobs?{query}")["jobs"]]

    def test_a_job_is_followed_from_its_submission_to_its_end(self) -> None:
        job = self.submit("until [ -e go ]; do sleep 0.05; done; exit 3", "--hold", "-J", "work", "-c2", "--mem=1G")
        self.await_shown(job, "PENDING")
        line = self.web.json(f"api/jobs/{job}")
        self.assertEqual((line["name"], line["reason"]), ("work", self.output("squeue", "-ho", "%r")))
        self.assertEqual(line["size"], {"cpus": 2, "memory_mb": 1024, "gpus": 0})
        self.output("scontrol", "release", job)
        self.await_shown(job, "RUNNING")
        node = self.web.json("api/nodes/" + self.output("squeue", "-ho", "%N"))
        self.assertEqual((node["state"], node["held"], node["job_ids"]), ("mixed", line["size"], [int(job)]))
        (self.work / "go").touch()
        self.await_shown(job, "FAILED")
        line = self.web.json(f"api/jobs/{job}")
        self.assertEqual(line["exit_code"], 3)
        self.assertRegex(" ".join(line["why"]), r"\b3\b")
        self.assertEqual((self.labels(""), self.labels("stage=finished")), ([], [job]))

    def test_pages_together_hold_each_job_once_and_a_search_narrows_them(self) -> None:
        jobs = [self.submit("true", "--hold", "-J", f"name{number % 2}") for number in range(7)]
        self.await_shown(jobs[-1], "PENDING")
        self.assertEqual([label for at in (0, 3, 6, 9) for label in self.labels(f"limit=3&offset={at}")], jobs)
        self.assertEqual(self.labels(f"limit=3&after={jobs[2]}"), jobs[3:6])
        self.assertEqual(self.labels("order=newest&limit=2"), jobs[:-3:-1])
        self.assertEqual(self.labels("q=ME1+partition:main"), jobs[1::2])
        self.assertEqual(self.web.json("api/jobs?limit=0")["total"], 7)

    def test_nodes_and_partitions_agree_with_sinfo(self) -> None:
        self.await_shown(self.submit_until("go", "-p", "gpu", "-c2", "--gpus=1"), "RUNNING")
        self.output("scontrol", "update", "NodeName=n2", "State=DRAIN", "Reason=bad fan")
        self.wait_for("the drain", lambda: self.web.json("api/nodes?show=troubled")["total"])
        nodes = [f"{node['name']} {node['state']}" for node in self.web.json("api/nodes")["nodes"]]
        self.assertCountEqual(nodes, self.output("sinfo", "-hNo", "%N %T").splitlines())
        self.assertEqual(self.web.json("api/nodes?partition=main&offset=1")["nodes"][0]["reason"], "bad fan")
        main, gpu = self.web.json("api/partitions")["partitions"]
        self.assertEqual((main["node_list"], main["unavailable"]["cpus"]), ("n[1-2]", 4))
        self.assertEqual((gpu["running"], gpu["held"]["gpus"], gpu["capacity"]["gpus"]), (1, 1, 2))

    def test_a_waiting_job_has_a_planned_start_and_says_why_it_waits(self) -> None:
        first, second = (self.submit_until("go", "-N2", "--exclusive", "-t", "10") for _ in range(2))
        self.await_shown(first, "RUNNING")
        self.await_shown(second, "PENDING")
        (planned,) = self.web.json("api/plan")["jobs"]
        self.assertEqual((planned["label"], planned["node_list"]), (second, "n[1-2]"))
        self.assertAlmostEqual(planned["start_time_ms"], self.web.json(f"api/jobs/{first}")["end_time_ms"], delta=61000)
        why = self.web.json(f"api/jobs/{second}")["why"]
        self.assertTrue(why)
        for sentence in why:
            self.assertIn(sentence, " ".join(self.output("jitney", "why", second).split()))
        east, west = (self.web.json(f"api/jobs/{second}?utc_offset={zone}")["why"] for zone in ("%2B0530", "-0800"))
        self.assertNotEqual(east, west)

    def test_any_bytes_in_a_name_come_out_as_json(self) -> None:
        job = self.submit("true", "--hold", "-J", HOSTILE_NAME + "\udcff")
        self.await_shown(job, "PENDING")
        self.assertEqual(self.web.json(f"api/jobs/{job}")["name"], HOSTILE_NAME + "\ufffd")
        self.assertEqual(self.labels("q=" + quote("<script>")), [job])


class Serving(WebTest):
    def test_what_is_wrong_with_a_request_is_named(self) -> None:
        for path, status, cause in [
            ("api/jobs?limit=1001", 400, "limit must be a number from 0 to 1000"),
            ("api/jobs?offset=-1", 400, "offset must be"),
            ("api/jobs?offset", 400, "offset must be"),
            ("api/jobs?stage=%ff", 400, "stage must be one of unfinished, waiting"),
            ("api/jobs?user=ada", 400, "no parameter 'user'"),
            ("api/jobs?q=" + "a+" * 17, 400, "at most 16 words"),
            ("api/jobs/77", 404, "no job with the id '77'"),
            ("api/nodes/n9", 404, "no node 'n9'"),
            ("events?since=soon", 400, "'soon' is not an event's id"),
            ("events?topic=jobs", 400, "jobs"),
            ("%2e%2e/slurm.conf", 404, "nothing at /../slurm.conf"),
        ]:
            with self.subTest(path):
                answer = self.web.refusal(path)
                self.assertEqual(answer[0], status)
                self.assertIn(cause, answer[1])
        self.assertEqual(self.web.refusal("api/jobs/1", method="DELETE")[0], 405)
        self.assertEqual(self.web.refusal("api/jobs", data=b"{}")[0], 405)

    def test_it_listens_on_loopback_and_answers_only_to_its_own_names(self) -> None:
        self.assertTrue(self.web.url.startswith("http://127.0.0.1:"))
        self.assertEqual(self.web.refusal("api/jobs", {"Host": "dashboard.example"})[0], 421)
        with self.start_web("--host-name", "dashboard.example").open("", {"Host": "dashboard.example:80"}) as response:
            self.assertEqual(response.status, 200)
        self.assertIn("Address already in use", self.refusal("jitney", "web", "--port", self.web.port))

    def test_every_file_that_the_page_names_is_built_in(self) -> None:
        with self.web.open("") as response:
            self.assertIn("default-src 'self'", response.headers["Content-Security-Policy"])
        names = re.findall(r'(?:src|href)="(.*?)"', self.web.text(""))
        for name in names:
            names += set(re.findall(r'^import .* from "\./(.*)";', self.web.text(name), re.MULTILINE)) - set(names)
        self.assertLessEqual({"chart.min.js", "style.css", "format.js"}, set(names))


class Metrics(WebTest):
    def test_gauges_follow_the_jobs_and_counters_miss_no_short_one(self) -> None:
        self.output("sbatch", "--wait", "--array=1-5", "-o", "/dev/null", "--wrap", "true")
        self.submit("true", "--hold", "--array=1-100")
        self.await_shown(self.submit_until("go", "-p", "gpu", "-A", "lab", "--gpus=2", "--mem=1G"), "RUNNING")
        expected = {
            "up": 1,
            'jobs{state="pending"}': 100,
            'partition_jobs{partition="gpu",state="running"}': 1,
            'partition_nodes{partition="main",state="idle"}': 2,
            'nodes{state="mixed"}': 1,
            "cpus": 10,
            "cpus_allocated": 1,
            f'user_memory_allocated_bytes{{user="{self.output("id", "-un")}"}}': 2**30,
            'account_gpus_allocated{account="lab"}': 2,
            'jobs_ended_total{partition="main",state="completed"}': 5,
            'job_wait_seconds_count{partition="main"}': 5,
        }
        self.wait_for(f"the metrics {expected}", lambda: expected.items() <= self.web.metrics().items())
        self.wait_for("the scheduler's passes", lambda: self.web.metrics()["scheduler_pass_seconds_sum"] > 0)


class Events(WebTest):
    def test_a_reader_resumes_after_its_last_event_id(self) -> None:
        with self.web.open("events?topic=job") as response:
            self.assertEqual(response.headers["Content-Type"], "text/event-stream")
            job = self.submit("true", "-J", "two\nlines")
            whole = until(response, "job.ended")
        self.assertEqual([message["event"] for message in whole], ["job.submitted", "job.started", "job.ended"])
        event = json.loads(whole[-1]["data"])
        self.assertEqual((event["job"]["id"], whole[-1]["id"]), (int(job), f"{event['stream']}:{event['seq']}"))
        with self.serve().open("events?topic=job&since=0", {"Last-Event-ID": whole[0]["id"]}) as response:
            self.assertEqual(until(response, "job.ended"), whole[1:])

    def test_a_snapshot_comes_first_if_asked_for(self) -> None:
        job = self.submit("true", "--hold")
        with self.web.open("events?since=snapshot&topic=job") as response:
            record, end = until(response, "snapshot.end")
            self.assertEqual((json.loads(record["data"])["job"]["id"], "id" in record), (int(job), False))
            self.output("scancel", job)
            self.assertEqual(json.loads(next(messages(response))["data"])["seq"], int(end["id"].split(":")[1]) + 1)

    def test_another_streams_id_is_pointed_to_the_snapshot(self) -> None:
        status, cause = self.web.refusal("events", {"Last-Event-ID": "0123abcd:1"})
        self.assertEqual(status, 410)
        self.assertIn("since=snapshot", cause)

    def test_readers_are_limited_and_one_that_leaves_makes_room(self) -> None:
        def status() -> int:
            with self.web.open("events") as response:
                return int(response.status)

        with ExitStack() as readers:
            for _ in range(MAX_WEB_EVENT_STREAMS):
                self.assertEqual(readers.enter_context(self.web.open("events")).status, 200)
            self.assertEqual((status(), self.web.metrics()["up"]), (503, 1))
        self.wait_for("room for a reader", lambda: status() == 200)


class Outages(WebTest):
    def await_lost(self) -> None:
        self.wait_for("jitney web to say that the cluster is lost", lambda: not self.web.is_in_touch(), seconds=30)

    def test_it_says_when_a_daemon_is_away_and_then_misses_nothing(self) -> None:
        with self.web.open("events?topic=job.ended") as response:
            for count, victim in enumerate(["controller", "broker"], 1):
                job = self.submit_until(victim)
                self.await_shown(job, "RUNNING")
                self.cluster.kill(victim)
                (self.work / victim).touch()
                self.await_lost()
                metrics = self.web.metrics()
                self.assertEqual((metrics["up"], "cpus_allocated" in metrics), (0, False))
                self.cluster.up()
                self.await_shown(job, "COMPLETED")
                self.wait_for("the cluster to be heard again", self.web.is_in_touch)
                self.assertEqual(self.web.metrics()['jobs_ended_total{partition="main",state="completed"}'], count)
                self.assertEqual(json.loads(next(messages(response))["data"])["job"]["id"], int(job))


class Replacing(WebTest):
    def test_it_starts_over_on_a_cluster_made_anew(self) -> None:
        self.await_shown(self.submit("true", "--hold", "-J", "old"), "PENDING")
        self.web.process.send_signal(signal.SIGSTOP)
        self.addCleanup(self.web.process.send_signal, signal.SIGCONT)
        self.cluster.down()
        for file in self.cluster.dir.rglob("*.db*"):
            file.unlink()
        self.cluster.up()
        self.submit("true", "--hold", "-J", "new")
        self.web.process.send_signal(signal.SIGCONT)
        self.wait_for("the new queue", lambda: [job["name"] for job in self.web.json("api/jobs")["jobs"]] == ["new"])

    def test_it_may_start_before_the_cluster(self) -> None:
        self.cluster.down()
        web = self.start_web()
        self.assertEqual((web.metrics(), web.json("api/nodes")["total"]), ({"up": 0}, 0))
        self.cluster.up()
        self.wait_for("the nodes", lambda: web.json("api/nodes")["total"] == 3)


@needs_root
class Privacy(WebTest):
    CONF = WebTest.CONF + "PrivateData=jobs\n"

    def all_that_is_shown(self, web: Web) -> str:
        with web.open("events?since=0") as response:
            events = until(response, "partition.deleted")
        paths = ["metrics", *(f"api/{name}" for name in ("summary", "jobs?stage=any", "plan", "nodes", "tiles"))]
        return json.dumps(events) + "".join(map(web.text, paths))

    def test_the_public_view_is_the_default_even_for_root(self) -> None:
        full = self.serve("--full")
        job = self.output(*as_user("games"), "sbatch", "--parsable", "-J", "secret", "-c3", "--wrap", "sleep 600")
        self.await_shown(job, "RUNNING", full)
        self.output("scontrol", "delete", "PartitionName=gpu")
        self.wait_for("the deletion", lambda: self.web.json("api/partitions")["total"] == 1)
        self.assertRegex(self.all_that_is_shown(full), "secret")
        self.assertNotRegex(self.all_that_is_shown(self.web), "secret|games")
        self.assertEqual(self.web.refusal(f"api/jobs/{job}")[0], 404)
        self.assertEqual(self.web.metrics()["cpus_allocated"], 3)
