// The buttons with which a player makes a decision.

import { h } from "../dom.js";
import { sentence, withNames } from "../seats.js";
import { grouped } from "./choice.js";
import { spelled, titled } from "./shapes.js";

/** @import { Child } from "../dom.js" */
/** @import { Action, Table } from "../protocol.js" */
/** @import { Choice, Leaf, Offer, Pick } from "./choice.js" */
/** @typedef {{ act: (action: Action) => void, pick: (pick: Pick) => void, redraw: () => void }} Handlers */

/** More actions than this are grouped by a field. */
const MOST_ACTIONS = 20;
/** More buttons than this are found by typing. */
const MOST_BUTTONS = 40;

/**
 * @param {Table} table
 * @param {string} field
 * @param {Leaf | undefined} leaf
 */
function valueWords(table, field, leaf) {
  if (!leaf) return "none";
  return field === "type" ? titled(String(leaf.value)) : spelled(table, leaf.value, leaf.shape);
}

/**
 * @param {Table} table
 * @param {Offer[]} offers
 * @param {Handlers} handlers
 * @returns {{ field: string, buttons: { text: string, content: Child, onclick: () => void }[] }}
 */
function buttonsFor(table, offers, { act, pick }) {
  const few = offers.length <= MOST_ACTIONS;
  const { field, groups } = few ? { field: "", groups: offers.map((offer) => [offer]) } : grouped(offers);
  const buttons = groups.map(([{ action, label, leaves }, ...others]) => {
    if (others.length === 0) {
      return { text: withNames(table, label), content: sentence(table, label), onclick: () => act(action) };
    }
    const leaf = leaves.get(field);
    const text = `${valueWords(table, field, leaf)}…`;
    return { text, content: text, onclick: () => pick({ field, leaf }) };
  });
  return { field, buttons };
}

/**
 * @param {Table} table
 * @param {Choice} choice
 * @param {boolean} tapping Whether a cell may be tapped now.
 * @param {Handlers} handlers
 */
export function controls(table, choice, tapping, handlers) {
  /** @type {(change: (event: any) => void) => (event: Event) => void} */
  const changing = (change) => (event) => {
    change(event);
    handlers.redraw();
  };
  const { remaining, taps, picks, typed } = choice;
  const onGrid = tapping && !choice.listing;
  const offers = remaining.filter(({ cells }) => !onGrid || cells.length <= taps.length);
  const { field, buttons } = buttonsFor(table, offers, handlers);
  const sought = typed.trim().toLowerCase();
  const found = buttons
    .filter(({ text }) => text.toLowerCase().includes(sought))
    .sort((one, other) => (sought ? one.text.length - other.text.length : 0));
  const picked = picks.flatMap((pick) => ("keys" in pick ? [] : valueWords(table, pick.field, pick.leaf)));
  const asking = field && field !== "type" ? `Choose: ${titled(field)}` : "Choose";
  const tap = `Pick ${taps.length > 0 ? "the next" : "a"} lit cell${offers.length > 0 ? ", or choose" : ""}`;
  const mayGoBack = picks.length > 0 || choice.listing;
  const list = changing(() => Object.assign(choice, { listing: true }));
  const oninput = changing(({ target }) => Object.assign(choice, { typed: target.value }));
  return [
    h(
      "div.heading",
      { class: [!(onGrid || field || mayGoBack) && "unseen"] },
      h("h3", { "aria-live": "polite" }, [...picked, onGrid ? tap : asking].join(" › ")),
      h(
        "div.row",
        {},
        onGrid && h("button.button.small", { onclick: list }, "List"),
        mayGoBack && h("button.button.small", { onclick: changing(() => choice.back()) }, "Back"),
      ),
    ),
    buttons.length > MOST_BUTTONS &&
      h("input", {
        type: "search",
        value: typed,
        oninput,
        placeholder: "Find",
        "aria-label": "Find a choice",
      }),
    buttons.length > 0 &&
      h(
        "div.offers",
        {},
        found
          .slice(0, MOST_BUTTONS)
          .map(({ text, content, onclick }, at) =>
            h("button.button.offer", { key: `${at} ${text}`, onclick }, h("span", {}, content)),
          ),
        found.length > MOST_BUTTONS && h("p.quiet", {}, `Type to find ${found.length - MOST_BUTTONS} more.`),
        found.length === 0 && h("p.quiet", {}, "No choice has that text."),
      ),
  ];
}
