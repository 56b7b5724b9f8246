// Starts the page, and shows the screen that its address names.

import { Connection, Refused } from "./connection.js";
import { h, keepingFocus, patch } from "./dom.js";
import { banner } from "./parts/banner.js";
import { playerName } from "./parts/name.js";
import { onSavedElsewhere, recall, remember } from "./saved.js";
import { hall } from "./screens/hall.js";
import { invitation } from "./screens/invitation.js";
import { ladder } from "./screens/ladder.js";
import { play } from "./screens/play.js";
import { replay } from "./screens/replay.js";
import { signIn } from "./screens/sign-in.js";
import { linkCode, roomCode } from "./typed.js";

/** @import { Ask } from "./connection.js" */
/** @import { Child } from "./dom.js" */
/** @import { Guide } from "./protocol.js" */
/**
 * What every screen is given.
 * @typedef {object} Page
 * @property {Connection} connection
 * @property {Guide[]} guides Empty until they have loaded.
 * @property {Promise<void>} guidesLoaded
 * @property {AbortSignal} signal Aborts when the screen closes.
 * @property {() => void} redraw
 * @property {(query: string, state?: RouteState) => void} go
 * @property {(name: string) => Promise<void>} rename Has the server keep this name, unless it does already.
 * @property {(notice: Child) => void} toast
 * @property {(work: Promise<unknown>) => void} attempt Tells the player if their request must wait, or is refused.
 * @property {(request: Ask) => void} send Attempts a request whose answer says nothing more.
 * @property {(dialog?: () => Child) => void} showDialog Opens a dialog, or closes it.
 *
 * @typedef {{ fresh?: boolean, log?: Blob }} RouteState `fresh` marks a room that the player has only now sat in.
 * @typedef {() => { title: string, body: Child }} Screen
 */

const TOAST_MS = 6000;
const RETRY_MS = 2000;
const WAITING = "You are offline. That will be done once you are back.";

const dialog = document.createElement("dialog");
/** @type {Screen | undefined} */
let screen;
/** @type {(() => Child) | undefined} */
let dialogContent;
/** @type {Child} */
let toast;
let toastTimer = 0;
let closing = new AbortController();
let stale = false;
let wasOffline = false;
/** The name that the server last told, or was last sent. */
let keptName = "";

/** @type {Page} */
const page = {
  connection: new Connection({ name: playerName, renamed, signedOut, changed: onConnectionChange }),
  guides: [],
  guidesLoaded: loadGuides(),
  signal: closing.signal,
  redraw() {
    if (!stale) queueMicrotask(draw);
    stale = true;
  },
  go(query, state) {
    if (query === location.search + location.hash) history.replaceState(null, "", `./${query}`);
    else history.pushState(null, "", `./${query}`);
    route(state);
    scrollTo(0, 0);
  },
  async rename(name) {
    if (name === keptName) return;
    renamed(name);
    await page.connection.ask({ type: "rename", name });
  },
  toast(notice) {
    toast = notice;
    clearTimeout(toastTimer);
    if (notice) toastTimer = setTimeout(() => page.toast(undefined), TOAST_MS);
    page.redraw();
  },
  attempt(work) {
    if (page.connection.state === "offline") page.toast(WAITING);
    work.catch((error) => (error instanceof Refused ? page.toast(error.message) : reportError(error)));
  },
  send: (request) => page.attempt(page.connection.ask(request)),
  showDialog(content) {
    dialogContent = content;
    page.redraw();
  },
};

/** @param {RouteState} state */
function route({ fresh = false, log } = {}) {
  if (toast !== WAITING) page.toast(undefined); // it was about the screen that is closing
  closing.abort();
  closing = new AbortController();
  page.signal = closing.signal;
  const query = new URLSearchParams(location.search);
  const code = query.get("room") && roomCode(location.href);
  const link = linkCode(location.hash);
  const ladderOf = query.get("ladder");
  if (link) screen = signIn(page, link);
  else if (ladderOf) screen = ladder(page, ladderOf);
  else if (query.has("replay")) screen = replay(page, log ?? query.get("replay") ?? "");
  else if (!code) screen = hall(page);
  else if (recall("name")) screen = play(page, code, { fresh, watch: query.has("watch") });
  else screen = invitation(page, code);
  page.showDialog(undefined);
}

function draw() {
  stale = false;
  if (!screen) return;
  const { title, body } = screen();
  if (document.title !== title) document.title = title;
  const notices = h("div.notices", { role: "status" }, banner(page), toast && h("p.toast", {}, toast));
  keepingFocus(() => {
    patch(document.body, !dialogContent && notices, body, dialog); // a dialog would hide the notices
    patch(dialog, dialogContent && [notices, dialogContent()]);
  });
  if (!dialogContent) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

/** @param {string} name */
function renamed(name) {
  keptName = name;
  remember("name", name);
  page.redraw();
}

function signedOut() {
  keptName = "";
  remember("name", "");
  if (new URLSearchParams(location.search).has("room") && page.connection.player) page.go("");
  else route();
  page.toast("This browser was signed out, and is now a new player.");
}

/** Another tab signed in or out, and this one must not go on as the old player. */
function onTokenChange() {
  const { welcome } = page.connection;
  if (!welcome || welcome.token === recall("token")) return;
  page.connection.drop(() => true);
  page.connection.connect();
  page.go("");
}

function onConnectionChange() {
  const { state } = page.connection;
  if (state === "online" && wasOffline) {
    if (toast === WAITING) page.toast(undefined);
    if (page.guides.length > 0) loadGuides(); // a server that restarted may have other games or quests
  }
  wasOffline = state === "offline";
  page.redraw();
}

/** @returns {Promise<void>} */
async function loadGuides() {
  try {
    const response = await fetch("games");
    if (!response.ok) throw new Error(response.statusText);
    page.guides = await response.json();
    page.redraw();
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await loadGuides();
  }
}

dialog.setAttribute("aria-labelledby", "dialog-title");
dialog.addEventListener("close", () => dialog.open || page.showDialog(undefined));
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
addEventListener("popstate", () => route());
onSavedElsewhere("token", onTokenChange);
onSavedElsewhere("name", page.redraw);
onSavedElsewhere("muted", page.redraw);
route();
