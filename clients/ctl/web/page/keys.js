// The keyboard, which works wherever the focus is, but for a field or a dialog that needs the key.

import { screenToGroundDirection } from "./camera.js";
import { find } from "./dom.js";
import { set, undo } from "./edits.js";
import { cancelDrag } from "./gestures.js";
import { face } from "./grips.js";
import { fitAll } from "./map.js";
import { select, state } from "./model.js";
import * as space from "./space.js";
import { choosePlace } from "./trials.js";
import { save } from "./tuning.js";

const STEP_METRES = { short: 0.25, long: 2 };
const TURN_DEGREES = 15;
/** On the screen. @type {Record<string, number[] | undefined>} */
const STEPS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** @type {Record<string, number | undefined>} */
const TURNS = { q: -1, e: 1 };

/** A key that is held down is one step to undo. */
let gesture = {};

/** @param {number[]} step @param {number} metres */
function walk(step, metres) {
  const way = screenToGroundDirection(step).map((part) => part * metres * space.metre());
  const to = space.add(space.groundOf(space.ears()) ?? [0, 0], way);
  set(space.ears(), "position", space.positionAt(space.ears(), to), gesture);
}

/** @param {number} side 1 for the listener's right */
function turn(side) {
  const angle = space.radians(side * TURN_DEGREES * (space.isUpsideDown(space.ears()) ? -1 : 1));
  face(
    space.ears(),
    space.turnRight(space.toGround(space.ears().numbers("forward")), angle),
    gesture,
  );
}

function escape() {
  if (cancelDrag()) return;
  if (state.placing) choosePlace("");
  else select(null);
}

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function actionFor({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const isTyping =
    target instanceof HTMLInputElement && !["range", "checkbox"].includes(target.type);
  const usesArrows = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  const [step, side] = [STEPS[key], TURNS[key.toLowerCase()]];
  if (ctrlKey || metaKey) return { s: save, z: isTyping ? undefined : () => undo() }[key];
  if (altKey || isTyping || document.querySelector("dialog[open]")) return undefined;
  if (step)
    return usesArrows ? undefined : () => walk(step, STEP_METRES[shiftKey ? "long" : "short"]);
  if (side) return space.isFromAbove() ? () => turn(side) : undefined;
  return { f: fitAll, Escape: escape, "/": () => find("filter", HTMLInputElement).select() }[key];
}

export function startKeys() {
  addEventListener("keydown", (event) => {
    if (!event.repeat) gesture = {};
    const action = actionFor(event);
    if (action) event.preventDefault();
    action?.();
  });
}
