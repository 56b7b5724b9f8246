// A finished game, step by step. The server turns its log into the updates that one side would have had.

import { h } from "../dom.js";
import { art, shape } from "../duck.js";
import { logPicker, select } from "../parts/fields.js";
import { errorScreen, loading, topBar } from "../parts/layout.js";
import { verdict } from "../parts/result.js";
import { rulesButton } from "../parts/rules.js";
import { status, table, whoseTurn } from "../parts/table.js";
import { nameOf } from "../seats.js";
import { Stage, sceneOf } from "../stage.js";

/** @import { Page, Screen } from "../main.js" */
/** @import { Check, Table, Update } from "../protocol.js" */
/** @import { Frame } from "../room.js" */

const BEAT_MS = 350;
const ALL_HANDS = "hands=all";
const ICONS = {
  Back: "M17 5 7 12l10 7zM5 5v14",
  Play: "M7 4l13 8-13 8z",
  Pause: "M6 5h3v14H6zm9 0h3v14h-3z",
  Forward: "M7 5l10 7-10 7zM19 5v14",
};

/** @type {Record<string, string>} */
const CHECKS = {
  passed: "✓ This log checks out",
  failed: "✗ This log does not check out",
  unchecked: "This log cannot be checked",
};

/** What the server found when it played the log's actions again. @param {Check} check */
function findings({ result, why }) {
  if (result === "passed")
    return h("p.quiet", {}, "Every card, die and result follows from the seed and the moves.");
  const cause = result === "failed" && "It was edited or damaged, so what it shows may not have happened. ";
  return h("p.finding", { role: "alert" }, cause, why);
}

/**
 * @param {string} url
 * @param {RequestInit} [request]
 */
async function get(url, request) {
  const response = await fetch(url, request).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? `The server answered with status ${response.status}.`);
}

/**
 * @param {Blob} log
 * @param {string} side A query.
 * @returns {Promise<Frame[]>}
 */
async function framesOf(log, side) {
  const lines = await (await get(`replay?${side}`, { method: "POST", body: log })).text();
  /** @type {Update[]} */
  const updates = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  /** @type {Table | null | undefined} */
  let table;
  return updates.flatMap((update) => {
    table = update.table ?? table;
    return table && update.view ? [{ ...update, table, prompt: undefined }] : [];
  });
}

/**
 * @param {Page} page
 * @param {Blob | string} source A log, or the code of a finished room.
 * @returns {Screen}
 */
export function replay(page, source) {
  const stage = new Stage(page, { scene: sceneOf, act() {} });
  /** @type {Frame[]} */
  let frames = [];
  let side = ALL_HANDS;
  /** The side that is being loaded, or else the one that is shown. */
  let wanted = side;
  let at = 0;
  let player = 0;
  let trouble = source ? "" : "Choose the log of a finished game.";

  /** Show the game from a side. If that fails, a replay that is already loaded stays. @param {string} chosen */
  async function load(chosen) {
    wanted = chosen;
    page.redraw();
    try {
      if (typeof source === "string")
        source = await (await get(`rooms/${encodeURIComponent(source)}/log`)).blob();
      const loaded = await framesOf(source, chosen);
      if (wanted !== chosen) return;
      [frames, side] = [loaded, chosen];
      seek(at);
    } catch (error) {
      if (wanted !== chosen) return;
      const { message } = /** @type {Error} */ (error);
      wanted = side;
      if (frames.length > 0) page.toast(message);
      else trouble = message;
      page.redraw();
    }
  }

  /** @param {number} step */
  function seek(step) {
    at = Math.max(0, Math.min(step, frames.length - 1));
    stage.jump(frames.slice(0, at + 1));
    page.redraw();
  }

  function forward() {
    if (stage.busy) seek(at);
    if (at + 1 < frames.length) stage.push(frames[++at]);
    else pause();
    page.redraw();
  }

  function pause() {
    clearInterval(player);
    player = 0;
    page.redraw();
  }

  function run() {
    if (at + 1 === frames.length) seek(0);
    player = setInterval(() => stage.busy || forward(), BEAT_MS);
    forward();
  }

  /**
   * @param {keyof typeof ICONS} label
   * @param {() => void} onclick
   */
  const key = (label, onclick) =>
    h(
      "button.button",
      { onclick, "aria-label": label, title: label },
      art("0 0 24 24", shape(ICONS[label], "var(--ink)")),
    );

  function transport() {
    /** @param {{ target: HTMLInputElement }} input */
    const oninput = ({ target }) => seek(target.valueAsNumber);
    const back = () => {
      pause();
      seek(at - 1);
    };
    return h(
      "div.panel.transport",
      {},
      key("Back", back),
      player ? key("Pause", pause) : key("Play", run),
      key("Forward", forward),
      h("input", { type: "range", min: 0, max: frames.length - 1, value: at, oninput, "aria-label": "Move" }),
    );
  }

  /** @param {Table} table */
  function sides(table) {
    /** @type {[string, string][]} */
    const seats = table.seats.map((_, seat) => [`seat=${seat}`, nameOf(table, seat)]);
    return select("Seen by", [[ALL_HANDS, "All hands shown"], ["", "A spectator"], ...seats], wanted, load);
  }

  page.signal.addEventListener("abort", () => clearInterval(player));
  if (source) load(side);
  return () => {
    if (trouble || stage.trouble)
      return errorScreen(page, "Nothing to replay", trouble || stage.trouble, logPicker(page));
    const { shown } = stage;
    const guide = page.guides.find(({ id }) => id === shown?.table.game);
    if (!shown || !guide) return loading(page);
    const seat = shown.outcome ? shown.outcome.winners[0] : stage.turn;
    const turn = whoseTurn(stage) || "The log ends here";
    const { check } = frames[0];
    const claim = check?.result === "failed" && "Unproven: ";
    const headline = shown.outcome ? [claim, verdict(guide, shown.table, shown.outcome)] : turn;
    const title = [`${guide.title} replay`, check && h("small.seed", {}, CHECKS[check.result])];
    const found = check && findings(check);
    const [above, beside] = check?.result === "passed" ? [null, found] : [found, null];
    const count = h("b.clock", {}, `${at} / ${frames.length - 1}`);
    const body = [
      topBar(page, title, rulesButton(page, guide, shown.table.options)),
      table(
        page,
        stage,
        [above, status(stage, { seat, headline }, count), transport()],
        [sides(shown.table), beside],
      ),
    ];
    return { title: `Replay · ${guide.title} · Duckhall`, body };
  };
}
