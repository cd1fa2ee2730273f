// Requests to earfieldctl, which passes them on to the server.

/** @typedef {number | string} Atom */
/** @typedef {[string, ...Atom[]]} Message */

/** The server has said no, and so has it among its own refusals. */
export class Refusal extends Error {}

/** @param {string} path @param {RequestInit} [options] */
export async function fetchOk(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("earfieldctl web does not answer");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** @param {string} path @param {RequestInit} [options] */
export const fetchJson = async (path, options) => (await fetchOk(path, options)).json();

/** @param {string} path @param {unknown} body */
export const post = (path, body) =>
  fetchJson(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/**
 * Sends the messages, and gives their replies once all have taken effect.
 * @param {(Message | string)[]} messages A string is `ADDRESS ARG...`.
 * @returns {Promise<Message[]>}
 */
export const exchange = (messages) => post("/inspector/exchange", messages);

/** The same, but it throws the first refusal. @param {(Message | string)[]} messages */
export async function request(messages) {
  const replies = await exchange(messages);
  const refusal = replies.find(([address]) => address === "/error");
  if (refusal) throw new Refusal(String(refusal[2]));
  return replies;
}

/** @param {unknown} error */
export const textOf = (error) => (error instanceof Error ? error.message : String(error));
