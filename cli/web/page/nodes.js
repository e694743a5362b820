// Each node as a tile of its cores, coloured by job.
import { get, refresher } from "./api.js";
import { byId, fill, lastOffset, make, onClick, showPager, themeColour } from "./dom.js";
import { amount, jobColour, resources } from "./format.js";

const PAGE_SIZE = 1000;
/** @type {[string, number][]} A class of style.css, and the most nodes for which it is used. */
const TILE_SIZES = [["large", 24], ["medium", 100], ["small", 300], ["tiny", Infinity]];
const TROUBLED = "!"; // which no partition is named
const FADED = 0.15;
export const OUT_OF_SERVICE = ["down", "drained", "draining", "fail", "failing", "maint", "unknown"];

/** @param {BriefNode} node */
export function nodeState({ state, responding }) {
  return responding ? state : `${state}, not responding`;
}

/**
 * @param {BriefNode} node
 * @param {keyof Resources} resource
 */
export function nodeUse({ held, capacity }, resource) {
  return capacity[resource] ? `${amount(resource, held[resource])} of ${amount(resource, capacity[resource])}` : "";
}

/**
 * The name of the colour that marks a node which takes no jobs.
 * @param {BriefNode} node
 */
function alarmOf({ state, responding }) {
  if (state === "down" || !responding) {
    return "bad";
  }
  return OUT_OF_SERVICE.includes(state) ? "waiting" : "";
}

/**
 * Cells as near to square as may be, in full rows if the count allows.
 * @param {number} cpus
 * @param {number} width
 * @param {number} height
 */
function gridOf(cpus, width, height) {
  const ideal = Math.max(1, Math.min(cpus, Math.round(Math.sqrt((cpus * height) / width))));
  const rows = [ideal, ideal - 1, ideal + 1].find((some) => some > ideal / 2 && cpus % some === 0) || ideal;
  const columns = Math.ceil(cpus / rows);
  return { columns, cellWidth: width / columns, cellHeight: height / rows };
}

/**
 * The parts of a tile, in the canvas's pixels: the cores, and under them a bar for memory and one for GPUs.
 * @param {Tile} tile
 * @param {HTMLCanvasElement} canvas
 */
function layoutOf({ capacity }, { width, height }) {
  const barHeight = width > 50 * devicePixelRatio ? Math.round(5 * devicePixelRatio) : 0;
  const coresHeight = height - barHeight * (capacity.gpus ? 2 : 1);
  return { barHeight, coresHeight, ...gridOf(capacity.cpus, width, coresHeight) };
}

/**
 * One for each CPU. Jobs that PrivateData hides are grey, and take the first CPUs that are left.
 * @param {Tile} tile
 * @param {Record<string, string>} colours
 */
function cellColours(tile, colours) {
  const cells = new Array(tile.capacity.cpus).fill("");
  let hidden = tile.held.cpus;
  for (const [first, length, id, family, found] of tile.runs) {
    cells.fill(jobColour(id, family, found ? 1 : FADED), first, first + length);
    hidden -= length;
  }
  const free = alarmOf(tile) ? `${colours[alarmOf(tile)]}30` : colours.free;
  return cells.map((colour) => colour || (hidden-- > 0 ? colours.faint : free));
}

/**
 * @param {Tile} tile
 * @param {HTMLCanvasElement} canvas
 * @param {Record<string, string>} colours
 */
function draw(tile, canvas, colours) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { columns, cellWidth, cellHeight, barHeight, coresHeight } = layoutOf(tile, canvas);
  const gap = Math.min(cellWidth, cellHeight) < 5 * devicePixelRatio ? 0 : Math.round(devicePixelRatio);
  /** @type {(colour: string, x: number, y: number, width: number, height: number) => void} */
  const box = (colour, x, y, width, height) => {
    const [left, top, right, bottom] = [x, y, x + width, y + height].map(Math.round);
    pen.fillStyle = colour;
    pen.fillRect(left, top, right - left - gap, bottom - top - gap);
  };
  cellColours(tile, colours).forEach((colour, cpu) =>
    box(colour, (cpu % columns) * cellWidth, Math.floor(cpu / columns) * cellHeight, cellWidth, cellHeight));
  if (barHeight) {
    const [top, thickness] = [coresHeight + barHeight * 0.4, barHeight * 0.6 + gap];
    const { held, capacity } = tile;
    box(colours.free, 0, top, canvas.width, thickness);
    if (held.memory_mb) {
      box(colours.memory, 0, top, gap + 1 + (canvas.width * held.memory_mb) / capacity.memory_mb, thickness);
    }
    for (let gpu = 0, step = canvas.width / capacity.gpus; gpu < capacity.gpus; gpu++) {
      box(gpu < held.gpus ? colours.gpu : colours.free, gpu * step, top + barHeight, step - 1, thickness);
    }
  }
}

/** @param {Tile} tile */
function tileElement(tile) {
  const label = `${tile.name}: ${nodeState(tile)}, ${nodeUse(tile, "cpus")} CPUs`;
  return make("button", { class: `tile ${alarmOf(tile)}`, "data-node": tile.name, "aria-label": label },
    make("span", { class: "node-state" }, tile.responding ? tile.state : `${tile.state}*`),
    make("span", { class: "name" }, tile.name), make("canvas", {}));
}

