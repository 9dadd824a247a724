import { expect, test } from "vitest";
import { Rp2040Board } from "../../support/boards/index.js";
import { readRp2040Firmware, unpackUf2 } from "../../support/firmware-files.js";
import { describeOnRp2040 } from "../../support/suites/firmware-suites.js";

describeOnRp2040("the model of the RP2040", () => {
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

  test("reads every analogue pin, and has random numbers", () => {
    const board = new Rp2040Board();
    const pins = ["D26", "D27", "D28", "D29"];
    pins.forEach((pin, i) => board.setAnalog(pin, (i + 1) / 5));
    expect(board.evaluate(`[${pins}].map(function (pin) { return analogRead(pin) })`)).toEqual(
      pins.map((_, i) => expect.closeTo((i + 1) / 5, 3)),
    );
    expect(board.evaluate("Math.random() !== Math.random()")).toBe(true);
  });

  test("sleeps while the port is closed", () => {
    const board = new Rp2040Board();
    board.evaluate("setInterval(function () {}, 100)");
    const before = board.busyCycles;
    board.run(1000);
    expect((board.busyCycles - before) / 125e6).toBeLessThan(0.02);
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
});
