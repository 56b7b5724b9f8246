// The Room: its floor, the figures on it, the spaces in reach and the lines of sight.

import { h } from "../dom.js";
import { icon, portrait, seatOf, sprite } from "./art.js";
import { called, condition, figureOf, figures, health, kindOf, percent } from "./figures.js";

/** @import { VNode } from "../dom.js" */
/** @import { Chamber } from "../protocol.js" */
/** @import { Figure } from "./art.js" */
/** @import { Handlers, State } from "./board.js" */
/** @import { Play } from "./choice.js" */

/** @type {Record<string, string>} */
const TERRAIN = { "#": "wall", "|": "tall", "=": "low" };
const HUES = [32, 250, 12, 165, 205, 300, 180];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number[]} at */
export const spaceName = ([x, y]) => `${String.fromCharCode(65 + x)}${y + 1}`;

/** @param {Figure} figure */
export const sizeOf = (figure) => ("breed" in figure ? [figure.width ?? 1, figure.height ?? 1] : [1, 1]);

/** In spaces from the top left. @param {Figure} figure */
export const centreOf = (figure) => sizeOf(figure).map((size, axis) => (figure.at?.[axis] ?? 0) + size / 2);

/** @param {Play} [play] */
export const goalOf = (play) => (play?.action.type === "move" ? play.action.to : undefined);

/** @param {Chamber} room */
function terrain({ map, number }) {
  return map.flatMap((row, y) =>
    [...row].flatMap((mark, x) => {
      const id = TERRAIN[mark] ?? ["crack", "moss"][(x * x * 3 + y * 7 + x * y + number) % 11];
      // The log names spaces, so those along two edges are labelled.
      const label = x * y === 0 && h("text.flat", { x: x * 100 + 5, y: y * 100 + 19 }, spaceName([x, y]));
      return [id && sprite(id, x * 100, y * 100), label];
    }),
  );
}

/** @param {State} state */
function sightLines(state) {
  const { choice, view, shot } = state;
  /** @type {(from: number[], who: string, classes: unknown[]) => VNode | undefined} */
  const line = ([x1, y1], who, classes) => {
    const figure = figureOf(state, who);
    if (!figure?.at) return;
    const [x2, y2] = centreOf(figure);
    return h("line", { key: who, class: classes, x1, y1, x2, y2 });
  };
  if (shot) return line(shot.from, shot.at, ["shot", shot.kind]);
  if (!choice) return;
  const goal = goalOf(choice.play)?.map((place) => place + 0.5);
  if (goal) return choice.play?.sight.map((who) => line(goal, who, []));
  return view.beasties?.map(({ id }) => {
    const play = choice.lit(id);
    const classes = [play === choice.play && "aimed", play?.odds?.friendly && "risky"];
    return play && line(centreOf(view.ducks[view.turn]), id, classes);
  });
}

/**
 * The number that tells a figure from others that look like it.
 * @type {(state: State, figure: Figure) => unknown}
 */
export function numeral(state, figure) {
  if ("breed" in figure) return figure.id.slice(kindOf(state, figure).title.length).trim();
  const twins = state.view.ducks.filter(({ duck_class }) => duck_class && duck_class === figure.duck_class);
  return twins.length > 1 && seatOf(figure.id) + 1;
}

