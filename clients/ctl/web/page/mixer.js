// The left panel: the cues, and a strip for each bus, output, effect, zone, parameter and tag.

import { find, make, setText } from "./dom.js";
import { send } from "./edits.js";
import { makeFader } from "./fader.js";
import { allOf, onChange, select, selected, state, thing as findThing } from "./model.js";
import { hasKind } from "./schema.js";
import * as units from "./units.js";
import { fixed, formatDb, METER_FLOOR_DB, meterFraction, precise } from "./units.js";
import { makeMark, makeMeter, makePicker, makeSection, makeSwitch } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */

/**
 * @typedef {object} Control what a strip's fader moves
 * @property {string} key
 * @property {(thing: Thing) => number[]} range low, high and step
 * @property {(value: number, thing: Thing) => string} format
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
const CUES_MAX = 60;
const DEEPEST_REDUCTION_DB = 24;
const LOUDEST_FADER_DB = 12;
/** These can be picked for their properties. */
const OTHER_KINDS = "listener output path scatter".split(" ");
const LEVEL_KINDS = ["geometry", "detector", "material"];
const SINGLE_KINDS = ["tracer", "acoustics", "clock", "world"];

/** @param {number} value */
const twoDecimals = (value) => fixed(value, 2);

/** @type {Control} */
const GAIN = {
  key: "db",
  range: (it) => [METER_FLOOR_DB, Math.max(LOUDEST_FADER_DB, Math.ceil(it.number("db"))), 0.1],
  format: formatDb,
  toValue: (db) => (db > METER_FLOOR_DB ? db : units.SILENCE_DB),
};

/** @param {string} key @returns {Control} */
const share = (key) => ({ key, range: () => [0, 1, 0.01], format: precise });

/**
 * Without a range, a parameter's fader spans the values that it has had.
 * @type {WeakMap<Thing, number[]>}
 */
const spans = new WeakMap();

/** The X of each point of the curves, by their input. @type {Map<string, number[]>} */
const curveInputs = new Map();

function gatherCurveInputs() {
  curveInputs.clear();
  for (const curve of allOf("curve")) {
    const known = curveInputs.get(curve.text("input")) ?? [];
    known.push(...curve.numbers("points").filter((_, i) => i % 2 === 0));
    curveInputs.set(curve.text("input"), known);
  }
}

/** @param {Thing} param */
function paramRange(param) {
  const choices = param.values.choices?.length;
  if (choices) return [0, choices - 1, 1];
  const inputs = curveInputs.get(param.name) ?? [];
  const known = [...(spans.get(param) ?? [0, 1]), param.number(""), ...inputs];
  spans.set(param, [Math.min(...known), Math.max(...known)]);
  const [low, high] = param.numbers("range").length
    ? param.numbers("range")
    : (spans.get(param) ?? []);
  return [low, high, units.stepFor(high - low)];
}

/** @type {Omit<Design, "title">} */
const ZONE = {
  control: share("weight"),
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
  output: { title: "Outputs", control: GAIN },
  effect: {
    title: "Effects",
    control: share("mix"),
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
      format: (value, param) => String(param.values.choices?.[value] ?? precise(value)),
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
function faderLine(thing, { key, range, format, toValue }) {
  const fader = makeFader(thing, key, { range: () => range(thing), toValue });
  const mark = makeMark(thing, key);
  const output = make("output", { ariaLabel: `${thing.name} ${key} now`, ariaLive: "off" });
  function update() {
    fader.update();
    mark.update();
    setText(output, format(thing.number(key), thing));
  }
  return { elements: [fader.element, output, mark.element], update };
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
  const mute = ["bus", "output"].includes(thing.kind)
    ? [makeSwitch(thing, "mute"), makeMark(thing, "mute")]
    : [];
  const element = make(
    "div",
    { className: "heading" },
    name,
    note,
    ...mute.map((it) => it.element),
  );
  name.title = thing.name;
  function update() {
    const notes = [thing.number("pause") ? "paused" : "", design.note?.(thing)];
    setText(note, notes.filter(Boolean).join(" · "));
    for (const it of mute) it.update();
    element.classList.toggle("selected", thing === selected());
    element.classList.toggle("paused", Boolean(thing.number("pause")));
  }
  return { elements: [element], update };
}

/** @param {Thing} thing */
function makeStrip(thing) {
  const design = DESIGNS[thing.kind];
  // Of the effects, only a compressor has a reduction.
  const isMetered =
    thing.kind !== "effect" || thing.values.reduction || thing.text("type") === "compressor";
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

const cueSection = () =>
  makeSection({
    title: "Cues",
    className: "chips",
    most: CUES_MAX,
    items: () => state.names.cues,
    nameOf: String,
    create: (name) => ({
      element: make("button", { className: "cue", onclick: () => send([`/cue/${name}`]) }, name),
    }),
  });

// Cues are first, where nothing that comes or goes can move one under the hand.
export function startMixer() {
  onChange(gatherCurveInputs);
  const strips = Object.entries(DESIGNS).map(([kind, { title }]) =>
    makeSection({
      title,
      most: STRIPS_MAX,
      // A lone output's fader would only repeat that of master.
      items: () => (kind === "output" && allOf(kind).length === 1 ? [] : allOf(kind)),
      nameOf: ({ name }) => name,
      create: makeStrip,
    }),
  );
  const singles = SINGLE_KINDS.filter(hasKind).map((kind) => findThing(kind));
  const others = makePicker("More", () => [...singles, ...allOf(...OTHER_KINDS)]);
  const speakers = makePicker("Speakers", () => allOf("speaker"));
  const level = makePicker("Geometry", () =>
    allOf("geometry").length ? allOf(...LEVEL_KINDS) : [],
  );
  find("mixer", HTMLElement).append(cueSection(), ...strips, others, speakers, level);
}
