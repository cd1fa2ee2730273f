// The listener on the map, with the handle that turns it, and the speakers.

import { toScreen } from "./camera.js";
import { circle, colour, fill, stroke, trace } from "./canvas.js";
import { addLabel } from "./labels.js";
import { thing, things } from "./model.js";
import { fromListener, listenerBearing, listenerGround, radians, toGround } from "./space.js";

/** @typedef {import("./canvas.js").Pen} Pen */

const NOSE_PIXELS = 46;
const SPEAKER_RING_PIXELS = 30;

/** The named layouts' speakers have no positions, only these angles to the right. */
const ITU_DEGREES = {
  centre: 0,
  "": 30,
  top_front_: 45,
  side_: 90,
  surround_: 110,
  rear_: 135,
  top_rear_: 135,
};
/** @type {Record<string, number | undefined>} */
const FRONT_DEGREES = { quad: 45, binaural: 90 };

/** @param {number} pixels from the listener @param {number} [turn] radians right of its forward */
function around(pixels, turn = 0) {
  const [x, y] = toScreen(listenerGround());
  const bearing = listenerBearing() + turn;
  return [x + pixels * Math.sin(bearing), y - pixels * Math.cos(bearing)];
}

export const nosePixel = () => around(NOSE_PIXELS);

/** @param {Pen} pen */
export function drawListener(pen) {
  const [x, y] = around(0);
  const aim = listenerBearing() - Math.PI / 2;
  const glow = pen.createRadialGradient(x, y, 0, x, y, NOSE_PIXELS * 1.5);
  glow.addColorStop(0, colour("listener", 0.3));
  glow.addColorStop(1, colour("listener", 0));
  trace(pen, [[x, y]]);
  pen.arc(x, y, NOSE_PIXELS * 1.5, aim - 0.6, aim + 0.6);
  fill(pen, glow);
  circle(pen, nosePixel(), 4);
  fill(pen, colour("ground"));
  stroke(pen, colour("listener"), 1.5);
  circle(pen, [x, y], 11);
  fill(pen, colour("listener"));
  stroke(pen, colour("ground"), 2);
  trace(pen, [around(7), around(7, 2.45), around(2, Math.PI), around(7, -2.45)]);
  fill(pen, colour("ground"));
}

/** @param {string} name */
function namedSpeakerPixel(name) {
  const role = name.replace(/left$|right$/, "");
  const usual = Object.entries(ITU_DEGREES).find(([prefix]) => prefix === role)?.[1];
  const degrees = (role ? undefined : FRONT_DEGREES[thing("output").text("layout")]) ?? usual;
  if (degrees === undefined) return null;
  const pixels = SPEAKER_RING_PIXELS + (role.startsWith("top") ? 12 : 0);
  return around(pixels, radians(name.endsWith("left") ? -degrees : degrees));
}

/** @param {import("./model.js").Thing} speaker */
export function speakerGround(speaker) {
  if (thing("output").text("layout") !== "custom") return null;
  const ground = toGround(speaker.numbers("position"));
  return thing("output").text("panning") === "dbap" ? ground : fromListener(ground);
}

/** @param {Pen} pen @param {number[]} at */
function drawSpeaker(pen, [x, y]) {
  const [listenerX, listenerY] = around(0);
  pen.save();
  pen.translate(x, y);
  pen.scale(1.3, 1.3);
  pen.rotate(Math.atan2(listenerY - y, listenerX - x));
  trace(pen, [
    [-4, -2],
    [-1, -2],
    [3, -5],
    [3, 5],
    [-1, 2],
    [-4, 2],
  ]);
  fill(pen, colour("quiet"));
  pen.restore();
}

/** @param {Pen} pen */
export function drawSpeakers(pen) {
  for (const speaker of things("speaker").values()) {
    const ground = speakerGround(speaker);
    const at = ground ? toScreen(ground) : namedSpeakerPixel(speaker.name);
    if (at) drawSpeaker(pen, at);
    if (at && ground)
      addLabel({ text: speaker.name, note: "", at: [at[0] + 10, at[1]], paint: colour("quiet") });
  }
}
