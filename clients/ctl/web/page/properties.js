// A thing's verbs and properties, built from its OSCQuery node, so that no list is kept here.

import { make } from "./dom.js";
import { send, set } from "./edits.js";
import { changed } from "./model.js";
import { fetchJson } from "./server.js";
import { formatAtoms } from "./units.js";

/** @typedef {import("./model.js").Thing} Thing */
/**
 * @typedef {object} Method
 * @property {number} ACCESS
 * @property {string} DESCRIPTION
 * @property {string} [TYPE]
 * @property {Record<string, Method>} [CONTENTS] of a family of keys, such as send
 * @property {{MAX?: number, VALS?: string[]}[]} [RANGE]
 */

const WRITE_ONLY = 2;
const READ_AND_WRITE = 3;

/** It stays as the user left it, from one selection to the next. */
let isUnfolded = false;

/** The server reads a number from its spelling. @param {string} text */
const toWords = (text) =>
  (text.match(/"[^"]*"|[^\s,]+/g) ?? [""]).map((word) => word.replace(/^"|"$/g, ""));

/** @param {Thing} thing @param {string} key */
function switchField(thing, key) {
  const field = make("input", { type: "checkbox" });
  field.onchange = () => set(thing, key, [Number(field.checked)]);
  return { field, update: () => void (field.checked = Boolean(thing.number(key))) };
}

/** @param {Thing} thing @param {string} key @param {string[]} [choices] */
function textField(thing, key, choices) {
  const field = choices
    ? make("select", {}, ...choices.map((choice) => make("option", {}, choice)))
    : make("input", { spellcheck: false });
  field.onchange = () => {
    send([thing.address(key), ...toWords(field.value)]);
    field.blur();
  };
  function update() {
    if (document.activeElement !== field) field.value = formatAtoms(thing.values[key] ?? []);
  }
  return { field, update };
}

/** @param {Thing} thing @param {string} key @param {Method} method */
function propertyField(thing, key, { TYPE, RANGE, DESCRIPTION: title }) {
  const isSwitch = TYPE === "i" && RANGE?.[0].MAX === 1;
  const { field, update } = isSwitch
    ? switchField(thing, key)
    : textField(thing, key, RANGE?.[0].VALS);
  const name = make("span", { className: "name" }, key);
  return { element: make("label", { className: "property", title }, name, field), update };
}

/** @param {Thing} thing @param {[string, Method][]} methods */
function verbButtons(thing, methods) {
  return methods.flatMap(([key, { ACCESS, TYPE, DESCRIPTION: title }]) => {
    if (key === "pause")
      return [
        make(
          "button",
          { title, onclick: () => set(thing, key, [Number(!thing.number(key))]) },
          key,
        ),
      ];
    const isBareVerb = ACCESS === WRITE_ONLY && !TYPE;
    return isBareVerb
      ? [make("button", { title, onclick: () => send([thing.address(key)]) }, key)]
      : [];
  });
}

/**
 * @param {Record<string, Method>} contents
 * @returns {[string, Method][]} with each member of a family under its whole key
 */
const methodsIn = (contents, prefix = "") =>
  Object.entries(contents).flatMap(([key, method]) =>
    method.CONTENTS ? methodsIn(method.CONTENTS, `${key}/`) : [[prefix + key, method]],
  );

/** @param {Thing} thing */
export function describe(thing) {
  const verbs = make("div", { className: "chips", hidden: true });
  const list = make("details", {
    open: isUnfolded || !["emitter", "ambience"].includes(thing.kind),
  });
  const summary = make("summary", { onclick: () => void (isUnfolded = !list.open) });
  summary.append(make("h2", {}, "Properties"));
  list.append(summary);
  /** @type {ReturnType<typeof propertyField>[]} */
  let fields = [];
  /** @param {{CONTENTS: Record<string, Method>}} node */
  function fillIn(node) {
    const methods = methodsIn(node.CONTENTS);
    const properties = methods.filter(([, method]) => method.ACCESS === READ_AND_WRITE);
    fields = properties.map(([key, method]) => propertyField(thing, key, method));
    list.append(...fields.map((field) => field.element));
    verbs.append(...verbButtons(thing, methods));
    verbs.hidden = verbs.childElementCount === 0;
    changed();
  }
  // A short sound may have ended already, and then this panel goes too.
  fetchJson(`/${thing.kind}/${encodeURIComponent(thing.name)}`).then(
    fillIn,
    () => (list.hidden = true),
  );
  return {
    elements: [verbs, list],
    update: () => void (list.open && fields.forEach((field) => field.update())),
  };
}
