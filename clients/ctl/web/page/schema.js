// The server's kinds and keys, as earfieldctl knows them, so that the page keeps no list of its own.

import { fetchJson } from "./server.js";

/**
 * @typedef {object} Key
 * @property {string} name
 * @property {string} family the first of the keys that are views of one value
 * @property {"property" | "scene" | "reading" | "verb"} access
 * @property {"numbers" | "boolean" | "choice" | "points" | "nothing" | "other"} type
 * @property {string} usage
 * @property {string} help
 * @property {number} min
 * @property {number} max
 * @property {number} most
 * @property {boolean} glides
 * @property {boolean} isStem
 * @property {string} [unit]
 * @property {string} [word] may stand in place of its number
 * @property {string} [initial]
 * @property {string[]} [choices]
 */

/** @type {{scene: string | null, kinds: Record<string, {isNamed: boolean, keys: Key[]}>}} */
const { kinds, scene } = await fetchJson("/inspector/schema");

/** The file that Save writes, if `earfieldctl web` was given one. */
export const scenePath = scene;

/** @param {string} kind */
export const hasKind = (kind) => kind in kinds;

/** @param {string} kind */
export const isNamed = (kind) => kinds[kind]?.isNamed ?? false;

/** @param {string} kind */
export const keysOf = (kind) => kinds[kind]?.keys ?? [];

/** For a member such as send/hall, that of its stem. @param {string} kind @param {string} name */
export function keyOf(kind, name) {
  const stem = name.includes("/") ? name.slice(0, name.indexOf("/") + 1) : null;
  return keysOf(kind).find((key) => (stem ? key.name.startsWith(stem) : key.name === name));
}

/** @param {string} kind @param {string} name */
export const familyOf = (kind, name) =>
  name.includes("/") ? name : (keyOf(kind, name)?.family ?? name);
