// A lobby's options. The host may change them, and the others read them.

import { h } from "../dom.js";
import { recall, remember } from "../saved.js";
import { checkbox, entry, select } from "./fields.js";

/** @import { Page } from "../main.js" */
/** @import { Configure, Guide, Setting, Table } from "../protocol.js" */
/** @import { Room } from "../room.js" */

const CLOCKS = [0, 15, 30, 60, 120, 300, 86_400];
const DEFAULT_CLOCK = 60;
const AUTOMATIC = -1;

/** Options on their way to the server, which the next change must not undo. @type {WeakMap<Room, object>} */
const unconfirmed = new WeakMap();

/** @param {number} seconds */
function duration(seconds) {
  if (seconds === AUTOMATIC) return "Automatic";
  if (seconds === 0) return "No clock";
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** @param {Setting} setting */
function bounds({ least, most }) {
  if (least == null) return most == null ? "" : `At most ${most}.`;
  return most == null ? `At least ${least}.` : `From ${least} to ${most}.`;
}

/**
 * Whether the room has a clock that its host never asked for. It is turned off if they start alone.
 * @param {Room} room
 * @param {Table} table
 */
export const hasAutomaticClock = (room, table) =>
  room.hosting && table.turn_seconds === DEFAULT_CLOCK && recall("clockChosenIn") !== room.code;

/**
 * The settings whose value the server no longer offers, such as a quest whose file was removed.
 * @param {Table} table
 * @param {Guide} guide
 */
export const missingChoices = (table, guide) =>
  (guide.settings ?? []).filter(({ id, choices = [] }) => {
    const value = Reflect.get(table.options, id);
    return value && choices.length > 0 && !choices.some((choice) => choice.id === String(value));
  });

/**
 * @param {Page} page
 * @param {Room} room
 * @param {Table} table
 * @param {Guide} guide
 */
export function optionsPanel(page, room, table, guide) {
  /**
   * A handler that changes the room, for the host alone.
   * @template T
   * @param {(value: T) => Partial<Configure>} change
   */
  const configure = (change) =>
    room.hosting
      ? (/** @type {T} */ value) => page.send({ ...change(value), type: "configure", room: room.code })
      : undefined;

  function seats() {
    const taken = table.seats.filter(({ player, bot }) => player || bot).length;
    /** @type {[number, string][]} */
    const sizes = [];
    for (let size = Math.max(guide.min_seats, taken); size <= guide.max_seats; size++) {
      sizes.push([size, String(size)]);
    }
    const choose = configure((/** @type {number} */ seats) => ({ seats }));
    return select("Seats", sizes, table.seats.length, choose);
  }

  function clock() {
    const automatic = hasAutomaticClock(room, table);
    const value = automatic ? AUTOMATIC : table.turn_seconds;
    /** @type {[number, string][]} */
    const clocks = [...new Set([...CLOCKS, value])].map((seconds) => [seconds, duration(seconds)]);
    const choose = configure((/** @type {number} */ turn_seconds) => {
      remember("clockChosenIn", room.code);
      page.redraw();
      return { turn_seconds };
    });
    const note = `${duration(DEFAULT_CLOCK)} with other people, and no clock without them.`;
    return [select("Time to decide", clocks, value, choose), automatic && h("p.quiet", {}, note)];
  }

  /**
   * @param {string} id
   * @param {unknown} value
   */
  async function setOption(id, value) {
    const options = { ...(unconfirmed.get(room) ?? table.options), [id]: value };
    unconfirmed.set(room, options);
    try {
      await page.connection.ask({ type: "configure", room: room.code, options });
    } finally {
      if (unconfirmed.get(room) === options) unconfirmed.delete(room);
    }
  }

  /** @param {Setting} setting */
  function option(setting) {
    const { id, title, text, choices = [] } = setting;
    const value = Reflect.get(table.options, id) ?? setting.default ?? false;
    /** @param {unknown} value */
    const set = (value) =>
      page.attempt(setOption(id, typeof setting.default === "number" ? Number(value) : value));
    const choose = room.hosting ? set : undefined;
    if (choices.length === 0) {
      if (typeof value === "boolean") return checkbox(title, text, value, choose);
      const { least: min, most: max, step = "any" } = setting;
      const kind = typeof value === "number" ? { type: "number", required: true, min, max, step } : {};
      const note = [text, bounds(setting)].join(" ").trim();
      return [entry(title, { ...kind, value }, choose), note && h("p.quiet", {}, note)];
    }
    /** @type {[string, string][]} */
    const named = choices.map(({ id, title }) => [id, title]);
    if (missingChoices(table, guide).includes(setting)) {
      const gone = `The ${title.toLowerCase()} "${value}" is gone from this server. The host must pick another.`;
      return [select(title, [[value, `${value} (gone)`], ...named], value, choose), h("p.caution", {}, gone)];
    }
    const chosen = choices.find((choice) => choice.id === String(value)) ?? choices[0];
    return [select(title, named, chosen.id, choose), h("p.quiet", {}, chosen.text || text)];
  }

  const list = configure((/** @type {boolean} */ on) => ({ public: on }));
  return h(
    "section.panel.stack.settings",
    {},
    h("h2", {}, "Options"),
    seats(),
    clock(),
    checkbox("Public room", "Anyone can find it in the hall.", Boolean(table.public), list),
    guide.settings?.map(option),
  );
}
