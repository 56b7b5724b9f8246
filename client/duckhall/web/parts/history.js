// The player's finished games, and their record in each game.

import { h } from "../dom.js";
import { guideOf, takenSeats } from "../seats.js";
import { goTo, seedWarning } from "./layout.js";
import { isDraw, ordinal } from "./result.js";

/** @import { Page } from "../main.js" */
/** @import { Guide, Ok } from "../protocol.js" */
/** @typedef {NonNullable<Ok["games"]>[number]} Finished */

const FIRST_SHOWN = 5;
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * How the game went for one seat.
 * @param {Finished} game
 * @param {number} seat
 * @param {Guide | undefined} guide
 */
function resultOf({ table, outcome, forfeited }, seat, guide) {
  const { winners, places = [] } = outcome;
  if (forfeited) return "Forfeited";
  if (winners.includes(seat)) return "Won";
  if (isDraw(guide, table, outcome) && (places[seat] ?? 1) === 1) return "Drawn";
  return places.length > 2 && !guide?.cooperative ? `${ordinal(places[seat])} of ${places.length}` : "Lost";
}

export class History {
  /** @type {Finished[]} */
  #games = [];
  /** @type {NonNullable<Ok["records"]>} */
  #records = [];
  /** Where the next page starts, if there is one. @type {Ok["more"]} */
  #more;
  #expanded = false;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /** Fetch the newest games, unless the player is reading further back. */
  async refresh() {
    if (this.#expanded) return;
    const { games = [], records = [], more } = await this.#page.connection.ask({ type: "history" });
    if (!this.#expanded) [this.#games, this.#records, this.#more] = [games, records, more];
  }

  panel() {
    if (this.#games.length === 0) return null;
    const shown = this.#expanded ? this.#games : this.#games.slice(0, FIRST_SHOWN);
    const showMore = () => this.#page.attempt(this.#showMore());
    return h(
      "section.panel.stack.history",
      { "aria-label": "Your finished games", tabindex: -1 },
      h("h2", {}, "Your finished games"),
      h(
        "dl.glossary.records",
        {},
        this.#records.map((record) => this.#record(record)),
      ),
      h(
        "ul",
        {},
        shown.map((game) => this.#row(game)),
      ),
      (this.#more || shown.length < this.#games.length) &&
        h("button.button.small", { onclick: showMore }, "Show older games"),
    );
  }

  async #showMore() {
    const before = this.#more;
    if (this.#expanded || this.#games.length <= FIRST_SHOWN) {
      this.#expanded = true;
      const { games = [], more } = await this.#page.connection.ask({ type: "history", before });
      if (before === this.#more) [this.#games, this.#more] = [[...this.#games, ...games], more]; // once a page
    }
    this.#expanded = true;
    this.#page.redraw();
  }

  /** @param {NonNullable<Ok["records"]>[number]} record */
  #record({ game, played, won, rating, rank }) {
    const standing = rating != null && [
      " · ",
      goTo(this.#page, "a", `?ladder=${game}`, `rated ${rating}`, rank && `, ${ordinal(rank)}`),
    ];
    const title = guideOf(this.#page, { game })?.title ?? game;
    return h("div", {}, h("dt", {}, title), h("dd", {}, `Won ${won} of ${played}`, standing));
  }

  /** @param {Finished} game */
  #row(game) {
    const { room, table, ended, rating_change } = game;
    const guide = guideOf(this.#page, table);
    const seat = table.seats.findIndex(({ player }) => player === this.#page.connection.player);
    const result = resultOf(game, seat, guide);
    const change =
      rating_change != null && ` · rating ${rating_change < 0 ? "−" : "+"}${Math.abs(rating_change)}`;
    return h(
      "li",
      { key: room },
      h("b.result", { class: [result === "Won" && "won"] }, result),
      h(
        "div",
        {},
        h("b", {}, guide?.title ?? table.game),
        h("p.quiet", {}, takenSeats(table)),
        h("p.quiet", {}, ended ? dateFormat.format(ended) : null, change),
        seedWarning(table, "small.seed"),
      ),
      goTo(this.#page, "a.button.small", `?replay=${room}`, "Replay"),
    );
  }
}
