// tuning.js URL SCENE SERVER_PID: everyday jobs with a mouse and a keyboard, in studio.sh's scene.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { assertNear, ctl, eventually, numbersAt, serverHas, useInspector } from "./browser.js";

/** @typedef {import("./browser.js").Person} Person */

const [url, scene, serverPid] = process.argv.slice(2);

/** @param {Person} person @param {string} kind @param {string} name */
async function select(person, kind, name) {
  await person.call("model", "select", { kind, name });
  await person.sees("#selection h3", name);
}

/** @param {Person} person @param {string} key @param {string} text */
async function type(person, key, text, ending = "Enter") {
  const field = person.page.locator(`#selection .property > [aria-label="${key}"]`);
  await field.fill(text);
  await field.press(ending);
  return field;
}

/** @param {Person} person @param {string} text */
const search = (person, text) => person.page.locator("#filter").fill(text);

/** @param {Person} person */
async function showRefusalsFromAnyTime(person) {
  await person.sees("#lines .refusal", "/emitter/before-the-page/stop");
  await person.hideTab();
  assert.throws(() => ctl("send", "/emitter/while-hidden/stop"));
  await person.hideTab(false);
  await person.sees("#lines .refusal", "while-hidden");
  await person.press("Pause", "#log");
  assert.throws(() => ctl("send", "/emitter/while-paused/stop"));
  await person.sees("#log-unseen", "1 refused");
  await person.press("Pause", "#log");
  await person.sees("#lines .refusal", "while-paused");
}

/** @param {Person} person */
async function keepAnAnswerInAFlood(person) {
  await person.page.locator("#command").fill("/bus/music/db");
  await person.page.keyboard.press("Enter");
  await person.sees("#answer", "/bus/music/db -6");
  await person.press("Refusals only");
  await person.press("Refusals only");
  const flood = join(dirname(scene), "flood.score");
  writeFileSync(flood, Array.from({ length: 250 }, (_, i) => `0 /emitter/n${i}*/stop\n`).join(""));
  await eventually(async () => {
    ctl("play", flood);
    await person.page.locator("#lines li", { hasText: "n249" }).first().waitFor({ timeout: 3000 });
  });
  await person.sees("#answer", "/bus/music/db -6");
  await person.sees("#lines .refusal", "while-paused");
  const below = await person.page
    .locator("#lines")
    .evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight);
  assert.ok(below < 24, "the log no longer follows");
  await person.page.locator("#command").blur();
}

/** @param {Person} person */
async function moveWhatIsMeant(person) {
  await person.page.keyboard.press("ArrowUp"); // the map has not been clicked
  await serverHas("/listener/position", [0, 0, -0.25]);
  await person.page.keyboard.press("Control+z");
  await serverHas("/listener/position", [0, 0, 0]);

  await person.click([-4, 0.2]);
  await person.sees("#selection h3", "torch");
  await person.click([-4, 0.2]);
  await person.sees("#selection h3", "ember");
  await person.drag([-4, 0.1], [0, 0.1]);
  await serverHas("/emitter/ember/position", [0, 0, 0.1], 0.15);
  await person.drag([0, 0.1], [2, 2.1]); // from under the listener
  await serverHas("/emitter/ember/position", [2, 0, -1.9], 0.25);
  assertNear("the torch", numbersAt("/emitter/torch/position"), [-4, 0, 0]);
  assertNear("the listener", numbersAt("/listener/position"), [0, 0, 0]);
}

