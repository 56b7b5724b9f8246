// What this browser remembers. Keys hold the site's path, so two servers behind one host name stay apart.

/** @typedef {"token" | "name" | "pace" | "muted" | "clockChosenIn"} Key */

const PREFIX = `duckhall.1:${new URL(".", location.href).pathname}:`;

/** Stands in for localStorage where the browser refuses it. @type {Map<Key, string>} */
const thisVisit = new Map();

/** @param {Key} key */
export function recall(key) {
  try {
    return localStorage.getItem(PREFIX + key) ?? thisVisit.get(key) ?? "";
  } catch {
    return thisVisit.get(key) ?? "";
  }
}

/**
 * @param {Key} key
 * @param {string} value
 */
export function remember(key, value) {
  thisVisit.set(key, value);
  try {
    localStorage.setItem(PREFIX + key, value);
  } catch {
    // It lasts until the page closes.
  }
}

/**
 * Be told when another tab changes a value.
 * @param {Key} key
 * @param {() => void} changed
 */
export function onSavedElsewhere(key, changed) {
  addEventListener("storage", (event) => event.key === PREFIX + key && changed());
}
