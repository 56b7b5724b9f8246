// The Duckgeon board: what it shows, and what each pick does.

import { h, patch } from "../dom.js";
import { icon, loadArt, sheets } from "./art.js";
import { Choice } from "./choice.js";
import { advicePanel, tiles } from "./controls.js";
import { chamber } from "./map.js";
import { motion } from "./motion.js";
import { classes, loot } from "./picks.js";
import { details, party, roomBar } from "./sheets.js";

/** @import { Mount, Scene } from "../boards.js" */
/** @import { Action, DuckgeonGuide, DuckgeonView, Entry } from "../protocol.js" */
/** @import { Play } from "./choice.js" */

/**
 * @typedef {object} State
 * @property {Scene<DuckgeonView> & { guide: DuckgeonGuide }} scene
 * @property {DuckgeonView} view The scene's, or the one that the events acted out so far have led to.
 * @property {Choice} [choice] Present while the viewer may act.
 * @property {string} [actor] Who is acting.
 * @property {string | Entry} [subject] Who or what the viewer is reading about.
 * @property {boolean} [pinned] Whether the viewer asked for that, so that a phone must bring it into view.
 * @property {import("./dice.js").Working} [working] The latest roll.
 * @property {{ from: number[], at: string, kind: string }} [shot] The attack under way.
 * @property {{ who: string, text: string, tone: string }} [pop] A word over a figure.
 * @property {{ title: string, text: string }} [announcement] Words over the map.
 */

/**
 * What the viewer can do. `focus` selects where the keyboard goes next.
 * @typedef {object} Handlers
 * @property {(action: Action) => void} act
 * @property {(play?: Play, focus?: string) => void} preview
 * @property {(play?: Play) => void} pickPlay The first pick shows what would come of it, and the second acts.
 * @property {(tile: string, play: Play | undefined, repeated: boolean) => void} pickTile A second pick puts the
 *   tile back, unless it is `repeated`: half of a double click.
 * @property {(who: string) => void} pickFigure
 * @property {(subject?: string | Entry, pinned?: boolean) => void} look
 * @property {() => void} cancel
 */

const FIRST_STEP = ".reach[tabindex='0'], .pick.ready, .tile.ready";

/** @type {Mount<DuckgeonView>} */
export function mount(root, { act, pace }) {
  root.classList.add("duckgeon");
  const state = /** @type {State} */ ({});
  const enact = motion(root, pace, state, render);
  /** @type {Action | undefined} */
  let lastAttack;
  /** The view that the latest events led to. @type {DuckgeonView | undefined} */
  let enacted;
  let touching = false;

  /** @type {Handlers} */
  const handlers = {
    act(action) {
      if (action.type === "fight") lastAttack = action;
      state.pinned = false;
      act(action);
    },
    preview(play, focus) {
      state.choice?.pick(play);
      if (play?.odds) state.subject = play.target;
      state.pinned = false;
      render(focus);
    },
    pickPlay(play) {
      if (play && play === state.choice?.play) handlers.act(play.action);
      else handlers.preview(play, play?.target && ".confirm");
    },
    pickTile(tile, play, repeated) {
      if (state.choice?.tile === tile) {
        if (!repeated) handlers.cancel();
      } else if (play?.target) handlers.pickPlay(play);
      else if (play) handlers.act(play.action);
      else {
        state.choice?.pick(undefined, tile);
        render();
      }
    },
    pickFigure(who) {
      const play = state.choice?.withTarget(who);
      // A finger cannot hover to read about a figure, so its second tap does that, and only a button attacks.
      if (play && !(touching && play === state.choice?.play)) handlers.pickPlay(play);
      else handlers.look(who, true);
    },
    look(subject, pinned) {
      Object.assign(state, { subject, pinned });
      render();
    },
    cancel: () => handlers.preview(undefined, `.tile[data-tile="${state.choice?.tile}"]`),
  };

  function overlay() {
    const { announcement, view } = state;
    const won = view.phase === "won";
    if (announcement)
      return h(
        "div.announcement",
        { key: announcement.title },
        h("b", {}, announcement.title),
        h("p", {}, announcement.text),
      );
    if (!won && view.phase !== "lost") return null;
    const words = won ? "King Goscock is free!" : "Duckthulhu keeps the King";
    return h("div.announcement", {}, icon(won ? "king" : "look-duckthulhu"), h("b", {}, words));
  }

  /** @param {string} [focus] */
  function render(focus) {
    const { room, phase, offer } = state.view;
    // A phone that has scrolled down a spread of cards would miss the Room that follows it.
    if (phase === "fight" && root.querySelector(".picks")) scrollTo(0, 0);
    const looting = phase === "loot" && Boolean(offer?.length);
    const layout = room
      ? h(
          "div.layout",
          { style: { "--columns": room.map[0].length, "--rows": room.map.length } },
          h(
            "div.in-view",
            {},
            roomBar(state, handlers, room),
            h("div.scene", {}, looting ? loot(state, handlers) : chamber(state, handlers, room), overlay()),
            !looting && [advicePanel(state, handlers), tiles(state, handlers)],
          ),
          h("div.sheets", {}, party(state, handlers), details(state, handlers)),
        )
      : [party(state, handlers), classes(state, handlers)];
    patch(root, sheets, layout);
    if (focus) focusOn(focus);
  }

  /** @param {string} selector */
  function focusOn(selector) {
    /** @type {HTMLElement | null} */ (root.querySelector(selector))?.focus({ preventScroll: true });
  }

  root.onpointerdown = ({ pointerType }) => {
    touching = pointerType !== "mouse";
  };
  root.onkeydown = ({ key }) => void (key === "Escape" && handlers.cancel());

  return {
    ready: loadArt(),

    draw(scene) {
      const { view, prompt } = scene;
      const fresh = prompt && prompt.id !== state.choice?.id;
      if (fresh || !prompt) state.choice = prompt && new Choice(prompt, lastAttack);
      if (view !== enacted) state.working = undefined;
      const actor = scene.outcome ? undefined : view.ducks[view.turn].id;
      Object.assign(state, { scene, actor, view, shot: undefined });
      render();
      // The control that had the keyboard is often gone by the next decision. Someone in the chat keeps it.
      if (fresh && document.activeElement?.matches("body, .skip, .idle .tile")) focusOn(FIRST_STEP);
    },

    async animate(event, next, tell, after) {
      enacted = next.view;
      state.choice = undefined;
      await enact(event, after, tell);
    },
  };
}
