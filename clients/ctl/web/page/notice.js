// A word over the map about what the user has just done. Bad news stays until it is dismissed.

import { find, setText } from "./dom.js";

const GOOD_NEWS_MS = 5000;

const notice = find("notice", HTMLButtonElement);
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

export const dismissNotice = () => void (notice.hidden = true);

/** @param {string} text @param {"good" | "bad" | "hint"} [tone] */
export function notify(text, tone = "good") {
  clearTimeout(timer);
  setText(notice, text);
  Object.assign(notice, { hidden: false, className: tone, onclick: dismissNotice });
  if (tone === "good") timer = setTimeout(dismissNotice, GOOD_NEWS_MS);
}
