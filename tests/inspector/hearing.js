// hearing.js URL SCENE: presses Listen, and measures what the page plays of the emitter `tone`: a sine of
// 1 kHz, at a quarter of full scale, to the left of main and to the right of the output `behind`.
import { appendFileSync } from "node:fs";
import { assertNear, ctl, eventually, useInspector } from "./browser.js";

/** @typedef {import("./browser.js").Person} Person */
/** @typedef {{ears: AnalyserNode[], context: BaseAudioContext}} Tap */

const FRAMES = 4800;
const [url, scene] = process.argv.slice(2);

/** Whatever is connected to the loudspeakers is then connected to two analysers too. */
function tapTheSpeakers() {
  const { connect } = AudioNode.prototype;
  /** @this {AudioNode} @param {any} target */
  function connectAndTap(target) {
    if (target instanceof AudioDestinationNode) {
      const splitter = new ChannelSplitterNode(this.context);
      const ears = [0, 1].map(() => new AnalyserNode(this.context, { fftSize: 8192 }));
      Reflect.apply(connect, this, [splitter]);
      ears.forEach((ear, side) => Reflect.apply(connect, splitter, [ear, side]));
      Object.assign(globalThis, { tap: { ears, context: this.context } });
    }
    return Reflect.apply(connect, this, [target]);
  }
  AudioNode.prototype.connect = connectAndTap;
}

/** The amplitude of 1 kHz in each ear, and that of all else. @param {Person} person */
async function measure({ page }) {
  const ears = await page.evaluate((frames) => {
    return /** @type {Tap} */ (Reflect.get(globalThis, "tap")).ears.map((ear) => {
      const samples = new Float32Array(ear.fftSize);
      ear.getFloatTimeDomainData(samples);
      return [...samples.slice(-frames)];
    });
  }, FRAMES);
  return ears.map((samples) => {
    const phase = (/** @type {number} */ frame) => (2 * Math.PI * 1000 * frame) / 48000;
    const parts = [Math.cos, Math.sin].map((wave) =>
      samples.reduce((sum, sample, frame) => sum + sample * wave(phase(frame)), 0),
    );
    const tone = (2 * Math.hypot(...parts)) / FRAMES;
    const whole = (2 * samples.reduce((sum, sample) => sum + sample * sample, 0)) / FRAMES;
    return { tone, rest: Math.sqrt(Math.abs(whole - tone * tone)) };
  });
}

/** Five pieces or more join without a seam in this time. @param {Person} person @param {number[]} tones */
const hears = (person, tones) =>
  eventually(async () => {
    const ears = await measure(person);
    const [heard, rest] = [ears.map((it) => it.tone), ears.map((it) => it.rest)];
    assertNear("the tone", heard, tones, 0.001);
    assertNear("all but the tone", rest, [0, 0], 0.0005);
  });

/** @param {Person} person */
async function hearTheTone(person) {
  await person.sees("#link", "no JACK");
  await person.page.evaluate(tapTheSpeakers);
  await person.press("Listen");
  await hears(person, [0.25, 0]);
  await person.press("tone", "#loudest");
  await person.sees("#selection .verdict", /^audible/);
}

/**
 * No test, but a measurement: from a message to the change in what the page plays, to which the
 * loudspeakers add their own delay.
 * @param {Person} person
 */
async function timeIt({ page }) {
  const times = await page.evaluate(async () => {
    const [ear] = /** @type {Tap} */ (Reflect.get(globalThis, "tap")).ears;
    const samples = new Float32Array(ear.fftSize);
    const headers = { "Content-Type": "application/json" };
    const all = [];
    for (let count = 1; count <= 200; count++) {
      const [mute, began] = [count % 2, performance.now()];
      const body = JSON.stringify([["/bus/master/mute", mute]]);
      fetch("/inspector/exchange", { method: "POST", headers, body });
      do {
        await new Promise((resolve) => setTimeout(resolve, 2));
        ear.getFloatTimeDomainData(samples);
      } while (Math.max(...samples.slice(-48)) < 0.125 !== Boolean(mute));
      all.push(Math.round(performance.now() - began));
    }
    return all.sort((a, b) => a - b);
  });
  console.log(
    `heard after ${times[20]}, ${times[100]} and ${times[180]} ms: 10%, 50% and 90% of 200`,
  );
}

/** @param {Person} person */
async function hearItInTheBackground(person) {
  await person.hideTab();
  ctl("send", "/emitter/tone/gain", 0.5);
  await hears(person, [0.125, 0]);
  await person.hideTab(false);
}

/** The stream ends, and the next has two speakers on the left that share the tone.
 * @param {Person} person */
async function hearAnotherLayout(person) {
  appendFileSync(scene, "[output]\nlayout = quad\n");
  ctl("send", "/server/reload");
  ctl("send", "/emitter/tone/gain", 0.8);
  await hears(person, [0.2, 0]);
}

/** @param {Person} person */
async function hearAnotherOutput(person) {
  await person.page.locator("#output").selectOption("behind");
  await hears(person, [0, 0.2]);
  await person.press("Listening");
  await hears(person, [0, 0]);
}

await useInspector(url, [
  hearTheTone,
  ...(process.env.MEASURE ? [timeIt] : []),
  hearItInTheBackground,
  hearAnotherLayout,
  hearAnotherOutput,
]);
