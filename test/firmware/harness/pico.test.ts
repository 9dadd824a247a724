import { expect, test } from "vitest";
import { PicoBoard } from "../../support/boards/index.js";
import type { Release } from "../../support/firmware-files.js";
import { describeOnPico, describeOnRelease } from "../../support/suites/firmware-suites.js";

/** The longest wait between the ticks of a 20 ms interval, while edges come in on a watched pin. */
function longestGap(release: Release, usb: boolean, setUp = ""): number {
  const board = new PicoBoard({ release, usb });
  board.evaluate(`
    setWatch(function () {}, B14, { repeat: true });
    setInterval(function () { B10.toggle() }, 20);
    ${setUp}`);
  if (usb) board.openPort();
  board.run(200);
  const ticks: number[] = [];
  board.onEdge("B10", () => ticks.push(board.ms));
  for (let i = 0; i < 20; i++) board.setInput("B14", i % 2 === 0).run(31);
  return Math.max(...ticks.slice(1).map((ms, i) => ms - ticks[i]));
}

describeOnPico("the model of the Espruino Pico", () => {
  test("misses wake-ups on its battery, after an edge has woken it early", () => {
    const gap = longestGap("2v29", false);
    expect(gap).toBeGreaterThan(40);
    expect(gap).toBeLessThan(220);
  });

  test("misses none on USB", () => {
    expect(longestGap("2v29", true)).toBeLessThan(21);
  });

  test("misses none while a task of the timer module repeats every 2 ms", () => {
    const task = `require("timer").add({ type: "SET", pin: B5, value: 0, time: 2, interval: 2 })`;
    expect(longestGap("2v29", false, task)).toBeLessThan(23);
  });

  test("has a button that goes high", () => {
    const board = new PicoBoard({ usb: false });
    board.evaluate(`
      var seen = [];
      setWatch(function (e) { seen.push(e.state) }, BTN, { edge: "both", repeat: true })`);
    expect(board.pull("C13")).toBe("down");
    expect(board.press("C13", 300, true).evaluate("seen")).toEqual([true, false]);
  });

  test("gives PWM from each timer, and one frequency to the pins that share one", () => {
    const board = new PicoBoard({ usb: false });
    const pins = ["A8", "B13", "B10", "A6", "B8", "A2"];
    for (const pin of pins) {
      board.evaluate(`analogWrite(${pin}, 0.25, { freq: 50 })`);
      expect([board.duty(pin), board.frequency(pin)]).toEqual([
        expect.closeTo(0.25),
        expect.closeTo(50, 1),
      ]);
      board.evaluate(`${pin}.reset()`);
    }
    board.evaluate("analogWrite(A6, 0.5, { freq: 50 }); analogWrite(A7, 0.5, { freq: 2000 })");
    expect(board.frequency("A6")).toBeCloseTo(2000, -1);
  });

  test("makes one operation of a run of words, and only clears bits", () => {
    const board = new PicoBoard({ usb: false });
    const write = (byte: number) =>
      board.evaluate(`require("Flash").write(new Uint8Array(64).fill(${byte}), 0x08008000)`);
    write(0x3c);
    expect(board.flashOperations).toEqual([{ kind: "program", offset: 0x8000, length: 64 }]);
    write(0x0f);
    expect(board.evaluate("peek8(0x08008000)")).toBe(0x0c);
  });

  test("keeps its calendar over a reset, and says what the reset was", () => {
    const board = new PicoBoard();
    const causes = () => board.evaluate<number>("peek32(0x40023874) >>> 28");
    board.evaluate("setTime(1700000000)");
    const set = board.ms;
    expect(causes()).toBe(0);
    board.write("E.reboot()\n").run(10);
    expect(causes()).toBe(1);
    expect(board.evaluate("getTime() - 1700000000")).toBeCloseTo((board.ms - set) / 1000, 1);
  });
});

describeOnRelease("pico", "2v25")("the model of the Espruino Pico, on 2v25", () => {
  test("misses no wake-up on its battery", () => {
    expect(longestGap("2v25", false)).toBeLessThan(21);
  });
});
