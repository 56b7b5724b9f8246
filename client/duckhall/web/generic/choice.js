// A decision in the making. Taps on cells and picks of fields narrow a prompt's actions down to one.

import { isScalar, partOf } from "./shapes.js";

/** @import { Action, Prompt, Shape } from "../protocol.js" */
/**
 * @typedef {{ value: unknown, shape: Shape }} Leaf One plain value within an action.
 * @typedef {object} Offer
 * @property {Action} action
 * @property {string} label
 * @property {Map<string, Leaf>} leaves By the field's name in words, starting with `type`.
 * @property {string[]} cells The cells that it names, in order, as `cellKey`s.
 * @property {boolean} onlyCells It has no other field.
 *
 * @typedef {{ field: string, leaf?: Leaf } | { keys: string[] }} Pick A field's value, or a cell.
 */

/**
 * A cell, or with a part left out, a whole row or column.
 * @param {{ row?: number, column?: number, index?: number }} place
 */
export const cellKey = ({ row, column, index }) => [row, column, index].join();

/**
 * @param {any} value
 * @param {Shape} shape
 * @param {string} name
 * @returns {[string, Leaf][]}
 */
function leavesOf(value, shape, name) {
  if (isScalar(value)) return [[name, { value, shape }]];
  return Object.entries(value).flatMap(([key, part]) => {
    const inner = Array.isArray(value) ? `${name} ${Number(key) + 1}` : `${name} ${key}`.trim();
    return leavesOf(part, partOf(shape, key), inner);
  });
}

/**
 * @param {Action} action
 * @param {string} label
 * @param {Shape} shape
 * @returns {Offer}
 */
function offerOf(action, label, shape) {
  const fields = Object.entries(action).filter(([name, value]) => name !== "type" && value !== null);
  const [rows, columns, whole] = ["row", "column", "cell"].map((kind) =>
    fields.filter(([name]) => partOf(shape, name).kind === kind).map(([, value]) => value),
  );
  const pairs = (rows.length > columns.length ? rows : columns).map((_, at) => [rows[at], columns[at]]);
  const cells = [...pairs, ...whole].map((cell) =>
    cellKey(Array.isArray(cell) ? { row: cell[0], column: cell[1] } : { index: cell }),
  );
  const onlyCells = rows.length + columns.length + whole.length === fields.length;
  return { action, label, leaves: new Map(leavesOf(action, shape, "")), cells, onlyCells };
}

export class Choice {
  /** @type {Pick[]} */
  picks = [];
  /** @type {Offer[]} */
  offers = [];
  /** The player asked for buttons in place of the grid. */
  listing = false;
  /** What the player has typed to find a button. */
  typed = "";
  /** @type {Prompt | undefined} */
  #prompt;

  /**
   * Take in a prompt. The picks stay while its id does, as when other seats act.
   * @param {Prompt} prompt
   * @param {Shape} shape
   */
  open(prompt, shape) {
    if (prompt === this.#prompt) return;
    this.offers = prompt.actions.map((action, at) =>
      offerOf(action, prompt.labels?.[at] ?? action.type, partOf(shape, action.type)),
    );
    if (prompt.id !== this.#prompt?.id || this.remaining.length === 0) {
      Object.assign(this, { picks: [], listing: false, typed: "" });
    }
    this.#prompt = prompt;
  }

  /** The keys of each cell that was tapped. */
  get taps() {
    return this.picks.flatMap((pick) => ("keys" in pick ? [pick.keys] : []));
  }

  /** The offers that agree with every pick. */
  get remaining() {
    const { taps } = this;
    return this.offers.filter(
      ({ leaves, cells }) =>
        taps.every((keys, at) => keys.includes(cells[at])) &&
        this.picks.every((pick) => "keys" in pick || leaves.get(pick.field)?.value === pick.leaf?.value),
    );
  }

  /** The keys of the cells that may be tapped next. */
  get tappable() {
    const { length } = this.taps;
    return new Set(this.remaining.flatMap(({ cells }) => cells[length] ?? []));
  }

  /**
   * Narrow the choice. If taps alone have now spelled out one action, it is returned and the tap is not kept.
   * @param {Pick} pick
   */
  pick(pick) {
    this.picks.push(pick);
    this.typed = "";
    const [only, other] = this.remaining;
    if (other || !only?.onlyCells || only.cells.length !== this.taps.length || !("keys" in pick)) return;
    this.picks.pop();
    return only.action;
  }

  back() {
    if (!this.picks.pop()) this.listing = false;
    this.typed = "";
  }
}

/**
 * Offers, grouped by the first field in which they differ.
 * @param {Offer[]} offers
 */
export function grouped(offers) {
  for (const field of new Set(offers.flatMap(({ leaves }) => [...leaves.keys()]))) {
    const groups = Map.groupBy(offers, ({ leaves }) => leaves.get(field)?.value);
    if (groups.size > 1) return { field, groups: [...groups.values()] };
  }
  return { field: "", groups: offers.map((offer) => [offer]) };
}