/** @type {(state: State, handlers: Handlers, figure: Figure) => VNode | undefined} */
function token(state, handlers, figure) {
  const { id, at, fatty = 0, asleep } = figure;
  if (!at) return;
  const { choice, pop, scene } = state;
  const duck = "breed" in figure ? undefined : figure;
  const lives = "breed" in figure ? (figure.lives ?? 1) : 1;
  const [width, height] = sizeOf(figure);
  const play = choice?.lit(id);
  const odds = play?.odds?.targets ? undefined : play?.odds; // a sweep's odds are not one Beastie's
  const number = numeral(state, figure);
  const words = [
    `${called(state, figure)} at ${spaceName(at)}`,
    `Fatty ${fatty} of ${figure.max_fatty}`,
    condition(figure),
    odds && `${percent(odds.chance)} to hurt`,
    odds?.friendly && `${percent(odds.friendly)} to hit a friend`,
  ];
  const props = {
    key: id,
    "data-who": id,
    "aria-pressed": play && play === choice?.play,
    class: [
      duck ? `seat-${seatOf(id)}` : "beastie",
      play && "lit",
      id === state.actor && "acting",
      !fatty && "lying",
      asleep && "asleep",
    ],
    style: { "--x": at[0], "--y": at[1], "--w": width, "--h": height },
    onclick: () => handlers.pickFigure(id),
    onpointerenter: (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && handlers.look(id),
  };
  const marks = [
    asleep && h("b.zzz", {}, "zZ"),
    duck?.down ? h("b.countdown", {}, duck.down) : !fatty && !duck && pop?.who !== id && h("b.zzz", {}, "?"),
    !!duck?.geese &&
      h(
        "span.geese",
        {},
        Array.from({ length: duck.geese }, () => h("i")),
      ),
    lives > 1 && h("b.lives", {}, icon("fatty"), lives),
    !!number && h("b.numeral", {}, `${number}`),
    fatty > 0 && health(figure),
    odds &&
      h(
        "b.odds",
        { class: [odds.friendly && "risky"] },
        odds.friendly > 0 && icon("snare"),
        percent(odds.chance),
      ),
    !!play?.mends && h("b.odds", {}, `+${play.mends}`),
    !play && duck && seatOf(id) === scene.you?.seat && h("b.you", {}, "you"),
    pop?.who === id && h("b.pop", { key: pop.text, class: [pop.tone] }, pop.text),
  ];
  return h(
    "button.token",
    props,
    h("span.body", {}, portrait(figure, scene)),
    h("span.marks", { "aria-hidden": true }, marks),
    h("span.unseen", {}, words.filter(Boolean).join(", ")),
  );
}

/** What a move would bring within reach. @param {Play} play */
export function prospect({ contact, sight }) {
  const seen = sight.filter((who) => !contact.includes(who));
  const parts = [
    contact.length > 0 && `Next to ${contact.join(", ")}.`,
    seen.length > 0 && `Sees ${seen.join(", ")}.`,
  ];
  return parts.filter(Boolean).join(" ") || "No Beastie is in sight from there.";
}

/** @type {(state: State, handlers: Handlers) => VNode[]} */
function spaces({ choice, view }, handlers) {
  const moves = choice?.plays.filter(goalOf) ?? [];
  const cursor = `${goalOf(choice?.play) ?? view.ducks[view.turn].at}`;
  return moves.map((play) => {
    const [x, y] = /** @type {[number, number]} */ (goalOf(play));
    /** @param {Play} [shown] */
    const hover = (shown) => (/** @type {PointerEvent} */ event) =>
      event.pointerType === "mouse" && handlers.preview(shown);
    const props = {
      key: `${x},${y}`,
      "aria-label": `${spaceName([x, y])}. ${prospect(play)}`,
      "aria-pressed": play === choice?.play,
      class: [play.contact.length > 0 && "contact"],
      tabindex: cursor === `${x},${y}` ? 0 : -1,
      style: { "--x": x, "--y": y },
      onclick: () => handlers.pickPlay(play),
      onpointerenter: hover(play),
      onpointerleave: hover(),
      onkeydown(/** @type {KeyboardEvent} */ event) {
        if (!ARROWS[event.key]) return;
        event.preventDefault();
        handlers.preview(nearest(moves, [x, y], ARROWS[event.key]) ?? play, ".reach[tabindex='0']");
      },
    };
    return h(
      "button.reach",
      props,
      play.contact.length > 0 ? icon("ducksword") : play.sight.length > 0 && icon("eye"),
    );
  });
}

/**
 * The next move in a direction, straight ahead if there is one.
 * @type {(moves: Play[], from: number[], way: number[]) => Play | undefined}
 */
function nearest(moves, from, [right, down]) {
  const ranked = moves.flatMap((play) => {
    const [x, y] = (goalOf(play) ?? from).map((place, axis) => place - from[axis]);
    const ahead = x * right + y * down;
    return ahead > 0 ? { play, cost: ahead + 3 * Math.abs(x * down + y * right) } : [];
  });
  return ranked.sort((one, other) => one.cost - other.cost)[0]?.play;
}

/** @type {(state: State, handlers: Handlers, room: Chamber) => VNode} */
export function chamber(state, handlers, room) {
  const [columns, rows] = [room.map[0].length, room.map.length];
  const style = { "--hue": HUES[(room.number - 1) % HUES.length] };
  return h(
    "div.map-frame",
    { key: room.number, style },
    h(
      "div.chamber",
      { role: "group", "aria-label": "The map" },
      h(
        "svg.art.ground",
        { viewBox: `0 0 ${columns * 100} ${rows * 100}`, "aria-hidden": true },
        terrain(room),
      ),
      spaces(state, handlers),
      h("svg.lines", { viewBox: `0 0 ${columns} ${rows}`, "aria-hidden": true }, sightLines(state)),
      figures(state).map((figure) => token(state, handlers, figure)),
    ),
  );
}
