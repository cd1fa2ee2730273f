// Emitters on the map. All are dots; those that are heard glow by their level; and the few that
// matter most have their radii, cones and names.

import { camera, isInSight, screenAngle, toScreen } from "./camera.js";
import { circle, colour, fill, freshPen, stroke, trace } from "./canvas.js";
import { addLabel } from "./labels.js";
import { selected, state, things } from "./model.js";
import { passesFilter } from "./search.js";
import * as space from "./space.js";
import { groundOf, toGround } from "./space.js";
import { fixed, formatDb, inGroups, meterFraction, toDb } from "./units.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {{emitter?: Thing, label: string, at: number[], db: number}} Mark */

/** Up to this many emitters, each is drawn in full. */
const FEW = 40;
const FULL_IN_CROWD = 10;
const REACH_LABEL_PIXELS = 100;

const crowd = {
  canvas: document.createElement("canvas"),
  drawnFor: "",
  placedFor: "",
  grounds: /** @type {number[][]} */ ([]),
};

export const areMany = () => things("emitter").size > FEW;
export const shownEmitters = () =>
  [...things("emitter").values()].filter(({ name }) => passesFilter(name));

/** Panning and zooming move none of them. */
function crowdGrounds() {
  const inputs = JSON.stringify([space.plane, state.censuses, state.filter]);
  if (inputs !== crowd.placedFor)
    crowd.grounds = shownEmitters()
      .map(groundOf)
      .filter((it) => it !== null);
  crowd.placedFor = inputs;
  return crowd.grounds;
}

/** The dots are kept as a picture, since most frames change none of them. @param {Pen} pen */
function drawCrowd(pen) {
  const inputs = JSON.stringify([
    camera,
    space.plane,
    state.censuses,
    state.filter,
    devicePixelRatio,
  ]);
  if (inputs !== crowd.drawnFor) {
    crowd.drawnFor = inputs;
    const dots = freshPen(crowd.canvas, camera.width, camera.height);
    dots.fillStyle = colour("emitter", 0.3);
    for (const ground of crowdGrounds()) {
      const at = toScreen(ground);
      if (isInSight(at)) dots.fillRect(Math.round(at[0]) - 1, Math.round(at[1]) - 1, 2, 2);
    }
  }
  pen.drawImage(crowd.canvas, 0, 0, camera.width, camera.height);
}

/** @param {Thing} emitter @param {number} [level] @returns {Mark[]} */
function markOf(emitter, level = emitter.number("level")) {
  const ground = groundOf(emitter);
  return ground ? [{ emitter, label: emitter.name, at: toScreen(ground), db: toDb(level) }] : [];
}

/** The selected one, then the loudest, nameless ones too, then the rest if they are few. */
function marks() {
  const emitters = things("emitter");
  const heard = state.loudest.flatMap(({ name, sound, position, level }) => {
    const emitter = emitters.get(name);
    if (!position || emitter === (selected() ?? null) || !passesFilter(name || sound)) return [];
    if (emitter) return markOf(emitter, level);
    return [{ label: name || sound, at: toScreen(toGround(position)), db: toDb(level) }];
  });
  // The list of the loudest counts the rooms too, and a click must not change the figure.
  const loud = state.loudest.find(({ name }) => name === selected()?.name);
  const chosen = [selected()].flatMap((it) =>
    it?.kind === "emitter" ? markOf(it, loud?.level) : [],
  );
  const marked = new Set([...chosen, ...heard].map((mark) => mark.emitter));
  const shown = !areMany() || state.filter ? shownEmitters() : [];
  const rest = shown.length <= FEW ? shown.filter((emitter) => !marked.has(emitter)) : [];
  return [...chosen, ...heard, ...rest.flatMap((emitter) => markOf(emitter))];
}

/** @param {Pen} pen @param {Thing} emitter @param {number[]} at @param {number} strength */
function drawRadii(pen, emitter, at, strength) {
  if (emitter.text("rolloff") === "none") return;
  circle(pen, at, emitter.number("min_distance") * camera.scale);
  fill(pen, colour("emitter", 0.06 * strength));
  stroke(pen, colour("emitter", 0.6 * strength));
  const far = emitter.number("max_distance") * camera.scale;
  circle(pen, at, far);
  // Dashes are worked out all the way round, in sight or not.
  stroke(pen, colour("emitter", 0.5 * strength), 1, far < 2 * camera.width ? [2, 5] : []);
}

/** @param {Pen} pen @param {Thing} emitter @param {number[]} at */
function drawCone(pen, emitter, [x, y]) {
  const [inner = 360, outer] = emitter.numbers("cone");
  if (inner >= 360) return;
  const forward = emitter.numbers("forward");
  const aim = screenAngle(toGround(emitter.number("relative") ? space.turnWith(forward) : forward));
  for (const width of [inner, outer]) {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 48, aim - space.radians(width / 2), aim + space.radians(width / 2));
    fill(pen, colour("emitter", 0.14));
  }
}

/**
 * A line to the listener, with its length through the air, and the way round any walls.
 * @param {Pen} pen
 * @param {Thing} emitter
 * @param {number[]} at
 */
function drawReach(pen, emitter, at) {
  const focus = space.ears().numbers("focus");
  const from = focus.length ? focus : space.ears().numbers("position");
  const start = toScreen(toGround(from));
  trace(pen, [start, at]);
  stroke(pen, colour("emitter", 0.7), 1, [1, 4]);
  const corners = inGroups(emitter.numbers("route").slice(1), 3);
  trace(pen, corners.length ? [start, ...corners.map((it) => toScreen(toGround(it))), at] : []);
  stroke(pen, colour("emitter", 0.8), 1.5, [6, 4]);
  const metres = space.distance(space.placeOf(emitter) ?? from, from) / space.metre();
  const middle = space.scale(space.add(start, at), 0.5);
  if (space.distance(start, at) > REACH_LABEL_PIXELS)
    addLabel({ text: "", note: `${fixed(metres, 1)} m`, at: middle, paint: colour("quiet") });
}

/** @param {Pen} pen @param {Mark} mark */
function drawInFull(pen, { emitter, label, at, db }) {
  const isSelected = emitter === (selected() ?? null);
  const loudness = meterFraction(db);
  if (emitter) drawRadii(pen, emitter, at, isSelected ? 1 : 0.5);
  if (emitter) drawCone(pen, emitter, at);
  if (emitter && isSelected) drawReach(pen, emitter, at);
  if (!isInSight(at)) return;
  circle(pen, at, 5 + 16 * loudness);
  fill(pen, colour("emitter", 0.22));
  circle(pen, at, 5);
  fill(pen, colour(loudness > 0 ? "emitter" : "ground"));
  stroke(pen, colour(isSelected ? "listener" : "emitter"), isSelected ? 2 : 1);
  const doing = emitter?.text("state") ?? "";
  const note = ["", "playing", "virtual", "stopping"].includes(doing) ? formatDb(db) : doing;
  addLabel({
    text: label,
    note,
    at,
    clearance: 10 + 12 * loudness,
    paint: colour("emitter"),
    isFirst: true,
  });
}

/** @param {Pen} pen */
export function drawEmitters(pen) {
  if (areMany()) drawCrowd(pen);
  const all = marks();
  const inFull = all.length > FEW ? FULL_IN_CROWD : FEW;
  pen.fillStyle = colour("emitter", 0.8);
  for (const { at, db } of all.slice(inFull)) {
    circle(pen, at, 1.5 + 3 * meterFraction(db));
    pen.fill();
  }
  for (const mark of all.slice(0, inFull)) drawInFull(pen, mark);
}
