// The dialog that links another device to this player, and signs the others out.

import { h } from "../dom.js";
import { linkCode } from "../typed.js";
import { oneLine } from "./fields.js";
import { confirm, dialogBody } from "./layout.js";
import { playerName } from "./name.js";
import { qrCode } from "./qr.js";
import { copyField, loopbackWarning, publicUrl } from "./share.js";

/** @import { Page } from "../main.js" */

const TITLE = "Your other devices";
const CODE_FIELD = {
  "aria-label": "Code from your other device",
  placeholder: "Its code",
  autocapitalize: "characters",
};

/** @param {Page} page */
async function showCode(page) {
  await page.rename(playerName()); // the other device learns the name from the server
  const { link = "", link_seconds = 0 } = await page.connection.ask({ type: "link" });
  const url = publicUrl(page, `#link=${link}`);
  const qr = await qrCode(url.href, "QR code to sign in");
  const expiry = Date.now() + link_seconds * 1000;
  setTimeout(page.redraw, link_seconds * 1000 + 100);
  const terms = `It works once, for ${Math.round(link_seconds / 60)} minutes. Whoever uses it becomes you.`;
  const code = [
    h("p", {}, "Scan this on your other device, or type the code in its hall. ", h("b", {}, terms)),
    qr,
    h("b.code", { title: "Sign-in code" }, link),
    copyField(page, url, "Sign-in link"),
    loopbackWarning(page, url),
  ];
  const expired = [h("p", {}, "The code has expired."), codeButton(page, "Show a new code")];
  page.showDialog(() => dialogBody(page, TITLE, Date.now() < expiry ? code : expired));
}

/** @type {(page: Page, label: string) => import("../dom.js").VNode} */
const codeButton = (page, label) =>
  h("button.button.primary", { onclick: () => page.attempt(showCode(page)) }, label);

/** @param {Page} page */
function signOutOthers(page) {
  async function signOut() {
    await page.connection.ask({ type: "sign_out_others" });
    page.toast("Your other devices are signed out.");
  }
  const detail = "Only this browser will have your games. Another device will need a new code.";
  const words = { question: "Sign your other devices out?", detail, yes: "Sign them out" };
  confirm(page, words, () => page.attempt(signOut()));
}

/** @param {Page} page */
export function devicesButton(page) {
  /** @param {string} typed */
  const useCode = (typed) => page.go(`#link=${encodeURIComponent(linkCode(typed) ?? typed)}`);
  const content = () =>
    dialogBody(
      page,
      TITLE,
      h("p", {}, "Be the same player on a phone, in a terminal or in another browser, even in mid-game."),
      codeButton(page, "Show a code for another device"),
      h("p", {}, "Or make this browser the player that you are elsewhere."),
      oneLine(CODE_FIELD, h("button.button", {}, "Use code"), useCode),
      h("button.button", { onclick: () => signOutOthers(page) }, "Sign my other devices out"),
    );
  return h("button.button.small.devices", { onclick: () => page.showDialog(content) }, "Use another device");
}
