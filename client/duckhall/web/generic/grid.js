// A grid, whose cells are buttons if the game's actions name them.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { cellKey } from "./choice.js";
import { isScalar, isSeat, partOf, same, spelled } from "./shapes.js";

/** @import { Shape, Table } from "../protocol.js" */
/**
 * @typedef {{ value: any, shape: Shape, name: string, index?: number, keys: string[] }} Cell
 *   `keys` are the ways in which an action may name it.
 * @typedef {{ open: Set<string>, taps: string[][], tap: (keys: string[]) => void }} Tapping
 */

/** A list of cells that is not a square is wrapped at this width. */
const STRIP = 8;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/**
 * Whether a list is rows of plain values, all of one length.
 * @param {any[]} list
 */
export const isRectangle = (list) =>
  list.length > 1 &&
  list.every(
    (row) => Array.isArray(row) && row.length > 1 && row.length === list[0].length && row.every(isScalar),
  );

/**
 * The rows of a grid that is a list of rows, or a list of cells.
 * @param {any[]} list
 * @param {Shape} shape
 * @returns {Cell[][]}
 */
export function rowsOf(list, shape) {
  if (list.every(Array.isArray)) {
    return list.map((cells, row) =>
      cells.map((value, column) => ({
        value,
        shape: partOf(partOf(shape, row), column),
        name: `Row ${row}, column ${column}`,
        keys: [{ row, column }, { row }, { column }].map(cellKey),
      })),
    );
  }
  const cells = list.map((value, index) => {
    return { value, shape: partOf(shape, index), name: `Cell ${index}`, index, keys: [cellKey({ index })] };
  });
  const side = Math.sqrt(list.length);
  return [...Map.groupBy(cells, ({ index }) => Math.floor(index / (side % 1 ? STRIP : side))).values()];
}

/** The arrow keys move between cells, so Tab passes a grid in one step. @param {KeyboardEvent} press */
function onkeydown(press) {
  const { dataset, parentElement } = /** @type {HTMLElement} */ (press.target);
  if (!(press.key in ARROWS && dataset.at)) return;
  press.preventDefault();
  const at = dataset.at.split(",").map((part, axis) => Number(part) + ARROWS[press.key][axis]);
  /** @type {HTMLElement | null | undefined} */ (parentElement?.querySelector(`[data-at="${at}"]`))?.focus();
}

/**
 * @param {Table} table
 * @param {Cell[][]} rows
 * @param {Cell[][]} before
 * @param {Tapping} [tapping]
 */
export function grid(table, rows, before, tapping) {
  const columns = Math.max(...rows.map((row) => row.length));
  /** @param {Cell} cell */
  const isOpen = ({ keys }) => keys.some((key) => tapping?.open.has(key));
  const entry = rows.flat().find(isOpen) ?? rows.flat()[0];
  const axes = entry?.index === undefined;

  /** @type {(cell: Cell, row: number, column: number) => import("../dom.js").VNode} */
  function drawCell(cell, row, column) {
    const { value, shape, name, index, keys } = cell;
    const words = spelled(table, value, shape);
    const face = isSeat(table, value, shape) ? duck(value) : value !== null && value !== "" && words;
    const look = {
      class: [
        isOpen(cell) && "open",
        tapping?.taps.some((tapped) => same(tapped, keys)) && "picked",
        !same(value, before[row]?.[column]?.value) && "changed",
        [...words].length > 2 && "wordy",
      ],
      style: { "grid-area": `${row + 2} / ${column + 2}` },
      title: `${name}: ${words}`,
      "aria-label": `${name}: ${words}`,
    };
    const content = [!axes && h("small", {}, index), h("bdi", {}, face)];
    if (!tapping) return h("span.cell", { ...look, role: "img" }, content);
    const button = {
      "data-at": `${row},${column}`,
      "aria-disabled": !isOpen(cell),
      tabindex: cell === entry ? 0 : -1,
      onclick: () => isOpen(cell) && tapping.tap(keys),
    };
    return h("button.cell", { ...look, ...button }, content);
  }

  /** @type {(number: number, area: string) => import("../dom.js").VNode} */
  const axis = (number, area) =>
    h("small.axis", { style: { "grid-area": area }, "aria-hidden": true }, number);
  return h(
    "div.grid",
    { class: [tapping && "main"], style: { "--columns": columns, "--rows": rows.length }, onkeydown },
    axes && Array.from({ length: columns }, (_, column) => axis(column, `1 / ${column + 2}`)),
    axes && rows.map((_, row) => axis(row, `${row + 2} / 1`)),
    rows.map((cells, row) => cells.map((cell, column) => drawCell(cell, row, column))),
  );
}
