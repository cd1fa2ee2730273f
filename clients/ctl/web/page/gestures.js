// What the mouse and the fingers do on the map. One pointer drags or pans, and two zoom. A second
// finger takes back whatever the first had begun to move.

import { fromScreen, pin, zoom } from "./camera.js";
import { undo } from "./edits.js";
import { gripsAt, holdOne, nextToSelect } from "./grips.js";
import { canvas, holdView, stopFollowing } from "./map.js";
import { changed, select, state } from "./model.js";
import { add, distance, ears, fromGround, scale, tidy } from "./space.js";
import { placeSound, SOUND_TYPE } from "./trials.js";

/**
 * @typedef {object} Gesture
 * @property {(pixels: number[][]) => void} move takes the places of all the pointers
 * @property {() => void} [end]
 * @property {() => void} [cancel]
 */

/** How near is on a thing, and how far is no longer a click. */
const PIXELS = { mouse: { reach: 13, click: 3 }, touch: { reach: 24, click: 10 } };

/** @type {Map<number, number[]>} */
const pointers = new Map();
/** @type {Gesture | null} */
let gesture = null;

/** @param {MouseEvent} event */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @param {string} sound @param {number[]} pixel */
const placeAt = (sound, pixel) =>
  placeSound(sound, fromGround(tidy(fromScreen(pixel)), ears().numbers("position")));

/** @param {number[]} ground @param {number[]} pixel */
function pan(ground, pixel) {
  stopFollowing();
  pin(ground, pixel);
  changed();
}

/** @param {number[]} start @param {string} pointerType @returns {Gesture} */
function drag(start, pointerType) {
  const { reach, click } = PIXELS[pointerType === "mouse" ? "mouse" : "touch"];
  const grips = state.placing ? [] : gripsAt(start, reach);
  const [held, ground, edit] = [holdOne(grips, start), fromScreen(start), {}];
  let hasMoved = false;
  return {
    move([pixel]) {
      hasMoved ||= distance(pixel, start) > click;
      if (hasMoved && held) held.moveTo(pixel, edit);
      else if (hasMoved) pan(ground, pixel);
    },
    end() {
      if (!hasMoved && state.placing) placeAt(state.placing, start);
      else if (!hasMoved) select(nextToSelect(grips));
      // To walk about leaves the selection alone, so that its explanation can be watched.
      else if (held && held.target.kind !== "listener") select(held.target);
    },
    cancel: () => void (hasMoved && held && undo(edit)),
  };
}

/** @param {number[][]} start @returns {Gesture} */
function pinch(start) {
  const middleOf = (/** @type {number[][]} */ [a, b]) => scale(add(a, b), 0.5);
  const spanOf = (/** @type {number[][]} */ [a, b]) => distance(a, b) || 1;
  const ground = fromScreen(middleOf(start));
  let lastSpan = spanOf(start);
  return {
    move(pixels) {
      zoom(spanOf(pixels) / lastSpan, middleOf(pixels));
      pan(ground, middleOf(pixels));
      lastSpan = spanOf(pixels);
    },
  };
}

/** Takes back the drag that is under way. False if there is none. */
export function cancelDrag() {
  const cancelled = gesture;
  gesture = null;
  cancelled?.cancel?.();
  return Boolean(cancelled);
}

/** @param {PointerEvent} event */
function press(event) {
  if (event.button === 2) return;
  if (event.isPrimary) pointers.clear();
  pointers.set(event.pointerId, pixelOf(event));
  canvas.setPointerCapture(event.pointerId);
  holdView(true);
  cancelDrag();
  gesture =
    pointers.size > 1 ? pinch([...pointers.values()]) : drag(pixelOf(event), event.pointerType);
}

/** @param {PointerEvent} event */
function move(event) {
  if (!pointers.has(event.pointerId)) {
    const [grip] = state.placing ? [] : gripsAt(pixelOf(event), PIXELS.mouse.reach);
    canvas.style.cursor = grip?.move ? "grab" : grip ? "pointer" : "";
    return;
  }
  pointers.set(event.pointerId, pixelOf(event));
  gesture?.move([...pointers.values()]);
}

/** The finger that a pinch leaves behind does nothing. @param {PointerEvent} event */
function release(event) {
  if (!pointers.delete(event.pointerId)) return;
  if (event.type === "pointercancel") cancelDrag();
  gesture?.end?.();
  gesture = null;
  holdView(pointers.size > 0);
}

/** @param {WheelEvent} event */
function takeWheel(event) {
  event.preventDefault();
  holdView(pointers.size > 0);
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), pixelOf(event));
  changed();
}

export function startGestures() {
  canvas.onpointerdown = press;
  canvas.onpointermove = move;
  canvas.onpointerup = canvas.onpointercancel = release;
  canvas.addEventListener("wheel", takeWheel, { passive: false });
  canvas.ondragover = (event) => event.preventDefault();
  canvas.ondrop = (event) => {
    event.preventDefault();
    const sound = event.dataTransfer?.getData(SOUND_TYPE);
    if (sound) placeAt(sound, pixelOf(event));
  };
}
