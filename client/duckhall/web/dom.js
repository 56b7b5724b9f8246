// Describe a page with `h`, and make it so with `patch`. Strings only ever become text nodes.

/**
 * `key` keeps an element's identity among its siblings. `class` is a list whose falsy items are dropped.
 * `style` is an object of CSS properties. `on…` are handlers. The rest are attributes, absent when nullish
 * or false (`aria-…` says "false").
 * @typedef {Record<string, any>} Props
 * @typedef {{ tag: string, classes: string[], props: Props, children: Child[] }} VNode An element, described.
 * @typedef {VNode | Element | string | number | false | null | undefined | Child[]} Child
 * @typedef {{ node: Element | Text, props: Props, vnode?: VNode }} Drawn
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Element, Map<unknown, Drawn>>} */
const drawnIn = new WeakMap();

/**
 * @param {string} selector A tag and its classes, such as "button.primary".
 * @param {Props} props
 * @param {Child[]} children
 * @returns {VNode}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, classes, props, children };
}

/**
 * Bring a parent's children up to date. Elements are reused, so focus, typed text and transitions go on.
 * A child that is already an element is only put in place. Children added by other means are left alone.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const wanted = new Map(keyed(children, ""));
  const drawn = drawnIn.get(parent) ?? new Map();
  drawnIn.set(parent, drawn);
  for (const [key, { node }] of drawn) {
    if (wanted.has(key)) continue;
    node.remove();
    drawn.delete(key);
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const one = drawn.get(key) ?? { node: create(child, parent), props: {} };
    drawn.set(key, one);
    if (one.node === next) next = one.node.nextSibling;
    else parent.insertBefore(one.node, next);
    if (typeof child === "string") {
      if (one.node.nodeValue !== child) one.node.nodeValue = child;
    } else if (!(child instanceof Element) && child !== one.vnode) refresh(one, child);
  }
}

/**
 * Change the page without losing the keyboard's place. If the focused element is moved, it keeps the focus.
 * If it is removed, the focus goes to the nearest of its ancestors that has a `tabindex`.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const candidates = [];
  for (let one = document.activeElement; one; one = one.parentElement?.closest("[tabindex]") ?? null) {
    candidates.push(/** @type {HTMLElement} */ (one));
  }
  change();
  if (document.activeElement !== document.body) return;
  candidates.find((one) => one.isConnected)?.focus({ preventScroll: true });
}

/**
 * The element that a selector must match.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`Nothing matches ${selector}.`);
  return /** @type {HTMLElement} */ (found);
}

/**
 * @param {Child[]} children
 * @param {string} path
 * @returns {[unknown, VNode | Element | string][]}
 */
function keyed(children, path) {
  return children.flatMap((child, index) => {
    if (Array.isArray(child)) return keyed(child, `${path}${index}/`);
    if (child === false || child === null || child === undefined || child === "") return [];
    if (child instanceof Element) return [[child, child]];
    if (typeof child !== "object") return [[`${path}${index}`, String(child)]];
    return [[`${path}${child.tag}.${child.classes[0]}#${child.props.key ?? index}`, child]];
  });
}

/**
 * @param {VNode | Element | string} child
 * @param {Element} parent
 */
function create(child, parent) {
  if (typeof child === "string") return new Text();
  if (child instanceof Element) return child;
  const drawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return drawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {Drawn} drawn
 * @param {VNode} vnode
 */
function refresh(drawn, vnode) {
  const element = /** @type {HTMLElement} */ (drawn.node);
  const classes = [...vnode.classes, ...(vnode.props.class ?? [])].filter(Boolean).join(" ");
  /** @type {Props} */
  const props = { ...vnode.props, key: undefined, class: classes || undefined };
  const before = drawn.props;
  Object.assign(drawn, { props, vnode });
  patch(element, ...vnode.children); // first, because a select needs its options before its value
  for (const name in { ...before, ...props }) {
    const value = props[name];
    if (name === "style") restyle(element, before.style, value);
    else if (value === before[name]) continue;
    else if (name.startsWith("on")) Reflect.set(element, name, value && discardingResult(value));
    else if (name === "value" || name === "checked") Reflect.set(element, name, value);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}

/**
 * A handler that happened to return false would cancel its event.
 * @param {(event: Event) => unknown} handler
 * @returns {(event: Event) => void}
 */
const discardingResult = (handler) => (event) => void handler(event);

/**
 * The Content-Security-Policy forbids the style attribute, and allows this.
 * @param {HTMLElement} element
 * @param {Props} before
 * @param {Props} after
 */
function restyle(element, before = {}, after = {}) {
  for (const name in { ...before, ...after }) {
    if (after[name] !== before[name]) element.style.setProperty(name, after[name] ?? null);
  }
}
