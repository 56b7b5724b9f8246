// A room: its lobby, then its game, then the result.

import { chime, muteButton } from "../chime.js";
import { randomKey } from "../connection.js";
import { h } from "../dom.js";
import { fetchStandings, hasLadder } from "../ladder.js";
import { Chat, isTyping } from "../parts/chat.js";
import { devicesButton } from "../parts/devices.js";
import { confirm, errorScreen, loading, seedWarning, topBar } from "../parts/layout.js";
import { movedIn } from "../parts/moves.js";
import { nameField } from "../parts/name.js";
import { absenceNotes, noSeatNote } from "../parts/notes.js";
import { result } from "../parts/result.js";
import { rulesButton } from "../parts/rules.js";
import { statusLine } from "../parts/status-line.js";
import { table } from "../parts/table.js";
import { poll } from "../poll.js";
import { Room } from "../room.js";
import { guideOf } from "../seats.js";
import { Stage, sceneOf } from "../stage.js";
import { roomCode } from "../typed.js";
import { lobby } from "./lobby.js";

/** @import { Page, Screen } from "../main.js" */
/** @import { Said } from "../protocol.js" */
/** @import { Frame } from "../room.js" */

const TICK_MS = 250;
/** Chat that comes this soon after entering is old. */
const OLD_CHAT_MS = 1000;

/**
 * @param {Page} page
 * @param {string} code
 * @param {{ fresh: boolean, watch: boolean }} how A `fresh` game is new to the player, so its first moves are
 *   acted out. With `watch`, no seat is taken.
 * @returns {Screen}
 */
export function play(page, code, { fresh, watch }) {
  const { connection, signal } = page;
  const stage = new Stage(page, {
    scene: (frame, guide) => ({ ...sceneOf(frame, guide), absent: room.absent, prompt: room.prompt }),
    act: (action) => page.attempt(room.act(action)),
  });
  /** @type {import("../room.js").Listener} */
  const listener = {
    updated(frame, missed) {
      stage.push(frame);
      if (missed && !fresh) stage.hurry();
      // A prompt after the viewer's own move only continues their turn.
      if (frame.prompt && frame.prompt.id !== promptId) chimeDue = !movedIn(frame, room.seat);
      promptId = frame.prompt?.id;
    },
    reset: () => stage.jump([]),
    entered() {
      history.replaceState(null, "", `?room=${room.code}${room.watching ? "&watch" : ""}`);
      if (enteredAt) fresh = false;
      enteredAt = Date.now();
    },
    seatRefused() {
      if (room.latest && inQuickLobby()) page.attempt(findAnotherMatch(room.latest.table.game));
    },
    said: toastUnseenChat,
    changed() {
      stage.redraw();
      page.redraw();
    },
  };
  const room = new Room(code, connection, listener, watch);
  const chat = new Chat(page, room);
  let enteredAt = 0;
  let inLobby = false;
  let resultShown = false;
  /** @type {number | undefined} */
  let promptId;
  let chimeDue = false;
  /** @type {import("../parts/online-bots.js").OnlineBot[]} */
  let bots = [];

  connection.subscribe(room, signal);
  const ticker = setInterval(() => room.deadline && page.redraw(), TICK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    // No one should be dealt in with a player who has gone elsewhere.
    if (inQuickLobby() && roomCode(location.href) !== room.code)
      page.send({ type: "leave", room: room.code });
  });
  poll(page, async () => {
    const guide = room.latest && guideOf(page, room.latest.table);
    if (!guide || !hasLadder(guide) || !inLobby || !room.hosting) return;
    bots = (await fetchStandings(page, guide.id))?.bots ?? bots;
  });

  const inQuickLobby = () => room.latest?.table.quick && !room.latest.view && room.seat !== undefined;

  /** A quick match does not keep the seat of someone whose connection drops. @param {string} game */
  async function findAnotherMatch(game) {
    const next = await connection.ask({ type: "quick", game, key: randomKey() });
    if (!signal.aborted) page.go(`?room=${next.room}`, { fresh: true });
  }

  /** On a phone the chat is below the fold. @param {Said} said */
  function toastUnseenChat(said) {
    const top = document.querySelector(".chat")?.getBoundingClientRect().top ?? 0;
    if (top > innerHeight - 100 && Date.now() > enteredAt + OLD_CHAT_MS) page.toast(chat.line(said));
  }

  async function leave() {
    const rematch = room.latest?.table.rematch;
    if (rematch) page.send({ type: "leave", room: rematch }); // which frees the seat that it keeps
    await connection.ask({ type: "leave", room: room.code });
    page.go("");
  }

  /** @param {Frame} latest */
  function leaveButton({ view, outcome, table }) {
    const detail = [
      "A bot will play for you. The game stays in your hall, where you can take your seat back.",
      table.rated && h("b", {}, " This game is rated: whoever leaves it is rated last."),
    ];
    const words = { question: "Leave this game?", detail, yes: "Leave the game" };
    const playing = view && !outcome && room.seat !== undefined;
    const go = () => page.attempt(leave());
    return h("button.button.small", { onclick: playing ? () => confirm(page, words, go) : go }, "Leave");
  }

  const showResult = () => page.showDialog(() => result(page, room, stage.moves));

  /** Once the board has caught up, call the player to their turn or show them the result. */
  function announce() {
    if (stage.shown?.outcome && !resultShown) {
      resultShown = true;
      if (!isTyping()) showResult();
    } else if (chimeDue && room.prompt && !stage.busy) {
      chimeDue = false;
      chime();
    }
  }

  return () => {
    const { latest } = room;
    if (room.refusal) return errorScreen(page, "This room cannot be opened", room.refusal);
    if (stage.trouble) return errorScreen(page, "The table is not ready", stage.trouble);
    const guide = latest && guideOf(page, latest.table);
    const { shown } = stage;
    if (!latest || !guide) return loading(page);
    // A lobby stays until the board is ready, so that no one is interrupted while they type.
    if (!shown && !inLobby && (latest.view || !room.caughtUp)) return loading(page);
    if (shown && inLobby) scrollTo(0, 0);
    inLobby = !shown;
    announce();
    const title = [guide.title, shown && seedWarning(latest.table, "small.seed")];
    const body = [
      topBar(
        page,
        title,
        muteButton(page),
        rulesButton(page, guide, latest.table.options),
        leaveButton(latest),
      ),
      noSeatNote(page, room),
      absenceNotes(page, room),
      shown
        ? table(page, stage, statusLine(page, room, stage, showResult), [chat.panel(), devicesButton(page)])
        : lobby(page, room, { table: latest.table, guide, bots }, [chat.panel(), nameField(page)]),
    ];
    return { title: `${room.prompt ? "● Your turn · " : ""}${guide.title} · Duckhall`, body };
  };
}
