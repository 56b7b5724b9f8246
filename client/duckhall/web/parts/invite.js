// A room's code, invite link and QR code.

import { h } from "../dom.js";
import { dialogBody } from "./layout.js";
import { qrCode } from "./qr.js";
import { copyField, loopbackWarning, publicUrl } from "./share.js";

/** @import { Page } from "../main.js" */

/** @param {string} code */
const codeLabel = (code) => h("b.code", { title: "Room code" }, code);

/**
 * @param {Page} page
 * @param {string} code
 */
export function invite(page, code) {
  const url = publicUrl(page, `?room=${code}`);
  async function showQr() {
    const qr = await qrCode(url.href, "QR code to join");
    page.showDialog(() => dialogBody(page, "Scan to join", qr, codeLabel(code), loopbackWarning(page, url)));
  }
  return h(
    "section.panel.stack.invite",
    {},
    h("h2", {}, "Invite friends"),
    copyField(page, url, "Invite link"),
    h(
      "div.heading",
      {},
      codeLabel(code),
      h("button.button.small", { onclick: () => page.attempt(showQr()) }, "Show QR code"),
    ),
    loopbackWarning(page, url),
  );
}
