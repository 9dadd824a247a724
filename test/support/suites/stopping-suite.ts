import { expect, test } from "vitest";
import { describeFault } from "../../../src/link/status.js";
import { Slot } from "../../../src/runtime/abi.js";
import { RunMode } from "../../../src/runtime/protocol.js";
import { driveAt, TICK_MS, type Rig } from "../rig.js";

/** Drives with the lamp and the hooter on, and misbehaves on line 5 once the bumper is hit. */
export const busyTree = (how = "") => `tree main = ReactiveSequence {
    lamp = true
    Hoot
    if (bumper) {
        Misbehave (how <- "${how}", result -> result)
    }
    Cruise (speed <- 70, since -> since)
}`;

export const isSafe = (rig: Rig) =>
  rig.motorsLow && !rig.board.duty(rig.pins.lamp) && !rig.board.duty(rig.pins.hooter);

export async function underWay(rig: Rig, how?: string): Promise<Rig> {
  await rig.upload(busyTree(how));
  rig.drive();
  expect([...rig.wheels, rig.board.duty(rig.pins.lamp), rig.board.duty(rig.pins.hooter)]).toEqual([
    70, 70, 1, 1,
  ]);
  return rig;
}

/** The pins are safe in time, and stay so once the cause has gone. */
export function expectStop(rig: Rig, withinMs = rig.kind.stopMs): void {
  expect(rig.board.runUntil(() => isSafe(rig), withinMs)).toBeLessThanOrEqual(withinMs);
  rig.bump(false);
  for (let ms = 0; ms < 500; ms += TICK_MS)
    expect(isSafe((rig.board.run(TICK_MS), rig))).toBe(true);
}

/** A list that gains what `look` sees as each write to flash begins. */
export function atEachFlashWrite<Seen>({ board }: Rig, look: () => Seen): Seen[] {
  const operations = board.flashOperations as unknown[];
  const seen: Seen[] = [];
  operations.push = (operation) => (
    seen.push(look()),
    Array.prototype.push.call(operations, operation)
  );
  return seen;
}

/** How long so many bytes take to reach the board. */
const transitMs = ({ board }: Rig, bytes: number) =>
  "baud" in board ? (10_000 * bytes) / board.baud : 0;

/** Notes, from now on, each different pair of speeds that the wheels have. */
export function watchWheels(rig: Rig): Set<string> {
  const seen = new Set<string>();
  (function sample() {
    seen.add(rig.wheels.join());
    rig.board.after(2, sample);
  })();
  return seen;
}

export const faultOf = async (rig: Rig) => describeFault(await rig.status(), rig.project);

