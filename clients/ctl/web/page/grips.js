// What lies under a pointer on the map, and what dragging it does.

import { fromScreen, toScreen } from "./camera.js";
import { set } from "./edits.js";
import { areMany, shownEmitters } from "./emitters.js";
import { headPixel, nosePixel, shownSpeakers, speakerGround } from "./listener.js";
import { isShown } from "./map.js";
import { allOf, selected, things } from "./model.js";
import { shapeOf } from "./shapes.js";
import * as space from "./space.js";
import { walls } from "./walls.js";
import { shownShapes } from "./zones.js";

/** @typedef {import("./model.js").Thing} Thing */

/**
 * @typedef {object} Grip
 * @property {Thing} target what a click selects
 * @property {number[]} at its pixel
 * @property {(ground: number[], gesture: object) => void} [move] Without this, a drag pans the map.
 */

/** @param {Thing} listener @param {number[]} direction on the ground @param {object} gesture */
export function face(listener, direction, gesture) {
  const way = space.unit(direction).map((part) => Number(part.toFixed(4)));
  if (way.some(Boolean)) set(listener, "forward", space.fromGround(way, []), gesture);
}

/** @param {Thing} target @param {number[]} at @returns {Grip} */
const mover = (target, at) => ({
  target,
  at,
  move: (to, gesture) => set(target, "position", space.positionAt(target, to), gesture),
});

/** @param {Thing} target @returns {Grip[]} */
function listenerGrips(target) {
  const [ground, focus] = [space.groundOf(target) ?? [0, 0], target.numbers("focus")];
  /** @type {Grip} */
  const nose = {
    target,
    at: nosePixel(target),
    move: (to, gesture) => face(target, space.subtract(to, ground), gesture),
  };
  /** @type {Grip} */
  const character = {
    target,
    at: toScreen(space.toGround(focus)),
    move: (to, gesture) => set(target, "focus", space.fromGround(space.tidy(to), focus), gesture),
  };
  const head = mover(target, headPixel(target));
  return [head, ...(space.isFromAbove() ? [nose] : []), ...(focus.length ? [character] : [])];
}

/** Among many there is no bare ground to pan by, so one moves only once it has been selected.
 * @param {Thing} target @returns {Grip[]} */
function emitterGrips(target) {
  const ground = space.groundOf(target);
  if (!ground) return [];
  const at = toScreen(ground);
  return [target === selected() || !areMany() ? mover(target, at) : { target, at }];
}

/** @param {Thing} target @returns {Grip[]} */
function speakerGrips(target) {
  const ground = speakerGround(target);
  return ground ? [{ target, at: toScreen(ground) }] : [];
}

/** @param {Thing} target @returns {Grip[]} */
const handleGrips = (target) =>
  shapeOf(target).flatMap(({ key, handles }) =>
    handles().map(({ at, valueAt }) => ({
      target,
      at: toScreen(at),
      move: (to, gesture) => set(target, key, valueAt(to), gesture),
    })),
  );

/** The shapes and walls whose lines pass by. @param {number[]} pixel @param {number} reach */
function linesAt(pixel, reach) {
  const isNear = (/** @type {number[][]} */ [from, to]) =>
    space.distanceToLine(pixel, toScreen(from), toScreen(to)) < reach;
  const shapes = (isShown("Zones") ? shownShapes() : []).filter(({ outline, isClosed }) =>
    outline.some((at, i) => isNear([at, outline[i + 1] ?? (isClosed ? outline[0] : at)])),
  );
  const meshes = (isShown("Walls") ? [...walls()].reverse() : [])
    .filter(({ lines }) => lines.some(isNear))
    .flatMap(({ name }) => things("geometry").get(name) ?? []);
  return [...shapes.map(({ thing }) => thing), ...meshes].map((target) => ({ target, at: pixel }));
}

/**
 * All that is within reach: points by their distance, and then lines.
 * @param {number[]} pixel @param {number} reach
 * @returns {Grip[]}
 */
export function gripsAt(pixel, reach) {
  const chosen = selected();
  const away = (/** @type {Grip} */ { at }) => space.distance(at, pixel);
  const points = [
    ...allOf("listener").flatMap(listenerGrips),
    ...(isShown("Emitters") ? shownEmitters().flatMap(emitterGrips) : []),
    ...(isShown("Speakers") ? shownSpeakers().flatMap(speakerGrips) : []),
    ...(chosen && isShown("Zones") ? handleGrips(chosen) : []),
  ];
  const near = points.filter((grip) => away(grip) < reach).sort((a, b) => away(a) - away(b));
  return [...near, ...linesAt(pixel, reach / 2)];
}

/**
 * What is selected is what a drag means, whatever lies over it.
 * @param {Grip[]} grips @param {number[]} pixel where they were taken
 */
export function holdOne(grips, pixel) {
  const { target, at, move } =
    grips.find((grip) => grip.target === selected() && grip.move) ?? grips[0] ?? {};
  if (!target || !at || !move) return null;
  const offset = space.subtract(at, pixel);
  /** @param {number[]} to a pixel @param {object} gesture */
  const moveTo = (to, gesture) => move(fromScreen(space.add(to, offset)), gesture);
  return { target, moveTo };
}

/** Clicking again at one place goes on to what lies beneath. @param {Grip[]} grips */
export function nextToSelect(grips) {
  const targets = [...new Set(grips.map(({ target }) => target))];
  const index = targets.findIndex((target) => target === selected());
  return targets[(index + 1) % targets.length] ?? null;
}
