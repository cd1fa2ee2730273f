// Building the page. Text only ever enters it as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** Spares the browser a layout if nothing has changed. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** So that what has been typed there is sent. @param {Element} [within] */
export function leaveField(within = document.body) {
  const focused = document.activeElement;
  if (focused instanceof HTMLInputElement && within.contains(focused)) focused.blur();
}

/** @param {HTMLElement} button */
export const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

/** @param {HTMLElement} button @param {boolean} isOn */
export const setPressed = (button, isOn) => button.setAttribute("aria-pressed", String(isOn));

/** @param {HTMLElement} button @param {(isOn: boolean) => void} [changed] */
export function makeToggle(button, changed) {
  button.onclick = () => {
    setPressed(button, !isPressed(button));
    changed?.(isPressed(button));
  };
  return button;
}

/**
 * @template Item
 * @typedef {{element: HTMLElement, update?: (item: Item) => void}} View
 */

/**
 * Keeps a container's children in step with a list. A view lasts as long as its item does, so a
 * fader is never replaced under the hand that holds it.
 * @template Item
 * @param {HTMLElement} container
 * @param {(item: Item, index: number) => unknown} keyOf
 * @param {(item: Item) => View<Item>} create
 * @returns {(items: Item[]) => void}
 */
export function keyedList(container, keyOf, create) {
  /** @type {Map<unknown, View<Item>>} */
  let views = new Map();
  return (items) => {
    const old = views;
    views = new Map();
    items.forEach((item, index) => {
      const view = old.get(keyOf(item, index)) ?? create(item);
      view.update?.(item);
      views.set(keyOf(item, index), view);
    });
    for (const [key, view] of old) if (!views.has(key)) view.element.remove();
    [...views.values()].forEach(({ element }, index) => {
      const there = container.children[index] ?? null;
      if (there !== element) container.insertBefore(element, there);
    });
  };
}
