// How a game ended, and what to do next.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { name, sentence } from "../seats.js";
import { dialogBody } from "./layout.js";
import { nextSteps } from "./rematch.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */
/** @import { Guide, Outcome, Table } from "../protocol.js" */
/** @import { Room } from "../room.js" */
/** @import { Move } from "../stage.js" */

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };

/** @param {number} place */
export const ordinal = (place) => `${place}${SUFFIXES[ORDINALS.select(place)]}`;

/** @type {(guide: Guide | undefined, table: Table, outcome: Outcome) => boolean} */
export const isDraw = (guide, table, { winners }) =>
  !guide?.cooperative && winners.length === 0 && table.seats.length > 1;

/**
 * @param {Guide | undefined} guide
 * @param {Table} table
 * @param {Outcome} outcome
 * @param {number} [you]
 * @returns {Child}
 */
export function verdict(guide, table, outcome, you) {
  const { winners } = outcome;
  if (guide?.cooperative) return winners.length > 0 ? "The party wins!" : "The party is defeated";
  if (winners.length === 0) return isDraw(guide, table, outcome) ? "A draw" : "The game is lost";
  if (you !== undefined && winners.includes(you))
    return winners.length > 1 ? "You share the win!" : "You win!";
  const names = winners.map((seat, index) => [index > 0 && " and ", name(table, seat)]);
  return [names, winners.length > 1 ? " win" : " wins"];
}

/**
 * @param {Table} table
 * @param {Outcome} outcome
 * @param {boolean} drawn
 */
function podium(table, { winners, places = [], scores = [] }, drawn) {
  const seats = [...table.seats.keys()].sort((one, other) => places[one] - places[other] || one - other);
  const steps = seats.map((seat) => {
    const won = winners.includes(seat);
    const drew = drawn && (places[seat] ?? 1) === 1;
    return h(
      "li",
      { class: [won && "won"], style: { "--place": Math.min(places[seat] ?? 4, 6) } },
      duck(seat, { out: !won && !drew }),
      h("b.step", {}, places[seat] ? ordinal(places[seat]) : won && "★"),
      name(table, seat),
      seat in scores && h("span.score", {}, `Score ${scores[seat]}`),
    );
  });
  return h("ol.podium", { style: { "--top": places.length > 0 ? 1 : 4 } }, steps);
}

/**
 * Why a party won or lost, in the server's words.
 * @param {Move[]} moves
 */
function reason(moves) {
  const last = moves.find(({ frame }) => frame.outcome)?.frame;
  if (!last) return null;
  const words = last.words?.[last.events.findIndex(({ type }) => type === "ended")];
  return words && h("p.reason", {}, sentence(last.table, words));
}

/**
 * @param {Page} page
 * @param {Room} room
 * @param {Move[]} moves
 */
export function result(page, room, moves) {
  const { table, outcome } = room.latest ?? {};
  if (!table || !outcome) return null;
  const guide = page.guides.find(({ id }) => id === table.game);
  return dialogBody(
    page,
    verdict(guide, table, outcome, room.seat),
    guide?.cooperative && reason(moves),
    podium(table, outcome, isDraw(guide, table, outcome)),
    nextSteps(page, room),
    h(
      "details.quiet",
      {},
      h("summary", {}, "Was it fair?"),
      table.seed_chosen
        ? "The room's creator chose the seed, and so could know every card and die. "
        : "Every card and die came from a seed that was fixed before play. ",
      ["The seed was ", h("code", {}, outcome.seed), ". Its SHA-256, announced at the start, is "],
      [h("code", {}, table.seed_hash), "."],
    ),
  );
}
