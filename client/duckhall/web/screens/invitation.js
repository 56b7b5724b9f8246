// A newcomer with an invite link gives a name, and nothing else.

import { Refused } from "../connection.js";
import { h } from "../dom.js";
import { duck } from "../duck.js";
import { oneLine } from "../parts/fields.js";
import { errorScreen, loading, messageScreen, seedWarning } from "../parts/layout.js";
import { NAME_FIELD } from "../parts/name.js";
import { guideOf, takenSeats } from "../seats.js";

/** @import { Page, Screen } from "../main.js" */
/** @import { Table } from "../protocol.js" */

/**
 * @param {Page} page
 * @param {string} code
 * @returns {Screen}
 */
export function invitation(page, code) {
  /** @type {Table | undefined} */
  let table;
  let refusal = "";

  async function enter() {
    try {
      await page.connection.ask({ type: "watch", room: code }, { early: true });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusal = error.message;
      page.redraw();
    }
  }

  /** @param {import("../protocol.js").Message} message */
  function receive(message) {
    if (message.type === "update") table = message.table ?? table;
    page.redraw();
  }

  page.connection.subscribe({ enter, receive }, page.signal);
  const field = { ...NAME_FIELD, placeholder: "Your name", required: true, autofocus: true };
  const form = oneLine(field, h("button.button.primary", {}, "Join"), (name) => {
    page.attempt(page.rename(name));
    page.go(location.search);
  });
  return () => {
    if (refusal) return errorScreen(page, "This room cannot be opened", refusal);
    if (!table) return loading(page);
    const players = takenSeats(table);
    return messageScreen(
      page,
      duck(1),
      "You are invited",
      h("p", {}, h("b", {}, guideOf(page, table)?.title), players.length > 0 && [", with ", players]),
      seedWarning(table),
      h("p", {}, "What should the table call you?"),
      form,
    );
  };
}
