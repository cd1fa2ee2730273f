// Every client's refusals. The server keeps the latest, so those are shown too that came while the
// page was hidden, or before it was opened.

import { logNote, logRefusal } from "./log.js";
import { thing } from "./model.js";
import { exchange } from "./server.js";

const KEPT_BY_SERVER = 100;

let seen = { boot: 0, number: 0 };

export async function pollRefusals() {
  const status = thing("status");
  if (seen.boot !== status.number("boot_id")) seen = { boot: status.number("boot_id"), number: 0 };
  if (status.number("errors") <= seen.number) return [];
  const replies = await exchange([["/status/refusals"]]);
  const news = replies.filter(([, number]) => Number(number) > seen.number);
  if (news.length >= KEPT_BY_SERVER) logNote("earlier refusals are only in the server's log");
  for (const [, number, age, count, address, text] of news) {
    logRefusal(String(address), String(text), Date.now() - 1000 * Number(age), Number(count));
    seen.number = Number(number);
  }
  return replies;
}
