// A prompt, arranged for picking: first a tile, then a target, and only then the act.

/** @import { Action, Odds, Prompt } from "../protocol.js" */
/**
 * An action with its hints. `tile` is its Funkard, or else its type.
 * `contact` and `sight` are the Beasties that a move would bring within reach.
 * @typedef {object} Play
 * @property {Action} action
 * @property {string} tile
 * @property {string} target
 * @property {Odds} [odds]
 * @property {number} [mends]
 * @property {string[]} contact
 * @property {string[]} sight
 */

export class Choice {
  /** What the player is looking at, even if it cannot be done. */
  tile = "";
  /** What a confirmation would do. @type {Play | undefined} */
  play;
  /** Why each Funkard or type of action is not on offer. @type {Map<string, string>} */
  reasons = new Map();

  /**
   * @param {Prompt} prompt
   * @param {Action} [last] The player's latest attack, whose weapon stays in hand.
   */
  constructor({ id, actions, hints = [] }, last) {
    this.id = id;
    this.weapon = last && "card" in last ? last.card : "";
    /** @type {Play[]} */
    this.plays = actions.map((action) => ({
      action,
      tile: "card" in action ? action.card : action.type,
      target: "target" in action ? `${action.target}` : "",
      contact: [],
      sight: [],
    }));
    for (const hint of hints) {
      if (hint.type === "odds") this.plays[hint.action].odds = hint;
      else if (hint.type === "mends") this.plays[hint.action].mends = hint.fatty;
      else if (hint.type === "unusable") this.reasons.set(hint.card, hint.why);
      else if (hint.type === "unavailable") this.reasons.set(hint.kind, hint.why);
      else if (hint.type === "vantage") {
        for (const move of hint.contact ?? []) this.plays[move].contact.push(hint.target);
        for (const move of hint.sight ?? []) this.plays[move].sight.push(hint.target);
      }
    }
  }

  /**
   * The play that picking a tile leads to: at the present target if it can be, and else where it does most.
   * @param {string} tile
   * @param {string} self
   * @returns {Play | undefined}
   */
  withTile(tile, self) {
    /** @param {Play} play */
    const worth = ({ odds, mends, target }) => {
      if (!odds) return mends ?? Number(target === self);
      const { damage, kill } = odds.overall ?? odds;
      return damage + kill - (odds.friendly_damage ?? 0);
    };
    const plays = this.plays.filter((play) => play.tile === tile);
    const same = plays.find(({ odds, target }) => odds && target === this.play?.target);
    return same ?? plays.sort((one, other) => worth(other) - worth(one))[0];
  }

  /**
   * The play that picking a figure leads to. With no tile in hand, that is an attack or First Aid.
   * @param {string} target
   * @returns {Play | undefined}
   */
  withTarget(target) {
    const plays = this.plays.filter((play) => play.target === target || play.odds?.targets?.includes(target));
    /** @param {string} wanted */
    const using = (wanted) => plays.find(({ tile }) => tile === wanted);
    return using(this.tile) ?? using(this.weapon) ?? using("first_aid") ?? plays.find(({ odds }) => odds);
  }

  /** The same, if the map should light that figure up. @param {string} target */
  lit(target) {
    const play = this.withTarget(target);
    return !this.play || play?.tile === this.tile ? play : undefined;
  }

  /** @param {Play} [play] */
  pick(play, tile = play?.tile ?? "") {
    this.play = play;
    this.tile = tile;
  }
}
