// A property's row: its name, a field, and what came of the last edit. A text is sent when Enter is
// pressed or the field is left, and Escape takes it back.

import { make, setText } from "./dom.js";
import { set } from "./edits.js";
import { makeFader } from "./fader.js";
import { clamp, precise, roundTo, SILENCE_DB, stepFor } from "./units.js";
import { makeMark } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {import("./schema.js").Key} Key */
/** @typedef {(text: string, style?: string) => void} Tell */

const WIDEST_FADER = 20000;
const COMMA_ADVICE =
  "Write a decimal with a point, thousands with no comma, and a space between numbers.";

/**
 * A key such as `occlusion` answers with what it comes to, and is shown as it was set.
 * @param {Thing} thing @param {string} name @param {Key} key
 */
function textFor(thing, name, key) {
  if (key.word || key.type === "points") return thing.given[name] ?? key.initial ?? "";
  return (thing.values[name] ?? []).join(" ");
}

/** @param {string} text @param {Key} key */
function noteClamping(text, key) {
  const outside = (text.match(/[^\s,]+/g) ?? [])
    .map(Number)
    .find((number) => number < key.min || number > key.max);
  if (key.type !== "numbers" || outside === undefined) return "";
  return `${outside} is out of range, and was held to ${clamp(outside, key.min, key.max)}.`;
}

/** @param {Thing} thing @param {string} name @param {Key} key @param {Tell} tell */
function textField(thing, name, key, tell) {
  const field = make("input", { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  field.placeholder = key.usage;
  /** "typed" until it is sent, and "refused" until it is typed again or taken back. */
  let draft = /** @type {"" | "typed" | "refused"} */ ("");
  async function commit() {
    if (draft !== "typed") return;
    const isNumeric = key.type === "numbers" || key.type === "points";
    const text = isNumeric ? field.value.replaceAll("−", "-") : field.value;
    draft = "refused";
    // As one text it is read as a scene's value is, so nothing in it is taken for a glide's time.
    const fault =
      isNumeric && /\d,\d/.test(text) ? COMMA_ADVICE : await set(thing, name, [text.trim()]);
    tell(fault || noteClamping(text, key), fault ? "bad" : "");
    if (!fault && draft === "refused") draft = "";
  }
  field.oninput = () => void (draft = "typed");
  field.onblur = () => void (document.hasFocus() && commit()); // and not for a change of window
  field.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) commit();
    if (event.key !== "Escape") return;
    draft = "";
    tell("");
    field.blur();
  };
  function update() {
    const text = textFor(thing, name, key);
    if (draft || field.value === text) return;
    field.value = text;
    if (document.activeElement === field) field.select(); // so that typing replaces what moves
  }
  return { field, update };
}

/** @param {Thing} thing @param {string} name @param {Key} key @param {Tell} tell */
function choiceField(thing, name, key, tell) {
  const field = make("select", {}, ...(key.choices ?? []).map((it) => make("option", {}, it)));
  field.onchange = async () => tell(await set(thing, name, [field.value], {}), "bad");
  const update = () => void (field.value !== thing.text(name) && (field.value = thing.text(name)));
  return { field, update };
}

/** @param {Thing} thing @param {string} name @param {Key} _ @param {Tell} tell */
function switchField(thing, name, _, tell) {
  const field = make("input", { type: "checkbox" });
  field.onchange = async () => tell(await set(thing, name, [Number(field.checked)], {}), "bad");
  return { field, update: () => void (field.checked = Boolean(thing.number(name))) };
}

/**
 * Frequencies and ratios go by octaves, and times and gains have more room near 0.
 * @param {Key} key
 * @returns {import("./fader.js").Taper}
 */
function taperFor({ min, max, unit }) {
  const low = unit?.startsWith("dB") ? Math.max(min, SILENCE_DB) : min;
  const tidy = (/** @type {number} */ value) => clamp(Number(value.toPrecision(3)), min, max);
  const range = () => [0, 1, 0.001];
  if (min > 0 && max / min > 50)
    return {
      range,
      toValue: (position) => tidy(min * (max / min) ** position),
      toPosition: (value) => Math.log(value / min) / Math.log(max / min),
    };
  if (min === 0 && max > 4)
    return {
      range,
      toValue: (position) => tidy(roundTo(max * position ** 3, 1e-4)),
      toPosition: (value) => Math.cbrt(value / max),
    };
  return { range: () => [low, max, stepFor(max - low)] };
}

/** @param {Thing} thing @param {Key} key */
const suitsFader = ({ kind }, key) =>
  key.type === "numbers" &&
  key.most === 1 &&
  key.max <= WIDEST_FADER &&
  key.name !== "gain" &&
  !key.word &&
  (key.glides || kind === "effect" || kind === "reverb");

/** @param {Thing} thing @param {string} name @param {Key} key */
export function propertyRow(thing, name, key) {
  const outcome = make("p", { className: "outcome", role: "status" });
  /** @type {Tell} */
  const tell = (text, style = "") => {
    setText(outcome, text);
    outcome.className = `outcome ${style}`;
    field.ariaInvalid = String(Boolean(text) && style === "bad");
  };
  const makeField = key.type === "boolean" ? switchField : key.choices ? choiceField : textField;
  const { field, update: showValue } = makeField(thing, name, key, tell);
  field.ariaLabel = name || "value";
  field.disabled = key.access === "scene";
  const note = make("span", { className: "note" });
  const label = make("span", { className: "name", title: key.help }, name || "value", " ", note);
  const unit = [name, "units"].includes(key.unit?.toLowerCase() ?? name) ? "" : String(key.unit);
  const mark = makeMark(thing, name);
  const faders = !field.disabled && suitsFader(thing, key) ? [taperFor(key)] : [];
  const parts = [mark, ...faders.map((taper) => makeFader(thing, name, taper))];
  const children = [label, field, ...parts.map((part) => part.element), outcome];
  function update() {
    showValue();
    for (const part of parts) part.update();
    const isWord = key.word && textFor(thing, name, key) === key.word;
    const now = isWord ? thing.numbers(name).map(precise).join(" ") : "";
    setText(note, now ? `now ${now}` : unit);
  }
  return { element: make("div", { className: "property" }, ...children), update };
}
