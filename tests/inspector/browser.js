// A headless browser that is kept off the network, and a person's ways with the page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as rest } from "node:timers/promises";
import playwright from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60000);
const IS_FIREFOX = process.env.EARFIELD_BROWSER === "firefox";

/** @param {string} name */
const pathOf = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`])
    .toString()
    .trim();

/** @returns {Promise<import("playwright-core").Browser>} */
function launch() {
  // Playwright's usual Firefox is a patched one. This drives Debian's, by WebDriver BiDi.
  if (IS_FIREFOX)
    return /** @type {any} */ (playwright)._bidiFirefox.launch({
      executablePath: process.env.FIREFOX ?? pathOf("firefox-esr"),
    });
  return playwright.chromium.launch({
    executablePath: process.env.CHROMIUM ?? pathOf("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/** @param {(string | number)[]} words */
export const ctl = (...words) =>
  execFileSync("earfieldctl", words.map(String), { encoding: "utf8", stdio: "pipe" }).trim();

/** @param {string} address */
export const numbersAt = (address) => ctl("get", address).split(" ").map(Number);

/** Tries until the check no longer throws. @template T @param {() => T | Promise<T>} check */
export async function eventually(check, patienceMs = PATIENCE_MS) {
  for (const deadline = Date.now() + patienceMs; ; await rest(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** @param {string} what @param {number[]} values @param {number[]} expected */
export const assertNear = (what, values, expected, tolerance = 0) =>
  assert.ok(
    values.length === expected.length &&
      expected.every((value, i) => Math.abs(values[i] - value) <= tolerance),
    `${what} is ${values}, not ${expected}`,
  );

/** @param {string} address @param {number[]} expected */
export const serverHas = (address, expected, tolerance = 0) =>
  eventually(() => assertNear(address, numbersAt(address), expected, tolerance));

export class Person {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} selector @param {string | RegExp} hasText */
  sees(selector, hasText = "") {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** @param {string} name @param {string} within a selector */
  button(name, within = "body") {
    return this.page.locator(within).getByRole("button", { name, exact: true }).first();
  }

  /** @param {string} name @param {string} [within] */
  press(name, within) {
    return this.button(name, within).click();
  }

  /** @param {string} label */
  fader(label) {
    return this.page.locator(`.fader:has([aria-label="${label}"])`).first();
  }

  /** Calls a function of one of the page's own modules. @param {string} module @param {string} name
   * @param {unknown[]} values */
  call(module, name, ...values) {
    return this.page.evaluate(async (it) => (await import(it.path))[it.name](...it.values), {
      path: `/inspector/${module}.js`,
      name,
      values,
    });
  }

  /** Until all that the page has been told to send has taken effect. */
  async awaitEdits() {
    assert.equal(await this.call("edits", "send", ["/server/confirm", "test"]), "");
  }

  /** Until the page is up to date, and has been painted so. */
  async awaitPage() {
    await this.sees("body:not(.stale)");
    await this.page.evaluate(() => new Promise(requestAnimationFrame).then(() => {}));
  }

  /**
   * Where a place is in the window, given in the world's units to the right and to the front.
   * @param {number[]} ground
   * @returns {Promise<[number, number]>}
   */
  async pixelOf(ground) {
    const [x, y] = await this.call("camera", "toScreen", ground);
    const box = await this.boxOf(this.page.locator("#map"));
    return [Math.round(box.x + x), Math.round(box.y + y)];
  }

  /** @param {import("playwright-core").Locator} locator */
  async boxOf(locator) {
    await locator.scrollIntoViewIfNeeded();
    return (await locator.boundingBox()) ?? assert.fail("it is not shown");
  }

  /** @param {number[]} ground */
  async click(ground) {
    await this.page.mouse.click(...(await this.pixelOf(ground)));
  }

  /** @param {number[]} from @param {number[]} to in the window */
  async dragPixels(from, to) {
    await this.page.mouse.move(from[0], from[1]);
    await this.page.mouse.down();
    await this.page.mouse.move(to[0], to[1], { steps: 3 });
    await this.page.mouse.up();
  }

  /** @param {number[]} from @param {number[]} to on the ground */
  async drag(from, to) {
    await this.dragPixels(await this.pixelOf(from), await this.pixelOf(to));
  }

  /** Playwright cannot make Firefox count two clicks. @param {import("playwright-core").Locator} it */
  doubleClick(it) {
    return IS_FIREFOX ? it.dispatchEvent("dblclick") : it.dblclick();
  }

  /** Firefox puts a new tab over it. Headless Chromium hides none, so the page is told so. */
  async hideTab(isHidden = true) {
    if (IS_FIREFOX) {
      await this.page.evaluate((opens) => {
        if (opens) Object.assign(globalThis, { cover: open("/inspector/icon.svg") });
        else Reflect.get(globalThis, "cover").close();
      }, isHidden);
      await eventually(async () =>
        assert.equal(await this.page.evaluate("document.hidden"), isHidden),
      );
      return;
    }
    await this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, isHidden);
  }
}

/**
 * Opens the page in $EARFIELD_BROWSER and does each job, or those that $ONLY names. An error in the page
 * fails the test.
 * @param {string} url
 * @param {((person: Person) => Promise<unknown>)[]} jobs
 * @param {import("playwright-core").BrowserContextOptions} [device]
 */
export async function useInspector(url, jobs, device) {
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...device });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  // Requests do fail, as while the server restarts.
  page.on("console", (line) => {
    if (line.type() === "error" && !/Failed to load resource/.test(line.text()))
      faults.push(line.text());
  });
  try {
    await page.goto(url);
    const person = new Person(page);
    for (const job of jobs.filter(({ name }) => name.match(process.env.ONLY ?? ""))) {
      console.error(job.name);
      await person.awaitPage();
      await job(person);
    }
  } finally {
    await browser.close();
    assert.deepEqual(faults, []);
  }
}
