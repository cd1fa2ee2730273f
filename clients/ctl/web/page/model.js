// All that the page knows of the server.

import { familyOf, isNamed } from "./schema.js";

/** @typedef {import("./server.js").Atom} Atom */
/** @typedef {import("./server.js").Message} Message */
/** @typedef {{level: number, name: string, sound: string, position: number[] | null}} Loud */
/** @typedef {{kind: string, name: string}} Name */
/** @typedef {Name & {address: string, key: string, value: string, was: string}} Change */

export const MAIN = "main";

export class Thing {
  /** @param {string} kind @param {string} name */
  constructor(kind, name) {
    this.kind = kind;
    this.name = name;
    /** @type {Record<string, Atom[] | undefined>} */
    this.values = {};
    /** What it has been given, as a scene spells it; known once it is selected. */
    this.given = /** @type {Record<string, string | undefined>} */ ({});
    /** A player that has been selected stays on the page when it ends, to be played again. */
    this.isKept = false;
    this.hasEnded = false;
  }

  /** @param {string} [key] */
  address(key = "") {
    return `/${[this.kind, this.name, key].filter(Boolean).join("/")}`;
  }

  /** @param {string} key */
  numbers(key) {
    return /** @type {number[]} */ (this.values[key] ?? []).filter(Number.isFinite);
  }

  /** @param {string} key */
  number(key) {
    const first = this.values[key]?.[0];
    return typeof first === "number" ? first : 0;
  }

  /** @param {string} key */
  text(key) {
    return String(this.values[key]?.[0] ?? "");
  }
}

export const state = {
  /** Why the server cannot be reached; empty if it can. */
  trouble: "",
  /** When the page began to wait for the answer that it lacks; Infinity if it lacks none. */
  waitingSince: Infinity,
  /** Some of what is shown is from before the page was hidden, or of another output or server. */
  isCatchingUp: true,
  /** The output whose levels, meters and explanations are shown. */
  output: MAIN,
  /** Differs whenever the server has restarted or read its scene anew. */
  edition: "",
  /** @type {Loud[]} */
  loudest: [],
  /** @type {{name: string, from: number[], to: number[]}[]} */
  outline: [],
  isOutlineStale: false,
  /** Counts the messages about geometry, some of which change nothing that can be asked for. */
  geometryNews: 0,
  /** @type {{sounds: string[], cues: string[]}} */
  names: { sounds: [], cues: [] },
  /** What differs from the scene, by changeKey(). @type {Map<string, Change>} */
  changes: new Map(),
  /** @type {Name | null} */
  selection: null,
  /** The sound that the next tap on the map places. */
  placing: "",
  filter: "",
  beat: "",
  /** How many times all the emitters have been counted. */
  censuses: 0,
  /** Whether there are too many emitters to ask each for more than its place. */
  isCrowded: false,
};

/** @type {Map<string, Map<string, Thing>>} */
const kinds = new Map();

/** @param {string} kind */
export function things(kind) {
  const found = kinds.get(kind) ?? new Map();
  kinds.set(kind, found);
  return /** @type {Map<string, Thing>} */ (found);
}

/** @param {string[]} some */
export const allOf = (...some) => some.flatMap((kind) => [...things(kind).values()]);

/** Finds it, or adds it. @param {string} kind @param {string} [name] */
export function thing(kind, name = "") {
  const found = things(kind).get(name) ?? new Thing(kind, name);
  things(kind).set(name, found);
  return found;
}

/** For a server that has restarted. */
export function forgetThings() {
  for (const [kind, each] of kinds) if (isNamed(kind)) each.clear();
  Object.assign(state, { loudest: [], outline: [], changes: new Map(), beat: "" });
}

/** @param {string} kind */
export const isPlayer = (kind) => kind === "emitter" || kind === "ambience";

export const shownOutput = () => things("output").get(state.output) ?? new Thing("output", MAIN);

export const selected = () =>
  state.selection ? things(state.selection.kind).get(state.selection.name) : undefined;

/** @param {Name | null} selection */
export function select(selection) {
  state.selection = selection && { kind: selection.kind, name: selection.name };
  const it = selected();
  if (it) it.isKept = isPlayer(it.kind);
  changed();
}

/** @param {Name} it @param {string} key */
export const changeKey = ({ kind, name }, key) => `${kind}/${name}/${familyOf(kind, key)}`;

/** How that key differs from the scene, if it does. @param {Name} it @param {string} key */
export const changeOf = (it, key) =>
  state.changes.size ? state.changes.get(changeKey(it, key)) : undefined;

/** When the user's last edit of each address took effect. @type {Map<string, number>} */
export const editedAt = new Map();

/** @type {(() => void)[]} */
const painters = [];
let isDue = false;

/** @param {() => void} paint is called in the first frame after any change */
export const onChange = (paint) => void painters.push(paint);

export function changed() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const paint of painters) paint();
  });
}
