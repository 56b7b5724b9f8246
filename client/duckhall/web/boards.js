// What the page asks of a game's board, and how a board is loaded.
//
// The page draws all that surrounds a game: whose turn it is, the clock, the log, chat, rules and result.
// A board draws the position and the players, offers the prompt's actions, and acts out events.

/** @import { Action, Event, Guide, Outcome, Prompt, Table, View, You } from "./protocol.js" */
/** @import { Pace } from "./pace.js" */

/**
 * One moment of a game, as this viewer may see it. A field at its default is absent, as on the wire.
 * @template {View} [V=View]
 * @typedef {object} Scene
 * @property {V} view
 * @property {Table} table
 * @property {Guide} guide The titles and texts of cards, rules and settings.
 * @property {You} [you] Absent for a spectator.
 * @property {You[]} hands Every seat's secrets in a replay that shows them, and otherwise empty.
 * @property {Prompt} [prompt] Present only while the viewer may act. A refused act brings it back.
 * @property {number} [turn] The seat that must decide, unless several must.
 * @property {number[]} awaited Every seat that has yet to decide.
 * @property {number[]} absent The seats whose players are not connected.
 * @property {Outcome} [outcome]
 */

/**
 * For each update the page calls `animate` with each event in turn, and then `draw`. It may leave out any
 * `animate`, as after a reload or when the viewer hurries, so `draw` alone must show the whole position.
 * @template {View} [V=View]
 * @typedef {object} Board
 * @property {Promise<unknown>} [ready] The page draws nothing until this settles, as when artwork must load.
 * @property {boolean} [recap] Have the status line tell every move since the viewer's last, in full. It suits a
 *   board that does not act moves out.
 * @property {(scene: Scene<V>) => void} draw Called first, and again on any change, but never during `animate`.
 * @property {(event: Event, next: Scene<V>, tell: () => void, after: V) => Promise<void>} [animate] Act out one
 *   event on the way to `next`, taking time only through `pace`. Call `tell` to have it put in words, as soon
 *   as they would spoil nothing. Only tell an event that you do not know. In an `animated` game, `after` is the
 *   view just after this event.
 */

/**
 * A board module exports `mount`, of this type. `root` is an empty `div.board`. It is a CSS container
 * named `board`: as wide as a phone or up to about 1,050 px, and a flex column that fills the window's height.
 * @template {View} [V=View]
 * @typedef {(root: HTMLElement, page: { act: (action: Action) => void, pace: Pace }) => Board<V>} Mount
 */

const GENERIC = { board: "generic/board.js", styles: "generic/board.css" };

/** @param {Guide} guide */
export const posterOf = (guide) => guide.poster ?? "generic/poster.svg";

/**
 * Fetch a game's own board, or else the generic one. No one needs it until they sit down to the game.
 * @param {Guide} guide
 * @returns {Promise<Mount<any>>}
 */
export async function loadBoard(guide) {
  const { board, styles } = guide.board ? guide : GENERIC;
  const [{ mount }] = await Promise.all([import(`./${board}`), styles && loadStyles(styles)]);
  return mount;
}

/** @param {string} href */
function loadStyles(href) {
  if (document.querySelector(`link[href="${href}"][data-loaded]`)) return;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((resolve, reject) => {
    link.onload = () => resolve(link.toggleAttribute("data-loaded"));
    link.onerror = () => reject(new Error(`${href} did not load.`));
  });
}
