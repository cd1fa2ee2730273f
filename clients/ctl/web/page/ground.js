// The map's grid, scale and axes.

import { camera, fromScreen, toScreen } from "./camera.js";
import { colour, font, stroke, trace } from "./canvas.js";
import { axisNames, metre } from "./space.js";

/** @typedef {import("./canvas.js").Pen} Pen */

const LEAST_CELL_PIXELS = 44;

function cellMetres() {
  const least = LEAST_CELL_PIXELS / (camera.scale * metre());
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * ([1, 2, 5].find((step) => step * decade >= least) ?? 10);
}

/** @param {Pen} pen @param {number[]} pixel */
function addCross(pen, pixel) {
  const [x, y] = pixel.map((value) => Math.round(value) + 0.5);
  pen.moveTo(x, 0);
  pen.lineTo(x, camera.height);
  pen.moveTo(0, y);
  pen.lineTo(camera.width, y);
}

/** @param {Pen} pen */
export function drawGrid(pen) {
  const cell = cellMetres() * metre();
  const corner = fromScreen([0, camera.isFlipped ? 0 : camera.height]);
  const [left, bottom] = corner.map((edge) => Math.ceil(edge / cell));
  pen.beginPath();
  for (let i = 0; i * cell * camera.scale < Math.max(camera.width, camera.height); i++)
    addCross(pen, toScreen([(left + i) * cell, (bottom + i) * cell]));
  stroke(pen, colour("line", 0.4));
  pen.beginPath();
  addCross(pen, toScreen([0, 0]));
  stroke(pen, colour("line"));
}

/** Two arms, each a cell long, that name the axes. @param {Pen} pen */
export function drawScale(pen) {
  const [x, y] = [20.5, camera.height - 24.5];
  const length = cellMetres() * metre() * camera.scale;
  trace(pen, [
    [x, y - length],
    [x, y],
    [x + length, y],
  ]);
  stroke(pen, colour("quiet"));
  Object.assign(pen, { font: font(11), fillStyle: colour("quiet") });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  const [across, up] = axisNames(camera.isFlipped);
  pen.fillText(up, x, y - length - 9);
  pen.fillText(across, x + length + 13, y);
  pen.fillText(`${Number(cellMetres().toPrecision(1))} m`, x + length / 2, y + 11);
}
