// Notes above a lobby or a board, about seats that are not as the viewer would expect.

import { h } from "../dom.js";
import { name } from "../seats.js";

/** @import { Child } from "../dom.js" */
/** @import { Page } from "../main.js" */
/** @import { Room } from "../room.js" */

/** @type {(text: Child, label: string, onclick: () => void) => Child} */
const note = (text, label, onclick) =>
  h("div.note", { role: "status" }, h("p", {}, text), h("button.button.small", { onclick }, label));

/**
 * Why the viewer, who asked for a seat, is watching.
 * @param {Page} page
 * @param {Room} room
 */
export function noSeatNote(page, room) {
  const dismiss = () => {
    room.noSeat = "";
    page.redraw();
  };
  return room.noSeat && note(room.noSeat, "OK", dismiss);
}

/**
 * For each player who keeps a game with no clock waiting by their absence, an offer to let a bot play.
 * @param {Page} page
 * @param {Room} room
 */
export function absenceNotes(page, room) {
  const { table, waiting } = room.latest ?? {};
  if (!table || table.turn_seconds > 0 || room.seat === undefined) return null;
  return (waiting?.seats ?? [])
    .filter((seat) => room.absent.includes(seat) && !table.seats[seat].bot)
    .map((seat) => {
      const standIn = () => page.send({ type: "stand_in", room: room.code, seat });
      if (room.presence?.gone?.includes(table.seats[seat].player ?? "")) {
        return note(
          [name(table, seat), " is away, and can take the seat back later."],
          "Let a bot play",
          standIn,
        );
      }
      return h(
        "div.note",
        { role: "status" },
        h("p", {}, name(table, seat), " is offline. After 30 s, a bot can play for them."),
      );
    });
}
