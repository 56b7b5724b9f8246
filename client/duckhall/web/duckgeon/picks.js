// The two decisions that are made from a spread of cards: a Class, and a share of the loot.

import { h } from "../dom.js";
import { name } from "../seats.js";
import { adventurer, cardIcon } from "./art.js";
import { entry, stats } from "./figures.js";

/** @import { Child } from "../dom.js" */
/** @import { Action, Entry } from "../protocol.js" */
/** @import { Handlers, State } from "./board.js" */

/** The guide gives a Class's stats in the middle of its text. */
const STATS = / Quack (\d+), Fatty (\d+), Peanut Brain (\d+)\. /;

/** @type {(handlers: Handlers, about: Entry, picture: Child, action?: Action) => Child} */
function pick(handlers, { title, text, kind }, picture, action) {
  const [words, quack, fatty, brain, kit] = text.split(STATS);
  const details = kit && [stats(quack, fatty, brain), h("span.quiet", {}, kit)];
  const props = {
    class: [kind, action && "ready"],
    "aria-disabled": !action,
    onclick: () => action && handlers.act(action),
  };
  return h(
    "button.pick",
    props,
    h("span.picture", {}, picture),
    h("b", {}, title),
    h("span", {}, words),
    details,
  );
}

/** @type {(state: State, handlers: Handlers) => Child} */
export function classes({ scene, view, choice }, handlers) {
  const seat = scene.you?.seat ?? view.turn;
  const cards = scene.guide.classes?.map((about) => {
    const play = choice?.plays.find(({ action }) => "duck_class" in action && action.duck_class === about.id);
    return pick(handlers, about, adventurer(seat, about.id), play?.action);
  });
  return h(
    "div.class-picks",
    {},
    h("h3", {}, choice ? "Pick your Class" : [name(scene.table, view.turn), " is picking a Class"]),
    h("p.quiet", {}, h("b", {}, view.quest, ". "), entry(scene.guide.rules, "goal").text),
    h("div.picks", {}, cards),
    h(
      "p.quiet",
      {},
      "Quack is for fighting, Fatty is your health, and Peanut Brain is for Zappies, the spells.",
    ),
  );
}

/** @type {(state: State, handlers: Handlers) => Child} */
export function loot({ scene, view, choice }, handlers) {
  const cards = view.offer?.map((card) => {
    const about = entry(scene.guide.cards, card);
    return pick(handlers, about, cardIcon(about), choice?.withTile(card, "")?.action);
  });
  return h(
    "div.loot-picks",
    {},
    h("h3", {}, choice ? "Pick a Funkard to keep" : [name(scene.table, view.turn), " is picking a Funkard"]),
    h("p.quiet", {}, `The loot buys ${view.picks} more. The party picks in turn.`),
    h("div.picks", {}, cards),
  );
}
