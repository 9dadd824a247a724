import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { packagePath } from "../../src/node/package-path.js";
import { serveStudio } from "../../src/node/studio/server.js";
import { siteFiles } from "../../src/node/studio/site.js";
import { chromiumPath, launchChromium } from "../../test/support/browser.js";
import { atMost, ensure, median, noted, type Measure } from "../measure.js";

const EDITS = 15;
const AVOIDER = readFileSync(packagePath("trees/avoider/main.btc"), "utf8");

/** The avoider's, with pools that hold 200 nodes. */
export const CONFIG = readFileSync(packagePath("trees/avoider/espalier.config.ts"), "utf8").replace(
  "defineConfig({",
  "$& pools: { nodes: 512, code: 12000 },",
);

/** The avoider, with guards of three nodes each ahead of its cruising. */
export function withGuards(count: number): string {
  const guards = Array.from(
    { length: count },
    (_, place) =>
      `    ReactiveSequence { portside == ${place + 1}  Drive (left <- -20, right <- 20) }\n`,
  );
  const text = AVOIDER.replace(/^ {4}Cruise$/m, (cruise) => guards.join("") + cruise);
  ensure(text !== AVOIDER, "the avoider to end by cruising");
  return text;
}

export async function inStudio<Result>(
  tree: string | undefined,
  use: (page: Page, url: string) => Promise<Result>,
): Promise<Result> {
  ensure(chromiumPath !== undefined, "Chromium on PATH");
  const folder = mkdtempSync(join(tmpdir(), "espalier-bench-"));
  const configFile = join(folder, "espalier.config.ts");
  writeFileSync(configFile, CONFIG);
  writeFileSync(join(folder, "main.btc"), tree ?? "");
  const server = await serveStudio(tree === undefined ? {} : { configFile });
  const browser = await launchChromium();
  try {
    return await use(await browser.newPage({ viewport: { width: 1366, height: 650 } }), server.url);
  } finally {
    await browser.close();
    await server.close();
    rmSync(folder, { recursive: true });
  }
}

/** The files that a page asks for, from an empty profile until a kit's example drives beside its text. */
async function firstLoad(page: Page, url: string): Promise<string[]> {
  const asked = new Set(["icon.svg"]);
  page.on("request", (request) => asked.add(request.url().slice(url.length) || "index.html"));
  await page.goto(url);
  await page.locator(".examples button").first().click();
  await page.locator(".simulate-pane .robot[transform]").waitFor();
  await page.waitForLoadState("networkidle");
  return [...asked];
}

/** From the next key's press until a new run's robot is drawn away from its start. */
const TIME_AN_EDIT = `window.timing = new Promise((resolve) => {
  const robot = () => document.querySelector(".simulate-pane .robot");
  addEventListener("keydown", ({ timeStamp }) => {
    const old = robot();
    const look = () => {
      const isMoving = robot() !== old && !robot().getAttribute("transform").startsWith("translate(1200 800)");
      if (isMoving) resolve(performance.now() - timeStamp);
      else requestAnimationFrame(look);
    };
    look();
  }, { once: true, capture: true });
}); 0`;

async function editTime(page: Page, url: string): Promise<number> {
  await page.goto(url);
  await page.locator(".simulate-pane .robot[transform]").waitFor();
  await page.getByRole("tabpanel", { name: "Text" }).getByRole("textbox").first().focus();
  await page.keyboard.press("ControlOrMeta+End");
  const times: number[] = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.waitForTimeout(600);
    await page.evaluate(TIME_AN_EDIT);
    await page.keyboard.press(edit % 2 ? "Backspace" : "5");
    times.push(await page.evaluate("timing"));
  }
  return median(times);
}

export async function* studioFigures(): AsyncGenerator<Measure> {
  const files = siteFiles();
  const kilobytes = (names: string[]): number =>
    names.reduce((sum, name) => sum + gzipSync(readFileSync(files.get(name)!)).length, 0) / 1000;
  const first = await inStudio(undefined, firstLoad);
  yield atMost("The studio's first load, gzipped (KB)", kilobytes(first), 600);
  const later = [...files.keys()].filter(
    (name) => !first.includes(name) && !name.startsWith("z3/"),
  );
  yield noted(
    "...and what a hosted copy then keeps for offline use, without Z3 (KB)",
    kilobytes(later),
  );
  for (const [name, tree] of [
    ["the avoider", AVOIDER],
    ["200 nodes", withGuards(57)],
  ]) {
    const ms = await inStudio(`${tree}\nparam edited = 1`, editTime);
    yield atMost(`A good edit to the new run moving, ${name} (ms)`, ms, 300);
  }
}
