// The selected curve, with points that can be dragged, added, removed and given a shape.

import { circle, colour, fill, stroke } from "./canvas.js";
import { frameFor, plot, pointsOf, SHAPES, valueAt } from "./curves.js";
import { make } from "./dom.js";
import { set, undo } from "./edits.js";
import { changed } from "./model.js";
import { distance } from "./space.js";
import { clamp, roundTo, stepFor } from "./units.js";
import { makeMark } from "./widgets.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {import("./curves.js").Point} Point */

const REACH_PIXELS = 24;
const CLICK_PIXELS = 4;
/** What a scene allows each output. @type {Record<string, number[] | undefined>} */
const RANGES = {
  db: [-96, 6],
  pitch: [-12, 12],
  lowpass: [10, 20000],
  highpass: [10, 20000],
  rate: [0, 8],
};

/** @param {Thing} curve @param {Point[]} points */
const setPoints = (curve, points, gesture = {}) =>
  set(
    curve,
    "points",
    points.flatMap(({ x, y, shape }) => [x, y, shape]),
    gesture,
  );

/**
 * A point keeps between its neighbours, and within its output's range.
 * @param {Thing} curve @param {number} index @param {{x: number, y: number}} to
 * @param {ReturnType<typeof frameFor>} frame
 */
function withPointAt(curve, index, to, { xs, ys }) {
  const points = pointsOf(curve);
  const [low, high] = RANGES[curve.text("output")] ?? [0, 1];
  const [before, after] = [points[index - 1]?.x ?? -Infinity, points[index + 1]?.x ?? Infinity];
  points[index].x = clamp(roundTo(to.x, stepFor(xs[1] - xs[0])), before, after);
  points[index].y = clamp(roundTo(to.y, stepFor(ys[1] - ys[0])), low, high);
  return points;
}

/** The new one is half way to the next. @param {Point[]} points @param {number} index */
function withPointAfter(points, index) {
  const { x, shape } = points[index];
  const middle = Number(((x + (points[index + 1]?.x ?? x + 2)) / 2).toPrecision(6));
  const y = Number(valueAt(points, middle).toPrecision(6));
  return [...points.slice(0, index + 1), { x: middle, y, shape }, ...points.slice(index + 1)];
}

/** @param {Thing} curve @param {{index: number}} chosen */
function makeTools(curve, chosen) {
  const shape = make("select", { ariaLabel: "Shape to the next point" });
  const [adder, remover] = ["Add point", "Remove point"].map((text) => make("button", {}, text));
  const mark = makeMark(curve, "points");
  shape.append(...Object.keys(SHAPES).map((name) => make("option", {}, name)));
  shape.onchange = () =>
    setPoints(
      curve,
      pointsOf(curve).map((it, i) => (i === chosen.index ? { ...it, shape: shape.value } : it)),
    );
  adder.onclick = () => setPoints(curve, withPointAfter(pointsOf(curve), chosen.index++));
  remover.onclick = () =>
    setPoints(
      curve,
      pointsOf(curve).filter((_, i) => i !== chosen.index),
    );
  /** @param {Point[]} points */
  function update(points) {
    if (shape.value !== points[chosen.index].shape) shape.value = points[chosen.index].shape;
    remover.disabled = points.length < 2;
    mark.update();
  }
  return {
    element: make("div", { className: "chips" }, shape, adder, remover, mark.element),
    update,
  };
}

/** @param {Thing} curve */
export function curveEditor(curve) {
  if (curve.kind !== "curve") return { elements: [], update() {} };
  const canvas = make("canvas", { className: "curve-editor", ariaLabel: `${curve.name} points` });
  const chosen = { index: 0 };
  const tools = makeTools(curve, chosen);
  /** The scale stands still while a point is held. @type {ReturnType<typeof frameFor> | null} */
  let heldFrame = null;

  canvas.onpointerdown = (press) => {
    const [frame, start, gesture] = [
      frameFor(canvas, pointsOf(curve)),
      [press.offsetX, press.offsetY],
      {},
    ];
    const pixels = pointsOf(curve).map(frame.toPixel);
    const away = pixels.map((pixel) => distance(pixel, start));
    if (press.button || !press.isPrimary || Math.min(...away) > REACH_PIXELS) return;
    chosen.index = away.indexOf(Math.min(...away));
    const [x, y] = pixels[chosen.index];
    let hasMoved = false;
    heldFrame = frame;
    canvas.setPointerCapture(press.pointerId);
    canvas.onpointermove = ({ isPrimary, offsetX, offsetY }) => {
      hasMoved ||= isPrimary && distance([offsetX, offsetY], start) > CLICK_PIXELS;
      const to = frame.toPoint([x + offsetX - start[0], y + offsetY - start[1]]);
      if (hasMoved && isPrimary)
        setPoints(curve, withPointAt(curve, chosen.index, to, frame), gesture);
    };
    canvas.onpointerup = canvas.onpointercancel = ({ type }) => {
      if (type === "pointercancel") undo(gesture);
      heldFrame = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
    };
    changed();
  };

  function update() {
    const points = pointsOf(curve);
    if (points.length === 0) return;
    chosen.index = Math.min(chosen.index, points.length - 1);
    const frame = heldFrame ?? frameFor(canvas, points);
    const pen = plot(canvas, curve, frame);
    points.forEach((point, index) => {
      circle(pen, frame.toPixel(point), 5);
      fill(pen, colour(index === chosen.index ? "param" : "ground"));
      stroke(pen, colour("param"), 1.5);
    });
    tools.update(points);
  }
  return { elements: [canvas, tools.element], update };
}
