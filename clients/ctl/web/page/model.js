// All that the page knows of the server.

/** @typedef {import("./server.js").Atom} Atom */
/** @typedef {import("./server.js").Message} Message */
/** @typedef {{level: number, name: string, sound: string, position: number[] | null}} Loud */

const UNNAMED_KINDS = new Set(["listener", "status", "world", "output", "tracer", "clock"]);

export class Thing {
  /** @param {string} kind @param {string} name */
  constructor(kind, name) {
    this.kind = kind;
    this.name = name;
    /** @type {Record<string, Atom[] | undefined>} */
    this.values = {};
  }

  /** @param {string} [key] */
  address(key = "") {
    return `/${[this.kind, this.name, key].filter(Boolean).join("/")}`;
  }

  /** @param {string} key */
  numbers(key) {
    return /** @type {number[]} */ (this.values[key] ?? []);
  }

  /** @param {string} key */
  number(key) {
    return this.numbers(key)[0] ?? 0;
  }

  /** @param {string} key */
  text(key) {
    return String(this.values[key]?.[0] ?? "");
  }
}

export const state = {
  /** Why the server cannot be reached; empty if it can. */
  trouble: "",
  /** @type {Loud[]} */
  loudest: [],
  /** @type {number[][]} X Y Z X Y Z */
  outline: [],
  /** @type {{sounds: string[], cues: string[]}} */
  names: { sounds: [], cues: [] },
  /** @type {{kind: string, name: string} | null} */
  selection: null,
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

/** Finds it, or adds it. @param {string} kind @param {string} [name] */
export function thing(kind, name = "") {
  const found = things(kind).get(name) ?? new Thing(kind, name);
  things(kind).set(name, found);
  return found;
}

export const selected = () =>
  state.selection ? things(state.selection.kind).get(state.selection.name) : undefined;

/** @param {{kind: string, name: string} | null} selection */
export function select(selection) {
  state.selection = selection && { kind: selection.kind, name: selection.name };
  changed();
}

/** @param {string} name */
export const passesFilter = (name) => !state.filter || name.toLowerCase().includes(state.filter);

/** When the user's last edit of each address took effect. @type {Map<string, number>} */
export const editedAt = new Map();

/**
 * Stores replies, but none that an edit has overtaken since `askedAt`.
 * @param {Message[]} replies
 * @param {number} askedAt
 * @returns {Set<Thing>} the things that answered
 */
export function absorb(replies, askedAt) {
  const seen = new Set();
  for (const [address, ...atoms] of replies) {
    const [, kind, ...rest] = address.split("/");
    if (rest.length === 0) continue;
    const [name, ...parts] = UNNAMED_KINDS.has(kind) ? ["", ...rest] : rest;
    const key = parts.join("/");
    const owner = thing(kind, name);
    if ((editedAt.get(address) ?? -1) < askedAt) owner.values[key] = atoms;
    seen.add(owner);
  }
  return seen;
}

/** @param {string} kind @param {Set<Thing>} seen */
export function forgetAllBut(kind, seen) {
  for (const each of things(kind).values()) if (!seen.has(each)) things(kind).delete(each.name);
}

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
