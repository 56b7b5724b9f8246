// The front page: the games, and every way into one.

import { hasBoard } from "../boards.js";
import { randomKey } from "../connection.js";
import { h } from "../dom.js";
import { duck } from "../duck.js";
import { logPicker, oneLine } from "../parts/fields.js";
import { seedWarning } from "../parts/layout.js";
import { nameField, saveName } from "../parts/name.js";
import { rulesButton } from "../parts/rules.js";
import { guideOf, takenSeats } from "../seats.js";
import { roomCode } from "../typed.js";

/** @import { Ask } from "../connection.js" */
/** @import { Page, Screen } from "../main.js" */
/** @import { Guide, Listed, Ok } from "../protocol.js" */

const REFRESH_MS = 4000;

/**
 * @param {Page} page
 * @returns {Screen}
 */
export function hall(page) {
  const { connection, signal } = page;
  /** @type {Ok | undefined} */
  let rooms;
  let sitting = false;

  async function refresh() {
    if (!document.hidden || !rooms) rooms = await connection.ask({ type: "list_rooms" });
    if (signal.aborted) return;
    page.redraw();
    setTimeout(() => signal.aborted || refresh(), REFRESH_MS);
  }

  /** @param {Ask} request */
  async function sit(request) {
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

  /** @param {string} typed A code, or a whole invite link. */
  function join(typed) {
    // Watching first leaves a mistyped code here, where it can be corrected.
    page.attempt(sit({ type: "watch", room: roomCode(typed) }));
  }

  /** @param {Guide} guide */
  function gameCard(guide) {
    const { id: game, usual_seats, min_seats, max_seats } = guide;
    const bots = Array(usual_seats - 1).fill("greedy");
    /** @type {(selector: string, label: string, request: () => Ask) => import("../dom.js").Sketch} */
    const button = (selector, label, request) =>
      h(selector, { onclick: () => page.attempt(sit(request())) }, label);
    return h(
      "section.panel.game",
      { "aria-label": guide.title },
      h("img", { src: `${game}/poster.svg`, alt: "", width: 400, height: 180 }),
      h("div.heading", {}, h("h2", {}, guide.title), rulesButton(page, guide)),
      h("p", {}, guide.blurb, h("span.quiet", {}, ` For ${min_seats} to ${max_seats} players.`)),
      h(
        "div.starts",
        {},
        button("button.button.primary", "Play with bots", () => {
          return { type: "create", game, bots, turn_seconds: 0, key: randomKey() };
        }),
        min_seats === 1 &&
          button("button.button.alone", "Play alone", () => {
            return { type: "create", game, seats: 1, turn_seconds: 0, key: randomKey() };
          }),
        button("button.button", "Make a room", () => ({
          type: "create",
          game,
          seats: max_seats,
          key: randomKey(),
        })),
        button("button.button", "Quick match", () => ({ type: "quick", game, key: randomKey() })),
      ),
    );
  }

  /**
   * @param {Listed} listed
   * @param {string} verb
   */
  function line({ room, table, started, your_turn }, verb) {
    const names = takenSeats(table);
    const state = started ? "in play" : `${names.length} of ${table.seats.length} seats`;
    const title = guideOf(page, table)?.title ?? table.game;
    const onclick = () => {
      saveName(page);
      page.go(`?room=${room}`);
    };
    return h(
      "li",
      { key: room },
      h(
        "div",
        {},
        h("b", {}, title),
        h("span.quiet", {}, ` · ${state}`),
        h("p.quiet", {}, names),
        seedWarning(table, "small.seed"),
      ),
      h("button.button.small", { class: [your_turn && "primary"], onclick }, your_turn ? "Your turn" : verb),
    );
  }

  refresh();
  return () => {
    const yours = rooms?.yours ?? [];
    const open = (rooms?.open ?? []).filter(({ room }) => !yours.some((one) => one.room === room));
    const code = {
      "aria-label": "Room code or link",
      placeholder: "Room code or link",
      autocapitalize: "characters",
    };
    const body = [
      h("div.awning", {}),
      h(
        "header.masthead",
        {},
        h("div.brand", {}, duck(3), h("h1", {}, "Duckhall"), h("p", {}, "Tabletop games, with ducks")),
        nameField(page),
      ),
      h(
        "main.hall",
        {},
        yours.length > 0 &&
          h(
            "section.panel.stack.rooms.yours",
            {},
            h("h2", {}, "Your games"),
            h(
              "ul",
              {},
              yours.map((listed) => line(listed, "Return")),
            ),
          ),
        h("div.games", {}, page.guides.filter(({ id }) => hasBoard(id)).map(gameCard)),
        h(
          "section.panel.stack.rooms",
          {},
          h("h2", {}, "Open rooms"),
          open.length > 0
            ? h(
                "ul",
                {},
                open.map((listed) => line(listed, "Sit down")),
              )
            : h("p.quiet", {}, "None just now. Make a room and list it here, or take a quick match."),
        ),
        h(
          "section.panel.stack",
          {},
          h("h2", {}, "Have a code?"),
          oneLine(code, h("button.button", {}, "Join"), join),
          h("div.heading", {}, h("span.quiet", {}, "Or replay a saved game."), logPicker(page)),
        ),
      ),
    ];
    return { title: "Duckhall", body };
  };
}
