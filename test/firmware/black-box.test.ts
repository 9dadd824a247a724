import { beforeAll, expect, test } from "vitest";
import { Box } from "../../src/runtime/black-box/layout.js";
import { crash, DOOM, DOOMED, faultLine, halt, logOf } from "../support/black-box.js";
import { replayed, wander, withTree } from "../support/black-box.js";
import { describeOnEach, MICROBIT, onBattery, PICO } from "../support/board-kinds.js";
import { PICO_2V25, RP2040, type RealKind } from "../support/board-kinds.js";
import type { EmulatedBoard } from "../support/boards/index.js";
import { Watcher, watchWheels } from "../support/monitoring.js";
import { flashedRigs, testRobotFolder, type Rig } from "../support/rig.js";
import { atEachFlashWrite } from "../support/suites/stopping-suite.js";
import { erases, set } from "../support/suites/uploading-suite.js";

/** So small that a few seconds go round it. */
const LOG_BYTES = 2048;

// With 2v25 the Pico has the JavaScript drivers, round a tree in Thumb code.
const KINDS = [RP2040, PICO, MICROBIT, PICO_2V25].map(onBattery);

describeOnEach(KINDS, "the black box", (kind: RealKind) => {
  const folder = testRobotFolder(kind);
  let first: Rig<EmulatedBoard>;
  beforeAll(async () => {
    const pools = { nodes: 128, blackboard: 64, refs: 8, code: 3072, log: LOG_BYTES };
    first = (await flashedRigs(kind, folder, { pools }))();
    await withTree(first, DOOMED);
    await set(first, { name: "Rover" });
  });

  test("names a fault's line after power cycles, and its run replays tick for tick", async () => {
    const rig = first.copy().drive();
    const speeds = watchWheels(rig, 6);
    const writes = atEachFlashWrite(rig, () => rig.motorsLow);
    wander(rig, 6000);
    crash(rig);
    expect([rig.board.plugged, new Set(writes), erases(rig)]).toEqual([false, new Set([true]), 0]);
    const seen = [...speeds];

    expect(await faultLine(rig.powerCycle())).toMatch(DOOM);
    expect(await faultLine(rig.powerCycle())).toMatch(DOOM);
    const log = await logOf(rig);
    expect(log).toMatchObject({ origin: "saved at a fault", run: { notes: [] } });
    expect(log.startMs, "a ring that has wrapped").toBeGreaterThan(0);
    expect(log.run.frames.at(-1)!.state.why).toMatch(/main\.btc:5:9.*out of cheese/);

    const { ticks, parting, droppedTicks } = await replayed(rig, log);
    expect({ parting, droppedTicks }).toEqual({ parting: undefined, droppedTicks: 0 });
    expect(ticks.length).toBeGreaterThan(100);
    expect(ticks.map(({ motors }) => motors)).toEqual(ticks.map((tick) => tick.recordedMotors));
    const driven = ticks.map(({ motors }) => `${motors.left},${motors.right}`);
    const changes = driven.filter((each, i) => each !== driven[i - 1]);
    expect(changes).toEqual(seen.slice(-changes.length));

    halt(rig.drive()).powerCycle();
    expect(await faultLine(rig)).toBeUndefined();
    expect(await logOf(rig)).toMatchObject({
      origin: "saved at a press of the button",
      startMs: 0,
    });
  });

  if (kind.name.includes("2v25")) return;
  test("obeys a start, and then a stop, that arrive in the middle of a save", async () => {
    const rig = first.copy().drive();
    const { board } = rig;
    await rig.talk(async (client) => {
      const writes = atEachFlashWrite(rig, () => rig.motorsLow);
      for (const command of ["start", "stop"] as const) {
        await client.console.pause(500);
        const before = writes.length;
        rig.bump().runUntil(() => writes.length > before, 1000, 0.2);
        rig.bump(false);
        await client[command]();
        board.run(100);
        expect(rig.wheels).toEqual(command === "start" ? [50, 50] : [0, 0]);
      }
      expect(new Set(writes)).toEqual(new Set([true]));
    });
    expect((await logOf(rig.powerCycle())).run.notes).toEqual([]);
  });

  test("harms no tree and no settings, wherever the power is cut in a save", async () => {
    const whole = crash(first.copy().drive());
    const { image } = await whole.status();
    const flash = whole.powerCycle().board.saveFlash();
    const counted = first.copy(flash).drive();
    const before = counted.board.flashOperations.length;
    const count = crash(counted).board.flashOperations.length - before;

    const outcomes = new Set<string>();
    // A chip that is written a word at a time has too many to try them all.
    for (let cut = 0; cut < count; cut += Math.ceil(count / 5)) {
      const rig = first.copy(flash).drive();
      rig.board.cutPowerAfter(cut, 0.5);
      expect(crash(rig).board.powered, `cut at ${cut}`).toBe(false);
      const { settings } = await rig.powerCycle().talk((client) => client.readSettings());
      expect([(await rig.status()).image, settings.name]).toEqual([image, "Rover"]);
      const told = await logOf(rig).then(
        ({ run }) => run.notes![0]?.text ?? "whole",
        (error: Error) => error.message,
      );
      expect(told).toMatch(/^whole|not the last run|not whole|no saved run/);
      outcomes.add(told);
      expect(rig.drive().wheels, `cut at ${cut}`).toEqual([50, 50]);
    }
    expect(outcomes.size).toBeGreaterThan(1);
  });

  if (kind.id !== "rp2040") return;
  test("goes on when its positions start again, as after days of running", async () => {
    const rig = first.copy().drive();
    const leap = `for(var c=$B.controls,w=${Box.Head};w<=${Box.Due};w++)c[w]+=${2 ** 30}`;
    await rig.talk((client) => client.run(leap));
    wander(rig, 1500);
    const log = await logOf(rig);
    expect(await rig.talk((client) => client.run(`return $B.controls[${Box.Head}]`))).toBeLessThan(
      LOG_BYTES,
    );
    expect(log).toMatchObject({ origin: "still in memory", run: { notes: [] } });
    expect(log.run.frames.length).toBeGreaterThan(20);
  });
});

describeOnEach([PICO_2V25], "the usual black box, with drivers that have fallen back", (kind) => {
  const folder = testRobotFolder(kind);
  test("keeps a fault's line, but logs only once it has been watched", async () => {
    const rig = (await flashedRigs(kind, folder))();
    await withTree(rig, DOOMED);
    crash(rig.drive());
    expect(await faultLine(rig.powerCycle())).toMatch(DOOM);
    await expect(logOf(rig)).rejects.toThrow(/logs nothing until the robot has been watched/);

    const watcher = await (await Watcher.attach(rig.drive())).watch(500);
    expect([watcher.monitor.vitals.running, watcher.events]).toEqual([true, []]);
    const { run } = await logOf(halt(rig).powerCycle());
    expect([run.frames.length > 20, run.notes]).toEqual([true, []]);
  });
});
