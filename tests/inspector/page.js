// page.js URL SCENE: uses the inspector as a person would, and asks the server what came of it.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { eventually, serverHas, useInspector } from "./browser.js";

/** @typedef {import("./browser.js").Person} Person */

const [url, scene] = process.argv.slice(2);
const markup = String(process.env.MARKUP);

/** @param {Person} person */
async function walkIntoTheCave(person, metre = 1) {
  await person.sees('[aria-label="cave level"]', "0.00");
  await person.sees("#whereabouts", "0.00, 0.00, 0.00");
  await person.awaitPage();
  const [from, to] = [await person.pixelOf([0, 0]), await person.pixelOf([6 * metre, 8 * metre])];
  assert.ok(to[0] > from[0] && to[1] < from[1], "right and forward are right and up on the map");
  await person.drag([0, 0], [6 * metre, 8 * metre]);
  await person.sees('[aria-label="cave level"]', "1.00");
  await serverHas("/ambience/cave/level", [1]);
}

/** @param {Person} person */
async function explainAndMoveAnEmitter(person) {
  await person.sees("#quiet button", "ember");
  await person.click([-4, 0]);
  await person.sees("#selection h3", "torch");
  await person.sees("#selection .row", /distance−12\.0 dB/);
  await person.drag([-4, 0], [-2, 3]);
  await serverHas("/emitter/torch/position", [-2, 0, -3], 0.2);
  await person.press("world mute");
  await person.sees("#selection .verdict", "silent: bus world");
  await person.press("kill");
  await person.sees("#selection .verdict", "silent: stopped");
}

/** @param {Person} person */
async function useTheControls(person) {
  await person.press("storm");
  await serverHas("/param/rain", [7]);
  await person.page.getByRole("slider", { name: "rain value" }).fill("2.5");
  await serverHas("/param/rain", [2.5]);
  await person.press("deep/down/drip");
  await person.sees("#lines li", "/emitter/inspector/spawndeep/down/drip");
}

/** @param {Person} person */
async function showMarkupAsText(person) {
  await person.press(markup, "#loudest");
  await person.sees("#selection h3", markup);
  await person.sees("#parameters .name", markup);
  await person.page.locator("#command").fill(`/play "${markup}"`);
  await person.page.keyboard.press("Enter");
  await person.sees("#lines .refusal", markup);
  await person.sees("#answer .refusal", markup);
  assert.equal(await person.page.locator('img[src="x"]').count(), 0);
}

/** @param {Person} person */
async function followAReload(person) {
  appendFileSync(scene, "[bus music]\n");
  await person.press("Reload");
  await person.sees("#buses .name", "music");
}

/** A box of 10 by 4 by 8 m that absorbs 0.15 rings for a second. @param {Person} person */
async function showTheDecay(person) {
  for (const command of ["/geometry/hall/box 6 0 -8 10 4 8", "/acoustics/enabled yes"]) {
    await person.page.locator("#command").fill(command);
    await person.page.keyboard.press("Enter");
  }
  await person.sees("#counters div", /decay1\.[01] 1\.[01] 0\.[89] s/);
}

/** The smallest of all is drawn only once it is selected. @param {Person} person */
async function drawTheLargestOfManyZones(person) {
  const spawns = Array.from({ length: 250 }, (_, i) => [
    `/ambience/z${i}/spawn`,
    "hum",
    "sphere",
    -3,
    0,
    3,
    0.5 + i / 500,
    "weight",
    0,
  ]);
  await person.call("server", "exchange", spawns);
  const drawn = () =>
    person.page.evaluate(async (path) => {
      const { shownShapes } = await import(path);
      return shownShapes().map((/** @type {any} */ it) => it.thing.name);
    }, "/inspector/zones.js");
  await person.call("camera", "fit", [[-3, -3]]);
  await eventually(async () => assert.equal((await drawn()).length, 200));
  await eventually(async () => assert.ok((await drawn()).includes("z249")));
  assert.ok(!(await drawn()).includes("z0"));
  await person.call("model", "select", { kind: "ambience", name: "z0" });
  assert.ok((await drawn()).includes("z0"));
  await person.call("model", "select", null);
}

/** The map has been used, and must find the scene again by itself. @param {Person} person */
async function followRestartsInOtherAxes(person) {
  for (const [axes, metre] of Object.entries({ unity: 1, unreal: 100, blender: 1 })) {
    console.log(axes);
    await person.sees("#whereabouts", axes);
    await person.sees("#lines li", "the server has restarted");
    await walkIntoTheCave(person, metre);
  }
}

await useInspector(url, [
  explainAndMoveAnEmitter,
  walkIntoTheCave,
  showMarkupAsText,
  useTheControls,
  followAReload,
  showTheDecay,
  drawTheLargestOfManyZones,
  followRestartsInOtherAxes,
]);
