// What differs from the scene: the list of it, Save and Undo, and what throws it all away.

import { find, keyedList, leaveField, make, setText } from "./dom.js";
import { inTurn, lastStep, noteSaved, remember, revert, undo } from "./edits.js";
import { allOf, onChange, select, state, Thing } from "./model.js";
import { notify } from "./notice.js";
import { scenePath } from "./schema.js";
import { post, request, textOf } from "./server.js";
import { PLACED } from "./trials.js";

/** @typedef {import("./model.js").Change} Change */
/** @typedef {import("./server.js").Message} Message */

const LISTED_MAX = 500;
const NO_SCENE = "To save, start the inspector with the scene's file: earfieldctl web SCENE.ini";

const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);
const changesDialog = find("changes", HTMLDialogElement);

export function save() {
  if (!scenePath) return notify(NO_SCENE, "bad");
  leaveField();
  inTurn("Save", async () => {
    /** @type {string[]} */
    const report = await post("/inspector/save", [`/emitter/${PLACED}*`]);
    noteSaved();
    notify(report.filter((line) => !line.startsWith("[")).join(" "));
  });
}

/** A dump brings the scene as it was loaded back to the present, and so undoes a reset. */
const reset = () =>
  inTurn("Reset", async () => {
    const dump = (await request([["/server/dump"]])).map(([, line]) => String(line));
    await request([["/server/reset"]]);
    const lines = dump.filter((line) => !line.startsWith("#")).map((line) => line.slice(2));
    remember({ label: "Reset", undoing: ["/server/reset", ...lines] });
    notify("All is as the scene has it. Undo brings back what was there.");
  });

/** It waits for no other edit. */
function panic() {
  const playing = allOf("emitter", "ambience", "scatter").filter(
    (it) => it.text("state") !== "stopped",
  );
  const undoing = playing.map((it) => /** @type {Message} */ ([it.address("play")]));
  request([["/server/panic"]]).then(
    () => remember({ label: "Panic", undoing }),
    (error) => notify(`Panic: ${textOf(error)}`, "bad"),
  );
}

/** @param {Change} change @returns {import("./dom.js").View<Change>} */
function changeRow({ kind, name, address }) {
  const it = new Thing(kind, name);
  const [now, was] = [make("span", { className: "name" }), make("span", { className: "note" })];
  const pick = make("button", { className: "name" }, `${kind} ${name}`);
  const back = make("button", { className: "mark", ariaLabel: `Revert ${address}` }, "↺");
  back.onclick = () => revert(it, address.slice(it.address().length + 1));
  pick.onclick = () => {
    changesDialog.close();
    select(it);
  };
  /** @param {Change} change */
  function update(change) {
    setText(now, `${change.key} = ${change.value}`);
    setText(was, change.was && `was ${change.was}`);
  }
  return { element: make("li", { className: kind }, pick, now, was, back), update };
}

function startList() {
  const show = keyedList(find("change-list", HTMLElement), ({ address }) => address, changeRow);
  button("show-changes").onclick = () => changesDialog.showModal();
  onChange(() => {
    const { size } = state.changes;
    setText(button("show-changes"), `${size || "No"} change${size === 1 ? "" : "s"}`);
    button("show-changes").disabled = button("save").disabled = size === 0;
    if (changesDialog.open) show([...state.changes.values()].slice(0, LISTED_MAX));
  });
}

function startReset() {
  const question = find("reset-question", HTMLDialogElement);
  button("reset").onclick = () => {
    const { size } = state.changes;
    setText(find("reset-count", HTMLElement), `${size} unsaved change${size === 1 ? "" : "s"}`);
    question.showModal();
  };
  button("reset-anyway").onclick = () => {
    question.close();
    reset();
  };
}

export function startTuning() {
  Object.assign(button("save"), {
    onclick: save,
    title: scenePath ? `Write ${scenePath}` : NO_SCENE,
  });
  button("undo").onclick = () => undo();
  button("panic").onclick = panic;
  button("reload").onclick = () =>
    inTurn("Reload", () => request([["/server/reload"]]).then(() => notify("Reloaded.")));
  for (const dialog of document.querySelectorAll("dialog"))
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  onChange(() => {
    const step = lastStep();
    Object.assign(button("undo"), { disabled: !step, title: step ? `Undo ${step.label}` : "" });
  });
  startList();
  startReset();
}
