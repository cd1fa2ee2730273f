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

const HANDLE_PIXELS = { move: 7, corner: 5.5, turn: 5.5, add: 3.5 };
const BAND_PIXELS = 9;

export const shownShapes = () => shapes().filter(({ thing }) => passesFilter(thing.name));

/** @param {Thing} thing */
const isZone = ({ kind }) => kind === "ambience" || kind === "reverb";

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

/** @param {Pen} pen @param {import("./shapes.js").Shape} shape */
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
  for (const shape of shownShapes()) drawShape(pen, shape);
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
