// A game's rules and cards, in the server's words.

import { h } from "../dom.js";
import { dialogBody } from "./layout.js";

/** @import { Page } from "../main.js" */
/** @import { Entry, Guide, Options } from "../protocol.js" */

/**
 * The cards as they read with these options: `card/setting` replaces `card` while that setting is on.
 * @param {Guide} guide
 * @param {Options} options
 * @returns {Map<string, Entry>}
 */
export function cardsOf(guide, options) {
  const cards = new Map();
  for (const entry of guide.cards) {
    const [card, setting] = entry.id.split("/");
    if (setting ? Reflect.get(options, setting) : !cards.has(card)) cards.set(card, entry);
  }
  return cards;
}

/** @param {Entry[]} entries */
const glossary = (entries) =>
  h(
    "dl.glossary",
    {},
    entries.map(({ title, text }) => h("div", {}, h("dt", {}, title), h("dd", {}, text))),
  );

/**
 * @param {Page} page
 * @param {Guide} guide
 * @param {Options} options
 */
export function rulesButton(page, guide, options = {}) {
  const rules = () =>
    dialogBody(
      page,
      `How to play ${guide.title}`,
      h(
        "div.scroll.stack",
        { tabindex: 0, role: "region", "aria-label": "Rules" },
        glossary(guide.rules),
        h("h3", {}, "The cards"),
        glossary([...cardsOf(guide, options).values()]),
      ),
    );
  return h("button.button.small", { onclick: () => page.showDialog(rules) }, "Rules");
}
