// A room: its lobby, then its game, then the result.

import { h } from "../dom.js";
import { loading, mishap, sheet, topBar } from "../parts/frame.js";
import { result, verdict } from "../parts/result.js";
import { rulesButton } from "../parts/rules.js";
import { status, table } from "../parts/table.js";
import { chatPanel, saying } from "../parts/talk.js";
import { Room } from "../room.js";
import { name } from "../seats.js";
import { Stage, sceneOf } from "../stage.js";
import { lobby } from "./lobby.js";

/** @import { Page, Screen } from "../main.js" */
/** @import { Said } from "../protocol.js" */
/** @import { Frame } from "../room.js" */

const TICK_MS = 250;
const HURRY_SECONDS = 10;
/** Chat that comes this soon after entering is old. */
const OLD_CHAT_MS = 1000;

/**
 * @param {Page} page
 * @param {string} code
 * @param {boolean} fresh Whether the game is new to the player, so that its first moves are worth acting out.
 * @returns {Screen}
 */
export function play(page, code, fresh) {
  const { link, signal } = page;
  const stage = new Stage(page, {
    scene: (frame, guide) => ({ ...sceneOf(frame, guide), absent: room.absent, prompt: room.prompt }),
    act: (action) => page.attempt(room.act(action)),
  });
  const room = new Room(code.slice(0, 64), link, {
    framed(frame, missed) {
      stage.push(frame);
      if (missed && !fresh) stage.hurry();
    },
    reset: () => stage.jump([]),
    entered() {
      history.replaceState(null, "", `?room=${room.code}`);
      if (enteredAt) fresh = false;
      enteredAt = Date.now();
    },
    said: overhear,
    changed() {
      stage.redraw();
      page.redraw();
    },
  });
  let enteredAt = 0;
  let resultShown = false;

  link.follow(room);
  const ticker = setInterval(() => room.deadline && page.redraw(), TICK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    link.follow(undefined);
    link.connect(); // unlike `leave`, this keeps the seat
  });

  /** On a phone the chat is below the fold. @param {Said} said */
  function overhear(said) {
    const top = document.querySelector(".chat")?.getBoundingClientRect().top ?? 0;
    if (top > innerHeight - 100 && Date.now() > enteredAt + OLD_CHAT_MS) page.toast(saying(said));
  }

  async function leave() {
    await link.ask({ type: "leave", room: room.code });
    page.go("");
  }

  /** @param {Frame} latest */
  function leaveButton({ view, outcome }) {
    const warning = () =>
      sheet(
        page,
        "Leave this game?",
        h("p", {}, "A bot will play for you. Open the room again to take your seat back."),
        h("button.button.primary", { onclick: () => page.attempt(leave()) }, "Leave the game"),
      );
    const playing = view && !outcome && room.seat !== undefined;
    const onclick = () => (playing ? page.popUp(warning) : page.attempt(leave()));
    return h("button.button.small", { onclick }, "Leave");
  }

  function clock() {
    if (!room.deadline || link.state !== "online") return null;
    const seconds = Math.max(0, Math.ceil((room.deadline - Date.now()) / 1000));
    const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    const text = parts.map((part) => String(part).padStart(2, "0")).join(":");
    const late = seconds <= HURRY_SECONDS;
    return h("b.clock", { role: "timer", class: [late && "late"] }, text.replace(/^(00:)?0?/, ""));
  }

  /**
   * @param {Frame} shown
   * @param {Frame} latest
   */
  function news(shown, latest) {
    const showResult = () => page.popUp(() => result(page, room, stage.moves));
    if (shown.outcome) {
      if (!resultShown) showResult();
      resultShown = true;
      const headline = verdict(shown.table, shown.outcome, room.seat);
      const again = h(
        "button.button.primary",
        { onclick: showResult },
        latest.table.rematch ? "Rematch?" : "Result",
      );
      return status(stage, { seat: shown.outcome.winners[0], headline }, again);
    }
    if (room.seat !== undefined && latest.table.seats[room.seat].bot) {
      const back = h("button.button.primary", { onclick: () => room.enter("join") }, "Take my seat back");
      return status(stage, { seat: room.seat, headline: "A bot is playing for you" }, back);
    }
    const seat = stage.turn ?? 0;
    const yours = Boolean(room.prompt) && !stage.busy;
    const mine = yours ? "Your turn" : "Playing…";
    const headline = seat === room.seat ? mine : [name(shown.table, seat), "'s turn"];
    const skip = h(
      "button.button.small.skip",
      { class: [room.prompt && "primary"], onclick: () => stage.hurry() },
      room.prompt ? "Skip to my turn" : "Skip",
    );
    const watching = room.seat === undefined && h("span.tag", {}, "Watching");
    return status(stage, { seat, headline, yours }, stage.busy ? skip : watching, clock());
  }

  return () => {
    const { latest } = room;
    if (room.refusal) return mishap(page, "No way in", room.refusal);
    if (stage.trouble) return mishap(page, "The table is not ready", stage.trouble);
    const guide = page.guides.find(({ id }) => id === latest?.table.game);
    if (!latest || !guide || (!stage.shown && (latest.view || !room.caughtUp))) return loading(page);
    const { shown } = stage;
    const warning = latest.table.seed_chosen && h("p.quiet", {}, "This room's creator chose the seed.");
    const body = [
      topBar(page, guide.title, rulesButton(page, guide, latest.table.options), leaveButton(latest)),
      shown
        ? table(page, stage, news(shown, latest), [chatPanel(page, room), warning])
        : lobby(page, room, latest.table, guide),
    ];
    return { title: `${room.prompt ? "● Your turn · " : ""}${guide.title} · Duckhall`, body };
  };
}
