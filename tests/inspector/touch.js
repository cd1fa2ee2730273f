// touch.js URL SCRATCH: a tablet, in studio.sh's scene.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { assertNear, ctl, eventually, numbersAt, serverHas, useInspector } from "./browser.js";

/** @typedef {import("./browser.js").Person} Person */

const FINGER_PIXELS = 44;
const [url, scratch] = process.argv.slice(2);

/** Each step is where all the fingers then are. @param {Person} person @param {number[][][]} steps */
async function touch({ page }, ...steps) {
  const browser = await page.context().newCDPSession(page);
  let count = 0;
  for (const fingers of [...steps, []]) {
    const type = fingers.length > count ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    count = fingers.length;
  }
  await browser.detach();
}

/** @param {number[]} pixel @param {number} right @param {number} down */
const beside = ([x, y], right, down = 0) => [x + right, y + down];

/** @param {Person} person */
async function pixelsInAMetre(person) {
  return ((await person.pixelOf([100, 0]))[0] - (await person.pixelOf([0, 0]))[0]) / 100;
}

/** @param {Person} person */
async function haveRoomForAFinger({ page }) {
  await page.locator("#effects .name").tap();
  await page.locator("#selection .property").first().waitFor();
  const small = await page
    .locator("button, select, summary, .fader, input:not([type=range])")
    .evaluateAll(
      (all, least) =>
        all
          .map((it) => ({ html: it.outerHTML, ...it.getBoundingClientRect().toJSON() }))
          .filter(({ width, height }) => width > 0 && Math.min(width, height) < least - 0.5),
      FINGER_PIXELS,
    );
  assert.deepEqual(small, []);
}

/** @param {Person} person */
async function dragWithAFinger(person) {
  const [from, metre] = [beside(await person.pixelOf([12, -8]), 15), await pixelsInAMetre(person)];
  await touch(person, [from], [beside(from, -20)], [beside(from, -3 * metre)]);
  await serverHas("/emitter/far/position", [9, 0, 8], 0.1);
}

/** @param {Person} person */
async function pinchAndMoveNothing(person) {
  const [torch, before] = [await person.pixelOf([-4, 0]), await pixelsInAMetre(person)];
  const [slid, other] = [beside(torch, -30), beside(torch, 70)];
  // The first finger has begun to drag a sound when the second lands.
  await touch(person, [torch], [slid], [slid, other], [beside(slid, -25), beside(other, 25)]);
  await eventually(async () =>
    assertNear("the zoom", [(await pixelsInAMetre(person)) / before], [1.5], 0.02),
  );
  await person.awaitEdits();
  assertNear("the torch", numbersAt("/emitter/torch/position"), [-4, 0, 0]);
  assertNear("the ember", numbersAt("/emitter/ember/position"), [-4, 0, 0.1]);
  assertNear("the listener", numbersAt("/listener/position"), [0, 0, 0]);
}

/** @param {Person} person */
async function scrollPastAFader(person) {
  const { x, y, width, height } = await person.boxOf(person.fader("music db"));
  const start = [x + width / 4, y + height / 2];
  await touch(person, [start]);
  await touch(person, [start], [beside(start, 18)], [beside(start, width / 4)]);
  await serverHas("/bus/music/db", [-6 + 72 / 4], 0.2);
  await person.button("Revert music db").tap();
  await serverHas("/bus/music/db", [-6]);
  await touch(person, [start], [beside(start, 4, -30)], [beside(start, 25, -120)]);
  await eventually(async () =>
    assert.ok(await person.page.locator("#mixer").evaluate((it) => it.scrollTop > 0)),
  );
  await person.awaitEdits();
  assertNear("the bus after scrolling", numbersAt("/bus/music/db"), [-6]);
}

/** The tone is a sine at a quarter of full scale, which two speakers share. @param {Person} person */
async function auditionAndPlace(person) {
  const recording = join(scratch, "audition.wav");
  await person.page.locator("#filter").fill("tone");
  await person.button("tone").tap();
  await eventually(() => {
    execFileSync("record", [recording, "0.3", "earfield:out_1"]);
    const samples = execFileSync("sox", ["-V1", recording, "-t", "f32", "-"]);
    const left = new Float32Array(Uint8Array.from(samples).buffer);
    const phase = (/** @type {number} */ frame) => (2 * Math.PI * 1000 * frame) / 48000;
    const parts = [Math.cos, Math.sin].map((wave) =>
      left.reduce((sum, sample, frame) => sum + sample * wave(phase(frame)), 0),
    );
    const amplitude = (2 * Math.hypot(...parts)) / left.length;
    assertNear("the tone at JACK's port", [amplitude], [0.25 / Math.SQRT2], 0.002);
  });
  await person.button("Stop", "#library").tap();
  await eventually(() => assert.equal(ctl("get", "/emitter/inspector/state"), "stopped"));

  await person.button("Place tone").tap();
  await person.page.locator("#filter").fill("");
  await touch(person, [await person.pixelOf([1, 3])]);
  await serverHas("/emitter/inspector-1/position", [1, 0, -3], 0.1);
}

await useInspector(
  url,
  [haveRoomForAFinger, dragWithAFinger, pinchAndMoveNothing, auditionAndPlace, scrollPastAFader],
  { viewport: { width: 1180, height: 820 }, hasTouch: true, isMobile: true },
);
