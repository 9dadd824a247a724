import { expect, test } from "vitest";
import { MicrobitBoard } from "../../support/boards/index.js";
import { RELEASES } from "../../support/firmware-files.js";
import { describeOnMicrobit, describeOnRelease } from "../../support/suites/firmware-suites.js";
import { CYCLES_PER_POLL, cyclesToFlag } from "./time-to-flag.js";

const register = (offset: number) => 0x40007000 + offset;
const [START, SAMPLE, STOP, CALIBRATE] = [0x0, 0x4, 0x8, 0xc].map(register);
const EVENTS = ["STARTED", "END", "DONE", "RESULTDONE", "CALIBRATEDONE", "STOPPED"];
const [FIRST_EVENT, END, STATUS, ENABLE] = [0x100, 0x104, 0x400, 0x500].map(register);
const [PSELP, CONFIG, LIMIT] = [0x510, 0x518, 0x51c].map(register);
const [RESOLUTION, OVERSAMPLE, SAMPLERATE] = [0x5f0, 0x5f4, 0x5f8].map(register);
const [PTR, MAXCNT, AMOUNT] = [0x62c, 0x630, 0x634].map(register);
const CHANNEL_SIZE = 0x10;
/** A gain of a quarter, against a quarter of the supply. */
const WHOLE_SUPPLY = 0x1200;
const CYCLES_PER_US = 64;

const poke = (address: number, value: number | string = 1) => `poke32(${address}, ${value});`;
const connect = (channel: number, input: number, tacq = 0) =>
  poke(PSELP + CHANNEL_SIZE * channel, input) +
  poke(CONFIG + CHANNEL_SIZE * channel, WHOLE_SUPPLY | (tacq << 16));
/** A SAMPLE task then takes 336 us, which is long enough for JavaScript to see into. */
const SLOWEST = `for (var i = 0; i < 8; i++)
  poke32(${PSELP} + ${CHANNEL_SIZE} * i, [1, 0, ${WHOLE_SUPPLY | (5 << 16)}]);`;

/** Enabled, with room for one result, and 256 on input 1, which channel 0 has, and 768 on input 2. */
function enabled(): MicrobitBoard {
  const board = new MicrobitBoard().setAnalog("D0", 0.25).setAnalog("D1", 0.75);
  board.evaluate(`
    var results = new Int16Array(32).fill(-1), address = E.getAddressOf(results, true);
    ${poke(ENABLE) + connect(0, 1) + poke(PTR, "address") + poke(MAXCNT)}`);
  return board;
}

/** Runs `source`, and takes the events that follow, the start of the buffer, and AMOUNT. */
function outcome(board: MicrobitBoard, source: string) {
  board.evaluate(poke(FIRST_EVENT, "new Uint8Array(6)") + source);
  const [raised, results, amount] = board.evaluate<[number[], number[], number]>(
    `[peek32(${FIRST_EVENT}, 6), [results[0], results[1], results[2]], peek32(${AMOUNT})]`,
  );
  return { events: EVENTS.filter((_, i) => raised[i]).join(" "), results, amount };
}

function expectSampleToTake(board: MicrobitBoard, us: number): void {
  const taken = cyclesToFlag(board, { address: SAMPLE, value: 1 }, { address: END, mask: 1 });
  expect(Math.abs(taken - us * CYCLES_PER_US)).toBeLessThanOrEqual(CYCLES_PER_POLL);
}