/** @param {Person} person */
async function sendOnlyWhatIsTyped(person) {
  await select(person, "bus", "music");
  for (const [key, text, complaint] of [
    ["lowpass", "12,000", "decimal with a point"],
    ["pitch", "1,5", "decimal with a point"],
    ["pitch", "1 5", "too many numbers"],
    ["effects", "tlit", 'did you mean "tilt"'],
  ]) {
    const field = await type(person, key, text);
    await person.sees(`.property:has([aria-label="${key}"]) .outcome.bad`, complaint);
    assert.equal(await field.inputValue(), text, "what was typed is there to be mended");
    await field.press("Escape");
  }
  await type(person, "lowpass", "500", "Escape");
  await person.awaitEdits();
  assert.equal(ctl("get", "/bus/music/{lowpass,pitch}").match(/ (20000|0)$/gm)?.length, 2);
  await person.sees("#selection h3", "music");
  await type(person, "pitch", "99");
  await person.sees("#selection .outcome", "held to 24");
  await type(person, "pitch", "−2", "Tab");
  await serverHas("/bus/music/pitch", [-2]);
  await person.press("Revert music pitch");
  await serverHas("/bus/music/pitch", [0]);
  await person.press("music pause");
  await person.sees("#buses .note", "paused");
  await person.press("music pause");
  await person.page.locator("#notice").click();
}

/** @param {Person} person */
async function useFaders(person) {
  await person.sees('[aria-label="fine  now"]', "0.555");
  const quiet = await person.boxOf(person.fader("quiet db"));
  const [x, y] = [quiet.x + quiet.width / 2, quiet.y + quiet.height / 2].map(Math.round);
  await person.page.mouse.click(x, y);
  await person.awaitEdits();
  assertNear("a tag after a click", numbersAt("/tag/quiet/gain"), [0]);
  await person.dragPixels([x, y], [x + Math.round(quiet.width / 4), y]);
  await serverHas("/tag/quiet/db", [-60 + 72 / 4], 0.6);
  await person.doubleClick(person.fader("quiet db"));
  await serverHas("/tag/quiet/gain", [0]);

  // The thumb stays where it was put, while the value is on its way there.
  const slider = person.page.getByRole("slider", { name: "wind value" });
  await slider.fill("1");
  await person.sees('[aria-label="wind  now"]', /^0\.\d+/);
  assert.equal(await slider.inputValue(), "1");
}

/** @param {Person} person */
async function explainAndReplay(person) {
  await select(person, "emitter", "far");
  await person.sees("#selection .verdict", "silent: distance");
  assert.equal(await person.page.locator("#selection .cause", { hasText: "occlusion" }).count(), 0);
  await person.page.getByText("Properties").click();
  await eventually(async () =>
    assert.equal(await person.page.locator('[aria-label="occlusion"]').inputValue(), "auto"),
  );
  await person.page.getByText("Properties").click();

  ctl("send", "/emitter/visitor/spawn", "hum", 1, 0, 1);
  await person.press("visitor", "#loudest");
  await person.press("kill", "#selection");
  await person.sees("#selection .verdict", "silent: stopped");
  await person.press("Deselect");
  await person.press("visitor", "#quiet");
  await person.press("play", "#selection");
  await eventually(() => assert.equal(ctl("get", "/emitter/visitor/state"), "playing"));
}

/** @param {Person} person */
async function followTheWalls(person) {
  /** @param {string} name @param {number} axis the outline's length along it */
  const extent = async (name, axis) => {
    /** @type {{name: string, lines: number[][][]}[]} */
    const walls = await person.call("walls", "walls");
    const ends = (walls.find((it) => it.name === name)?.lines ?? []).flat().map((it) => it[axis]);
    return [Math.max(...ends) - Math.min(...ends)];
  };
  // Each sooner than the page would look again unasked.
  const soon = (/** @type {() => Promise<void>} */ check) => eventually(check, 8000);
  await eventually(async () => assertNear("the door", await extent("door", 0), [0.5], 0.01));
  ctl("send", "/geometry/door/rotation", 90);
  await soon(async () => assertNear("the open door", await extent("door", 1), [0.5], 0.01));
  writeFileSync(join(dirname(scene), "wall.obj"), "v 0 -9 -12\nv 20 -9 -12\nv 9 9 -12\nf 1 2 3\n");
  ctl("send", "/server/reload");
  await soon(async () => assertNear("the new wall", await extent("wall", 0), [10], 0.2));
}

