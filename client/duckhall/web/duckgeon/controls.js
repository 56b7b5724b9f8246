// Below the map: what to do now and what would come of it, and all that a die can be spent on.

import { h } from "../dom.js";
import { name } from "../seats.js";
import { cardIcon, icon } from "./art.js";
import { diceLeft, tray } from "./dice.js";
import { called, count, entry, figureOf, lootTerms, percent } from "./figures.js";
import { goalOf, prospect, spaceName } from "./map.js";

/** @import { Child } from "../dom.js" */
/** @import { Entry, Odds } from "../protocol.js" */
/** @import { Handlers, State } from "./board.js" */
/** @import { Choice } from "./choice.js" */

/**
 * The actions that are no Funkard: a title, a caption, and the id of the rule that explains it.
 * @type {Record<string, string[]>}
 */
const BASIC_ACTIONS = {
  roll_move: ["Move", "Roll, then walk", "turn"],
  goose: ["Goose", "Add a die to a later attack", "goose"],
  first_aid: ["First Aid", "Get a friend up", "down"],
  loot: ["Loot", "Earn Funkards", "loot"],
  end_turn: ["End turn", "Give up your dice", "turn"],
};

const POOR_ODDS = 0.4;

/** @type {(state: State, tile: string) => Entry} */
function describe({ scene: { guide } }, tile) {
  if (!Object.hasOwn(BASIC_ACTIONS, tile)) return entry(guide.cards, tile);
  return { id: tile, title: BASIC_ACTIONS[tile][0], text: entry(guide.rules, BASIC_ACTIONS[tile][2]).text };
}

/** @type {(title: Child, ...text: Child[]) => Child} */
const advice = (title, ...text) => h("div.advice", {}, h("b", {}, title), h("p", {}, text));

/** @param {Odds} odds */
function forecast({ chance, kill, damage, friendly, targets }) {
  /** @type {(value: string, note: string, tone?: unknown) => Child} */
  const figure = (value, note, tone) =>
    h("li", { class: [tone] }, h("b", {}, value), " ", h("small", {}, note));
  return h(
    "ul.forecast",
    {},
    figure(percent(chance), targets ? "hurts any" : "to hurt"),
    figure(percent(kill), targets ? "kills any" : "to kill"),
    figure(damage.toFixed(1), "damage"),
    figure(percent(friendly), "hits friend", friendly && "risky"),
  );
}

/** What a stray or a splash may do to Beasties other than the target. @param {Odds} odds */
const strays = ({ others }) =>
  others &&
  h(
    "strong.strays",
    {},
    `Other Beasties: ${percent(others.chance)} to hurt, ${percent(others.kill)} to kill. `,
  );

/** The most pressing thing that the prompt allows. @type {(state: State, choice: Choice) => Child} */
function tip({ view, scene }, { plays, reasons }) {
  /** @param {string} type */
  const can = (type) => plays.some(({ action }) => action.type === type);
  if (can("first_aid")) return advice("A friend is Down", "First Aid costs a die, and gets them up.");
  if (can("loot")) return advice("Loot your kill?", "It costs a die. ", lootTerms(view));
  const down = view.ducks.findIndex((duck) => duck.down);
  const rescue = down >= 0 && [name(scene.table, down), " is Down: move next to them to give First Aid."];
  const poor = can("goose") && plays.some(({ odds }) => odds && odds.chance < POOR_ODDS);
  const otherwise = poor
    ? "Poor odds? Goose yourself first: that die joins your next attack."
    : "Or spend a die on anything below.";
  if (can("fight")) return advice("Pick a lit Beastie to see your odds", rescue || otherwise);
  const others = view.beasties?.length
    ? "Spend a die on anything lit below."
    : "Patch someone up, or end your turn.";
  return advice(reasons.get("fight"), rescue || others);
}

