// The player's own name.

import { find, h } from "../dom.js";
import { recall } from "../saved.js";
import { isBlank } from "../typed.js";

/** @import { Page } from "../main.js" */

const NICKNAMES = ["Puddles", "Waddles", "Dabbler", "Pintail", "Teal", "Wigeon", "Eider", "Scoter", "Smew"];
const nickname = NICKNAMES[Math.floor(Math.random() * NICKNAMES.length)];

export const NAME_FIELD = { maxlength: 40, dir: "auto", autocomplete: "nickname", "aria-label": "Your name" };

/** The name that the player gave, or else a nickname. */
export const playerName = () => recall("name") || nickname;

/**
 * Keep the name that is in the field. A phone may not say that it changed before a button is pressed.
 * @param {Page} page
 */
export function saveName(page) {
  const field = /** @type {HTMLInputElement} */ (find(".own-name input"));
  if (isBlank(field.value)) field.value = playerName();
  page.attempt(page.rename(field.value.trim()));
}

/** @param {Page} page */
export const nameField = (page) =>
  h(
    "label.field.own-name",
    {},
    "Playing as",
    h("input", { ...NAME_FIELD, value: playerName(), onchange: () => saveName(page) }),
  );
