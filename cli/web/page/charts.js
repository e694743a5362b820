// Utilisation over time, and what the charts have in common.
import { get, refresher } from "./api.js";
import { byId, tabs, themeColour } from "./dom.js";
import { count, day, DAY_MS, HOUR_MS, MINUTE_MS, moment, SECOND_MS, timeOfDay } from "./format.js";

/** @type {[string, number][]} */
const SPANS = [["1 h", HOUR_MS], ["6 h", 6 * HOUR_MS], ["24 h", DAY_MS]];
const SHORTEST_SPAN_MS = MINUTE_MS;
const TICK_WIDTH_PX = 70;
const TICK_STEPS_MS = [
  ...[10, 30].map((seconds) => seconds * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR_MS),
  ...[1, 2, 7].map((days) => days * DAY_MS),
];

/** @param {string} name */
export function canvasOf(name) {
  return /** @type {HTMLCanvasElement} */ (byId(name));
}

export function applyTheme() {
  Chart.defaults.animation = false;
  Chart.defaults.maintainAspectRatio = false;
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.font.size = 11;
}

/** A colour that follows the theme, as Chart.js calls it at each drawing. */
export const themed = (/** @type {string} */ name, opacity = "") => () => themeColour(name) + opacity;

/** An axis of milliseconds since 1970, with ticks at round local times. */
export function timeAxis() {
  let stepMs = MINUTE_MS;
  return {
    type: /** @type {const} */ ("linear"),
    grid: { color: themed("line"), drawBorder: false, tickLength: 4 },
    afterBuildTicks(/** @type {import("chart.js").Scale} */ axis) {
      const leastMs = ((axis.max - axis.min) * TICK_WIDTH_PX) / Math.max(axis.width, TICK_WIDTH_PX);
      const zoneMs = new Date(axis.min).getTimezoneOffset() * MINUTE_MS;
      stepMs = TICK_STEPS_MS.find((step) => step >= leastMs) || leastMs;
      axis.ticks = [];
      for (let value = Math.ceil((axis.min - zoneMs) / stepMs) * stepMs + zoneMs; value <= axis.max; value += stepMs) {
        axis.ticks.push({ value });
      }
    },
    ticks: {
      color: themed("faint"),
      maxRotation: 0,
      callback(/** @type {string | number} */ value) {
        const time = timeOfDay(Number(value), stepMs < MINUTE_MS);
        return time === "00:00" || stepMs >= DAY_MS ? day(Number(value)) : time;
      },
    },
  };
}

/**
 * @param {string} canvas
 * @param {(value: number) => string} format
 * @param {{ suggestedMax: number, ticks: object }} range
 */
function lineChart(canvas, format, range) {
  /** @type {import("chart.js").ChartDataset<"line", {x: number, y: number | null}[]>[]} */
  const datasets = [];
  return new Chart(canvasOf(canvas), {
    type: "line",
    data: { datasets },
    options: {
      interaction: { mode: "index", intersect: false },
      elements: { point: { radius: 0 }, line: { borderWidth: 1.5 } },
      plugins: {
        legend: { align: "end", labels: { boxWidth: 8, boxHeight: 8, color: themeColour("faint") } },
        tooltip: {
          callbacks: {
            title: ([item]) => moment(item.parsed.x),
            label: (item) => `${item.dataset.label}: ${format(item.parsed.y)}`,
          },
        },
      },
      scales: {
        x: { ...timeAxis(), afterFit: (axis) => (axis.paddingRight = 20) },
        y: {
          min: 0,
          suggestedMax: range.suggestedMax,
          afterFit: (axis) => (axis.width = 48),
          grid: { color: themed("line"), drawBorder: false, tickLength: 4 },
          ticks: { ...range.ticks, color: themed("faint"), callback: (value) => format(Number(value)) },
        },
      },
    },
  });
}

/**
 * The datasets stay the same objects, so that one hidden by a click on the legend stays hidden.
 * @param {ReturnType<typeof lineChart>} chart
 * @param {HistoryPoint[]} points
 * @param {[Gauge, string, string][]} lines each with its label and colour; the first is filled
 */
function plot(chart, points, lines) {
  chart.data.datasets = lines.map(([gauge, label, colour], index) => Object.assign(chart.data.datasets[index] || {}, {
    label,
    data: points.map((point) => ({ x: point.time_ms, y: point[gauge] })),
    borderColor: themeColour(colour),
    backgroundColor: themeColour(colour) + (index ? "" : "30"),
    fill: !index,
  }));
  const [first, last] = points.length ? [points[0].time_ms, points[points.length - 1].time_ms] : [0, 0];
  Object.assign(Object(chart.options.scales).x, { min: Math.min(first, last - SHORTEST_SPAN_MS), max: last });
  chart.update();
}

/** @param {() => boolean} hasGpus */
export function utilisationPanel(hasGpus) {
  const shares = lineChart("shares", (share) => `${Math.round(100 * share)}%`,
    { suggestedMax: 1, ticks: { stepSize: 0.25 } });
  const counts = lineChart("counts", (jobs) => count(Math.round(jobs)),
    { suggestedMax: 4, ticks: { precision: 0, maxTicksLimit: 4 } });
  let [[, spanMs]] = SPANS;

  /** @param {Replies["history"]} history */
  function show({ points }) {
    /** @type {[Gauge, string, string][]} */
    const lines = [["cpus", "CPUs", "accent"], ["memory", "Memory", "memory"], ["gpus", "GPUs", "gpu"]];
    plot(shares, points, lines.slice(0, hasGpus() ? 3 : 2));
    plot(counts, points, [["pending", "Waiting jobs", "waiting"], ["running", "Running jobs", "good"]]);
  }

  const refresh = refresher(() => get("history", { seconds: spanMs / SECOND_MS }), show, () => show({ points: [] }));
  tabs(byId("history-tabs"), SPANS.map(([label]) => label), (index) => {
    [, spanMs] = SPANS[index];
    refresh();
  });
  return { refresh };
}
