// Names on the map. They are drawn last, and one that would cover an earlier one is left out.

import { camera } from "./camera.js";
import { colour, font } from "./canvas.js";

const LINE_PIXELS = 15;
const LENGTH_MAX = 32;

/** @typedef {import("./canvas.js").Pen} Pen */
/**
 * @typedef {object} Label
 * @property {string} text
 * @property {string} note
 * @property {number[]} at
 * @property {string} paint
 * @property {boolean} [isFirst] it has the first claim to its place
 */
/** @type {Label[]} */
let labels = [];

/** @param {Label} label */
export const addLabel = (label) => void labels.push(label);

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} paint
 */
function write(pen, text, x, y, paint) {
  pen.strokeText(text, x, y);
  pen.fillStyle = paint;
  pen.fillText(text, x, y);
}

/** @param {Pen} pen */
export function drawLabels(pen) {
  Object.assign(pen, { font: font(12), textBaseline: "middle", textAlign: "left" });
  Object.assign(pen, { strokeStyle: colour("ground", 0.85), lineWidth: 4, lineJoin: "round" });
  pen.setLineDash([]);
  /** @type {number[][]} */
  const taken = [];
  labels.sort((a, b) => Number(b.isFirst ?? false) - Number(a.isFirst ?? false));
  for (const { text, note, at, paint } of labels) {
    const [x, y] = at;
    const name = `${text.length > LENGTH_MAX ? `${text.slice(0, LENGTH_MAX)}…` : text}  `;
    const right = x + pen.measureText(name + note).width;
    const isCovering = taken.some(
      (box) => x < box[1] && right > box[0] && Math.abs(y - box[2]) < LINE_PIXELS,
    );
    if (isCovering || x > camera.width) continue;
    taken.push([x, right, y]);
    write(pen, name, x, y, paint);
    write(pen, note, x + pen.measureText(name).width, y, colour("quiet"));
  }
  labels = [];
}