/**
 * Tells of the node and the job under the pointer.
 * @param {HTMLElement} root
 * @param {WeakMap<Element, Tile>} tiles by their canvases
 */
function offerTips(root, tiles) {
  const tip = byId("tip");
  const jobLine = make("div", {});
  let jobId = 0;
  const describeJob = refresher(() => get("jobs/", {}, jobId),
    (job) => fill(jobLine, jobId ? `Job ${job.label} ${job.name}, of ${job.user}: ${resources(job.size)}` : ""),
    () => fill(jobLine));
  const nodeLines = make("div", {});
  tip.append(nodeLines, jobLine);
  root.addEventListener("mouseleave", () => (tip.hidden = true));
  root.addEventListener("click", () => (tip.hidden = true));
  root.addEventListener("mousemove", ({ target, clientX, clientY }) => {
    const button = target instanceof Element && target.closest(".tile");
    const canvas = button && button.querySelector("canvas");
    const tile = canvas && tiles.get(canvas);
    tip.hidden = !tile;
    if (!canvas || !tile) {
      return;
    }
    const { left, top } = canvas.getBoundingClientRect();
    const { columns, cellWidth, cellHeight } = layoutOf(tile, canvas);
    const column = Math.min(columns - 1, Math.max(0, Math.floor(((clientX - left) * devicePixelRatio) / cellWidth)));
    const cpu = Math.floor(((clientY - top) * devicePixelRatio) / cellHeight) * columns + column;
    const [, , id] = tile.runs.find(([first, length]) => cpu >= first && cpu < first + length) || [0, 0, 0];
    fill(nodeLines, make("b", {}, tile.name), ` ${nodeState(tile)}, ${nodeUse(tile, "cpus")} CPUs`,
      make("div", {}, tile.reason));
    if (id !== jobId) {
      jobId = id;
      fill(jobLine, id ? "…" : "");
      if (id) {
        describeJob();
      }
    }
    tip.style.left = `${Math.min(clientX + 12, document.documentElement.clientWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${clientY + 18}px`;
  });
}

/** @param {() => string} search */
export function nodesPanel(search) {
  const root = byId("tiles");
  const choice = /** @type {HTMLSelectElement} */ (byId("nodes-choice"));
  /** @type {WeakMap<Element, Tile>} */
  const tilesByCanvas = new WeakMap();
  /** @type {string[]} What each element shows, so that only the changed are drawn again. */
  const drawn = [];
  let offset = 0;

  /** @param {Tile[]} tiles */
  function showTiles(tiles) {
    while (root.children.length > tiles.length) {
      root.children[tiles.length].remove();
    }
    root.append(...tiles.slice(root.children.length).map(tileElement));
    drawn.length = Math.min(drawn.length, tiles.length);
    const sample = root.querySelector("canvas");
    const size = sample ? [sample.clientWidth, sample.clientHeight].map((side) => side * devicePixelRatio) : [];
    const colours = Object.fromEntries(
      ["free", "faint", "memory", "gpu", "bad", "waiting"].map((name) => [name, themeColour(name)]));
    tiles.forEach((tile, index) => {
      const picture = JSON.stringify([tile, size, colours.free]);
      if (picture !== drawn[index]) {
        const element = tileElement(tile);
        const canvas = /** @type {HTMLCanvasElement} */ (element.lastElementChild);
        [canvas.width, canvas.height] = size.map(Math.round);
        draw(tile, canvas, colours);
        root.children[index].replaceWith(element);
        tilesByCanvas.set(canvas, tile);
        drawn[index] = picture;
      }
    });
  }

  /** @param {Replies["tiles"]} page */
  function show(page) {
    if (page.offset > lastOffset(page, PAGE_SIZE)) {
      turnTo(lastOffset(page, PAGE_SIZE));
      return;
    }
    const [size] = TILE_SIZES.find(([, most]) => page.total <= most) || [""];
    root.className = size;
    showTiles(page.tiles);
    showPager(byId("nodes-pager"), page, PAGE_SIZE);
    const bars = ["large", "medium"].includes(size) ? " The bars under them are memory and GPUs in use." : "";
    fill(byId("nodes-note"), page.total ? `A cell for each CPU, coloured by job.${bars}` : "There are no such nodes.");
  }

  const refresh = refresher(
    () => get("tiles", {
      q: search(),
      offset,
      limit: PAGE_SIZE,
      ...(choice.value === TROUBLED ? { show: "troubled" } : { partition: choice.value }),
    }),
    show,
    (cause) => fill(byId("nodes-note"), cause));

  /** @param {number} to */
  function turnTo(to) {
    offset = to;
    refresh();
  }

  /** @param {Partition[]} partitions */
  function offer(partitions) {
    const chosen = choice.value;
    const options = [["", "All nodes"], [TROUBLED, "Out of service"], ...partitions.map(({ name }) => [name, name])];
    fill(choice, ...options.map(([value, label]) => make("option", { value }, label)));
    choice.value = options.some(([value]) => value === chosen) ? chosen : "";
  }

  offerTips(root, tilesByCanvas);
  onClick(byId("nodes-pager"), "offset", (to) => turnTo(Number(to)));
  choice.addEventListener("change", () => turnTo(0));
  return { refresh, offer };
}
