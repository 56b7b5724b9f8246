// Plays updates on a board, one at a time, at a pace that a person can follow.

import { loadBoard } from "./boards.js";
import { Pace } from "./pace.js";
import { recall } from "./saved.js";

/** @import { Board, Scene } from "./boards.js" */
/** @import { Page } from "./main.js" */
/** @import { Action, Guide } from "./protocol.js" */
/** @import { Frame } from "./room.js" */
/** @typedef {{ frame: Frame, told: number }} Move A frame, and how many of its events have been shown. */

/** @type {Record<string, number>} */
export const SPEEDS = { Slow: 0.6, Normal: 1, Fast: 2, Instant: Infinity };
export const chosenPace = () => (Object.hasOwn(SPEEDS, recall("pace")) ? recall("pace") : "Normal");

/** The longest that moves may keep a player from a decision, and the share of its clock that they may use. */
const PATIENCE_MS = 15_000;
const CLOCK_SHARE = 1 / 5;
/** A longer queue plays faster, up to a point, and one that is longer still is skipped. */
const EASY_QUEUE = 4;
const TOP_SPEED = 3;
const LONGEST_QUEUE = 80;

export class Stage {
  root = document.createElement("div");
  /** The last frame that was played to its end. @type {Frame | undefined} */
  shown;
  /** @type {Move[]} */
  moves = [];
  /** Whether frames are being played. */
  busy = false;
  /** Why the board cannot be shown. */
  trouble = "";
  /** @type {Frame[]} */
  #queue = [];
  #pace = new Pace();
  #backlog = 0;
  #hurried = false;
  #patience = 0;
  #acting = false;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {{ board: Board, guide: Guide } | undefined} */
  #game;
  #page;
  #viewer;

  /**
   * @param {Page} page
   * @param {{ scene: (frame: Frame, guide: Guide) => Scene, act: (action: Action) => void }} viewer
   */
  constructor(page, viewer) {
    this.#page = page;
    this.#viewer = viewer;
    page.signal.addEventListener("abort", () => this.jump([]));
    document.addEventListener("visibilitychange", () => this.hurry(), { signal: page.signal });
  }

  /**
   * Whose turn it is on the board, unless several seats are deciding.
   * The updates of a catch-up do not say, but the move that follows does.
   */
  get turn() {
    if (this.shown?.waiting) return this.shown.waiting.seat ?? undefined;
    const move = this.moves.at(-1);
    const next = move && move.told < Infinity ? move.frame : this.#queue[0];
    return next?.events.find((event) => event.type === "played")?.seat;
  }

  /** Whether the board wants the latest moves told in full. */
  get recap() {
    return this.#game?.board.recap ?? false;
  }

