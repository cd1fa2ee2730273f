// The geometry, cut at the height of the tracer's rays. A cut is work for the server, so one is
// asked for only when it may have changed, and until it comes the old one is marked as stale.

import { allOf, state, thing } from "./model.js";
import { exchange } from "./server.js";
import { ears, heightOf, metre } from "./space.js";

/** In a flood of messages the page sees only some, and may miss one that adds triangles. */
const RECHECK_MS = 10000;
const REST_MS_MAX = 1000;
const STEP_METRES = 0.25;

let last = { inputs: "", endedAt: 0, tookMs: 0 };

function cutHeight() {
  const places = [ears().numbers("position"), thing("tracer").numbers("start_offset")];
  const step = STEP_METRES * metre();
  // Half way up a step, so as never to lie in the plane of a floor.
  return (Math.floor((heightOf(places[0]) + heightOf(places[1])) / step) + 0.5) * step;
}

function describeInputs() {
  const meshes = allOf("geometry").map(({ name, values }) => [
    name,
    values.position,
    values.rotation,
    values.enabled,
    values.box,
  ]);
  return JSON.stringify([state.edition, state.geometryNews, cutHeight(), meshes]);
}

export async function pollOutline() {
  const [inputs, askedAt] = [describeInputs(), performance.now()];
  const hasChanged = inputs !== last.inputs;
  state.isOutlineStale = hasChanged && last.tookMs > REST_MS_MAX / 2;
  const restMs = hasChanged ? Math.min(last.tookMs, REST_MS_MAX) : RECHECK_MS + 20 * last.tookMs;
  if (askedAt - last.endedAt < restMs) return [];
  const replies = allOf("geometry").length
    ? await exchange([["/tracer/outline", cutHeight()]])
    : [];
  state.outline = replies.map(([, name, ...ends]) => ({
    name: String(name),
    from: ends.slice(0, 3).map(Number),
    to: ends.slice(3).map(Number),
  }));
  state.isOutlineStale = false;
  last = { inputs, endedAt: performance.now(), tookMs: performance.now() - askedAt };
  return replies;
}
