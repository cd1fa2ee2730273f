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

/** Arguments as a score has them. @param {import("./server.js").Atom[]} atoms */
export function formatAtoms(atoms) {
  const words = atoms.map((atom) => {
    if (typeof atom === "string") return /[\s"#]/.test(atom) ? JSON.stringify(atom) : atom;
    return Number.isInteger(atom) ? atom : Number(Number(atom).toPrecision(6));
  });
  return words.join(" ");
}
