// Names on the map. They are drawn last, each on the first side of its place where it is whole and
// covers nothing. One that has no such side is left out.

import { camera, isInSight } from "./camera.js";
import { colour, font } from "./canvas.js";
import { clamp } from "./units.js";

const LABELS_MAX = 200;
const LINE_PIXELS = 15;
const END_LENGTH = 16;

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {number[]} Box left, top, right and bottom */
/**
 * @typedef {object} Label
 * @property {string} text
 * @property {string} note
 * @property {number[]} at
 * @property {number} [clearance] how far from there it keeps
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

/** Long names often differ at their ends alone. @param {string} text */
function shorten(text) {
  const letters = [...text];
  if (letters.length <= 2 * END_LENGTH + 1) return text;
  return [...letters.slice(0, END_LENGTH), "…", ...letters.slice(-END_LENGTH)].join("");
}

/** @param {Box} a @param {Box} b */
const overlaps = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** @param {Label} label @param {number} width @param {Box[]} taken */
function findRoom({ at: [x, y], clearance = 6 }, width, taken) {
  const middle = clamp(x - width / 2, 0, camera.width - width);
  const lefts = [x + clearance, x - clearance - width, middle, middle];
  const tops = [-LINE_PIXELS / 2, -LINE_PIXELS / 2, -clearance - LINE_PIXELS, clearance];
  return lefts
    .map((left, i) => [left, y + tops[i], left + width, y + tops[i] + LINE_PIXELS])
    .filter(
      (box) => box[0] >= 0 && box[1] >= 0 && box[2] <= camera.width && box[3] <= camera.height,
    )
    .find((box) => !taken.some((other) => overlaps(box, other)));
}

/** @param {Pen} pen @param {Box[]} obstacles */
export function drawLabels(pen, obstacles) {
  Object.assign(pen, { font: font(12), textBaseline: "middle", textAlign: "left" });
  Object.assign(pen, { strokeStyle: colour("ground", 0.85), lineWidth: 4, lineJoin: "round" });
  pen.setLineDash([]);
  const taken = [...obstacles];
  labels.sort((a, b) => Number(b.isFirst ?? false) - Number(a.isFirst ?? false));
  for (const label of labels.filter(({ at }) => isInSight(at)).slice(0, LABELS_MAX)) {
    const name = label.text && label.note ? `${shorten(label.text)}  ` : shorten(label.text);
    const box = findRoom(label, pen.measureText(name + label.note).width, taken);
    if (!box) continue;
    taken.push(box);
    const y = box[1] + LINE_PIXELS / 2;
    write(pen, name, box[0], y, label.paint);
    write(pen, label.note, box[0] + pen.measureText(name).width, y, colour("quiet"));
  }
  labels = [];
}
