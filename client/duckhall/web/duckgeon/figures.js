// Ducks and Beasties, and the words for them.

import { h } from "../dom.js";
import { nameOf } from "../seats.js";
import { icon, seatOf } from "./art.js";

/** @import { DuckgeonView, Entry } from "../protocol.js" */
/** @import { Figure } from "./art.js" */
/** @import { State } from "./board.js" */

export const STATS = { quack: "Quack", fatty: "Fatty", peanut_brain: "Peanut Brain" };

/** @type {(number: number, one: string, many?: string) => string} */
export const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

/** @param {number} chance */
export const percent = (chance) =>
  `${chance > 0 && chance < 1 ? Math.min(99, Math.max(1, Math.round(chance * 100))) : chance * 100}%`;

/** @param {DuckgeonView} view */
export const lootTerms = ({ price, loot_cap }) =>
  `Once the Room is clear, each ${price} that the pool rolls buys a Funkard, up to ${loot_cap}.`;

/** @type {(entries: Entry[] | undefined, id?: string) => Entry} */
export const entry = (entries, id = "") =>
  entries?.find((one) => one.id === id) ?? { id, title: id, text: "" };

/** @type {(state: State) => Figure[]} */
export const figures = ({ view }) => [...view.ducks, ...(view.beasties ?? [])];

/** @type {(state: State, who?: string) => Figure | undefined} */
export const figureOf = (state, who) => figures(state).find(({ id }) => id === who);

/** @type {(state: State, figure: Figure) => string} */
export const called = ({ scene }, figure) =>
  "breed" in figure ? figure.id : nameOf(scene.table, seatOf(figure.id));

/** Its Class or its breed. @type {(state: State, figure: Figure) => Entry} */
export const kindOf = ({ scene: { guide }, view }, figure) =>
  "breed" in figure
    ? entry([...(view.room?.notes ?? []), ...(guide.beasties ?? [])], figure.breed)
    : entry(guide.classes, figure.duck_class);

/** What is unusual about a figure now. @param {Figure} figure */
export function condition(figure) {
  if (figure.asleep) return "Asleep";
  if ("breed" in figure) {
    if (!figure.fatty) return "Fallen, and may rise";
    return figure.lives && figure.lives > 1 ? `${figure.lives} lives` : "";
  }
  if (figure.dead) return "Dead";
  if (figure.down) return `Down: ${count(figure.down, "turn")} to live`;
  return figure.geese ? count(figure.geese, "goose die", "goose dice") : "";
}

/** @type {(figure: Figure, full?: boolean) => import("../dom.js").VNode} */
export function health({ fatty = 0, max_fatty = 1 }, full) {
  const props = { class: [fatty * 3 <= max_fatty && "low"], style: { "--left": fatty / max_fatty } };
  return h("span.health", props, fatty, full && `/${max_fatty}`);
}

/** Quack, Fatty, Peanut Brain, and armour if there is any. @param {(string | number | undefined)[]} values */
export function stats(...values) {
  const cells = Object.entries({ ...STATS, armour: "Armour" }).map(
    ([id, title], index) =>
      values[index] !== undefined &&
      h("span", {}, h("b", {}, icon(id), values[index]), h("small", {}, title)),
  );
  return h("span.stats", {}, cells);
}
