import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { reportStatus } from "../../../src/link/status.js";
import { loadProject } from "../../../src/node/project.js";
import { Event, RunMode } from "../../../src/runtime/protocol.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import type { EmulatedBoard } from "../../support/boards/index.js";
import { folderWith } from "../../support/folders.js";
import { blankRig, testRobotFolder, type Rig } from "../../support/rig.js";
import { pulse } from "../../support/suites/noise-suite.js";

const LEASE_MS = 100;
/** The lease is looked at every 2 ms on some chips, and the tests look every 1. */
const SLACK_MS = 3;

/** The lamp changes at the end of every tick. The bumper sets off one stall. */
const tree = (how: string) => `var stalled = false
tree main = ReactiveSequence {
  if (bumper && !stalled) { Sequence { stalled = true\n Stall (how <- "${how}") } }
  lamp = !lamp
  Drive (left <- 70, right <- -40)
}`;

/** Runs on, and gives the longest that no tick finished, and the longest of that with wheels on. */
function gapsIn(rig: Rig<EmulatedBoard>, ms: number) {
  const { board, pins } = rig;
  const level = board.level(pins.lamp);
  board.runUntil(() => board.level(pins.lamp) !== level, 1000, 0.2);
  let lastTick = board.ms;
  const stopListening = board.onEdge(pins.lamp, () => (lastTick = board.ms));
  const longest = { silent: 0, driving: 0 };
  for (const end = board.ms + ms; board.ms < end;) {
    const gap = board.run(1).ms - lastTick;
    longest.silent = Math.max(longest.silent, gap);
    if (!rig.motorsLow) longest.driving = Math.max(longest.driving, gap);
  }
  stopListening();
  return longest;
}

describeOnEach([RP2040, onBattery(PICO), onBattery(MICROBIT)], "the lease", (kind) => {
  const watched = kind.pins.echo;
  const folder = testRobotFolder(kind, "stalling-robot");
  const flashed = async (from: string) =>
    (await blankRig(kind, await loadProject({ from }))).flash(tree(""));
  let first: Rig<EmulatedBoard>;
  beforeAll(async () => void (first = await flashed(folder)));

  async function aboutToStall(how: string, rig = first.copy()) {
    await rig.upload(tree(how));
    expect(rig.drive().wheels).toEqual([70, -40]);
    rig.board.after(3 * rig.project.config.tickMs, () => rig.bump());
    return rig;
  }

  test.each([
    ["an endless loop", "for ever", 1],
    ["a loop that kicks the watchdog", "kicking", 0],
  ])("holds the wheels in %s", async (_, how, resets) => {
    const rig = await aboutToStall(how);
    const { silent, driving } = gapsIn(rig, 1000);
    expect(silent).toBeGreaterThan(800);
    expect(Math.abs(driving - LEASE_MS)).toBeLessThanOrEqual(SLACK_MS);
    rig.bump(false).run(kind.watchdogMs);
    expect([rig.motorsLow, rig.board.watchdogResets]).toEqual([true, resets]);
  });

  test("holds the wheels in a loop that writes to Storage", async () => {
    const rig = await aboutToStall("writing");
    const { silent, driving } = gapsIn(rig, 1000);
    expect(silent).toBeGreaterThan(800);
    expect(driving).toBeLessThanOrEqual(LEASE_MS + SLACK_MS);
  });

  test.each([4000, 50_000])("holds the wheels in a flood of %i edges a second", async (edges) => {
    const rig = first.copy().drive();
    let end = () => {};
    rig.board.after(50, () => (end = pulse(rig, watched, true, 1000 / edges, 2000 / edges)));
    const { silent, driving } = gapsIn(rig, 800);
    expect(silent).toBeGreaterThan(1.5 * LEASE_MS);
    expect(driving).toBeLessThanOrEqual(LEASE_MS + SLACK_MS);
    end();
    expect(rig.board.run(1000) && rig.wheels).toEqual([70, -40]);
    expect((await rig.status()).lapses).toBeGreaterThan(0);
  });

  test("lets the button stop the wheels in a flood, for good", async () => {
    const rig = first.copy().drive();
    const end = pulse(rig, watched, true, 0.25, 0.5);
    rig.board.run(20).setInput(rig.pins.button, false);
    rig.board.runUntil(() => rig.motorsLow, 25);
    rig.board.run(30).setInput(rig.pins.button, undefined).run(100);
    end();
    for (let ms = 0; ms < 1000; ms++) expect(rig.board.run(1) && rig.motorsLow).toBe(true);
    expect(await rig.status()).toMatchObject({ mode: RunMode.Stopped, fault: undefined });
  });

  test("is a hold: the next tick drives again, and `status` counts it until a start", async () => {
    const rig = await aboutToStall("for a while");
    expect(gapsIn(rig, 700).driving).toBeLessThanOrEqual(LEASE_MS + SLACK_MS);
    expect(rig.wheels).toEqual([70, -40]);
    expect(await rig.talk(reportStatus)).toMatch(/Lease +ran out 1 time since the start/);
    rig.bump(false);
    await rig.talk((client) => client.start());
    expect(await rig.status()).toMatchObject({ lapses: 0, fault: undefined });
  });

  test("outlasts a slow tick", async () => {
    const rig = await aboutToStall("briefly");
    const { silent, driving } = gapsIn(rig, 300);
    expect([silent > 60, driving, (await rig.status()).lapses]).toEqual([true, silent, 0]);
  });

  test("does not set stopped wheels going when it is renewed", async () => {
    const rig = first.copy().drive();
    await rig.talk((client) =>
      client.run(`for(var t=getTime()+0.2;getTime()<t;);handle(${Event.Stop})`),
    );
    for (let ms = 0; ms < 200; ms++) expect(rig.board.run(1) && rig.motorsLow).toBe(true);
  });

  test("lasts three periods, where that is longer", async () => {
    const [config, leaves] = ["espalier.config.ts", "leaves.ts"].map((name) =>
      readFileSync(join(folder, name), "utf8"),
    );
    const slower = folderWith({
      "espalier.config.ts": config.replace("tickMs: 20", "tickMs: 80"),
      "leaves.ts": leaves,
    });
    const rig = await aboutToStall("for ever", await flashed(slower));
    expect(Math.abs(gapsIn(rig, 1000).driving - 240)).toBeLessThanOrEqual(SLACK_MS);
  });
});
