// The game so far, in words.

import { h } from "../dom.js";
import { sentence } from "../seats.js";
import { feed } from "./layout.js";

/** @import { Child } from "../dom.js" */
/** @import { Move } from "../stage.js" */

const LOG_MOVES = 300;

/** Finished moves never change, and an unchanged vnode costs nothing to draw. @type {WeakMap<Move, Child>} */
const written = new WeakMap();

/** @type {(frame: Move["frame"], seat: number | undefined) => boolean} */
export const movedIn = ({ events }, seat) =>
  events.some((event) => event.type === "played" && event.seat === seat);

/**
 * What has been shown of a move, in words.
 * @param {Move} move
 */
export function story({ frame, told }) {
  const words = (frame.words ?? []).slice(0, told).filter(Boolean);
  const mover = frame.table.seats[frame.events.find((event) => event.type === "played")?.seat ?? -1];
  if (frame.timed_out) words.unshift("Time ran out, so a bot moves.");
  else if (mover?.bot && mover.player && words.length > 0) words[0] += " (A bot stands in.)";
  return words.map((one) => [sentence(frame.table, one), " "]);
}

/** @param {Move} move */
function entry(move) {
  if (written.has(move)) return written.get(move);
  const [first, ...rest] = story(move);
  const vnode = first && h("li", { key: move.frame.seq }, first, h("span.quiet", {}, rest));
  if (move.told === Infinity) written.set(move, vnode);
  return vnode;
}

/** @param {Move[]} moves */
export const logPanel = (moves) =>
  h(
    "section.panel.log",
    {},
    h("h2", {}, "The story so far"),
    feed("Moves", moves.slice(-LOG_MOVES).map(entry), "Nothing has happened yet."),
  );
