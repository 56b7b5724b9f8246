// A play as the player builds it: a card, then spaces. It only ever narrows the prompt's list of actions.

/** @import { Action, Prompt } from "../protocol.js" */

/**
 * What to ask for, for each field of an action, in the order of asking.
 * @type {Record<string, Record<string, string>>}
 */
const QUESTIONS = {
  take_aim: { space: "Pick a space to aim at." },
  shoot: { space: "Pick a target to shoot." },
  quick_shot: { space: "Pick a space to shoot." },
  double_barrel: { space: "Pick the left one of the two spaces." },
  "double_barrel/rulebook": { space: "Pick a space. The one behind it gets a target too, if it is free." },
  two_birds: { space: "Pick the left one of the two ducks." },
  misfire: { target: "Pick the target to use up.", space: "Now pick the duck that gets hit." },
  bump_left: { space: "Pick a target to move left." },
  bump_right: { space: "Pick a target to move right." },
  move_ahead: { space: "Pick the duck to move ahead." },
  hanging_back: { space: "Pick the duck to hang back." },
  fast_forward: { space: "Pick the duck to take to the front." },
  duck_and_cover: { space: "Pick the duck to hide.", cover: "Now pick the duck to hide behind." },
  bottoms_up: { space: "Pick a duck to dive." },
};

/** @param {Action} action */
export const cardOf = (action) => (action.type === "discard" ? action.card : action.type);

/**
 * @param {Prompt} prompt
 * @param {string} card
 */
export const playsOf = (prompt, card) => prompt.actions.filter((action) => cardOf(action) === card);

export class Choice {
  /** The spaces picked so far. @type {number[]} */
  picks = [];
  /** New space `i` holds what `order[i]` held. @type {number[] | undefined} */
  order;
  #plays;
  #questions;

  /**
   * @param {Prompt} prompt
   * @param {string} card
   * @param {number} slot Where the card is in the hand.
   * @param {string} variant The id of its entry in the guide, under the room's options.
   */
  constructor(prompt, card, slot, variant) {
    this.card = card;
    this.slot = slot;
    this.#plays = playsOf(prompt, card);
    const [first] = this.#plays;
    this.#questions = Object.entries(
      first?.type === card ? (QUESTIONS[variant] ?? QUESTIONS[card] ?? {}) : {},
    );
    if (first?.type === "disorderly_conduct") this.order = [...first.order];
  }

  /** What to pick next, if anything. */
  get question() {
    if (this.order) return "Drag the ducks, or pick two spaces to swap.";
    return this.#questions[this.picks.length]?.[1];
  }

  /** The spaces that may be picked next. @returns {number[]} */
  get lit() {
    if (this.order) return [...this.order.keys()];
    const field = this.#questions[this.picks.length]?.[0];
    return field ? this.#fitting().map((action) => Reflect.get(action, field)) : [];
  }

  /** The action, once nothing more must be picked. @returns {Action | undefined} */
  get action() {
    if (this.order) return { type: "disorderly_conduct", order: this.order };
    return this.question ? undefined : this.#fitting()[0];
  }

  /** Pick a space, or put back one that was picked. @param {number} space */
  pick(space) {
    this.picks = this.picks.includes(space) ? [] : [...this.picks, space];
    if (!this.order || this.picks.length < 2) return;
    const [one, other] = this.picks;
    this.order = this.order.with(one, this.order[other]).with(other, this.order[one]);
    this.picks = [];
  }

  /**
   * Move one card of the line, and slide those between.
   * @param {number} space
   * @param {number} to
   */
  move(space, to) {
    this.order = this.order?.toSpliced(space, 1).toSpliced(to, 0, this.order[space]);
    this.picks = [];
  }

  #fitting() {
    return this.#plays.filter((action) =>
      this.picks.every((space, step) => Reflect.get(action, this.#questions[step][0]) === space),
    );
  }
}
