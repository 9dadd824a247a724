import { expect, test } from "vitest";
import { MicrobitBoard, type MicrobitOptions } from "../../support/boards/index.js";
import { RELEASES } from "../../support/firmware-files.js";
import { describeOnRelease } from "../../support/suites/firmware-suites.js";

const BYTE_MS = 10_000 / 9600;

for (const release of RELEASES) {
  /** With its port open, and its banner read. */
  const booted = (options?: MicrobitOptions) => {
    const board = new MicrobitBoard({ ...options, release }).openPort();
    board.evaluate("0");
    board.run(10).read();
    return board;
  };

  describeOnRelease("microbit2", release)(`the model of the micro:bit, on ${release}`, () => {
    test("leaves its pins floating for about four seconds at power-up", () => {
      const board = booted();
      board.evaluate(`require("Storage").write(".bootcde", "D12.reset()")`);
      const ms = board.powerCycle().runUntil(() => board.isOutput("D12"), 5000, 10);
      expect(ms / 1000).toBeCloseTo(4, 0);
    });

    test("paces its line at 9600 baud, in both directions", () => {
      const board = booted();
      const line = `\x10${" ".repeat(300)}D12.set();print("x".repeat(480))\n`;
      board.write(line);
      expect(board.runUntil(() => board.level("D12"))).toBeCloseTo(line.length * BYTE_MS, -1);
      const arrivals: number[] = [];
      board.onData = () => arrivals.push(board.ms);
      board.run(600);
      expect((arrivals[479] - arrivals[0]) / 479).toBeCloseTo(BYTE_MS, 1);
      expect([board.baud, board.bytesLost]).toEqual([9600, 0]);
    });

    test("loses all but six of the bytes that come during an erase of 85 ms", () => {
      const board = booted();
      const before = board.flashOperations.length;
      board.write(`\x10require("Flash").erasePage(0x6d000)\n${" ".repeat(200)}`).run(400);
      expect(board.flashOperations.slice(before)).toEqual([
        { kind: "erase", offset: 0x6d000, length: 4096 },
      ]);
      expect(Math.abs(board.bytesLost - (85 / BYTE_MS - 6))).toBeLessThan(1.5);
    });

    test.each([
      ["reset()", 1],
      ["reset()\nE.enableWatchdog(2)", 0],
    ])("with a watchdog that is kicked for it, %j is followed by %i resets", (lines, resets) => {
      const board = booted();
      board.evaluate("E.enableWatchdog(2)");
      expect(board.run(3000).watchdogResets).toBe(0);
      expect(board.write(`${lines}\n`).run(3000).watchdogResets).toBe(resets);
    });

    test("keeps its watchdog running through a reset by software", () => {
      const board = booted().write("E.enableWatchdog(2);E.reboot()\n");
      expect(board.run(1000).watchdogResets).toBe(1);
      expect(board.run(1500).watchdogResets).toBe(2);
      expect(board.evaluate("6 * 7")).toBe(42);
    });

    const servos = "[D12, D13].forEach(function (pin) { analogWrite(pin, 0.075, { freq: 50 }) })";

    test("retunes a whole PWM unit for one of its pins", () => {
      const board = booted();
      board.evaluate(servos);
      expect([board.duty("D13"), board.frequency("D13")]).toEqual([expect.closeTo(0.075, 3), 50]);
      board.evaluate("analogWrite(D12, 0)");
      expect([board.duty("D13"), board.frequency("D13")]).toEqual([0, 1000]);
      // The stopped pin's count was made for 1 kHz, and at 50 Hz it is a pulse of 4 ms.
      board.evaluate("analogWrite(D13, 0.075, { freq: 50 })");
      expect(board.measureDuty(["D12", "D13"], 100)).toEqual([
        expect.closeTo(0.2, 3),
        expect.closeTo(0.075, 3),
      ]);
    });

    test("disables a whole PWM unit for one of its pins, and no other unit", () => {
      const board = booted();
      board.evaluate(`${servos}; analogWrite(D14, 0.5); digitalWrite(D12, 0)`);
      const frequencies = ["D12", "D13", "D14"].map((pin) => board.frequency(pin));
      expect(frequencies).toEqual([undefined, undefined, 1000]);
      expect(board.measureDuty(["D13"], 40)).toEqual([0]);
    });

    test("has a port 1, which Espruino writes to but does not configure", () => {
      const board = booted();
      board.evaluate("D16.set(); analogWrite(D10, 0.5)");
      expect([board.isOutput("D16"), board.frequency("D10")]).toEqual([false, undefined]);
      const P1_PIN_CNF_2 = 0x50000a08;
      board.evaluate(`poke32(${P1_PIN_CNF_2}, 1)`);
      expect(board.level("D16")).toBe(true);
    });

    test("has buttons that go low, which Espruino reads as true", () => {
      const board = booted();
      expect(board.setInput("D5", false).evaluate("[BTN1.read(), BTN2.read()]")).toEqual([
        true,
        false,
      ]);
    });

    test("can be left with a Pixl's stack, which its saved flash does not inherit", () => {
      const stackFree = (board: MicrobitBoard) =>
        board.evaluate<number>("process.memory().stackFree");
      const [full, small] = [booted(), booted({ stackBytes: 7700 })];
      const smaller = booted({ stackBytes: 6700 });
      expect(stackFree(small)).toBeLessThan(7700);
      expect(stackFree(small) - stackFree(smaller)).toBe(1000);
      expect(stackFree(booted({ flash: small.saveFlash() }))).toBe(stackFree(full));
      expect(() => booted({ stackBytes: 100_000 })).toThrow(/stackBytes must be from 1 to/);
    });
  });
}
