// What there is to read: the Room's state, the party, and the sheet of whoever is being looked at.

import { h } from "../dom.js";
import { nameplate } from "../seats.js";
import { cardIcon, icon, portrait } from "./art.js";
import { called, condition, entry, figureOf, health, kindOf, lootTerms, stats } from "./figures.js";
import { numeral } from "./map.js";

/** @import { Child } from "../dom.js" */
/** @import { Chamber, Snare } from "../protocol.js" */
/** @import { Figure } from "./art.js" */
/** @import { Handlers, State } from "./board.js" */

const KEY = h(
  "p.key",
  {},
  h("span", {}, icon("tall"), "blocks sight"),
  h("span", {}, icon("low"), "can be shot over"),
);

/** @type {(state: State, handlers: Handlers) => Child} */
function booster({ view, scene }, handlers) {
  const { at, end, every } = view.booster;
  const rule = entry(scene.guide.rules, "booster");
  const text = `${rule.text} He gains 1 Quack every ${every} steps, and the party loses at ${end}.`;
  return h(
    "button.booster",
    {
      style: { "--at": at, "--end": end, "--every": every },
      onclick: () => handlers.look({ ...rule, id: "look-duckthulhu", text }, true),
    },
    h("span", {}, "Booster", h("span.long", {}, "-Wooster"), " ", h("b", {}, `${at}/${end}`)),
    h("span.track", {}, icon("look-duckthulhu")),
  );
}

/** @type {(handlers: Handlers, snare: Snare, round: number) => Child} */
function snareChip(handlers, { title, text, rounds }, round) {
  const next = rounds.find((one) => one > round);
  const when = next ? `round ${next}` : "spent";
  const about = {
    id: "snare",
    title,
    text: `A Snare. It fires as each of these rounds begins: ${rounds.join(", ")}. ${text}`,
  };
  const props = { class: [next === round + 1 && "risky"], onclick: () => handlers.look(about, true) };
  return h(
    "button.chip",
    props,
    icon("snare"),
    h("span", {}, h("span.long", {}, title, " "), h("span.short", {}, "Snare "), h("b", {}, when)),
  );
}

/** @type {(state: State, handlers: Handlers, room: Chamber) => Child} */
export function roomBar(state, handlers, { title, number, snares = [] }) {
  const { rooms, round = 1, loot = 0, loot_cap } = state.view;
  const rule = entry(state.scene.guide.rules, "loot");
  const about = { ...rule, text: `${rule.text} ${lootTerms(state.view)}` };
  return h(
    "div.room-bar",
    {},
    h("div.where", {}, h("h3", {}, title), h("small", {}, `Room ${number}/${rooms} · Round ${round}`)),
    snares.map((snare) => snareChip(handlers, snare, round)),
    !!loot_cap &&
      h(
        "button.chip",
        { onclick: () => handlers.look(about, true) },
        icon("loot"),
        h("span", {}, "Loot ", h("b", {}, loot)),
      ),
    booster(state, handlers),
  );
}

/** @type {(state: State, handlers: Handlers) => Child} */
export function party(state, handlers) {
  const members = state.view.ducks.map((duck, seat) => {
    const number = numeral(state, duck);
    const props = {
      class: [`seat-${seat}`, duck.id === state.actor && "turn", duck.down && "down", duck.dead && "dead"],
      onclick: () => duck.duck_class && handlers.pickFigure(duck.id),
    };
    return h(
      "button.member",
      props,
      h("span.face", {}, portrait(duck, state.scene), !!number && h("b.numeral", {}, `${number}`)),
      nameplate(state.scene, seat),
      h("small.state", {}, condition(duck) || kindOf(state, duck).title || "No Class yet"),
      duck.duck_class && health(duck, true),
    );
  });
  return h("div.party", { role: "group", "aria-label": "The party" }, members);
}

/** @type {(state: State, figure: Figure) => Child[]} */
function character(state, figure) {
  const { quack = 0, fatty = 0, peanut_brain = 0, armour } = figure;
  const kind = kindOf(state, figure);
  const cards =
    "breed" in figure ? undefined : (figure.cards ?? []).map((card) => entry(state.scene.guide.cards, card));
  const subtitle = [cards && kind.title, condition(figure)].filter(Boolean).join(" · ");
  return [
    h(
      "header",
      {},
      portrait(figure, state.scene),
      h("h3", {}, h("bdi", {}, called(state, figure)), h("small", {}, subtitle)),
    ),
    stats(quack, `${fatty}/${figure.max_fatty}`, peanut_brain, armour),
    cards
      ? h(
          "ul.kit",
          {},
          cards.map((card) =>
            h("li", {}, cardIcon(card), h("p", {}, h("b", {}, card.title), " ", card.text)),
          ),
        )
      : h("p", {}, kind.text),
  ];
}

/** @type {(state: State, handlers: Handlers) => Child} */
export function details(state, handlers) {
  const { subject, view, scene, pinned } = state;
  const about = typeof subject === "object" && subject;
  const figure = figureOf(state, `${subject}`) ?? view.ducks[scene.you?.seat ?? view.turn];
  return h(
    "section.panel.details",
    { class: [pinned && "pinned"], tabindex: 0, "aria-label": "Details" },
    about
      ? [h("header", {}, cardIcon(about), h("h3", {}, about.title)), h("p", {}, about.text)]
      : [character(state, figure), KEY],
    pinned && h("button.button.small.close", { onclick: () => handlers.look() }, "Close"),
  );
}
