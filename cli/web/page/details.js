// All about one job or node, in a dialog that stays live.
import { get, refresher } from "./api.js";
import { byId, fill, make, onClick } from "./dom.js";
import { count, duration, memory, moment, plural, resources, SECOND_MS, timeLimit, utcOffset } from "./format.js";
import { nodeState, nodeUse } from "./nodes.js";
import { showJobs, stateElement } from "./queue.js";

const MOST_NODE_JOBS = 256;

/** @param {[string, string | false | 0][]} facts those without a value are left out */
function factList(facts) {
  return make("dl", {}, ...facts.flatMap(([name, value]) =>
    (value ? [make("dt", {}, name), make("dd", {}, value)] : [])));
}

/**
 * @param {string} title
 * @param {Content} state
 */
function heading(title, state) {
  return make("div", { class: "heading" }, make("h2", { id: "details-title" }, title), state,
    make("button", { class: "close", "data-close": "", "aria-label": "Close" }, "×"));
}

/** @param {JobDetails} job */
function jobFacts(job) {
  const { request, restarts, failure } = job.job;
  const waits = job.state === "PENDING";
  const ended = !["PENDING", "RUNNING", "SUSPENDED"].includes(job.state);
  return factList([
    ["User", job.user],
    ["Account", job.account],
    ["QOS", job.qos],
    ["Partition", job.partition],
    ["Reason", job.reason !== "None" && job.reason],
    ["Failure", failure],
    ["Priority", waits && count(job.priority)],
    ["Tasks", job.task_count > 1 && count(job.task_count)],
    [waits ? "Needs" : "Size", job.node_count && `${plural(job.node_count, "node")}, ${resources(job.size)}`],
    ["Nodes", !waits && job.node_list],
    ["Constraint", request.features],
    ["Dependency", request.dependency],
    ["Submitted", moment(job.submit_time_ms)],
    [waits ? "Planned start" : "Started", moment(job.start_time_ms)],
    [ended ? "Ended" : "Ends by", moment(job.end_time_ms)],
    ["Run time", !waits && duration(job.run_time_s * SECOND_MS)],
    ["Time limit", timeLimit(job)],
    ["Exit code", ended && `${job.exit_code}:${job.exit_signal}`],
    ["Requeued", restarts && plural(restarts, "time")],
    ["Script", request.command],
    ["Folder", request.work_dir],
    ["Comment", request.comment],
  ]);
}

/** @param {string | number} id */
async function jobDetails(id) {
  const job = await get("jobs/", { utc_offset: utcOffset() }, id);
  const why = make("div", { id: "why", hidden: !job.why.length && "" },
    make("h3", {}, job.state === "PENDING" ? "Why it waits" : "What happened"),
    ...job.why.map((sentence) => make("p", {}, sentence)));
  return [heading(`Job ${job.label} ${job.name}`, stateElement(job)), why, jobFacts(job)];
}

/** @param {string} name */
async function nodeDetails(name) {
  const [row, page] = await Promise.all([
    get("nodes/", {}, name),
    get("jobs", { q: `node:${name}`, stage: "active", limit: MOST_NODE_JOBS }),
  ]);
  const { node } = row;
  const facts = factList([
    ["Reason", row.reason && `${row.reason} (${[node.reason_user, moment(node.reason_time_ms)].join(", ")})`],
    ["CPUs", nodeUse(row, "cpus")],
    ["Memory", nodeUse(row, "memory_mb")],
    ["GPUs", nodeUse(row, "gpus")],
    ["Load", row.responding && (row.load_hundredths / 100).toFixed(2)],
    ["Free memory", row.responding && memory(row.free_memory_mb)],
    ["Partitions", row.partitions.join(", ")],
    ["Features", node.active_features.join(", ")],
    ["Gres", node.spec.gres],
    ["Comment", node.comment],
    ["Booted", moment(node.agent.boot_time_ms)],
    ["System", node.agent.system],
    ["Agent", node.agent.version],
  ]);
  const jobs = showJobs(make("table", {}), page.jobs, 0, ["Job", "Name", "User", "State", "Time", "Limit"]);
  return [heading(`Node ${name}`, make("span", { class: "faint" }, nodeState(row))), facts,
    make("h3", {}, plural(page.total, "job")), make("div", { class: "scrolls" }, jobs)];
}

/** @typedef {(() => Promise<Content[]>) | null} Subject loads what the dialog shows */

export function detailsDialog() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("details"));
  /** @type {Subject} */
  let load = null;

  /** @param {Content[]} parts */
  function show(parts) {
    fill(dialog, make("div", {}, ...parts));
    if (load && !dialog.open) {
      dialog.showModal();
    }
  }

  const refresh = refresher(async () => (load ? load() : []), show, (cause) => show([heading("Not found", ""), cause]));

  /** @param {Subject} subject */
  function turnTo(subject) {
    load = subject;
    if (subject) {
      refresh();
    } else {
      dialog.close();
    }
  }

  const openJob = (/** @type {string | number} */ id) => turnTo(() => jobDetails(id));
  onClick(document.body, "job", openJob);
  onClick(document.body, "node", (name) => turnTo(() => nodeDetails(name)));
  onClick(dialog, "close", () => turnTo(null));
  dialog.addEventListener("click", ({ target }) => target === dialog && turnTo(null)); // the backdrop
  dialog.addEventListener("cancel", () => turnTo(null));
  return { refresh, openJob };
}
