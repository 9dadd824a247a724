import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { uploadTree } from "../../src/link/upload.js";
import { packagePath } from "../../src/node/package-path.js";
import { Event, State } from "../../src/runtime/protocol.js";
import { FakeEspruino, type FakeOptions } from "../support/fake-espruino.js";
import { FAKE } from "../support/board-kinds.js";
import { eventModelSuite } from "../support/suites/event-model.js";
import { driveAt, flashedRigs, testRobotFolder, withConfig, type Rig } from "../support/rig.js";
import {
  delayedStartSuite,
  START_AFTER_MS,
  startingSuite,
} from "../support/suites/starting-suite.js";
import { expectStop, faultOf, stoppingSuite, underWay } from "../support/suites/stopping-suite.js";
import { fillStorage, guards, uploadingSuite } from "../support/suites/uploading-suite.js";

const folder = testRobotFolder();
const pools = { nodes: 128, blackboard: 64, refs: 8, code: 3072 };
let newRig: (flash?: unknown) => Rig<FakeEspruino>;
beforeAll(async () => void (newRig = await flashedRigs(FAKE, folder, { pools })));

function rigWith(options: FakeOptions, from = newRig()): Rig<FakeEspruino> {
  const make = ({ flash }: FakeOptions = {}) => new FakeEspruino({ flash, ...options });
  return from.copy(undefined, { ...FAKE, make });
}

describe("stopping", () => {
  stoppingSuite(() => newRig());
  startingSuite(() => newRig());

  test("changes state just as the table in the docs says", async () => {
    const page = readFileSync(packagePath("docs/safety.md"), "utf8");
    const [[, ...states], , ...rows] = /^\| Event [^]*?\n\n/m
      .exec(page)![0]
      .trim()
      .split("\n")
      .map((row) => row.match(/[\w-]+/g)!);
    const events = rows.map(([event]) => event);
    const waysIn = { Stopped: ["Stop"], Countdown: [], Paused: ["Start"], Testing: ["Test"] };
    const makeRig = await flashedRigs(FAKE, folder, { startAfterMs: START_AFTER_MS });
    expect([states.length, events.length]).toEqual([State.Testing, Event.Resume]);
    for (const [event, ...cells] of rows) {
      for (const [i, state] of states.entries()) {
        const calls = [...(waysIn[state] ?? ["Start", "Resume"]), event].map(
          (each) => `handle(${events.indexOf(each) + 1})`,
        );
        const source = `return [handle(),${calls}].slice(-2)`;
        const found = await makeRig().talk((client) => client.run<number[]>(source));
        const after = cells[i] === "-" ? state : cells[i];
        expect(
          found.map((n) => states[n - 1]),
          event,
        ).toEqual([state, after]);
      }
    }
  });

  test("stops when Ctrl-C interrupts a tick, and can be started again", async () => {
    const rig = newRig();
    await underWay(rig, "hang");
    rig.bump().interruptAfter(300).run(300);
    expectStop(rig);
    expect(await faultOf(rig)).toMatch(/main.btc:5:9: Misbehave: the tick was interrupted/);
    rig.board.run(2 * rig.kind.watchdogMs);
    expect([rig.board.watchdogResets, ...rig.drive().wheels]).toEqual([0, 70, 70]);
  });

  test("is stopped by the watchdog when the console freezes", async () => {
    const rig = newRig();
    await underWay(rig);
    rig.board.stall(Infinity);
    expectStop(rig, rig.kind.watchdogMs);
  });

  test("drives the pins low outright where zero duty leaves them high", async () => {
    const rig = rigWith({ quirk: "zero-duty-high" }).drive();
    rig.sonar.connected = false;
    expectStop(rig, 400);
    rig.sonar.connected = true;
    expect(rig.board.run(100) && rig.wheels).toEqual([70, 70]);
    rig.board.setInput(rig.pins.button, false);
    expectStop(rig);
  });

  test("counts a late tick, and replays neither ticks nor pings", async () => {
    const rig = newRig().drive();
    const before = await rig.status();
    rig.board.stall(200).run(210);
    const after = await rig.status();
    expect(after.lateTicks - before.lateTicks).toBe(1);
    expect(after.ticks - before.ticks).toBeLessThanOrEqual(3);
    const { pings } = rig.sonar;
    expect(Math.min(...pings.slice(1).map((at, i) => at - pings[i]))).toBeGreaterThan(30);
  });

  describe("with a start after a delay", () => {
    let newDelayedRig: () => Rig;
    beforeAll(
      async () =>
        void (newDelayedRig = await flashedRigs(FAKE, folder, { startAfterMs: START_AFTER_MS })),
    );
    delayedStartSuite(() => newDelayedRig());
    eventModelSuite(() => newDelayedRig(), 300);
  });
});

