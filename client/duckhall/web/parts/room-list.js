// The hall's lists of unfinished rooms.

import { h } from "../dom.js";
import { guideOf, takenSeats } from "../seats.js";
import { seedWarning } from "./layout.js";
import { saveName } from "./name.js";

/** @import { Page } from "../main.js" */
/** @import { Listed } from "../protocol.js" */

/**
 * @param {Page} page
 * @param {Listed} listed
 */
function row(page, { room, table, started, your_turn }) {
  const names = takenSeats(table);
  const own = table.seats.find(({ player }) => player === page.connection.player);
  const playing = own?.away ? "a bot plays for you" : "in play";
  const state = started ? playing : `${names.length} of ${table.seats.length} seats`;
  const verb = own ? "Return" : "Sit down";
  const onclick = () => {
    saveName(page);
    page.go(`?room=${room}`);
  };
  return h(
    "li",
    { key: room },
    h(
      "div",
      {},
      h("b", {}, guideOf(page, table)?.title ?? table.game),
      h("span.quiet", {}, ` · ${state}`),
      h("p.quiet", {}, names),
      seedWarning(table, "small.seed"),
    ),
    h("button.button.small", { class: [your_turn && "primary"], onclick }, your_turn ? "Your turn" : verb),
  );
}

/**
 * @param {Page} page
 * @param {Listed[]} rooms
 */
export const roomList = (page, rooms) =>
  h(
    "ul",
    {},
    rooms.map((listed) => row(page, listed)),
  );