/** @type {(state: State, handlers: Handlers, choice: Choice) => Child} */
function guidance(state, handlers, choice) {
  const { view } = state;
  const { play, tile } = choice;
  /** @param {string} label */
  const confirm = (label) =>
    h("button.button.primary.confirm", { onclick: () => handlers.pickPlay(play) }, label);

  if (view.phase === "move") {
    const stay = choice.plays.find((one) => `${goalOf(one)}` === `${view.ducks[view.turn].at}`);
    const goal = play !== stay && goalOf(play);
    const key = [icon("ducksword"), " next to a Beastie  ", icon("eye"), " a Beastie in sight"];
    return [
      goal && play
        ? advice(`Move to ${spaceName(goal)}`, h("span.prospect", {}, prospect(play)))
        : advice(`Pick a lit space, up to ${view.steps} away`, key),
      h(
        "div.go",
        {},
        goal && confirm("Go"),
        stay && h("button.button.small", { onclick: () => handlers.act(stay.action) }, "Stay put"),
      ),
    ];
  }
  if (!tile) return [diceLeft(view.dice ?? 0), tip(state, choice)];
  const { title, text } = describe(state, tile);
  const cancel = h("button.button.small", { onclick: handlers.cancel }, "Back");
  const target = figureOf(state, play?.target);
  if (!play || !target) {
    const why = choice.reasons.get(tile);
    return [advice(title, why && h("strong", {}, why, " "), text), h("div.go", {}, cancel)];
  }
  const about = { title: "Read about them", onclick: () => handlers.look(target.id, true) };
  const whom =
    target === view.ducks[view.turn]
      ? "yourself"
      : h("button.about", about, h("bdi", {}, called(state, target)));
  const swept = play.odds?.targets;
  const heading = [title, play.odds ? " at " : " on ", swept ? `all ${swept.length} in reach` : whom];
  return [
    advice([heading, !!play.mends && `: +${play.mends} Fatty`], play.odds && strays(play.odds), text),
    play.odds && forecast(play.odds),
    h("div.go", {}, confirm(play.odds ? "Attack" : "Do it"), cancel),
  ];
}

/** @param {State} state */
function commentary({ view, scene, actor = "" }) {
  if (scene.outcome) return advice(view.quest, `It ended in Room ${view.room?.number} of ${view.rooms}.`);
  const aside = "Pick anyone on the map to read about them.";
  if (!view.ducks.some(({ id }) => id === actor)) return advice("The Duckgeon stirs", aside);
  const doing = view.phase === "move" ? ` may move ${count(view.steps ?? 0, "space")}` : " is spending dice";
  return [diceLeft(view.dice ?? 0), advice([name(scene.table, view.turn), doing], aside)];
}

/** @type {(state: State, handlers: Handlers) => Child} */
export function advicePanel(state, handlers) {
  const { choice, working } = state;
  return h(
    "div.panel.advice-panel",
    { class: [choice && "asking"] },
    h("div.guidance", { "aria-live": "polite" }, choice && guidance(state, handlers, choice)),
    !choice && (working ? tray(working) : commentary(state)),
  );
}

/**
 * A tile for each of the viewer's Funkards and basic actions, or the Funkards of the duck in turn for an onlooker.
 * @type {(state: State, handlers: Handlers) => Child}
 */
export function tiles(state, handlers) {
  const { view, scene } = state;
  const choice = view.phase === "fight" ? state.choice : undefined;
  const { id, cards = [], spent = [], dead } = view.ducks[scene.you?.seat ?? view.turn];
  const [first, ...rest] = scene.you && !dead ? Object.keys(BASIC_ACTIONS) : [];
  const buttons = [first ?? [], ...new Set(cards), rest].flat().map((tile) => {
    const about = describe(state, tile);
    const play = choice?.withTile(tile, id);
    const copies = cards.filter((card) => card === tile).length;
    const reason = choice?.reasons.get(tile);
    const passive = choice && copies > 0 && !play && !reason;
    const caption = copies ? (reason ?? about.text) : (reason ?? BASIC_ACTIONS[tile][1]);
    const used = copies > 0 && spent.filter((card) => card === tile).length === copies;
    const badge =
      (play?.odds && percent(play.odds.chance)) ||
      (play && tile === "loot" && `max ${view.loot_cap}`) ||
      (play && tile === "end_turn" && `${view.dice} left`) ||
      (passive ? "held" : used && "spent");
    const props = {
      key: tile,
      class: [about.kind, play ? "ready" : choice && !passive && "stuck"],
      "data-tile": tile,
      "aria-pressed": choice?.tile === tile,
      title: about.text,
      onclick: (/** @type {MouseEvent} */ { detail }) =>
        choice ? handlers.pickTile(tile, play, detail > 1) : handlers.look(about, true),
    };
    return h(
      "button.tile",
      props,
      cardIcon(about),
      h("b", {}, about.title, copies > 1 && ` ×${copies}`),
      h("small", {}, caption),
      badge && h("span.badge", { class: [play?.odds?.friendly && "risky"] }, badge),
    );
  });
  return h(
    "div.tiles",
    { class: [!choice && "idle"], role: "group", "aria-label": "Funkards and actions" },
    buttons,
  );
}
