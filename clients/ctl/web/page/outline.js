// The geometry, cut at the height of the tracer's rays. A cut holds up the server's control
// thread, so one is asked for only when it may have changed, and seldom if it is slow.

import { state, thing, things } from "./model.js";
import { exchange } from "./server.js";
import { heightOf, metre } from "./space.js";

/** A reload may change a mesh and nothing else, and no message tells of that. */
const STALE_MS = 10000;
const REST_PER_WORK = 20;
const STEP_METRES = 0.25;

let last = { inputs: "", askedAt: 0, tookMs: 0 };

function cutHeight() {
  const places = [thing("listener").numbers("position"), thing("tracer").numbers("start_offset")];
  const step = STEP_METRES * metre();
  // Half way up a step, so as never to lie in the plane of a floor.
  return (Math.floor((heightOf(places[0]) + heightOf(places[1])) / step) + 0.5) * step;
}

export async function refreshOutline() {
  const meshes = [...things("geometry").values()].map(({ name, values }) => [
    name,
    values.position,
    values.rotation,
    values.enabled,
  ]);
  const height = cutHeight();
  const inputs = JSON.stringify([thing("status").number("boot_id"), height, meshes]);
  const askedAt = performance.now();
  const restMs = REST_PER_WORK * last.tookMs;
  if (askedAt - last.askedAt < (inputs === last.inputs ? STALE_MS + 10 * restMs : restMs))
    return [];
  const replies = meshes.length ? await exchange([["/tracer/outline", height]]) : [];
  state.outline = replies.map((reply) => reply.slice(2).map(Number));
  last = { inputs, askedAt, tookMs: performance.now() - askedAt };
  return replies;
}
