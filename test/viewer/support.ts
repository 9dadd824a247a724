import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { viewerHtml } from "../../src/node/viewer/html.js";
import { chromiumPath, launchChromium } from "../support/browser.js";
import { folderWith } from "../support/folders.js";

export const DESKTOP = { width: 1360, height: 820 };
export const PHONE = { width: 400, height: 700 };

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

let browser;

export function describeInChromium(subject: string, tests: () => void) {
  const title = `${subject}, in Chromium${chromiumPath ? "" : " (skipped: there is none on PATH)"}`;
  describe.skipIf(!chromiumPath)(title, () => {
    beforeAll(async () => void (browser = await launchChromium()));
    afterAll(() => browser?.close());
    tests();
  });
}

export async function visit(url: string, viewport = DESKTOP) {
  const context = await browser.newContext({ viewport });
  const page = await context.newPage();
  const complaints = [];
  const requests = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  onTestFinished(() => context.close());
  await page.goto(url);
  return { page, complaints, requests, clock: () => page.getByRole("timer").textContent() };
}

/** Saves a run as a page, and opens that. */
export async function open(run, viewport = DESKTOP) {
  const file = join(folderWith({ "run.html": viewerHtml(run) }), "run.html");
  const opened = await visit(pathToFileURL(file).href, viewport);
  await opened.page.waitForSelector("[data-status]");
  return opened;
}

export async function filmAvoider() {
  const options = { room: "living-room", seconds: 20 };
  return filmRun(await planTrial("trees/avoider/main.btc", options), 1);
}

export async function film(text: string, seconds: number) {
  const file = join(folderWith({ "main.btc": text }), "main.btc");
  return filmRun(await planTrial(file, { seconds }), 1);
}

/** Whether it is what a pointer at its middle would meet, with no scrolling. */
export function isInSight(locator): Promise<boolean> {
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}
