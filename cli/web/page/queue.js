// The table of jobs.
import { get, refresher } from "./api.js";
import { byId, fill, lastOffset, make, onClick, showPager, tabs } from "./dom.js";
import { count, duration, jobColour, moment, SECOND_MS, stateWord, timeLimit } from "./format.js";

const PAGE_SIZE = 25;
const VIEWS = [
  { label: "All", stage: "unfinished", order: "queue", none: "The queue is empty." },
  { label: "Running", stage: "active", order: "queue", none: "No job is running." },
  { label: "Waiting", stage: "waiting", order: "id", none: "No job is waiting." },
  { label: "Ended", stage: "finished", order: "ended", none: "No job has ended lately." },
];

/** @param {Job} job */
export function stateElement({ state }) {
  return make("span", { class: `state ${state.toLowerCase()}` }, stateWord(state));
}

/** @param {Job} job */
function idCell(job) {
  const onNodes = ["RUNNING", "SUSPENDED", "COMPLETING"].includes(job.state);
  const colour = onNodes ? jobColour(job.id, job.array_id) : "var(--free)";
  return make("button", { class: "link", "data-job": job.id },
    make("span", { class: "swatch", style: `background: ${colour};` }), job.label);
}

/** @param {Job} job */
function placeCell(job) {
  return job.state === "PENDING"
    ? make("button", { class: "why", "data-job": job.id, title: "Why does it wait?" }, job.reason || "Why?")
    : job.node_list;
}

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind classes of style.css
 * @property {(job: Job, ageMs: number) => Content} cell `ageMs` is how long ago the job was fetched
 */

/** @type {Column[]} */
const COLUMNS = [
  { title: "Job", kind: "", cell: idCell },
  { title: "Name", kind: "", cell: (job) => make("span", { title: job.name }, job.name) },
  { title: "User", kind: "wide", cell: (job) => job.user },
  { title: "Partition", kind: "wide", cell: (job) => job.partition },
  { title: "State", kind: "", cell: stateElement },
  { title: "CPUs", kind: "number wide", cell: (job) => (job.size.cpus ? count(job.size.cpus) : "") },
  {
    title: "Time",
    kind: "number wide",
    cell: (job, ageMs) => job.state === "PENDING"
      ? make("span", { class: "faint" }, job.start_time_ms ? `at ${moment(job.start_time_ms)}` : "")
      : duration(job.run_time_s * SECOND_MS + (job.state === "RUNNING" ? ageMs : 0)),
  },
  { title: "Limit", kind: "number wide faint", cell: timeLimit },
  { title: "Nodes or reason", kind: "", cell: placeCell },
];

/**
 * @param {HTMLElement} table
 * @param {Job[]} jobs
 * @param {string[]} titles of the columns; all if empty
 */
export function showJobs(table, jobs, ageMs = 0, titles = []) {
  const columns = COLUMNS.filter(({ title }) => !titles.length || titles.includes(title));
  table.hidden = !jobs.length;
  fill(table,
    make("thead", {}, make("tr", {}, ...columns.map(({ title, kind }) => make("th", { class: kind }, title)))),
    make("tbody", {}, ...jobs.map((job) => make("tr", { "data-job": job.id },
      ...columns.map(({ kind, cell }) => make("td", { class: kind }, cell(job, ageMs)))))));
  return table;
}

/** @param {() => string} search */
export function queuePanel(search) {
  let view = VIEWS[0];
  let offset = 0;
  /** @type {Job[]} */
  let jobs = [];
  let fetchedMs = 0;

  function tick() {
    showJobs(byId("jobs"), jobs, performance.now() - fetchedMs);
  }

  /** @param {Replies["jobs"]} page */
  function show(page) {
    if (page.offset > lastOffset(page, PAGE_SIZE)) {
      turnTo(lastOffset(page, PAGE_SIZE));
      return;
    }
    [jobs, fetchedMs] = [page.jobs, performance.now()];
    tick();
    showPager(byId("queue-pager"), page, PAGE_SIZE);
    fill(byId("queue-note"), page.total ? "" : (search().trim() && "None of these jobs matches.") || view.none);
  }

  const refresh = refresher(
    () => get("jobs", { q: search(), stage: view.stage, order: view.order, offset, limit: PAGE_SIZE }),
    show,
    (cause) => fill(byId("queue-note"), cause));

  /** @param {number} to */
  function turnTo(to) {
    offset = to;
    refresh();
  }

  onClick(byId("queue-pager"), "offset", (to) => turnTo(Number(to)));
  tabs(byId("queue-tabs"), VIEWS.map(({ label }) => label), (index) => {
    view = VIEWS[index];
    turnTo(0);
  });
  return { refresh, turnTo, tick };
}
