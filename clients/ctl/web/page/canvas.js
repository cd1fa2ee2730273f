// What all the canvases share: sharp pixels, and the style sheet's colours.

import { clamp } from "./units.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const style = getComputedStyle(document.documentElement);
/** @type {Map<string, string>} */
const known = new Map();

/** A variable of the style sheet. @param {string} name */
function themed(name) {
  const value = known.get(name) ?? style.getPropertyValue(`--${name}`).trim();
  known.set(name, value);
  return value;
}

/** @param {string} name @param {number} [opacity] */
export function colour(name, opacity = 1) {
  return (
    themed(name) +
    Math.round(clamp(opacity, 0, 1) * 255)
      .toString(16)
      .padStart(2, "0")
  );
}

/** @param {number} pixels */
export const font = (pixels) => `${pixels}px ${themed("sans")}`;

/**
 * Empties the canvas, and gives a pen that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function freshPen(canvas, width, height) {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio) || 1);
  if (canvas.width !== across || canvas.height !== down) {
    canvas.width = across;
    canvas.height = down;
  }
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

/** Begins a path through the points. @param {Pen} pen @param {number[][]} points */
export function trace(pen, points, isClosed = false) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  if (isClosed) pen.closePath();
}

/**
 * Begins a path round a circle.
 * @param {Pen} pen
 * @param {number[]} centre
 * @param {number} radius
 */
export function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {Pen} pen @param {string} paint @param {number} [width] @param {number[]} [dashes] */
export function stroke(pen, paint, width = 1, dashes = []) {
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
}

/** @param {Pen} pen @param {string | CanvasGradient} paint */
export function fill(pen, paint) {
  pen.fillStyle = paint;
  pen.fill();
}
