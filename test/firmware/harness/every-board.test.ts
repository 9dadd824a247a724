import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { virtualPort } from "../../support/board-port.js";
import {
  MicrobitBoard,
  PicoBoard,
  Rp2040Board,
  type BoardOptions,
  type EmulatedBoard,
} from "../../support/boards/index.js";
import { RELEASES } from "../../support/firmware-files.js";
import { describeOnRelease, describeOnRp2040 } from "../../support/suites/firmware-suites.js";
import { serveBoard } from "../../support/serve.js";

interface Subject {
  make(options?: BoardOptions): EmulatedBoard;
  id: string;
  version: RegExp;
  pins: Record<"pwm" | "output" | "button" | "trigger" | "echo" | "analog", string>;
  /** How long a watchdog that is set to 200 ms takes. */
  watchdogMs: number;
}

function testBoard({ make, id, version, pins, watchdogMs }: Subject): void {
  const { pwm, output, button, trigger, echo, analog } = pins;

  /** With its port open, and its banner read. */
  function booted(): EmulatedBoard {
    const board = make().openPort();
    board.evaluate("0");
    board.run(10).read();
    return board;
  }

  test("runs Espruino, and reports what it throws", () => {
    const board = make();
    expect(board.evaluate("process.env.BOARD")).toBe(id);
    expect(board.evaluate("process.version")).toMatch(version);
    expect(() => board.evaluate("nonsense()")).toThrow(/nonsense/);
    expect(board.evaluate("var kept = 3; kept")).toBe(3);
    expect(board.evaluate("kept")).toBe(3);
    expect(() => board.level("Z9")).toThrow(/has no pin Z9/);
  });

  test("repeats exactly, whether or not it takes turns with another board", () => {
    const trace = (board: EmulatedBoard, between: () => void) => {
      const edges: number[] = [];
      board.onEdge(output, () => edges.push(board.ms));
      board.evaluate(`setInterval(function () { ${output}.write(Math.random() < 0.5) }, 3)`);
      for (let i = 0; i < 10; i++) {
        board.run(10);
        between();
      }
      return { edges, cycles: board.busyCycles };
    };
    const alone = trace(make(), () => {});
    const other = make();
    other.evaluate(`require("Storage").write("other", "x"); setInterval(getTime, 1)`);
    expect(alone.edges.length).toBeGreaterThan(5);
    expect(trace(make(), () => other.run(2))).toEqual(alone);
  });

  test("sleeps on its battery, and keeps time", () => {
    const board = make({ usb: false });
    const edges: number[] = [];
    board.onEdge(output, () => edges.push(board.ms));
    board.evaluate(`
      var times = [];
      setInterval(function () { ${output}.toggle(); times.push(getTime()) }, 100)`);
    const before = board.run(100).busyCycles;
    board.run(1000);
    expect(board.busyCycles - before).toBeLessThan(2e6);
    const seconds = board.evaluate<number>("times[8] - times[1]");
    expect(1000 * seconds).toBeCloseTo(edges[8] - edges[1], 0);
  });

  test("shows PWM and pulls, and feeds echoes, buttons and voltages", () => {
    const board = make().setAnalog(analog, 0.25);
    board.attachSonar(trigger, echo, 343);
    board.evaluate(`
      var width, presses = 0;
      analogWrite(${pwm}, 0.7, { freq: 500 });
      pinMode(${button}, "input_pullup");
      pinMode(${echo}, "input_pulldown");
      setWatch(function () { presses++ }, ${button}, { edge: "falling", repeat: true });
      setWatch(function (e) { width = e.time - e.lastTime }, ${echo}, { repeat: true });
      digitalPulse(${trigger}, 1, 0.01)`);
    board.press(button, 50);
    expect(board.duty(pwm)).toBeCloseTo(0.7);
    expect([pwm, output].map((pin) => board.frequency(pin))).toEqual([
      expect.closeTo(500, 0),
      undefined,
    ]);
    expect([pwm, button].map((pin) => board.isOutput(pin))).toEqual([true, false]);
    expect([button, echo].map((pin) => board.pull(pin))).toEqual(["up", "down"]);
    expect(board.measureDuty([pwm, output], 20)).toEqual([expect.closeTo(0.7), 0]);
    expect(board.evaluate(`[presses, width * 1000, analogRead(${analog})]`)).toEqual([
      1,
      expect.closeTo(2, 1),
      expect.closeTo(0.25),
    ]);
  });

  test("calls back to the microsecond, and across a reset", () => {
    const board = booted().write("for (var i = 0; i < 100; i++); E.reboot()\n");
    const start = board.ms;
    const lateness: number[] = [];
    for (let ms = 0.005; ms < 200; ms += 0.2) {
      board.after(ms, () => lateness.push(Math.abs(board.ms - start - ms)));
    }
    board.run(200);
    expect(board.watchdogResets).toBe(1);
    expect(lateness).toHaveLength(1000);
    expect(Math.max(...lateness)).toBeLessThan(0.001);
  });

  test("runs Thumb code from RAM, as it is rewritten", () => {
    const board = make();
    const returning = (value: number) => `[${value}, 0x20, 0x70, 0x47]`;
    board.evaluate(`
      var bytes = new Uint8Array(64);
      var code = E.nativeCall(E.getAddressOf(bytes, true) + 1, "int()")`);
    expect(board.evaluate(`bytes.set(${returning(7)}); code()`)).toBe(7);
    expect(board.evaluate(`bytes.set(${returning(9)}); code()`)).toBe(9);
  });

  test("keeps Storage over a power cycle, and tears a write at a power cut", () => {
    const board = make();
    const read = (name: string) => board.evaluate(`require("Storage").read("${name}")`);
    board.evaluate(`require("Storage").write("whole", "kept")`);
    board.cutPowerAfter(1, 0.5);
    board.write(`require("Storage").write("torn", "x".repeat(900))\n`).run(1000);
    expect(board.powered).toBe(false);
    board.powerCycle();
    expect(read("whole")).toBe("kept");
    expect(read("torn")).toMatch(/^x+[^x]+$/);
    board.evaluate(`require("Storage").eraseAll()`);
    expect(board.flashOperations.at(-1)?.kind).toBe("erase");
    expect(board.evaluate(`require("Storage").list()`)).toEqual([]);
  });

  test("is reset by the watchdog, which drops its pins", () => {
    const board = make();
    board.write(`${output}.set();E.enableWatchdog(0.2,false);while(1);\n`);
    board.runUntil(() => board.level(output));
    expect(board.runUntil(() => !board.level(output))).toBeCloseTo(watchdogMs, -1);
    expect(board.watchdogResets).toBe(1);
    expect(board.evaluate("6 * 7")).toBe(42);
  });

  test("is unplugged and plugged in again with no reset", () => {
    const board = make();
    board.evaluate("var count = 0; setInterval(getTime, 7)");
    for (let i = 1; i <= 12; i++) {
      board.unplug().run(3.7 * (i - 1));
      expect(board.evaluate("++count")).toBe(i);
      expect(board.plugged).toBe(false);
    }
    expect(() => board.write("1\n")).toThrow(/unplugged/);
    expect(board.plugIn().write("print(count * 100)\n").run(150).read()).toContain("1200");
  });

  test("loses its port with the cable, and at a reset unless it has a bridge", async () => {
    const board = booted();
    const waitOn = async (port: ReturnType<typeof virtualPort>) => {
      while (await port.read(100));
      return "open";
    };
    const first = virtualPort(board);
    first.write("E.reboot()\n");
    const afterReset = await waitOn(first).catch(() => "lost");
    expect(board.watchdogResets).toBe(1);
    expect(afterReset).toBe(board.portSurvivesReset ? "open" : "lost");
    const second = virtualPort(board.openPort());
    board.unplug().plugIn();
    await expect(waitOn(second)).rejects.toThrow(/the test port/);
  });

  test("holds output back while the port is stalled", () => {
    const board = booted();
    board.stallPort();
    expect(board.write("print(6*7)\n").run(50).read()).toBe("");
    board.stallPort(false);
    expect(board.run(10).read()).toContain("42");
  });

  test("serves its console on a loopback port", async () => {
    const served = await serveBoard(make());
    const client = connect(Number(new URL(served.url).port), "127.0.0.1");
    client.write("\x10print(6*7)\n");
    let reply = "";
    while (!reply.includes("42")) reply += (await once(client, "data"))[0];
    await served.close();
    expect(reply).toContain("42");
  });
}

