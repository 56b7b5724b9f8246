// Other people's bots that are online, each with a button that invites it to a table.

import { h } from "../dom.js";
import { plain } from "../seats.js";

/** @import { Page } from "../main.js" */
/** @typedef {import("../protocol.js").Standings["bots"][number]} OnlineBot */

/**
 * @param {Page} page
 * @param {string} room
 * @param {OnlineBot} bot
 */
export async function inviteBot(page, room, { player, name }) {
  await page.connection.ask({ type: "invite", room, player });
  page.toast([h("bdi", {}, plain(name)), " is invited, and will sit down if it is free to play."]);
}

/**
 * @param {OnlineBot[]} bots
 * @param {string} verb
 * @param {(bot: OnlineBot) => void} choose
 * @param {import("../dom.js").Child} [none] What to show if there is no bot.
 */
export function onlineBots(bots, verb, choose, none) {
  const rows = bots.map((bot) =>
    h(
      "li",
      { key: bot.player },
      h(
        "div",
        {},
        h("b", {}, h("bdi", {}, plain(bot.name))),
        h("p.quiet", {}, bot.rating == null ? "Not yet rated" : `Rated ${bot.rating}`),
      ),
      h(
        "button.button.small",
        { onclick: () => choose(bot), "aria-label": `${verb} ${plain(bot.name)}` },
        verb,
      ),
    ),
  );
  return h(
    "section.panel.stack.rooms",
    { "aria-label": "Bots online", tabindex: -1 },
    h("h2", {}, "Bots online"),
    rows.length > 0 ? h("ul", {}, rows) : none,
  );
}
