// Requests to earfieldctl, which passes them on to the server.

/** @typedef {number | string} Atom */
/** @typedef {[string, ...Atom[]]} Message */

/** @param {string} path @param {RequestInit} [options] */
export async function fetchJson(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/**
 * Sends the messages, and gives their replies once all have taken effect.
 * @param {(Message | string)[]} messages A string is `ADDRESS ARG...`.
 * @returns {Promise<Message[]>}
 */
export function exchange(messages) {
  return fetchJson("/inspector/exchange", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(messages),
  });
}
