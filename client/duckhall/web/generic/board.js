// The board of a game that ships none. It knows only the view's JSON and the guide's shapes.

import { find, h, keepingFocus, patch } from "../dom.js";
import { nameplate } from "../seats.js";
import { Choice } from "./choice.js";
import { controls } from "./controls.js";
import { rowsOf } from "./grid.js";
import { isBySeat, partOf, same, titled } from "./shapes.js";
import { facts, inside } from "./values.js";

/** @import { Mount, Scene } from "../boards.js" */
/** @import { Child } from "../dom.js" */
/** @import { Action } from "../protocol.js" */
/** @import { Context, Part } from "./values.js" */

const EVENT_MS = 450;
const UNHURRIED = ["turn_began", "played_secretly"];

/**
 * The fields of a record, each with its heading, but for one that says nothing.
 * @param {Part} record
 * @param {string} omitted
 * @returns {[string, Part][]}
 */
const fieldsOf = (record, omitted) =>
  Object.keys(record.value ?? {}).flatMap((key) =>
    key === omitted ? [] : [[titled(key), inside(record, key)]],
  );

/**
 * Each seat, with whether it is awaited and the values that belong to it.
 * @param {Scene} scene
 * @param {(seat: number) => [string, Part][]} fields
 */
function players(scene, fields) {
  const { table, awaited } = scene;
  const seats = table.seats.map((_, seat) => {
    const own = fields(seat);
    return h(
      "li.panel",
      { class: [awaited.includes(seat) && "awaited"] },
      h(
        "div.heading",
        {},
        nameplate(scene, seat),
        awaited.includes(seat) && h("small.deciding", {}, "deciding"),
      ),
      own.length > 0 && facts({ table }, own),
    );
  });
  return h("ol.seated", { "aria-label": "Players" }, seats);
}

/** @type {(title: string, context: Context, fields: [string, Part][], shown?: boolean) => Child} */
const panel = (title, context, fields, shown = true) =>
  fields.length > 0 &&
  h(
    "section.panel.values",
    { key: title, "aria-label": title },
    shown && h("h3", {}, title),
    facts(context, fields),
  );

/** @type {Mount} */
export function mount(root, { act, pace }) {
  const choice = new Choice();
  /** @type {Scene} */
  let scene;
  /** The position, and the one before it that differed. @type {{ value: any, before: any }} */
  let position;
  /** False once an action has named a cell that the grid lacks, as in a game that counts from 1. */
  let cellsFit = true;
  const handlers = {
    redraw,
    /** @param {Action} action */
    act(action) {
      scene = { ...scene, prompt: undefined };
      redraw();
      act(action);
    },
    /** @param {import("./choice.js").Pick} pick */
    pick(pick) {
      const action = choice.pick(pick);
      if (action) handlers.act(action);
      else redraw();
    },
  };

  root.classList.add("generic");
  root.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    choice.back();
    redraw();
  });

  /** The grid's cells as controls, unless the actions do not fit them. @param {[string, Part][]} fields */
  function tappingOf(fields) {
    const grids = fields.filter(([, { value, shape }]) => shape.kind === "grid" && Array.isArray(value));
    const cells = grids.flatMap(([, { value, shape }]) => rowsOf(value, shape).flat());
    const keys = new Set(cells.flatMap((cell) => cell.keys));
    if (scene.prompt && keys.size > 0)
      cellsFit &&= choice.offers.every((one) => one.cells.every((key) => keys.has(key)));
    const live = scene.prompt && cellsFit && keys.size > 0;
    return {
      open: live ? choice.tappable : new Set(),
      taps: live ? choice.taps : [],
      tap: (/** @type {string[]} */ keys) => handlers.pick({ keys }),
    };
  }

  function redraw() {
    const { table, prompt, guide } = scene;
    const whole = { ...position, shape: guide.shapes ?? {} };
    const fields = fieldsOf(inside(whole, "view"), "type");
    const bySeat = fields.filter(([, { value, shape }]) => isBySeat(table, value, shape));
    const shared = fields.filter((field) => !bySeat.includes(field));
    const tapping = tappingOf(shared);
    /** @type {(seat: number) => [string, Part][]} */
    const ofSeat = (seat) => [
      ...bySeat.flatMap(
        /** @returns {[string, Part][]} */
        ([title, part]) => (seat in part.value ? [[title, inside(part, seat)]] : []),
      ),
      ...fieldsOf({ ...inside(inside(whole, "hands"), seat), shape: partOf(whole.shape, "you") }, "seat"),
    ];
    keepingFocus(() =>
      patch(
        root,
        panel("On the table", { table, tapping }, shared, false),
        panel("Only you see", { table }, fieldsOf(inside(whole, "you"), "seat")),
        players(scene, ofSeat),
        h(
          "section.choices",
          { class: [prompt && "panel"], tabindex: -1, "aria-label": "Your choices" },
          prompt && controls(table, choice, tapping.open.size > 0, handlers),
        ),
      ),
    );
    // The controls lie over the foot of the window, and whatever takes the focus must stay clear of them.
    root.style.setProperty("--covered", `${find(".choices", root).offsetHeight}px`);
  }

  /** @param {Scene} next */
  function draw(next) {
    scene = next;
    const value = { view: next.view, you: next.you, hands: next.hands };
    if (!same(value, position?.value)) position = { value, before: position?.value ?? value };
    if (next.prompt) choice.open(next.prompt, partOf(next.guide.shapes, "actions"));
    redraw();
  }

  return {
    recap: true,
    draw,
    async animate(event, next, tell) {
      draw({ ...next, prompt: scene.prompt });
      tell();
      if (!UNHURRIED.includes(event.type)) await pace.wait(EVENT_MS);
    },
  };
}
