// What someone may do once a game is over.

import { h } from "../dom.js";
import { goTo } from "./layout.js";

/**
 * @param {import("../main.js").Page} page
 * @param {import("../room.js").Room} room
 */
export function nextSteps(page, room) {
  const rematch = room.latest?.table.rematch;
  async function playAgain() {
    const next = await page.connection.ask({ type: "rematch", room: room.code });
    page.go(`?room=${next.room}`, { fresh: true });
  }
  const label = rematch ? "Join the rematch" : "Rematch";
  return h(
    "div.row.next",
    {},
    room.seat === undefined
      ? rematch && goTo(page, "a.button", `?room=${rematch}&watch`, "Watch the rematch")
      : h("button.button.primary", { onclick: () => page.attempt(playAgain()) }, label),
    goTo(page, "a.button", `?replay=${room.code}`, "Watch the replay"),
    h("a.button", { href: `rooms/${room.code}/log`, download: `${room.code}.jsonl` }, "Download the log"),
    goTo(page, "a.button", "", "Back to the hall"),
  );
}
