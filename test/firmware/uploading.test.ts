import { beforeAll, expect, test } from "vitest";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../support/board-kinds.js";
import { driveAt, flashedRigs, Rig, testRobotFolder } from "../support/rig.js";
import type { EmulatedBoard } from "../support/boards/index.js";
import { fillStorage, guards, uploadingSuite } from "../support/suites/uploading-suite.js";

const STORAGE = 'require("Storage")';

describeOnEach([RP2040, onBattery(PICO), MICROBIT], "uploading", (kind) => {
  const folder = testRobotFolder(kind);
  let newRig: (flash?: unknown) => Rig<EmulatedBoard>;
  beforeAll(async () => void (newRig = await flashedRigs(kind, folder)));

  // At 9600 baud a flash takes half a minute.
  const [noisyUploads, compactionCuts] =
    kind === MICROBIT ? [16, 3] : [50, kind === RP2040 ? 20 : 6];
  uploadingSuite((flash) => newRig(flash), { noisyUploads, compactionCuts });

  test("survives a compaction that moves the running firmware", async () => {
    const { project, firmware } = newRig();
    const rig = new Rig(kind, project, firmware).boot();
    rig.board.evaluate(`${STORAGE}.write("earlier","data",0,3000)`);
    (await rig.flash()).drive();
    const address = () =>
      rig.board.evaluate<number>(`E.getAddressOf(${STORAGE}.read("espalier.js"),true)`);
    const before = address();
    fillStorage(rig, 100);
    rig.board.evaluate(`${STORAGE}.erase("earlier")`);
    await rig.upload(guards(5, 40));
    expect(address()).toBeLessThan(before);
    expect(rig.board.run(200) && rig.wheels).toEqual([40, 40]);
    expect(await rig.status()).toMatchObject({ fault: undefined });
  });

  test("keeps the pool and the code in place through E.defrag(), in the middle of a leaf's run", async () => {
    const rig = newRig();
    // Memory that is taken before the firmware boots, and freed after, leaves a gap to move into.
    rig.type("\x10reset()\n").run(50);
    rig.board.evaluate(`var gap=new Uint8Array(20000);eval(${STORAGE}.read(".bootcde"));0`);
    await rig.upload(
      "tree main = ReactiveFallback { ReactiveSequence { front < 200\n Drive (left <- -50, right <- -50) }\n Cruise (since -> since) }",
    );
    rig.drive();
    const address = () =>
      rig.talk((client) => client.run<number>("return E.getAddressOf(pool.buffer,true)"));
    const before = await address();
    rig.type("\x10gap=0;setTimeout(E.defrag,0)\n").run(50);
    expect(await address()).toBe(before);
    expect(rig.board.run(200) && rig.wheels).toEqual([35, 35]);
    rig.sonar.mm = 100;
    expect(rig.board.run(200) && rig.wheels).toEqual([-50, -50]);
    await rig.upload(driveAt(25));
    expect(rig.board.run(100) && rig.wheels).toEqual([25, 25]);
  });

  test("flashes over another program that holds a manual watchdog and leaves PWM on", async () => {
    const { project, firmware } = newRig();
    const rig = new Rig(kind, project, firmware).boot();
    const program = `analogWrite(${kind.pins.leftIn1},0.5);E.enableWatchdog(0.3,false);setInterval(E.kickWatchdog,50)`;
    rig.board.evaluate(`${STORAGE}.write(".bootcde","${program}")`);
    expect(rig.powerCycle().wheels).toEqual([50, 0]);
    await rig.flash();
    expect([rig.board.watchdogResets, rig.motorsLow]).toEqual([0, true]);
    expect(rig.powerCycle().drive().wheels).toEqual([70, 70]);
  });
});
