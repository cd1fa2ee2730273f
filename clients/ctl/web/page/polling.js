// Keeps the model fresh. Each loop rests in proportion to the replies that it cost, so a larger
// scene is asked about less often rather than loading the server more.

import { absorb, changed, forgetAllBut, state, thing, things } from "./model.js";
import { refreshOutline } from "./outline.js";
import { noteRays } from "./rays.js";
import { exchange, fetchJson } from "./server.js";

/** @typedef {import("./server.js").Message} Message */

const REPLIES_PER_SECOND = 5000;
const RETRY_MS = 500;
/** With more emitters than this, only the loudest and the selected one are asked for details. */
const CROWD = 200;
const DETAILED_IN_CROWD = 12;
const NAME_LIST_BYTES = 400;

const PLACE_KEYS = "position,relative";
const DETAIL_KEYS = `${PLACE_KEYS},level,state,rolloff,min_distance,max_distance,cone,forward`;
const ZONE_KEYS = ["sphere", "box", "polygon", "attenuation_distance", "priority", "weight_param"];

const MIXER_KEYS = {
  bus: "/{level,db,mute}",
  effect: "/{mix,reduction}",
  ambience: "/{level,weight}",
  reverb: "/{level,weight}",
  tag: "/{db,state}",
  param: "",
};

const SCENE_QUERIES = [
  "/world/{axes,units_per_metre}",
  "/output/{layout,panning}",
  "/tracer/start_offset",
  "/clock/tempo",
  "/scatter/*/sound",
  "/detector/*/range",
  "/speaker/*/position",
  "/curve/*/*",
  "/bus/*/effects",
  "/effect/*/type",
  "/geometry/*/{position,rotation,enabled}",
  "/param/*/{range,default}",
  // One by one, as a wildcard would leave out a shape that a reload has removed.
  ...ZONE_KEYS.flatMap((key) => [`/ambience/*/${key}`, `/reverb/*/${key}`]),
];

/**
 * @param {string[]} queries
 * @param {string[]} [wholeKinds] Things of these kinds that do not answer have gone.
 */
async function refresh(queries, wholeKinds = []) {
  const askedAt = performance.now();
  const replies = await exchange(queries.map((query) => [query]));
  const seen = absorb(replies, askedAt);
  for (const kind of wholeKinds) forgetAllBut(kind, seen);
  return replies;
}

function pollMixer() {
  const queries = Object.entries(MIXER_KEYS).map(([kind, keys]) => `/${kind}/*${keys}`);
  return refresh(["/listener/{position,forward}", ...queries], Object.keys(MIXER_KEYS));
}

const pollScene = () =>
  refresh(SCENE_QUERIES, ["speaker", "curve", "geometry", "scatter", "detector"]);

async function pollStatus() {
  const replies = await refresh(["/status/*", "/output/{meter,loudness,true_peak,reduction}"]);
  state.trouble = "";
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

async function pollHearing() {
  const askedAt = performance.now();
  const replies = await exchange([["/status/loudest"], ["/tracer/results"]]);
  state.loudest = replies.filter(([address]) => address === "/status/loudest").map(toLoud);
  noteRays(replies.filter((reply) => reply[0] === "/tracer/results" && reply.length > 1));
  // In a crowd this is how the audible emitters move between one census and the next.
  const placed = state.loudest.filter(({ name, position }) => {
    const emitter = things("emitter").get(name);
    return position && emitter && !emitter.number("relative");
  });
  absorb(
    placed.map((loud) => [`/emitter/${loud.name}/position`, ...(loud.position ?? [])]),
    askedAt,
  );
  return replies;
}

async function pollEmitters() {
  if (!thing("status").values.emitters) await pollStatus();
  state.isCrowded = Math.max(things("emitter").size, thing("status").number("emitters")) > CROWD;
  const keys = state.isCrowded ? PLACE_KEYS : DETAIL_KEYS;
  const replies = await refresh([`/emitter/*/{${keys}}`], ["emitter"]);
  // An emitter that has been spawned again without a position reports none.
  const answered = new Set(replies.map(([address]) => address));
  for (const emitter of things("emitter").values())
    if (!answered.has(`/emitter/${emitter.name}/position`)) delete emitter.values.position;
  state.censuses++;
  return replies;
}

async function pollLoudDetails() {
  const names = state.loudest.map(({ name }) => name).filter((name) => /^[^,]+$/.test(name));
  names.splice(DETAILED_IN_CROWD);
  while (new Blob([names.join()]).size > NAME_LIST_BYTES) names.pop();
  return state.isCrowded && names.length ? refresh([`/emitter/{${names}}/{${DETAIL_KEYS}}`]) : [];
}

async function pollSelection() {
  if (!state.selection) return [];
  const { kind, name } = state.selection;
  // The braces make a pattern of the name, so that it is no error if the thing has gone.
  const folder = name ? `/${kind}/${name}{}` : `/${kind}`;
  const canExplain = kind === "emitter" || kind === "ambience";
  const replies = await refresh([`${folder}/*`, ...(canExplain ? [`${folder}/explain`] : [])]);
  if (replies.length === 0) things(kind).delete(name);
  return replies;
}

async function pollNames() {
  state.names = await fetchJson("/inspector/names");
  state.names.sounds.sort(new Intl.Collator("en", { numeric: true }).compare);
  return [...state.names.sounds, ...state.names.cues];
}

/** @param {number} milliseconds */
const rest = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {() => Promise<unknown[]>} poll gives its replies
 * @param {number} leastMs
 */
async function repeat(poll, leastMs) {
  for (;;) {
    let pause = RETRY_MS;
    try {
      // Only the status is asked for while the server is away, and nothing while the page is.
      if (!document.hidden && (!state.trouble || poll === pollStatus))
        pause = Math.max(leastMs, (1000 * (await poll()).length) / REPLIES_PER_SECOND);
    } catch (error) {
      state.trouble = error instanceof TypeError ? "earfieldctl web has stopped" : String(error);
    }
    changed();
    await rest(pause);
  }
}

export function startPolling() {
  repeat(pollStatus, 250);
  repeat(pollMixer, 50);
  repeat(pollHearing, 100);
  repeat(pollEmitters, 100);
  repeat(pollLoudDetails, 500);
  repeat(pollSelection, 150);
  repeat(pollScene, 400);
  repeat(pollNames, 2000);
  repeat(refreshOutline, 100);
}
