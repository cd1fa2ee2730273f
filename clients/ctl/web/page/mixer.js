// The left panel: a strip for each bus, effect, ambience, reverb, parameter and tag.

import { find, isPressed, make, setPressed, setText } from "./dom.js";
import { set } from "./edits.js";
import { select, selected, things } from "./model.js";
import { fixed, formatDb, METER_FLOOR_DB, meterFraction, SILENCE_DB } from "./units.js";
import { makeFader, makeMeter, makePicker, makeSection } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */

/**
 * @typedef {object} Control what a strip's fader moves
 * @property {string} key
 * @property {(thing: Thing) => number[]} range low, high and step
 * @property {(thing: Thing) => number} usual
 * @property {(value: number) => string} format
 * @property {(position: number) => number} [toValue]
 *
 * @typedef {object} Scale what a strip's meter shows
 * @property {string} key
 * @property {(level: number) => number} fraction
 * @property {(level: number) => string} format
 *
 * @typedef {object} Design
 * @property {string} title
 * @property {Control} control
 * @property {Scale} [meter]
 * @property {(thing: Thing) => string} [note]
 */

const STRIPS_MAX = 48;
const DEEPEST_REDUCTION_DB = 24;
/** These have no strip, only properties. */
const OTHER_KINDS = ["geometry", "scatter", "detector", "tracer", "clock", "output"];

/** @param {number} value */
const twoDecimals = (value) => fixed(value, Math.abs(value) < 1000 ? 2 : 0);

/** @type {Control} */
const GAIN = {
  key: "db",
  range: () => [METER_FLOOR_DB, 12, 0.1],
  usual: () => 0,
  format: formatDb,
  toValue: (db) => (db > METER_FLOOR_DB ? db : SILENCE_DB),
};

/**
 * Without a range, a parameter's fader spans the values that it has had.
 * @type {WeakMap<Thing, number[]>}
 */
const spans = new WeakMap();

/** @param {Thing} param */
function paramRange(param) {
  const read = [...things("curve").values()].filter((curve) => curve.text("input") === param.name);
  const inputs = read.flatMap((curve) => curve.numbers("points").filter((_, i) => i % 3 === 0));
  const known = [...(spans.get(param) ?? [0, 1]), param.number(""), ...inputs];
  spans.set(param, [Math.min(...known), Math.max(...known)]);
  const [low, high] = param.numbers("range").length
    ? param.numbers("range")
    : (spans.get(param) ?? []);
  return [low, high, (high - low) / 200];
}

/** @type {Omit<Design, "title">} */
const ZONE = {
  control: { key: "weight", range: () => [0, 1, 0.01], usual: () => 1, format: twoDecimals },
  meter: { key: "level", fraction: (level) => level, format: twoDecimals },
  note: (zone) =>
    [zone.number("priority") && `priority ${zone.number("priority")}`, zone.text("weight_param")]
      .filter(Boolean)
      .join(" · "),
};

/** @type {Record<string, Design>} */
const DESIGNS = {
  bus: {
    title: "Buses",
    control: GAIN,
    meter: { key: "level", fraction: meterFraction, format: formatDb },
    note: (bus) => (bus.values.effects ?? []).join(" → "),
  },
  effect: {
    title: "Effects",
    control: { key: "mix", range: () => [0, 1, 0.01], usual: () => 1, format: twoDecimals },
    meter: {
      key: "reduction",
      fraction: (db) => Math.min(db / DEEPEST_REDUCTION_DB, 1),
      format: (db) => formatDb(-db),
    },
    note: (effect) => effect.text("type"),
  },
  ambience: { title: "Ambiences", ...ZONE },
  reverb: { title: "Reverbs", ...ZONE },
  param: {
    title: "Parameters",
    control: {
      key: "",
      range: paramRange,
      usual: (param) => param.number("default"),
      format: twoDecimals,
    },
  },
  tag: {
    title: "Tags",
    control: GAIN,
    note: (tag) =>
      ({ in: "fading in", out: "fading out", crossfade: "crossfading" })[tag.text("state")] ?? "",
  },
};

/** @param {Thing} thing @param {Control} control */
function faderLine(thing, { key, range, usual, format, toValue = (position) => position }) {
  const fader = makeFader(
    `${thing.name} ${key || "value"}`,
    (position) => set(thing, key, [toValue(position)]),
    () => set(thing, key, [usual(thing)]),
  );
  const output = make("output", { ariaLive: "off" });
  function update() {
    fader.show(thing.number(key), range(thing));
    setText(output, format(thing.number(key)));
  }
  return { elements: [fader.element, output], update };
}

/** @param {Thing} thing @param {Scale} scale */
function meterLine(thing, { key, fraction, format }) {
  const meter = makeMeter();
  const output = make("output", { ariaLabel: `${thing.name} ${key}`, ariaLive: "off" });
  function update() {
    meter.show(fraction(thing.number(key)));
    setText(output, format(thing.number(key)));
  }
  return { elements: [meter.element, output], update };
}

/** @param {Thing} thing @param {Design} design */
function headingLine(thing, design) {
  const note = make("span", { className: "note" });
  const name = make("button", { className: "name", onclick: () => select(thing) }, thing.name);
  const mute = make("button", { className: "mute", ariaLabel: `${thing.name} mute` }, "mute");
  mute.onclick = () => set(thing, "mute", [Number(!isPressed(mute))]);
  const element = make(
    "div",
    { className: "heading" },
    name,
    note,
    ...(thing.kind === "bus" ? [mute] : []),
  );
  function update() {
    setText(note, design.note?.(thing) ?? "");
    setPressed(mute, Boolean(thing.number("mute")));
    element.classList.toggle("selected", thing === selected());
  }
  return { elements: [element], update };
}

/** @param {Thing} thing */
function makeStrip(thing) {
  const design = DESIGNS[thing.kind];
  // Of the effects, only a compressor has a reduction.
  const isMetered = thing.kind !== "effect" || thing.values.reduction;
  const meter = design.meter && isMetered ? [meterLine(thing, design.meter)] : [];
  const lines = [headingLine(thing, design), ...meter, faderLine(thing, design.control)];
  return {
    element: make(
      "div",
      { className: `strip ${thing.kind}` },
      ...lines.flatMap((line) => line.elements),
    ),
    update: () => lines.forEach((line) => line.update()),
  };
}

export function startMixer() {
  for (const [kind, { title }] of Object.entries(DESIGNS)) {
    const items = () => [...things(kind).values()];
    const section = makeSection({
      title,
      most: STRIPS_MAX,
      items,
      nameOf: ({ name }) => name,
      create: makeStrip,
    });
    find("mixer", HTMLElement).append(section);
  }
  find("mixer", HTMLElement).append(
    makePicker("More", () => OTHER_KINDS.flatMap((kind) => [...things(kind).values()])),
  );
}
