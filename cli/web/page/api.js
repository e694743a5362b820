// Asking the server.

const PATIENCE_MS = 15000;

/** The server answered, and said no. */
export class Refusal extends Error {}

/**
 * @template {keyof Replies} Path
 * @param {Path} path
 * @param {Record<string, string | number>} parameters
 * @param {string | number} operand for a path that ends in /
 * @returns {Promise<Replies[Path]>}
 */
export async function get(path, parameters = {}, operand = "") {
  const query = new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)]));
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const response = await fetch(`api/${path}${encodeURIComponent(operand)}?${query}`, { signal: giveUp.signal });
    const reply = await response.json();
    if (!response.ok) {
      throw new Refusal(reply.error);
    }
    return reply;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Makes a function that loads and shows. What a later call has overtaken is not shown.
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => void} show
 * @param {(cause: string) => void} showRefusal
 */
export function refresher(load, show, showRefusal) {
  let latest = 0;
  return async () => {
    const mine = ++latest;
    try {
      const data = await load();
      if (mine === latest) {
        show(data);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      if (mine === latest) {
        showRefusal(error.message);
      }
    }
  };
}
