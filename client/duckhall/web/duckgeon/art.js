// The artwork. It lives in two SVG sheets, which are fetched once and drawn from by id.

import { h } from "../dom.js";
import { art, duckShape } from "../duck.js";

/** @import { Beastie, Duck, DuckgeonGuide, Entry } from "../protocol.js" */
/** @typedef {Duck | Beastie} Figure */

/** @param {string} file */
async function fetchSheet(file) {
  const response = await fetch(new URL(file, import.meta.url));
  if (!response.ok) throw new Error(`${file} did not load.`);
  return new DOMParser().parseFromString(await response.text(), "image/svg+xml").documentElement;
}

/** The hidden element that holds the sheets, once they are loaded. */
export const sheets = Object.assign(document.createElement("div"), { hidden: true });

/** Fetch the sheets, unless they are here. A top-level await would leave WebKit with an empty board. */
export async function loadArt() {
  if (sheets.hasChildNodes()) return;
  sheets.replaceChildren(...(await Promise.all(["figures.svg", "things.svg"].map(fetchSheet))));
}

/**
 * @param {string} id
 * @param {number} [x]
 * @param {number} [y]
 */
export const sprite = (id, x, y) => h("use", { href: `#${id}`, x, y });

/** @param {string} id */
export const icon = (id) => h("svg.art.icon", { viewBox: "0 0 100 100", "aria-hidden": true }, sprite(id));

/** A Funkard with no picture of its own gets that of its kind. @param {Entry} card */
export const cardIcon = ({ id, kind = "item" }) =>
  icon(sheets.querySelector(`#${CSS.escape(id)}`) ? id : kind);

/**
 * A seat's duck in the gear of a Class, facing the Beasties.
 * @param {number} seat
 * @param {string} [duckClass]
 */
export const adventurer = (seat, duckClass, out = false) =>
  art(
    "0 0 100 100",
    h(
      "g",
      { transform: "matrix(-1 0 0 1 100 0)" },
      duckShape(seat, { hat: !duckClass, out }),
      duckClass && sprite(`class-${duckClass}`),
    ),
  );

/** @param {string} who */
export const seatOf = (who) => Number(who.split(":")[1]);

/**
 * @param {Figure} figure
 * @param {{ guide: DuckgeonGuide }} scene
 */
export function portrait(figure, { guide }) {
  if (!("breed" in figure))
    return adventurer(seatOf(figure.id), figure.duck_class, figure.dead || !!figure.down);
  // A quest's own breed borrows a picture, so it gets a colour of its own.
  const shipped = guide.beasties?.some(({ id }) => id === figure.breed);
  const hue =
    60 + ([...figure.breed].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 0) % 240);
  const viewBox = figure.look === "boar" ? "-35 0 170 100" : "0 0 100 100";
  const style = { filter: shipped ? undefined : `hue-rotate(${hue}deg)` };
  return h("svg.art", { viewBox, style, "aria-hidden": true }, sprite(`look-${figure.look}`));
}
