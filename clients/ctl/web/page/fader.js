// A fader that moves by as much as the hand does. It never jumps to where it is touched, so neither
// a stray tap nor scrolling past it changes anything.

import { make } from "./dom.js";
import { revert, set, undo } from "./edits.js";
import { clamp, roundTo } from "./units.js";

/** @typedef {import("./model.js").Thing} Thing */

/**
 * @typedef {object} Taper how a fader's travel stands for a key's values
 * @property {() => number[]} range of its positions: low, high and step
 * @property {(position: number) => number} [toValue]
 * @property {(value: number) => number} [toPosition]
 */

const SLACK_PIXELS = { mouse: 2, touch: 8 };
const FINE = 0.1;
/** How long an answer may take to catch up with the hand. */
const SETTLE_MS = 400;

/**
 * @param {HTMLElement} track
 * @param {() => (travel: number) => void} grip begins a drag. Its travel is a part of the track.
 * @param {() => void} cancel
 */
function followDrags(track, grip, cancel) {
  track.onpointerdown = (press) => {
    if (press.button || !press.isPrimary) return;
    const slack = SLACK_PIXELS[press.pointerType === "mouse" ? "mouse" : "touch"];
    let [lastX, travel] = [press.clientX, 0];
    /** @type {ReturnType<typeof grip> | null} */
    let move = null;
    track.setPointerCapture(press.pointerId);
    track.onpointermove = ({ pointerId, clientX, clientY, shiftKey }) => {
      const across = Math.abs(clientX - press.clientX);
      if (pointerId !== press.pointerId) return;
      if (across > slack && across > Math.abs(clientY - press.clientY)) move ??= grip();
      if (!move) return;
      travel += ((clientX - lastX) / track.clientWidth) * (shiftKey ? FINE : 1);
      lastX = clientX;
      move(travel);
    };
    track.onpointerup = track.onpointercancel = ({ pointerId, type }) => {
      if (pointerId !== press.pointerId) return;
      if (move && type === "pointercancel") cancel();
      track.onpointermove = track.onpointerup = track.onpointercancel = null;
    };
  };
}

/** @param {Thing} thing @param {string} key @param {Taper} taper */
export function makeFader(thing, key, { range, toValue = (it) => it, toPosition = (it) => it }) {
  const label = `${thing.name} ${key || "value"}`;
  const slider = make("input", { type: "range", ariaLabel: label });
  const element = make("div", { className: "fader" }, slider);
  element.title = `${label}; a double click goes back to the scene's value`;
  let gesture = {};
  /** Where the hand has put it. A value that glides is not there yet. */
  let aim = { position: 0, until: 0 };

  const positionNow = () =>
    performance.now() < aim.until ? aim.position : toPosition(thing.number(key));

  /** @param {number} position */
  function moveTo(position) {
    const glideMs = key === "" ? 1000 * thing.number("glide") : 0;
    aim = { position, until: performance.now() + glideMs + SETTLE_MS };
    set(thing, key, [toValue(position)], gesture);
    update();
  }

  function grip() {
    const [low, high, step] = range();
    const from = clamp(positionNow(), low, high);
    gesture = {};
    return (/** @type {number} */ travel) =>
      moveTo(clamp(roundTo(from + travel * (high - low), step), low, high));
  }

  /** @param {() => unknown} action */
  const letGo = (action) => () => {
    aim.until = 0;
    action();
  };

  function update() {
    const [min, max, step] = range();
    const position = clamp(positionNow(), min, max);
    element.inert = !thing.values[key]; // it has nowhere to move from yet
    if (`${slider.min} ${slider.max}` !== `${min} ${max}`)
      Object.assign(slider, { min, max, step });
    if (slider.valueAsNumber !== position) slider.valueAsNumber = position;
    slider.style.setProperty("--level", ((position - min) / (max - min) || 0).toFixed(3));
  }

  followDrags(
    element,
    grip,
    letGo(() => undo(gesture)),
  );
  element.ondblclick = letGo(() => revert(thing, key));
  slider.oninput = () => moveTo(slider.valueAsNumber);
  slider.onfocus = () => void (gesture = {});
  return { element, update };
}
