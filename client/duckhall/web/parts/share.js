// Links to hand to someone else: their address, a button that copies them, and who can use them.

import { h } from "../dom.js";
import { command } from "./layout.js";

/** @import { Page } from "../main.js" */

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/**
 * An address on this site, as others reach it.
 * @param {Page} page
 * @param {string} suffix A query or a fragment.
 */
export function publicUrl(page, suffix) {
  const base = page.connection.welcome?.public_url;
  return new URL(`./${suffix}`, base ? base.replace(/\/?$/, "/") : location.href);
}

/**
 * @param {Page} page
 * @param {HTMLInputElement} field
 */
async function copy(page, field) {
  field.select();
  // Plain HTTP has no clipboard object, but the older command works there.
  const written = navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  const copied = (await written) || document.execCommand("copy");
  page.toast(copied ? "The link is copied." : "The link is selected. Copy it from there.");
}

/**
 * @param {Page} page
 * @param {URL} url
 * @param {string} label
 */
export function copyField(page, url, label) {
  /** @param {{ currentTarget: HTMLElement }} click */
  const onclick = ({ currentTarget }) =>
    copy(page, /** @type {HTMLInputElement} */ (currentTarget.previousElementSibling));
  return h(
    "div.one-line",
    {},
    h("input", { readonly: true, value: url.href, "aria-label": label }),
    h("button.button.primary", { onclick }, "Copy link"),
  );
}

/**
 * @param {Page} page
 * @param {URL} url
 */
export function loopbackWarning(page, url) {
  if (!LOOPBACK.test(url.hostname)) return null;
  const advice = page.connection.welcome?.local_only
    ? ["To let others in, start the server with ", command("make run HOST=0.0.0.0"), ", or give it "]
    : ["To let others in, open this page by this computer's network address, or give the server "];
  const flag = command("--public-url");
  return h("p.caution", {}, h("b", {}, "This link works only on this computer. "), advice, flag, ".");
}
