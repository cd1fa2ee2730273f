// The line of a smooth path, by the formula that the server's travellers follow.

import { add, scale, subtract, unit } from "./space.js";

const STEPS_PER_SPAN = 12;

/** That of a centripetal Catmull-Rom spline, lengthened with the turn. @param {number[][]} points */
function slopeTowards([behind, here, to]) {
  const [into, out] = [subtract(here, behind), subtract(to, here)];
  const [before, after] = [into, out].map((way) => Math.sqrt(Math.hypot(...way)));
  if (before === 0) return out;
  const cosine = Math.max(Math.hypot(...add(unit(into), unit(out))) / 2, Math.SQRT1_2);
  const sum = add(scale(into, (after * after) / before), scale(out, before));
  return scale(sum, 2 / (cosine * (1 + cosine) * (before + after)));
}

/** @param {number[][]} points @param {boolean} isClosed */
export function smooth(points, isClosed) {
  const { length } = points;
  const at = (/** @type {number} */ i) =>
    points[isClosed ? (i + length) % length : Math.min(Math.max(i, 0), length - 1)];
  const spans = points.slice(isClosed ? 0 : 1).flatMap((_, i) => {
    const leaving = slopeTowards([i - 1, i, i + 1].map(at));
    const returning = slopeTowards([i + 2, i + 1, i].map(at));
    return Array.from({ length: STEPS_PER_SPAN }, (__, step) => {
      const t = (step + 1) / STEPS_PER_SPAN;
      const straight = scale(subtract(at(i + 1), at(i)), t * t * (3 - 2 * t));
      const bend = scale(add(scale(leaving, 1 - t), scale(returning, t)), t * (1 - t));
      return add(at(i), add(straight, bend));
    });
  });
  return [points[0], ...spans];
}
