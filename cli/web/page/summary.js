// The figures along the top, and the table of partitions, users and accounts.
import { byId, fill, make } from "./dom.js";
import { amount, count, duration } from "./format.js";
import { OUT_OF_SERVICE } from "./nodes.js";

/** @type {[keyof Resources, string][]} */
const RESOURCES = [["cpus", "CPUs"], ["memory_mb", "Memory"], ["gpus", "GPUs"]];

/**
 * @param {keyof Resources} resource
 * @param {Group} group
 * @param {Resources} whole
 */
function meter(resource, { held, unavailable }, whole) {
  const width = (/** @type {Resources} */ part) => `width: ${(100 * part[resource]) / (whole[resource] || 1)}%;`;
  return make("div", { class: "meter" }, make("span", { class: resource, style: width(held) }),
    make("span", { class: "unavailable", style: width(unavailable) }));
}

/**
 * @param {string} title
 * @param {string} value
 * @param {Content[]} rest
 */
function figure(title, value, ...rest) {
  return make("div", { class: "figure" }, make("h2", {}, title), make("strong", {}, value), ...rest);
}

/** @param {string} text */
function remark(text, kind = "faint") {
  return make("p", { class: kind }, text);
}

/** @param {Group} cluster */
function resourceFigures(cluster) {
  const { held, capacity } = cluster;
  return RESOURCES.filter(([resource]) => capacity[resource]).map(([resource, title]) => figure(
    title,
    `${Math.round((100 * held[resource]) / capacity[resource])}%`,
    remark(`${amount(resource, held[resource])} of ${amount(resource, capacity[resource])}`),
    meter(resource, cluster, capacity)));
}

/** @param {Group} cluster */
function nodeFigure({ nodes, silent_nodes }) {
  const troubles = [
    ...nodes.filter(({ state }) => OUT_OF_SERVICE.includes(state)),
    { state: "not responding", count: silent_nodes },
  ].filter((some) => some.count).map((some) => `${count(some.count)} ${some.state}`);
  const total = nodes.reduce((sum, some) => sum + some.count, 0);
  return figure("Nodes", count(total), troubles.length ? remark(troubles.join(", "), "bad") : remark("all in service"));
}

/** @param {Summary} summary */
export function showFigures({ cluster }) {
  const { running, pending, suspended, completing, longest_wait_ms } = cluster;
  const jobs = (/** @type {number} */ number) => (number === 1 ? "job" : "jobs");
  const others = [suspended && `${count(suspended)} suspended`, completing && `${count(completing)} completing`];
  fill(byId("figures"), ...resourceFigures(cluster),
    figure("Running", count(running), remark(others.filter(Boolean).join(", ") || jobs(running))),
    figure("Waiting", count(pending),
      remark(longest_wait_ms ? `longest for ${duration(longest_wait_ms)}` : jobs(pending))),
    nodeFigure(cluster));
}

/**
 * A partition's bar is of its own CPUs, and a user's or account's of the cluster's.
 * @param {string} kind
 * @param {Group | Partition} group
 * @param {Group} cluster
 */
function groupRow(kind, group, cluster) {
  const number = (/** @type {number} */ value) =>
    make("td", { class: value ? "number" : "number faint" }, count(value));
  const state = "partition" in group && group.partition.state !== "UP" ? ` ${group.partition.state.toLowerCase()}` : "";
  return make("tr", {},
    make("td", { title: group.name },
      make("button", { class: "link", "data-search": `${kind}:${group.name}` }, group.name),
      make("span", { class: "bad" }, state)),
    make("td", {}, meter("cpus", group, "partition" in group ? group.capacity : cluster.capacity)),
    number(group.held.cpus), ...(cluster.capacity.gpus ? [number(group.held.gpus)] : []),
    number(group.running), number(group.pending));
}

/**
 * @param {Summary} summary
 * @param {Partition[]} partitions
 */
export function showGroups({ cluster, users, accounts }, partitions) {
  const headings = ["CPUs", ...(cluster.capacity.gpus ? ["GPUs"] : []), "Running", "Waiting"];
  /** @type {[string, string, Group[]][]} */
  const kinds = [["Partitions", "partition", partitions], ["Users", "user", users], ["Accounts", "account", accounts]];
  fill(byId("group-table"), ...kinds.filter(([, , groups]) => groups.length).map(([title, kind, groups]) => make(
    "tbody", {},
    make("tr", {}, make("th", { colspan: 2 }, title), ...headings.map((text) => make("th", { class: "number" }, text))),
    ...groups.map((group) => groupRow(kind, group, cluster)))));
}
