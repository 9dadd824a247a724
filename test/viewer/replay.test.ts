import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { FAKE } from "../support/board-kinds.js";
import { espalier } from "../support/command.js";
import { WANDERER, Watcher } from "../support/monitoring.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";
import { describeInChromium, eventually, visit } from "./support.js";

const makeRig = await flashedRigs(FAKE, testRobotFolder());

async function record() {
  const rig = makeRig();
  await rig.upload(WANDERER);
  return (await Watcher.attach(rig.drive())).watchAnAdventure();
}

async function replayThrough(watcher: Watcher, text: string) {
  const [file, { tree, config }] = watcher.save(text);
  const html = join(dirname(file), "run.html");
  const { stdout } = await espalier(["replay", file, tree, "--config", config, "--html", html]);
  const visited = await visit(pathToFileURL(html).href);
  const { page } = visited;
  await page.waitForSelector("[data-status]");
  const left = page.locator(".plot", { hasText: "left motor" });
  return {
    ...visited,
    left,
    stdout,
    notes: await page.locator(".notes p").evaluateAll((all) => all.map((p) => p.firstChild.data)),
    legend: await page.locator(".legend").textContent(),
    ofTree: await left.locator(".line").getAttribute("d"),
    ofRobot: await left.locator(".recorded").getAttribute("d"),
  };
}

describeInChromium("a replay's page", () => {
  test("says so when the tree and the robot match", async () => {
    const { notes, legend, ofTree, ofRobot } = await replayThrough(await record(), WANDERER);
    expect(notes[0]).toBe("The tree does what the robot did in every recorded tick.");
    expect(legend).toContain("The motors match in every tick.");
    expect(ofRobot).toContain("V-50");
    expect(ofRobot).toBe(ofTree);
  });

  test("has the terminal's caveats, and leads to both sets of motors where they part", async () => {
    const watcher = await record();
    // Nobody reads the ring until it has been written over, which leaves a gap.
    watcher.rig.board.run(60_000);
    await watcher.watch(2000);
    const { page, left, stdout, notes, legend, ofTree, ofRobot } = await replayThrough(
      watcher,
      WANDERER.replace("lamp = true", "lamp = true\nDrive (left <- 7, right <- 7, ms <- 60)"),
    );
    expect(notes.join()).toMatch(/They part.*something else.*no real.*not the text.*missing/s);
    for (const note of notes) expect(stdout).toContain(note);
    expect(legend).toMatch(/The motors differ in \d+ of \d+ ticks/);
    expect(ofRobot).not.toBe(ofTree);

    await page.getByRole("button", { name: "Show" }).click();
    await eventually(() => left.locator(".value, .recorded-value").allTextContents()).toEqual([
      "7 %",
      "robot -50 %",
    ]);
  });
});
