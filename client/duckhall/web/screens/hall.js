// The front page: the games, and every way into one.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { devicesButton } from "../parts/devices.js";
import { logPicker, oneLine } from "../parts/fields.js";
import { gameCard } from "../parts/game-card.js";
import { History } from "../parts/history.js";
import { nameField, saveName } from "../parts/name.js";
import { roomList } from "../parts/room-list.js";
import { poll } from "../poll.js";
import { linkCode, roomCode } from "../typed.js";

/** @import { Ask } from "../connection.js" */
/** @import { Page, Screen } from "../main.js" */
/** @import { Ok } from "../protocol.js" */

const CODE_FIELD = {
  "aria-label": "Room code or link",
  placeholder: "Room code or link",
  autocapitalize: "characters",
};

/**
 * @param {Page} page
 * @returns {Screen}
 */
export function hall(page) {
  const { connection, signal } = page;
  /** @type {Ok | undefined} */
  let rooms;
  const history = new History(page);
  let sitting = false;
  let ready = false;

  /** @param {Ask} request */
  async function sitAndOpen(request) {
    if (sitting) return; // a double click makes one room
    sitting = true;
    saveName(page);
    try {
      const { room } = await connection.ask(request);
      if (!signal.aborted) page.go(`?room=${room}`, { fresh: request.type !== "watch" });
    } finally {
      sitting = false;
    }
  }

  /** @param {Ask} request */
  const sit = (request) => page.attempt(sitAndOpen(request));

  /** @param {string} typed */
  function openCode(typed) {
    const link = linkCode(typed);
    if (link) page.go(`#link=${encodeURIComponent(link)}`);
    else sit({ type: "watch", room: roomCode(typed) }); // a mistyped code stays here, to be corrected
  }

  function panels() {
    const yours = rooms?.yours ?? [];
    const open = (rooms?.open ?? []).filter(({ room }) => !yours.some((one) => one.room === room));
    const noneOpen = h("p.quiet", {}, "None just now. Make a room and list it here, or take a quick match.");
    return [
      yours.length > 0 &&
        h("section.panel.stack.rooms.yours", {}, h("h2", {}, "Your games"), roomList(page, yours)),
      h(
        "div.games",
        {},
        page.guides.map((guide) => gameCard(page, guide, sit)),
      ),
      h(
        "section.panel.stack.rooms",
        {},
        h("h2", {}, "Open rooms"),
        open.length > 0 ? roomList(page, open) : noneOpen,
      ),
      h(
        "section.panel.stack",
        {},
        h("h2", {}, "Have a code?"),
        oneLine(CODE_FIELD, h("button.button", {}, "Join"), openCode),
        h("div.heading", {}, h("span.quiet", {}, "Or replay a saved game."), logPicker(page)),
      ),
      history.panel(),
    ];
  }

  poll(page, async () => {
    rooms = await connection.ask({ type: "list_rooms" });
    page.redraw();
    await history.refresh();
  });
  return () => {
    // The panels appear together, or a late list would move the buttons from under a finger.
    const stalled = connection.state === "offline" || connection.error !== "";
    ready ||= page.guides.length > 0 && (rooms !== undefined || stalled);
    const brand = h(
      "div.brand",
      {},
      duck(3),
      h("h1", {}, "Duckhall"),
      h("p", {}, "Tabletop games, with ducks"),
    );
    const body = [
      h("div.awning", {}),
      h("header.masthead", {}, brand, h("div.identity", {}, nameField(page), devicesButton(page))),
      h("main.hall", {}, ready && panels()),
    ];
    return { title: "Duckhall", body };
  };
}
