// What the pointer and the keys do on the map.

import { fromScreen, pin, toScreen, zoom } from "./camera.js";
import { set } from "./edits.js";
import { areMany, shownEmitters } from "./emitters.js";
import { nosePixel } from "./listener.js";
import { canvas, fitAll, holdView, isShown, stopFollowing } from "./map.js";
import { changed, select, selected, thing } from "./model.js";
import * as space from "./space.js";
import { placeSound, SOUND_TYPE } from "./triggers.js";

/**
 * @typedef {object} Grip
 * @property {import("./model.js").Thing | null} target what a click selects
 * @property {(pixel: number[]) => void} move what a drag does
 * @property {boolean} [isPan]
 */

const REACH_PIXELS = 13;
const CLICK_PIXELS = 3;
const STEP_METRES = 0.25;
const TURN_DEGREES = 15;
/** @type {Record<string, number[] | undefined>} */
const STEPS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** @type {Record<string, number | undefined>} */
const TURNS = { q: -1, e: 1 };

const listener = thing("listener");

/** @param {MouseEvent} event */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @param {number[]} direction on the ground */
function face(direction) {
  const length = Math.hypot(...direction);
  const unit = direction.map((part) => Number((part / length).toFixed(4)));
  if (length > 0) set(listener, "forward", space.fromGround(unit, 0));
}

/** @param {number[]} pixel */
function nearestEmitter(pixel) {
  let [nearest, least] = [/** @type {Grip["target"]} */ (null), REACH_PIXELS];
  for (const emitter of isShown("Emitters") ? shownEmitters() : []) {
    const ground = space.groundOf(emitter);
    const away = ground ? space.distance(toScreen(ground), pixel) : Infinity;
    if (away < least) [nearest, least] = [emitter, away];
  }
  return nearest;
}

/** @param {number[]} pixel @returns {Grip} */
function gripAt(pixel) {
  const isNear = (/** @type {number[]} */ at) => space.distance(at, pixel) < REACH_PIXELS;
  if (isNear(nosePixel()))
    return {
      target: listener,
      move: (to) => face(space.subtract(fromScreen(to), space.listenerGround())),
    };
  const target = isNear(toScreen(space.listenerGround())) ? listener : nearestEmitter(pixel);
  const held = fromScreen(pixel);
  // Among many there is no bare ground to pan by, so one moves only once it has been selected.
  const isLoose = target === listener || target === selected() || !areMany();
  if (!target || !isLoose) return { target, isPan: true, move: (to) => pan(held, to) };
  const offset = space.subtract(space.groundOf(target) ?? held, held);
  return {
    target,
    move: (to) =>
      set(target, "position", space.positionAt(target, space.add(fromScreen(to), offset))),
  };
}

/** @param {number[]} ground @param {number[]} pixel */
function pan(ground, pixel) {
  stopFollowing();
  pin(ground, pixel);
  changed();
}

/** @param {PointerEvent} event */
function hover(event) {
  canvas.style.cursor = gripAt(pixelOf(event)).target ? "grab" : "";
}

/** @param {PointerEvent} press */
function beginDrag(press) {
  if (press.button === 2) return;
  const { target, move, isPan } = gripAt(pixelOf(press));
  let hasMoved = false;
  holdView(true);
  canvas.setPointerCapture(press.pointerId);
  canvas.style.cursor = "grabbing";
  canvas.onpointermove = (event) => {
    hasMoved ||= space.distance(pixelOf(event), pixelOf(press)) > CLICK_PIXELS;
    if (hasMoved) move(pixelOf(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    // To walk about leaves the selection alone, so that its explanation can be watched.
    if (!hasMoved || (!isPan && target !== listener)) select(target);
    holdView(false);
    canvas.onpointerup = canvas.onpointercancel = null;
    canvas.onpointermove = hover;
    hover(event);
  };
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [step, turn] = [STEPS[event.key], TURNS[event.key]];
  if (step) {
    const length = STEP_METRES * space.metre() * (event.shiftKey ? 8 : 1);
    const to = space.add(
      space.listenerGround(),
      step.map((part) => part * length),
    );
    set(listener, "position", space.positionAt(listener, to));
    event.preventDefault();
  }
  if (turn)
    face(space.turnRight([0, 1], space.listenerBearing() + space.radians(turn * TURN_DEGREES)));
  if (event.key === "f") fitAll();
}

/** @param {WheelEvent} event */
function takeWheel(event) {
  event.preventDefault();
  holdView(false);
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), pixelOf(event));
  changed();
}

export function startGestures() {
  canvas.onpointerdown = beginDrag;
  canvas.onpointermove = hover;
  canvas.onkeydown = takeKey;
  canvas.addEventListener("wheel", takeWheel, { passive: false });
  canvas.ondragover = (event) => event.preventDefault();
  canvas.ondrop = (event) => {
    event.preventDefault();
    const sound = event.dataTransfer?.getData(SOUND_TYPE);
    if (sound) placeSound(sound, space.positionAt(listener, fromScreen(pixelOf(event))));
  };
}
