// The line under the log, where any message can be typed. Its answer has a place of its own, where
// it stays until the next.

import { find, make } from "./dom.js";
import { inTurn } from "./edits.js";
import { exchange } from "./server.js";
import { formatAtoms } from "./units.js";

const SHOWN_MAX = 1000;

/** @param {import("./server.js").Message} reply */
const replyLine = ([address, ...atoms]) =>
  address === "/error"
    ? make("li", { className: "refusal" }, `refused: ${atoms[1]}`)
    : make("li", { className: "reply" }, `${address} ${formatAtoms(atoms)}`);

/** @param {string} line */
async function run(line) {
  /** @type {import("./server.js").Message[]} */
  let replies = [];
  const fault = await inTurn(line, async () => (replies = await exchange([line])));
  const lines = replies.slice(0, SHOWN_MAX).map(replyLine);
  if (fault) lines.push(make("li", { className: "refusal" }, fault));
  if (replies.length > SHOWN_MAX) lines.push(make("li", {}, `${replies.length - SHOWN_MAX} more`));
  const asked = make("li", {}, `› ${line}${lines.length ? "" : "  (no answer, and no refusal)"}`);
  find("answer", HTMLElement).replaceChildren(asked, ...lines);
}

export function startPrompt() {
  const input = find("command", HTMLInputElement);
  /** @type {string[]} */
  const history = [];
  let place = 0;
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && input.value.trim()) {
      place = history.push(input.value.trim());
      run(history[place - 1]);
    } else if (event.key === "ArrowUp") place = Math.max(place - 1, 0);
    else if (event.key === "ArrowDown") place = Math.min(place + 1, history.length);
    else if (event.key === "Escape") place = history.length;
    else return;
    input.value = history[place] ?? "";
    event.preventDefault();
  };
}
