// A room before its game starts.

import { h } from "../dom.js";
import { invite } from "../parts/invite.js";
import { seedWarning } from "../parts/layout.js";
import { nameField } from "../parts/name.js";
import { hasAutomaticClock, missingChoices, optionsPanel } from "../parts/options.js";
import { seatList } from "../parts/seat-list.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */
/** @import { Guide, Table } from "../protocol.js" */
/** @import { Room } from "../room.js" */

/**
 * @param {Page} page
 * @param {Room} room
 * @param {Table} table
 * @param {Guide} guide
 * @param {Child} chat
 */
export function lobby(page, room, table, guide, chat) {
  const taken = table.seats.filter(({ player, bot }) => player || bot).length;
  const missing = missingChoices(table, guide);

  function nextStep() {
    if (room.seat === undefined) return "You are watching. The game starts when every seat is taken.";
    if (table.quick) {
      const seconds = Math.max(0, Math.ceil(((room.deadline ?? 0) - Date.now()) / 1000));
      return `Looking for players. Bots take the free seats in ${seconds} s.`;
    }
    if (missing.length > 0) return `The game cannot start with this ${missing[0].title.toLowerCase()}.`;
    if (!room.hosting) return "The game starts when every seat is taken, or when the host says so.";
    if (taken < guide.min_seats) return "Send friends the link, or add a bot.";
    return "Start now, or wait: the game starts itself when every seat is taken.";
  }

  async function start() {
    const alone = table.seats.filter(({ player }) => player).length === 1;
    if (alone && hasAutomaticClock(room, table)) {
      await page.connection.ask({ type: "configure", room: room.code, turn_seconds: 0 });
    }
    await page.connection.ask({ type: "start", room: room.code });
  }

  const startButton = h(
    "button.button.primary",
    { disabled: taken < guide.min_seats || missing.length > 0, onclick: () => page.attempt(start()) },
    "Start the game",
  );
  return h(
    "main.lobby",
    {},
    h(
      "div.stack",
      {},
      invite(page, room.code),
      h(
        "section.panel.stack",
        {},
        h("h2", {}, "At the table"),
        seedWarning(table),
        seatList(page, room, table, guide),
        h("div.heading", {}, h("p", {}, nextStep()), room.hosting && startButton),
      ),
    ),
    h("div.stack", {}, !table.quick && optionsPanel(page, room, table, guide), chat, nameField(page)),
  );
}
