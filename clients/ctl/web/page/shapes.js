// The shapes on the ground: zones, the areas of emitters, and paths. Each has an outline, and
// handles that give the value which its key would have if they were somewhere else.

import { camera } from "./camera.js";
import { allOf, state, thing as findThing } from "./model.js";
import * as space from "./space.js";
import { smooth } from "./spline.js";
import { add, fromGround, scale, subtract, tidy, toGround, turnRight } from "./space.js";
import { inGroups } from "./units.js";

/** @typedef {import("./model.js").Thing} Thing */

/**
 * @typedef {object} Handle
 * @property {number[]} at on the ground
 * @property {"move" | "corner" | "add" | "turn"} role
 * @property {(to: number[]) => number[]} valueAt
 *
 * @typedef {object} Shape
 * @property {Thing} thing
 * @property {string} key
 * @property {number[][]} outline
 * @property {boolean} isClosed
 * @property {() => Handle[]} handles
 * @property {number[][]} bounds the least and the greatest corner of a box round it
 *
 * @typedef {Pick<Shape, "outline" | "isClosed" | "handles"> & Partial<Shape>} Form
 */

const CIRCLE = Array.from({ length: 96 }, (_, i) => turnRight([0, 1], (i * Math.PI) / 48));
const TURN_HANDLE_PIXELS = 32;
/** A corner that is dropped this near its neighbour is removed. */
const MERGE_PIXELS = 10;
/** A shorter side has no room for a handle in its middle. */
const ADD_SIDE_PIXELS = 70;

/** @param {number[]} numbers X Y Z and more @param {number[]} to */
const withCentre = (numbers, to) => [...fromGround(tidy(to), numbers), ...numbers.slice(3)];

/** @param {number[]} numbers @returns {Form} */
function sphere(numbers) {
  const [centre, radius] = [toGround(numbers), numbers[3]];
  /** @param {number[]} to */
  const resized = (to) => [...numbers.slice(0, 3), ...tidy([space.distance(to, centre)])];
  return {
    // Most of a large scene's are never drawn in full, and so need none of these points.
    get outline() {
      return CIRCLE.map(([x, y]) => [centre[0] + x * radius, centre[1] + y * radius]);
    },
    bounds: [-radius, radius].map((reach) => add(centre, [reach, reach])),
    isClosed: true,
    handles: () => [
      { at: centre, role: "move", valueAt: (to) => withCentre(numbers, to) },
      { at: add(centre, [radius, 0]), role: "corner", valueAt: resized },
    ],
  };
}

/** @param {number[]} numbers @returns {Form} */
function box(numbers) {
  const [centre, sizes] = [toGround(numbers), numbers.slice(3, 6)];
  const [x, y] = toGround(sizes).map((side) => Math.abs(side) / 2);
  const yaw = space.isFromAbove() ? space.radians(numbers[6] ?? 0) : 0;
  const place = (/** @type {number[]} */ own) => add(centre, turnRight(own, yaw));
  const outline = inGroups([-x, -y, x, -y, x, y, -x, y], 2).map(place);
  /** The opposite corner stays. @param {number[]} fixed @param {number[]} to */
  const resized = (fixed, to) => [
    ...fromGround(tidy(scale(add(fixed, to), 0.5)), numbers),
    ...fromGround(tidy(turnRight(subtract(to, fixed), -yaw)), sizes).map(Math.abs),
    ...numbers.slice(6),
  ];
  /** @param {number[]} to */
  function turned(to) {
    const [right, forward] = subtract(to, centre);
    return [...numbers.slice(0, 6), Math.round(Math.atan2(right, forward) / space.radians(1)) + 0];
  }
  /** @returns {Handle[]} */
  const turner = () => [
    { at: place([0, y + TURN_HANDLE_PIXELS / camera.scale]), role: "turn", valueAt: turned },
  ];
  /** @param {number[]} at @param {number} i @returns {Handle} */
  const corner = (at, i) => ({
    at,
    role: "corner",
    valueAt: (to) => resized(outline[(i + 2) % 4], to),
  });
  return {
    outline,
    isClosed: true,
    handles: () => [
      { at: centre, role: "move", valueAt: (to) => withCentre(numbers, to) },
      ...outline.map(corner),
      ...(space.isFromAbove() ? turner() : []),
    ],
  };
}

/**
 * Handles that move, add and remove the points of a line.
 * @param {number[][]} points in the world @param {boolean} isClosed @param {number} fewest
 * @param {(points: number[][]) => number[]} spell
 * @returns {Handle[]}
 */
