// How a game ended, and what to do next.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { name, sentence } from "../seats.js";
import { dialogBody } from "./layout.js";
import { nextSteps } from "./rematch.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */
/** @import { Outcome, Table } from "../protocol.js" */
/** @import { Room } from "../room.js" */
/** @import { Move } from "../stage.js" */

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th"];

/**
 * @param {Table} table
 * @param {Outcome} outcome
 * @param {number} [you]
 * @returns {Child}
 */
export function verdict(table, { winners, places = [] }, you) {
  if (places.length === 0) return winners.length > 0 ? "The party wins!" : "The party is defeated";
  if (you !== undefined && winners.includes(you))
    return winners.length > 1 ? "You share the win!" : "You win!";
  const names = winners.map((seat, index) => [index > 0 && " and ", name(table, seat)]);
  return [names, winners.length > 1 ? " win" : " wins"];
}

/**
 * @param {Table} table
 * @param {Outcome} outcome
 */
function podium(table, { winners, places = [] }) {
  const seats = [...table.seats.keys()].sort((one, other) => places[one] - places[other] || one - other);
  const steps = seats.map((seat) => {
    const won = winners.includes(seat);
    return h(
      "li",
      { class: [won && "won"], style: { "--place": places[seat] ?? 4 } },
      duck(seat, { out: !won }),
      h("b.step", {}, PLACES[places[seat] - 1] ?? (won && "★")),
      name(table, seat),
    );
  });
  return h("ol.podium", { style: { "--top": places.length > 0 ? 1 : 4 } }, steps);
}

/**
 * Why the game ended, in the server's words. Where there are places, the podium says it all.
 * @param {Move[]} moves
 */
function reason(moves) {
  const last = moves.find(({ frame }) => frame.outcome)?.frame;
  if (!last || last.outcome?.places?.length) return null;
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
  return dialogBody(
    page,
    verdict(table, outcome, room.seat),
    reason(moves),
    podium(table, outcome),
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
