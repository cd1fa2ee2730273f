// Buttons for cues and sounds.

import { make } from "./dom.js";
import { send } from "./edits.js";
import { select, state, things } from "./model.js";
import { makeSection } from "./widgets.js";

/** What a sound's button carries when it is dragged. */
export const SOUND_TYPE = "application/x-earfield-sound";

const BUTTONS_MAX = 60;
/** Sounds are tried under a name, so that a loop can be stopped again. */
const AUDITION = "inspector";

/** @param {string} sound */
function audition(sound) {
  send([`/emitter/${AUDITION}{}/kill`], [`/emitter/${AUDITION}/spawn`, sound]);
  select({ kind: "emitter", name: AUDITION });
}

/** @param {string} sound @param {number[]} position */
export function placeSound(sound, position) {
  let number = 1;
  while (things("emitter").has(`${AUDITION}-${number}`)) number++;
  send([`/emitter/${AUDITION}-${number}/spawn`, sound, ...position, "loop", 1]);
  select({ kind: "emitter", name: `${AUDITION}-${number}` });
}

/** @param {string} name */
function soundButton(name) {
  const title = "Click to hear it, or drag it to the map to loop it there";
  const button = make("button", { className: "sound", title, draggable: true }, name);
  button.onclick = () => audition(name);
  button.ondragstart = (event) => event.dataTransfer?.setData(SOUND_TYPE, name);
  return button;
}

/** @param {string} name */
const cueButton = (name) =>
  make("button", { className: "cue", onclick: () => send([`/cue/${name}`]) }, name);

/**
 * @param {string} title
 * @param {() => string[]} items
 * @param {(name: string) => HTMLElement} button
 */
function buttonSection(title, items, button) {
  const create = (/** @type {string} */ name) => ({ element: button(name) });
  return makeSection({
    title,
    className: "chips",
    most: BUTTONS_MAX,
    items,
    nameOf: String,
    create,
  });
}

export const cueSection = () => buttonSection("Cues", () => state.names.cues, cueButton);
export const soundSection = () => buttonSection("Sounds", () => state.names.sounds, soundButton);
