// The list of messages. One that repeats a recent address takes over its line, so that a moving
// emitter does not sweep all else away. Pausing holds the list still, and loses no refusal.

import { find, isPressed, keyedList, make, makeToggle, setText } from "./dom.js";
import { changed, onChange } from "./model.js";
import { passesFilter } from "./search.js";
import { formatAtoms } from "./units.js";

/**
 * @typedef {object} Line
 * @property {"" | "event" | "note" | "refusal"} style
 * @property {string} address
 * @property {string} text
 * @property {number} at
 * @property {number} count
 * @property {HTMLElement} [element]
 */

/** Each style has a share of its own, which a flood of another cannot take. */
const KEPT_MAX = 100;
const REPEAT_MS = 1500;
const PAINT_MS = 200;
const END_PIXELS = 24;

const list = find("lines", HTMLElement);
const pause = find("log-pause", HTMLElement);
const refusalsOnly = find("log-refusals", HTMLElement);
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

/** @type {Line[]} */
let lines = [];
/** The newest line of each address. @type {Map<string, Line>} */
const recent = new Map();
let [hasNews, paintedAt] = [false, 0];

/** @param {Line} line */
const keyOf = ({ style, address, text }) => `${style} ${address} ${style ? text : ""}`;

/** @param {Line} line */
function add(line) {
  const last = recent.get(keyOf(line));
  if (last && line.at - last.at < REPEAT_MS) {
    Object.assign(last, line, { count: Math.max(last.count + 1, line.count), element: undefined });
  } else {
    lines.push(line);
    recent.set(keyOf(line), line);
  }
  if (lines.length > 8 * KEPT_MAX) trim();
  hasNews = true;
  changed();
}

/** @param {import("./server.js").Message} message */
export function logMessage([address, ...atoms]) {
  const style = address.startsWith("/event/") ? "event" : "";
  const text = formatAtoms(atoms);
  if (passesFilter(`${address} ${text}`)) add({ style, address, text, at: Date.now(), count: 1 });
}

/** @param {string} address @param {string} text */
export const logRefusal = (address, text, at = Date.now(), count = 1) =>
  add({ style: "refusal", address, text, at, count });

/** @param {string} text */
export const logNote = (text) =>
  add({ style: "note", address: "", text, at: Date.now(), count: 1 });

function trim() {
  /** @type {Record<string, number>} */
  const counts = {};
  const hasRoom = (/** @type {Line} */ { style }) =>
    (counts[style] = (counts[style] ?? 0) + 1) <= KEPT_MAX;
  lines = lines.reverse().filter(hasRoom).reverse();
  const kept = new Set(lines);
  for (const [key, line] of recent) if (!kept.has(line)) recent.delete(key);
}

/** @param {Line} line */
function elementOf(line) {
  const { style, address, text, at, count } = line;
  line.element ??= make(
    "li",
    { className: style },
    make("time", {}, clock.format(at)),
    make("b", {}, address),
    make("span", {}, text),
    make("small", {}, count > 1 ? `×${count}` : ""),
  );
  return line.element;
}

const showLines = keyedList(
  list,
  (element) => element,
  (/** @type {HTMLElement} */ element) => ({ element }),
);

/** @param {boolean} mustFollow */
function show(mustFollow) {
  [hasNews, paintedAt] = [false, performance.now()];
  trim();
  const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < END_PIXELS;
  const shown = lines.filter(({ style }) => style === "refusal" || !isPressed(refusalsOnly));
  showLines(shown.map(elementOf));
  if (wasAtEnd || mustFollow) list.scrollTop = list.scrollHeight;
}

function paint() {
  const unseen = lines.filter(({ style, element }) => style === "refusal" && !element).length;
  setText(find("log-unseen", HTMLElement), isPressed(pause) && unseen ? `${unseen} refused` : "");
  if (hasNews && !isPressed(pause) && performance.now() - paintedAt >= PAINT_MS) show(false);
}

export function startLog() {
  makeToggle(pause, (isOn) => isOn || show(true));
  makeToggle(refusalsOnly, () => show(true));
  find("log-clear", HTMLElement).onclick = () => {
    lines = [];
    find("answer", HTMLElement).replaceChildren();
    show(true);
  };
  // An answer takes room from the list, which must not lose its end by that.
  new ResizeObserver(() => void (list.scrollTop = list.scrollHeight)).observe(list);
  onChange(paint);
}
