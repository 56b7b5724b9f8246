// Keeping a screen's lists fresh.

const REFRESH_MS = 4000;

/**
 * Run `refresh` and redraw, now and then every few seconds, until the screen closes. A hidden tab waits.
 * @param {import("./main.js").Page} page
 * @param {() => Promise<unknown>} refresh
 */
export async function poll(page, refresh) {
  const { signal } = page;
  for (let first = true; !signal.aborted; first = false) {
    if (first || !document.hidden) await refresh().then(page.redraw, reportError);
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
