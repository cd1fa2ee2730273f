// The list of messages. One that repeats a recent address takes over its line, so that a moving
// emitter does not sweep all else away.

import { find, isPressed, keyedList, make, makeToggle } from "./dom.js";
import { changed, onChange, passesFilter } from "./model.js";
import { formatAtoms } from "./units.js";

/**
 * @typedef {object} Line
 * @property {string} style
 * @property {string} address
 * @property {string} text
 * @property {number} at
 * @property {number} count
 * @property {HTMLElement} [element]
 */

/** Refusals have a share of their own, which a flood of other messages cannot take. */
const KEPT_MAX = 100;
const REPEAT_MS = 1500;
const PAINT_MS = 200;

const list = find("lines", HTMLElement);
const pause = find("log-pause", HTMLElement);
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

/** @type {Line[]} */
let lines = [];
/** The newest line of each address. @type {Map<string, Line>} */
const recent = new Map();
let [hasNews, paintedAt] = [false, 0];

/** @param {Line} line */
const keyOf = ({ style, address, text }) => `${style} ${address} ${style ? text : ""}`;

/** @param {string} style @param {string} address @param {string} text */
function add(style, address, text) {
  if (isPressed(pause) || (style !== "refusal" && !passesFilter(`${address} ${text}`))) return;
  const line = { style, address, text, at: Date.now(), count: 1, element: undefined };
  const last = recent.get(keyOf(line));
  if (last && line.at - last.at < REPEAT_MS) {
    Object.assign(last, line, { count: last.count + 1 });
  } else {
    lines.push(line);
    recent.set(keyOf(line), line);
  }
  hasNews = true;
  changed();
}

/** @param {import("./server.js").Message} message @param {string} [style] */
export function logMessage([address, ...atoms], style = "") {
  if (address === "/error") add("refusal", String(atoms[0]), String(atoms[1]));
  else add(address.startsWith("/event/") ? "event" : style, address, formatAtoms(atoms));
}

/** @param {string} address @param {Error} error */
export const logRefusal = (address, error) => add("refusal", address, error.message);

/** @param {string} text */
export const logNote = (text) => add("event", "", text);

function trim() {
  const last = (/** @type {boolean} */ refusals) =>
    lines.filter(({ style }) => (style === "refusal") === refusals).slice(-KEPT_MAX);
  const kept = new Set([...last(true), ...last(false)]);
  lines = lines.filter((line) => kept.has(line));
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

function paint() {
  if (!hasNews || performance.now() - paintedAt < PAINT_MS) return;
  [hasNews, paintedAt] = [false, performance.now()];
  trim();
  const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
  showLines(lines.map(elementOf));
  if (wasAtEnd) list.scrollTop = list.scrollHeight;
}

const showLines = keyedList(
  list,
  (element) => element,
  (/** @type {HTMLElement} */ element) => ({ element }),
);

export function startLog() {
  makeToggle(pause);
  makeToggle(find("log-refusals", HTMLElement), (isOn) =>
    list.classList.toggle("refusals-only", isOn),
  );
  find("log-clear", HTMLElement).onclick = () => {
    [lines, hasNews] = [[], true];
    recent.clear();
    changed();
  };
  onChange(paint);
}
