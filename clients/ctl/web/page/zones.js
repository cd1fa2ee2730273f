// Draws the shapes. A zone is brighter as it is heard more, and has its fringe. The selected shape
// has its handles.

import { camera, toScreen } from "./camera.js";
import { circle, colour, fill, stroke, trace } from "./canvas.js";
import { addLabel } from "./labels.js";
import { selected } from "./model.js";
import { passesFilter } from "./search.js";
import { shapeOf, shapes } from "./shapes.js";
import { fixed } from "./units.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./shapes.js").Shape} Shape */

const HANDLE_PIXELS = { move: 7, corner: 5.5, turn: 5.5, add: 3.5 };
const BAND_PIXELS = 9;
/** Of the shapes in sight, this many are drawn in full, and the rest as dots. */
const IN_FULL_MAX = 200;

/** @param {Thing} thing */
const isZone = ({ kind }) => kind === "ambience" || kind === "reverb";

/** @param {Shape} shape */
function isInView({ thing, bounds }) {
  const [[left, a], [right, b]] = bounds.map(toScreen);
  const margin = BAND_PIXELS + thing.number("attenuation_distance") * camera.scale;
  const isAcross = right > -margin && left < camera.width + margin;
  return isAcross && Math.max(a, b) > -margin && Math.min(a, b) < camera.height + margin;
}

/** The selected one comes first, then those that are heard, then the largest. @param {Shape} shape */
function importance({ thing, bounds: [low, high] }) {
  if (thing === selected()) return Number.MAX_VALUE;
  return thing.number("level") > 0 ? Number.MAX_VALUE / 2 : high[0] - low[0] + high[1] - low[1];
}

/** Those that are drawn in full, and those that are dots. */
function shapesInView() {
  const all = shapes().filter((shape) => passesFilter(shape.thing.name) && isInView(shape));
  if (all.length <= IN_FULL_MAX) return [all, []];
  const ranked = all
    .map((shape) => ({ shape, rank: importance(shape) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ shape }) => shape);
  return [ranked.slice(0, IN_FULL_MAX), ranked.slice(IN_FULL_MAX)];
}

export const shownShapes = () => shapesInView()[0];

/**
 * A wide line along the edge, less its inner half.
 * @param {Pen} pen
 * @param {Thing} zone
 * @param {number[][]} outline
 */
function drawFringe(pen, zone, outline) {
  const width = 2 * zone.number("attenuation_distance") * camera.scale;
  if (width < 1) return;
  pen.save();
  trace(pen, outline, true);
  pen.rect(0, 0, camera.width, camera.height);
  pen.clip("evenodd");
  trace(pen, outline, true);
  pen.lineJoin = "round";
  stroke(pen, colour(zone.kind, 0.04 + 0.04 * zone.number("level")), width);
  pen.restore();
}

/**
 * At the top of an ambience and the bottom of a reverb, as the two often share a shape.
 * @param {Thing} thing
 * @param {number[][]} outline
 */
function labelPlace({ kind }, outline) {
  const side = kind === "reverb" ? 1 : -1;
  const [x, y] = outline.reduce((a, b) => (side * (b[1] - a[1]) > (b[0] - a[0]) / 10 ? b : a));
  return [x, y + side * 13];
}

/** @param {Pen} pen @param {Shape} shape */
function drawShape(pen, { thing, key, isClosed, ...shape }) {
  const outline = shape.outline.map(toScreen);
  const level = isZone(thing) ? thing.number("level") : 0.3;
  const isSelected = thing === selected();
  if (isZone(thing)) drawFringe(pen, thing, outline);
  trace(pen, outline, isClosed);
  if (key === "along") stroke(pen, colour(thing.kind, 0.25), BAND_PIXELS);
  else if (key !== "points") fill(pen, colour(thing.kind, 0.08 + 0.1 * level));
  const paint = colour(thing.kind, isSelected ? 1 : 0.45 + 0.4 * level);
  stroke(pen, paint, isSelected ? 2 : 1, thing.kind === "reverb" ? [5, 4] : []);
  const note = isZone(thing) ? fixed(level, 2) : "";
  const at = labelPlace(thing, outline);
  addLabel({ text: thing.name, note, at, clearance: 0, paint: colour(thing.kind) });
}

/** @param {Pen} pen */
export function drawZones(pen) {
  const [inFull, asDots] = shapesInView();
  pen.fillStyle = colour("quiet", 0.5);
  for (const {
    bounds: [low, high],
  } of asDots) {
    const [x, y] = toScreen([(low[0] + high[0]) / 2, (low[1] + high[1]) / 2]);
    pen.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
  }
  for (const shape of inFull) drawShape(pen, shape);
}

/** @param {Pen} pen */
export function drawHandles(pen) {
  const thing = selected();
  for (const { at, role } of thing ? shapeOf(thing).flatMap((shape) => shape.handles()) : []) {
    circle(pen, toScreen(at), HANDLE_PIXELS[role]);
    fill(pen, colour(role === "corner" ? "listener" : "ground"));
    stroke(pen, colour(thing?.kind ?? ""), 2);
  }
}
