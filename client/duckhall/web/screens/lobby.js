// A room before its game starts.

import { h } from "../dom.js";
import { invite } from "../parts/invite.js";
import { seedWarning } from "../parts/layout.js";
import { inviteBot, onlineBots } from "../parts/online-bots.js";
import { hasAutomaticClock, missingChoices, optionsPanel } from "../parts/options.js";
import { removedList, seatList } from "../parts/seat-list.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */
/** @import { OnlineBot } from "../parts/online-bots.js" */
/** @import { Guide, Table } from "../protocol.js" */
/** @import { Room } from "../room.js" */

/**
 * @param {Page} page
 * @param {Room} room
 * @param {{ table: Table, guide: Guide, bots: OnlineBot[] }} what `bots` are the ladder bots that are online.
 * @param {Child} beside
 */
export function lobby(page, room, { table, guide, bots }, beside) {
  const me = page.connection.player;
  const taken = table.seats.filter(({ player, bot }) => player || bot).length;
  const hasOpenSeat = table.seats.some(
    ({ player, bot, kept_for }) => !player && !bot && (!kept_for || kept_for === me),
  );
  const removed = table.removed?.some(({ player }) => player === me);
  const missing = missingChoices(table, guide);

  function nextStep() {
    if (removed) return "You are watching. The host removed you, so you cannot sit down or chat.";
    if (room.seat === undefined) return "You are watching. The game has not started.";
    if (table.quick) {
      const seconds = Math.max(0, Math.ceil(((room.deadline ?? 0) - Date.now()) / 1000));
      return `Looking for players. Bots take the free seats in ${seconds} s.`;
    }
    if (missing.length > 0) return `The game cannot start with this ${missing[0].title.toLowerCase()}.`;
    if (room.latest?.problem) return room.latest.problem;
    return room.hosting ? hostsNextStep() : guestsNextStep();
  }

  function hostsNextStep() {
    if (table.seats.some(({ kept_for }) => kept_for)) {
      const instead = taken < guide.min_seats ? "free a seat for someone else" : "start without them";
      return `Wait for the others, or ${instead}.`;
    }
    if (taken < guide.min_seats) return "Send friends the link, or add a bot.";
    if (table.absent_host) return "The host is away, so you can start the game.";
    return table.manual_start
      ? "Start when you are ready."
      : "Start now, or it starts when every seat is taken.";
  }

  function guestsNextStep() {
    const hostIsAbsent = room.absent.some((seat) => table.seats[seat].player === table.host);
    if (hostIsAbsent) return "The host is offline. After 30 s, someone who is here acts as host.";
    if (table.manual_start && !table.previous) return "The game starts when the host says so.";
    return "The game starts when every seat is taken, or when the host says so.";
  }

  async function start() {
    const alone = table.seats.filter(({ player }) => player).length === 1;
    if (alone && hasAutomaticClock(room, table)) {
      await page.connection.ask({ type: "configure", room: room.code, turn_seconds: 0 });
    }
    await page.connection.ask({ type: "start", room: room.code });
  }

  function mainButton() {
    if (room.hosting) {
      const disabled = taken < guide.min_seats || missing.length > 0;
      return h("button.button.primary", { disabled, onclick: () => page.attempt(start()) }, "Start the game");
    }
    const maySit = room.seat === undefined && hasOpenSeat && !removed;
    return maySit && h("button.button.primary", { onclick: () => room.enter("join") }, "Sit down");
  }

  const invitable = bots.filter((bot) => !table.seats.some(({ player }) => player === bot.player));
  return h(
    "main.lobby",
    {},
    h(
      "div.stack",
      {},
      invite(page, room.code),
      h(
        "section.panel.stack",
        { tabindex: -1 },
        h("h2", {}, "At the table"),
        seedWarning(table),
        seatList(page, room, table, guide),
        h("div.heading.next-step", {}, h("p", { role: "status" }, nextStep()), mainButton()),
        room.hosting && removedList(page, room, table),
      ),
      room.hosting &&
        hasOpenSeat &&
        invitable.length > 0 &&
        onlineBots(invitable, "Invite", (bot) => page.attempt(inviteBot(page, room.code, bot))),
    ),
    h("div.stack", {}, !table.quick && optionsPanel(page, room, table, guide), beside),
  );
}
