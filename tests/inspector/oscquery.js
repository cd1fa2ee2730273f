// oscquery.js URL OSC_PORT: an independent client reads the tree. It is given the address, and
// discovers nothing.
import assert from "node:assert/strict";
import { DiscoveredService, OSCQAccess } from "oscquery";

const url = new URL(process.argv[2]);
process.env.no_proxy = url.hostname;
const service = new DiscoveredService(url.hostname, Number(url.port));
await service.update();

/** @param {string} path */
function method(path) {
  const node = service.resolvePath(path);
  assert.ok(node, `the tree lacks ${path}`);
  return node.serialize();
}

assert.equal(service.hostInfo.oscPort, Number(process.argv[3]));
assert.equal(service.hostInfo.oscTransport, "UDP");
assert.equal(service.hostInfo.extensions?.VALUE, true);

assert.equal(method("/emitter/torch/position").TYPE, "fff");
assert.deepEqual(method("/emitter/torch/position").VALUE, [-4, 0, 0]);
assert.deepEqual(method("/emitter/torch/level").VALUE, [0.25]);
assert.equal(method("/emitter/torch/level").ACCESS, OSCQAccess.READONLY);
assert.equal(method("/emitter/torch/stop").ACCESS, OSCQAccess.WRITEONLY);
assert.equal(method("/cue/storm").ACCESS, OSCQAccess.WRITEONLY);
assert.equal(method("/param/rain").ACCESS, OSCQAccess.READWRITE);
assert.deepEqual(method("/sound/deep/down/drip/rolloff").VALUE, ["inverse"]);

/** @param {string} path */
const rangeOf = (path) => JSON.parse(JSON.stringify(method(path).RANGE));
assert.deepEqual(rangeOf("/param/rain"), [{ MIN: 0, MAX: 10 }]);
assert.deepEqual(rangeOf("/emitter/torch/pitch"), [{ MIN: -48, MAX: 24 }]);
assert.deepEqual(rangeOf("/emitter/torch/rolloff"), [{ VALS: ["inverse", "linear", "none"] }]);
assert.equal(service.resolvePath("/sound/hum/file"), null);
