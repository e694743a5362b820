"""The dashboard, as a person uses it."""

from __future__ import annotations

from browser import NARROW, WIDE, Browser
from web_harness import HOSTILE_NAME, WebTest

CORE_COLOURS = """(() => {
    const canvas = document.querySelector(`[data-node="${arguments[0]}"] canvas`);
    const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {willReadFrequently: true});
    pen.drawImage(canvas, 0, 0);
    return [0.1, 0.9].map((across) => pen.getImageData(across * canvas.width, 5, 1, 1).data.join());
})()"""


class DashboardTest(WebTest):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        super().setUp()
        self.browser.complaints()
        self.browser.resize(*WIDE)
        self.browser.open(self.web.url)
        self.addCleanup(self.browser.open, "about:blank")
        self.browser.value("window.neverReloaded = true")
        self.await_text("#queue-note", "The queue is empty")
        self.await_text("#tiles", "g1")

    def tearDown(self) -> None:
        self.assertTrue(self.browser.value("window.neverReloaded"))

    def await_text(self, selector: str, text: str) -> None:
        self.wait_for(f"{text!r} in {selector}", lambda: text in self.browser.text(selector))

    def await_row(self, job: str, text: str) -> None:
        self.await_text(f'#jobs tr[data-job="{job}"]', text)

    def await_labels(self, labels: list[str]) -> None:
        self.wait_for(f"the rows {labels}", lambda: self.browser.texts("#jobs td:first-child") == labels)

    def chart(self, canvas: str, expression: str) -> list[object]:
        return list(self.browser.value(f"Chart.getChart('{canvas}').data.{expression}"))


class Jobs(DashboardTest):
    def test_a_job_appears_runs_and_ends_with_no_reload(self) -> None:
        free, _ = self.browser.value(CORE_COLOURS, "g1")
        job = self.submit_until("go", "--hold", "-J", "model", "-p", "gpu")
        self.await_row(job, "model")
        self.await_row(job, "Pending")
        self.output("scontrol", "release", job)
        self.await_row(job, "Running")
        self.await_text('[data-node="g1"]', "mixed")
        self.assertEqual([colour == free for colour in self.browser.value(CORE_COLOURS, "g1")], [False, True])
        self.await_text("#figures", "1 of 10")
        self.wait_for("its bar", lambda: self.chart("bars", "labels") == [f"{job} model"])
        self.wait_for("the utilisation", lambda: 0.1 in self.chart("shares", "datasets[0].data.map(({y}) => y)"))
        (self.work / "go").touch()
        self.await_labels([])
        self.browser.click('#queue-tabs [data-tab="3"]')
        self.await_row(job, "Completed")
        self.await_text('[data-node="g1"]', "idle")
        self.assertEqual(self.browser.value(CORE_COLOURS, "g1"), [free, free])
        self.assertEqual(self.browser.complaints(), [])

    def test_a_waiting_job_is_on_the_timeline_and_a_click_says_why(self) -> None:
        first, second = (self.submit_until("go", "-J", name, "-N2", "--exclusive", "-t10") for name in "ab")
        self.await_row(second, "Resources")
        self.wait_for("both bars", lambda: self.chart("bars", "labels") == [f"{first} a", f"{second} b"])
        self.browser.click("#jobs .why")
        self.await_text("#why", self.web.json(f"api/jobs/{second}")["why"][0])
        self.output("scancel", first)
        self.await_text("#details", "Running")
        self.assertEqual(self.browser.text("#why"), "")

    def test_the_queue_is_searched_and_paged(self) -> None:
        jobs = [self.submit("true", "--hold", "-J", "rare" if number == 3 else "common") for number in range(27)]
        self.await_text("#queue-pager", "1–25 of 27")
        self.browser.click('#queue-pager [aria-label="Next page"]')
        self.await_labels(jobs[25:])
        self.browser.type("#search", "rare")
        self.await_labels([jobs[3]])


class Page(DashboardTest):
    def test_markup_in_users_text_stays_text(self) -> None:
        job = self.submit_until("go", "-J", HOSTILE_NAME, "-A", HOSTILE_NAME, "--comment", HOSTILE_NAME, "-w", "n1")
        self.await_row(job, HOSTILE_NAME)
        self.await_text("#groups", HOSTILE_NAME)
        self.await_row(job, "Running")
        self.output("scontrol", "update", "NodeName=n1", "State=DRAIN", f"Reason={HOSTILE_NAME}")
        self.await_text('[data-node="n1"]', "draining")
        self.browser.click('[data-node="n1"]')
        self.await_text("#details dl", HOSTILE_NAME)
        self.browser.click(f'#details button[data-job="{job}"]')
        self.await_text("#details-title", f"Job {job} {HOSTILE_NAME}")
        self.assertEqual(self.browser.value("document.querySelectorAll('body script, img:not(h1 img)').length"), 0)
        self.assertEqual(self.browser.complaints(), [])

    def test_it_says_when_it_has_lost_the_cluster_or_its_server_and_recovers(self) -> None:
        self.cluster.kill("controller")
        self.await_text("#trouble", "The cluster is lost")
        self.assertIn("(lost)", self.browser.value("document.title"))
        self.cluster.up()
        self.await_text("#status", "Live")
        self.web.stop()
        self.await_text("#trouble", "jitney web does not answer")
        job = self.submit("true", "--hold")
        self.serve("--port", self.web.port)
        self.await_row(job, "Pending")
        self.await_text("#status", "Live")
        self.assertEqual(self.browser.text("#trouble"), "")

    def test_it_fits_a_phone_and_loads_nothing_from_elsewhere(self) -> None:
        self.browser.resize(*NARROW)
        self.await_row(self.submit("true", "--hold", "-J", "long" * 50), "Pending")
        width = "document.documentElement.scrollWidth"
        self.wait_for("the page to fit", lambda: self.browser.value(width) == NARROW[0])
        loaded = self.browser.value("performance.getEntriesByType('resource').map(({name}) => name)")
        self.assertIn(f"{self.web.url}chart.min.js", loaded)
        self.assertEqual([url for url in loaded if not url.startswith(self.web.url)], [])
