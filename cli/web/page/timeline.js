// The largest running jobs and the next planned starts, as bars in time.
import { get, refresher } from "./api.js";
import { canvasOf, themed, timeAxis } from "./charts.js";
import { byId, fill, themeColour } from "./dom.js";
import { count, DAY_MS, jobColour, MINUTE_MS, moment, resources } from "./format.js";

const MOST_RUNNING = 10;
const MOST_PLANNED = 8;
const ROW_PX = 19;
const AXIS_PX = 44;
const LABEL_CHARACTERS = 20;

/**
 * Far enough ahead to show every planned start and most ends, so that one long job does not squeeze the rest.
 * @param {Job[]} jobs
 * @param {number} nowMs
 */
function windowOf(jobs, nowMs) {
  const ends = jobs.map((job) => job.end_time_ms - nowMs).filter((left) => left > 0).sort((a, b) => a - b);
  const starts = jobs.map((job) => job.start_time_ms - nowMs);
  const ranMs = Math.max(0, ...starts.map((start) => -start));
  const wantedMs = Math.max(MINUTE_MS, ends[Math.floor(ends.length * 0.75)] || ranMs, ...starts.map((ms) => ms * 1.2));
  const aheadMs = Math.min(1.05 * wantedMs, 14 * DAY_MS);
  return { min: nowMs - Math.min(aheadMs, Math.max(aheadMs / 12, 1.05 * ranMs)), max: nowMs + aheadMs };
}

/** @param {Job} job */
function labelOf(job) {
  const characters = [...`${job.label} ${job.name}`];
  return characters.slice(0, LABEL_CHARACTERS).join("") + (characters.length > LABEL_CHARACTERS ? "…" : "");
}

/** @param {Job} job */
function describe(job) {
  const start = `${job.state === "PENDING" ? "Planned for" : "Started"} ${moment(job.start_time_ms)}`;
  const end = job.end_time_ms ? `limit at ${moment(job.end_time_ms)}` : "no time limit";
  return [`${job.user}: ${resources(job.size)} on ${job.node_list}`, `${start}, ${end}`];
}

/**
 * @param {Replies["jobs"]} running
 * @param {Replies["plan"]} planned
 */
function noteOf(running, planned) {
  /** @type {(page: Replies["jobs"], which: string, kind: string) => string} */
  const some = ({ jobs, total }, which, kind) =>
    `${jobs.length < total ? `the ${jobs.length} ${which} of ` : ""}${count(total)} ${kind}`;
  return running.total + planned.total
    ? `Showing ${some(running, "largest", "running")} (pale up to the time limit) and ` +
      `${some(planned, "next", "planned")} (outlined).`
    : "Nothing is running or planned.";
}

/**
 * @param {() => number} now
 * @returns {import("chart.js").Plugin<"bar">}
 */
function nowLine(now) {
  return {
    id: "now",
    afterDatasetsDraw({ ctx, scales, chartArea }) {
      const x = Math.round(scales.x.getPixelForValue(now()));
      ctx.save();
      ctx.fillStyle = themeColour("text");
      ctx.textAlign = "center";
      ctx.font = `11px ${Chart.defaults.font.family}`;
      ctx.fillRect(x, chartArea.top, 1, chartArea.bottom - chartArea.top);
      ctx.fillText("now", x, chartArea.top - 4);
      ctx.restore();
    },
  };
}

/**
 * @param {() => string} search
 * @param {() => number} headTime
 * @param {(id: number) => void} openJob
 */
export function timelinePanel(search, headTime, openJob) {
  /** @type {Job[]} */
  let jobs = [];
  let nowMs = 0;
  /** @type {import("chart.js").ChartDataset<"bar", (number[] | null)[]>[]} */
  const datasets = [];
  const chart = new Chart(canvasOf("bars"), {
    type: "bar",
    data: { labels: [""], datasets },
    plugins: [nowLine(() => nowMs)],
    options: {
      indexAxis: "y",
      layout: { padding: { top: 14 } },
      interaction: { mode: "index", axis: "y", intersect: false },
      datasets: { bar: { barThickness: ROW_PX - 7 } },
      elements: { bar: { borderSkipped: false, borderRadius: 2 } },
      onClick: (_, [bar]) => bar && openJob(jobs[bar.index].id),
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          filter: (item) => item.datasetIndex === 0,
          callbacks: { label: (item) => describe(jobs[item.dataIndex]) },
        },
      },
      scales: {
        x: { ...timeAxis(), beginAtZero: false },
        y: {
          stacked: true, // so that a job's two bars lie on each other
          grid: { display: false, drawBorder: false },
          ticks: { autoSkip: false, color: themed("text") },
        },
      },
    },
  });

  /** @param {[Replies["jobs"], Replies["plan"]]} pages */
  function show([running, planned]) {
    nowMs = headTime();
    const span = windowOf([...running.jobs, ...planned.jobs], nowMs);
    const endOf = (/** @type {Job} */ job) => Math.min(span.max, job.end_time_ms || span.max);
    const startOf = (/** @type {Job} */ job) => Math.max(span.min, job.start_time_ms);
    const waits = (/** @type {Job} */ job) => job.state === "PENDING";
    jobs = [...running.jobs.sort((a, b) => endOf(a) - endOf(b)), ...planned.jobs];
    chart.data.labels = jobs.map(labelOf);
    chart.data.datasets = [
      {
        data: jobs.map((job) => [startOf(job), endOf(job)]),
        backgroundColor: jobs.map((job) => jobColour(job.id, job.array_id, waits(job) ? 0.08 : 0.35)),
        borderColor: jobs.map((job) => jobColour(job.id, job.array_id)),
        borderWidth: jobs.map((job) => (waits(job) ? 1.5 : 0)),
      },
      {
        data: jobs.map((job) => (waits(job) ? null : [startOf(job), nowMs])),
        backgroundColor: jobs.map((job) => jobColour(job.id, job.array_id)),
      },
    ];
    Object.assign(Object(chart.options.scales).x, span);
    byId("bars-box").hidden = !jobs.length;
    byId("bars-box").style.height = `${AXIS_PX + ROW_PX * jobs.length}px`;
    chart.resize();
    chart.update();
    fill(byId("timeline-note"), noteOf(running, planned));
  }

  const load = () => Promise.all([
    get("jobs", { q: search(), stage: "active", order: "size", limit: MOST_RUNNING }),
    get("plan", { q: search(), limit: MOST_PLANNED }),
  ]);
  return { refresh: refresher(load, show, (cause) => fill(byId("timeline-note"), cause)) };
}
