// Acts out events. The server says what each does to the view, so this only chooses when to show that.

import { icon, portrait } from "./art.js";
import { attackWorking, lootWorking, moveWorking, riseWorking, termsOf } from "./dice.js";
import { called, count, entry, figureOf } from "./figures.js";
import { centreOf, sizeOf } from "./map.js";

/** @import { Pace } from "../pace.js" */
/** @import { Attack, DuckgeonView, Event, Moved } from "../protocol.js" */
/** @import { State } from "./board.js" */
/** @import { Working } from "./dice.js" */

const STEP_MS = 110;
const TERM_MS = 70;
const DIE_MS = 240;
const BOOM_MS = 480;
const POP_MS = 600;
const READ_MS = 900;
const ROOM_MS = 2800;

/** These, and any event with a `die`, are told once their dice have stopped. */
const WITH_DICE = ["attack", "loot_rolled"];

const TUMBLE = { rotate: ["-300deg", "0deg"], translate: ["-90% -70%", "0 12%", "0 0"] };
const BURST = { scale: [0, 1.9, 1], rotate: ["-90deg", "0deg"] };
const SHAKE = { translate: ["0", "-12%", "10%", "-6%", "0"], filter: ["brightness(2.5)", "none"] };
const VANISH = { opacity: [1, 0], scale: [1, 0.3], rotate: ["0deg", "120deg"] };

/**
 * @param {HTMLElement} root
 * @param {Pace} pace
 * @param {State} state
 * @param {() => void} render
 * @returns {(event: Event, after: DuckgeonView, tell: () => void) => Promise<unknown>}
 */
