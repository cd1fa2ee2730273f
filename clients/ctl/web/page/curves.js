// Each curve as a plot, with a dot where its input stands if that is a parameter or a bus's level.

import { circle, colour, fill, font, freshPen, stroke, trace } from "./canvas.js";
import { make, setText } from "./dom.js";
import { allOf, select, things } from "./model.js";
import { clamp, inGroups, precise } from "./units.js";
import { makeSection } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {{x: number, y: number, shape: string}} Point */

const PLOTS_MAX = 16;
const MARGIN = { left: 40, right: 14, top: 12, bottom: 20 };

/** @type {Record<string, (t: number) => number>} */
export const SHAPES = {
  linear: (t) => t,
  fast: (t) => 1 - (1 - t) ** 2,
  slow: (t) => t * t,
  smooth: (t) => (1 - Math.cos(Math.PI * t)) / 2,
  step: () => 0,
};

/** @param {Thing} curve @returns {Point[]} */
export const pointsOf = (curve) =>
  inGroups(curve.values.points ?? [], 3).map(([x, y, shape]) => ({
    x: Number(x),
    y: Number(y),
    shape: String(shape),
  }));

/** @param {Point[]} points @param {number} x */
export function valueAt(points, x) {
  const next = points.findIndex((point) => point.x > x);
  if (next <= 0) return points[next ? points.length - 1 : 0].y;
  const [from, to] = [points[next - 1], points[next]];
  return from.y + (to.y - from.y) * SHAPES[from.shape]((x - from.x) / (to.x - from.x));
}

/** @param {Thing} curve */
function inputNow(curve) {
  const input = curve.text("input");
  const bus = input.endsWith(".level")
    ? things("bus").get(input.replace(/\.level$/, ""))
    : undefined;
  return bus ? bus.number("level") : things("param").get(input)?.number("");
}

/** A level curve has room above and below it. @param {number[]} values */
function spanOf(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = high > low ? 0 : Math.abs(low) / 2 || 1;
  return [low - room, high + room];
}

/** @param {number} value @param {number[]} span @param {number} from @param {number} to */
const rescale = (value, [low, high], from, to) =>
  from + ((to - from) * (value - low)) / (high - low);

/**
 * @param {import("./canvas.js").Pen} pen
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {number[]} box
 */
function drawBounds(pen, xs, ys, [left, top, right, bottom]) {
  const brief = (/** @type {number} */ value) =>
    Math.abs(value) >= 1e4 ? `${precise(value / 1000)}k` : precise(value);
  Object.assign(pen, {
    font: font(9.5),
    fillStyle: colour("quiet"),
    textBaseline: "middle",
    textAlign: "right",
  });
  pen.fillText(brief(ys[1]), left - 7, top);
  pen.fillText(brief(ys[0]), left - 7, bottom);
  pen.fillText(brief(xs[1]), right, bottom + 10);
  pen.textAlign = "left";
  pen.fillText(brief(xs[0]), left, bottom + 10);
}

/**
 * How a curve's values lie on a canvas, so that all its points are in sight.
 * @param {HTMLCanvasElement} canvas @param {Point[]} points
 */
export function frameFor(canvas, points) {
  const [xs, ys] = [spanOf(points.map(({ x }) => x)), spanOf(points.map(({ y }) => y))];
  const [left, top] = [MARGIN.left, MARGIN.top];
  const [right, bottom] = [canvas.clientWidth - MARGIN.right, canvas.clientHeight - MARGIN.bottom];
  return {
    xs,
    ys,
    box: [left, top, right, bottom],
    /** @param {{x: number, y: number}} point */
    toPixel: ({ x, y }) => [rescale(x, xs, left, right), rescale(y, ys, bottom, top)],
    /** @param {number[]} pixel */
    toPoint: ([x, y]) => ({
      x: rescale(x, [left, right], xs[0], xs[1]),
      y: rescale(y, [bottom, top], ys[0], ys[1]),
    }),
  };
}

/** @param {HTMLCanvasElement} canvas @param {Thing} curve */
export function plot(canvas, curve, frame = frameFor(canvas, pointsOf(curve))) {
  const points = pointsOf(curve);
  const { xs, ys } = frame;
  const [left, top, right, bottom] = frame.box;
  const pixelAt = (/** @type {number} */ x) => frame.toPixel({ x, y: valueAt(points, x) });
  const line = Array.from({ length: 121 }, (_, i) => pixelAt(rescale(i, [0, 120], xs[0], xs[1])));
  const pen = freshPen(canvas, canvas.clientWidth, canvas.clientHeight);
  trace(pen, [[left, bottom], ...line, [right, bottom]]);
  fill(pen, colour("param", 0.13));
  trace(pen, line);
  stroke(pen, colour("param"), 1.5);
  drawBounds(pen, xs, ys, [left, top, right, bottom]);
  const now = inputNow(curve);
  if (now !== undefined) {
    circle(pen, pixelAt(clamp(now, xs[0], xs[1])), 3.5);
    fill(pen, colour("listener"));
  }
  return pen;
}

/** @param {Thing} curve */
function curveFigure(curve) {
  const [canvas, note] = [make("canvas"), make("span", { className: "note" })];
  const caption = make("figcaption", {}, make("button", { className: "name" }, curve.name), note);
  let [width, drawnFor] = [0, ""];
  new ResizeObserver(() => void (width = canvas.clientWidth)).observe(canvas);
  function update() {
    const inputs = JSON.stringify([curve.values, inputNow(curve), width]);
    if (inputs === drawnFor || !curve.values.points?.length) return;
    drawnFor = inputs;
    setText(note, `${curve.text("input")} → ${curve.text("output")}`);
    plot(canvas, curve);
  }
  return {
    element: make("figure", { title: "Edit it", onclick: () => select(curve) }, caption, canvas),
    update,
  };
}

export const curveSection = () =>
  makeSection({
    title: "Curves",
    className: "plots",
    most: PLOTS_MAX,
    items: () => allOf("curve"),
    nameOf: ({ name }) => name,
    create: curveFigure,
  });
