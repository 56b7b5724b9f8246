// A link code makes this browser the same player as another device. Only a click spends the code.

import { h } from "../dom.js";
import { duck } from "../duck.js";
import { errorScreen, loading, messageScreen } from "../parts/layout.js";
import { playerName } from "../parts/name.js";
import { plain } from "../seats.js";

/** @import { Page, Screen } from "../main.js" */

/**
 * @param {Page} page
 * @param {string} code
 * @returns {Screen}
 */
export function signIn(page, code) {
  const { connection } = page;
  /** How many games this browser's present player has. @type {{ unfinished: number, finished: number } | undefined} */
  let games;
  let refusal = "";
  let signingIn = false;

  async function countGames() {
    const { yours = [] } = await connection.ask({ type: "list_rooms" });
    const { records = [] } = await connection.ask({ type: "history" });
    games = { unfinished: yours.length, finished: records.reduce((sum, { played }) => sum + played, 0) };
    page.redraw();
  }

  async function spendCode() {
    signingIn = true;
    page.redraw();
    try {
      const { rooms } = await connection.signIn(code);
      history.replaceState(null, "", "./");
      page.go(rooms.length === 1 ? `?room=${rooms[0]}` : "");
      page.toast(["This browser now plays as ", h("bdi", {}, plain(playerName())), "."]);
    } catch (error) {
      refusal = /** @type {Error} */ (error).message;
      page.redraw();
    }
  }

  page.attempt(countGames());
  return () => {
    if (refusal) return errorScreen(page, "That code did not work", refusal);
    if (!games) return loading(page);
    const losing = games.unfinished + games.finished > 0;
    const warning = h(
      "p.caution",
      {},
      ["This browser has games of its own, as ", h("bdi", {}, plain(playerName())), ": "],
      `${games.unfinished} unfinished and ${games.finished} finished. `,
      h(
        "b",
        {},
        connection.welcome?.other_devices
          ? "They will stay only on your other devices."
          : "You will lose them.",
      ),
    );
    const label = losing ? "Give them up and sign in" : "Sign in here";
    return messageScreen(
      page,
      duck(4),
      "Play on this device too",
      h("p", {}, "This browser becomes the player who made the code, with their seats and history."),
      losing && warning,
      h("button.button.primary", { onclick: spendCode, disabled: signingIn }, label),
    );
  };
}
