// The ducks. Each seat has a colour of its own, and the first six each a hat, for those who mix colours up.

import { h } from "./dom.js";

/**
 * An outlined shape, inside an `.art` drawing.
 * @param {string} d
 * @param {string} fill
 */
export const shape = (d, fill = "none") => h("path", { d, fill });

/**
 * @param {number} cx
 * @param {number} cy
 * @param {number} r
 * @param {string} fill
 */
export const disc = (cx, cy, r, fill) => h("circle", { cx, cy, r, fill });

/**
 * A decorative drawing. Its shapes are outlined in ink, unless they have the class `flat`.
 * @param {string} viewBox
 * @param {import("./dom.js").Child[]} shapes
 */
export const art = (viewBox, ...shapes) => h("svg.art", { viewBox, "aria-hidden": true }, shapes);

const WHITE = "#fffdf6";
const RED = "var(--red)";

const HATS = [
  // a sailor's cap
  [shape("M25 21q1-12 13-12t13 12z", WHITE), shape("M20 17q18 4 36 0l-3 10q-15 3-30 0z", WHITE)],
  // an archer's cap with a feather
  [shape("M43 18Q48 3 64 3q-2 13-17 19z", RED), shape("M14 27Q28 8 42 9q9 5 14 20-20-6-42-2z", "#a9713a")],
  // a cowboy's hat
  [
    shape("M26 23l3-15q4-2 9 1 5-3 9-1l3 15z", "#6f4428"),
    shape("M11 17q8 6 27 5 19 1 27-5-2 12-27 12T11 17z", "#8f5c36"),
  ],
  // a crown
  [shape("M25 26 21 7l10 8 7-11 7 11 10-8-4 19q-13-3-26 0z", RED), disc(38, 19, 2.4, WHITE)],
  // a top hat
  [
    shape("M27 24 25 3h26l-2 21z", "#3b3550"),
    shape("M26.5 17h23l-.5 6h-22z", WHITE),
    shape("M18 23h40v5H18z", "#3b3550"),
  ],
  // a bow
  [shape("M42 20 25 7q-6 9-1 19zl19-10q4 10-3 19z", WHITE), disc(42, 20, 4.5, RED)],
];

/**
 * A seat's duck, facing left, as a group that fills a box of 100 by 100. The waterline is at 84.
 * @param {number} seat
 * @param {{ hat?: boolean, out?: boolean }} look `out` crosses its eye.
 */
export function duckShape(seat, { hat = true, out = false } = {}) {
  return h(
    "g.duck",
    { class: [`seat-${seat}`] },
    shape("M22 40Q10 42 3 40q0 11 21 11z", "#ff9d2e"),
    shape(
      "M27 55a19 19 0 1 1 25-3q17 7 31-1 6-4 11-9 5 19-3 34-8 17-41 17-34 0-34-21 0-11 11-17z",
      "var(--seat)",
    ),
    h("path.flat", { d: "M23 78q8 10 28 10 24 0 34-12-24 11-62 2z", fill: "#0002" }),
    shape("M43 66q13-6 33-3-2 17-19 17-11 0-14-8", "#fff5"),
    h("circle.flat", { cx: 37, cy: 47, r: 4, fill: "#fff6" }),
    out
      ? shape("M27 33l8 8m0-8-8 8")
      : [
          h("ellipse.flat", { cx: 30, cy: 37, rx: 3.2, ry: 4, fill: "var(--ink)" }),
          h("circle.flat", { cx: 29, cy: 35.5, r: 1.2, fill: WHITE }),
        ],
    hat && HATS[seat % HATS.length],
  );
}

/**
 * A seat's duck, as a square drawing.
 * @param {number} seat
 * @param {Parameters<typeof duckShape>[1]} [look]
 */
export const duck = (seat, look) => art("0 0 100 100", duckShape(seat, look));