/** @param {Person} person */
async function editShapes(person) {
  await person.page.keyboard.press("Escape");
  await person.click([8, 5]);
  await person.sees("#selection h3", "cave");
  await person.drag([8, 4], [10, 2]);
  await serverHas("/reverb/cave/box", [7, 0, -5, 6, 4, 6], 0.15);
  await person.click([-10, 6]);
  await person.sees("#selection h3", "pond");
  await person.drag([-7, 7], [-4, 10]); // the middle of a side
  await serverHas("/reverb/pond/polygon", [-10, -4, -4, -4, -4, -10, -10, -10], 0.15);
  await person.drag([-4, 4], [-10, 4]); // onto its neighbour
  await serverHas("/reverb/pond/polygon", [-10, -4, -4, -10, -10, -10], 0.15);
  await person.click([1, -4]);
  await person.sees("#selection h3", "lane");
  await person.drag([4, -4], [6, -6]);
  await serverHas("/path/lane/points", [0, 1, 4, 6, 1, 6], 0.15);
  ctl("send", "/emitter/brook/spawn", "hum", 0, 0, 3, "along", "lane", "loop", 1);
  await eventually(async () => {
    await person.click([1.5, -7.5]);
    await person.page.locator("#selection h3", { hasText: "brook" }).waitFor({ timeout: 1000 });
  });
  ctl("send", "/emitter/brook/kill");
}

/** @param {Person} person */
async function editACurveAndAnEffect(person) {
  await person.page.keyboard.press("Escape");
  await person.press("gust", "#curves");
  await person.press("Add point");
  const points = () => ctl("get", "/curve/gust/points").split(" ");
  await eventually(() =>
    assert.equal(points().join(" "), "0 -40 linear 0.5 -20 linear 1 0 linear"),
  );
  // The plot lies 40 and 14 pixels in from the sides, and 12 and 20 from the top and the bottom.
  const { x, y, width, height } = await person.boxOf(person.page.locator(".curve-editor"));
  const middle = [x + (width + 40 - 14) / 2, y + (height + 12 - 20) / 2].map(Math.round);
  await person.dragPixels(middle, [middle[0], middle[1] - (height - 32) / 4]);
  await eventually(() => assertNear("a point", points().slice(3, 5).map(Number), [0.5, -10], 0.3));

  await person.press("tilt", "#effects");
  await person.page.getByRole("slider", { name: "tilt frequency" }).fill("0.5");
  await serverHas("/effect/tilt/frequency", [Math.sqrt(10 * 20000)], 1);
}

/** @param {Person} person */
async function useTheLibrary(person) {
  await person.sees("#sound-count", "3,005");
  assert.ok((await person.page.locator("#sound-rows li").count()) < 50);
  for (const [text, count] of Object.entries({ cafe: 1, CAFÉ: 1, "042 foret": 1, "m\\win": 1 })) {
    await search(person, "nonesuch");
    await person.sees("#no-sounds", "No sound matches “nonesuch”");
    await search(person, text);
    await person.sees("#sound-count", new RegExp(`^${count} of`));
  }
  await person.press("from/windows");
  await eventually(() => assert.equal(ctl("get", "/emitter/inspector/sound"), "from/windows"));
  await search(person, "");

  await person.page.locator("#sound-rows .folder", { hasText: "library" }).click();
  await person.page.locator("#sound-rows .folder", { hasText: "forêt" }).click();
  const take = person.page.locator("#sound-rows .sound", { hasText: "common 003" });
  const before = await person.boxOf(take);
  await take.click();
  await person.sees("#selection h3", "common 003");
  assert.deepEqual(await take.boundingBox(), before, "the list has moved");
  const end = await person.boxOf(take.locator("span").last());
  assert.ok(end.x + end.width <= before.x + before.width, "the take's number is cut off");
}

/** @param {Person} person @param {number[]} ground */
async function placeTheTone(person, ground) {
  await search(person, "tone");
  await person.press("Place tone");
  await search(person, "");
  await person.click(ground);
}

