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

/** @param {string} text */
const paragraphs = (text) => text.split("\n\n").map((paragraph) => h("dd", {}, paragraph));

/** @param {Entry[]} entries */
const glossary = (entries) =>
  h(
    "dl.glossary",
    {},
    entries.map(({ title, text }) => h("div", {}, h("dt", {}, title), paragraphs(text))),
  );

/**
 * @param {Page} page
 * @param {Guide} guide
 * @param {Options} options
 */
export function rulesButton(page, guide, options = {}) {
  const cards = [...cardsOf(guide, options).values()];
  const rules = () =>
    dialogBody(
      page,
      `How to play ${guide.title}`,
      h(
        "div.scroll.stack",
        { tabindex: 0, role: "region", "aria-label": "Rules" },
        guide.rules.length > 0 ? glossary(guide.rules) : h("p", {}, "This game's author wrote no rules."),
        cards.length > 0 && [h("h3", {}, "The cards"), glossary(cards)],
      ),
    );
  return h("button.button.small", { onclick: () => page.showDialog(rules) }, "Rules");
}
