import { expect, test } from "vitest";
import { reportStatus } from "../../../src/link/status.js";
import { storeTunedParams } from "../../../src/link/storing.js";
import { driveAt, TICK_MS, type Rig } from "../rig.js";
import { atEachFlashWrite } from "./stopping-suite.js";
import { erases, fillStorage, set } from "./uploading-suite.js";

/** Each start drives a little faster than the one before. */
const COUNTER = `stored var runs = 10
tree main = Sequence { runs += 1\n Drive (left <- runs, right <- runs) }`;

/** Counts all the time, and rests while the bumper is down. */
const RESTLESS = `stored var count = 0
tree main = ReactiveSequence { count += 1\n Drive (left <- bumper ? 0 : 40, right <- 0) }`;

const kept = (rig: Rig) => rig.talk(async (client) => (await client.readSettings()).stored);
const stop = (rig: Rig) => rig.talk((client) => client.stop());
const storedLine = async (rig: Rig) => /^Stored +(.*)/m.exec(await rig.talk(reportStatus))?.[1];

/** Stored variables, on either the fake board or the real firmware. */
export function storedSuite(newRig: (flash?: unknown) => Rig): void {
  async function rigWith(tree: string): Promise<Rig> {
    const rig = newRig();
    await rig.upload(tree);
    return rig;
  }

  test("outlast a start, a power-off, another tree and a flash", async () => {
    const rig = await rigWith(COUNTER);
    expect(rig.drive().wheels).toEqual([11, 11]);
    rig.press().board.run(300);
    expect(rig.drive().wheels).toEqual([12, 12]);
    await stop(rig);
    expect(rig.powerCycle().drive().wheels).toEqual([13, 13]);
    await rig.upload("stored var other = 0\ntree main = other = 5");
    await rig.upload(COUNTER, { save: false });
    expect(rig.board.run(100) && rig.wheels).toEqual([14, 14]);
    await rig.flash(COUNTER);
    expect(rig.powerCycle().drive().wheels).toEqual([15, 15]);
    expect(await storedLine(rig)).toBe("runs = 15 (14 after a power-off), other = 5 (unused)");
  });

  test("are written only with the wheels still, and seldom", async () => {
    const rig = (await rigWith(RESTLESS)).drive();
    const writes = atEachFlashWrite(rig, () => rig.motorsLow);
    rig.board.run(1200);
    rig.bump().run(300);
    rig.bump(false).run(500);
    expect(writes).toEqual([]);
    rig.bump().run(1000);
    const first = writes.length;
    expect(first).toBeGreaterThan(0);
    expect(rig.board.run(8500) && writes.length).toBe(first);
    expect(rig.board.run(2000) && writes.length).toBeGreaterThan(first);
    const { count } = await kept(rig);
    expect(rig.bump(false).run(500) && rig.wheels).toEqual([40, 0]);
    expect(new Set(writes)).toEqual(new Set([true]));
    // Switched off on the move, it has what it had in its last rest.
    expect(await storedLine(rig.powerCycle())).toBe(`count = ${count}`);
    expect(count).toBeGreaterThan(500);
  });

  test("cost no write while they do not change", async () => {
    const rig = await rigWith("stored var best = 7\ntree main = best = 7");
    await rig.talk((client) => client.start());
    const before = rig.board.flashOperations.length;
    expect(rig.board.run(1200) && rig.board.flashOperations.length).toBe(before);
    await stop(rig);
    expect(await kept(rig)).toEqual({});
  });

  test("come after the wheels in a stop, and a press in the middle of a write is not lost", async () => {
    const rig = (await rigWith(RESTLESS)).drive();
    rig.press(30).board.runUntil(() => rig.motorsLow, rig.kind.stopMs);
    rig.board.run(400);
    const before = rig.drive().board.flashOperations.length;
    rig.bump().runUntil(() => rig.board.flashOperations.length > before, 1500);
    rig.bump(false);
    rig.press(50).board.run(300);
    expect([rig.motorsLow, (await rig.status()).mode]).toEqual([true, 0]);
  });

  test("are kept after a fault", async () => {
    const rig = await rigWith(
      'stored var n = 0\ntree main = Sequence { n = 3\n Misbehave (how <- "throw") }',
    );
    rig.press().board.run(1200);
    expect((await rig.status()).fault).toBeDefined();
    expect(await storedLine(rig.powerCycle())).toBe("n = 3");
  });

  test("hold each type, are set and reset by `set`, and start afresh with another type", async () => {
    const rig = await rigWith(`stored var n = 1
      stored var seen = false
      stored var place = "hall"
      stored var kp = 0.06
      tree main = Sequence {
        n += 1\n seen = true\n place = "café €"\n kp = 0.5
        Pid (error <- 60, kp <- kp, output -> u)\n Drive (left <- u, right <- n)
      }`);
    expect(rig.drive().wheels).toEqual([30, 2]);
    await set(rig, { params: ["n=-50"] });
    expect(rig.board.run(100) && rig.wheels).toEqual([30, -49]);
    await stop(rig);
    expect(await storedLine(rig.powerCycle())).toBe(
      'n = -49, seen = true, place = "café €", kp = 0.5',
    );
    await set(rig, { params: ["n=", "kp=0.125"] });
    await rig.upload(`stored var n = 4\nstored var seen = 9\nstored var kp = 2\n${driveAt(0)}`);
    expect(await storedLine(rig)).toBe(
      'n = 4, seen = 9, kp = 2, seen = true (unused), place = "café €" (unused), kp = 0.125 (unused)',
    );
    await set(rig, { params: ["place="] });
    expect(Object.keys(await kept(rig))).toEqual(["seen", "kp/1e6"]);
    await set(rig, { clear: true });
    expect(await kept(rig)).toEqual({});
  });

  test("leave the robot stopped if `set` is cut off half way, and running if it is not", async () => {
    const rig = (await rigWith(COUNTER)).drive();
    await set(rig, { params: ["runs=30"] });
    expect(rig.board.run(5100) && rig.wheels).toEqual([31, 31]);
    await rig.talk((client) => client.pause());
    rig.board.run(5100);
    await set(rig, { name: "Rover" });
    expect(rig.board.run(100) && rig.motorsLow).toBe(true);
  });

  test("never compact Storage, which a start does for them", async () => {
    const rig = await rigWith(RESTLESS);
    fillStorage(rig, 1000);
    let compactions = 0;
    for (let run = 0; run < 8; run++) {
      const [before, { count = 0 }] = [erases(rig), await kept(rig)];
      await rig.talk((client) => client.start());
      const started = erases(rig);
      rig.board.run(60);
      await stop(rig);
      expect(erases(rig)).toBe(started);
      expect((await kept(rig)).count).toBeGreaterThan(count as number);
      if (started > before) compactions++;
    }
    expect(compactions).toBeGreaterThan(0);
    expect(compactions).toBeLessThan(4);
  });

  test("harm no tree and no settings, wherever the power is cut in their write", async () => {
    const start = await rigWith(COUNTER);
    await set(start, { name: "Rover", params: ["runs=20"] });
    await set(start, { params: ["runs=30"] });
    const flash = start.board.saveFlash();
    const before = start.drive().board.flashOperations.length;
    const { image } = await start.status();
    await stop(start);
    const found = new Set();
    for (let cut = 0; cut < start.board.flashOperations.length - before; cut++) {
      for (const fraction of [0.375, 1]) {
        const rig = newRig(flash).drive();
        rig.board.cutPowerAfter(cut, fraction);
        await expect(stop(rig)).rejects.toThrow(/Lost the connection/);
        const { settings, stored } = await rig.powerCycle().talk((it) => it.readSettings());
        expect([(await rig.status()).image, settings.name]).toEqual([image, "Rover"]);
        found.add(stored.runs);
        rig.press().board.runUntil(() => !rig.motorsLow, 3000);
        rig.board.run(TICK_MS);
        expect(rig.wheels[0], `cut at ${cut} + ${fraction}`).toBe(Number(stored.runs) + 1);
      }
    }
    expect(found).toEqual(new Set([30, 31]));
  });

  test("tuned params are stored with the wheels still, gains among them", async () => {
    const text = `param kp = 0.06\nparam base = 20
      tree main = ReactiveSequence { Pid (error <- 500, kp <- kp, output -> u)\n Drive (left <- u, right <- base) }`;
    const rig = (await rigWith(text)).drive();
    expect(rig.wheels).toEqual([30, 20]);
    const writes = atEachFlashWrite(rig, () => rig.motorsLow);
    const [slot] = rig.tree(text).compiled.manifest.params.kp;
    await rig.talk((client) => client.run(`pool[${slot}]=125000`));
    expect(await rig.talk(storeTunedParams)).toEqual(["kp = 0.125"]);
    expect(new Set(writes)).toEqual(new Set([true]));
    await stop(rig);
    expect(rig.powerCycle().drive().wheels).toEqual([63, 20]);
    expect(await rig.talk(reportStatus)).toMatch(/Settings +kp = 0.125/);
  });
}
