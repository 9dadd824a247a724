import { expect, test } from "vitest";
import { describeFault } from "../../src/device/status.js";
import { RunMode } from "../../src/runtime/protocol.js";
import { driveAt, TICK_MS, type Rig } from "./rig.js";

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
export function expectStop(rig: Rig, withinMs = 2 * TICK_MS): void {
  expect(rig.board.runUntil(() => isSafe(rig), withinMs)).toBeLessThanOrEqual(withinMs);
  rig.bump(false);
  for (let ms = 0; ms < 500; ms += TICK_MS)
    expect(isSafe((rig.board.run(TICK_MS), rig))).toBe(true);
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
      expectStop(rig, rig.kind.watchdogMs + 2 * TICK_MS);
      expect(rig.board.watchdogResets).toBe(1);
      expect(await faultOf(rig)).toMatch(/reset without a clean stop: by the watchdog/);
    },
  );

  test.each(["reset()", "load()"])(
    "stops on %s, halting its leaves, with no reset after",
    async (command) => {
      const rig = await underWay(newRig());
      rig.type(`\x10${command}\n`);
      expectStop(rig);
      rig.board.closePort().run(2 * rig.kind.watchdogMs);
      expect(rig.board.watchdogResets).toBe(0);
      expect(isSafe(rig)).toBe(true);
    },
  );

  test("stops on a request, and halts the running leaf once", async () => {
    const rig = await underWay(newRig());
    await rig.talk(async (client) => {
      const stopping = client.stop();
      const asked = rig.board.ms;
      let safeAt = Infinity;
      for (let ms = 1; ms <= 2 * TICK_MS; ms++) {
        rig.board.after(ms, () => isSafe(rig) && (safeAt = Math.min(safeAt, rig.board.ms)));
      }
      await stopping;
      rig.board.run(2 * TICK_MS);
      expect(safeAt - asked).toBeLessThanOrEqual(2 * TICK_MS);
    });
    expectStop(rig, 0);
    expect(rig.board.evaluate("log")).toEqual(["halted"]);
    expect(await faultOf(rig.powerCycle())).toBeUndefined();
  });

  test("stops on its button", async () => {
    const rig = await underWay(newRig());
    rig.board.setInput(rig.pins.button, false);
    expectStop(rig);
  });

  test("is stopped for every flash write, and goes on afterwards", async () => {
    const rig = newRig();
    const operations = rig.board.flashOperations as unknown[];
    const safeAtEach: boolean[] = [];
    operations.push = (operation) => (
      safeAtEach.push(isSafe(rig)),
      Array.prototype.push.call(operations, operation)
    );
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
    const seen: string[] = [];
    for (let ms = 0; ms < 1000; ms++) rig.board.after(ms, () => seen.push(rig.wheels.join()));
    await rig.upload(
      "tree main = Sequence { Wait (ms <- 40)\n Drive (left <- -30, right <- -30) }",
      { save: false },
    );
    rig.board.run(100);
    expect([...new Set(seen)].filter((wheels) => !/^(0,[^0]|[^0].*,0)/.test(wheels))).toEqual([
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
    rig.type("\x10reset()\n").run(50);
    rig.type("\x10analogWrite(D2,0.7);analogWrite(D5,0.7);digitalWrite(D8,1)\n").run(10);
    expect(rig.wheels).toEqual([70, -70]);
    rig.type("\x10load()\n");
    rig.board.runUntil(() => rig.motorsLow, 2 * TICK_MS);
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
    rig.board.openPort().run(20).read();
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
    expect((await rig.status()).readings[0]).toBe(4000);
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
