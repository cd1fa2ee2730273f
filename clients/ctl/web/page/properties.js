// A thing's verbs and properties, from the schema.

import { keyedList, make } from "./dom.js";
import { send } from "./edits.js";
import { propertyRow } from "./fields.js";
import { isPlayer } from "./model.js";
import { keyOf, keysOf } from "./schema.js";
import { makeSwitch } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {import("./schema.js").Key} Key */

/** These only add to what is there, or say again what other keys do. */
const LEFT_OUT = new Set(["pause", "pose", "triangles"]);

/** It stays as the user left it, from one selection to the next. */
let isUnfolded = false;

/**
 * An effect answers only for the keys of its type, and a compressor's side-chain may have no value.
 * @param {Thing} thing @param {Key} key
 */
function hasKey({ kind, values }, { name, access }) {
  if (kind === "effect" && name !== "curves")
    return (name === "sidechain" ? "ratio" : name) in values;
  return access === "property" || name in values;
}

/** With each member of a family, such as send/hall, that has a value. @param {Thing} thing */
const propertiesOf = (thing) =>
  keysOf(thing.kind).flatMap((key) => {
    if (!["property", "scene"].includes(key.access) || LEFT_OUT.has(key.name)) return [];
    const isMember = (/** @type {string} */ name) => keyOf(thing.kind, name) === key;
    if (key.isStem)
      return Object.keys(thing.values)
        .filter(isMember)
        .map((name) => ({ name, key }));
    return hasKey(thing, key) ? [{ name: key.name, key }] : [];
  });

/** @param {Thing} thing */
export function verbs(thing) {
  const buttons = keysOf(thing.kind)
    .filter(
      ({ access, type, name }) => access === "verb" && type === "nothing" && name !== "remove",
    )
    .map(({ name, help }) =>
      make("button", { title: help, onclick: () => send([thing.address(name)]) }, name),
    );
  const pause = keyOf(thing.kind, "pause") ? [makeSwitch(thing, "pause")] : [];
  const all = [...buttons, ...pause.map(({ element }) => element)];
  return {
    elements: [make("div", { className: "chips", hidden: all.length === 0 }, ...all)],
    update: () => pause.forEach((it) => it.update()),
  };
}

/** @param {Thing} thing */
export function properties(thing) {
  const folds = isPlayer(thing.kind) || thing.kind === "sound";
  const rows = make("div");
  const summary = make("summary", {}, make("h2", {}, "Properties"));
  const list = make("details", { open: isUnfolded || !folds }, summary, rows);
  summary.onclick = () => void (folds && (isUnfolded = !list.open));
  const show = keyedList(
    rows,
    (/** @type {{name: string, key: Key}} */ { name }) => name,
    ({ name, key }) => propertyRow(thing, name, key),
  );
  return { elements: [list], update: () => void (list.open && show(propertiesOf(thing))) };
}
