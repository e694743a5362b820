// Numbers, times and colours, as the page shows them.

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** @param {number} number */
export function count(number) {
  return number.toLocaleString();
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} megabytes */
export function memory(megabytes) {
  const units = ["MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, megabytes)) / 10));
  const number = megabytes / 1024 ** power;
  return `${number.toLocaleString(undefined, { maximumFractionDigits: number < 100 ? 1 : 0 })} ${units[power]}`;
}

/**
 * @param {keyof Resources} resource
 * @param {number} number
 */
export function amount(resource, number) {
  return resource === "memory_mb" ? memory(number) : count(number);
}

/** @param {Resources} size */
export function resources({ cpus, memory_mb, gpus }) {
  const parts = [cpus && plural(cpus, "CPU"), memory_mb && memory(memory_mb), gpus && plural(gpus, "GPU")];
  return parts.filter(Boolean).join(", ");
}

/**
 * As squeue: 5:00, 1:30:00, 2-00:00:00.
 * @param {number} milliseconds
 */
export function duration(milliseconds) {
  const length = Math.max(0, milliseconds);
  const clock = new Date(length).toISOString().slice(11, 19);
  return length >= DAY_MS ? `${Math.floor(length / DAY_MS)}-${clock}` : clock.replace(/^0(0:0?)?/, "");
}

/** @param {Job} job */
export function timeLimit({ time_limit_minutes }) {
  return time_limit_minutes < 0 ? "none" : duration(time_limit_minutes * MINUTE_MS);
}

/**
 * @param {number} timeMs
 * @param {boolean} withSeconds
 */
export function timeOfDay(timeMs, withSeconds) {
  return new Date(timeMs).toTimeString().slice(0, withSeconds ? 8 : 5);
}

/** @param {number} timeMs */
export function day(timeMs) {
  return new Date(timeMs).toLocaleDateString(undefined, { month: "short", day: "numeric" });
}

/**
 * With the day, unless that is today. Empty for 0.
 * @param {number} timeMs
 */
export function moment(timeMs) {
  const today = new Date(timeMs).toDateString() === new Date().toDateString();
  return timeMs ? `${today ? "" : `${day(timeMs)}, `}${timeOfDay(timeMs, today)}` : "";
}

/**
 * NODE_FAIL becomes "Node fail".
 * @param {string} state
 */
export function stateWord(state) {
  return state.charAt(0).toUpperCase() + state.slice(1).toLowerCase().replace(/_/g, " ");
}

/**
 * The tasks of an array are shades of one hue. Neighbouring ids lie the golden angle apart.
 * @param {number} id
 * @param {number} familyId the array's id, or 0 or `id` for a plain job
 * @param {number} opacity
 */
export function jobColour(id, familyId, opacity = 1) {
  const family = familyId || id;
  return `hsla(${Math.round((family * 137.508 + 75) % 360)}, 55%, ${[54, 45, 63][(id - family) % 3]}%, ${opacity})`;
}

/** The browser's time zone, as in -0500. */
export function utcOffset() {
  const westMinutes = new Date().getTimezoneOffset();
  const digits = 100 * Math.floor(Math.abs(westMinutes) / 60) + Math.abs(westMinutes) % 60;
  return (westMinutes > 0 ? "-" : "+") + String(digits).padStart(4, "0");
}
