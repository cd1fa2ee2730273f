// Follows what the server accepts and announces, for as long as the page is in sight.

import { find } from "./dom.js";
import { logMessage } from "./log.js";
import { state } from "./model.js";

const CHECK_MS = 500;
const SAMPLED_NOTICE_MS = 2000;

/** @type {EventSource | null} */
let source = null;
let sampledAt = -Infinity;

/** @param {MessageEvent<string>} event */
function take(event) {
  /** @type {{messages: import("./server.js").Message[], isSampled: boolean}} */
  const { messages, isSampled } = JSON.parse(event.data);
  for (const message of messages) {
    if (/^\/geometry\/.*\/(triangles|remove)$/i.test(message[0])) state.geometryNews++;
    if (message[0] === "/event/beat") state.beat = `${message[1]}.${message[2]}`;
    else logMessage(message);
  }
  if (isSampled) sampledAt = performance.now();
  find("sampled", HTMLElement).hidden = performance.now() - sampledAt > SAMPLED_NOTICE_MS;
}

function close() {
  if (source) state.geometryNews++; // some may be missed from now on
  source?.close();
  source = null;
  state.beat = "";
}

// An EventSource gives up for good on the status that an absent server brings.
function keepOpen() {
  if (document.hidden || state.trouble) return close();
  source ??= Object.assign(new EventSource("/inspector/feed"), { onmessage: take, onerror: close });
}

export function startFeed() {
  keepOpen();
  setInterval(keepOpen, CHECK_MS);
}