/** @param {Person} person */
async function followOtherEars(person) {
  await person.drag([-8, -6], [-8, -2]);
  await serverHas("/listener/guest/position", [-8, 0, 2], 0.15);
  ctl("send", "/listener/guest/position", 12, 0, 8.5);
  await select(person, "emitter", "far");
  await person.sees("#selection .verdict", "silent: distance");
  const mute = person.page.locator("#outputs .strip", { hasText: "hall" }).getByText("mute");
  for (const expected of [1, 0]) {
    await mute.click();
    await serverHas("/output/hall/mute", [expected]);
    await person.awaitEdits();
  }
  await person.page.locator("#output").selectOption("phones");
  await person.sees("#selection .row", /distance0\.0 dB/);
  await person.sees("#loudest .name", "far");
  await person.sees("#whereabouts", "guest at 12.00");

  // The tone is relative, and the hall has no one listener to be far from.
  ctl("send", "/listener/position", 5, 0, 5);
  await person.page.locator("#output").selectOption("hall");
  await person.sees("#whereabouts", "listener at 5.00");
  await person.awaitPage();
  await placeTheTone(person, [-2, 6]);
  await serverHas("/emitter/inspector-1/position", [-2, 0, -6], 0.15);
  assert.equal(ctl("get", "/emitter/inspector-1/relative"), "0");
  assert.equal(ctl("get", "/emitter/inspector-1/rolloff"), "none");
  await person.page.locator("#output").selectOption("main");
}

/** @param {Person} person */
async function drawYDownwards(person) {
  const isForwardUp = async () =>
    (await person.pixelOf([0, 1]))[1] < (await person.pixelOf([0, 0]))[1];
  assert.ok(await isForwardUp());
  ctl("send", "/listener/up", 0, -1, 0);
  await eventually(async () => assert.ok(!(await isForwardUp())));
  ctl("send", "/server/revert", "/listener/up");
}

/** @param {Person} person */
async function saveUndoAndReset(person) {
  await person.page.getByRole("slider", { name: "music db" }).first().fill("-12.5");
  await serverHas("/bus/music/db", [-12.5]);
  await person.sees('#buses [aria-label="Revert music db"]:enabled');
  await person.press("Reset…");
  await person.press("Cancel");
  await person.awaitEdits();
  assertNear("the bus after a cancelled reset", numbersAt("/bus/music/db"), [-12.5]);
  ctl("send", "/emitter/guest/spawn", "hum");
  await person.press("Reset…");
  await person.press("Reset", "dialog[open]");
  await serverHas("/bus/music/db", [-6]);
  await person.sees("#show-changes", "No changes");
  await person.press("Undo");
  await serverHas("/bus/music/db", [-12.5]);
  await eventually(() => assert.equal(ctl("get", "/emitter/guest/state"), "playing"));

  appendFileSync(scene, "# edited meanwhile\n");
  await person.press("Save");
  await person.sees("#notice.bad", "has changed since the server read it");
  await person.press("Reload");
  await person.press("Save");
  await person.sees("#show-changes", "No changes");
  const saved = readFileSync(scene, "utf8");
  assert.ok(
    saved.includes("db = -12.5  # under the voices\n") && !saved.includes("[emitter guest]"),
  );
  assert.ok(process.env.ONLY || saved.includes("[emitter inspector-1]"));
  await person.press("Undo");
  await serverHas("/bus/music/db", [-6]);
  await person.sees("#show-changes", "1 change");
}

/** @param {Person} person */
async function showAFrozenServer(person) {
  process.kill(Number(serverPid), "SIGSTOP");
  try {
    await person.sees("body.stale #link", /no answer for [1-5] s/);
    await person.sees("#link", /no answer for [4-9] s|no server/);
    await person.press("master mute");
    await person.sees("#notice.bad", "not sent");
  } finally {
    process.kill(Number(serverPid), "SIGCONT");
  }
  await person.awaitPage();
  assertNear("master's mute", numbersAt("/bus/master/mute"), [0]);
}

assert.throws(() => ctl("send", "/emitter/before-the-page/stop"));
await useInspector(url, [
  showRefusalsFromAnyTime,
  keepAnAnswerInAFlood,
  moveWhatIsMeant,
  sendOnlyWhatIsTyped,
  useFaders,
  explainAndReplay,
  editShapes,
  followTheWalls,
  editACurveAndAnEffect,
  useTheLibrary,
  followOtherEars,
  drawYDownwards,
  saveUndoAndReset,
  showAFrozenServer,
]);
