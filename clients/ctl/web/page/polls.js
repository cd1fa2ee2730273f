// What the page asks the server, again and again. Each poll gives its replies, whose number is its cost.

import { ask, isCurrent, refresh, store } from "./asking.js";
import { forgetHistory } from "./edits.js";
import { logNote } from "./log.js";
import * as model from "./model.js";
import { changeKey, isPlayer, MAIN, state, thing, things } from "./model.js";
import { noteRays } from "./rays.js";
import { exchange, fetchJson } from "./server.js";
import { shapeOf } from "./shapes.js";
import { PLACED } from "./trials.js";
import { precise, roundTo, SILENCE_DB, toDb } from "./units.js";

/** @typedef {import("./server.js").Message} Message */

/** With more emitters than this, only the loudest and the selected one are asked for details. */
const CROWD = 200;
const DETAILED_IN_CROWD = 12;
const NAME_LIST_BYTES = 400;
const LOOKS_PER_REPLY = 5;

const SHAPE_KEYS = ["sphere", "box", "polygon"];
const PLACE_KEYS = ["position", "relative"];
const DETAIL_KEYS = [
  ...PLACE_KEYS,
  ...SHAPE_KEYS,
  ..."along level state rolloff min_distance max_distance cone forward".split(" "),
];
const ZONE_KEYS = [...SHAPE_KEYS, "attenuation_distance", "priority", "weight_param"];

/** @param {Record<string, string[]>} keysByKind */
const queriesFor = (keysByKind) =>
  Object.entries(keysByKind).map(([kind, keys]) => ({ kind, keys }));

const MIXER = queriesFor({
  listener: ["position", "forward", "up", "focus"],
  bus: ["level", "db", "mute", "pause"],
  effect: ["mix", "reduction"],
  output: ["db", "mute"],
});

// There may be thousands of these, which must not slow the meters down.
const CONTROLS = queriesFor({
  ambience: ["level", "weight", "pause", "state"],
  reverb: ["level", "weight"],
  tag: ["db", "state", "pause"],
  param: [""],
});

// Each kind has a key here that always has a value, so that all its things answer.
const SCENE = queriesFor({
  world: ["axes", "units_per_metre"],
  output: ["layout", "panning", "listeners", "meter", "loudness", "true_peak", "reduction"],
  tracer: ["start_offset", "log"],
  acoustics: ["enabled", "decay"],
  clock: ["tempo", "pause"],
  scatter: ["sound", "interval"],
  detector: ["range"],
  speaker: ["position", "output", "db"],
  curve: ["input", "output", "points"],
  path: ["points", "closed", "shape"],
  bus: ["effects", "parent", "attack"],
  effect: ["type", "curves"],
  geometry: ["position", "rotation", "enabled", "box"],
  material: ["absorption"],
  param: ["range", "default", "glide", "choices"],
  ambience: ZONE_KEYS,
  reverb: ZONE_KEYS,
});

export const pollMixer = () => refresh(MIXER);
export const pollControls = () => refresh(CONTROLS);

export async function pollScene() {
  const replies = await refresh(SCENE);
  if (!things("output").has(state.output)) state.output = MAIN;
  return replies;
}

export async function pollStatus() {
  const replies = await exchange([["/status/*"], ["/server/scene"]]);
  const status = thing("status");
  const lastBoot = status.number("boot_id");
  for (const [address, ...atoms] of replies) status.values[address.split("/")[2]] = atoms;
  state.edition = `${status.number("boot_id")} ${status.number("scene")}`;
  state.trouble = "";
  if (lastBoot && lastBoot !== status.number("boot_id")) {
    model.forgetThings();
    forgetHistory();
    logNote("the server has restarted");
  }
  return replies;
}

/** @param {Message} reply */
function toLoud([, , level, name, sound, ...position]) {
  return {
    level: Number(level),
    name: String(name),
    sound: String(sound),
    position: position.length ? position.map(Number) : null,
  };
}

