// pictures.js URL: poses the scene that $ONLY names, and saves the page's picture in docs/.
import { ctl, useInspector } from "./browser.js";

/** @typedef {import("./browser.js").Person} Person */

const SETTLING_MS = 3000; // for the meters, and the rooms' rays

/** @param {Person} person @param {string} name @param {number[][]} corners of what to show */
async function lookAt(person, name, corners) {
  await person.call("model", "select", { kind: "emitter", name });
  await person.sees("#selection", "way round");
  await person.call("camera", "fit", corners);
  await person.page.waitForTimeout(SETTLING_MS);
}

/** @param {Person} person */
async function inn(person) {
  await person.press("Rays");
  await person.press("Speakers");
  await lookAt(person, "band", [
    [-12, -5],
    [12, 5],
  ]);
  const log = await person.boxOf(person.page.locator("#log"));
  const clip = { x: 0, y: 0, width: 1440, height: log.y };
  await person.page.screenshot({ path: "docs/overview.png", clip });
}

/** @param {Person} person */
async function house(person) {
  ctl("send", "/geometry/door/rotation", -100);
  ctl("send", "/listener/teleport", 2.5, 1.7, 2);
  ctl("send", "/bus/world/db", -2);
  await person.page.locator("#command").fill("/emitter/radio/max_distnce 20");
  await person.page.keyboard.press("Enter");
  await lookAt(person, "radio", [
    [-5, -4],
    [5, 8],
  ]);
  await person.page.screenshot({ path: "docs/inspector.png" });
}

await useInspector(process.argv[2], [inn, house], {
  viewport: { width: 1440, height: 780 },
  deviceScaleFactor: 1.25,
});
