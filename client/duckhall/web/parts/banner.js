// The line across the top of the page that says what is wrong with the connection.

import { h } from "../dom.js";

/** @param {import("../main.js").Page} page */
export function banner({ connection: { state, error, obstacle } }) {
  if (state === "outdated") {
    const reload = h("button.button.small", { onclick: () => location.reload() }, "Reload");
    return h("p.banner", {}, `This page and the server no longer match. ${error}`, reload);
  }
  if (state === "offline" && obstacle) return h("p.banner", {}, obstacle);
  if (state === "offline") return h("p.banner", {}, `You are offline. Reconnecting… ${error}`);
  return error && h("p.banner", {}, `${error} Trying again…`);
}
