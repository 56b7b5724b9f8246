import { h, patch } from "../dom.js";

export function mount(root, { act }) {
  return {
    draw({ view, prompt }) {
      const eggs = Array.from({ length: view.eggs }, () => h("span.egg"));
      const buttons = prompt?.actions.map((action, at) =>
        h("button.button.primary", { onclick: () => act(action) }, prompt.labels[at]),
      );
      patch(
        root,
        h("div.panel.row", { role: "img", "aria-label": `${view.eggs} eggs` }, eggs),
        h("div.row", {}, buttons),
      );
    },
  };
}
