// The layout of a game, live or replayed: a status line over the board, with the texts beside or below.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { remember } from "../saved.js";
import { name } from "../seats.js";
import { chosenPace, SPEEDS } from "../stage.js";
import { select } from "./fields.js";
import { logPanel, movedIn, story } from "./moves.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */
/** @import { Move, Stage } from "../stage.js" */

/** A recap looks back no further. */
const RECAP_ROUNDS = 4;

/**
 * Who must decide, as a headline. It is empty if no one must.
 * @param {Stage} stage
 * @returns {Child}
 */
export function whoseTurn({ shown, turn }) {
  const seats = shown?.waiting?.seats ?? [];
  if (shown && turn !== undefined) return [name(shown.table, turn), "'s turn"];
  return seats.length > 1 && `Waiting for ${seats.length} players`;
}

/** That a seat has chosen in secret must not hide the news before it. @param {Move} move */
const isNews = (move) =>
  story(move).length > 0 && move.frame.events.some(({ type }) => type !== "played_secretly");

/** The last move, or the sentence of it that is being acted out. @param {Stage} stage */
function lastMove({ moves, busy }) {
  const last = moves.findLast(isNews);
  return h("p", { "aria-hidden": true }, last && story(last).slice(busy ? -1 : 0));
}

/** The viewer's last move and all since, or a round of moves for someone who only looks on. @param {Stage} stage */
function recap({ moves, shown }) {
  const seats = shown?.table.seats.length ?? 1;
  const recent = moves.slice(-RECAP_ROUNDS * seats);
  const own = recent.findLastIndex(({ frame }) => movedIn(frame, shown?.you?.seat));
  const news = recent.slice(own < 0 ? -seats : own).filter(isNews);
  const lines = news.map((move) => h("li", {}, story(move)));
  return h("div.recap", { role: "group", tabindex: 0, "aria-label": "Latest moves" }, h("ol", {}, lines));
}

/**
 * @param {Stage} stage
 * @param {{ seat?: number | null, headline: Child, yours?: boolean }} news
 * @param {Child[]} tools
 */
export function status(stage, { seat, headline, yours }, ...tools) {
  return h(
    "div.status",
    { class: [yours && "yours"] },
    seat != null && duck(seat),
    h(
      "div.news",
      {},
      h("h2", { "aria-live": "polite" }, headline),
      stage.recap ? recap(stage) : lastMove(stage),
    ),
    tools,
  );
}

/**
 * @param {Page} page
 * @param {Stage} stage
 * @param {Child} above
 * @param {Child} beside
 */
export function table(page, stage, above, beside) {
  /** @type {[string, string][]} */
  const paces = Object.keys(SPEEDS).map((pace) => [pace, pace]);
  const pace = select("Speed of moves", paces, chosenPace(), (pace) => {
    remember("pace", pace);
    page.redraw();
  });
  return h(
    "main.table",
    { class: [stage.busy && "busy"] },
    h("div.play", {}, above, stage.root),
    h("div.side", {}, logPanel(stage.moves), beside, pace),
  );
}
