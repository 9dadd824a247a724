import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initProject } from "../../src/node/init/init.js";
import { packagePath } from "../../src/node/package-path.js";
import { writeSite } from "../../src/node/studio/site.js";
import { findBoard } from "../../src/robot/boards.js";
import { folderWith } from "../support/folders.js";
import {
  emptyProfile,
  eventually,
  hosted,
  inChromium,
  openStudio,
  pane,
  startWith,
  write,
} from "./studio.js";

const RULES = `never crash: front < 100 && motors.left + motors.right > 0
never fast: motors.left > 60
tree main = Sequence { front > 200  Drive (left <- 50, right <- 50) }`;

/** Z3 is slow to start on a busy machine. */
const PROOF = { timeout: 90_000 };

inChromium("proving in the studio", () => {
  test("a hosted copy says what its host lacks, and after a reload proves one rule and plays the breaking of another", async () => {
    const site = folderWith();
    writeSite(site);
    const host = await hosted(site);
    const page = await emptyProfile();
    await page.goto(host.url);
    await startWith(page, "Pico car", "Blank");
    await write(page, RULES);
    const prove = await pane(page, "Prove");
    await prove.getByText("its host does not send the headers").waitFor();
    await prove.getByRole("article", { name: "crash" }).waitFor();
    expect(await prove.getByRole("button", { name: "Prove the rules" }).isDisabled()).toBe(true);
    await Promise.all([
      page.waitForEvent("load"),
      prove.getByRole("button", { name: "Reload" }).click(),
    ]);

    await pane(page, "Prove");
    expect(host.asked.filter((url) => url.includes("z3/"))).toEqual([]);
    await prove.getByRole("button", { name: "Prove the rules" }).click();
    await prove.getByText("Proved 1 of 2 rules.").waitFor(PROOF);
    expect(await prove.locator("article b").allTextContents()).toEqual(["Broken", "Proved"]);

    await prove.getByRole("button", { name: "Play this run" }).click();
    await eventually(() => prove.locator(".state").getAttribute("title")).toContain("crash");
    await prove.getByRole("button", { name: "The rules" }).click();

    await write(page, RULES.replace("Sequence", "ReactiveSequence"));
    await prove.getByText("The project has changed.").waitFor();
    expect(await prove.getByText("Proved", { exact: true }).count()).toBe(0);
    host.close();
    await prove.getByRole("button", { name: "Prove the rules" }).click();
    await prove.getByText("Proved 2 of 2 rules.").waitFor(PROOF);
  });

  test("where no reload would help, the headers are named", async () => {
    const host = await hosted(packagePath("dist", "studio"));
    const page = await emptyProfile({ serviceWorkers: "block" });
    await page.goto(host.url);
    await startWith(page, "Pico car", "Blank");
    const prove = await pane(page, "Prove");
    await prove.getByText("Cross-Origin-Embedder-Policy: require-corp").waitFor();
    expect(await prove.getByRole("button", { name: "Reload" }).count()).toBe(0);
  });

  test("in a project's folder, a leaf may do anything", async () => {
    const folder = folderWith();
    initProject(folder, findBoard("pico"));
    appendFileSync(join(folder, "trees/main.btc"), "never fast: motors.left > 80\n");
    const prove = await pane(await openStudio(folder), "Prove");
    await prove.getByRole("button", { name: "Prove the rules" }).click();
    await prove.getByText("Proved 1 of 2 rules.").waitFor(PROOF);
    expect(await prove.getByRole("article", { name: "fast" }).innerText()).toMatch(
      /Broken.*Cruise/s,
    );
    await prove.getByRole("button", { name: "Play this run" }).click();
    await eventually(() => prove.locator(".state").getAttribute("title")).toContain("fast");
  });
});