export function motion(root, pace, state, render) {
  /** @param {string} who */
  const tokenOf = (who) => root.querySelector(`.token[data-who="${CSS.escape(who)}"]`);

  /** Only a Snare has no figure. @param {string} who */
  function face(who) {
    const figure = figureOf(state, who);
    return figure ? portrait(figure, state.scene) : icon("snare");
  }

  /** The view after the event that is being acted out. @type {DuckgeonView} */
  let after;

  /** Show what the event did. */
  function advance() {
    state.view = after;
    render();
  }

  /**
   * Show something for a moment.
   * @type {(key: "pop" | "announcement", value: State["pop" | "announcement"], ms: number) => Promise<void>}
   */
  async function flash(key, value, ms) {
    Object.assign(state, { [key]: value });
    render();
    await pace.wait(ms);
    state[key] = undefined;
  }

  /** @type {(who: string, text: string, tone?: string) => Promise<void>} */
  const pop = (who, text, tone = "") => flash("pop", { who, text, tone }, POP_MS);

  /** @type {(title: string, text?: string, ms?: number) => Promise<void>} */
  const announce = (title, text = "", ms = READ_MS) => flash("announcement", { title, text }, ms);

  /** @type {(working: Working, tell: () => void) => Promise<void>} */
  async function roll(working, tell) {
    state.working = working;
    for (const { face, tone } of termsOf(working).slice(working.shown)) {
      working.shown++;
      render();
      const term = root.querySelectorAll(".term")[working.shown - 1];
      if (face) pace.tween(term?.querySelector(".die"), TUMBLE, DIE_MS, { easing: "ease-out" });
      if (tone === "boom") pace.tween(term?.querySelector(".icon"), BURST, BOOM_MS, { delay: DIE_MS / 2 });
      await pace.wait(face ? DIE_MS + (tone === "boom" ? BOOM_MS : 0) : TERM_MS);
    }
    tell();
  }

  /** @param {Moved} moved */
  async function walk({ who, path }) {
    const figure = figureOf(state, who);
    const end = path[path.length - 1];
    if (!figure) return;
    const size = sizeOf(figure);
    const translate = path.map((at) =>
      at.map((place, axis) => `${((place - end[axis]) * 100) / size[axis]}%`).join(" "),
    );
    state.actor = who;
    state.working = undefined;
    advance();
    pace.tween(tokenOf(who), { translate }, STEP_MS * path.length, { easing: "linear" });
    await pace.wait(STEP_MS * (path.length + 1));
  }

  /** @type {(attack: Attack, tell: () => void) => Promise<void>} */
  async function strike(attack, tell) {
    const { attacker, hit, damage, kind } = attack;
    const [from, victim] = [figureOf(state, attacker), figureOf(state, hit)];
    if (!victim) return;
    const to = centreOf(victim);
    state.actor = attacker;
    state.shot = { from: from ? centreOf(from) : [to[0], 0], at: attack.target, kind };
    if (hit !== attack.target) await pop(attack.target, "Stray!");
    state.shot.at = hit;
    const stat = state.scene.guide.attack_stats?.[kind];
    await roll(attackWorking(attack, face(attacker), face(hit), stat), tell);
    const lunge = state.shot.from.map((place, axis) => `${Math.sign(to[axis] - place) * 30}%`).join(" ");
    if (!attack.also)
      await pace.tween(tokenOf(attacker)?.firstElementChild, { translate: ["0 0", lunge, "0 0"] }, 200);
    if (damage) pace.tween(tokenOf(hit)?.firstElementChild, SHAKE, 350);
    advance();
    await pop(hit, damage ? `−${damage}` : "Resisted", damage ? "hurt" : "");
    await pace.wait(attacker === `duck:${state.scene.you?.seat}` ? POP_MS : POP_MS / 2);
    state.shot = undefined;
  }

  /** @param {string} who */
  const vanish = (who) => pace.tween(tokenOf(who), VANISH, 350);

  /** What is acted out on the position as it was. @type {(event: Event, tell: () => void) => Promise<unknown>} */
  async function leadUp(event, tell) {
    switch (event.type) {
      case "played":
        state.working = undefined;
        return;
      case "entered":
      case "beasties_stirred":
        state.working = state.actor = undefined;
        return;
      case "move_rolled":
        await roll(moveWorking(event, face(event.who)), tell);
        return pace.wait(POP_MS / 2);
      case "moved":
        return walk(event);
      case "attack":
        return strike(event, tell);
      case "died":
        await pop(event.who, "Dead", "hurt");
        return vanish(event.who);
      case "slain":
        return event.lingers ? pop(event.who, "Falls") : vanish(event.who);
      case "rose":
        return event.die && roll(riseWorking(event.die, face(event.who), true), tell);
      case "crumbled":
        await roll(riseWorking(event.die, face(event.who), false), tell);
        await pace.wait(POP_MS);
        return vanish(event.who);
      case "loot_rolled":
        await roll(lootWorking(event, state.view), tell);
        return pace.wait(READ_MS * 1.5);
    }
  }

  /** What is said over the new position. @type {(event: Event) => unknown} */
  function remark(event) {
    switch (event.type) {
      case "enlisted":
        return pace.wait(POP_MS);
      case "entered":
        return announce(event.room.title, event.text, ROOM_MS);
      case "boosted":
        return (
          event.quack &&
          announce("The Booster-Wooster!", `Duckthulhu gains ${event.quack} Quack.`, READ_MS * 1.5)
        );
      case "beasties_stirred":
        return announce("The Beasties act");
      case "sprung":
        return announce(`${event.snare}!`, "A Snare fires.");
      case "goosed":
        return pop(event.who, "Honk!", "good");
      case "healed":
        return pop(event.who, `+${event.amount}`, "good");
      case "rallied":
        return pop(event.who, `+${event.dice} dice`, "good");
      case "slept":
        return pop(event.who, "Asleep");
      case "woke":
        return pop(event.who, "Awake");
      case "downed":
        return pop(event.who, "Down!", "hurt");
      case "bled":
        return pop(event.who, `${count(event.turns, "turn")} left`, "hurt");
      case "rose":
        return pop(event.who, "Rises!", "hurt");
      case "looted":
        return pop(after.ducks[after.turn].id, "Loot!", "good");
      case "cleared":
        return announce("The Room is clear!");
      case "gained": {
        const { title } = entry(state.scene.guide.cards, event.card);
        return announce(title, `Taken by ${called(state, after.ducks[after.turn])}.`);
      }
    }
  }

  return async (event, view, tell) => {
    after = view;
    if (!("die" in event && event.die) && !WITH_DICE.includes(event.type)) tell();
    await leadUp(event, tell);
    advance();
    await remark(event);
  };
}
