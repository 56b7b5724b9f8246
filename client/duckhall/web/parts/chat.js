// A room's chat: what was said, what is still to be sent, and the field to type in.

import { Refused, randomKey } from "../connection.js";
import { h } from "../dom.js";
import { plain } from "../seats.js";
import { oneLine } from "./fields.js";
import { feed } from "./layout.js";
import { playerName } from "./name.js";

/** @import { Page } from "../main.js" */
/** @import { Said } from "../protocol.js" */
/** @import { Room } from "../room.js" */

/** One element serves every screen, so that a draft outlasts a lobby, a game and the move to a rematch. */
const input = Object.assign(document.createElement("input"), {
  name: "text",
  autocomplete: "off",
  ariaLabel: "Message",
  placeholder: "Say something",
  maxLength: 500,
  dir: "auto",
});

export const isTyping = () => document.activeElement === input;

export class Chat {
  /** Lines that the server has yet to take. They go one at a time, to stay in order. @type {{ key: string, text: string }[]} */
  #unsent = [];
  #page;
  #room;

  /**
   * @param {Page} page
   * @param {Room} room
   */
  constructor(page, room) {
    this.#page = page;
    this.#room = room;
    page.signal.addEventListener("abort", () => this.#returnUnsent());
  }

  /**
   * One line, in the colour of the seat that its author has now.
   * @param {Pick<Said, "player" | "name" | "text">} said
   */
  line({ player, name, text }) {
    const seats = this.#room.latest?.table.seats ?? [];
    const seat = seats.findIndex((seat) => seat.player === player);
    const author = h("bdi.name", { class: [seat >= 0 && `seat-${seat}`] }, plain(seats[seat]?.name ?? name));
    return [author, " ", h("bdi", {}, plain(text))];
  }

  panel() {
    const { chat, presence } = this.#room;
    const player = this.#page.connection.player ?? "";
    const pending = this.#unsent.filter(({ key }) => !chat.some((said) => said.key === `${player}:${key}`));
    const lines = [
      ...chat.map((said) => h("li", { key: said.key }, this.line(said))),
      ...pending.map(({ key, text }) =>
        h("li.pending", { key }, this.line({ player, name: playerName(), text }), h("i", {}, " sending…")),
      ),
    ];
    const watching = presence?.spectators ? h("span.quiet", {}, `${presence.spectators} watching`) : null;
    return h(
      "section.panel.chat",
      {},
      h("div.heading", {}, h("h2", {}, "Chat"), watching),
      feed("Chat", lines, "Not a quack so far."),
      oneLine(input, h("button.button", {}, "Send"), (text) => this.#say(text)),
    );
  }

  /** @param {string} text */
  #say(text) {
    input.value = "";
    if (this.#unsent.push({ key: randomKey(), text }) === 1) this.#sendAll();
    this.#page.redraw();
  }

  async #sendAll() {
    try {
      while (this.#unsent.length > 0) {
        await this.#page.connection.ask({ type: "chat", room: this.#room.code, ...this.#unsent[0] });
        this.#unsent.shift();
        this.#page.redraw();
      }
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#returnUnsent();
      this.#page.toast(error.message);
    }
  }

  /** Stop sending, and put the text back in the field. */
  #returnUnsent() {
    this.#page.connection.drop(({ request }) => request.type === "chat");
    input.value = [...this.#unsent.splice(0).map(({ text }) => text), input.value].filter(Boolean).join(" ");
  }
}
