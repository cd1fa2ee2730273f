// The tracer's rays, coloured by what they found. Old ones fade over the chosen lifetime.

import { toScreen } from "./camera.js";
import { circle, colour, fill, stroke, trace } from "./canvas.js";
import { find } from "./dom.js";
import { toGround } from "./space.js";

/** @typedef {{from: number[], to: number[], finding: string, seenAt: number}} Ray */

const KEPT_MAX = 2048;
const lifetime = find("lifetime", HTMLSelectElement);

/** By their ends, so that one which stands still is kept once. @type {Map<string, Ray>} */
const rays = new Map();
let newest = 0;

export const hasRays = () => rays.size > 0;

/** @param {Ray} ray 1 while it is current, and 0 or less once its time is up */
const lifeLeft = (ray) =>
  ray.seenAt === newest ? 1 : 1 - (newest - ray.seenAt) / (1000 * Number(lifetime.value));

/** @param {import("./server.js").Message[]} replies INDEX RAY X Y Z X Y Z HIT NAME */
export function noteRays(replies) {
  newest = performance.now();
  const upward = new Map(
    replies.filter((reply) => reply[2] === "vertical").map((reply) => [reply[1], reply[9]]),
  );
  for (const [, index, which, ...rest] of replies) {
    if (which !== "horizontal") continue;
    const [from, to] = [rest.slice(0, 3), rest.slice(3, 6)].map((point) => point.map(Number));
    const above = upward.get(index) ? "roofed" : "unroofed";
    const finding = upward.has(index) ? above : rest[6] ? "near" : "missed";
    rays.delete(`${from} ${to}`);
    rays.set(`${from} ${to}`, { from, to, finding, seenAt: newest });
  }
  for (const [key, ray] of rays) if (lifeLeft(ray) <= 0 || rays.size > KEPT_MAX) rays.delete(key);
}

/** @param {import("./canvas.js").Pen} pen */
export function drawRays(pen) {
  for (const ray of rays.values()) {
    const ends = [ray.from, ray.to].map((point) => toScreen(toGround(point)));
    const strength = ray.seenAt === newest ? 1 : 0.35 * lifeLeft(ray);
    trace(pen, ends);
    stroke(pen, colour(ray.finding, 0.6 * strength));
    if (ray.finding === "missed") continue;
    circle(pen, ends[1], 3);
    fill(pen, colour(ray.finding, strength));
  }
}
