import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { compileFile } from "../../src/compiler/compile.js";
import { disk } from "../../src/node/disk.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject } from "../../src/node/project.js";
import { startEditor } from "../../test/editing/lsp-client.js";
import { atMost, ensure, median, type Measure } from "../measure.js";
import { CONFIG, inStudio, withGuards } from "./page.js";

const ROUNDS = 21;
/** A key at its end makes a mistake, and deleting that mends it. A mended tree is checked furthest. */
const TREE = `${withGuards(57)}\ntree Spare = Stop`;

/** Of the keys that make a mistake and those that mend it, the slower median. */
async function slowerKind(timeOf: (isMistake: boolean) => Promise<number>): Promise<number> {
  const [making, mending]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    making.push(await timeOf(true));
    mending.push(await timeOf(false));
  }
  return Math.max(median(making), median(mending));
}

async function overProtocol(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), "espalier-bench-"));
  writeFileSync(join(folder, "espalier.config.ts"), CONFIG);
  const editor = await startEditor(folder);
  try {
    await editor.open("main.btc", TREE);
    return await slowerKind(async (isMistake) => {
      const start = performance.now();
      const found = await editor.change("main.btc", isMistake ? `${TREE}x` : TREE);
      const ms = performance.now() - start;
      ensure(
        found.some(({ severity }) => severity === 1) === isMistake,
        "an error for a mistake alone",
      );
      return ms;
    });
  } finally {
    await editor.exit();
    rmSync(folder, { recursive: true });
  }
}

/** From the next key's press until the page has, or no longer has, an error's underline. */
const timeUntil = (isUnderlined: boolean): string => `window.timing = new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const watch = new MutationObserver(() => {
      if (!!document.querySelector(".cm-lintRange-error") !== ${isUnderlined}) return;
      if (!!document.querySelector(".text-pane .problem-bar .bad") !== ${isUnderlined}) return;
      watch.disconnect();
      resolve(performance.now() - timeStamp);
    });
    watch.observe(document.querySelector(".text-pane"), { subtree: true, childList: true, attributes: true });
  }, { once: true, capture: true });
}); 0`;

async function inPage(page: Page, url: string): Promise<number> {
  await page.goto(url);
  await page.locator(".simulate-pane .robot[transform]").waitFor();
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+End");
  return slowerKind(async (isMistake) => {
    await page.waitForTimeout(400);
    await page.evaluate(timeUntil(isMistake));
    await page.keyboard.press(isMistake ? "x" : "Backspace");
    return page.evaluate("timing");
  });
}

export async function* typingTimes(): AsyncGenerator<Measure> {
  const { shape } = await loadProject({ from: packagePath("trees/avoider") });
  ensure(compileFile(disk, "main.btc", shape, { text: TREE }).map.nodes.length >= 200, "200 nodes");
  yield atMost(
    "A keystroke to diagnostics at 200 nodes, by the language server (ms)",
    await overProtocol(),
    50,
  );
  yield atMost(
    "...and in the studio, beside its diagram and a run (ms)",
    await inStudio(TREE, inPage),
    50,
  );
}
