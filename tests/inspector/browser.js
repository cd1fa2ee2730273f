// Headless Chromium, kept off the network.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launch() {
  const found = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/**
 * Where a place is in the window, given in the world's units to the right and to the front.
 * @param {import("playwright-core").Page} page @param {number[]} ground
 * @returns {Promise<[number, number]>}
 */
export async function pixelOf(page, ground) {
  const module = "/inspector/camera.js";
  const [x, y] = await page.evaluate(async (it) => (await import(it.module)).toScreen(it.ground), {
    module,
    ground,
  });
  const box = await page.locator("#map").boundingBox();
  if (!box) throw new Error("the map is not shown");
  return [box.x + x, box.y + y];
}

/** @param {import("playwright-core").Page} page @param {number[]} from @param {number[]} to */
export async function drag(page, from, to) {
  const [start, end] = [await pixelOf(page, from), await pixelOf(page, to)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end, { steps: 3 });
  await page.mouse.up();
}
