// The world's axes, and the plane of the map. A place on that *ground* is [rightward, forward] from
// above, or [rightward, upward] from the front, in the world's units.

import { MAIN, selected, shownOutput, Thing, thing, things } from "./model.js";

/** Which coordinate is right, up and forward, and the sign of forward. */
const Y_UP = { right: 0, up: 1, forward: 2, sign: -1 };
/** @type {Record<string, typeof Y_UP | undefined>} */
const AXES = {
  unity: { ...Y_UP, sign: 1 },
  unreal: { right: 1, up: 2, forward: 0, sign: 1 },
  blender: { right: 0, up: 2, forward: 1, sign: 1 },
};

const world = thing("world");
const axes = () => AXES[world.text("axes")] ?? Y_UP;

export const plane = { isFromFront: false };
export const isFromAbove = () => !plane.isFromFront;

/** Which coordinates run across the map, up it and out of it, and the sign of the second. */
function mapAxes() {
  const { right, up, forward, sign } = axes();
  return plane.isFromFront
    ? { across: right, along: up, out: forward, sign: 1 }
    : { across: right, along: forward, out: up, sign };
}

export const metre = () => world.number("units_per_metre") || 1;

/** @param {number[]} point */
export const heightOf = (point) => point[axes().up] ?? 0;

/** @param {number[]} point */
export function toGround(point) {
  const { across, along, sign } = mapAxes();
  return [point[across] ?? 0, sign * (point[along] ?? 0)];
}

/** @param {number[]} ground @param {number[]} model gives the coordinate that the map lacks */
export function fromGround(ground, model) {
  const { across, along, out, sign } = mapAxes();
  const point = [0, 0, 0];
  [point[across], point[along], point[out]] = [ground[0], sign * ground[1] + 0, model[out] ?? 0];
  return point;
}

/** A polygon's corner is X Z where Y is up, and X Y where Z is. @param {number[]} corner */
export const cornerToPoint = ([a, b]) => (axes().up === 1 ? [a, 0, b] : [a, b, 0]);
/** @param {number[]} point */
export const pointToCorner = (point) => point.filter((_, axis) => axis !== axes().up);

/** @param {boolean} isFlipped */
export function axisNames(isFlipped) {
  const { across, along, sign } = mapAxes();
  return [`+${"XYZ"[across]}`, `${sign < 0 !== isFlipped ? "−" : "+"}${"XYZ"[along]}`];
}

/** @param {number[]} a @param {number[]} b */
export const add = (a, b) => a.map((value, axis) => value + (b[axis] ?? 0));
/** @param {number[]} a @param {number[]} b */
export const subtract = (a, b) => a.map((value, axis) => value - (b[axis] ?? 0));
/** @param {number[]} a @param {number} factor */
export const scale = (a, factor) => a.map((value) => value * factor);
/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(...subtract(a, b));
/** @param {number[]} a */
export const unit = (a) => scale(a, 1 / (Math.hypot(...a) || 1));
/** @param {number} degrees */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** @param {number[]} point @param {number[]} from @param {number[]} to */
export function distanceToLine(point, from, to) {
  const way = subtract(to, from);
  const part = dot(subtract(point, from), way) / (dot(way, way) || 1);
  return distance(point, add(from, scale(way, Math.min(Math.max(part, 0), 1))));
}

/** @param {number[]} ground @param {number} angle in radians */
export function turnRight([x, y], angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos + y * sin, y * cos - x * sin];
}

/** To the millimetre. @param {number[]} numbers in the world's units */
export function tidy(numbers) {
  const decimals = Math.max(0, Math.round(3 - Math.log10(metre())));
  return numbers.map((value) => Number(value.toFixed(decimals)) + 0);
}

/** The listener that the keys move and that distances are shown from. */
export function ears() {
  const [chosen, heard] = [selected(), shownOutput().text("listeners") || MAIN];
  if (chosen?.kind === "listener") return chosen;
  return things("listener").get(heard) ?? new Thing("listener", MAIN);
}

/** A 2D game whose Y runs down says so by this. @param {Thing} listener */
export const isUpsideDown = (listener) => heightOf(listener.numbers("up")) < -0.9;

/** @param {number[]} [point] */
export const rightwardness = (point) => point?.[axes().right] ?? 0;

/** @param {number[]} point @returns {number[]} its right, up and forward */
function toUpright(point) {
  const { right, up, forward, sign } = axes();
  return [point[right] ?? 0, point[up] ?? 0, sign * (point[forward] ?? 0)];
}

/** @param {number[]} upright */
function fromUpright(upright) {
  const { right, up, forward, sign } = axes();
  const point = [0, 0, 0];
  [point[right], point[up], point[forward]] = [upright[0], upright[1], sign * upright[2]];
  return point;
}

/** @param {number[]} a @param {number[]} b */
const cross = (a, b) =>
  [1, 2, 0].map((next) => a[next] * b[(next + 1) % 3] - a[(next + 1) % 3] * b[next]);

/** Its own right, up and forward, each in the world's. @param {Thing} listener */
function frameOf(listener) {
  if (!listener.values.up) return [0, 1, 2].map((axis) => [0, 1, 2].map((i) => Number(i === axis)));
  const forward = unit(toUpright(listener.numbers("forward")));
  const right = unit(cross(toUpright(listener.numbers("up")), forward));
  return [right, cross(forward, right), forward];
}

/** A direction in a listener's frame, in the world. @param {number[]} own */
export function turnWith(own, listener = ears()) {
  const [frame, parts] = [frameOf(listener), toUpright(own)];
  return fromUpright(frame.map((axis, i) => scale(axis, parts[i])).reduce(add));
}

/** @param {number[]} own a place in a listener's frame */
export const fromListener = (own, listener = ears()) =>
  add(turnWith(own, listener), listener.numbers("position"));

/** Where an emitter or a listener stands in the world, if anywhere. @param {Thing} it */
export function placeOf(it) {
  const position = it.numbers("position");
  if (position.length === 0) return null;
  return it.number("relative") ? fromListener(position) : position;
}

/** @param {Thing} it */
export function groundOf(it) {
  const place = placeOf(it);
  return place && toGround(place);
}

/**
 * The position that would put it there, at the height that it has.
 * @param {Thing} it @param {number[]} ground
 */
export function positionAt(it, ground) {
  const place = fromGround(tidy(ground), placeOf(it) ?? []);
  if (!it.number("relative")) return place;
  const way = toUpright(subtract(place, ears().numbers("position")));
  return tidy(fromUpright(frameOf(ears()).map((axis) => dot(axis, way))));
}
