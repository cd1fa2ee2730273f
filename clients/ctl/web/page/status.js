// The header: the link to the server, its load and counters, and what acts on all of it.

import { colour, fill, freshPen, stroke, trace } from "./canvas.js";
import { find, make, setText } from "./dom.js";
import { send } from "./edits.js";
import { logNote } from "./log.js";
import { changed, onChange, state, thing } from "./model.js";

const COUNTS = ["voices", "virtual"];
/** A narrow window shows these only once they have happened. */
const RARE_FAULTS = ["shed", "dropped", "starved"];
const FAULTS = ["xruns", ...RARE_FAULTS, "errors"];
const HISTORY = { length: 72, height: 22, stepMs: 500 };
const HIGH_LOAD = 0.7;

const status = thing("status");

function showLink() {
  const link = find("link", HTMLElement);
  const [rate, period] = [status.number("rate"), status.number("period")];
  const problem = state.trouble ? "no server; waiting for it" : rate && !period ? "no JACK" : "";
  const format = `${rate / 1000} kHz · ${period} frames · ${thing("output").text("layout")}`;
  setText(link, problem || (rate ? format : "connecting"));
  link.title = state.trouble;
  link.classList.toggle("bad", Boolean(problem));
  document.body.classList.toggle("lost", Boolean(state.trouble));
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
  const output = thing("output");
  /** @param {string} key */
  const metered = (key) =>
    (output.number("meter") ? output.numbers(key) : []).map((db) => db.toFixed(1)).join(" ");
  addReading("LUFS", "Momentary, short-term and integrated loudness", () => metered("loudness"));
  addReading("dBTP", "The highest true peak", () => metered("true_peak"));
  addReading("limiter", "Its gain reduction", () =>
    output.number("reduction") >= 0.05 ? `${output.number("reduction").toFixed(1)} dB` : "",
  );
}

function startLoadHistory() {
  const loads = new Array(HISTORY.length).fill(0);
  setInterval(() => {
    const load = status.number("load");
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

function watchForRestarts() {
  let known = 0;
  onChange(() => {
    if (known && known !== status.number("boot_id")) logNote("the server has restarted");
    known = status.number("boot_id");
  });
}

function startFilter() {
  const filter = find("filter", HTMLInputElement);
  filter.oninput = () => {
    state.filter = filter.value.trim().toLowerCase();
    changed();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    filter.select();
  });
}

export function startStatus() {
  for (const key of [...COUNTS, ...FAULTS])
    addCounter(key, () => status.number(key).toLocaleString("en"), FAULTS.includes(key));
  addCounter("bar", () => state.beat || "–");
  addOutputReadings();
  for (const verb of ["reload", "reset", "panic"])
    find(verb, HTMLElement).onclick = () => send([`/server/${verb}`]);
  onChange(showLink);
  startLoadHistory();
  watchForRestarts();
  startFilter();
}
