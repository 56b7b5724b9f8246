// A lobby's seats, and what the host may do with each.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { nameOf, plain } from "../seats.js";
import { confirm } from "./layout.js";

/** @import { Page } from "../main.js" */
/** @import { Guide, Table } from "../protocol.js" */
/** @import { Room } from "../room.js" */

/** @type {Record<string, string>} */
const BOT_LEVELS = { random: "easy", greedy: "medium", search: "hard" };

/**
 * A click handler that ignores the rest of a double click, which lands on whatever took its button's place.
 * @param {() => void} handler
 * @returns {(click: MouseEvent) => void}
 */
const firstClick = (handler) => (click) => click.detail > 1 || handler();

/**
 * @param {Page} page
 * @param {Room} room
 * @param {Table} table
 * @param {Guide} guide
 */
export function seatList(page, room, table, guide) {
  /** @type {(seat: number, bot: string) => import("../dom.js").VNode} */
  function addBotButton(seat, bot) {
    const title = bot[0].toUpperCase() + bot.slice(1);
    const level = BOT_LEVELS[bot];
    const onclick = firstClick(() => page.send({ type: "add_bot", room: room.code, seat, bot }));
    const label = `${title}${level ? `, ${level}` : ""} bot in seat ${seat + 1}`;
    return h("button.button.small.bot", { onclick, "aria-label": label }, `${title} `, h("small", {}, level));
  }

  /** @param {number} seat */
  function removeButton(seat) {
    const name = nameOf(table, seat);
    const { player = "", kept_for } = table.seats[seat];
    const remove = () => page.send({ type: "remove", room: room.code, seat, player });
    const question = ["Remove ", h("bdi", {}, name), "?"];
    const detail =
      player === table.absent_host
        ? "Their seat becomes free. They can sit down again when they are back."
        : "They can still watch, but cannot sit down or chat until you let them back in.";
    const ask = () => confirm(page, { question, detail, yes: "Remove them" }, remove);
    const onclick = firstClick(player ? ask : remove);
    const [text, label] = kept_for
      ? ["Free the seat", `Free the seat of ${name}`]
      : ["Remove", `Remove ${name}`];
    return h("button.button.small", { key: "remove", onclick, "aria-label": label }, text);
  }

  /** @param {number} seat */
  function freeSeat(seat) {
    const bots = room.hosting && (guide.bots ?? []).map((bot) => addBotButton(seat, bot));
    return [h("span.quiet", {}, bots ? "Add a bot" : "Free seat"), bots && h("div.row", {}, bots)];
  }

  /** @param {number} seat */
  function namedSeat(seat) {
    const { player, bot, kept_for } = table.seats[seat];
    const notes = [
      seat === room.seat && "you",
      player && player === table.host && (table.absent_host ? "acting host" : "host"),
      player && player === table.absent_host && "host",
      kept_for && "seat kept for them",
      bot && `${BOT_LEVELS[bot] ?? bot} bot`,
      room.absent.includes(seat) && "offline",
    ];
    return [
      h("span", {}, h("bdi", {}, nameOf(table, seat)), h("small", {}, notes.filter(Boolean).join(", "))),
      room.hosting && seat !== room.seat && h("div.row", {}, removeButton(seat)),
    ];
  }

  const rows = table.seats.map(({ player, bot, kept_for }, seat) => {
    const state = player || bot ? "taken" : "free";
    const content = player || bot || kept_for ? namedSeat(seat) : freeSeat(seat);
    return h("li", { class: [state], tabindex: -1 }, duck(seat), content);
  });
  return h("ol.seats", {}, rows);
}

/**
 * Those whom the host removed, each with a way to undo it.
 * @param {Page} page
 * @param {Room} room
 * @param {Table} table
 */
export const removedList = (page, room, { removed = [] }) =>
  removed.map(({ player, name }) => {
    const onclick = () => page.send({ type: "readmit", room: room.code, player });
    return h(
      "div.heading.removed",
      { key: player },
      h("p.quiet", {}, h("bdi", {}, plain(name)), " was removed."),
      h("button.button.small", { onclick, "aria-label": `Let back in: ${plain(name)}` }, "Let back in"),
    );
  });
