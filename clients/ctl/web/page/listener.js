// The listener on the map, with the handle that turns it, and the speakers.

import { toScreen } from "./camera.js";
import { circle, colour, fill, stroke, trace } from "./canvas.js";
import { addLabel } from "./labels.js";
import { thing, things } from "./model.js";
import { fromListener, listenerBearing, listenerGround, toGround } from "./space.js";

/** @typedef {import("./canvas.js").Pen} Pen */

const NOSE_PIXELS = 46;
const SPEAKER_RING_PIXELS = 30;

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

/** A named layout's speakers have only directions, so they are drawn on a small ring.
 * @param {import("./model.js").Thing} speaker */
function namedSpeakerPixel(speaker) {
  const [right, forward] = toGround(speaker.numbers("position"));
  if (!right && !forward) return null;
  const pixels = SPEAKER_RING_PIXELS + (speaker.name.startsWith("top") ? 12 : 0);
  return around(pixels, Math.atan2(right, forward));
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
    const at = ground ? toScreen(ground) : namedSpeakerPixel(speaker);
    if (at) drawSpeaker(pen, at);
    if (at && ground)
      addLabel({ text: speaker.name, note: "", at: [at[0] + 10, at[1]], paint: colour("quiet") });
  }
}