  /** @param {Frame} frame */
  push(frame) {
    this.#load(frame.table.game);
    if (!frame.view) return;
    this.#queue.push(frame);
    this.#backlog++;
    if (document.hidden || this.#queue.length > LONGEST_QUEUE) this.hurry();
    clearTimeout(this.#patience);
    if (frame.prompt) {
      const patience = Math.min(PATIENCE_MS, (frame.prompt.ms_left ?? Infinity) * CLOCK_SHARE);
      this.#patience = setTimeout(() => this.hurry(), patience);
    }
    if (!this.busy) setTimeout(() => this.#play()); // later, so that a burst of updates is drawn once
    this.busy = true;
  }

  /** Go straight to the last frame that is queued. */
  hurry() {
    this.#hurried = this.busy || this.#queue.length > 0;
    this.#pace.skip();
    if (!this.#hurried) this.#pace.speed = SPEEDS[chosenPace()];
  }

  /**
   * Forget all that was shown, and stand at the end of these frames.
   * @param {Frame[]} frames
   */
  jump(frames) {
    this.#queue = [];
    this.hurry();
    this.moves = frames.map((frame) => ({ frame, told: Infinity }));
    this.shown = frames.at(-1);
    if (this.shown) this.#load(this.shown.table.game);
    this.redraw();
  }

  /** Show a change that is no move, such as who is connected. */
  redraw() {
    if (!this.shown || !this.#game || this.#acting) return;
    const scene = this.#viewer.scene(this.shown, this.#game.guide);
    // A prompt waits for the moves before it. One that is already on the board stays, with the player's picks.
    const prompt = scene.prompt?.id === this.shown.prompt?.id ? scene.prompt : undefined;
    this.#game.board.draw(this.busy ? { ...scene, turn: this.turn, prompt } : scene);
  }

  /** @param {string} game */
  #load(game) {
    this.#loading ??= this.#mount(game).then(
      () => this.redraw(),
      () => {
        this.trouble = "This game's board did not load. Reload the page to try again.";
        this.#page.redraw();
      },
    );
  }

  /** @param {string} game */
  async #mount(game) {
    await this.#page.guidesLoaded;
    const guide = /** @type {Guide} */ (this.#page.guides.find(({ id }) => id === game));
    const mount = await loadBoard(guide);
    this.root.classList.add("board");
    const board = mount(this.root, { act: guardRepeats(this.root, this.#viewer.act), pace: this.#pace });
    await board.ready;
    this.#game = { guide, board };
  }

  async #play() {
    await this.#loading;
    for (let frame = this.#queue.shift(); frame; frame = this.#queue.shift()) {
      const { moves } = this;
      const move = { frame, told: 0 };
      moves.push(move);
      const haste = Math.min(TOP_SPEED, Math.max(1, this.#backlog / EASY_QUEUE));
      this.#pace.speed = this.#hurried ? Infinity : SPEEDS[chosenPace()] * haste;
      if (this.shown && this.#pace.speed < Infinity) await this.#actOut(move).catch(reportError);
      this.#acting = false;
      move.told = Infinity;
      if (moves === this.moves) this.shown = frame; // unless there was a jump meanwhile
    }
    this.busy = this.#hurried = false;
    this.#backlog = 0;
    this.#pace.speed = SPEEDS[chosenPace()];
    clearTimeout(this.#patience);
    this.redraw();
    this.#page.redraw();
  }

  /** @param {Move} move */
  async #actOut(move) {
    if (!this.#game) return;
    const { board, guide } = this.#game;
    this.redraw();
    this.#acting = true;
    const next = { ...this.#viewer.scene(move.frame, guide), prompt: undefined };
    let view = this.shown?.view ?? next.view;
    for (const [index, event] of move.frame.events.entries()) {
      if (this.#hurried) return;
      view = { ...view, ...move.frame.changes?.[index] };
      const tell = () => {
        move.told = index + 1;
        this.#page.redraw();
      };
      await board.animate?.(event, next, tell, view);
    }
  }
}

/**
 * Wrap `act` so that a double click, or a key that is held down, cannot also make the next decision.
 * @param {HTMLElement} root
 * @param {(action: Action) => void} act
 * @returns {(action: Action) => void}
 */
function guardRepeats(root, act) {
  let acted = false;
  /** @param {MouseEvent} click */
  const onclick = (click) => {
    acted &&= click.detail > 1;
    if (acted) click.stopPropagation();
  };
  root.addEventListener("click", onclick, { capture: true });
  root.addEventListener(
    "keydown",
    (press) => press.repeat && press.key === "Enter" && press.preventDefault(),
  );
  return (action) => {
    acted = true;
    act(action);
  };
}

/**
 * A frame as a board wants it, for a viewer who only looks on.
 * @param {Frame} frame
 * @param {Guide} guide
 * @returns {Scene}
 */
export function sceneOf({ view, table, you, hands = [], waiting, outcome }, guide) {
  if (!view) throw new Error("The game has not started.");
  const turn = waiting?.seat ?? undefined;
  return {
    view,
    table,
    guide,
    hands,
    turn,
    awaited: waiting?.seats ?? [],
    absent: [],
    you: you ?? undefined,
    outcome: outcome ?? undefined,
  };
}
