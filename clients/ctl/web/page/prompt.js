// The line under the log, where any message can be typed.

import { find } from "./dom.js";
import { logMessage, logRefusal } from "./log.js";
import { exchange } from "./server.js";

/** @param {string} line */
async function run(line) {
  try {
    // A refusal comes by the feed as well.
    for (const reply of await exchange([line]))
      if (reply[0] !== "/error") logMessage(reply, "reply");
  } catch (error) {
    logRefusal(line, /** @type {Error} */ (error));
  }
}

export function startPrompt() {
  const input = find("command", HTMLInputElement);
  /** @type {string[]} */
  const history = [];
  let place = 0;
  input.onkeydown = (event) => {
    if (event.key === "Enter" && input.value.trim()) {
      place = history.push(input.value.trim());
      run(history[place - 1]);
    } else if (event.key === "ArrowUp") place = Math.max(place - 1, 0);
    else if (event.key === "ArrowDown") place = Math.min(place + 1, history.length);
    else return;
    input.value = history[place] ?? "";
    event.preventDefault();
  };
}
