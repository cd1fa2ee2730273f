// The box that finds things by name. Case, accents and the order of words do not count.

import { find } from "./dom.js";
import { changed, state } from "./model.js";

const KNOWN_MAX = 1 << 18;

/** Names are searched at every frame, and folding is slow. @type {Map<string, string>} */
const known = new Map();
/** @type {string[]} */
let words = [];

/** @param {string} text */
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("\\", "/");

/** @param {string} name */
export function passesFilter(name) {
  if (words.length === 0) return true;
  if (known.size > KNOWN_MAX) known.clear();
  const folded = known.get(name) ?? fold(name);
  known.set(name, folded);
  return words.every((word) => folded.includes(word));
}

export function startSearch() {
  const box = find("filter", HTMLInputElement);
  box.oninput = () => {
    state.filter = box.value.trim();
    words = fold(state.filter).split(/\s+/).filter(Boolean);
    changed();
  };
}
