import { beforeAll, describe, expect, test } from "vitest";
import { replay } from "../../src/desk/recording/replay.js";
import { IDLE_MS } from "../../src/device/monitor/tap.js";
import { describeOnRp2040 } from "../support/firmware-suites.js";
import { slowPort, WANDERER, Watcher } from "../support/monitoring.js";
import { flashedRigs, RP2040, testRobotFolder, TICK_MS, type Rig } from "../support/rig.js";
import type { Rp2040Board } from "../support/rp2040.js";

const folder = testRobotFolder();

async function wanderers(emitter: "thumb" | "js") {
  const makeRig = await flashedRigs(RP2040, folder, { emitter });
  const first = makeRig();
  await first.upload(WANDERER);
  const flash = first.board.saveFlash();
  return () => makeRig(flash);
}

/** The speeds on the motor pins, sampled between ticks, without repeats. */
function watchWheels(rig: Rig<Rp2040Board>): string[] {
  const seen = ["0,0"];
  let last = "";
  (function sample() {
    const now = rig.wheels.join();
    if (now === last && now !== seen.at(-1)) seen.push(now);
    last = now;
    rig.board.after(5, sample);
  })();
  return seen;
}

describeOnRp2040("the monitor on real firmware", () => {
  describe.each(["thumb", "js"] as const)("with the %s emitter", (emitter) => {
    let makeRig: () => Rig<Rp2040Board>;
    beforeAll(async () => void (makeRig = await wanderers(emitter)));

    test("a recorded run replays at the desk with the same motor commands on every tick", async () => {
      const rig = makeRig();
      const wheels = watchWheels(rig);
      const watcher = await (await Watcher.attach(rig)).watch(100);
      await watcher.monitor.obey("start");
      await watcher.watchAnAdventure();

      const { ticks, droppedTicks, parting } = await replay(...watcher.save(WANDERER));
      expect({ droppedTicks, parting }).toEqual({ droppedTicks: 0, parting: undefined });
      expect(ticks.length).toBeGreaterThan(100);
      expect(ticks.map((tick) => tick.motors)).toEqual(ticks.map((tick) => tick.recordedMotors));
      const replayed = ticks.map(({ motors }) => `${motors.left},${motors.right}`);
      expect(replayed.filter((speeds, i) => speeds !== replayed[i - 1])).toEqual(wheels);
      expect(wheels).toContain("-50,-50");
      expect(watcher.monitor.vitals).toMatchObject({ running: true, lateTicks: 0 });
      expect(watcher.monitor.vitals.tickTookMs).toBeGreaterThan(0);
    });

    test("at 9600 baud it keeps in step, and the ticks stay on time", async () => {
      const rig = makeRig();
      const watcher = await Watcher.attach(rig, slowPort(rig, 9600));
      rig.drive();
      await watcher.watchAnAdventure();
      expect(await watcher.monitor.obey("near=2000")).toContain("Set near to 2000");
      await watcher.watch(1500);
      expect(watcher.events.filter((event) => !event.startsWith("gap"))).toEqual([]);
      expect([watcher.value("near"), watcher.nodes("running").at(-1)]).toEqual([2000, "Drive"]);
      expect(watcher.monitor.vitals.lateTicks).toBe(0);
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

  describe("ticks stay on time", () => {
    let makeRig: () => Rig<Rp2040Board>;
    beforeAll(async () => void (makeRig = await wanderers("thumb")));

    /** Putting the tap in can make one tick late, so the count begins after that. */
    async function startWatched(rig: Rig<Rp2040Board>) {
      const watcher = await Watcher.attach(rig);
      await watcher.monitor.obey("start");
      return watcher.watch(200);
    }

    async function expectOnTime(rig: Rig<Rp2040Board>) {
      const { ticks, lateTicks, runningMs, fault } = await rig.status();
      expect({ lateTicks, fault }).toEqual({ lateTicks: 0, fault: undefined });
      expect(Math.abs(ticks - runningMs / TICK_MS)).toBeLessThan(1);
      expect(rig.wheels).toEqual([50, 50]);
    }

    test("when the monitor is killed; the tap then removes itself, leaving no memory in use", async () => {
      const rig = makeRig().drive();
      const usage = () => rig.board.evaluate<number>("process.memory().usage");
      await rig.status();
      const before = usage();
      await startWatched(rig);
      rig.board.closePort().run(2 * IDLE_MS);
      await expectOnTime(rig);
      expect(rig.board.evaluate("typeof $M")).toBe("undefined");
      // The link keeps its last reply, whose length varies.
      expect(usage() - before).toBeLessThan(12);
    });

    test("when it stalls with the port open and an answer unread", async () => {
      const rig = makeRig();
      const watcher = await startWatched(rig);
      rig.board.run(1000).stallPort();
      await watcher.monitor.poll();
      rig.board.run(4000).stallPort(false);
      await watcher.watch(300);
      expect(watcher.events).toEqual([expect.stringMatching(/^gap: About \d+ ticks/)]);
      expect(watcher.unaccountedTicks).toBe(0);
      await expectOnTime(rig);
    });
  });
});
