import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { examine } from "../../src/link/doctor.js";
import { reportStatus } from "../../src/link/status.js";
import { watchTree } from "../../src/node/watch.js";
import type { FakeEspruino } from "../support/fake-espruino.js";
import { folderWith } from "../support/folders.js";
import { FAKE } from "../support/board-kinds.js";
import { driveAt, flashedRigs, testRobotFolder, type Rig } from "../support/rig.js";

const folder = testRobotFolder();
let newRig: () => Rig<FakeEspruino>;
beforeAll(async () => void (newRig = await flashedRigs(FAKE, folder)));

test("status tells a dead sonar from nothing in range", async () => {
  const rig = newRig().drive();
  const report = () =>
    rig.board.run(500) && rig.talk((client) => reportStatus(client, rig.project));
  rig.sonar.mm = Infinity;
  expect(await report()).toMatch(
    /State +running\n[^]*Motors +left 70, right 70\nfront +nothing in range\nbumper +false$/,
  );
  rig.sonar.connected = false;
  expect(await report()).toMatch(
    /a dead sonar holds the motors[^]*front +dead: no answer for \d+ ms/,
  );
});

test("watching sends each save of a tree or its import to RAM, and keeps the tree on errors", async () => {
  const main = 'import "moves.btc"\ntree main = Move\n';
  const trees = folderWith({
    "main.btc": main,
    "moves.btc": "tree Move = Drive (left <- 20, right <- 20)",
  });
  const rig = newRig().drive();
  const operations = rig.board.flashOperations.length;
  const report = { sent: vi.fn(), refused: vi.fn() };
  const interrupt = new AbortController();
  const watching = rig.talk((client) =>
    watchTree(client, rig.project, join(trees, "main.btc"), report, interrupt.signal),
  );
  const until = (check: () => void) => vi.waitFor(check, { timeout: 60_000 });
  try {
    await until(() => expect(rig.wheels).toEqual([20, 20]));
    writeFileSync(join(trees, "moves.btc"), "tree Move = Drive (left <- 30, right <- -30)");
    await until(() => expect(rig.wheels).toEqual([30, -30]));
    writeFileSync(join(trees, "main.btc"), "tree main = Drvie");
    await until(() =>
      expect(report.refused.mock.lastCall![0].message).toMatch(/main.btc:1:13: error/),
    );
    expect(rig.wheels).toEqual([30, -30]);
    writeFileSync(join(trees, "main.btc"), driveAt(40));
    await until(() => expect(rig.wheels).toEqual([40, 40]));
  } finally {
    interrupt.abort();
    await watching;
  }
  expect(rig.board.flashOperations.length).toBe(operations);
});

describe("doctor", () => {
  async function consult(rig: Rig, answers: string[], options = {}) {
    const said: string[] = [];
    const turns = new Set<string>();
    for (let ms = 500; ms < 8000; ms += 100)
      rig.board.after(ms, () => turns.add(rig.wheels.join()));
    const talk = { say: (text: string) => said.push(text), ask: async () => answers.shift() };
    const { problems, unconfirmed } = await rig.talk((client) =>
      examine(client, rig.project, talk, options),
    );
    turns.delete("0,0");
    return { said: said.join("\n"), problems, unconfirmed, turns: [...turns] };
  }

  test("shows readings, and turns each wheel each way once they are lifted", async () => {
    const rig = newRig().drive();
    const { said, problems, turns } = await consult(rig, ["yes", "y", "y", "eh?", "w", "n"]);
    expect(said).toMatch(/Raspberry Pi Pico, with Espruino 2v29[^]*front: 1000 mm +bumper: false/);
    expect(turns).toEqual(["60,0", "-60,0", "0,60", "0,-60"]);
    expect(problems).toEqual([
      expect.stringContaining("motors.right.invert"),
      expect.stringContaining("does not turn backward"),
    ]);
    expect(rig.motorsLow).toBe(true);
  });

  test("says that the motors are unconfirmed when nobody answers", async () => {
    expect((await consult(newRig(), ["yes", "y", "y", "y", "y"])).unconfirmed).toBeUndefined();
    const { problems, unconfirmed } = await consult(newRig(), [], { wheelsLifted: true });
    expect([problems, unconfirmed]).toEqual([[], expect.stringMatching(/nobody said which way/)]);
  });

  test.each([[[]], [[""]], [["no"]]])(
    "turns no wheel on the answer %j, and finds a dead sonar",
    async (answers) => {
      const rig = newRig();
      rig.sonar.connected = false;
      rig.powerCycle();
      const { problems, turns } = await consult(rig, answers);
      expect(turns).toEqual([]);
      expect(problems).toEqual([expect.stringMatching(/Sonar front does not answer.*D10.*D11/)]);
    },
  );
});
