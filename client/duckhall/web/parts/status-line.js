// The line above a live board: whose turn it is, the clock, and what the viewer can do about it.

import { h } from "../dom.js";
import { verdict } from "./result.js";
import { status, whoseTurn } from "./table.js";

/** @import { Page } from "../main.js" */
/** @import { Room } from "../room.js" */
/** @import { Stage } from "../stage.js" */

const HURRY_SECONDS = 10;

/**
 * @param {Page} page
 * @param {Room} room
 */
function clock(page, { deadline }) {
  if (!deadline || page.connection.state !== "online") return null;
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const text = parts.map((part) => String(part).padStart(2, "0")).join(":");
  const late = seconds <= HURRY_SECONDS;
  return h("b.clock", { role: "timer", class: [late && "late"] }, text.replace(/^(00:)?0?/, ""));
}

/**
 * @param {Page} page
 * @param {Room} room
 * @param {Stage} stage
 * @param {() => void} showResult
 */
export function statusLine(page, room, stage, showResult) {
  const { shown } = stage;
  const table = room.latest?.table;
  if (!shown || !table) return null;
  if (shown.outcome) {
    const guide = page.guides.find(({ id }) => id === shown.table.game);
    const headline = verdict(guide, shown.table, shown.outcome, room.seat);
    const again = h("button.button.primary", { onclick: showResult }, table.rematch ? "Rematch?" : "Result");
    return status(stage, { seat: shown.outcome.winners[0], headline }, again);
  }
  if (room.seat !== undefined && table.seats[room.seat].bot) {
    const back = h("button.button.primary", { onclick: () => room.enter("join") }, "Take my seat back");
    return status(stage, { seat: room.seat, headline: "A bot is playing for you" }, back);
  }
  // While seats decide at once, the others' moves are played without taking the prompt off the board.
  const yours = room.prompt !== undefined && (!stage.busy || room.prompt.id === shown.prompt?.id);
  const seat = yours ? room.seat : stage.turn;
  const mine = yours ? "Your turn" : "Playing…";
  const headline = seat !== undefined && seat === room.seat ? mine : whoseTurn(stage);
  const skip = h(
    "button.button.small.skip",
    { class: [room.prompt && "primary"], onclick: () => stage.hurry() },
    room.prompt ? "Skip to my turn" : "Skip",
  );
  const watching = room.seat === undefined && h("span.tag", {}, "Watching");
  return status(stage, { seat, headline, yours }, stage.busy && !yours ? skip : watching, clock(page, room));
}