describe("uploading", () => {
  uploadingSuite((flash) => newRig(flash), { noisyUploads: 1000, compactionCuts: 20 });

  test("paces 8 KB into a small, slow queue while a tree runs", async () => {
    const roomy = (await flashedRigs(FAKE, folder, { pools: { ...pools, code: 12_000 } }))();
    const rig = rigWith({ queueBytes: 128, bytesPerMs: 1 }, roomy).drive();
    const text = guards(125, 40);
    expect(rig.tree(text).image.bytes.length).toBeGreaterThan(8192);
    await rig.upload(text);
    expect(rig.board.bytesDropped).toBeGreaterThan(0);
    expect(rig.board.run(50) && rig.wheels).toEqual([40, 40]);
  });

  test("waits out a stall, and runs a repeated request once", async () => {
    const rig = newRig();
    await rig.talk(async (client) => {
      await client.run("global.n=0");
      rig.board.stall(1500);
      expect(await client.run("return ++n")).toBe(1);
    });
    expect(rig.board.run(100).evaluate("n")).toBe(1);
  });

  test("reads replies that have flow control bytes in them", async () => {
    const rig = newRig();
    const port = rig.port();
    const read = async (ms: number) => (await port.read(ms)).replace(/ /g, "\x13 \x11");
    expect(await rig.talk((client) => client.run("return 7"), { ...port, read })).toBe(7);
  });

  test("survives 200 different trees in a row", async () => {
    const rig = newRig();
    fillStorage(rig, 20_000);
    for (let i = 0; i < 200; i++) await rig.upload(driveAt(i % 100, i >> 1));
    expect(rig.board.flashOperations.some(({ kind }) => kind === "erase")).toBe(true);
    expect(rig.powerCycle().drive().wheels).toEqual([99, 99]);
  });

  test("refuses a 400-node tree that needs more memory than is free, with figures", async () => {
    const rig = rigWith({ freeVariables: 300 }).drive();
    await expect(rig.upload(guards(133))).rejects.toThrow(
      /needs \d+ bytes of free memory, and there are 4200/,
    );
    expect(rig.wheels).toEqual([70, 70]);
  });

  test("does not run firmware that is damaged", () => {
    const flash = newRig().board.saveFlash();
    const firmware = flash.find(({ name }) => name === "espalier.js")!;
    firmware.data = firmware.data.replace("D2,D3", "D3,D2");
    const rig = newRig(flash);
    rig.press().board.run(200);
    expect([rig.board.isOutput("D2"), rig.motorsLow]).toEqual([true, true]);
  });

  test("leaves no boot code when project code hangs, so that the next flash gets in", async () => {
    const rig = newRig();
    await expect(rig.flash("tree main = StuckSetup")).rejects.toThrow(/left with no program/);
    await rig.flash();
    expect(rig.powerCycle().drive().wheels).toEqual([70, 70]);
  });

  test("notices that the config has changed since the flash", async () => {
    const rig = newRig();
    const upload = (project: Rig["project"]) =>
      rig.talk((client) => uploadTree(client, project, rig.tree()));
    expect(await upload(rig.project)).toEqual({ stale: false });
    expect(await upload(withConfig(rig.project, { statusLed: "D21" }))).toEqual({ stale: true });
  });
});