function testFaults(make: Subject["make"]): void {
  test.each([
    [
      "an undefined instruction",
      String.raw`E.nativeCall(1, "int()", "\x00\xde\x70\x47")()`,
      /HardFault/,
    ],
    ["a read of nothing", "peek32(0x30000000)", /HardFault: nothing is mapped at 0x30000000/],
    ["a write to flash", "poke32(0x1000, 0)", /HardFault: a write to 0x1000/],
    ["a peripheral with no model", "peek32(0x4002f000)", /no model of anything at 0x4002f000/],
  ])("throws on %s, and leaves other boards sound", (_, source, message) => {
    const [board, other] = [make(), make()];
    expect(() => board.evaluate(source)).toThrow(message);
    expect(() => board.run(1)).toThrow(message);
    expect(other.evaluate("6 * 7")).toBe(42);
  });
}

describeOnRp2040("the emulated RP2040", () =>
  testBoard({
    make: (options) => new Rp2040Board(options),
    id: "ESPR_RP2040_PICO",
    version: /^2v/,
    pins: { pwm: "D3", output: "D4", button: "D6", trigger: "D10", echo: "D11", analog: "D27" },
    watchdogMs: 200,
  }),
);

for (const release of RELEASES) {
  const version = new RegExp(`^${release}`);

  describeOnRelease("pico", release)(`the emulated Espruino Pico, on ${release}`, () => {
    const make = (options?: BoardOptions) => new PicoBoard({ ...options, release });
    testBoard({
      make,
      id: "PICO_R1_3",
      version,
      pins: { pwm: "A6", output: "B10", button: "B3", trigger: "B4", echo: "B14", analog: "A5" },
      // Espruino reckons on 40 kHz, where this chip's oscillator gives 32.
      watchdogMs: 256,
    });
    testFaults(make);
  });

  describeOnRelease("microbit2", release)(`the emulated micro:bit, on ${release}`, () => {
    const make = (options?: BoardOptions) => new MicrobitBoard({ ...options, release });
    testBoard({
      make,
      id: "MICROBIT2",
      version,
      pins: { pwm: "D12", output: "D13", button: "D8", trigger: "D1", echo: "D2", analog: "D0" },
      watchdogMs: 200,
    });
    testFaults(make);
  });
}
