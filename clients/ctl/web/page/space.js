// The world's axes. A place on the ground is [rightward, forward], in the world's units.

import { thing } from "./model.js";

/** Which coordinate is right, up and forward, and the sign of forward. */
const Y_UP = { right: 0, up: 1, forward: 2, sign: -1 };
/** @type {Record<string, typeof Y_UP | undefined>} */
const AXES = {
  unity: { ...Y_UP, sign: 1 },
  unreal: { right: 1, up: 2, forward: 0, sign: 1 },
  blender: { right: 0, up: 2, forward: 1, sign: 1 },
};

const world = thing("world");
const listener = thing("listener");
const axes = () => AXES[world.text("axes")] ?? Y_UP;

export const metre = () => world.number("units_per_metre") || 1;

/** @param {number[]} point */
export const heightOf = (point) => point[axes().up] ?? 0;

/** @param {number[]} point */
export function toGround(point) {
  const { right, forward, sign } = axes();
  return [point[right] ?? 0, sign * (point[forward] ?? 0)];
}

/** @param {number[]} ground @param {number} height */
export function fromGround(ground, height) {
  const { right, up, forward, sign } = axes();
  const point = [0, 0, 0];
  [point[right], point[up], point[forward]] = [ground[0], height, sign * ground[1]];
  return point;
}

/**
 * A polygon's corner is X Z where Y is up, and X Y where Z is.
 * @param {number} a
 * @param {number} b
 */
export const cornerToGround = (a, b) => toGround(axes().up === 1 ? [a, 0, b] : [a, b, 0]);

export function axisNames() {
  const { right, forward, sign } = axes();
  return { right: `+${"XYZ"[right]}`, forward: `${sign < 0 ? "−" : "+"}${"XYZ"[forward]}` };
}

/** @param {number[]} a @param {number[]} b */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @param {number[]} a @param {number[]} b */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @param {number} degrees */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** @param {number[]} ground @param {number} angle in radians */
export function turnRight([x, y], angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos + y * sin, y * cos - x * sin];
}

/** Radians to the right of the world's forward. @param {number[]} direction */
export function bearingOf(direction) {
  const [x, y] = toGround(direction);
  return x || y ? Math.atan2(x, y) : 0;
}

export const listenerGround = () => toGround(listener.numbers("position"));
export const listenerBearing = () => bearingOf(listener.numbers("forward"));

/** @param {number[]} local a place in the listener's frame */
export const fromListener = (local) => add(listenerGround(), turnRight(local, listenerBearing()));

/** Where an emitter or the listener stands, if anywhere. @param {import("./model.js").Thing} it */
export function groundOf(it) {
  const position = it.numbers("position");
  if (position.length === 0) return null;
  return it.number("relative") ? fromListener(toGround(position)) : toGround(position);
}

/**
 * The position that would put it there, at the height that it has, to the millimetre.
 * @param {import("./model.js").Thing} it @param {number[]} ground
 */
export function positionAt(it, ground) {
  const own = it.number("relative")
    ? turnRight(subtract(ground, listenerGround()), -listenerBearing())
    : ground;
  const decimals = Math.max(0, Math.round(3 - Math.log10(metre())));
  const rounded = own.map((value) => Number(value.toFixed(decimals)));
  return fromGround(rounded, heightOf(it.numbers("position")));
}
