// The loudest emitters and ambiences, and the emitters that are not heard.

import { make } from "./dom.js";
import { select, state, things } from "./model.js";
import { formatDb, meterFraction, toDb } from "./units.js";
import { makePicker, makeRow, makeSection } from "./widgets.js";

/** @typedef {import("./model.js").Loud} Loud */

const ROWS_MAX = 8;

/** @param {Loud} loud */
const kindOf = ({ name, position }) =>
  !position && things("ambience").has(name) ? "ambience" : "emitter";

/** @returns {import("./dom.js").View<Loud>} */
function loudRow() {
  const button = make("button", { className: "name" });
  const { element, show } = makeRow(button);
  /** @param {Loud} loud */
  function update(loud) {
    const { name, sound } = loud;
    const db = toDb(loud.level);
    button.disabled = !name;
    button.onclick = () => select({ kind: kindOf(loud), name });
    const note = sound === name ? "" : sound;
    show({
      style: kindOf(loud),
      name: name || "/play",
      note,
      fraction: meterFraction(db),
      reading: formatDb(db),
    });
  }
  return { element, update };
}

export const loudestSection = () =>
  makeSection({
    title: "Loudest",
    most: ROWS_MAX,
    items: () => state.loudest,
    nameOf: ({ name, sound }) => `${name} ${sound}`,
    keyOf: (_, index) => index,
    holdsStill: true,
    create: loudRow,
  });

/** In a crowd, where levels are not known, these are what the filter finds. */
function unheard() {
  const heard = new Set(state.loudest.map(({ name }) => name));
  const isSilent = (/** @type {import("./model.js").Thing} */ it) => it.numbers("level")[0] === 0;
  return [...things("emitter").values()].filter(
    (it) => (state.filter || (state.isCrowded ? it.hasEnded : isSilent(it))) && !heard.has(it.name),
  );
}

/** So that one without a place on the map can be asked why, too. */
export const unheardSection = () => makePicker("Quiet", unheard);
