// The parts that the side panels are made of.

import { keyedList, make, setPressed, setText } from "./dom.js";
import { revert, set } from "./edits.js";
import { changeOf, MAIN, onChange, select, state } from "./model.js";
import { passesFilter } from "./search.js";

const PEAK_HOLD_MS = 1500;
const PICKS_MAX = 24;

export function makeMeter() {
  const element = make("div", { className: "meter" }, make("i"), make("b"));
  let peak = { fraction: 0, at: 0 };
  /** @param {number} fraction */
  function show(fraction) {
    const now = performance.now();
    if (fraction >= peak.fraction || now - peak.at > PEAK_HOLD_MS) peak = { fraction, at: now };
    element.style.setProperty("--level", fraction.toFixed(3));
    element.style.setProperty("--peak", peak.fraction.toFixed(3));
  }
  return { element, show };
}

/**
 * The mark on a key that differs from the scene, which is also the way back.
 * @param {import("./model.js").Thing} thing @param {string} key
 */
export function makeMark(thing, key) {
  const element = make("button", { className: "mark", onclick: () => revert(thing, key) }, "↺");
  element.ariaLabel = `Revert ${thing.name || thing.kind} ${key || "value"}`;
  function update() {
    const change = changeOf(thing, key);
    element.disabled = !change;
    const was = change?.was ? `: ${change.key} ${change.was}` : "";
    if (change) element.title = `Back to the scene's value${was}`;
  }
  return { element, update };
}

/** @param {import("./model.js").Thing} thing @param {string} key such as mute */
export function makeSwitch(thing, key) {
  const element = make("button", { className: "switch", ariaLabel: `${thing.name} ${key}` }, key);
  element.onclick = () => set(thing, key, [Number(!thing.number(key))], {});
  return { element, update: () => setPressed(element, Boolean(thing.number(key))) };
}

/** A name, a note, a small meter and a reading, on one line. @param {HTMLElement} name */
export function makeRow(name) {
  const [note, reading] = ["note", "reading"].map((className) => make("span", { className }));
  const meter = makeMeter();
  const element = make("div", {}, make("div", {}, name, note), meter.element, reading);
  /**
   * @param {{style: string, name: string, note?: string, fraction: number, reading: string}} row
   */
  function show(row) {
    element.className = `row ${row.style}`;
    setText(name, row.name);
    setText(note, row.note ?? "");
    setText(reading, row.reading);
    meter.show(row.fraction);
  }
  return { element, show };
}

/**
 * A folding list that keeps itself current, obeys the filter, and hides while it is empty.
 * @template Item
 * @param {object} list
 * @param {string} list.title
 * @param {string} [list.className]
 * @param {number} list.most how many to show
 * @param {() => Item[]} list.items
 * @param {(item: Item) => string} list.nameOf
 * @param {(item: Item, index: number) => unknown} [list.keyOf]
 * @param {boolean} [list.holdsStill] while it is pressed
 * @param {(item: Item) => import("./dom.js").View<Item>} list.create
 */
export function makeSection({
  title,
  className = "",
  most,
  items,
  nameOf,
  keyOf = (item) => item,
  holdsStill = false,
  create,
}) {
  const [count, body] = [make("span"), make("div", { className })];
  const section = make("details", { open: true, id: title.toLowerCase() });
  section.append(make("summary", {}, make("h2", {}, title), count), body);
  const show = keyedList(body, keyOf, create);
  // Nothing moves away between a press and its click.
  let isHeld = false;
  body.onpointerdown = () => void (isHeld = holdsStill);
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => setTimeout(() => (isHeld = false)));
  onChange(() => {
    if (isHeld) return;
    const all = items();
    const found = state.filter ? all.filter((item) => passesFilter(nameOf(item))) : all;
    section.hidden = found.length === 0;
    setText(count, found.length > most ? `${most} of ${found.length}` : "");
    if (section.open) show(found.slice(0, most));
  });
  return section;
}

/**
 * A button for each of some things, which selects it.
 * @param {string} title @param {() => import("./model.js").Thing[]} items
 */
export const makePicker = (title, items) =>
  makeSection({
    title,
    className: "chips",
    most: PICKS_MAX,
    holdsStill: true,
    items,
    nameOf: ({ name }) => name,
    create: (thing) => ({
      element: make(
        "button",
        { className: thing.kind, title: thing.kind, onclick: () => select(thing) },
        thing.name === MAIN || !thing.name ? thing.kind : thing.name,
      ),
    }),
  });
