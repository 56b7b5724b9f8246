// Any JSON value in words, helped by the shape that the guide gives it.

import { nameOf, plain } from "../seats.js";

/** @import { Shape, Table } from "../protocol.js" */

/**
 * The shape of one field or item.
 * @param {Shape | null | undefined} shape
 * @param {string | number} key
 * @returns {Shape}
 */
export const partOf = (shape, key) => shape?.item ?? shape?.fields?.[key] ?? {};

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** @param {unknown} value */
export const isScalar = (value) => value === null || typeof value !== "object";

/**
 * Whether a value is the number of a seat at this table.
 * @param {Table} table
 * @param {unknown} value
 * @param {Shape} shape
 * @returns {value is number}
 */
export const isSeat = (table, value, shape) =>
  shape.kind === "seat" && typeof value === "number" && value in table.seats;

/**
 * Whether a value has only items that belong to seats at this table.
 * @param {Table} table
 * @param {any} value
 * @param {Shape} shape
 */
export const isBySeat = (table, value, shape) =>
  shape.kind === "by_seat" && !isScalar(value) && Object.keys(value).every((seat) => seat in table.seats);

/** A field's or a type's name, as a heading. @param {string} name */
export const titled = (name) =>
  plain(name.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase()));

/**
 * @param {Table} table
 * @param {any} value
 * @param {Shape} shape
 * @returns {string}
 */
export function spelled(table, value, shape) {
  if (isSeat(table, value, shape)) return nameOf(table, value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (isScalar(value)) return value === "" ? "empty" : plain(String(value ?? "none"));
  const parts = Object.entries(value).map(([key, part]) => {
    const words = spelled(table, part, partOf(shape, key));
    const inner = isScalar(part) ? words : `(${words})`;
    return Array.isArray(value) || key === "type" ? inner : `${plain(key)} ${inner}`;
  });
  return parts.join(", ") || "none";
}
