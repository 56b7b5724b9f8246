// A roll, laid out as a sum that is revealed one term at a time.

import { h } from "../dom.js";
import { icon } from "./art.js";
import { count, STATS } from "./figures.js";

/** @import { Child } from "../dom.js" */
/** @import { Attack, DuckgeonView, LootRolled, MoveRolled } from "../protocol.js" */
/**
 * A die's `face`, or else a plain `value`, with the `sign` before it and a `note` below.
 * @typedef {{ sign?: string, face?: number, value?: number | string, note: string, tone?: string }} Term
 * @typedef {{ who: Child, terms: Term[] }} Sum
 * @typedef {{ sums: Sum[], verdict: Term, shown: number }} Working `shown` counts the terms so far revealed.
 */

/** Where each face has its pips, on a grid of three by three. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face */
function die(face) {
  const d = [...PIPS[face]]
    .map((pip) => `M${6 + (+pip % 3) * 6} ${6 + Math.floor(+pip / 3) * 6}h.01`)
    .join("");
  return h("svg.die", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d }));
}

/** Every face but a die's last is a 6 that exploded. @type {(faces: number[], note: string) => Term[]} */
const exploding = (faces, note) =>
  faces.map((face, index) =>
    index < faces.length - 1
      ? { face, note: "boom!", tone: "boom" }
      : { face, note: index ? "again" : note, tone: note },
  );

/** @type {(value: number) => Term[]} */
const modifier = (value) =>
  value
    ? [{ sign: value < 0 ? "−" : "+", value: Math.abs(value), note: value < 0 ? "penalty" : "bonus" }]
    : [];

/** @type {(value: number, note: string) => Term} */
const total = (value, note) => ({ sign: "=", value, note, tone: "total" });

/** @type {(attack: Attack, attacker: Child, victim: Child, statTitle?: string) => Working} */
export function attackWorking(
  { dice, stat, resist, reduction, damage, ...attack },
  attacker,
  victim,
  statTitle = "stat",
) {
  const rolled = [
    ...dice.flatMap((faces, index) => exploding(faces, index ? "goose" : "roll")),
    { value: stat, note: statTitle },
    ...modifier(attack.modifier),
    total(attack.total, "attack"),
  ];
  const resisted = [
    resist.die ? { face: resist.die, note: "roll" } : { value: 0, note: "no roll" },
    { value: resist.stat, note: STATS[resist.against] },
    ...modifier(resist.modifier),
    total(resist.total, "resist"),
  ];
  const armour = reduction && attack.total > resist.total ? ` after ${reduction} armour` : "";
  return {
    sums: [
      { who: attacker, terms: rolled },
      { who: victim, terms: resisted },
    ],
    verdict: { value: damage, note: `damage${armour}`, tone: damage ? "hurt" : "" },
    shown: attack.also ? rolled.length : 0,
  };
}

/** @type {(rolled: MoveRolled, who: Child) => Working} */
export function moveWorking({ die: faces, steps }, who) {
  const bonus = steps - faces.reduce((sum, face) => sum + face);
  const terms = [...exploding(faces, "roll"), ...modifier(bonus)];
  return {
    sums: [{ who, terms }],
    verdict: { value: steps, note: steps === 1 ? "space" : "spaces" },
    shown: 0,
  };
}

/** @type {(rolled: LootRolled, view: DuckgeonView) => Working} */
export function lootWorking({ dice, picks, total: sum }, { price, loot_cap }) {
  const terms = [...dice.flatMap((faces) => exploding(faces, "roll")), total(sum, "loot")];
  const verdict = {
    value: picks,
    note: `${picks === 1 ? "Funkard" : "Funkards"}, ${picks === loot_cap ? "the most allowed" : `at ${price} each`}`,
    tone: "good",
  };
  return { sums: [{ who: icon("loot"), terms }], verdict, shown: 0 };
}

/** @type {(face: number, who: Child, rises: boolean) => Working} */
export const riseWorking = (face, who, rises) => ({
  sums: [{ who, terms: [{ face, note: "roll" }] }],
  verdict: { value: rises ? "Rises!" : "Crumbles", note: "", tone: rises ? "hurt" : "good" },
  shown: 0,
});

/** @param {Working} working */
export const termsOf = ({ sums, verdict }) => [...sums.flatMap(({ terms }) => terms), verdict];

/** @param {Working} working */
export function tray(working) {
  const waiting = termsOf(working).slice(working.shown);
  /** @type {(term: Term, index: number) => Child} */
  const draw = (term, index) =>
    h(
      "span.part",
      { class: [waiting.includes(term) && "waiting"] },
      index > 0 && (term.sign ?? "+"),
      h(
        "span.term",
        { class: [term.tone] },
        term.tone === "boom" && icon("feat"),
        term.face ? die(term.face) : h("b", {}, term.value),
        h("small", {}, term.note),
      ),
    );
  // The log says the same in words.
  return h(
    "div.tray",
    { "aria-hidden": true },
    working.sums.map(({ who, terms }) => h("div.sum", {}, who, terms.map(draw))),
    h("div.verdict", {}, draw(working.verdict, 0)),
  );
}

/** The DuckDice that the duck in turn has left. @param {number} left */
export const diceLeft = (left) =>
  h(
    "div.dice-left",
    {},
    h(
      "span",
      { "aria-hidden": true },
      Array.from({ length: left }, () => h("b.die", {}, "?")),
    ),
    h("small", {}, `${count(left, "die", "dice")} left`),
  );
