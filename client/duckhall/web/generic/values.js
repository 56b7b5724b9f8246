// Any JSON value on the page, with what has changed in it marked.

import { h } from "../dom.js";
import { name, plain } from "../seats.js";
import { grid, isRectangle, rowsOf } from "./grid.js";
import { isBySeat, isScalar, isSeat, partOf, same, spelled } from "./shapes.js";

/** @import { Child } from "../dom.js" */
/** @import { Shape, Table } from "../protocol.js" */
/**
 * @typedef {{ table: Table, tapping?: import("./grid.js").Tapping }} Context
 * @typedef {{ value: any, before: any, shape: Shape }} Part A value, and what it was before its last change.
 */

/** The rest of a longer list is folded away. */
const MOST_CHIPS = 40;
const MOST_ROWS = 8;

/**
 * @param {Part} part
 * @param {string | number} key
 * @returns {Part}
 */
export const inside = ({ value, before, shape }, key) => ({
  value: value[key],
  before: before?.[key],
  shape: partOf(shape, key),
});

/**
 * Parts, each beside its heading.
 * @param {Context} context
 * @param {[heading: Child, part: Part][]} parts
 */
export const facts = (context, parts) =>
  h(
    "dl.facts",
    {},
    parts.map(([heading, part]) =>
      h(
        "div",
        { class: [part.shape.kind === "grid" && "wide", !same(part.value, part.before) && "news"] },
        h("dt", {}, heading),
        h("dd", {}, show(context, part)),
      ),
    ),
  );

/**
 * @param {Context} context
 * @param {Part} part
 * @returns {Child}
 */
function show(context, part) {
  const { table, tapping } = context;
  const { value, before, shape } = part;
  const keys = isScalar(value) ? [] : Object.keys(value);
  if (keys.length === 0) {
    const was = typeof before === "number" && typeof value === "number" && before !== value && !shape.kind;
    return [chip(table, part, !same(value, before)), was && h("small.was", {}, ` was ${before}`)];
  }
  if (isBySeat(table, value, shape)) {
    return facts(
      context,
      keys.map((seat) => [name(table, Number(seat)), inside(part, seat)]),
    );
  }
  if (!Array.isArray(value)) {
    /** @type {[Child, Part][]} */
    const fields = keys.map((key) => [plain(key), inside(part, key)]);
    return folded(fields, MOST_CHIPS, (some) => facts(context, some));
  }
  if (shape.kind === "grid" || isRectangle(value)) {
    const earlier = Array.isArray(before) ? rowsOf(before, shape) : [];
    return grid(table, rowsOf(value, shape), earlier, shape.kind === "grid" ? tapping : undefined);
  }
  const items = keys.map((key) => inside(part, key));
  if (value.every(isScalar)) {
    // In a list that grew or shrank, items have moved, so only those that it lacked are new.
    const old = new Set(Array.isArray(before) ? before : []);
    /** @param {Part} item */
    const isNew = (item) =>
      before?.length === value.length ? item.value !== item.before : !old.has(item.value);
    const chips = items.map((item) => h("li", {}, chip(table, item, isNew(item))));
    return folded(chips, MOST_CHIPS, (some) => h("ul.chips", {}, some));
  }
  const rows = items.map((item, at) =>
    h("li", {}, h("small.axis", {}, at), h("div", {}, show(context, item))),
  );
  return folded(rows, MOST_ROWS, (some) => h("ol.rows", {}, some));
}

/**
 * @param {Table} table
 * @param {Part} part
 * @param {boolean} changed
 */
function chip(table, { value, shape }, changed) {
  const blank = value === null || value === "" || !isScalar(value);
  const content = isSeat(table, value, shape) ? name(table, value) : spelled(table, value, shape);
  return h("bdi.value", { class: [changed && "changed", blank && "blank"] }, content);
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} most
 * @param {(some: T[]) => Child} draw
 */
const folded = (items, most, draw) => [
  draw(items.slice(0, most)),
  items.length > most &&
    h("details", {}, h("summary", {}, `${items.length - most} more`), draw(items.slice(most))),
];
