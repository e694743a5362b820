// The dashboard. It waits for the server to say that something has changed, and then fetches only what is on the
// screen, so its work does not grow with the queue or with the rate of events.
import { get } from "./api.js";
import { applyTheme, utilisationPanel } from "./charts.js";
import { detailsDialog } from "./details.js";
import { byId, fill, onClick } from "./dom.js";
import { moment, SECOND_MS, timeOfDay } from "./format.js";
import { nodesPanel } from "./nodes.js";
import { queuePanel } from "./queue.js";
import { showFigures, showGroups } from "./summary.js";
import { timelinePanel } from "./timeline.js";

const LEAST_REST_MS = 400;
const REST_PER_WORK = 3; // so that a page takes at most a quarter of the server's time, and of the browser's
const RETRY_MS = 2 * SECOND_MS;
const TYPING_MS = 150;

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const search = () => searchBox.value;

/** @type {Summary | null} */
let summary = null;
let summaryAtMs = 0;
let lost = true;
const headTime = () => (summary ? summary.time_ms + (lost ? 0 : performance.now() - summaryAtMs) : 0);

applyTheme();
const details = detailsDialog();
const nodes = nodesPanel(search);
const queue = queuePanel(search);
const timeline = timelinePanel(search, headTime, details.openJob);
const utilisation = utilisationPanel(() => Boolean(summary && summary.cluster.capacity.gpus));

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** @param {string} trouble empty if there is none */
function showStatus(trouble) {
  const name = (summary && summary.cluster.name) || "Jitney";
  const asOf = summary && summary.time_ms ? ` What you see is as of ${moment(summary.time_ms)}.` : "";
  lost = Boolean(trouble);
  document.title = lost ? `(lost) ${name}` : name;
  document.body.classList.toggle("lost", lost);
  byId("trouble").hidden = !lost;
  fill(byId("trouble"), `${trouble}.${asOf} Trying again…`);
  fill(byId("cluster"), name);
  tick();
}

function tick() {
  fill(byId("status"), lost ? "Lost" : `Live · ${timeOfDay(headTime(), true)}`);
  if (!lost && !document.hidden) {
    queue.tick();
  }
}

/** @param {Summary} latest */
async function refreshPanels(latest) {
  showFigures(latest);
  byId("private").hidden = !latest.hides_jobs;
  fill(byId("version"), `Jitney ${latest.version}`);
  const [{ partitions }] = await Promise.all([
    get("partitions"),
    ...[nodes, queue, timeline, utilisation, details].map((panel) => panel.refresh()),
  ]);
  nodes.offer(partitions);
  showGroups(latest, partitions);
}

/**
 * A page that is not in sight keeps only its title up to date.
 * @param {number} seenRevision
 * @returns {Promise<number>} how long the panels took
 */
async function takeTurn(seenRevision) {
  const latest = await get("summary", { after: seenRevision });
  [summary, summaryAtMs] = [latest, performance.now()];
  showStatus(latest.trouble && `The cluster is lost: ${latest.trouble}`);
  if (!document.hidden) {
    await refreshPanels(latest);
  }
  return performance.now() - summaryAtMs;
}

async function follow() {
  for (let seenRevision = 0; ;) {
    try {
      const workMs = await takeTurn(seenRevision);
      seenRevision = summary && !document.hidden ? summary.revision : 0;
      await sleep(document.hidden ? 10 * SECOND_MS : Math.max(LEAST_REST_MS, REST_PER_WORK * workMs));
    } catch (error) {
      console.warn(error);
      showStatus("The cluster is lost: jitney web does not answer");
      seenRevision = 0;
      await sleep(RETRY_MS);
    }
  }
}

function applySearch() {
  history.replaceState(null, "", search() ? `?${new URLSearchParams({ q: search() })}` : location.pathname);
  queue.turnTo(0);
  nodes.refresh();
  timeline.refresh();
}

let typing = 0;
searchBox.value = new URLSearchParams(location.search).get("q") || "";
searchBox.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(applySearch, TYPING_MS);
});
onClick(document.body, "search", (words) => {
  searchBox.value = words === search() ? "" : words;
  applySearch();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && document.activeElement !== searchBox) {
    event.preventDefault();
    searchBox.select();
  }
});
document.addEventListener("visibilitychange", () => document.hidden || takeTurn(0));
setInterval(() => summary && tick(), SECOND_MS);
follow();
