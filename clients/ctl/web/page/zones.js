// The zones of ambiences and reverbs, brighter as they are heard more, with their fringes.

import { camera, isInSight, toScreen } from "./camera.js";
import { circle, colour, fill, stroke, trace } from "./canvas.js";
import { addLabel } from "./labels.js";
import { passesFilter, selected, things } from "./model.js";
import { add, cornerToGround, radians, toGround, turnRight } from "./space.js";
import { fixed } from "./units.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {import("./canvas.js").Pen} Pen */

const LABELS_MAX = 60;

const zones = () => [...things("ambience").values(), ...things("reverb").values()];

/** A sphere's are those of the square round it. A global zone has none. @param {Thing} zone */
function cornersOf(zone) {
  const [sphere, box, polygon] = ["sphere", "box", "polygon"].map((key) => zone.numbers(key));
  if (!sphere.length && !box.length)
    return polygon.flatMap((a, i) => (i % 2 ? [] : [cornerToGround(a, polygon[i + 1])]));
  const [x, y] = box.length
    ? toGround(box.slice(3)).map((side) => side / 2)
    : [sphere[3], sphere[3]];
  const centre = toGround(box.length ? box : sphere);
  return [
    [-x, -y],
    [x, -y],
    [x, y],
    [-x, y],
  ].map((corner) => add(centre, turnRight(corner, radians(box[6] ?? 0))));
}

export const zoneCorners = () => zones().flatMap(cornersOf);

/** @param {Pen} pen @param {Thing} zone @param {number[][]} corners */
function traceShape(pen, zone, corners) {
  const sphere = zone.numbers("sphere");
  if (sphere.length) circle(pen, toScreen(toGround(sphere)), sphere[3] * camera.scale);
  else trace(pen, corners);
  pen.closePath();
}

/**
 * A wide line along the edge, less its inner half.
 * @param {Pen} pen
 * @param {Thing} zone
 * @param {number[][]} corners
 */
function drawFringe(pen, zone, corners) {
  const width = 2 * zone.number("attenuation_distance") * camera.scale;
  if (width < 1) return;
  pen.save();
  traceShape(pen, zone, corners);
  pen.rect(0, 0, camera.width, camera.height);
  pen.clip("evenodd");
  traceShape(pen, zone, corners);
  pen.lineJoin = "round";
  stroke(pen, colour(zone.kind, 0.04 + 0.04 * zone.number("level")), width);
  pen.restore();
}

/**
 * Above an ambience and below a reverb, as the two often share a shape.
 * @param {Thing} zone
 * @param {number[][]} corners
 */
function labelPlace(zone, corners) {
  const side = zone.kind === "reverb" ? 1 : -1;
  const [x, y] = corners.reduce((a, b) => (side * (b[1] - a[1]) > (b[0] - a[0]) / 10 ? b : a));
  const radius = zone.numbers("sphere")[3];
  return [radius ? x + radius * camera.scale - 24 : x, y + side * 13];
}

/** @param {Pen} pen @param {Thing} zone @param {number[][]} corners */
function drawZone(pen, zone, corners) {
  const level = zone.number("level");
  drawFringe(pen, zone, corners);
  traceShape(pen, zone, corners);
  fill(pen, colour(zone.kind, 0.08 + 0.1 * level));
  const isSelected = zone === selected();
  stroke(
    pen,
    colour(zone.kind, isSelected ? 1 : 0.45 + 0.4 * level),
    isSelected ? 2 : 1,
    zone.kind === "reverb" ? [5, 4] : [],
  );
}

/** @param {Pen} pen */
export function drawZones(pen) {
  let labelled = 0;
  for (const zone of zones()) {
    const corners = cornersOf(zone).map(toScreen);
    if (corners.length === 0 || !passesFilter(zone.name)) continue;
    drawZone(pen, zone, corners);
    const at = labelPlace(zone, corners);
    if (isInSight(at) && labelled++ < LABELS_MAX)
      addLabel({
        text: zone.name,
        note: fixed(zone.number("level"), 2),
        at,
        paint: colour(zone.kind),
      });
  }
}
