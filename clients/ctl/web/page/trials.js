// Trying sounds out: hearing one, and placing one on the map.

import { inTurn, remember, send } from "./edits.js";
import { changed, select, shownOutput, state, things } from "./model.js";
import { dismissNotice, notify } from "./notice.js";
import { request } from "./server.js";

/** Sounds are tried under a name, so that a loop can be stopped again. */
export const AUDITION = "inspector";
/** What is placed is named with this and a number, and is saved with the scene. */
export const PLACED = `${AUDITION}-`;
/** What a sound's button carries when it is dragged. */
export const SOUND_TYPE = "application/x-earfield-sound";

let lastNumber = 0;

export const stopAudition = () => send([`/emitter/${AUDITION}{}/kill`]);

/** @param {string} sound */
export function audition(sound) {
  send([`/emitter/${AUDITION}{}/kill`], [`/emitter/${AUDITION}/spawn`, sound]);
  select({ kind: "sound", name: sound });
}

/** The next tap on the map places it. @param {string} sound is empty to call that off */
export function choosePlace(sound) {
  if (sound) notify(`Tap the map to loop ${sound} there.`, "hint");
  else if (state.placing) dismissNotice();
  state.placing = sound;
  changed();
}

/** @param {string} sound @param {number[]} position in the world */
export function placeSound(sound, position) {
  do lastNumber++;
  while (things("emitter").has(PLACED + lastNumber));
  const name = PLACED + lastNumber;
  // Where the speakers stand in the room, visitors walk about and the listener means nothing.
  const rolloff = shownOutput().text("panning") === "dbap" ? ["rolloff", "none"] : [];
  choosePlace("");
  inTurn(`/emitter/${name}/spawn`, async () => {
    const keys = ["loop", 1, "relative", 0, ...rolloff];
    await request([[`/emitter/${name}/spawn`, sound, ...position, ...keys]]);
    remember({ label: `/emitter/${name}/spawn`, undoing: [[`/emitter/${name}/kill`]] });
    select({ kind: "emitter", name });
  });
}
