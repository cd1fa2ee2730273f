// What the user does, sent in order. While one request is under way the next gathers, and keeps
// only the last value of each address, so a drag never builds a backlog.

import { logRefusal } from "./log.js";
import { changed, editedAt } from "./model.js";
import { exchange } from "./server.js";

/** @typedef {import("./server.js").Message} Message */

/** @type {Map<string | symbol, Message>} */
let waiting = new Map();
let isSending = false;

async function flush() {
  if (isSending) return;
  isSending = true;
  while (waiting.size) {
    const batch = waiting;
    waiting = new Map();
    const messages = [...batch.values()];
    await exchange(messages).catch((error) => logRefusal(messages[0][0], error));
    for (const address of batch.keys())
      if (typeof address === "string" && !waiting.has(address))
        editedAt.set(address, performance.now());
  }
  isSending = false;
}

/** @param {Message[]} messages */
export function send(...messages) {
  for (const message of messages) waiting.set(Symbol(), message);
  flush();
}

/**
 * Sets a property, and shows it at once.
 * @param {import("./model.js").Thing} thing
 * @param {string} key
 * @param {import("./server.js").Atom[]} atoms
 */
export function set(thing, key, atoms) {
  const address = thing.address(key);
  thing.values[key] = atoms;
  editedAt.set(address, Infinity);
  waiting.set(address, [address, ...atoms]);
  changed();
  flush();
}
