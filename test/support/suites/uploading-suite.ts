import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import type { SettingChanges } from "../../../src/link/settings.js";
import { checksum } from "../../../src/base/checksum.js";
import { UserError } from "../../../src/base/errors.js";
import { reportStatus } from "../../../src/link/status.js";
import { storeChanges } from "../../../src/link/storing.js";
import { uploadTree } from "../../../src/link/upload.js";
import { packagePath } from "../../../src/node/package-path.js";
import { RunMode } from "../../../src/runtime/protocol.js";
import { noisyPort, type Noise } from "../board-port.js";
import { driveAt, seededRandom, type Rig } from "../rig.js";

const STORAGE = 'require("Storage")';
const NOISES: Noise[] = ["drop", "flip", "repeat", "cut"];

export const guards = (count: number, speed = 70) => `tree main = ReactiveFallback {
${Array.from({ length: count }, (_, i) => `ReactiveSequence { front < ${20 + i}\n Drive (left <- -${i % 90}, right <- ${i % 70}) }`).join("\n")}
Drive (left <- ${speed}, right <- ${speed}) }`;

/** Fills Storage with other files, leaving so many bytes. */
export function fillStorage(rig: Rig, leave: number): void {
  const size = `Math.min(40000,${STORAGE}.getFree()-${leave + 32})`;
  rig.board.evaluate(`for(var n=0;${size}>0;n++)${STORAGE}.write("filler"+n,"data",0,${size})`);
}

export function set(rig: Rig, changes: SettingChanges): Promise<void> {
  return rig.talk(async (client) => void (await storeChanges(client, changes)));
}

export const erases = (rig: Rig) =>
  rig.board.flashOperations.filter(({ kind }) => kind === "erase").length;
const resealed = (image: string, change: (body: string) => string) => {
  const body = change(image.slice(image.indexOf(" ") + 1));
  return `${checksum(body)} ${body}`;
};

/** How many random cases to try. */
export interface Effort {
  noisyUploads: number;
  compactionCuts: number;
}

