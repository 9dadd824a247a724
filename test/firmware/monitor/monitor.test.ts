import { beforeAll, describe, expect, test } from "vitest";
import type { Port } from "../../../src/link/port.js";
import { replay } from "../../../src/node/desk/recordings.js";
import { Slot } from "../../../src/runtime/abi.js";
import { RP2040 } from "../../support/board-kinds.js";
import type { Rp2040Board } from "../../support/boards/index.js";
import { describeOnRp2040 } from "../../support/suites/firmware-suites.js";
import { startSession } from "../../support/live-session.js";
import { slowPort, WANDERER, Watcher, watchWheels } from "../../support/monitoring.js";
import { flashedRigs, testRobotFolder, TICK_MS, type Rig } from "../../support/rig.js";

const folder = testRobotFolder();

async function wanderers(emitter: "thumb" | "js") {
  const makeRig = await flashedRigs(RP2040, folder, { emitter });
  const first = makeRig();
  await first.upload(WANDERER);
  const flash = first.board.saveFlash();
  return () => makeRig(flash);
}

async function startWatched(rig: Rig<Rp2040Board>, port?: Port) {
  const watcher = await (await Watcher.attach(rig, port)).watch(100);
  await watcher.monitor.obey("start");
  return watcher.watch(200);
}

/** Times ticks from the emulator's memory, since asking the board would itself delay them. */
async function tickTimer(
  rig: Rig<Rp2040Board>,
): Promise<(work: () => unknown) => Promise<number[]>> {
  const { board } = rig;
  const pool = await rig.talk((client) => client.run<number>("return E.getAddressOf(pool,true)"));
  let times: number[] = [];
  let last = 0;
  (function sample() {
    const ticks = board.mcu.readUint32(pool + 4 * Slot.Ticks);
    if (ticks !== last) times.push(board.ms);
    last = ticks;
    board.after(0.5, sample);
  })();
  return async (work) => {
    times = [];
    await work();
    return times.slice(1).map((time, i) => time - times[i]);
  };
}

describeOnRp2040("the monitor on real firmware", () => {
  describe.each(["thumb", "js"] as const)("with the %s emitter", (emitter) => {
    let makeRig: () => Rig<Rp2040Board>;
    beforeAll(async () => void (makeRig = await wanderers(emitter)));

    /** Counts the overruns seen. Only in JavaScript may there be any, in a tick that starts a leaf. */
    function vettedOverruns({ ticks }: Watcher): number {
      const overran = ticks.filter(({ clock }, i) => {
        const next = ticks.at(i + 1);
        return next && !next.key && next.clock - clock > 1.5 * TICK_MS;
      });
      const excused = overran.filter(
        ({ leaves }) => emitter === "js" && leaves?.some(({ call }) => call === "start"),
      );
      expect(overran).toEqual(excused);
      return overran.length;
    }

    test("a recorded run replays at the desk with the same motor commands on every tick", async () => {
      const rig = makeRig();
      const wheels = watchWheels(rig, 5, ["0,0"]);
      const watcher = await startWatched(rig);
      await watcher.watchAnAdventure();

      const { ticks, droppedTicks, parting } = await replay(...watcher.save(WANDERER));
      expect({ droppedTicks, parting }).toEqual({ droppedTicks: 0, parting: undefined });
      expect(ticks.length).toBeGreaterThan(100);
      expect(ticks.map((tick) => tick.motors)).toEqual(ticks.map((tick) => tick.recordedMotors));
      const replayed = ticks.map(({ motors }) => `${motors.left},${motors.right}`);
      expect(replayed.filter((speeds, i) => speeds !== replayed[i - 1])).toEqual(wheels);
      expect(wheels).toContain("-50,-50");
      const lateTicks = vettedOverruns(watcher);
      expect(watcher.monitor.vitals).toMatchObject({ running: true, lateTicks });
      expect(watcher.monitor.vitals.tickTookMs).toBeGreaterThan(0);
    });

    test("at 9600 baud it keeps in step, and makes no more ticks late", async () => {
      const rig = makeRig();
      const watcher = await startWatched(rig, slowPort(rig, 9600));
      await watcher.watchAnAdventure();
      expect(await watcher.monitor.obey("near=2000")).toContain("Set near to 2000");
      await watcher.watch(1500);
      expect(watcher.events.filter((event) => !event.startsWith("gap"))).toEqual([]);
      expect(watcher.value("near")).toBe(2000);
      expect(watcher.frames.slice(-20).map(({ motors }) => motors.left)).toContain(-50);
      // The board also counts ticks that the monitor has not seen.
      const unseen = watcher.monitor.vitals.lateTicks - vettedOverruns(watcher);
      expect(unseen).toBeLessThanOrEqual(emitter === "js" ? 1 : 0);
    });

    test("a leaf's fault is shown with its line", async () => {
      const rig = makeRig();
      await rig.upload(
        'tree main = Sequence {\n  Wait (ms <- 100)\n  Misbehave (how <- "throw", result -> r)\n}\n',
        { save: false },
      );
      const watcher = await Watcher.attach(rig);
      await watcher.monitor.obey("start");
      await watcher.watch(400);
      expect(watcher.events).toEqual([
        expect.stringMatching(/^fault: .*main\.btc:3:3: .*out of cheese/),
      ]);
    });
  });

  test("a stop that has piled up in a frozen line gets through when that thaws", async () => {
    const rig = (await wanderers("thumb"))().drive();
    const { line, type, shows, pass } = await startSession(rig, true);
    line.state = "frozen";
    type(" ");
    await shows("STOP FAILED");
    await pass(4000);
    expect(rig.wheels).toEqual([50, 50]);
    line.state = "whole";
    await shows("\nstopped ");
    expect(rig.motorsLow).toBe(true);
  });

  describe("ticks stay on time", () => {
    let makeRig: () => Rig<Rp2040Board>;
    beforeAll(async () => void (makeRig = await wanderers("thumb")));

    function expectOnTime(gaps: number[], ms: number) {
      expect(gaps.length).toBeGreaterThanOrEqual(ms / TICK_MS - 2);
      expect(Math.max(...gaps)).toBeLessThan(1.5 * TICK_MS);
    }

    test("when the monitor is killed, which leaves no memory in use", async () => {
      const rig = makeRig().drive();
      const usage = () => rig.board.evaluate<number>("process.memory().usage");
      const timeTicks = await tickTimer(rig);
      const before = usage();
      await startWatched(rig);
      expectOnTime(await timeTicks(() => rig.board.closePort().run(6000)), 6000);
      expect(rig.wheels).toEqual([50, 50]);
      // The link keeps its last reply, whose length varies.
      expect(usage() - before).toBeLessThan(12);
    });

    test("when it stalls with the port open and an answer unread, and it then takes up again", async () => {
      const rig = makeRig();
      const timeTicks = await tickTimer(rig);
      const watcher = await startWatched(rig);
      const gaps = await timeTicks(async () => {
        rig.board.run(1000).stallPort();
        await watcher.monitor.poll();
        rig.board.run(4000);
      });
      expectOnTime(gaps, 5000);
      expect(rig.wheels).toEqual([50, 50]);

      rig.board.stallPort(false);
      await watcher.watch(500);
      expect([watcher.events, watcher.monitor.isBehind]).toEqual([[], false]);
      // Ticks are counted by the clock, and they jitter.
      expect(Math.abs(watcher.unaccountedTicks)).toBeLessThanOrEqual(1);
    });
  });
});
