// Reading a game's ladder.

/** @import { Page } from "./main.js" */
/** @import { Guide, Standings } from "./protocol.js" */

/** @param {Guide} guide */
export const hasLadder = (guide) => !guide.cooperative && guide.max_seats > 1;

/**
 * One page of a ladder, or nothing if it cannot be had just now.
 * @param {Page} page
 * @param {string} game
 * @returns {Promise<Standings | undefined>}
 */
export function fetchStandings(page, game, offset = 0) {
  const { player } = page.connection;
  const query = new URLSearchParams({ offset: String(offset), ...(player && { player }) });
  return fetch(`ladder/${encodeURIComponent(game)}?${query}`)
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
}
