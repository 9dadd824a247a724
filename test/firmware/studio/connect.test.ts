import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { checksum } from "../../../src/base/checksum.js";
import { replayOn } from "../../../src/desk/recording/replay.js";
import { buildToFit } from "../../../src/node/build/build.js";
import { readRecording } from "../../../src/node/desk/recordings.js";
import { loadProject, resolveProject } from "../../../src/node/project.js";
import { writeSite } from "../../../src/node/studio/site.js";
import { buildTree } from "../../../src/robot/built-tree.js";
import type { Project } from "../../../src/robot/project.js";
import { Cable } from "../../studio/cable.js";
import { connect, PATIENCE, press, robotBar, says, start } from "../../studio/connecting.js";
import {
  emptyProfile,
  hosted,
  inChromium,
  pane,
  served,
  startWith,
  write,
} from "../../studio/studio.js";
import { MICROBIT, PICO } from "../../support/board-kinds.js";
import { attachI2c } from "../../support/boards/i2c.js";
import type { EmulatedBoard } from "../../support/boards/index.js";
import { folderWith } from "../../support/folders.js";
import { MaqueenChip } from "../../support/i2c-chips/maqueen.js";
import { blankRig, driveAt, testRobotFolder } from "../../support/rig.js";

const TUNABLE = "param speed = 30\ntree main = Drive (left <- speed, right <- -20)\n";
const THIRD_PART_OF_FIRMWARE = /\$W\(306,/;
const SECOND_PART_OF_TREE = /\$E\(\d+,\[\d+,0,153,/;
const CONFIRMED = "The board confirmed the stop.";

interface Wheels {
  /** In percent. */
  now(): number[];
  /** Whether they have been driven at all since this was last asked. */
  haveTurned(): boolean;
}

function carWheels(board: EmulatedBoard): Wheels {
  let hasTurned = false;
  for (const pin of ["A6", "A7"]) board.onEdge(pin, (high) => (hasTurned ||= high));
  const speed = (pwm, in1, in2) =>
    Math.round(100 * board.duty(pwm) * (board.duty(in1) - board.duty(in2))) + 0;
  return {
    now: () => [speed("A6", "B1", "B10"), speed("A7", "B13", "B15")],
    haveTurned: () => [hasTurned, (hasTurned = false)][0],
  };
}

function maqueenWheels(board: EmulatedBoard): Wheels {
  const chip = new MaqueenChip();
  attachI2c(board, "D19", "D20", new Map([[chip.address, chip]]));
  board.setInput("D13", false).setInput("D14", false);
  return { now: () => chip.wheels, haveTurned: () => chip.history.splice(0).flat().some(Boolean) };
}

const KITS = [
  { kind: PICO, kit: "car", title: "Pico car", example: "Look about", wire: carWheels, speed: 50 },
  {
    kind: MICROBIT,
    kit: "maqueen",
    title: "Maqueen",
    example: "Line or roam",
    wire: maqueenWheels,
    speed: 40,
  },
] as const;

async function expectFirmwareOf(project: Project, board: EmulatedBoard): Promise<void> {
  const tree = buildTree(project, project.config.tree, { text: driveAt(0) });
  const { code, bootCode } = await buildToFit(project, tree);
  const sumOf = (file) => board.evaluate(`E.CRC32(require("Storage").read("${file}"))`);
  expect(["espalier.js", ".bootcde"].map(sumOf)).toEqual([code, bootCode].map(checksum));
}

async function disconnect(page: Page, cable: Cable): Promise<void> {
  await press(page, "Disconnect");
  await says(robotBar(page), "Disconnected");
  await cable.close();
}

inChromium("the studio, with a robot on its cable", () => {
  for (const { kind, kit, title, example, wire, speed } of KITS) {
    kind.describe(`from an empty profile, offline, on ${kind.name}`, () => {
      test("a kit is flashed, started, changed, tuned and asked for its black box, though the cable comes out twice", async () => {
        const project = resolveProject({ kit }, { root: folderWith() });
        const board = kind.make().run(kind.bootMs);
        const { trigger, echo } = project.config.sonars.front;
        board.attachSonar(trigger, echo, 2000);
        const wheels = wire(board);
        const reach = (speeds) => expect.poll(wheels.now, PATIENCE).toEqual(speeds);
        const page = await emptyProfile();
        const cable = await Cable.between(page, board);
        const copy = folderWith();
        writeSite(copy);
        const site = await hosted(copy);
        await page.goto(site.url);
        await page.waitForFunction("navigator.serviceWorker.controller");
        site.close();
        await startWith(page, title, example);

        const panel = await connect(page);
        await says(panel, "This board is not running Espalier's firmware.");
        expect(cable.bauds).toEqual([9600]);
        void cable.atWriting(THIRD_PART_OF_FIRMWARE, () => cable.pullOut());
        await press(panel, "Flash");
        await says(panel, /unplugged.* during the flash\. The board may have no program/);
        board.run(3000).powerCycle().run(kind.bootMs);
        await cable.plugIn();
        await connect(page);
        await press(panel, "Flash");
        await says(panel, "Flashed and verified");
        await says(panel, "It has this tree.");
        expect(wheels.haveTurned()).toBe(false);
        await start(page);
        await reach([speed, speed]);

        await write(page, TUNABLE);
        await page.keyboard.press("Escape");
        await says(robotBar(page), CONFIRMED);
        expect([wheels.now(), wheels.haveTurned()]).toEqual([[0, 0], true]);
        void cable.atWriting(SECOND_PART_OF_TREE, () => cable.pullOut());
        await press(panel, "Upload");
        await says(panel, /unplugged.* during the upload\. The board has its old tree or the new/);
        board.run(3000);
        await cable.plugIn();
        await connect(page);
        await says(panel, "It has another tree.");
        await press(panel, "Upload");
        await says(panel, "It has this tree.");
        expect(wheels.haveTurned()).toBe(false);
        await start(page);
        await reach([30, -20]);

        await panel.getByRole("row", { name: /^speed param 30/ }).waitFor(PATIENCE);
        await panel.getByRole("textbox", { name: "Set a variable" }).fill("speed=60");
        await page.keyboard.press("Enter");
        await says(panel, "Set speed to 60.");
        await reach([60, -20]);
        await press(panel, "Store");
        await says(panel, "Stored speed = 60.");
        await press(page, "Stop the robot (Esc)");
        await says(robotBar(page), CONFIRMED);
        await disconnect(page, cable);

        await expectFirmwareOf(project, board);
        board.powerCycle({ usb: false }).run(kind.bootMs + 2000);
        expect(wheels.now()).toEqual([0, 0]);
        board.press(project.config.button!.pin, 100, kind === PICO);
        expect(wheels.now()).toEqual([60, -20]);

        board
          .run(500)
          .press(project.config.button!.pin, 100, kind === PICO)
          .run(1000);
        board.powerCycle().run(kind.bootMs);
        await cable.plugIn();
        await connect(page);
        await press(panel, "Black box");
        await says(panel, /saved at a press of the button[^]*motors 60 -20/);
        const saving = page.waitForEvent("download");
        await press(panel, "Save as a file");
        const recording = readRecording(await (await saving).path());
        const tree = join(folderWith({ "main.btc": TUNABLE }), "main.btc");
        const { ticks, parting } = await replayOn(project, "run.jsonl", recording, tree);
        expect([parting, ticks[10].motors]).toEqual([undefined, { left: 60, right: -20 }]);
      });
    });
  }

  PICO.describe("for a folder with devices of its own", () => {
    const folder = testRobotFolder(PICO, "own-devices");

    test("they are listed, flashed and watched, and drive the pins", async () => {
      const { trigger: scl, echo: sda, hooter: coil } = PICO.pins;
      const project = await loadProject({ from: folder });
      const rig = await blankRig(PICO, project);
      const eye = (count: number) => ({ written: [], answer: [count >> 8, count & 255] });
      const light = eye(120);
      rig.sonar.connected = false;
      attachI2c(
        rig.board,
        scl,
        sda,
        new Map([
          [0x23, light],
          [0x5c, eye(6000)],
        ]),
      );
      const page = await emptyProfile();
      const cable = await Cable.between(page, rig.board);
      await page.goto(await served(folder));
      const form = await pane(page, "Robot");
      await form.getByRole("tab", { name: "What to connect" }).click();
      await says(form, "light sensor");

      const panel = await connect(page);
      await press(panel, "Flash");
      await says(panel, "Flashed and verified");
      await says(panel, "It has this tree.");
      await start(page);
      await expect.poll(() => rig.wheels, PATIENCE).toEqual([50, 50]);
      light.answer = eye(600).answer;
      await panel.getByRole("row", { name: /^light .*500/ }).waitFor(PATIENCE);
      await expect
        .poll(() => [rig.motorsLow, rig.board.level(coil)], PATIENCE)
        .toEqual([true, true]);
      await disconnect(page, cable);
      await expectFirmwareOf(project, rig.board);
    });
  });

  PICO.describe("for a folder with leaves of its own", () => {
    const folder = testRobotFolder(PICO);

    test("each takes the other's flash as its own, and no stop is lost", async () => {
      const project = await loadProject({ from: folder });
      const rig = await (await blankRig(PICO, project)).flash();
      const { board } = rig;
      const reach = (speeds) => expect.poll(() => rig.wheels, PATIENCE).toEqual(speeds);
      const page = await emptyProfile();
      const cable = await Cable.between(page, board);
      await page.goto(await served(folder));
      const bar = robotBar(page);
      const panel = await connect(page);
      await says(panel, "It has this tree.");

      // In a flash, which then goes no further.
      await start(page);
      await reach([70, 70]);
      const writing = cable.atWriting(THIRD_PART_OF_FIRMWARE);
      await press(panel, "Flash");
      await writing;
      await page.keyboard.press("Escape");
      await says(panel, "The flash was cut short.");
      await says(bar, CONFIRMED);
      expect(rig.motorsLow).toBe(true);
      await press(panel, "Flash");
      await says(panel, "Flashed and verified");

      // In an upload that has stalled.
      await start(page);
      await reach([70, 70]);
      await write(page, driveAt(25));
      const stalling = cable.atWriting(SECOND_PART_OF_TREE, () => (cable.isStalled = true));
      await press(panel, "Upload");
      await stalling;
      await says(bar, "NO ANSWER");
      await page.keyboard.press("Escape");
      await says(bar, "STOP FAILED");
      expect(rig.wheels).toEqual([70, 70]);
      cable.isStalled = false;
      cable.overrun();
      await says(bar, CONFIRMED);
      expect(rig.motorsLow).toBe(true);

      // With the cable out, in an upload to a robot that drives on.
      await start(page);
      await reach([70, 70]);
      void cable.atWriting(SECOND_PART_OF_TREE, () => cable.pullOut());
      await press(panel, "Upload");
      await says(bar, "It may be driving.");
      await pane(page, "Simulate");
      await press(page, "Stop the robot (Esc)");
      await says(bar, "STOP FAILED");
      expect(rig.wheels).toEqual([70, 70]);
      await cable.plugIn();
      await says(bar, CONFIRMED);
      expect(rig.motorsLow).toBe(true);

      // As the page goes. The next one neither connects nor starts.
      await start(page);
      await reach([70, 70]);
      const openings = cable.bauds.length;
      await page.reload();
      await reach([0, 0]);
      await cable.close();
      await cable.plugIn();
      await says(bar, "Disconnected");
      expect(cable.bauds).toHaveLength(openings);
      await connect(page);
      await says(panel, "The robot's last run is still in its memory");
      await press(panel, "Black box");
      await says(panel, /still in memory[^]*motors 70 70/);
      await press(panel, "Close");
      await panel.getByRole("row", { name: /^speed param 70/ }).waitFor(PATIENCE);
      expect(rig.motorsLow).toBe(true);
      await disconnect(page, cable);
      await expectFirmwareOf(project, board);

      appendFileSync(join(folder, "leaves.ts"), "// An edit.\n");
      await connect(page);
      await says(panel, "The board's firmware is not for the robot as it is now.");
    });
  });
});
