// Players' names on the page. A name is someone else's text, so it is always isolated in <bdi>.

import { h } from "./dom.js";
import { duck } from "./duck.js";
import { isBlank } from "./typed.js";

/** @import { Scene } from "./boards.js" */
/** @import { Table } from "./protocol.js" */

const SEAT = /\{(\d+)\}/g;

/**
 * Someone else's text, without the characters that are invisible or that turn the text around.
 * @param {string} text
 */
export const plain = (text) => text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");

/**
 * A seat's name as a string, for a label. Namesakes are told apart by their seats' numbers.
 * @param {Table} table
 * @param {number} seat
 */
export function nameOf(table, seat) {
  const own = table.seats[seat]?.name;
  if (!own || isBlank(own)) return `Seat ${seat + 1}`;
  const shared = table.seats.filter(({ name }) => name === own).length > 1;
  return plain(shared ? `${own} ${seat + 1}` : own);
}

/**
 * A seat's name, underlined in its colour.
 * @param {Table} table
 * @param {number} seat
 */
export const name = (table, seat) => h("bdi.name", { class: [`seat-${seat}`] }, nameOf(table, seat));

/**
 * The names of those who have a seat, between commas.
 * @param {Table} table
 */
export const takenSeats = (table) =>
  table.seats
    .flatMap(({ player, bot }, seat) => (player || bot ? [nameOf(table, seat)] : []))
    .map((name, index) => [index > 0 && ", ", h("bdi", {}, name)]);

/**
 * The guide to a table's game, once the guides have loaded.
 * @param {import("./main.js").Page} page
 * @param {Pick<Table, "game">} table
 */
export const guideOf = (page, { game }) => page.guides.find(({ id }) => id === game);

/**
 * A sentence from the server, in which `{2}` stands for seat 2.
 * @param {Table} table
 * @param {string} words
 */
export const sentence = (table, words) =>
  words.split(SEAT).map((part, index) => {
    if (index % 2 === 0) return plain(part);
    return part in table.seats ? name(table, Number(part)) : `{${part}}`;
  });

/**
 * The same sentence, as a string.
 * @param {Table} table
 * @param {string} words
 */
export const withNames = (table, words) =>
  words.replace(SEAT, (whole, seat) => (seat in table.seats ? nameOf(table, Number(seat)) : whole));

/**
 * A seat's duck and name, and a word on who is playing it.
 * @param {Pick<Scene, "table" | "you" | "absent">} scene
 * @param {number} seat
 */
export function nameplate({ table, you, absent }, seat) {
  const { player, bot } = table.seats[seat];
  const notes = [
    you?.seat === seat && "you",
    bot && player && "stand-in",
    !bot && absent.includes(seat) && "offline",
  ].filter(Boolean);
  return h(
    "span.nameplate",
    { class: [absent.includes(seat) && "absent"] },
    duck(seat),
    h("bdi", { title: nameOf(table, seat) }, nameOf(table, seat)),
    notes.length > 0 && h("small", {}, notes.join(", ")),
  );
}
