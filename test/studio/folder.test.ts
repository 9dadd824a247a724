import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/folders.js";
import { inChromium, openStudio, pane } from "./studio.js";

const PROJECT = {
  "espalier.config.ts": 'export default { kit: "car" };',
  "trees/main.btc": "tree main = Stop\r\n",
};

inChromium("the studio on a folder", () => {
  test("saves an edit with the file's own line endings", async () => {
    const folder = folderWith(PROJECT);
    const page = await openStudio(folder);
    await (await pane(page, "Text")).getByRole("textbox").fill("tree main = Wait (ms <- 5)\n");
    await expect
      .poll(() => readFileSync(join(folder, "trees/main.btc"), "utf8"), { timeout: 20_000 })
      .toBe("tree main = Wait (ms <- 5)\r\n");
  });
});
