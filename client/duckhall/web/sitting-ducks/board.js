// The Sitting Ducks board: the players, the gallery and the hand.

import { h, patch } from "../dom.js";
import { duck } from "../duck.js";
import { cardsOf } from "../parts/rules.js";
import { name, nameplate } from "../seats.js";
import { Choice, cardOf, playsOf } from "./choice.js";
import { gallery } from "./line.js";
import { motion, piecesOf } from "./motion.js";
import { picture, suit } from "./pictures.js";

/** @import { Mount, Scene } from "../boards.js" */
/** @import { Action, Played, SittingDucksView, SittingDucksYou } from "../protocol.js" */
/** @import { Piece, Pond } from "./line.js" */

const FLOCK = 5;
const READ_MS = 750;
const SETTLE_MS = 350;

/** @param {SittingDucksYou} [you] */
const handOf = (you) => you?.hand;

/** @param {Played} played */
const actionOf = ({ action }) => /** @type {Action} */ (action);

/** @type {Mount<SittingDucksView>} */
export function mount(root, { act, pace }) {
  root.classList.add("sitting-ducks");
  /** @type {Scene<SittingDucksView>} */
  let scene;
  /** The line of the scene, before any rearranging. @type {Piece[]} */
  let line = [];
  /** @type {Pond} */
  const pond = { spaces: 0, line, targets: [], ducks: [] };
  /** @type {string[]} */
  let hand = [];
  /** @type {Choice | undefined} */
  let choice;
  /** The card that is being acted out. @type {Played | undefined} */
  let played;
  /** Where that card was in the hand, if it was the viewer's. */
  let spent = -1;
  const { enact, slide } = motion(root, pace, pond, render);

  /** @param {string} card */
  const entry = (card) =>
    cardsOf(scene.guide, scene.table.options).get(card) ?? { id: card, title: card, text: "" };
  /** @param {string} card */
  const whyNot = (card) =>
    scene.prompt?.hints?.flatMap((hint) =>
      hint.type === "unplayable" && hint.card === card ? hint.why : [],
    )[0];
  const arranged = () => choice?.order?.map((space) => line[space]) ?? line;

  /** Show the choice as it now stands, and put the keyboard where the next step is. @param {string} [next] */
  function advance(next) {
    slide(arranged());
    if (next) /** @type {HTMLElement | null} */ (root.querySelector(next))?.focus({ preventScroll: true });
  }

  function cancel() {
    const from = choice?.slot;
    choice = undefined;
    if (from !== undefined) advance(`.hand li:nth-child(${from + 1}) .card`);
  }

  function play() {
    const action = choice?.action;
    if (!action) return;
    cancel();
    act(action);
  }

  /** A second pick puts the card back, unless it is half of a double click. @type {(at: number, click: MouseEvent) => void} */
  function pickCard(at, click) {
    if (!scene.prompt) return;
    if (choice?.slot === at) return click.detail > 1 ? undefined : cancel();
    choice = new Choice(scene.prompt, hand[at], at, entry(hand[at]).id);
    advance(".space.lit, .confirm");
  }

  /** @param {number} space */
  function pickSpace(space) {
    choice?.pick(space);
    if (choice?.order) advance();
    else if (choice?.action) play();
    else advance(".space.lit");
  }

  /** @type {(space: number, to: number) => void} */
  function drop(space, to) {
    choice?.move(space, to);
    pond.line = arranged();
    render();
  }

  /** @param {number} seat */
  function player(seat) {
    const alive = pond.ducks[seat];
    const flock = Array.from({ length: FLOCK }, (_, one) =>
      h("span", { class: [one >= alive && "gone"] }, duck(seat, { hat: false })),
    );
    const cards = handOf(scene.hands.find((one) => one.seat === seat));
    return h(
      "li",
      { class: [`seat-${seat}`, seat === scene.turn && "turn", alive === 0 && "out"] },
      nameplate(scene, seat),
      h("span.flock", { role: "img", "aria-label": `${alive} of ${FLOCK} ducks left` }, flock),
      cards &&
        h(
          "ul.held",
          {},
          cards.map((card) => h("li", { class: [suit(card)] }, entry(card).title)),
        ),
    );
  }

  /**
   * @param {string} card
   * @param {number} at
   */
  function handCard(card, at) {
    const { title, text } = entry(card);
    const playable = scene.prompt && playsOf(scene.prompt, card).length > 0;
    const why = whyNot(card);
    const props = {
      class: [suit(card), playable && "playable", why && "stuck", at === spent && "spent"],
      "aria-pressed": choice?.slot === at,
      "aria-disabled": !scene.prompt,
      onclick: (/** @type {MouseEvent} */ click) => pickCard(at, click),
    };
    const face = [
      h("b", {}, title),
      h("span.picture", {}, picture(card), why && h("span.why", {}, why)),
      h("span.text", {}, text),
    ];
    return h("li", {}, h("button.card", props, face));
  }

  function advice() {
    const { prompt, you, outcome } = scene;
    if (!prompt)
      return you && !outcome && !pond.ducks[you.seat] && "Your ducks are gone, but you still play.";
    if (choice)
      return choice.question ?? (!choice.action && `It cannot be played. ${whyNot(choice.card) ?? ""}`);
    return prompt.actions[0].type === "discard"
      ? "No card can be played. Discard one."
      : "Pick a card to play.";
  }

  /** @param {Choice} choice */
  function buttons({ action, card, order }) {
    const verb = `${action?.type === "discard" ? "Discard" : "Play"} ${order ? "this order" : entry(card).title}`;
    return [
      action && h("button.button.primary.confirm", { onclick: play }, verb),
      h("button.button.small", { onclick: cancel }, "Cancel"),
    ];
  }

  /** @param {Played} played */
  function sign(played) {
    const [seat, action] = [played.seat, actionOf(played)];
    const card = cardOf(action);
    const verb = h("span", {}, action.type === "discard" ? "discards" : "plays");
    const words = [name(scene.table, seat), verb, h("b", {}, entry(card).title)];
    return h("div.sign", { class: [suit(card)], "aria-hidden": true }, picture(card), words);
  }

  function render() {
    const offer = {
      lit: choice?.lit ?? [],
      chosen: choice?.picks ?? [],
      pick: pickSpace,
      drop: choice?.order && drop,
    };
    patch(
      root,
      h(
        "ul.players",
        { style: { "--seats": pond.ducks.length } },
        pond.ducks.map((_, seat) => player(seat)),
      ),
      gallery(pond, scene.table, scene.you?.seat, offer),
      h(
        "div.advice",
        {},
        h("p", { "aria-live": "polite" }, !played && advice()),
        played && sign(played),
        choice && buttons(choice),
      ),
      scene.you && h("ul.hand", { "aria-label": "Your hand" }, hand.map(handCard)),
    );
  }

  root.addEventListener("keydown", ({ key }) => key === "Escape" && cancel());

  return {
    draw(next) {
      if (next.prompt?.id !== scene?.prompt?.id) choice = undefined;
      scene = next;
      played = undefined;
      spent = -1;
      line = piecesOf(next.view.line, choice ? line : pond.line);
      hand = handOf(next.you) ?? [];
      const { targets, ducks } = next.view;
      Object.assign(pond, { spaces: line.length, line: arranged(), targets, ducks });
      render();
    },

    async animate(event, next, tell, after) {
      tell();
      const yours = "seat" in event && event.seat === scene.you?.seat;
      if (event.type === "played") {
        played = event;
        if (yours) spent = hand.indexOf(cardOf(actionOf(event)));
        render();
        pace.tween(root.querySelector(".sign"), { scale: [0.4, 1.15, 1], opacity: [0, 1, 1] }, 350);
        await pace.wait(yours ? READ_MS / 3 : READ_MS);
      } else if (event.type === "drew" && yours) {
        hand = handOf(next.you) ?? [];
        spent = -1;
        render();
        await pace.tween(
          root.querySelector(".hand li:last-child"),
          { translate: ["60% 30%", "0 0"], opacity: [0, 1] },
          300,
        );
      } else if (event.type === "turn_began" || event.type === "ended") await pace.wait(SETTLE_MS);
      else await enact(event, after);
    },
  };
}
