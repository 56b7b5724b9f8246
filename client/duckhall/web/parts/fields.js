// Form controls.

import { h } from "../dom.js";
import { isBlank } from "../typed.js";

/** @import { Child } from "../dom.js" */

/**
 * @template {string | number} T
 * @param {string} label
 * @param {[value: T, text: string][]} choices
 * @param {T} value
 * @param {((value: T) => void) | undefined} choose Without it, the choice is only shown.
 */
export function select(label, choices, value, choose) {
  /** @param {{ target: HTMLSelectElement }} change */
  const onchange = ({ target }) => choose?.(choices[target.selectedIndex][0]);
  const options = choices.map(([value, text]) => h("option", { key: value, value }, text));
  return h(
    "label.field",
    {},
    h("span", {}, label),
    h("select", { value, onchange, disabled: !choose }, options),
  );
}

/**
 * @param {string} label
 * @param {string} text
 * @param {boolean} checked
 * @param {((checked: boolean) => void) | undefined} choose Without it, the choice is only shown.
 */
export function checkbox(label, text, checked, choose) {
  /** @param {{ target: HTMLInputElement }} change */
  const onchange = ({ target }) => choose?.(target.checked);
  return h(
    "label.check",
    {},
    h("input", { type: "checkbox", checked, onchange, disabled: !choose }),
    h("span", {}, h("b", {}, label), h("span.quiet", {}, text)),
  );
}

/**
 * A number or a text, which is chosen when the player leaves the field or presses Enter.
 * @param {string} label
 * @param {import("../dom.js").Props} props The input's type, value and bounds.
 * @param {((typed: string) => void) | undefined} choose Without it, the value is only shown.
 */
export function entry(label, props, choose) {
  /** @param {{ target: HTMLInputElement }} change */
  const onchange = ({ target }) => target.reportValidity() && choose?.(target.value);
  return h("label.field", {}, h("span", {}, label), h("input", { ...props, onchange, disabled: !choose }));
}

/**
 * One line of text and its button. Blank text is not submitted.
 * @param {import("../dom.js").Props | HTMLInputElement} field The input, or its properties.
 * @param {Child} button
 * @param {(text: string) => void} submit
 */
export function oneLine(field, button, submit) {
  /** @param {SubmitEvent & { target: HTMLFormElement }} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const text = String(new FormData(event.target).get("text")).trim();
    if (!isBlank(text)) submit(text);
  };
  return h(
    "form.one-line",
    { onsubmit },
    field instanceof Element ? field : h("input", { name: "text", autocomplete: "off", ...field }),
    button,
  );
}

/** @param {import("../main.js").Page} page */
export function logPicker(page) {
  /** @param {{ target: HTMLInputElement }} change */
  const onchange = ({ target }) => target.files?.[0] && page.go("?replay", { log: target.files[0] });
  return h("label.button.picker", {}, "Open a log file", h("input.unseen", { type: "file", onchange }));
}