describeOnMicrobit("the model of the nRF52's SAADC", () => {
  const UNTOUCHED = { results: [-1, -1, -1], amount: 0 };

  test("ignores its tasks while disabled", () => {
    const tasks = poke(ENABLE, 0) + poke(START) + poke(SAMPLE) + poke(STOP);
    expect(outcome(enabled(), tasks)).toEqual({ events: "", ...UNTOUCHED });
  });

  test("stores nothing before START, nor after being disabled since", () => {
    const board = enabled();
    expect(outcome(board, poke(SAMPLE))).toEqual({ events: "DONE RESULTDONE", ...UNTOUCHED });
    board.evaluate(poke(START) + poke(ENABLE, 0) + poke(ENABLE));
    expect(outcome(board, poke(SAMPLE))).toEqual({ events: "DONE RESULTDONE", ...UNTOUCHED });
  });

  test("fills the buffer that START latched, and no more", () => {
    const board = enabled();
    const start = poke(MAXCNT, 2) + poke(START) + poke(PTR, "address + 4") + poke(MAXCNT, 1);
    expect([start, poke(SAMPLE), poke(SAMPLE), poke(SAMPLE)].map((s) => outcome(board, s))).toEqual(
      [
        { events: "STARTED", ...UNTOUCHED },
        { events: "DONE RESULTDONE", results: [256, -1, -1], amount: 0 },
        { events: "END DONE RESULTDONE", results: [256, 256, -1], amount: 2 },
        { events: "DONE RESULTDONE", results: [256, 256, -1], amount: 2 },
      ],
    );
    expect(outcome(board, poke(RESOLUTION, 2) + poke(START) + poke(SAMPLE))).toMatchObject({
      results: [256, 256, 1024],
      amount: 1,
    });
  });

  test("scans the channels that have an input, in order", () => {
    const board = enabled();
    board.evaluate(poke(PSELP, 0) + poke(MAXCNT, 2) + poke(START));
    expect(outcome(board, poke(SAMPLE))).toEqual({ events: "", ...UNTOUCHED });
    expect(outcome(board, connect(7, 1) + connect(3, 2) + poke(SAMPLE))).toEqual({
      events: "END DONE RESULTDONE",
      results: [768, 256, -1],
      amount: 2,
    });
  });

  test("takes TACQ and 2 us for each channel", () => {
    const board = enabled();
    [3, 5, 10, 15, 20, 40].forEach((us, tacq) => {
      board.evaluate(connect(0, 1, tacq) + poke(END, 0) + poke(START));
      expectSampleToTake(board, us + 2);
    });
    board.evaluate(connect(1, 2) + poke(MAXCNT, 2) + poke(END, 0) + poke(START));
    expectSampleToTake(board, 42 + 5);
  });

  test("is busy only while it samples", () => {
    const board = enabled();
    expect(board.evaluate(`${SLOWEST + poke(SAMPLE)} peek32(${STATUS})`)).toBe(1);
    expect(board.evaluate(`peek32(${STATUS})`)).toBe(0);
  });

  test("drops the sample at STOP, and ends a buffer that is not full", () => {
    const board = enabled();
    board.evaluate(connect(0, 1, 5) + poke(MAXCNT, 3) + poke(START) + poke(SAMPLE));
    const kept = { results: [256, -1, -1], amount: 1 };
    expect(outcome(board, poke(SAMPLE, "[1, 1]"))).toEqual({ events: "END STOPPED", ...kept });
    expect(outcome(board, poke(STOP))).toEqual({ events: "STOPPED", ...kept });
  });

  test.each([
    ["0x1000 is not all in RAM", poke(PTR, 0x1000) + poke(START)],
    ["0x2001fffe is not all in RAM", poke(PTR, 0x2001fffe) + poke(MAXCNT, 2) + poke(START)],
    ["odd address", poke(PTR, "address + 1") + poke(START)],
    ["no length", poke(MAXCNT, 0) + poke(START)],
    ["calibration", poke(CALIBRATE)],
    ["during a sample", SLOWEST + poke(SAMPLE) + poke(SAMPLE)],
    ["oversampling", poke(OVERSAMPLE) + poke(SAMPLE)],
    ["timer", poke(SAMPLERATE, 0x1050) + poke(SAMPLE)],
    ["differential mode", poke(CONFIG, 1 << 20) + poke(SAMPLE)],
    ["resistor ladder", poke(CONFIG, 1) + poke(SAMPLE)],
    ["limits", poke(LIMIT, 0) + poke(SAMPLE)],
    ["input 10", poke(PSELP, 10) + poke(SAMPLE)],
    ["TACQ of 6", connect(0, 1, 6) + poke(SAMPLE)],
  ])("throws %j", (message, source) => {
    expect(() => enabled().evaluate(source)).toThrow(message);
  });
});

for (const release of RELEASES) {
  describeOnRelease("microbit2", release)(`Espruino ${release} on the nRF52's SAADC`, () => {
    test("reads every analogue pin", () => {
      const board = new MicrobitBoard({ release });
      board.setAnalog("D0", 0.1).setAnalog("D1", 0.5).setAnalog("D2", 1).setAnalog("H4", 0.01);
      // The microphone is read with a gain of 4, against 0.6 V.
      const expected = [0.1, 0.5, 1, (0.01 * 3.3 * 4) / 0.6];
      expect(
        board.evaluate("[D0, D1, D2, H4].map(function (pin) { return analogRead(pin) })"),
      ).toEqual(expected.map((share) => expect.closeTo(share, 3)));
    });

    test("sets it up for 5 us and 14 bits, and leaves it disabled and disconnected", () => {
      const board = new MicrobitBoard({ release });
      const left = `[${ENABLE}, ${PSELP}, ${RESOLUTION}].map(function (at) { return peek32(at) })`;
      expect(board.evaluate(`analogRead(D0); ${left}`)).toEqual([0, 0, 3]);
      board.evaluate(`
        var results = new Int16Array(32);
        ${poke(ENABLE) + poke(PSELP) + poke(PTR, "E.getAddressOf(results, true)") + poke(START)}`);
      expectSampleToTake(board, 5);
    });

    test("measures its supply, and has random numbers", () => {
      const board = new MicrobitBoard({ release });
      expect(board.evaluate("E.getAnalogVRef()")).toBeCloseTo(3.3);
      expect(board.evaluate("Math.random() !== Math.random()")).toBe(true);
    });
  });
}