/** Every cause of a stop that both the fake board and the real firmware can show. */
export function stoppingSuite(newRig: () => Rig): void {
  test("waits for its button at power-up, with the motor pins driven low", () => {
    const rig = newRig();
    expect(rig.motorPins.map((pin) => rig.board.isOutput(pin))).toEqual([true, true, true, true]);
    expectStop(rig, 0);
    expect(rig.drive().wheels).toEqual([70, 70]);
  });

  test.each([
    ["throw", "Error: out of cheese"],
    ["throw nothing", "undefined"],
    ["nonsense", "Error: the leaf returned no valid result"],
    ["decimal", "Error: the leaf wrote a port or a speed of the wrong type"],
  ])("stops when a leaf does `%s`, and names the line", async (how, message) => {
    const rig = await underWay(newRig(), how);
    rig.bump();
    expectStop(rig);
    expect(await faultOf(rig)).toContain(`main.btc:5:9: Misbehave: ${message}`);
    expect(rig.drive().wheels).toEqual([70, 70]);
    expect(await faultOf(rig)).toBeUndefined();
  });

  test("stops when a leaf's timer throws", async () => {
    const rig = await underWay(newRig(), "throw later");
    rig.bump();
    expectStop(rig);
    expect(await faultOf(rig)).toBe("Error: too late");
  });

  test.each(["hang", "lose timer"])(
    "is stopped by the watchdog when a leaf does `%s`",
    async (how) => {
      const rig = await underWay(newRig(), how);
      rig.bump();
      // The period runs from the last tick, which may be the one after the bump.
      expectStop(rig, rig.kind.watchdogMs + rig.kind.stopMs);
      expect(rig.board.watchdogResets).toBe(1);
      // The micro:bit is still booting when it is asked.
      expect(await faultOf(rig)).toMatch(/reset without a clean stop: by the watchdog/);
    },
  );

  test.each(["reset()", "load()"])(
    "stops on %s, halting its leaves, with no reset after",
    async (command) => {
      const rig = newRig();
      await rig.talk((client) => client.run("global.log={concat:print}"));
      await underWay(rig);
      rig.type(`\x10${command}\n`).run(transitMs(rig, 10));
      expectStop(rig);
      expect(rig.board.read()).toContain("halted");
      rig.hangUp().run(rig.kind.watchdogMs + 500);
      expect(rig.board.watchdogResets).toBe(0);
      expect(isSafe(rig)).toBe(true);
    },
  );

  test("stops on a request, and halts the running leaf once", async () => {
    const rig = await underWay(newRig());
    await rig.talk(async (client) => {
      let wasSafe = false;
      rig.board.after(transitMs(rig, 50) + rig.kind.stopMs, () => (wasSafe = isSafe(rig)));
      await client.stop();
      rig.board.run(rig.kind.stopMs);
      expect(wasSafe).toBe(true);
    });
    expectStop(rig, 0);
    expect(rig.board.evaluate("log")).toEqual(["halted"]);
    expect(await faultOf(rig.powerCycle())).toBeUndefined();
  });

  test("stops on its button", async () => {
    const rig = await underWay(newRig());
    rig.board.setInput(rig.pins.button, false);
    // A press may have to wait a whole tick to be seen.
    expectStop(rig, Math.max(50, rig.kind.stopMs));
    expect(
      rig.motorPins.every((pin) => rig.board.isOutput(pin)),
      "driven low",
    ).toBe(true);
    expect(rig.board.evaluate("log")).toEqual(["halted"]);
  });

  test("is stopped for every flash write, and goes on afterwards", async () => {
    const rig = newRig();
    const safeAtEach = atEachFlashWrite(rig, () => isSafe(rig));
    const writes = async (work: () => unknown) => {
      await work();
      rig.board.run(3 * TICK_MS);
      return new Set(safeAtEach.splice(0));
    };
    expect(await writes(() => underWay(rig))).toEqual(new Set([true]));
    expect(await writes(() => rig.upload(busyTree("other")))).toEqual(new Set([true]));
    expect(await writes(() => rig.talk((client) => client.rollback()))).toEqual(new Set([true]));
    const settings = { version: 1, trims: [10, null], params: {} };
    expect(await writes(() => rig.talk((client) => client.writeSettings(settings)))).toEqual(
      new Set([true]),
    );
    expect(rig.wheels).toEqual([77, 70]);
    expect(await writes(() => rig.talk((client) => client.start()))).toEqual(new Set([true]));
    expect(await writes(() => rig.talk((client) => client.stop()))).toEqual(new Set([true]));
  });

  test("stops for a swap, with the old tree's leaves halted, and then follows the new tree", async () => {
    const rig = await underWay(newRig());
    const seen = watchWheels(rig);
    await rig.upload(
      "tree main = Sequence { Wait (ms <- 40)\n Drive (left <- -30, right <- -30) }",
      { save: false },
    );
    rig.board.run(100);
    expect([...seen].filter((wheels) => !/^(0,[^0]|[^0].*,0)/.test(wheels))).toEqual([
      "70,70",
      "0,0",
      "-30,-30",
    ]);
    expect([rig.board.duty(rig.pins.lamp), rig.board.duty(rig.pins.hooter)]).toEqual([0, 0]);
    expect(rig.board.evaluate("log")).toEqual(["halted"]);
  });

  test("is not started by an upload", async () => {
    const rig = newRig();
    await rig.upload(driveAt(40));
    expectStop(rig, 0);
  });

  test("drives its pins low at boot, whatever an earlier program left on them", () => {
    const rig = newRig();
    const { leftIn1, rightIn2, lamp } = rig.pins;
    rig.type("\x10reset()\n").run(500);
    rig
      .type(
        `\x10analogWrite(${leftIn1},0.7);analogWrite(${rightIn2},0.7);digitalWrite(${lamp},1)\n`,
      )
      .run(10 + transitMs(rig, 90));
    expect(rig.wheels).toEqual([70, -70]);
    rig.type("\x10load()\n");
    rig.board.runUntil(() => rig.motorsLow, rig.kind.stopMs + transitMs(rig, 10));
    expectStop(rig, 400);
  });

  test("ticks with the wheels still when asked to", async () => {
    const rig = newRig();
    await rig.upload(busyTree());
    await rig.talk((client) => client.start({ motors: false }));
    rig.board.run(200);
    expect([rig.motorsLow, rig.board.duty(rig.pins.lamp)]).toEqual([true, 1]);
    await rig.upload(driveAt(40));
    rig.board.run(200);
    expect(await rig.status()).toMatchObject({ mode: RunMode.WheelsStill, motors: { left: 40 } });
    expect(rig.motorsLow).toBe(true);
  });

  test("prints nothing unasked, even on a fault", async () => {
    const rig = await underWay(newRig(), "throw");
    rig.type("").run(20).read();
    rig.board.run(100).setInput(rig.pins.bumper, false).run(100);
    expect(isSafe(rig)).toBe(true);
    expect(rig.board.read()).toBe("");
  });

  test("drives on through noise and Ctrl-C on its console", async () => {
    const rig = await underWay(newRig());
    for (const noise of ["AT\r", "\x03", "foo(\n", "\x03", '"open\n', "e=1;t=2;r=3\n", "{[(\n"]) {
      rig.type(noise).run(13).read();
    }
    expect(await rig.status()).toMatchObject({ mode: RunMode.Driving, fault: undefined });
    expect(rig.wheels).toEqual([70, 70]);
  });

  test.each(["xq%z", "nope()", "[1].map(function(){nope()})", "1 1 ]"])(
    "drives on when `%s` is typed",
    async (line) => {
      const rig = newRig().drive();
      rig.type(`${line}\n`).run(300);
      expect([await faultOf(rig), ...rig.wheels]).toEqual([undefined, 70, 70]);
    },
  );

  test("stops for a typed error that has no trace", async () => {
    const rig = newRig().drive();
    rig.type("throw 5\n").run(transitMs(rig, 10));
    expectStop(rig);
    expect(await faultOf(rig)).toBe("5");
  });

  test("stops for a timer's error, whatever its text says", async () => {
    const rig = newRig().drive();
    await rig.talk((client) => client.run('setTimeout(function(){throw Error("    at REPL")},0)'));
    expectStop(rig);
    expect(await faultOf(rig)).toBe("Error:     at REPL");
  });

  test("shows stopped, running, a dead sensor and a fault on its LED", async () => {
    const rig = newRig();
    const pattern = () =>
      Array.from({ length: 8 }, () => rig.board.run(125).duty(rig.pins.led)).join("");
    const rotations = (bits: string) => [...bits].map((_, i) => bits.slice(i) + bits.slice(0, i));
    expect(rotations("10000000")).toContain(pattern());
    await underWay(rig, "throw");
    expect(pattern()).toBe("11111111");
    rig.sonar.connected = false;
    rig.board.run(500);
    expect(rotations("11110000")).toContain(pattern());
    rig.bump().run(200);
    expect(rotations("10101010")).toContain(pattern());
  });

  test("does not back away from an open hall", async () => {
    const rig = newRig();
    rig.sonar.mm = Infinity;
    rig.drive().board.run(300);
    expect(rig.wheels).toEqual([70, 70]);
    expect((await rig.status()).words[Slot.FirstReading]).toBe(4000);
  });

  test("heeds a nearer reading at once, and ignores one wild farther one", () => {
    const rig = newRig().drive();
    const nextEcho = () => {
      const count = rig.sonar.echoes.length;
      rig.board.runUntil(() => rig.sonar.echoes.length > count);
      rig.board.run(TICK_MS + 3);
    };
    nextEcho();
    const wheelsAfter = (mm: number) => ((rig.sonar.mm = mm), nextEcho(), rig.wheels[0]);
    expect([150, 3000, 150, 3000, 3000].map(wheelsAfter)).toEqual([-50, -50, -50, -50, 70]);
  });

  test("holds the motors while a sonar is dead, and until it has first answered", async () => {
    const rig = newRig().drive();
    rig.sonar.mm = 800;
    rig.board.run(200);
    rig.sonar.connected = false;
    rig.board.runUntil(() => rig.motorsLow);
    const silentMs = rig.board.ms - rig.sonar.echoes.at(-1)!;
    expect(silentMs).toBeGreaterThan(60 + 250 - TICK_MS);
    expect(silentMs).toBeLessThan(60 + 250 + 2 * TICK_MS);
    expect(await rig.status()).toMatchObject({ held: true, fault: undefined });

    rig.powerCycle().press().board.run(200);
    expect(rig.motorsLow).toBe(true);
    rig.sonar.connected = true;
    rig.board.run(100);
    expect(rig.wheels).toEqual([70, 70]);
  });

  test("answers on its link while a tree retries without limit", async () => {
    const rig = newRig();
    rig.sonar.mm = 100;
    rig.board.run(100);
    await rig.upload(
      "tree main = Sequence { WaitUntil { front > 200 }\n Drive (left <- 20, right <- 20) }",
    );
    rig.press();
    expect(await rig.status()).toMatchObject({ mode: RunMode.Driving, motors: { left: 0 } });
    rig.sonar.mm = 900;
    rig.board.run(200);
    expect(rig.wheels).toEqual([20, 20]);
  });
}
