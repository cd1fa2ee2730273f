// The sounds, as a tree of their folders or as the list that a search finds. Only the rows in sight
// exist, so thousands cost no more than a few. It has a pane of its own, so nothing moves it.

import { find, keyedList, make, setPressed, setText } from "./dom.js";
import { changed, onChange, state, things } from "./model.js";
import { passesFilter } from "./search.js";
import { audition, AUDITION, choosePlace, SOUND_TYPE, stopAudition } from "./trials.js";

/** @typedef {{sounds: string[], folders: Map<string, Folder>, count: number}} Folder */
/** @typedef {{path: string, label: string, depth: number, count?: number}} Row A folder has a count. */

/** With no more sounds than this, all folders are open at first. */
const FEW = 40;
const SPARE_ROWS = 4;
/** Takes differ at the end of their names, so that much is never cut off. */
const TAIL_LENGTH = 10;

const pane = find("sounds", HTMLElement);
const sheet = find("sound-rows", HTMLElement);
/** The folders that are not as they were at first. @type {Set<string>} */
const toggled = new Set();

/** @param {string} path */
const isOpen = (path) => state.names.sounds.length <= FEW !== toggled.has(path);

/** @param {string[]} names */
function growTree(names) {
  /** @returns {Folder} */
  const empty = () => ({ sounds: [], folders: new Map(), count: 0 });
  const root = empty();
  for (const name of names) {
    let folder = root;
    for (const part of name.split("/").slice(0, -1)) {
      folder = folder.folders.get(part) ?? folder.folders.set(part, empty()).get(part) ?? root;
      folder.count++;
    }
    folder.sounds.push(name);
  }
  return root;
}

/** @param {Folder} folder @param {string} prefix @param {number} depth @returns {Row[]} */
function rowsIn(folder, prefix, depth) {
  const inner = [...folder.folders].flatMap(([label, child]) => {
    // Folders that hold only the next one share a row.
    while (child.sounds.length === 0 && child.folders.size === 1) {
      const [[next, grandchild]] = child.folders;
      [label, child] = [`${label}/${next}`, grandchild];
    }
    const path = `${prefix}${label}/`;
    const row = { path, label, depth, count: child.count };
    return isOpen(path) ? [row, ...rowsIn(child, path, depth + 1)] : [row];
  });
  const own = folder.sounds.map((path) => ({ path, label: path.slice(prefix.length), depth }));
  return [...inner, ...own];
}

/** @returns {Row[]} */
function listRows() {
  const { sounds } = state.names;
  if (!state.filter) return rowsIn(growTree(sounds), "", 0);
  return sounds.filter(passesFilter).map((path) => ({ path, label: path, depth: 0 }));
}

/** @param {string} label */
function labelParts(label) {
  const letters = [...label.normalize()];
  const tail = Math.min(
    Math.max(TAIL_LENGTH, letters.length - letters.lastIndexOf("/")),
    2 * TAIL_LENGTH,
  );
  return [letters.slice(0, -tail), letters.slice(-tail)].map((part) =>
    make("span", {}, part.join("")),
  );
}

/** @param {Row} row */
function folderRow({ path, label, count }) {
  const button = make("button", { className: "folder", title: path }, ...labelParts(label));
  button.append(make("small", {}, String(count)));
  button.onclick = () => {
    if (!toggled.delete(path)) toggled.add(path);
    changed();
  };
  return { buttons: [button], update: () => void (button.ariaExpanded = String(isOpen(path))) };
}

/** @param {Row} row */
function soundRow({ path, label }) {
  const title = `${path}: click to hear it, or drag it to the map`;
  const play = make("button", { className: "sound", title, draggable: true }, ...labelParts(label));
  const place = make("button", { className: "place", ariaLabel: `Place ${path}` }, "place");
  play.ariaLabel = path;
  play.onclick = () => audition(path);
  play.ondragstart = (event) => event.dataTransfer?.setData(SOUND_TYPE, path);
  place.onclick = () => choosePlace(state.placing === path ? "" : path);
  function update() {
    const isHeard = state.loudest.some(({ name, sound }) => name === AUDITION && sound === path);
    play.classList.toggle("heard", isHeard);
    play.classList.toggle(
      "chosen",
      state.selection?.kind === "sound" && state.selection.name === path,
    );
    setPressed(place, state.placing === path);
  }
  return { buttons: [play, place], update };
}

/** @param {Row & {index: number}} row @returns {import("./dom.js").View<Row & {index: number}>} */
function rowView(row) {
  const { buttons, update } = row.count ? folderRow(row) : soundRow(row);
  const element = make("li", {}, ...buttons);
  element.style.setProperty("--depth", String(row.depth));
  return {
    element,
    update({ index }) {
      element.style.setProperty("--index", String(index));
      update();
    },
  };
}

export function startLibrary() {
  const show = keyedList(sheet, ({ path, label }) => `${label} ${path}`, rowView);
  const stop = find("stop-audition", HTMLButtonElement);
  let listed = { names: state.names, filter: "", toggles: 0, rows: listRows() };
  let rowPixels = 1;
  stop.onclick = stopAudition;
  pane.onscroll = changed;
  onChange(() => {
    const { names, filter } = state;
    if (names !== listed.names || filter !== listed.filter || toggled.size !== listed.toggles) {
      if (filter !== listed.filter) pane.scrollTop = 0;
      listed = { names, filter, toggles: toggled.size, rows: listRows() };
      sheet.style.setProperty("--rows", String(listed.rows.length));
      rowPixels = parseFloat(getComputedStyle(sheet).getPropertyValue("--row"));
    }
    const first = Math.max(Math.floor(pane.scrollTop / rowPixels) - SPARE_ROWS, 0);
    const rows = listed.rows.slice(first, first + pane.clientHeight / rowPixels + 2 * SPARE_ROWS);
    show(rows.map((row, i) => ({ ...row, index: first + i })));
    const all = names.sounds.length.toLocaleString("en");
    setText(find("sound-count", HTMLElement), filter ? `${listed.rows.length} of ${all}` : all);
    setText(
      find("no-sounds", HTMLElement),
      filter && !rows.length ? `No sound matches “${filter}”.` : "",
    );
    stop.disabled = things("emitter").get(AUDITION)?.hasEnded ?? !state.isCrowded;
  });
}
