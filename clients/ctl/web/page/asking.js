// Queries, and their answers' way into the model. What is asked for and not answered has gone.

import { editedAt, MAIN, state, thing, things } from "./model.js";
import { hasKind, isNamed } from "./schema.js";
import { exchange } from "./server.js";

/** @typedef {import("./model.js").Thing} Thing */
/** @typedef {import("./server.js").Message} Message */

/**
 * @typedef {object} Query
 * @property {string} kind
 * @property {string[]} keys
 * @property {string} [names] a pattern. Without one it asks all, and forgets those that are silent.
 */

/**
 * Asks as the chosen output hears.
 * @param {string[]} addresses
 * @returns {Promise<Message[]>}
 */
export async function ask(addresses) {
  // The braces make a pattern of the name, so that it is no error if the output has gone.
  const via = state.output === MAIN ? "" : `/output/${state.output}{}/get`;
  const replies = await exchange(addresses.map((address) => (via ? [via, address] : [address])));
  return replies.map((reply) =>
    via && reply[0] !== "/error" ? [String(reply[1]), ...reply.slice(2)] : reply,
  );
}

/** Whether no edit has overtaken the answer. @param {string} address @param {number} askedAt */
export const isCurrent = (address, askedAt) => (editedAt.get(address) ?? -1) < askedAt;

/**
 * Stores what a thing has answered, and forgets those of `keys` that it has not.
 * @param {Thing} it @param {Thing["values"]} values @param {string[]} keys @param {number} askedAt
 */
export function store(it, values, keys, askedAt) {
  for (const key of new Set([...keys, ...Object.keys(values)])) {
    if (editedAt.size && !isCurrent(it.address(key), askedAt)) continue;
    if (values[key]) it.values[key] = values[key];
    else delete it.values[key];
  }
}

/** @param {Message[]} replies @returns {Map<Thing, Thing["values"]>} */
function sortByThing(replies) {
  const answers = new Map();
  for (const [address, ...atoms] of replies) {
    const [, kind, ...rest] = address.split("/");
    if (!hasKind(kind)) continue;
    const [name, ...key] = isNamed(kind) ? rest : ["", ...rest];
    const it = thing(kind, name);
    if (!answers.has(it)) answers.set(it, {});
    answers.get(it)[key.join("/")] = atoms;
  }
  return answers;
}

/** @param {Thing} it */
function noteAbsence(it) {
  it.hasEnded = true;
  if (it.isKept) Object.assign(it.values, { state: ["stopped"], level: [0] });
  else things(it.kind).delete(it.name);
}

/** @param {Query} query */
function addressOf({ kind, keys, names = "*" }) {
  const last = keys.length > 1 ? `{${keys}}` : keys[0];
  return `/${[kind, isNamed(kind) ? names : "", last].filter(Boolean).join("/")}`;
}

/** @param {Query[]} wanted one for each kind */
export async function refresh(wanted) {
  const queries = wanted.filter(({ kind }) => hasKind(kind));
  const askedAt = performance.now();
  const replies = await ask(queries.map(addressOf));
  const answers = sortByThing(replies);
  for (const { kind, keys, names } of queries) {
    for (const it of [...things(kind).values()]) {
      const values = answers.get(it);
      if (!values) {
        if (!names && isNamed(kind)) noteAbsence(it);
        continue;
      }
      store(it, values, it.hasEnded ? [...keys, "state", "level"] : keys, askedAt);
      it.hasEnded = false;
    }
  }
  return replies;
}