function pointHandles(points, isClosed, fewest, spell) {
  const places = points.map(toGround);
  /** @param {number} index @param {number} count @param {number[][]} others */
  const replaced = (index, count, ...others) =>
    spell([...points.slice(0, index), ...others, ...points.slice(index + count)]);
  const pixelsApart = (/** @type {number[]} */ a, /** @type {number[]} */ b) =>
    space.distance(a, b) * camera.scale;
  const placeAt = (/** @type {number} */ i) =>
    places[isClosed ? (i + places.length) % places.length : i];
  return places.flatMap((at, i) => {
    const neighbours = [placeAt(i - 1), placeAt(i + 1)].filter(Boolean);
    /** @param {number[]} to */
    const moved = (to) =>
      points.length > fewest && neighbours.some((it) => pixelsApart(it, to) < MERGE_PIXELS)
        ? replaced(i, 1)
        : replaced(i, 1, fromGround(tidy(to), points[i]));
    /** @type {Handle} */
    const corner = { at, role: "corner", valueAt: moved };
    const next = placeAt(i + 1);
    if (!next || pixelsApart(at, next) < ADD_SIDE_PIXELS) return [corner];
    const added = (/** @type {number[]} */ to) =>
      replaced(i + 1, 0, fromGround(tidy(to), points[i]));
    return [corner, { at: scale(add(at, next), 0.5), role: "add", valueAt: added }];
  });
}

/** @param {number[]} numbers @returns {Form} */
function polygon(numbers) {
  const points = inGroups(numbers, 2).map(space.cornerToPoint);
  const spell = (/** @type {number[][]} */ all) => all.flatMap(space.pointToCorner);
  const outline = points.map(toGround);
  const centre = scale(outline.reduce(add), 1 / outline.length);
  /** @param {number[]} to */
  const moved = (to) =>
    spell(outline.map((at) => fromGround(tidy(add(at, subtract(to, centre))), [])));
  /** @returns {Handle[]} */
  const handles = () => [
    { at: centre, role: "move", valueAt: moved },
    ...pointHandles(points, true, 3, spell),
  ];
  return { outline, isClosed: true, handles: space.isFromAbove() ? handles : () => [] };
}

/** @param {number[]} numbers @param {Thing} thing @returns {Form} */
function path(numbers, thing) {
  const [points, isClosed] = [inGroups(numbers, 3), Boolean(thing.number("closed"))];
  return {
    outline: (thing.text("shape") === "smooth" ? smooth(points, isClosed) : points).map(toGround),
    isClosed,
    handles: () => pointHandles(points, isClosed, 2, (all) => all.flat()),
  };
}

/** Its path has the handles. @param {number[]} _ @param {Thing} emitter @returns {Form} */
function along(_, emitter) {
  const name = emitter.text("along").toLowerCase();
  const line = allOf("path").find((it) => it.name.toLowerCase() === name);
  const [{ outline = [], isClosed = false } = {}] = line ? shapeOf(line) : [];
  return { outline, isClosed, handles: () => [] };
}

const FORMS = Object.entries({ sphere, box, polygon, along, points: path });
const FORM_KEYS = [...FORMS.map(([key]) => key), "closed", "shape"];

/** @param {number[][]} points */
const boundsOf = (points) =>
  [Math.min, Math.max].map((most) =>
    [0, 1].map((axis) => points.reduce((edge, at) => most(edge, at[axis]), points[0][axis])),
  );

/** An emitter's shape is moved by its position. @param {Thing} thing @returns {Shape[]} */
function build(thing) {
  const [key, form] = FORMS.find(([name]) => thing.values[name]?.length) ?? [];
  if (!key || !form) return [];
  const made = form(thing.numbers(key), thing);
  if (!made.bounds && made.outline.length === 0) return [];
  const offset = space.groundOf(thing) ?? [0, 0];
  /** @param {Handle} handle @returns {Handle} */
  const shift = ({ at, role, valueAt }) => ({
    at: add(at, offset),
    role,
    valueAt: (to) => valueAt(subtract(to, offset)),
  });
  const shape = {
    thing,
    key,
    get outline() {
      return made.outline.map((at) => add(at, offset));
    },
    bounds: (made.bounds ?? boundsOf(made.outline)).map((at) => add(at, offset)),
    isClosed: made.isClosed,
    handles: () => made.handles().map(shift),
  };
  return [shape];
}

/** @type {WeakMap<Thing, {inputs: unknown[], shapes: Shape[]}>} */
const built = new WeakMap();

/**
 * A zone's or a path's is kept until a value is stored anew, since a scene may have thousands.
 * @param {Thing} thing @returns {Shape[]}
 */
export function shapeOf(thing) {
  if (thing.kind === "emitter") return build(thing);
  if (!["ambience", "reverb", "path"].includes(thing.kind)) return [];
  const view = [findThing("world").text("axes"), space.isFromAbove()];
  const inputs = [...FORM_KEYS.map((key) => thing.values[key]), ...view];
  const old = built.get(thing);
  if (old?.inputs.every((input, i) => input === inputs[i])) return old.shapes;
  const shapes = build(thing);
  built.set(thing, { inputs, shapes });
  return shapes;
}

/** In a crowd the emitters' shapes are not asked for, and would be stale. */
export const shapes = () =>
  allOf("ambience", "reverb", "path", ...(state.isCrowded ? [] : ["emitter"])).flatMap(shapeOf);
