// What the user does, sent in order, and the way back from it. While one value of a drag is under
// way only the latest waits, so a drag never builds a backlog.

import { logRefusal } from "./log.js";
import { changed, editedAt, state } from "./model.js";
import { notify } from "./notice.js";
import { familyOf } from "./schema.js";
import { Refusal, request, textOf } from "./server.js";

/** @typedef {import("./server.js").Atom} Atom */
/** @typedef {import("./server.js").Message} Message */
/** @typedef {import("./model.js").Thing} Thing */

/**
 * @typedef {object} Step one thing that can be undone
 * @property {string} label
 * @property {(Message | string)[]} undoing
 * @property {Message} [afterSave] what undoes it once the scene's own value is the new one
 * @property {object} [gesture] all the values of one drag are one step
 */

/** A server that has been silent for this long would obey at some later time, unexpectedly. */
const PATIENCE_MS = 3000;
const STEPS_MAX = 200;
/** A request's body is limited, and a dump may be large. */
const LINES_PER_REQUEST = 500;

/** @type {Step[]} */
let history = [];
/** @type {Promise<unknown>} */
let lastJob = Promise.resolve();
/** @type {{gesture: object, address: string, atoms: Atom[], done: Promise<string>} | null} */
let waiting = null;

export const lastStep = () => history.at(-1);
export const forgetHistory = () => void (history = []);

/** @param {Step} step */
export function remember(step) {
  history = [...history.slice(1 - STEPS_MAX), step];
  changed();
}

export function noteSaved() {
  for (const step of history) if (step.afterSave) step.undoing = [step.afterSave];
}

/**
 * Runs the job after all earlier ones, and tells the user if it fails.
 * @param {string} subject
 * @param {() => Promise<unknown>} job
 * @returns {Promise<string>} what went wrong, or nothing
 */
export function inTurn(subject, job) {
  const done = lastJob.then(async () => {
    try {
      if (state.trouble || performance.now() - state.waitingSince > PATIENCE_MS)
        throw new Error("not sent, since the server does not answer");
      await job();
      return "";
    } catch (error) {
      if (!(error instanceof Refusal)) logRefusal(subject, textOf(error));
      notify(`${subject}: ${textOf(error)}`, "bad");
      return textOf(error);
    }
  });
  lastJob = done;
  return done;
}

/** For what cannot be undone, such as a cue. @param {Message[]} messages */
export const send = (...messages) => inTurn(messages[0][0], () => request(messages));

/**
 * Sends a message that changes a key, and remembers the way back. The server says what the key held
 * a moment before, which the page may not have known.
 * @param {Thing} thing @param {string} key @param {Message} message
 * @param {Atom[] | undefined} shown the value that the page had @param {object} [gesture]
 */
async function change(thing, key, message, shown, gesture) {
  const address = thing.address(key);
  if (gesture && lastStep()?.gesture === gesture && lastStep()?.label === address)
    return void (await request([message]));
  const settings = await request([["/server/settings", thing.address()], message]);
  const own = settings.find(
    ([, name, , source]) =>
      source !== "sound" && familyOf(thing.kind, String(name)) === familyOf(thing.kind, key),
  );
  remember({
    label: address,
    undoing: [own ? [thing.address(String(own[1])), own[2]] : ["/server/revert", address]],
    afterSave: !own && shown?.length ? [address, ...shown] : undefined,
    gesture,
  });
}

/**
 * Sets a property. In a gesture it is shown at once.
 * @param {Thing} thing @param {string} key @param {Atom[]} atoms @param {object} [gesture]
 * @returns {Promise<string>} what went wrong, or nothing
 */
export function set(thing, key, atoms, gesture) {
  const [address, shown] = [thing.address(key), thing.values[key]];
  // A value that glides by itself is shown on its way.
  const showsAtOnce = gesture && !(key === "" && thing.number("glide"));
  if (showsAtOnce) {
    thing.values[key] = atoms;
    editedAt.set(address, Infinity);
    changed();
  }
  if (gesture && waiting?.gesture === gesture && waiting.address === address) {
    waiting.atoms = atoms;
    return waiting.done;
  }
  const edit = { gesture: gesture ?? {}, address, atoms, done: Promise.resolve("") };
  const start = () => void (waiting === edit && (waiting = null));
  waiting = edit;
  edit.done = inTurn(address, () => {
    start();
    return change(thing, key, [address, ...edit.atoms], shown, gesture);
  }).finally(() => {
    start();
    if (waiting?.address !== address) editedAt.set(address, performance.now());
  });
  return edit.done;
}

/** Back to the scene's value. @param {Thing} thing @param {string} key */
export const revert = (thing, key) =>
  inTurn(thing.address(key), () =>
    change(thing, key, ["/server/revert", thing.address(key)], thing.values[key]),
  );

/** @param {object} [gesture] undoes the last step only if it is of this gesture */
export const undo = (gesture) =>
  inTurn("Undo", async () => {
    const step = lastStep();
    if (!step || (gesture && step.gesture !== gesture)) return;
    /** @type {unknown} */
    let refusal = null;
    for (let first = 0; first < step.undoing.length; first += LINES_PER_REQUEST)
      await request(step.undoing.slice(first, first + LINES_PER_REQUEST)).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        refusal ??= error;
      });
    history.pop();
    changed();
    if (refusal) throw refusal;
  });
