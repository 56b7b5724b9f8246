// QR codes. They are drawn in the page, because a link may hold a secret.

/**
 * @param {string} text
 * @param {string} label
 */
export async function qrCode(text, label) {
  const { generate } = await import("../vendor/lean-qr.mjs");
  const canvas = Object.assign(document.createElement("canvas"), {
    className: "qr",
    role: "img",
    ariaLabel: label,
  });
  generate(text).toCanvas(canvas, { on: [0, 0, 0], off: [255, 255, 255] });
  return canvas;
}
