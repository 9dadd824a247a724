import { expect, test } from "vitest";
import { describeOnEach } from "../../support/board-kinds.js";
import { busPinsOn, i2cBenches, KINDS_OF_BUS, usesOwnBus } from "../../support/i2c-chips/bench.js";
import { MaqueenChip } from "../../support/i2c-chips/maqueen.js";

const DISPLAY = 0x3c;
const BYTES = 150;
/** The button's interrupt comes this long after the press. */
const STEADY_MS = 16;
/** A stop that finds the bus in use is through within this. */
const RETRY_MS = 13;

describeOnEach(KINDS_OF_BUS.filter(usesOwnBus), "an interrupt that stops wheels on I2C", (kind) => {
  const { scl, sda } = busPinsOn(kind);
  const motor = { driver: "maqueen", scl, sda } as const;
  const motors = { left: motor, right: motor };
  const benchWith = i2cBenches(kind, { motors }, "Drive (left <- 50, right <- 80)");

  function booted() {
    const bench = benchWith(() => new MaqueenChip());
    const { rig, board, chip } = bench;
    rig.boot();
    return {
      ...bench,
      isStill: () => chip.duties.every((duty) => duty === 0),
      drive(): void {
        rig.press();
        board.runUntil(() => chip.duties.every(Boolean), 1000);
        board.run(60);
      },
    };
  }

  test("breaks in on Espruino's own bus, whose remaining bits then call no chip", () => {
    const { rig, board, chip, chips, drive, isStill } = booted();
    const called = new Set<number>();
    const display = { written: [], answer: [] };
    const find = chips.set(DISPLAY, display).get.bind(chips);
    chips.get = (address) => (called.add(address), find(address));
    rig
      .type(`b=new I2C();b.setup({scl:${scl},sda:${sda}});d=new Uint8Array(${BYTES});0\n`)
      .run(100);
    for (let round = 0; round < 4; round++) {
      drive();
      display.written.length = 0;
      rig.type(`b.writeTo(${DISPLAY},d)\n`).runUntil(() => display.written.length, 200, 0.1);
      board.run(0.013 * round).setInput(rig.pins.button, false);
      board.runUntil(isStill, STEADY_MS + RETRY_MS, 0.5);
      expect(display.written.length).toBeLessThan(BYTES);
      board.setInput(rig.pins.button, undefined).run(150);
      expect(chip.wheels).toEqual([0, 0]);
    }
    expect(called).toEqual(new Set([DISPLAY, chip.address]));
  });

  test("does not undo a fall of the clock that Espruino is half way through", () => {
    const { rig, board, drive, isStill } = booted();
    drive();
    // Espruino sets the level first, and then makes the pin an output.
    const level = `pinMode(${scl},"input_pullup");digitalWrite(${scl},0);print("half"+"way");`;
    const wait = "for(t=getTime()+0.06;getTime()<t;);";
    rig.type(`${level}${wait}pinMode(${scl},"output");print("fal"+"len");${wait}\n`);
    let printed = "";
    const untilPrinted = (word) =>
      board.runUntil(() => (printed += board.read()).includes(word), 400, 0.5);
    untilPrinted("halfway");
    board.setInput(rig.pins.button, false).runUntil(isStill, STEADY_MS + RETRY_MS, 0.5);
    untilPrinted("fallen");
    expect(board.level(scl)).toBe(false);
  });

  test("spoils no message of the tick's, and its stop follows at once", () => {
    const { rig, board, chip, bus, drive, isStill } = booted();
    for (let lateMs = -1; lateMs < 1.6; lateMs += 0.35) {
      drive();
      board.runUntil(() => chip.history.splice(0).length, 30, 0.1);
      board.run(5);
      let beganMs = 0;
      bus.onClock = () => (beganMs ||= board.ms);
      board.runUntil(() => beganMs, 30, 0.05);
      board.run(20 - STEADY_MS + lateMs).setInput(rig.pins.button, false);
      board.runUntil(isStill, STEADY_MS + RETRY_MS, 0.5);
      chip.history.length = 0;
      board.setInput(rig.pins.button, undefined).run(120);
      expect(chip.history.flat().filter(Boolean)).toEqual([]);
    }
    expect(chip.nonsense).toEqual([]);
  });
});
