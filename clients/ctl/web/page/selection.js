// The selected thing: why it is heard or not, its verbs, and its properties.

import { keyedList, leaveField, make, setText } from "./dom.js";
import { curveEditor } from "./curve-editor.js";
import { onChange, select, selected } from "./model.js";
import { properties, verbs } from "./properties.js";
import { formatDb, meterFraction, SILENCE_DB } from "./units.js";
import { makeRow } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {{name: string, db: number, style: string}} Factor */

const HINT =
  "Click an emitter to see why it sounds as it does. Drag it, or the listener, and listen.";

/** @param {Thing} thing @returns {Factor[]} */
function factorsOf(thing) {
  const [verdict, ...pairs] = thing.values.explain ?? [];
  return pairs.flatMap((name, i) => {
    if (i % 2) return [];
    const db = Number(pairs[i + 1] ?? -Infinity);
    const isCause = db <= SILENCE_DB || verdict === `silent: ${name}`;
    const style = isCause ? "cause" : Math.abs(db) < 0.05 ? "unity" : "loss";
    return [{ name: String(name), db, style: i === pairs.length - 2 ? "total" : style }];
  });
}

/** @returns {import("./dom.js").View<Factor>} */
function factorRow() {
  const { element, show } = makeRow(make("span", { className: "name" }));
  return {
    element,
    update: ({ name, db, style }) =>
      show({ name, style, fraction: meterFraction(db), reading: formatDb(db) }),
  };
}

/** @param {Thing} thing */
function explanation(thing) {
  const [verdict, factors] = [
    make("p", { className: "verdict" }),
    make("div", { className: "factors" }),
  ];
  const showFactors = keyedList(factors, (_, index) => index, factorRow);
  function update() {
    verdict.hidden = factors.hidden = !thing.values.explain;
    setText(verdict, thing.text("explain"));
    verdict.classList.toggle("bad", thing.text("explain") !== "audible");
    showFactors(factorsOf(thing));
  }
  return { elements: [verdict, factors], update };
}

/** @param {Thing} thing */
function heading(thing) {
  const note = make("span", { className: "note" });
  const close = make("button", { ariaLabel: "Deselect", onclick: () => select(null) }, "✕");
  const name = make("h3", { className: "name" }, thing.name || thing.kind);
  name.title = thing.name;
  const update = () =>
    setText(note, [thing.name && thing.kind, thing.text("state")].filter(Boolean).join(" · "));
  return { elements: [make("div", { className: "heading" }, name, note, close)], update };
}

export function selectionPanel() {
  const hint = make("p", { className: "hint" }, HINT);
  const panel = make("section", { id: "selection" }, hint);
  /** @type {{thing?: Thing, parts: {elements: HTMLElement[], update: () => void}[]}} */
  let shown = { parts: [] };
  onChange(() => {
    const thing = selected();
    if (thing !== shown.thing) {
      leaveField(panel);
      shown = {
        thing,
        parts: thing
          ? [heading, explanation, verbs, curveEditor, properties].map((part) => part(thing))
          : [],
      };
      panel.className = thing?.kind ?? "";
      panel.replaceChildren(...(thing ? shown.parts.flatMap((part) => part.elements) : [hint]));
    }
    for (const part of shown.parts) part.update();
  });
  return panel;
}
