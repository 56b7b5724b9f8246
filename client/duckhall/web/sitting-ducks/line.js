// The gallery: a line of pieces that slide under fixed targets, and a button over each space.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { nameOf } from "../seats.js";
import { sight } from "./pictures.js";

/** @import { Space, Table } from "../protocol.js" */
/**
 * @typedef {Space & { id: number }} Piece A card of the line. Its id lets it keep its element as it moves.
 * @typedef {{ spaces: number, line: Piece[], targets: number[], ducks: number[] }} Pond The position as it is drawn.
 * @typedef {object} Offer What the player may do with the spaces.
 * @property {number[]} lit
 * @property {number[]} chosen
 * @property {(space: number) => void} pick
 * @property {(space: number, to: number) => void} [drop] Present when pieces can be dragged.
 */

const DRAG_PX = 8;

/** Whether the latest press became a drag. A mouse then sends a click too, which must pick nothing. */
let dragged = false;

/**
 * @param {Piece} piece
 * @param {number} space
 */
function floating({ id, duck: front, hidden, diving }, space) {
  return h(
    "div.piece",
    { key: id, "data-piece": id, style: { "--at": space, "--phase": id % 7 } },
    hidden != null && h("div.hider", {}, duck(hidden)),
    front == null
      ? h("div.lily", {})
      : h("div.swimmer", { class: [diving != null && "diving"] }, duck(front)),
    diving != null && h("div.bubbles", {}),
  );
}

/**
 * @param {Pond} pond
 * @param {Table} table
 * @param {number} space
 */
function describe({ line, targets }, table, space) {
  const { duck, hidden, diving } = line[space] ?? {};
  return [
    `Space ${space + 1}: ${duck == null ? "water" : `${nameOf(table, duck)}'s duck`}`,
    diving != null && `diving until ${nameOf(table, diving)}'s turn`,
    hidden != null && `with ${nameOf(table, hidden)}'s duck behind it`,
    targets.includes(space) && "targeted",
  ]
    .filter(Boolean)
    .join(", ");
}

/**
 * Let a piece follow the pointer. A press that does not move stays a click.
 * @param {PointerEvent & { currentTarget: HTMLElement }} press
 * @param {Piece} piece
 * @param {(spaces: number) => void} dropped
 */
function drag({ currentTarget: button, clientX, pointerId }, piece, dropped) {
  const element = /** @type {HTMLElement} */ (document.querySelector(`[data-piece="${piece.id}"]`));
  const dragging = new AbortController();
  const { signal } = dragging;
  let moved = 0;
  /** @param {PointerEvent} move */
  const follow = (move) => {
    if (moved || Math.abs(move.clientX - clientX) > DRAG_PX) moved = move.clientX - clientX;
    dragged ||= moved !== 0;
    element.style.transform = `translate(${moved}px, ${moved ? -8 : 0}%)`;
  };
  const release = () => {
    dragging.abort();
    element.style.transform = "";
    const spaces = Math.round(moved / button.offsetWidth);
    if (spaces) dropped(spaces);
  };
  button.setPointerCapture(pointerId);
  button.addEventListener("pointermove", follow, { signal });
  button.addEventListener("lostpointercapture", release, { signal });
}

/**
 * @param {Pond} pond
 * @param {Table} table
 * @param {number | undefined} you
 * @param {Offer} offer
 */
export function gallery(pond, table, you, { lit, chosen, pick, drop }) {
  const spaces = Array.from({ length: pond.spaces }, (_, space) => {
    const piece = pond.line[space];
    const yours = you !== undefined && (piece?.duck === you || piece?.hidden === you);
    const label = describe(pond, table, space) + (yours ? ", yours" : "");
    /** @param {PointerEvent & { currentTarget: HTMLElement }} press */
    const onpointerdown = (press) => {
      dragged = false;
      if (drop) drag(press, piece, (by) => drop(space, Math.max(0, Math.min(space + by, pond.spaces - 1))));
    };
    /** `detail` counts the clicks in a row, and is 0 for a key. @param {MouseEvent} click */
    const onclick = ({ detail }) => {
      const putsBack = detail > 1 && chosen.includes(space);
      if (!putsBack && !(dragged && detail)) pick(space);
    };
    return h(
      "button.space",
      {
        class: [lit.includes(space) && "lit", chosen.includes(space) && "chosen", drop && "loose"],
        disabled: !lit.includes(space) && !chosen.includes(space),
        "aria-label": label,
        title: label,
        onclick,
        onpointerdown,
      },
      h("span.plaque", { class: [yours && `yours seat-${you}`] }, space + 1),
    );
  });
  const targets = pond.targets.map((space) =>
    h("div.target", { key: space, "data-target": space, style: { "--at": space } }, sight),
  );
  return h(
    "div.gallery",
    { role: "group", "aria-label": "The line, from front to back", style: { "--spaces": pond.spaces } },
    h("div.awning", {}),
    h("div.wave.far", {}),
    h("div.lane.pieces", {}, pond.line.map(floating)),
    h("div.wave.near", {}),
    h("div.lane.targets", {}, targets),
    h("div.lane.spaces", {}, spaces),
    h("div.lane.effects", {}),
  );
}
