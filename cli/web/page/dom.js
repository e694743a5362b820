// Building the page. Text only ever becomes text nodes and attribute values, so users' words cannot become markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The content security policy forbids the attribute `style`, and allows the property.
 * @param {HTMLElement} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
  if (name === "style") {
    element.style.cssText = value;
  } else {
    element.setAttribute(name, value);
  }
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | false>} attributes those that are false are left out
 * @param {Content[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) {
      setAttribute(element, name, String(value));
    }
  }
  element.append(...children);
  return element;
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames().filter((had) => !fresh.hasAttribute(had))) {
    old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) {
      setAttribute(old, name, value);
    }
  }
}

/**
 * Makes `parent` hold the like of `children`. What has not changed is left alone, so focus and selections last.
 * @param {Node} parent
 * @param {Content[]} children
 */
export function fill(parent, ...children) {
  const olds = [...parent.childNodes];
  children.forEach((child, index) => {
    const fresh = typeof child === "string" ? document.createTextNode(child) : child;
    const old = olds[index];
    if (!old) {
      parent.appendChild(fresh);
    } else if (old instanceof HTMLElement && fresh instanceof HTMLElement && old.tagName === fresh.tagName) {
      copyAttributes(old, fresh);
      fill(old, ...fresh.childNodes);
    } else if (!old.isEqualNode(fresh)) {
      old.replaceWith(fresh);
    }
  });
  olds.slice(children.length).forEach((old) => old.remove());
}

/**
 * Calls `act` for each click on or in an element under `root` that has the attribute data-NAME, with its value.
 * @param {HTMLElement} root
 * @param {string} name
 * @param {(value: string) => void} act
 */
export function onClick(root, name, act) {
  root.addEventListener("click", ({ target }) => {
    const clicked = target instanceof Element && target.closest(`button, [data-${name}]`);
    if (clicked && clicked.hasAttribute(`data-${name}`)) {
      act(String(clicked.getAttribute(`data-${name}`)));
    }
  });
}

/**
 * A row of buttons of which one is pressed, at first the first.
 * @param {HTMLElement} root
 * @param {string[]} labels
 * @param {(index: number) => void} choose
 */
export function tabs(root, labels, choose) {
  const press = (/** @type {number} */ pressed) => fill(root, ...labels.map((label, index) =>
    make("button", { "data-tab": index, "aria-pressed": String(index === pressed) }, label)));
  press(0);
  onClick(root, "tab", (index) => {
    press(Number(index));
    choose(Number(index));
  });
}

/**
 * Buttons with data-offset, if there is more than one page.
 * @param {HTMLElement} root
 * @param {Page} page
 * @param {number} size
 */
export function showPager(root, { offset, total }, size) {
  /** @type {(to: number, label: string, sign: string) => HTMLElement} */
  const button = (to, label, sign) =>
    make("button", { "data-offset": to, "aria-label": label, disabled: (to < 0 || to >= total) && "" }, sign);
  const [first, last, all] = [offset + 1, Math.min(total, offset + size), total].map((count) => count.toLocaleString());
  root.hidden = total <= size;
  fill(root, `${first}–${last} of ${all} `, button(offset - size, "Previous page", "‹"),
    button(offset + size, "Next page", "›"));
}

/**
 * The offset of the last page, for when a listing has shrunk under a later one.
 * @param {Page} page
 * @param {number} size
 */
export function lastOffset({ total }, size) {
  return Math.max(0, Math.ceil(total / size) - 1) * size;
}

/** @param {string} name of a colour in style.css */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
