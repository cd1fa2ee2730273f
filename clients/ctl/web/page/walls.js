// The geometry on the map. What is small beside the rest, such as a door, has a colour and a name of
// its own, so that it can be told from the wall that it fills.

import { toScreen } from "./camera.js";
import { colour, stroke } from "./canvas.js";
import { addLabel } from "./labels.js";
import { selected, state, things } from "./model.js";
import { add, distance, isFromAbove, scale, toGround } from "./space.js";

/** A geometry is small if its outline is shorter than this much of the longest. */
const SMALL = 0.25;

/** @typedef {{name: string, lines: number[][][], isSmall: boolean}} Wall */

/** @type {{outline: unknown, walls: Wall[]}} */
let sorted = { outline: null, walls: [] };

/** Each geometry's lines on the ground. They are a level cut, which only shows from above. */
export function walls() {
  if (!isFromAbove()) return [];
  if (sorted.outline === state.outline) return sorted.walls;
  /** @type {Map<string, number[][][]>} */
  const byName = new Map(state.outline.map(({ name }) => [name, []]));
  for (const { name, from, to } of state.outline) byName.get(name)?.push([from, to].map(toGround));
  const lengthOf = (/** @type {number[][][]} */ lines) =>
    lines.reduce((sum, [from, to]) => sum + distance(from, to), 0);
  const longest = Math.max(...[...byName.values()].map(lengthOf));
  const all = [...byName].map(([name, lines]) => ({
    name,
    lines,
    isSmall: lengthOf(lines) < SMALL * longest,
  }));
  sorted = {
    outline: state.outline,
    walls: all.sort((a, b) => Number(a.isSmall) - Number(b.isSmall)),
  };
  return sorted.walls;
}

/** @param {import("./canvas.js").Pen} pen */
export function drawWalls(pen) {
  pen.lineCap = "round";
  for (const { name, lines, isSmall } of walls()) {
    const isSelected = things("geometry").get(name) === (selected() ?? null);
    const paint = colour(isSmall ? "door" : "wall", state.isOutlineStale ? 0.3 : 1);
    pen.beginPath();
    for (const [from, to] of lines.map((ends) => ends.map(toScreen))) {
      pen.moveTo(from[0], from[1]);
      pen.lineTo(to[0], to[1]);
    }
    stroke(pen, paint, isSmall || isSelected ? 3 : 1.5);
    const middle = scale(lines.flat().reduce(add), 1 / (2 * lines.length));
    if (isSmall) addLabel({ text: name, note: "", at: toScreen(middle), clearance: 18, paint });
  }
  pen.lineCap = "butt";
}
