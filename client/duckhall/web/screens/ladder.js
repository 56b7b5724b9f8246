// A game's ladder: the ratings, and the bots that are online.

import { randomKey } from "../connection.js";
import { h } from "../dom.js";
import { fetchStandings, hasLadder } from "../ladder.js";
import { command, errorScreen, loading, topBar } from "../parts/layout.js";
import { playerName } from "../parts/name.js";
import { inviteBot, onlineBots } from "../parts/online-bots.js";
import { publicUrl } from "../parts/share.js";
import { poll } from "../poll.js";
import { guideOf, plain } from "../seats.js";

/** @import { Page, Screen } from "../main.js" */
/** @import { OnlineBot } from "../parts/online-bots.js" */
/** @import { Guide, Standings } from "../protocol.js" */

/**
 * @param {Page} page
 * @param {string} game
 * @returns {Screen}
 */
export function ladder(page, game) {
  const { connection, signal } = page;
  /** @type {Standings | undefined} */
  let standings;
  /** The offset of each page up to the one that is shown. */
  let offsets = [0];
  const keys = { create: randomKey(), quick: randomKey() }; // so that a double click makes one room

  async function refresh() {
    await page.guidesLoaded;
    const wanted = offsets;
    const guide = guideOf(page, { game });
    const fetched = guide && hasLadder(guide) && (await fetchStandings(page, game, wanted.at(-1)));
    if (fetched && wanted === offsets) standings = fetched;
  }

  /** @param {number[]} wanted */
  async function turnTo(wanted) {
    offsets = wanted;
    await refresh();
    page.redraw();
  }

  /**
   * @param {Guide} guide
   * @param {OnlineBot} bot
   */
  async function challenge({ usual_seats: seats }, bot) {
    await page.rename(playerName());
    const { room = "" } = await connection.ask({
      type: "create",
      game,
      seats,
      manual_start: true,
      key: keys.create,
    });
    if (signal.aborted) return;
    page.go(`?room=${room}`, { fresh: true });
    await inviteBot(page, room, bot);
  }

  async function quickMatch() {
    await page.rename(playerName());
    const { room } = await connection.ask({ type: "quick", game, key: keys.quick });
    if (!signal.aborted) page.go(`?room=${room}`, { fresh: true });
  }

  /** @param {Standings["players"][number]} standing */
  function row({ rank, player, name, rating, games, bot, online }) {
    const own = player === connection.player;
    const notes = [own && "you", bot && "bot", online && "online"].filter(Boolean).join(", ");
    return h(
      "tr",
      { key: player, class: [own && "own"] },
      h("td", {}, rank),
      h(
        "th",
        { scope: "row" },
        h("bdi", {}, plain(name)),
        " ",
        h("small", { class: [online && "online"] }, notes),
      ),
      h("td", {}, rating),
      h("td", {}, games),
    );
  }

  /** @param {Standings} standings */
  function ratings({ players, you, next }) {
    if (players.length === 0) return h("p", {}, "No one is rated yet. Take a quick match to be the first.");
    const headings = ["Rank", "Player", "Rating", "Games"].map((text) => h("th", { scope: "col" }, text));
    const offPage = you && !players.some(({ player }) => player === you.player);
    const back = { disabled: offsets.length === 1, onclick: () => turnTo(offsets.slice(0, -1)) };
    const on = {
      disabled: next == null,
      onclick: () => next === offsets.at(-1) || turnTo([...offsets, next ?? 0]),
    };
    return [
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, headings)),
        h("tbody", {}, players.map(row)),
        offPage && h("tfoot", {}, row(you)),
      ),
      !(back.disabled && on.disabled) &&
        h(
          "div.heading",
          {},
          h("button.button.small", back, "Previous"),
          h("button.button.small", on, "Next"),
        ),
    ];
  }

  function noBots() {
    const url = publicUrl(page, "").href.replace(/^http/, "ws").replace(/\/$/, "");
    const line = command(`duckhall bot mybot.py --ladder --game ${game} --url ${url}`);
    return [h("p.quiet", {}, "None just now. To put yours here, run:"), line];
  }

  poll(page, refresh);
  return () => {
    const guide = guideOf(page, { game });
    if (page.guides.length > 0 && !(guide && hasLadder(guide))) {
      return errorScreen(page, "No such ladder", "Only a competitive game on this server has a ladder.");
    }
    if (!guide || !standings) return loading(page);
    const title = `${guide.title} ladder`;
    const about = "Quick matches and games between ladder bots are rated. Whoever leaves one is rated last.";
    const quick = h(
      "button.button.small.primary",
      { onclick: () => page.attempt(quickMatch()) },
      "Quick match",
    );
    const heading = h("div.heading", {}, h("h2", {}, "Ratings"), quick);
    const body = [
      topBar(page, title),
      h(
        "main.ladder",
        {},
        h("section.panel.stack", {}, heading, h("p.quiet", {}, about), ratings(standings)),
        onlineBots(standings.bots, "Play", (bot) => page.attempt(challenge(guide, bot)), noBots()),
      ),
    ];
    return { title: `${title} · Duckhall`, body };
  };
}
