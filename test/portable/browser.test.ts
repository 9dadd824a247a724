import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { simulate } from "../../src/node/desk/simulate.js";
import { disk } from "../../src/node/disk.js";
import { packagePath } from "../../src/node/package-path.js";
import { resolveProject } from "../../src/node/project.js";
import { FAKE } from "../support/board-kinds.js";
import { chromiumPath, launchChromium } from "../support/browser.js";
import { folderWith } from "../support/folders.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";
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
const makeRig = await flashedRigs(FAKE, testRobotFolder());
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

  test("the avoider drives round the living room as it does in Node", async () => {
    const room = readFileSync(packagePath("trees/rooms/living-room.yaml"), "utf8");
    const given = JSON.stringify([config, room, { seconds: 30 }]);
    const report = await page.evaluate(`core.simulated(files, ...${given})`);
    expect(report.distanceMm).toBeGreaterThan(3000);
    const tree = packagePath("trees/avoider/main.btc");
    expect(report).toEqual(await simulate(tree, { room: "living-room", seconds: 30 }));
  });

  test("the link asks a robot for its status, through a port of the page's", async () => {
    const port = makeRig().port();
    await page.exposeFunction("exchange", async (text, ms) => {
      port.write(text);
      return { answer: await port.read(ms), time: port.now() };
    });
    const status = await page.evaluate(`(async () => {
      let unsent = "", now = ${port.now()};
      const client = await core.BoardClient.connect({
        baud: ${port.baud},
        now: () => now,
        write: (text) => void (unsent += text),
        async read(ms) {
          const { answer, time } = await exchange(unsent, ms);
          [unsent, now] = ["", time];
          return answer;
        },
      });
      return core.reportStatus(client);
    })()`);
    expect(status).toMatch(/State +stopped.*front +1000 mm/s);
  });

  test("a tree converts to the same text", async () => {
    expect(await page.evaluate('core.convertFile(files, "trees/main.btc", shape).text')).toBe(
      core.convertFile(core.filesWith(TEXTS), "trees/main.btc", shape).text,
    );
  });
});
