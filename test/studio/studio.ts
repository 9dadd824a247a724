import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { serveStudio } from "../../src/node/studio/server.js";
import { chromiumPath, launchChromium } from "../support/browser.js";

export const LAPTOP = { width: 1366, height: 650 };
export const PHONE = { viewport: { width: 400, height: 700 }, hasTouch: true, isMobile: true };

let browser: Browser;

/** A `describe` with Chromium at hand. It tests dist/studio, which `npm run build:studio` makes. */
export function inChromium(title: string, tests: () => void): void {
  describe.skipIf(!chromiumPath)(
    chromiumPath ? title : `${title} (skipped: no Chromium on PATH)`,
    () => {
      beforeAll(async () => void (browser = await launchChromium()));
      afterAll(() => browser?.close());
      tests();
    },
  );
}

/** A page in an empty profile, not yet at any address. An uncaught error in the profile fails the test. */
export async function emptyProfile(options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: LAPTOP, ...options });
  const errors: string[] = [];
  context.on("weberror", (caught) => errors.push(caught.error().stack ?? String(caught.error())));
  context.setDefaultTimeout(20_000);
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return context.newPage();
}

/** Serves the studio until the test ends, for the project in a folder if one is given. */
export async function served(folder?: string): Promise<string> {
  const { url, close } = await serveStudio({
    configFile: folder && join(folder, "espalier.config.ts"),
  });
  onTestFinished(close);
  return url;
}

export async function openStudio(folder?: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await emptyProfile(options);
  await page.goto(await served(folder));
  return page;
}

/** Brings a pane into sight, and gives it. */
export async function pane(page: Page, name: string) {
  await page.locator(".strip").getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name, exact: true });
}

/** From the start page. A robot is a kit's title, or a board's id. */
export async function startWith(page: Page, robot: string, example: string): Promise<void> {
  if (/^[a-z]/.test(robot)) await page.getByRole("combobox", { name: "Board" }).selectOption(robot);
  else await page.getByRole("radio", { name: robot }).check();
  await page.getByRole("button", { name: new RegExp(`^${example}`) }).click();
  await page.getByRole("tabpanel", { name: "Simulate" }).waitFor();
}

/** Serves a folder under a sub-path, as a plain web server does: with types, and no other header. */
export async function hosted(folder: string) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
  };
  const asked: string[] = [];
  const server = createServer(({ url }, response) => {
    asked.push(url!);
    const file = join(folder, url!.replace("/class/7b/", "") || "index.html");
    if (!url!.startsWith("/class/7b/") || !existsSync(file))
      return void response.writeHead(404).end();
    response
      .writeHead(200, {
        "Content-Type": types[extname(file)] ?? "text/plain",
        "Cache-Control": "no-store",
      })
      .end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/class/7b/`,
    asked,
    close,
  };
}

export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 20_000 });

export const editorOf = (page: Page) =>
  page.getByRole("tabpanel", { name: "Text" }).getByRole("textbox").first();

/** Replaces all of the open file. */
export async function write(page: Page, text: string): Promise<void> {
  await editorOf(page).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** What the editor has, as far as it is drawn. */
export function written(page: Page): Promise<string> {
  return editorOf(page).evaluate((editor: any) => editor.value ?? editor.innerText);
}

/** The time of the simulation's frame on show, and of its last. */
export async function seconds(page: Page): Promise<number[]> {
  const clock = await page
    .getByRole("tabpanel", { name: "Simulate" })
    .getByRole("timer")
    .innerText();
  return clock.match(/[\d.]+/g)!.map(Number);
}

/** The simulated robot's x and y in mm, and its heading in degrees. */
export async function pose(page: Page): Promise<number[]> {
  const transform = await page.locator(".simulate-pane .robot").getAttribute("transform");
  return transform?.match(/-?[\d.]+/g)!.map(Number) ?? [];
}

/** Drags a finger from the middle of one thing to a place in another, by default its middle too. */
export async function touchDrag(from: Locator, onto: Locator, [across, down] = [0.5, 0.5]) {
  const [start, end] = [(await from.boundingBox())!, (await onto.boundingBox())!];
  const [x, y] = [start.x + start.width / 2, start.y + start.height / 2];
  const [dx, dy] = [end.x + end.width * across - x, end.y + end.height * down - y];
  // Playwright's own touch screen can only tap.
  const screen = await from.page().context().newCDPSession(from.page());
  for (let step = 0; step <= 6; step++) {
    await screen.send("Input.dispatchTouchEvent", {
      type: step === 0 ? "touchStart" : "touchMove",
      touchPoints: [{ x: x + (dx * step) / 6, y: y + (dy * step) / 6 }],
    });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}
