// Which part of the ground the map shows. The world's forward is up the screen, unless it is flipped.

import { metre } from "./space.js";
import { clamp } from "./units.js";

const FIT_MARGIN_PIXELS = 56;
const LEAST_FIT_METRES = 12;

/** `scale` is pixels to one of the world's units. */
export const camera = { centre: [0, 0], scale: 20, width: 1, height: 1, isFlipped: false };

/** Which way the ground's second coordinate runs on the screen. */
const downward = () => (camera.isFlipped ? 1 : -1);

/** It is its own inverse. @param {number[]} direction */
export const screenToGroundDirection = ([x, y]) => [x, downward() * y];

/** A direction on the ground, as the canvas counts angles. @param {number[]} direction */
export const screenAngle = ([x, y]) => (x || y ? Math.atan2(downward() * y, x) : -Math.PI / 2);

/** @param {number[]} ground */
export function toScreen([x, y]) {
  const { centre, scale, width, height } = camera;
  return [width / 2 + (x - centre[0]) * scale, height / 2 + downward() * (y - centre[1]) * scale];
}

/** @param {number[]} pixel */
export function fromScreen([x, y]) {
  const { centre, scale, width, height } = camera;
  return [centre[0] + (x - width / 2) / scale, centre[1] + (downward() * (y - height / 2)) / scale];
}

/** @param {number[]} pixel @param {number} [margin] */
export function isInSight([x, y], margin = 0) {
  return x > -margin && y > -margin && x < camera.width + margin && y < camera.height + margin;
}

/**
 * Moves the map so that a place lies under a pixel.
 * @param {number[]} ground
 * @param {number[]} pixel
 */
export function pin(ground, pixel) {
  const now = fromScreen(pixel);
  camera.centre = camera.centre.map((value, axis) => value + ground[axis] - now[axis]);
}

/** @param {number} factor @param {number[]} pixel stays where it is */
export function zoom(factor, pixel) {
  const ground = fromScreen(pixel);
  camera.scale = clamp(camera.scale * factor, 1e-3 / metre(), 1e3 / metre());
  pin(ground, pixel);
}

/** @param {number[][]} places one at least */
export function fit(places) {
  const spans = [camera.width, camera.height].map((pixels, axis) => {
    const low = places.reduce((least, place) => Math.min(least, place[axis]), Infinity);
    const high = places.reduce((most, place) => Math.max(most, place[axis]), -Infinity);
    const room = Math.max(pixels - 2 * FIT_MARGIN_PIXELS, pixels / 2, 1);
    return {
      middle: (low + high) / 2,
      scale: room / Math.max(high - low, LEAST_FIT_METRES * metre()),
    };
  });
  camera.centre = spans.map(({ middle }) => middle);
  camera.scale = Math.min(...spans.map(({ scale }) => scale));
}
