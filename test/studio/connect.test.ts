import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { recallTree } from "../../src/link/records.js";
import { reportStatus } from "../../src/link/status.js";
import { uploadTree } from "../../src/link/upload.js";
import { loadProject } from "../../src/node/project.js";
import { findBoard } from "../../src/robot/boards.js";
import { buildTree } from "../../src/robot/built-tree.js";
import { defaultConfig } from "../../src/robot/project.js";
import { FAKE } from "../support/board-kinds.js";
import { FakeEspruino } from "../support/fake-espruino.js";
import { folderWith } from "../support/folders.js";
import { driveAt, flashedRigs, testRobotFolder } from "../support/rig.js";
import { Cable } from "./cable.js";
import { connect, press, robotBar, says, start } from "./connecting.js";
import { emptyProfile, eventually, inChromium, pane, served, write } from "./studio.js";

const robotFolder = testRobotFolder();
const makeRig = await flashedRigs(FAKE, robotFolder);

function folderFor(board: string): string {
  return folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(defaultConfig(findBoard(board)))};`,
    "trees/main.btc": driveAt(50),
  });
}

inChromium("Connect", () => {
  test("a browser without Web Serial is told so, and Stop says that it has stopped nothing", async () => {
    const page = await emptyProfile({ viewport: { width: 400, height: 650 } });
    await page.addInitScript("delete Navigator.prototype.serial");
    await page.goto(await served(folderFor("pico")));
    await says(await pane(page, "Connect"), "This browser has no Web Serial");
    await press(page, "Stop the robot (Esc)");
    await says(robotBar(page), "Nothing was stopped, as no robot is connected.");
  });

  test("a port that is refused, busy or another board's is explained, and the board is left alone", async () => {
    const page = await emptyProfile();
    const cable = await Cable.between(page, new FakeEspruino().run(400));
    await page.goto(await served(folderFor("esp32")));
    cable.refusal = "SecurityError";
    const panel = await connect(page);
    await says(panel, "This browser does not let the page use serial ports.");
    cable.refusal = undefined;
    cable.isBusy = true;
    await connect(page);
    await says(panel, "The port is busy");
    cable.isBusy = false;
    await connect(page);
    await says(panel, /Wrong board.*ESP32.*Raspberry Pi Pico.*\s+Connect to another/);
    expect(cable.bauds).toEqual([115_200]);

    await press(panel, "Flash");
    await says(panel, "Building the firmware");
    await says(panel, "Wrong board");
    expect(cable.sent).not.toMatch(/reset|Storage|digitalWrite/);
  });

  test("a stop from a second tab reaches the robot, and that tab is told how it went", async () => {
    const rig = makeRig().drive();
    const page = await emptyProfile();
    const cable = await Cable.between(page, rig.board);
    await page.goto(await served(robotFolder));
    await connect(page);
    await says(robotBar(page), "running");
    const second = await page.context().newPage();
    await second.goto(page.url());
    await pane(second, "Text");
    cable.isStalled = true;
    await second.keyboard.press("Escape");
    await says(robotBar(second), "In another tab: STOP FAILED");
    cable.isStalled = false;
    await says(robotBar(second), "In another tab: The board confirmed the stop.");
    expect(rig.motorsLow).toBe(true);
  });

  test("a project's own code is not simulated beside a robot, and Stop follows that robot to another tab", async () => {
    const rig = makeRig().drive();
    const page = await emptyProfile();
    const cable = await Cable.between(page, rig.board);
    await page.goto(await served(robotFolder));
    const simulated = page.locator(".simulate-pane .robot");
    await simulated.waitFor();
    const panel = await connect(page);
    await says(robotBar(page), "running");
    await says(await pane(page, "Simulate"), "The simulation is off while a robot is connected");
    expect(await simulated.count()).toBe(0);
    await pane(page, "Connect");
    await press(panel, "Disconnect");
    await simulated.waitFor({ state: "attached" });

    cable.isBusy = true;
    const second = await page.context().newPage();
    await Cable.between(second, rig.board);
    await second.goto(page.url());
    await connect(second);
    await says(robotBar(second), "running");
    await page.keyboard.press("Escape");
    await says(robotBar(page), "In another tab: The board confirmed the stop.");
    expect(rig.motorsLow).toBe(true);
  });

  test("the page and the command line each give the line of a fault in the other's upload", async () => {
    const faultyAt = (line: number) =>
      `${"\n".repeat(line - 1)}tree main = Sequence { Wait (ms <- ${line}) Misbehave (how <- "throw") }`;
    const folder = folderWith();
    cpSync(robotFolder, folder, { recursive: true });
    const config = join(folder, "espalier.config.ts");
    writeFileSync(config, readFileSync(config, "utf8").replace("board:", 'emitter: "js", board:'));
    const project = await loadProject({ from: folder });
    const treeAt = (line) => buildTree(project, project.config.tree, { text: faultyAt(line) });
    const rig = makeRig();
    await rig.talk((client) => uploadTree(client, project, treeAt(3)));
    rig.press().board.run(200);

    const page = await emptyProfile();
    const cable = await Cable.between(page, rig.board);
    await page.goto(await served(folder));
    const panel = await connect(page);
    await says(panel, /main\.btc:3:\d+: Misbehave: .*out of cheese/);

    await write(page, faultyAt(5));
    await press(panel, "Upload");
    await says(panel, "Uploaded and saved");
    await start(page);
    await says(robotBar(page), /main\.btc:5:\d+: .*out of cheese/);
    await press(panel, "Disconnect");
    await says(robotBar(page), "Disconnected");
    await cable.close();
    const { id } = treeAt(5).image;
    await eventually(() => recallTree(project, id)).toBeDefined();
    expect(await rig.talk((client) => reportStatus(client, project))).toMatch(
      /main\.btc:5:\d+: Misbehave: .*out of cheese\nTree .*main\.btc\n/,
    );
  });

  test("a stop on a port where nobody answers can be dismissed, and the port left", async () => {
    const page = await emptyProfile();
    const cable = await Cable.between(page, new FakeEspruino());
    cable.isStalled = true;
    await page.goto(await served(folderFor("rp2040")));
    const panel = await connect(page);
    await says(panel, "Asking the board");
    for (const way of ["Dismiss the warning", "Disconnect"]) {
      await page.keyboard.press("Escape");
      await says(robotBar(page), "STOP FAILED");
      await press(page, way);
      await robotBar(page).getByRole("alert").waitFor({ state: "hidden" });
    }
    await says(robotBar(page), "Disconnected");
    expect([cable.isOpen, cable.bauds.length]).toEqual([false, 1]);
  });
});
