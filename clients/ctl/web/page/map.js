// The map: its layers, in order, and its toolbar.

import { camera, fit } from "./camera.js";
import { freshPen } from "./canvas.js";
import { find, isPressed, make, makeToggle, setPressed, setText } from "./dom.js";
import { drawEmitters, shownEmitters } from "./emitters.js";
import { drawGrid, drawScale, drawWalls, walls } from "./ground.js";
import { drawLabels } from "./labels.js";
import { drawListener, drawSpeakers, speakerGround } from "./listener.js";
import { changed, onChange, state, thing, things } from "./model.js";
import { drawRays, hasRays } from "./rays.js";
import { groundOf, listenerGround } from "./space.js";
import { fixed } from "./units.js";
import { drawZones, zoneCorners } from "./zones.js";

const LAYERS = {
  Zones: drawZones,
  Rays: drawRays,
  Walls: drawWalls,
  Emitters: drawEmitters,
  Speakers: drawSpeakers,
};

export const canvas = find("map", HTMLCanvasElement);
const follow = find("follow", HTMLButtonElement);
const hidden = new Set();

/** Until the user takes a hand, the view is fitted again as each part of the scene comes in. */
let fittedTo = "";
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
    ...shownEmitters().map(groundOf),
    ...[...things("speaker").values()].map(speakerGround),
  ];
  fit([
    listenerGround(),
    ...walls().flat(),
    ...zoneCorners(),
    ...placed.filter((place) => place !== null),
  ]);
  changed();
}

function aimCamera() {
  const parts = [
    state.censuses,
    state.outline.length,
    things("speaker").size,
    thing("listener").values.position,
  ];
  const scene = JSON.stringify([thing("world"), parts.map(Boolean), camera.width, camera.height]);
  if (!isUsersView && scene !== fittedTo) fitAll();
  fittedTo = scene;
  if (isPressed(follow) && !isHeld) camera.centre = listenerGround();
}

function draw() {
  aimCamera();
  const pen = freshPen(canvas, camera.width, camera.height);
  drawGrid(pen);
  for (const [name, drawLayer] of Object.entries(LAYERS)) if (!hidden.has(name)) drawLayer(pen);
  drawLabels(pen);
  drawListener(pen);
  drawScale(pen);
  find("legend", HTMLElement).hidden = !hasRays() || !isShown("Rays");
  const position = thing("listener")
    .numbers("position")
    .map((value) => fixed(value, 2));
  setText(
    find("whereabouts", HTMLElement),
    `listener at ${position.join(", ")} · ${thing("world").text("axes")} axes`,
  );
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
