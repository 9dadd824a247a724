import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { readRp2040Firmware, unpackUf2 } from "../support/firmware-files.js";
import { describeOnRp2040 } from "../support/firmware-suites.js";
import { Rp2040Board } from "../support/boards/index.js";
import { serveBoard, type Served } from "../support/serve.js";

async function askOverTcp(served: Served) {
  const client = connect(Number(new URL(served.url).port), "127.0.0.1");
  client.write("\x10print(6*7)\n");
  let reply = "";
  while (!reply.includes("42")) reply += (await once(client, "data"))[0];
  await served.close();
  return reply;
}

describeOnRp2040("the emulated RP2040", () => {
  test("runs Espruino, and reports what it throws", () => {
    const board = new Rp2040Board();
    expect(board.evaluate("process.env.BOARD")).toBe("ESPR_RP2040_PICO");
    expect(() => board.evaluate("nonsense()")).toThrow(/nonsense/);
    expect(board.evaluate("var kept = 3; kept")).toBe(3);
    expect(board.evaluate("kept")).toBe(3);
  });

  test("counts the same cycles, and leaves the same memory, as rp2040js's own core", () => {
    const [fast, plain] = [false, true].map((plainCore) => {
      const board = new Rp2040Board({ plainCore });
      board.attachSonar("D10", "D11", 700);
      const value = board.evaluate(`
        var seen = [];
        analogWrite(D2, 0.3);
        setWatch(function (e) { seen.push(Math.sin(e.time) / 7) }, D11, { repeat: true });
        setInterval(function () { digitalPulse(D10, 1, 0.01) }, 20);
        require("Storage").write("file", "text");
        [E.CRC32("abc"), -7 >> 1, 1e9 * 3 % 11, JSON.parse("[1.5]"), "b,a".split(",").sort()]`);
      board.run(100);
      return { value, ms: board.ms, cycles: board.busyCycles, ram: Buffer.from(board.mcu.sram) };
    });
    expect({ ...fast, ram: fast.ram.equals(plain.ram) }).toEqual({ ...plain, ram: true });
  });

  test("boots from a UF2 file too", () => {
    const image = readRp2040Firmware();
    const blocks = Array.from({ length: Math.ceil(image.length / 256) }, (_, i) => {
      const block = Buffer.alloc(512);
      block.set(
        new Uint8Array(Uint32Array.of(0x0a324655, 0x9e5d5157, 0, 0x10000000 + 256 * i, 256).buffer),
      );
      block.set(image.subarray(256 * i, 256 * (i + 1)), 32);
      return block;
    });
    expect(new Rp2040Board({ flash: unpackUf2(Buffer.concat(blocks)) }).evaluate("6 * 7")).toBe(42);
  });

  test("sleeps while the port is closed", () => {
    const board = new Rp2040Board();
    board.evaluate("setInterval(function () {}, 100)");
    const before = board.busyCycles;
    board.run(1000);
    expect((board.busyCycles - before) / 125e6).toBeLessThan(0.02);
  });

  test("shows PWM, and feeds echoes, buttons and voltages", () => {
    const board = new Rp2040Board().setAnalog("D27", 0.25);
    board.attachSonar("D10", "D11", 343);
    board.evaluate(`
      var width, presses = 0;
      analogWrite(D3, 0.7);
      pinMode(D6, "input_pullup");
      setWatch(function () { presses++ }, D6, { edge: "falling", repeat: true });
      setWatch(function (e) { width = e.time - e.lastTime }, D11, { repeat: true });
      digitalPulse(D10, 1, 0.01)`);
    board.press("D6");
    expect(board.duty("D3")).toBeCloseTo(0.7);
    expect(board.measureDuty(["D3", "D2"], 20)).toEqual([expect.closeTo(0.7), 0]);
    expect(board.evaluate("[presses, width * 1000, analogRead(D27)]")).toEqual([
      1,
      expect.closeTo(2),
      expect.closeTo(0.25),
    ]);
  });

  test("keeps Storage over a power cycle, and tears a write at a power cut", () => {
    const board = new Rp2040Board();
    const read = (name: string) => board.evaluate(`require("Storage").read("${name}")`);
    board.evaluate(`require("Storage").write("whole", "kept")`);
    board.cutPowerAfter(2, 0.5);
    board.write(`require("Storage").write("torn", "x".repeat(900))\n`).run(1000);
    expect(board.powered).toBe(false);
    board.powerCycle();
    expect(read("whole")).toBe("kept");
    expect(read("torn")).not.toBe("x".repeat(900));
  });

  test("is reset by the watchdog, which drops its pins", () => {
    const board = new Rp2040Board();
    board.write("D2.set();E.enableWatchdog(0.2,false);while(1);\n");
    board.runUntil(() => board.level("D2"));
    expect(board.runUntil(() => !board.level("D2"))).toBeCloseTo(200, -1);
    expect(board.watchdogResets).toBe(1);
  });

  test("holds output back while the port is stalled", () => {
    const board = new Rp2040Board().openPort();
    board.stallPort();
    expect(board.write("print(6*7)\n").run(50).read()).toBe("");
    board.stallPort(false);
    expect(board.run(10).read()).toContain("42");
  });

  test("blocks in a long print to a stalled port, until the port is closed", () => {
    const board = new Rp2040Board().openPort();
    board.stallPort();
    board.write(`print("x".repeat(2000));D2.set()\n`).run(200);
    expect(board.level("D2")).toBe(false);
    expect(board.closePort().run(200).level("D2")).toBe(true);
  });

  test("throws on an instruction that a Cortex-M0+ lacks", () => {
    const udiv = String.raw`"\xb0\xfb\xf0\xf0\x70\x47"`;
    expect(() => new Rp2040Board().evaluate(`E.nativeCall(1, "int()", ${udiv})()`)).toThrow(
      /not implemented/,
    );
  });

  test("serves its console on a loopback port", async () => {
    expect(await askOverTcp(await serveBoard(new Rp2040Board()))).toContain("42");
  });
});
