// A game as the hall offers it, with each way to start one.

import { posterOf } from "../boards.js";
import { randomKey } from "../connection.js";
import { h } from "../dom.js";
import { hasLadder } from "../ladder.js";
import { goTo } from "./layout.js";
import { rulesButton } from "./rules.js";

/** @import { Ask } from "../connection.js" */
/** @import { Page } from "../main.js" */
/** @import { Create, Guide } from "../protocol.js" */

/**
 * @param {Page} page
 * @param {Guide} guide
 * @param {(request: Ask) => void} sit Sends a request for a seat, and opens its room.
 */
export function gameCard(page, guide, sit) {
  const { id: game, usual_seats, min_seats, max_seats } = guide;
  /** @param {Partial<Create>} table */
  const create = (table) => () => sit({ ...table, type: "create", game, key: randomKey() });
  const seats = Math.min(Math.max(usual_seats, 2), max_seats);
  const bots = Array(seats - 1).fill(""); // the server seats the game's usual bot
  const range = min_seats === max_seats ? min_seats : `${min_seats} to ${max_seats}`;
  return h(
    "section.panel.game",
    { "aria-label": guide.title },
    h("img", { src: posterOf(guide), alt: "", width: 400, height: 180 }),
    h(
      "div.heading",
      {},
      h("h2", {}, guide.title),
      hasLadder(guide) && goTo(page, "a.button.small", `?ladder=${game}`, "Ladder"),
      rulesButton(page, guide),
    ),
    h("p", {}, guide.blurb, h("span.quiet", {}, ` For ${range} player${max_seats > 1 ? "s" : ""}.`)),
    h(
      "div.starts",
      {},
      max_seats > 1 &&
        h("button.button.primary", { onclick: create({ bots, turn_seconds: 0 }) }, "Play with bots"),
      min_seats === 1 &&
        h("button.button.alone", { onclick: create({ seats: 1, turn_seconds: 0 }) }, "Play alone"),
      h("button.button", { onclick: create({ seats: max_seats, manual_start: true }) }, "Make a room"),
      max_seats > 1 &&
        h("button.button", { onclick: () => sit({ type: "quick", game, key: randomKey() }) }, "Quick match"),
    ),
  );
}