/** Uploads, slots and settings, on either the fake board or the real firmware. */
export function uploadingSuite(
  newRig: (flash?: unknown) => Rig,
  { noisyUploads, compactionCuts }: Effort,
): void {
  test("keeps an uploaded tree over a power cycle, and rolls back to the one before", async () => {
    const rig = newRig();
    const [first, second] = [await rig.upload(driveAt(30)), await rig.upload(driveAt(40))];
    await rig.upload(driveAt(40));
    expect(rig.powerCycle().drive().wheels).toEqual([40, 40]);
    expect(await rig.talk((client) => client.rollback())).toBe(first);
    expect(rig.powerCycle().drive().wheels).toEqual([30, 30]);
    expect(await rig.talk((client) => client.rollback())).toBe(second);
  });

  test("has nothing to roll back to straight after a flash", async () => {
    await expect(newRig().talk((client) => client.rollback())).rejects.toThrow(
      /no such tree stored/,
    );
  });

  test("writes nothing for a tree sent to RAM, and a rollback or a restart undoes it", async () => {
    const rig = newRig().drive();
    const { image } = await rig.status();
    const operations = rig.board.flashOperations.length;
    await rig.upload(driveAt(30), { save: false });
    expect(await rig.talk((client) => reportStatus(client, rig.project))).toMatch(
      /main.btc \(in RAM only\)/,
    );
    expect(await rig.talk((client) => client.rollback())).toBe(image);
    await rig.upload(driveAt(30), { save: false });
    expect(rig.board.flashOperations.length).toBe(operations);
    expect(await rig.powerCycle().status()).toMatchObject({ image, saved: true });
  });

  test("refuses an image that is damaged, of another version, robot or CPU, or too large", async () => {
    const rig = newRig().drive();
    const { bytes } = rig.tree(driveAt(30)).image;
    const refusals: [string, RegExp][] = [
      [bytes.slice(0, -1), /damaged/],
      [resealed(bytes, (body) => body.replace("[1,", "[12,")), /another release/],
      [resealed(bytes, (body) => body.replace("sonar front", "sonar back")), /other firmware/],
      [resealed(bytes, (body) => body.replace(/code \w+/, "code xtensa")), /other firmware/],
      [resealed(bytes, (body) => body.replace('"words":', '"words":99')), /does not fit/],
      [resealed(bytes, (body) => body + " ".repeat(rig.project.config.pools.code)), /does not fit/],
    ];
    await rig.talk(async (client) => {
      const before = await client.status();
      for (const [image, reason] of refusals)
        await expect(client.install(image)).rejects.toThrow(reason);
      const after = await client.status();
      expect([after.image, after.mode]).toEqual([before.image, RunMode.Driving]);
      expect(after.ticks).toBeGreaterThan(before.ticks);
    });
  });

  test("names what the firmware lacks, before sending anything", async () => {
    const rig = newRig();
    const sensors = rig.project.shape.sensors.map((sensor) =>
      sensor.name === "bumper" ? { ...sensor, name: "line", type: "int" } : sensor,
    );
    const shape = { ...rig.project.shape, sensors };
    Object.assign(rig, { project: { ...rig.project, shape } });
    await expect(rig.upload(driveAt(30))).rejects.toThrow(
      /the project has: input line int\n.*the board has: +input bumper bool\nRun `espalier flash`/,
    );
  });

  test("refuses a 900-node tree before sending it, with figures, and keeps the old one", async () => {
    const rig = newRig().drive();
    await expect(rig.upload(guards(300))).rejects.toThrow(
      /needs \d{4,} bytes of the code pool, and there are 3072/,
    );
    expect(rig.wheels).toEqual([70, 70]);
  });

  test("goes back to the stored tree when a leaf's setup throws", async () => {
    const rig = newRig().drive();
    await expect(rig.upload("tree main = BadSetup")).rejects.toThrow(/no compass/);
    expect(rig.motorsLow).toBe(true);
    expect(rig.drive().wheels).toEqual([70, 70]);
  });

  test("never stores a tree whose setup hangs", async () => {
    const rig = newRig();
    await expect(rig.upload("tree main = StuckSetup")).rejects.toThrow(
      /Lost the connection|tells if code has hung/,
    );
    rig.boot();
    expect(rig.drive().wheels).toEqual([70, 70]);
    expect(rig.board.watchdogResets).toBe(1);
  });

  test("says so when Storage is full, and keeps the old tree", async () => {
    const rig = newRig();
    fillStorage(rig, 300);
    await expect(rig.upload(guards(9))).rejects.toThrow(
      /needs \d+ bytes of free Storage, and there are \d+/,
    );
    const { bytes } = rig.tree(guards(9)).image;
    await expect(rig.talk((client) => client.install(bytes))).rejects.toThrow(
      /Unable to find or create file/,
    );
    expect(rig.drive().wheels).toEqual([70, 70]);
  });

  test("passes text beyond ASCII from a tree to a leaf", async () => {
    const rig = newRig();
    await rig.upload(
      'tree main = Sequence { IsCafe (place <- "café €")\n Cruise (since -> since) }',
    );
    expect(rig.drive().wheels).toEqual([35, 35]);
  });

  test("keeps a name, trims and params over an upload, a flash and a power cycle", async () => {
    const rig = newRig();
    await set(rig, { name: 'Zoë "2"', trimRight: -10, params: ["speed=50"] });
    expect(rig.drive().wheels).toEqual([50, 45]);
    await rig.upload("param speed = 20\ntree main = Drive (left <- 0 - speed, right <- speed)");
    expect(rig.board.run(50) && rig.wheels).toEqual([-50, 45]);
    await rig.flash();
    expect(rig.motorsLow).toBe(true);
    expect(rig.powerCycle().drive().wheels).toEqual([50, 45]);
    expect(rig.board.watchdogResets).toBe(0);
    const report = await rig.talk((client) => reportStatus(client));
    expect(report).toMatch(/^Robot +Zoë "2"\n[^]*\nSettings +right trim -10, speed = 50$/);
    await set(rig, { params: ["speed="] });
    expect(rig.board.run(50) && rig.wheels).toEqual([70, 63]);
  });

  test("applies stored bools and symbols, and skips a value whose param has changed its type", async () => {
    const rig = newRig();
    const tree = (declarations: string, test: string) =>
      `${declarations}\ntree main = if (${test}) { Drive (left <- 90, right <- 90) } else { Drive (left <- 10, right <- 10) }`;
    await rig.upload(tree('param fast = false\nparam place = "hall"', 'fast && place == "café"'));
    await set(rig, { params: ["fast=true", "place=café"] });
    expect(rig.drive().wheels).toEqual([90, 90]);
    await rig.upload(tree("param fast = 7\nparam place = false", "fast == 7 && !place"));
    expect(rig.board.run(50) && rig.wheels).toEqual([90, 90]);
  });

  test("runs an image stored by the first release", async () => {
    const rig = newRig();
    const file = packagePath(
      "test/fixtures/images",
      `version-1-${rig.project.config.emitter}.image`,
    );
    await rig.talk((client) => client.install(readFileSync(file, "latin1")));
    expect(rig.powerCycle().drive().wheels).toEqual([42, 42]);
    rig.sonar.mm = 100;
    expect(rig.board.run(150) && rig.wheels).toEqual([-50, -50]);
  });

  test("lets a host run code that reads the pool, wraps the step and sends events", async () => {
    const rig = newRig().drive();
    await rig.talk(async (client) => {
      const tap =
        "var n=0,step=machine.swapStep(function(t){if(n<3)send([n++,pool[11]]);return step(t)});";
      expect(await client.run(`${tap}return "x".repeat(700)`)).toBe("x".repeat(700));
      const events = [];
      while (events.length < 3) events.push(...(await client.events(100)));
      expect(events).toEqual([
        [0, 70],
        [1, 70],
        [2, 70],
      ]);
    });
  });

  test("boots the old tree or the new one, wherever the power is cut in an upload", async () => {
    const start = newRig();
    await start.upload(driveAt(20));
    const [oldTree, newTree] = [
      await start.upload(driveAt(30)),
      start.tree(guards(3, 40)).image.id,
    ];
    const flash = start.board.saveFlash();
    const before = start.board.flashOperations.length;
    await start.upload(guards(3, 40));
    const operations = start.board.flashOperations.length - before;
    const booted = new Set<number>();
    for (let operation = 0; operation < operations; operation++) {
      for (const fraction of [0, 0.37, 1]) {
        const rig = newRig(flash);
        rig.board.cutPowerAfter(operation, fraction);
        await expect(rig.upload(guards(3, 40))).rejects.toThrow(/Lost the connection/);
        const { image } = await rig.powerCycle().status();
        expect([oldTree, newTree], `cut at ${operation} + ${fraction}`).toContain(image);
        booted.add(image);
        if (rig.press().board.run(100) && rig.motorsLow) {
          // The torn write has spoiled the free space in which a start leaves its mark.
          expect((await rig.status()).fault?.message).toMatch(/jshFlashWrite|already written/);
          await rig.flash(image === oldTree ? driveAt(30) : guards(3, 40));
          rig.drive();
        }
        expect(rig.wheels[0]).toBe(image === oldTree ? 30 : 40);
      }
    }
    expect(booted.size).toBe(2);
  });

  test(`never runs a damaged tree after ${compactionCuts} cuts during compaction, and a flash recovers it`, async () => {
    const start = newRig();
    await start.upload(guards(8, 20));
    await start.upload(guards(8, 30));
    fillStorage(start, 200);
    const flash = start.board.saveFlash();
    const before = start.board.flashOperations.length;
    await start.upload(guards(8, 40));
    const kinds = start.board.flashOperations.slice(before).map(({ kind }) => kind);
    const [first, last] = [kinds.indexOf("erase"), kinds.lastIndexOf("erase")];
    expect(first).toBeGreaterThanOrEqual(0);
    const random = seededRandom(2);
    for (let cut = 0; cut < compactionCuts; cut++) {
      const rig = newRig(flash);
      // Cubed, since the trees and the firmware's last page come first.
      rig.board.cutPowerAfter(first + Math.floor(random() ** 3 * (last - first + 1)), random());
      await expect(rig.upload(guards(8, 40))).rejects.toThrow(/Lost the connection/);
      rig.powerCycle().press().board.run(100);
      expect([0, 30], `cut ${cut}`).toContain(rig.wheels[0]);
      expect(rig.wheels[1]).toBe(rig.wheels[0]);
      await rig.flash(driveAt(50));
      expect(rig.powerCycle().drive().wheels).toEqual([50, 50]);
    }
  });

  test(`ends each of ${noisyUploads} noisy uploads with the new tree, or the old one and an error`, async () => {
    const rig = newRig().drive();
    const random = seededRandom(4);
    const requestIds = vi.spyOn(Math, "random").mockImplementation(seededRandom(5));
    onTestFinished(() => requestIds.mockRestore());
    const trees = Array.from({ length: 50 }, (_, i) => ({
      speed: 10 + i,
      built: rig.tree(guards(i % 4, 10 + i)),
    }));
    const outcomes = { confirmed: 0, failed: 0 };
    let current = { speed: 70, built: rig.tree() };
    for (let i = 0; i < noisyUploads; i++) {
      const next = trees[i % trees.length];
      const port = noisyPort(rig.port(), random, NOISES[i % NOISES.length], 0.15);
      const error = await rig
        .talk((client) => uploadTree(client, rig.project, next.built), port)
        .then(
          () => undefined,
          (thrown) => thrown,
        );
      if (error) expect(error).toBeInstanceOf(UserError);
      outcomes[error ? "failed" : "confirmed"]++;
      const { image, fault } = await rig.status();
      if (!error || image === next.built.image.id) current = next;
      rig.board.run(100);
      expect([image, fault, rig.wheels[0]], `upload ${i}`).toEqual([
        current.built.image.id,
        undefined,
        current.speed,
      ]);
    }
    expect(outcomes.failed).toBeGreaterThan(0);
    // A quarter are cut off for good.
    expect(outcomes.confirmed).toBeGreaterThan(0.65 * noisyUploads);
    expect((await rig.powerCycle().status()).image).toBe(current.built.image.id);
  });

  test.each<Noise>(["drop", "flip", "repeat"])(
    "is flashed through a line with a `%s` in it",
    async (noise) => {
      const rig = newRig().drive();
      const requestIds = vi.spyOn(Math, "random").mockImplementation(seededRandom(6));
      onTestFinished(() => requestIds.mockRestore());
      const progress: number[] = [];
      const port = noisyPort(rig.port(), seededRandom(7), noise, 0.05);
      await rig.flash(driveAt(45), port, (sent, total) => progress.push(sent / total));
      expect([rig.motorsLow, rig.board.watchdogResets]).toEqual([true, 0]);
      expect(progress).toEqual(progress.toSorted((a, b) => a - b));
      expect([progress[0] < 0.05, progress.at(-1)]).toEqual([true, 1]);
      expect(rig.powerCycle().drive().wheels).toEqual([45, 45]);
    },
  );

  test("takes 20 uploads with Storage nearly full, compacting as it goes", async () => {
    const rig = newRig().drive();
    fillStorage(rig, 6000);
    let compactions = 0;
    const usage = new Set<number>();
    for (let i = 0; i < 20; i++) {
      const before = erases(rig);
      await rig.upload(guards(5, 20 + i));
      if (erases(rig) > before) compactions++;
      rig.board.run(100);
      expect(rig.wheels[0]).toBe(20 + i);
      // The link holds its last reply, so that is made the same each time.
      await rig.talk((client) => client.stop());
      usage.add(rig.board.evaluate("process.memory().usage"));
      rig.drive();
    }
    expect(compactions).toBeGreaterThanOrEqual(2);
    // A timer's count takes a variable more while it is large. A leak would take 20.
    expect(Math.max(...usage) - Math.min(...usage)).toBeLessThanOrEqual(2);
    expect(rig.powerCycle().drive().wheels).toEqual([39, 39]);
  });
}
