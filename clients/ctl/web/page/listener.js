// The listeners on the map, each with the handle that turns it, and the chosen output's speakers.

import { screenAngle, toScreen } from "./camera.js";
import { circle, colour, fill, stroke, trace } from "./canvas.js";
import { addLabel } from "./labels.js";
import { allOf, MAIN, shownOutput, state } from "./model.js";
import * as space from "./space.js";
import { ears, toGround } from "./space.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./model.js").Thing} Thing */

export const HEAD_PIXELS = 11;
const NOSE_PIXELS = 52;
const SPEAKER_RING_PIXELS = 30;

/** @param {Thing} listener */
export const headPixel = (listener) => toScreen(toGround(listener.numbers("position")));

/** @param {Thing} listener */
const aimOf = (listener) => screenAngle(toGround(listener.numbers("forward")));

/** @param {Thing} listener @param {number} pixels away @param {number} angle on the screen */
const around = (listener, pixels, angle) =>
  space.add(headPixel(listener), [pixels * Math.cos(angle), pixels * Math.sin(angle)]);

/** @param {Thing} listener */
export const nosePixel = (listener) => around(listener, NOSE_PIXELS, aimOf(listener));

/** @param {Pen} pen @param {Thing} listener @param {string} paint */
function drawGaze(pen, listener, paint) {
  const [[x, y], aim] = [headPixel(listener), aimOf(listener)];
  const glow = pen.createRadialGradient(x, y, 0, x, y, NOSE_PIXELS * 1.4);
  glow.addColorStop(0, colour(paint, 0.3));
  glow.addColorStop(1, colour(paint, 0));
  trace(pen, [[x, y]]);
  pen.arc(x, y, NOSE_PIXELS * 1.4, aim - 0.6, aim + 0.6);
  fill(pen, glow);
  circle(pen, nosePixel(listener), 4);
  fill(pen, colour("ground"));
  stroke(pen, colour(paint), 1.5);
}

/** @param {Pen} pen @param {Thing} listener @param {string} paint */
function drawFocus(pen, listener, paint) {
  const at = toScreen(toGround(listener.numbers("focus")));
  trace(pen, [headPixel(listener), at]);
  stroke(pen, colour(paint, 0.6), 1, [3, 3]);
  circle(pen, at, 7);
  stroke(pen, colour(paint), 2);
}

/** Those that the chosen output does not hear for are grey. @param {Pen} pen */
export function drawListeners(pen) {
  for (const listener of allOf("listener")) {
    const paint = shownOutput().values.listeners?.includes(listener.name) ? "listener" : "quiet";
    const point = (/** @type {number[]} */ [pixels, turn]) =>
      around(listener, pixels, aimOf(listener) + turn);
    if (space.isFromAbove()) drawGaze(pen, listener, paint);
    if (listener.numbers("focus").length) drawFocus(pen, listener, paint);
    circle(pen, headPixel(listener), HEAD_PIXELS);
    fill(pen, colour(paint));
    stroke(pen, colour("ground"), 2);
    const arrow = [
      [7, 0],
      [7, 2.45],
      [2, Math.PI],
      [7, -2.45],
    ];
    trace(pen, space.isFromAbove() ? arrow.map(point) : []);
    fill(pen, colour("ground"));
  }
}

export function labelListeners() {
  for (const listener of allOf("listener").length > 1 ? allOf("listener") : []) {
    const [at, paint] = [headPixel(listener), colour("listener")];
    addLabel({ text: listener.name, note: "", at, clearance: 16, paint, isFirst: true });
  }
}

export const shownSpeakers = () =>
  allOf("speaker").filter((speaker) => (speaker.text("output") || MAIN) === state.output);

/** A named layout's speakers have only directions, so they are drawn on a small ring.
 * @param {Thing} speaker */
function namedSpeakerPixel(speaker) {
  const way = toGround(space.turnWith(speaker.numbers("position")));
  const pixels = SPEAKER_RING_PIXELS + (/(^|\.)top/.test(speaker.name) ? 12 : 0);
  return way.some(Boolean) ? around(ears(), pixels, screenAngle(way)) : null;
}

/** @param {Thing} speaker */
export function speakerGround(speaker) {
  if (shownOutput().text("layout") !== "custom") return null;
  const place = speaker.numbers("position");
  return toGround(shownOutput().text("panning") === "dbap" ? place : space.fromListener(place));
}

/** @param {Pen} pen @param {number[]} at */
function drawSpeaker(pen, [x, y]) {
  const [listenerX, listenerY] = headPixel(ears());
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
  for (const speaker of shownSpeakers()) {
    const ground = speakerGround(speaker);
    const at = ground ? toScreen(ground) : namedSpeakerPixel(speaker);
    if (at) drawSpeaker(pen, at);
    if (at && ground)
      addLabel({ text: speaker.name, note: "", at, clearance: 10, paint: colour("quiet") });
  }
}
