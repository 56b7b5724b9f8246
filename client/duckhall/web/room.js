// A room as the server last told it. What the board shows may lag behind: see stage.js.

import { Refused } from "./connection.js";

/** @import { Connection } from "./connection.js" */
/** @import { Action, Message, Presence, Said, Table, Update, Waiting } from "./protocol.js" */
/** @typedef {Update & { table: Table }} Frame An update, with the table as it then stood. */
/**
 * @typedef {object} Listener
 * @property {(frame: Frame, missed: boolean) => void} updated `missed` marks what happened before entry.
 * @property {() => void} entered
 * @property {() => void} seatRefused
 * @property {() => void} reset All earlier frames were of a history that is gone.
 * @property {(said: Said) => void} said
 * @property {() => void} changed
 */

const NO_SEAT = ["room_full", "already_started", "removed"];
const CHAT_LINES = 200;

export class Room {
  /** @type {Frame | undefined} */
  latest;
  /** @type {Presence | undefined} */
  presence;
  /** @type {Said[]} */
  chat = [];
  /** When the clock runs out, by `Date.now`, which goes on counting while a phone sleeps. @type {number | undefined} */
  deadline;
  /** Why the room cannot be entered. */
  refusal = "";
  /** Why the viewer, who asked for a seat, is watching instead. */
  noSeat = "";
  /** @type {number | undefined} */
  #answered;
  #inside = false;
  /** The latest `seq` at the time of entry. */
  #entrySeq = 0;
  #connection;
  #listener;

  /**
   * @param {string} code As typed. It becomes the true code on entry.
   * @param {Connection} connection
   * @param {Listener} listener
   * @param {boolean} watch Whether to enter as a spectator even if a seat is free.
   */
  constructor(code, connection, listener, watch) {
    this.code = code;
    this.#connection = connection;
    this.#listener = listener;
    /** Whether the room is followed as a spectator. */
    this.watching = watch;
  }

  /** The viewer's seat, if any. */
  get seat() {
    const seat = this.latest?.table.seats.findIndex(({ player }) => player === this.#connection.player);
    return seat === -1 ? undefined : seat;
  }

  /** Whether the viewer may arrange the room. */
  get hosting() {
    return this.latest !== undefined && this.latest.table.host === this.#connection.player;
  }

  /** Whether the updates from before entry have all come. */
  get caughtUp() {
    return (this.latest?.seq ?? 0) >= this.#entrySeq;
  }

  /** The decision that the viewer has yet to make. */
  get prompt() {
    const prompt = this.latest?.prompt;
    return prompt && prompt.id !== this.#answered ? prompt : undefined;
  }

  /** The seats whose players are not connected. */
  get absent() {
    const here = this.presence?.players;
    const seats = this.latest?.table.seats ?? [];
    return seats.flatMap(({ player }, seat) => (player && here && !here.includes(player) ? [seat] : []));
  }

  /**
   * Sit down, or watch if there is no seat to be had, and catch up.
   * @param {"join" | "watch"} type
   * @returns {Promise<void>}
   */
  async enter(type = this.watching ? "watch" : "join") {
    const { seq = 0, mark } = this.latest ?? {};
    this.#inside = false;
    this.watching = type === "watch";
    if (!this.watching) this.noSeat = "";
    try {
      const ok = await this.#connection.ask({ type, room: this.code, after: seq, mark }, { early: true });
      this.code = ok.room ?? this.code;
      this.#inside = true;
      if (ok.reset) this.#forget();
      this.#entrySeq = ok.seq ?? 0;
      this.#setClock(ok.waiting);
      this.#listener.entered();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (type === "join" && NO_SEAT.includes(error.code)) {
        this.noSeat = error.message;
        this.#listener.seatRefused();
        return this.enter("watch");
      }
      this.refusal = error.message;
    }
    this.#listener.changed();
  }

  /** @param {Message} message */
  receive(message) {
    if (!this.#inside || !("room" in message) || message.room !== this.code) return;
    if (message.type === "update") this.#update(message);
    else if (message.type === "error") this.refusal = message.message;
    else if (message.type === "presence") this.presence = message;
    else if (message.type === "said" && !this.chat.some(({ key }) => key === message.key)) {
      this.chat = [...this.chat.slice(-CHAT_LINES), message];
      this.#listener.said(message);
    }
    this.#listener.changed();
  }

  /** @param {Action} action */
  async act(action) {
    const prompt = this.prompt?.id;
    if (prompt === undefined) return;
    this.#answered = prompt;
    this.#listener.changed();
    try {
      await this.#connection.ask({ type: "act", room: this.code, prompt, action });
    } catch (error) {
      if (this.#answered === prompt) this.#answered = undefined;
      this.#listener.changed();
      throw error;
    }
  }

  /** @param {Update} update */
  #update(update) {
    if (update.reset) this.#forget();
    const table = update.table ?? this.latest?.table;
    if (!table || update.seq <= (this.latest?.seq ?? 0)) return;
    if (this.latest && update.seq > this.latest.seq + 1) {
      this.enter(); // an update was lost, and entering again fetches all since the last one
      return;
    }
    const wasSeated = this.seat !== undefined;
    this.latest = { ...update, table };
    if (this.watching && this.seat !== undefined && this.caughtUp) {
      this.#forget(); // the seat was taken on another device, and a spectator's updates lack its secrets
      this.enter("join");
      return;
    }
    if (wasSeated && this.seat === undefined && update.seq > this.#entrySeq) this.watching = true;
    this.#setClock(update.prompt ?? update.waiting); // of several clocks, `waiting` has the longest
    this.#listener.updated(this.latest, update.seq <= this.#entrySeq);
  }

  /** @param {Pick<Waiting, "ms_left"> | null | undefined} waiting */
  #setClock(waiting) {
    this.deadline = waiting?.ms_left == null ? undefined : Date.now() + waiting.ms_left;
  }

  /** An act meant for a history that is gone must not be played in the true one. */
  #forget() {
    this.#connection.drop(({ request }) => request.type === "act");
    this.latest = undefined;
    this.#answered = undefined;
    this.#entrySeq = 0;
    this.#listener.reset();
  }
}
