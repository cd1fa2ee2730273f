// The map: its layers, in order, and its toolbar.

import { camera, fit, isInSight } from "./camera.js";
import { freshPen } from "./canvas.js";
import { find, isPressed, make, makeToggle, setPressed, setText } from "./dom.js";
import { drawEmitters, shownEmitters } from "./emitters.js";
import { drawGrid, drawScale } from "./ground.js";
import { drawLabels } from "./labels.js";
import * as listeners from "./listener.js";
import { allOf, changed, MAIN, onChange, state, thing } from "./model.js";
import { drawRays, hasRays } from "./rays.js";
import { shapes } from "./shapes.js";
import { ears, groundOf, isUpsideDown, plane } from "./space.js";
import { fixed } from "./units.js";
import { drawWalls, walls } from "./walls.js";
import { drawHandles, drawZones } from "./zones.js";

const LAYERS = {
  Zones: drawZones,
  Rays: drawRays,
  Walls: drawWalls,
  Emitters: drawEmitters,
  Speakers: listeners.drawSpeakers,
};

export const canvas = find("map", HTMLCanvasElement);
const follow = find("follow", HTMLButtonElement);
const viewChooser = find("view", HTMLSelectElement);
const hidden = new Set();

/** Until the user takes a hand, the view is fitted again as each part of the scene comes in. */
let fittedTo = "";
let lastWorld = { description: "", boot: 0 };
let isUsersView = false;
let isHeld = false;

/** @param {keyof LAYERS} layer */
export const isShown = (layer) => !hidden.has(layer);

/** The view stands still while something on it is dragged. @param {boolean} isDragging */
export function holdView(isDragging) {
  isUsersView = true;
  isHeld = isDragging;
}

export const stopFollowing = () => setPressed(follow, false);

export function fitAll() {
  const placed = [
    ...[...allOf("listener"), ...shownEmitters()].map(groundOf),
    ...listeners.shownSpeakers().map(listeners.speakerGround),
  ].filter((place) => place !== null);
  const lines = [...walls().flatMap((wall) => wall.lines), ...shapes().map((it) => it.bounds)];
  if (placed.length) fit([...placed, ...lines.flat()]);
  changed();
}

/** The user's view means nothing in other axes or units, or in a scene that lies elsewhere. */
function followWorld() {
  plane.isFromFront = viewChooser.value.startsWith("front");
  camera.isFlipped = viewChooser.value
    ? viewChooser.value.endsWith("flipped")
    : isUpsideDown(ears());
  if (state.isCatchingUp) return;
  const [world, boot] = [thing("world"), thing("status").number("boot_id")];
  const description = `${world.text("axes")} ${world.text("units_per_metre")} ${plane.isFromFront}`;
  const isLost = boot !== lastWorld.boot && !isInSight(listeners.headPixel(ears()));
  if (description !== lastWorld.description || isLost) [isUsersView, fittedTo] = [false, ""];
  lastWorld = { description, boot };
}

function aimCamera() {
  followWorld();
  const parts = [state.isCatchingUp, state.outline.length > 0, camera.width, camera.height];
  if (!isUsersView && String(parts) !== fittedTo) fitAll();
  fittedTo = String(parts);
  if (isPressed(follow) && !isHeld) camera.centre = groundOf(ears()) ?? camera.centre;
}

/** What a label must not lie under. */
function obstacles() {
  const origin = canvas.getBoundingClientRect();
  const overlays = [...document.querySelectorAll("#legend, #whereabouts")].map((it) => {
    const { left, top, right, bottom } = it.getBoundingClientRect();
    return [left - origin.left, top - origin.top, right - origin.left, bottom - origin.top];
  });
  const size = listeners.HEAD_PIXELS;
  const heads = allOf("listener").map(listeners.headPixel);
  return [...overlays, ...heads.map(([x, y]) => [x - size, y - size, x + size, y + size])];
}

function showWhereabouts() {
  const { name } = ears();
  const position = ears()
    .numbers("position")
    .map((value) => fixed(value, 2));
  setText(
    find("whereabouts", HTMLElement),
    `${name === MAIN ? "listener" : name} at ${position.join(", ")} · ${thing("world").text("axes")} axes`,
  );
}

function draw() {
  aimCamera();
  const covered = obstacles();
  const pen = freshPen(canvas, camera.width, camera.height);
  drawGrid(pen);
  for (const [name, drawLayer] of Object.entries(LAYERS)) if (!hidden.has(name)) drawLayer(pen);
  listeners.labelListeners();
  drawLabels(pen, covered);
  listeners.drawListeners(pen);
  if (isShown("Zones")) drawHandles(pen);
  drawScale(pen);
  find("legend", HTMLElement).hidden = !hasRays() || !isShown("Rays");
  canvas.classList.toggle("placing", Boolean(state.placing));
  showWhereabouts();
}

/** @param {string} name */
function layerButton(name) {
  const button = makeToggle(make("button", {}, name), (isOn) => {
    hidden[isOn ? "delete" : "add"](name);
    changed();
  });
  setPressed(button, true);
  return button;
}

export function startMap() {
  find("layers", HTMLElement).append(...Object.keys(LAYERS).map(layerButton));
  makeToggle(follow, changed);
  viewChooser.onchange = changed;
  find("fit", HTMLElement).onclick = () => {
    stopFollowing();
    fitAll();
  };
  new ResizeObserver(() => {
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    changed();
  }).observe(canvas);
  onChange(draw);
}
