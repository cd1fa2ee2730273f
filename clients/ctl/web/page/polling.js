// Keeps the model fresh, and knows when it is not. Each loop rests in proportion to the replies
// that it cost, so a larger scene is asked about less often rather than loading the server more.

import { changed, state, thing } from "./model.js";
import { pollOutline } from "./outline.js";
import * as polls from "./polls.js";
import { pollRefusals } from "./refusals.js";
import { textOf } from "./server.js";

const REPLIES_PER_SECOND = 5000;
const RETRY_MS = 500;
const WATCH_MS = 250;

/** Each poll, and the least milliseconds between two of it. */
const LOOPS = new Map(
  /** @type {[() => Promise<{length: number}>, number][]} */ ([
    [polls.pollStatus, 250],
    [polls.pollMixer, 50],
    [polls.pollControls, 50],
    [polls.pollHearing, 100],
    [polls.pollEmitters, 100],
    [polls.pollLoudDetails, 500],
    [polls.pollSelection, 150],
    [polls.pollScene, 300],
    [polls.pollChanges, 300],
    [polls.pollNames, 300],
    [pollRefusals, 100],
    [pollOutline, 100],
  ]),
);

/** The polls that have yet to answer since catchUp(). */
let behind = new Set(LOOPS.keys());
/** @type {Set<() => void>} */
const sleepers = new Set();

/** Marks all that is shown as old until it has been asked for again, which is done at once. */
export function catchUp() {
  behind = new Set(LOOPS.keys());
  state.isCatchingUp = true;
  for (const wake of sleepers) wake();
  changed();
}

/** @param {number} milliseconds @returns {Promise<void>} */
const rest = (milliseconds) =>
  new Promise((resolve) => {
    const wake = () => void (sleepers.delete(wake) && resolve());
    sleepers.add(wake);
    setTimeout(wake, milliseconds);
  });

/** @param {() => Promise<{length: number}>} poll */
async function pollOnce(poll) {
  const [round, lastBoot] = [behind, thing("status").number("boot_id")];
  const isStatus = poll === polls.pollStatus;
  const wasInTrouble = state.trouble;
  if (isStatus) state.waitingSince = performance.now();
  try {
    const replies = await poll();
    round.delete(poll);
    state.isCatchingUp = behind.size > 0;
    if (isStatus && (wasInTrouble || lastBoot !== thing("status").number("boot_id"))) catchUp();
    return replies.length;
  } finally {
    if (isStatus) state.waitingSince = Infinity;
  }
}

/** @param {() => Promise<{length: number}>} poll @param {number} leastMs */
async function repeat(poll, leastMs) {
  for (;;) {
    let pause = RETRY_MS;
    try {
      // Only the status is asked for while the server is away, and nothing while the page is.
      if (!document.hidden && (!state.trouble || poll === polls.pollStatus)) {
        const cost = (1000 * (await pollOnce(poll))) / REPLIES_PER_SECOND;
        pause = behind.has(poll) ? 0 : Math.max(leastMs, cost);
      }
    } catch (error) {
      state.trouble = textOf(error);
    }
    changed();
    await rest(pause);
  }
}

export function startPolling() {
  for (const [poll, leastMs] of LOOPS) repeat(poll, leastMs);
  document.addEventListener("visibilitychange", catchUp);
  // A frozen server ends no poll, so nothing else would paint its silence.
  setInterval(changed, WATCH_MS);
}
