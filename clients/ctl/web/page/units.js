// Levels and numbers, as they are shown.

export const SILENCE_DB = -96;
export const METER_FLOOR_DB = -60;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number} gain */
export const toDb = (gain) => 20 * Math.log10(gain);

/** How much of a meter that level fills. @param {number} db */
export const meterFraction = (db) => clamp(1 - db / METER_FLOOR_DB, 0, 1);

/** @param {number} value @param {number} decimals */
export function fixed(value, decimals) {
  return (Number(value.toFixed(decimals)) + 0).toFixed(decimals).replace("-", "−");
}

/** @param {number} db */
export const formatDb = (db) => `${db <= SILENCE_DB ? "−∞" : fixed(db, 1)} dB`;

/** With all the digits that a float holds. @param {number} value */
export const precise = (value) => String(Number(value.toPrecision(6))).replace("-", "−");

/** To the nearest step, without the dust of binary fractions. */
export const roundTo = (/** @type {number} */ value, /** @type {number} */ step) =>
  Number((Math.round(value / step) * step).toPrecision(12));

/** The power of ten that parts a span into 200 to 2,000 steps. @param {number} span */
export const stepFor = (span) => 10 ** Math.floor(Math.log10((span || 1) / 200));

/** Arguments as a score has them. @param {import("./server.js").Atom[]} atoms */
export const formatAtoms = (atoms) =>
  atoms
    .map((atom) => (typeof atom === "string" && /[\s"#]/.test(atom) ? JSON.stringify(atom) : atom))
    .join(" ");

/** @template Item @param {Item[]} items @param {number} size */
export const inGroups = (items, size) =>
  Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size));
