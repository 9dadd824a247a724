import { expect, test } from "vitest";
import { reportStatus } from "../../../src/link/status.js";
import { Drivers } from "../../../src/runtime/abi.js";
import { describeOnEach, MICROBIT, PICO, PICO_2V25, RP2040 } from "../../support/board-kinds.js";
import type { RealKind } from "../../support/board-kinds.js";
import type { EmulatedBoard } from "../../support/boards/index.js";
import { configuredRig } from "../../support/configured-rig.js";
import type { Rig } from "../../support/rig.js";

const TREE = "tree main = ReactiveSequence { front > 200\n Drive (left <- 60, right <- -30) }";

async function flashed(kind: RealKind, files = {}) {
  const { trigger, echo } = kind.pins;
  const sonars = { front: { trigger, echo, echoVolts: 3.3 as const } };
  return (await configuredRig(kind, { sonars }, files)).flash(TREE);
}

function bootAfter(rig: Rig<EmulatedBoard>, prelude: string): void {
  rig.type("\x10reset()\n").run(1000);
  rig.type(`\x10${prelude};eval(require("Storage").read(".bootcde"))\n`).run(2000).read();
  rig.hangUp();
}

/** It drives, and stops for an obstacle and for its button. */
async function expectWorks(rig: Rig<EmulatedBoard>, drivers: Drivers): Promise<void> {
  expect(await rig.status()).toMatchObject({ drivers, fault: undefined });
  expect(rig.drive().wheels).toEqual([60, -30]);
  rig.sonar.mm = 100;
  rig.board.runUntil(() => rig.motorsLow, 200);
  rig.sonar.mm = 1000;
  rig.board.runUntil(() => !rig.motorsLow, 300);
  expect([rig.press().motorsLow, rig.board.watchdogResets]).toEqual([true, 0]);
}

describeOnEach([RP2040, PICO, MICROBIT], "the drivers in machine code", (kind) => {
  test("give way to JavaScript if the pins are not as they should be, until the next boot", async () => {
    const rig = await flashed(kind);
    // Just before the self-check, a motor's pin is taken from its timer.
    const undo = `pinMode(${kind.pins.rightIn2},"input");pinMode(${kind.pins.rightIn2})`;
    bootAfter(
      rig,
      `E.getAddressOf=function(a,b){delete E.getAddressOf;${undo};return E.getAddressOf(a,b)}`,
    );
    await expectWorks(rig, Drivers.WrongPins);
    expect(await rig.talk(reportStatus)).toMatch(
      /Drivers +JavaScript, so the motors have no lease: the pins' registers failed the self-check/,
    );
    bootAfter(rig, "0");
    await expectWorks(rig, Drivers.MachineCode);
  });

  test("stay in place when memory is tidied", async () => {
    const rig = await flashed(kind);
    // What was made before the firmware leaves a gap below it.
    bootAfter(rig, "gap=new Uint8Array(4000)");
    rig.type("\x10delete gap;setTimeout(E.defrag,0)\n").run(1500);
    rig.board.evaluate("fill=new Uint8Array(8000).fill(255);0");
    await expectWorks(rig, Drivers.MachineCode);
  });

  test("are gone after `reset()`, when their memory is put to other uses", async () => {
    const rig = (await flashed(kind)).drive();
    rig.type("\x10reset()\n").run(1000);
    const pings = rig.sonar.pings.length;
    rig.board.evaluate("fill=new Uint8Array(20000).fill(255);0");
    rig.press().board.run(3000);
    expect(rig.board.evaluate("E.sum(fill)")).toBe(20000 * 255);
    expect([rig.motorsLow, rig.sonar.pings.length, rig.board.watchdogResets]).toEqual([
      true,
      pings,
      0,
    ]);
  });

  test("leave a sonar to JavaScript if the project's code names its pin", async () => {
    const { echo } = kind.pins;
    const rig = await flashed(kind, {
      "robot.ts": `declare const ${echo}: { read(): boolean };
        export default () => ({ isEchoing: () => ${echo}.read() });`,
    });
    expect(rig.firmware.inJavaScript.map(({ name }) => name)).toEqual(["front"]);
    await expectWorks(rig, Drivers.MachineCode);
  });
});

describeOnEach([RP2040], "the drivers in machine code", (kind) => {
  test.each([
    ["their alarm is taken", "poke32(0x40054038,peek32(0x40054038)|4)", Drivers.WrongClock],
    ["memory has no room", "E.toFlatString=function(){delete E.toFlatString}", Drivers.NoRoom],
  ])("give way to JavaScript if %s", async (_, prelude, drivers) => {
    const rig = await flashed(kind);
    bootAfter(rig, prelude);
    await expectWorks(rig, drivers);
  });
});

describeOnEach([RP2040], "the clock in machine code", (kind) => {
  test("starts near 0, however long the board has been on", async () => {
    const rig = await flashed(kind);
    rig.type("\x10reset()\n").run(1000);
    rig.hangUp().run(40 * 60_000);
    bootAfter(rig, "0");
    const now = await rig.talk((client) => client.run("return robot.now()"));
    expect(Math.abs(Number(now) - 2000)).toBeLessThan(1000);
  });
});

describeOnEach([PICO, MICROBIT], "the drivers' share of Espruino's timer", (kind) => {
  test("is missed by the watchdog if it is taken away", async () => {
    const rig = (await flashed(kind)).drive();
    await rig.talk((client) =>
      client.run('var t=require("timer");t.list().forEach(function(task){t.remove(task.id)})'),
    );
    rig.board.runUntil(() => rig.board.watchdogResets > 0, kind.watchdogMs + 100);
    expect(rig.motorsLow).toBe(true);
  });
});

describeOnEach([MICROBIT], "the drivers' share of Espruino's timer", (kind) => {
  const { lamp } = kind.pins;

  test("outlasts a stream of other tasks", async () => {
    const rig = (await flashed(kind)).drive();
    const edges = Array(9).fill(0.3).join();
    await rig.talk((client) => client.run(`setInterval(digitalPulse,5,${lamp},1,[${edges}])`));
    rig.board.run(8000);
    expect([rig.wheels, rig.board.watchdogResets]).toEqual([[60, -30], 0]);
    expect(rig.press().motorsLow).toBe(true);
  });

  test("is given up for a project that times pulses, which then keep their width", async () => {
    const rig = await flashed(kind, {
      "robot.ts": `declare const ${lamp}: unknown;
        declare function digitalPulse(pin: unknown, level: number, ms: number): void;
        export default () => (setInterval(() => digitalPulse(${lamp}, 1, 1.5), 21), {});`,
    });
    const widths: number[] = [];
    let rose = NaN;
    rig.board.onEdge(lamp, (high) =>
      high ? (rose = rig.board.ms) : widths.push(rig.board.ms - rose),
    );
    rig.board.run(1000);
    expect(widths.length).toBeGreaterThan(40);
    expect(Math.max(...widths.slice(1))).toBeLessThan(1.7);
  });
});

describeOnEach([PICO_2V25], "the drivers in machine code", (kind) => {
  test("give way to JavaScript, and `status` says why", async () => {
    const rig = await flashed(kind);
    await expectWorks(rig, Drivers.NoTimerModule);
    expect(await rig.talk(reportStatus)).toContain("machine code needs Espruino 2v29 or later");
  });
});
