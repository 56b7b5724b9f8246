// Acts out events. It changes a copy of the view just enough to show each one: the next view has the truth.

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
 * @returns {(event: Event, next: DuckgeonView, tell: () => void) => Promise<unknown>}
 */
export function motion(root, pace, state, render) {
  /** @param {string} who */
  const tokenOf = (who) => root.querySelector(`.token[data-who="${CSS.escape(who)}"]`);

  /** Only a Snare has no figure. @param {string} who */
  function face(who) {
    const figure = figureOf(state, who);
    return figure ? portrait(figure, state.scene) : icon("snare");
  }

  /** @type {(who: string, fields: object) => void} */
  const change = (who, fields) => void Object.assign(figureOf(state, who) ?? {}, fields);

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

  /** @type {(who: string, text: string, tone: string, fields?: object) => Promise<void>} */
  function pop(who, text, tone, fields = {}) {
    change(who, fields);
    return flash("pop", { who, text, tone }, POP_MS);
  }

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
    figure.at = end;
    state.actor = who;
    state.working = undefined;
    render();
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
    if (attack.dice.length > 1) change(attacker, { geese: 0 });
    if (hit !== attack.target) await pop(attack.target, "Stray!", "");
    state.shot.at = hit;
    await roll(attackWorking(attack, face(attacker), face(hit)), tell);
    const lunge = state.shot.from.map((place, axis) => `${Math.sign(to[axis] - place) * 30}%`).join(" ");
    if (!attack.also)
      await pace.tween(tokenOf(attacker)?.firstElementChild, { translate: ["0 0", lunge, "0 0"] }, 200);
    if (damage) pace.tween(tokenOf(hit)?.firstElementChild, SHAKE, 350);
    const fatty = Math.max(0, (victim.fatty ?? 0) - damage);
    await pop(hit, damage ? `−${damage}` : "Resisted", damage ? "hurt" : "", { fatty });
    await pace.wait(attacker === `duck:${state.scene.you?.seat}` ? POP_MS : POP_MS / 2);
    state.shot = undefined;
  }

  /** @param {string} who */
  async function remove(who) {
    await pace.tween(tokenOf(who), VANISH, 350);
    change(who, { at: undefined });
    render();
  }

  return async (event, next, tell) => {
    const { view, scene } = state;
    if (!("die" in event && event.die) && !WITH_DICE.includes(event.type)) tell();
    switch (event.type) {
      case "played":
        state.working = undefined;
        if (view.phase === "fight") view.dice = Math.max(0, (view.dice ?? 0) - 1);
        return;
      case "enlisted":
        view.ducks[event.seat] = { ...event.duck };
        render();
        return pace.wait(POP_MS);
      case "entered": {
        const ducks = view.ducks.map((duck, seat) => ({
          ...duck,
          at: event.ducks[seat],
          geese: 0,
          asleep: false,
        }));
        const { room, beasties } = structuredClone(event);
        Object.assign(view, { room, beasties, ducks, phase: "fight", round: 1, loot: 0, dice: 0 });
        state.working = state.actor = undefined;
        return announce(room.title, event.text, ROOM_MS);
      }
      case "round_began":
        view.round = event.round;
        return;
      case "boosted":
        view.booster.at = event.at;
        return (
          event.quack &&
          announce("The Booster-Wooster!", `Duckthulhu gains ${event.quack} Quack.`, READ_MS * 1.5)
        );
      case "beasties_stirred":
        view.dice = 0;
        state.working = state.actor = undefined;
        return announce("The Beasties act");
      case "sprung":
        return announce(`${event.snare}!`, "A Snare fires.");
      case "move_rolled":
        await roll(moveWorking(event, face(event.who)), tell);
        return pace.wait(POP_MS / 2);
      case "moved":
        return walk(event);
      case "attack":
        return strike(event, tell);
      case "goosed":
        return pop(event.who, "Honk!", "good", { geese: event.geese });
      case "healed": {
        const fatty = (figureOf(state, event.who)?.fatty ?? 0) + event.amount;
        return pop(event.who, `+${event.amount}`, "good", { fatty, down: 0 });
      }
      case "rallied":
        return pop(event.who, `+${event.dice} dice`, "good");
      case "slept":
        return pop(event.who, "Asleep", "", { asleep: true });
      case "woke":
        return pop(event.who, "Awake", "", { asleep: false });
      case "downed":
        return pop(event.who, "Down!", "hurt", { down: event.turns, geese: 0, asleep: false });
      case "bled":
        return pop(event.who, `${count(event.turns, "turn")} left`, "hurt", { down: event.turns });
      case "died":
        await pop(event.who, "Dead", "hurt", { dead: true, down: 0 });
        return remove(event.who);
      case "slain":
        return event.lingers ? pop(event.who, "Falls", "", { asleep: false }) : remove(event.who);
      case "rose":
        if (event.die) await roll(riseWorking(event.die, face(event.who), true), tell);
        return pop(event.who, "Rises!", "hurt", { fatty: event.fatty, lives: event.lives });
      case "crumbled":
        await roll(riseWorking(event.die, face(event.who), false), tell);
        await pace.wait(POP_MS);
        return remove(event.who);
      case "looted":
        view.loot = event.pool;
        return pop(view.ducks[view.turn].id, "Loot!", "good");
      case "cleared":
        return announce("The Room is clear!");
      case "loot_rolled":
        await roll(lootWorking(event, next.price), tell);
        return pace.wait(READ_MS * 1.5);
      case "gained":
        return announce(
          entry(scene.guide.cards, event.card).title,
          `Taken by ${called(state, view.ducks[view.turn])}.`,
        );
    }
  };
}
