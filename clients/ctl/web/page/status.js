// The header's readings: the link to the server, the choice of output, the load and the counters.

import { colour, fill, freshPen, stroke, trace } from "./canvas.js";
import { find, keyedList, make, setText } from "./dom.js";
import { onChange, shownOutput, state, thing, things } from "./model.js";
import { catchUp } from "./polling.js";

const COUNTS = ["voices", "virtual"];
/** A narrow window shows these only once they have happened. */
const RARE_FAULTS = ["shed", "dropped", "starved"];
const FAULTS = ["xruns", ...RARE_FAULTS, "errors"];
const HISTORY = { length: 72, height: 22, stepMs: 500 };
const HIGH_LOAD = 0.7;
const SILENCE_MS = 1500;

const status = thing("status");

function whyStale() {
  const waitedMs = performance.now() - state.waitingSince;
  if (state.trouble) return "no server; waiting for it";
  return waitedMs > SILENCE_MS ? `no answer for ${Math.floor(waitedMs / 1000)} s` : "";
}

function showLink() {
  const link = find("link", HTMLElement);
  const [rate, period] = [status.number("rate"), status.number("period")];
  const problem = whyStale() || (rate && !period ? "no JACK: press Listen" : "");
  const format = `${rate / 1000} kHz · ${period} frames · ${shownOutput().text("layout")}`;
  setText(link, problem || (state.isCatchingUp ? "catching up" : format));
  link.title = state.trouble;
  link.classList.toggle("bad", Boolean(problem));
  document.body.classList.toggle("stale", Boolean(whyStale()) || state.isCatchingUp);
}

function startOutputChooser() {
  const chooser = find("output", HTMLSelectElement);
  const option = (/** @type {string} */ name) => ({
    element: make("option", { value: name }, name),
  });
  const show = keyedList(chooser, (name) => name, option);
  chooser.onchange = () => {
    state.output = chooser.value;
    catchUp();
  };
  onChange(() => {
    show([...things("output").keys()]);
    chooser.hidden = things("output").size < 2;
    if (chooser.value !== state.output) chooser.value = state.output;
  });
}

/** @param {string} name @param {() => string} read @param {boolean} [isFault] */
function addCounter(name, read, isFault = false) {
  const value = make("dd");
  const className = RARE_FAULTS.includes(name) ? "rare" : "";
  const counter = make("div", { className }, make("dt", {}, name), value);
  find("counters", HTMLElement).append(counter);
  onChange(() => {
    setText(value, read());
    counter.classList.toggle("bad", isFault && read() !== "0");
  });
}

/** @param {string} name @param {string} title @param {() => string} read is empty to hide it */
function addReading(name, title, read) {
  const value = make("dd");
  const reading = make("div", { title, hidden: true }, make("dt", {}, name), value);
  find("counters", HTMLElement).append(reading);
  onChange(() => {
    setText(value, read());
    reading.hidden = !read();
  });
}

function addOutputReadings() {
  /** @param {string} key */
  function metered(key) {
    const readings = shownOutput().number("meter") ? shownOutput().numbers(key) : [];
    return readings.map((db) => db.toFixed(1)).join(" ");
  }
  addReading("LUFS", "Momentary, short-term and integrated loudness", () => metered("loudness"));
  addReading("dBTP", "The highest true peak", () => metered("true_peak"));
  addReading("limiter", "Its gain reduction", () => {
    const db = shownOutput().number("reduction");
    return db >= 0.05 ? `${db.toFixed(1)} dB` : "";
  });
}

function addDecayReading() {
  addReading("decay", "Of the reverb where the listener is, at 250, 1000 and 4000 Hz", () => {
    const seconds = thing("acoustics").numbers("decay");
    if (!thing("acoustics").number("enabled")) return "";
    return seconds.some(Boolean) ? `${seconds.map((each) => each.toFixed(1)).join(" ")} s` : "dry";
  });
}

function startLoadHistory() {
  const loads = new Array(HISTORY.length).fill(0);
  setInterval(() => {
    const load = whyStale() || document.hidden ? 0 : status.number("load");
    loads.shift();
    loads.push(load);
    const { length, height } = HISTORY;
    const pen = freshPen(find("load-history", HTMLCanvasElement), length, height);
    const line = loads.map((each, x) => [x, height - 1 - Math.min(each, 1) * (height - 2)]);
    const paint = load > HIGH_LOAD ? "bad" : "good";
    trace(pen, [[0, height], ...line, [length, height]]);
    fill(pen, colour(paint, 0.25));
    trace(pen, line);
    stroke(pen, colour(paint));
    setText(find("load-now", HTMLElement), `${(100 * load).toFixed(1)}%`);
  }, HISTORY.stepMs);
}

export function startStatus() {
  for (const key of [...COUNTS, ...FAULTS])
    addCounter(key, () => status.number(key).toLocaleString("en"), FAULTS.includes(key));
  addCounter("bar", () => (thing("clock").number("pause") ? "paused" : state.beat || "–"));
  addOutputReadings();
  addDecayReading();
  onChange(showLink);
  startLoadHistory();
  startOutputChooser();
}
