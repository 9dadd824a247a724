import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { disk } from "../../src/node/disk.js";
import { packagePath } from "../../src/node/package-path.js";
import { resolveProject } from "../../src/node/project.js";
import { chromiumPath, launchChromium } from "../support/browser.js";
import { folderWith } from "../support/folders.js";
import config from "../../trees/avoider/espalier.config.js";
import * as core from "./core.js";

const avoider = (file) => readFileSync(packagePath("trees", "avoider", file), "utf8");
const TEXTS = {
  "avoider/main.btc": avoider("main.btc"),
  "avoider/main.xml": avoider("main.xml"),
  "trees/main.btc": 'import "../parts/go.yaml"\ntree main = Go',
  "parts/go.yaml": "behavior_tree: { Go: { type: Drive, ports: { left: 40, right: 50 } } }",
};
const { shape } = resolveProject(config, { leaves: {} });
const title = chromiumPath ? "in Chromium" : "in Chromium (skipped: there is none on PATH)";

describe.skipIf(!chromiumPath)(title, () => {
  let browser;
  let page;

  beforeAll(async () => {
    const { output } = await build({
      input: packagePath("test", "portable", "core.ts"),
      platform: "browser",
      output: { format: "iife", name: "core" },
      write: false,
    });
    browser = await launchChromium();
    page = await browser.newPage();
    await page.addScriptTag({ content: output[0].code });
    await page.evaluate(`
      var files = core.filesWith(${JSON.stringify(TEXTS)});
      var shape = { ...${JSON.stringify(shape)}, leaves: new Map() };`);
  });
  afterAll(() => browser?.close());

  test.each(["avoider/main.btc", "avoider/main.xml", "trees/main.btc"])(
    "%s compiles to the same images as from the disk in Node",
    async (file) => {
      expect(await page.evaluate(`core.fileImages(files, ${JSON.stringify(file)}, shape)`)).toEqual(
        core.fileImages(disk, join(folderWith(TEXTS), file), shape),
      );
    },
  );

  test("so does a tree from the builder", async () => {
    expect(await page.evaluate("core.builderImages(shape)")).toEqual(core.builderImages(shape));
  });

  test("a tree converts to the same text", async () => {
    expect(await page.evaluate('core.convertFile(files, "trees/main.btc", shape).text')).toBe(
      core.convertFile(core.filesWith(TEXTS), "trees/main.btc", shape).text,
    );
  });
});
