// Acts out events. The server gives the view after each, so this only decides which picture goes where.

import { find, patch } from "../dom.js";
import { bang, droplet, feather } from "./pictures.js";

/** @import { VNode } from "../dom.js" */
/** @import { Pace } from "../pace.js" */
/** @import { Event, Shot, SittingDucksView, Space } from "../protocol.js" */
/** @import { Piece, Pond } from "./line.js" */

const SLIDE_MS = 450;
const SPRING = "cubic-bezier(.3, 1.5, .6, 1)";

let lastId = 0;

/**
 * A line as pieces, each with the id of the one that is in its place in `before`, or else a new id.
 * @type {(line: Space[], before: Piece[]) => Piece[]}
 */
export const piecesOf = (line, before) =>
  line.map((space, at) => ({ ...space, id: before[at]?.id ?? lastId++ }));

/**
 * @param {HTMLElement} root
 * @param {Pace} pace
 * @param {Pond} pond Replaced by the view after each event, as it is acted out.
 * @param {() => void} render
 */
export function motion(root, pace, pond, render) {
  /** @type {(piece: Piece | undefined, part?: string) => Element | null} */
  const element = (piece, part = "") => root.querySelector(`[data-piece="${piece?.id}"] ${part}`);
  /** @param {number | null | undefined} space */
  const target = (space) => root.querySelector(`[data-target="${space}"]`);
  /** @param {number} spaces */
  const from = (spaces) => ({ transform: [`translateX(${spaces * 100}%)`, "none"] });

  /** Change the line, and let each piece swim to its new place. New pieces come from the right. @param {Piece[]} line */
  async function slide(line) {
    const before = pond.line.map(({ id }) => id);
    const dealt = line.every(({ id }) => !before.includes(id));
    pond.line = line;
    render();
    const swims = line.map((piece, space) => {
      const was = before.includes(piece.id)
        ? before.indexOf(piece.id)
        : pond.spaces + 0.5 + (dealt ? space : 0);
      return (
        was !== space && pace.tween(element(piece), from(was - space), SLIDE_MS + 50 * Math.abs(was - space))
      );
    });
    await Promise.all(swims);
  }

  /**
   * Show a view. Its spaces take over these pieces' pictures, in order, and any further space gets a new one.
   * @type {(view: SittingDucksView, pieces?: Piece[]) => Promise<void>}
   */
  function show({ line, targets, ducks }, pieces = pond.line) {
    Object.assign(pond, { targets, ducks });
    return slide(piecesOf(line, pieces));
  }

  /**
   * Show a passing picture over a space.
   * @param {number} space
   * @param {string} classes
   * @param {VNode} picture
   * @param {PropertyIndexedKeyframes} keyframes
   * @param {number} ms
   */
  async function flash(space, classes, picture, keyframes, ms) {
    const holder = Object.assign(document.createElement("div"), { className: `effect ${classes}` });
    holder.style.setProperty("--at", String(space));
    patch(holder, picture);
    find(".effects", root).append(holder);
    await pace.tween(holder, keyframes, ms, { easing: "ease-out" });
    holder.remove();
  }

  /** @type {(space: number, classes: string, picture: VNode, ms: number) => Promise<unknown>} */
  const scatter = (space, classes, picture, ms) =>
    Promise.all(
      [-3, -2, -1, 0, 1, 2, 3].map((way) => {
        const [x, y] = [way * 20, -75 + way * way * 6 - Math.random() * 20];
        const transform = [
          "scale(.3)",
          `translate(${x}%, ${y}%) rotate(${way * 25}deg)`,
          `translate(${x * 1.4}%, 15%) rotate(${way * 60}deg)`,
        ];
        return flash(space, classes, picture, { transform, opacity: [1, 1, 1, 0] }, ms);
      }),
    );

  /** @param {number} space */
  const splash = (space) => scatter(space, "spray", droplet, 600);

  /** @type {(shot: Shot, after: SittingDucksView) => Promise<unknown>} */
  async function shoot({ space, hit, duck, target: spent }, after) {
    const piece = pond.line[space];
    await pace.tween(
      target(spent),
      { transform: ["none", `translateX(${(space - (spent ?? 0)) * 100}%) scale(.75)`] },
      250,
    );
    pond.targets = after.targets;
    render();
    pace.tween(find(".gallery", root), { translate: ["0", "-4px 2px", "4px -2px", "-2px 0", "0"] }, 250);
    flash(space, "bang", bang, { scale: [0.3, 1.2, 1.1], opacity: [1, 1, 0] }, 450);
    if (duck == null || hit === "diver") return splash(space);
    scatter(space, `down seat-${duck}`, feather, 1300);
    const fall = { transform: ["none", "translateY(-45%) rotate(70deg)", "translateY(110%) rotate(200deg)"] };
    await pace.tween(element(piece, hit === "hidden" ? ".hider" : ".swimmer"), fall, 750);
    await show(after, hit === "duck" ? pond.line.toSpliced(space, 1) : pond.line);
    if (hit !== "cover") return;
    await pace.tween(
      element(piece, ".swimmer"),
      { transform: ["translate(20%, -25%) scale(.75)", "none"] },
      350,
    );
  }

  /** @type {(event: Event, after: SittingDucksView) => Promise<unknown>} */
  async function enact(event, after) {
    const { line } = pond;
    switch (event.type) {
      case "line_dealt":
        await Promise.all(
          line.map((piece) => pace.tween(element(piece), { transform: "translateY(100%)" }, 400)),
        );
        return show(after, []);
      case "aimed":
        show(after);
        return pace.tween(
          target(event.space),
          { scale: [2.4, 1], rotate: ["-90deg", "0deg"], opacity: [0, 1] },
          450,
        );
      case "bumped":
        show(after);
        return pace.tween(target(event.to), from(event.space - event.to), SLIDE_MS, { easing: SPRING });
      case "shot":
        return shoot(event, after);
      case "swam_off":
        await pace.tween(element(line[0]), { transform: "translateX(-150%)" }, 350, { easing: "ease-in" });
        return show(after, line.slice(1));
      case "swam_in":
        return show(after);
      case "swam":
        return show(after, line.toSpliced(event.space, 1).toSpliced(event.to, 0, line[event.space]));
      case "rearranged":
        return show(
          after,
          event.order.map((space) => line[space]),
        );
      case "hid": {
        const transform = `translate(${(event.cover - event.space) * 100 + 20}%, -20%) scale(.75)`;
        await pace.tween(element(line[event.space]), { transform }, SLIDE_MS);
        return show(after, line.toSpliced(event.space, 1));
      }
      case "dived":
      case "surfaced":
        show(after);
        return splash(event.space);
      case "eliminated":
        return pace.wait(900);
    }
  }

  return { enact, slide };
}
