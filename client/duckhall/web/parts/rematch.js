// What someone may do once a game is over.

import { Refused } from "../connection.js";
import { h } from "../dom.js";
import { dialogBody, goTo } from "./layout.js";

/** @import { Page } from "../main.js" */
/** @import { Room } from "../room.js" */

const TOO_LATE = ["room_full", "removed"];

/**
 * @param {Page} page
 * @param {Room} room
 */
function watchLink(page, { latest }) {
  const rematch = latest?.table.rematch;
  return rematch && goTo(page, "a.button", `?room=${rematch}&watch`, "Watch the rematch");
}

/**
 * @param {Page} page
 * @param {Room} room
 */
async function playAgain(page, room) {
  try {
    const next = await page.connection.ask({ type: "rematch", room: room.code });
    page.go(`?room=${next.room}`, { fresh: true });
  } catch (error) {
    if (!(error instanceof Refused && TOO_LATE.includes(error.code))) throw error;
    const cause = h("p", {}, error.message);
    page.showDialog(() => dialogBody(page, "You have no seat in the rematch", cause, watchLink(page, room)));
  }
}

/**
 * @param {Page} page
 * @param {Room} room
 */
export function nextSteps(page, room) {
  const label = room.latest?.table.rematch ? "Join the rematch" : "Rematch";
  return h(
    "div.row.next",
    {},
    room.seat === undefined
      ? watchLink(page, room)
      : h("button.button.primary", { onclick: () => page.attempt(playAgain(page, room)) }, label),
    goTo(page, "a.button", `?replay=${room.code}`, "Watch the replay"),
    h("a.button", { href: `rooms/${room.code}/log`, download: `${room.code}.jsonl` }, "Download the log"),
    goTo(page, "a.button", "", "Back to the hall"),
  );
}
