// The parts that screens are laid out with.

import { h } from "../dom.js";
import { duck } from "../duck.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */

/**
 * A link within the site. It loads no new page, unless it is opened in a new tab.
 * @param {Page} page
 * @param {string} selector
 * @param {string} query
 * @param {Child[]} children
 */
export function goTo(page, selector, query, ...children) {
  /** @param {MouseEvent} click */
  const onclick = (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    page.go(query);
  };
  return h(selector, { href: `./${query}`, onclick }, children);
}

/**
 * @param {Page} page
 * @param {Child} title
 * @param {Child[]} tools
 */
export const topBar = (page, title, ...tools) =>
  h(
    "header.top",
    {},
    goTo(page, "a.home", "", duck(3, { hat: false }), h("span", {}, "Duckhall")),
    h("h1", {}, title),
    h("div.tools", {}, tools),
  );

/**
 * A screen that shows one message.
 * @param {Page} page
 * @param {Child} picture
 * @param {string} title
 * @param {Child[]} content
 */
export const messageScreen = (page, picture, title, ...content) => ({
  title: `${title} · Duckhall`,
  body: [
    h("div.awning", {}),
    h(
      "main.message",
      {},
      h("div.panel.stack", {}, picture, h("h1", {}, title), content),
      goTo(page, "a.back", "", "Go to the hall"),
    ),
  ],
});

/** @param {Page} page */
export const loading = (page) => messageScreen(page, duck(0), "Paddling over…");

/**
 * @param {Page} page
 * @param {string} title
 * @param {string} cause
 * @param {Child} [remedy]
 */
export const errorScreen = (page, title, cause, remedy) =>
  messageScreen(page, duck(2, { out: true }), title, h("p", { role: "alert" }, cause), remedy);

/**
 * The inside of a dialog.
 * @param {Page} page
 * @param {Child} title
 * @param {Child[]} content
 */
export const dialogBody = (page, title, ...content) =>
  h(
    "div.panel.dialog-body",
    {},
    h(
      "div.heading",
      {},
      h("h2", { id: "dialog-title" }, title),
      h("button.button.small", { onclick: () => page.showDialog(undefined) }, "Close"),
    ),
    content,
  );

/**
 * A list that stays scrolled to its end, because its box is laid out in reverse.
 * @param {string} label
 * @param {Child[]} lines
 * @param {string} whenEmpty
 */
export const feed = (label, lines, whenEmpty) =>
  h(
    "div.feed",
    { role: "log", tabindex: 0, "aria-label": label },
    lines.length > 0 ? h("ol", {}, lines) : h("p.quiet", {}, whenEmpty),
  );

/**
 * What everyone must be told about a room whose seed was chosen.
 * @param {import("../protocol.js").Table} table
 */
export const seedWarning = (table, selector = "p.caution") =>
  table.seed_chosen && h(selector, {}, "The creator chose the seed, and can know every card.");

/**
 * Ask before doing something that is hard to undo.
 * @param {Page} page
 * @param {{ question: Child, detail: Child, yes: string }} words
 * @param {() => void} then
 */
export function confirm(page, { question, detail, yes }, then) {
  const onclick = () => {
    page.showDialog(undefined);
    then();
  };
  const button = h("button.button.primary", { onclick }, yes);
  page.showDialog(() => dialogBody(page, question, h("p", {}, detail), button));
}

/**
 * Words to type in a shell. A line breaks between them, and not at a flag's hyphens.
 * @param {string} text
 */
export function command(text) {
  const words = text.split(" ").map((word, index) => [index > 0 && " ", h("span", {}, word)]);
  return h("code.command", {}, words);
}