export async function pollHearing() {
  const askedAt = performance.now();
  const replies = await ask(["/status/loudest", "/tracer/results"]);
  state.loudest = replies.filter(([address]) => address === "/status/loudest").map(toLoud);
  noteRays(replies.filter((reply) => reply[0] === "/tracer/results" && reply.length > 1));
  // In a crowd this is how the audible emitters move between one census and the next.
  for (const { name, position } of state.isCrowded ? state.loudest : []) {
    const emitter = things("emitter").get(name);
    // The place of a shape is its nearest point.
    const isPoint = emitter?.values.position && shapeOf(emitter).length === 0;
    if (position && isPoint && !emitter.number("relative"))
      store(emitter, { position }, [], askedAt);
  }
  return replies;
}

export async function pollEmitters() {
  if (!state.edition) await pollStatus();
  state.isCrowded = Math.max(things("emitter").size, thing("status").number("emitters")) > CROWD;
  const keys = state.isCrowded ? PLACE_KEYS : DETAIL_KEYS;
  const replies = await refresh([{ kind: "emitter", keys }]);
  state.censuses++;
  return replies;
}

export async function pollLoudDetails() {
  const names = state.loudest.map(({ name }) => name).filter((name) => /^[^,]+$/.test(name));
  names.splice(DETAILED_IN_CROWD);
  while (new Blob([names.join()]).size > NAME_LIST_BYTES) names.pop();
  if (!state.isCrowded || names.length === 0) return [];
  return refresh([{ kind: "emitter", keys: DETAIL_KEYS, names: `{${names}}` }]);
}

/**
 * Braces make a pattern of a name, so that it is no error if the thing has gone. But no pattern
 * reaches a player that has ended, and a sound's name may look like one already.
 * @param {import("./model.js").Name} name
 */
function folderOf({ kind, name }) {
  const isExact = kind === "sound" || things(kind).get(name)?.hasEnded;
  return name ? `/${kind}/${name}${isExact ? "" : "{}"}` : `/${kind}`;
}

export async function pollSelection() {
  if (!state.selection) return [];
  const { kind, name } = state.selection;
  const [folder, askedAt] = [folderOf(state.selection), performance.now()];
  const extras = kind === "emitter" ? ["explain", "route"] : isPlayer(kind) ? ["explain"] : [];
  const own = name ? `/${kind}/${name}` : `/${kind}`;
  const [replies, settings] = await Promise.all([
    ask(["*", ...extras].map((key) => `${folder}/${key}`)),
    exchange([["/server/settings", own]]),
  ]);
  if (replies[0]?.[0] === "/error") {
    things(kind).delete(name);
    model.select(null);
  } else if (replies.length) {
    const it = thing(kind, name);
    /** @param {string} address */
    const keyAt = (address) => address.split("/").slice(own.split("/").length).join("/");
    const values = Object.fromEntries(replies.map(([at, ...atoms]) => [keyAt(at), atoms]));
    store(it, values, Object.keys(it.values), askedAt);
    it.isKept = isPlayer(kind);
    if (Object.keys(values).every((key) => isCurrent(it.address(key), askedAt)))
      it.given = Object.fromEntries(settings.map(([, key, value]) => [key, String(value)]));
  }
  return replies;
}

/** As the faders have it. @param {{key: string, value: string, was: string}} change */
function inDecibels({ key, value, was }) {
  const db = (/** @type {string} */ gain) =>
    gain && precise(roundTo(Math.max(toDb(Number(gain)), SILENCE_DB), 1e-4));
  return key === "gain" ? { key: "db", value: db(value), was: db(was) } : { key, value, was };
}

export async function pollChanges() {
  const replies = await exchange([["/server/changes", `/emitter/${PLACED}*`]]);
  state.changes = new Map();
  for (const reply of replies.filter(({ length }) => length > 3)) {
    const [, address, kind, name, key, value, was] = reply.map(String);
    const ownKey = address.slice(new model.Thing(kind, name).address().length + 1);
    state.changes.set(changeKey({ kind, name }, ownKey), {
      address,
      kind,
      name,
      ...inDecibels({ key, value, was }),
    });
  }
  // The server has looked at every emitter, though it tells of few.
  return { length: replies.length + thing("status").number("emitters") / LOOKS_PER_REPLY };
}

let namesEdition = "";

export async function pollNames() {
  const { edition } = state;
  if (edition === namesEdition) return [];
  state.names = await fetchJson("/inspector/names");
  state.names.sounds.sort(new Intl.Collator("en", { numeric: true }).compare);
  namesEdition = edition;
  return [];
}
