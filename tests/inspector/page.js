// page.js URL SCENE: uses the inspector as a person would, and asks the server what came of it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { setTimeout as rest } from "node:timers/promises";
import { drag, launch, pixelOf } from "./browser.js";

const PATIENCE_MS = 60000;
const [url, scene] = process.argv.slice(2);
const markup = String(process.env.MARKUP);

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
page.setDefaultTimeout(PATIENCE_MS);
/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(String(error.stack)));
// Requests do fail while the server restarts.
page.on(
  "console",
  (line) =>
    line.type() === "error" && !/status of 502/.test(line.text()) && faults.push(line.text()),
);

/** @param {string[]} words */
const ctl = (...words) => execFileSync("earfieldctl", words, { encoding: "utf8" }).trim();

/** @param {string} selector @param {string | RegExp} hasText */
const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @param {string} name */
const press = (name) => page.getByRole("button", { name, exact: true }).first().click();

/** @param {string} address @param {number[]} expected @param {number} [tolerance] */
async function serverHas(address, expected, tolerance = 0) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await rest(30)) {
    const values = ctl("get", address).split(" ").map(Number);
    if (expected.every((value, i) => Math.abs(values[i] - value) <= tolerance)) return;
    assert.ok(Date.now() < deadline, `${address} is ${values}, not ${expected}`);
  }
}

/** @param {number} metre */
async function walkIntoTheCave(metre) {
  await shows('[aria-label="cave level"]', "0.00");
  await shows("#whereabouts", "0.00, 0.00, 0.00");
  await press("Fit");
  const [from, to] = [await pixelOf(page, [0, 0]), await pixelOf(page, [6 * metre, 8 * metre])];
  assert.ok(to[0] > from[0] && to[1] < from[1], "right and forward are right and up on the map");
  await drag(page, [0, 0], [6 * metre, 8 * metre]);
  await shows('[aria-label="cave level"]', "1.00");
  await serverHas("/ambience/cave/level", [1]);
}

async function explainAndMoveAnEmitter() {
  await page.mouse.click(...(await pixelOf(page, [-4, 0])));
  await shows("#selection h3", "torch");
  await shows("#selection .row", /distance−12\.0 dB/);
  await drag(page, [-4, 0], [-2, 3]);
  await serverHas("/emitter/torch/position", [-2, 0, -3], 0.2);
  await press("world mute");
  await shows("#selection .verdict", "silent: bus world");
  await press("kill");
  await shows("#selection .verdict", "silent: stopped");
}

async function useTheControls() {
  await press("storm");
  await serverHas("/param/rain", [7]);
  await page.getByRole("slider", { name: "rain value" }).fill("2.5");
  await serverHas("/param/rain", [2.5]);
  await press("deep/down/drip");
  await shows("#lines li", "/emitter/inspector/spawndeep/down/drip");
}

async function showMarkupAsText() {
  await page.locator("#loudest").getByRole("button", { name: markup }).click();
  await shows("#selection h3", markup);
  await shows("#parameters .name", markup);
  await page.locator("#command").fill(`/play "${markup}"`);
  await page.keyboard.press("Enter");
  await shows("#lines .refusal", markup);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
}

async function followAReload() {
  appendFileSync(scene, "[bus music]\n");
  await press("Reload");
  await shows("#buses .name", "music");
}

try {
  await page.goto(url);
  await shows("#loudest .name", "torch");
  await shows("#whereabouts", "opengl");
  await shows("#quiet button", "ember"); // so the emitters have been counted
  await press("Fit");
  await explainAndMoveAnEmitter();
  await walkIntoTheCave(1);
  await showMarkupAsText();
  await useTheControls();
  await followAReload();
  for (const [axes, metre] of Object.entries({ unity: 1, blender: 1, unreal: 100 })) {
    console.log(axes);
    await shows("#whereabouts", axes);
    await shows("#lines li", "the server has restarted");
    await walkIntoTheCave(metre);
  }
} finally {
  await browser.close();
  assert.deepEqual(faults, []);
}
