import { expect, test } from "vitest";
import { PicoBoard } from "../../support/boards/index.js";
import { RELEASES } from "../../support/firmware-files.js";
import { describeOnPico, describeOnRelease } from "../../support/suites/firmware-suites.js";
import { CYCLES_PER_POLL, cyclesToFlag } from "./time-to-flag.js";

const [SR, CR1, CR2, SMPR1, SMPR2, SQR3, DR, CCR] = [
  0x00, 0x04, 0x08, 0x0c, 0x10, 0x34, 0x4c, 0x304,
].map((offset) => 0x40012000 + offset);
const [CFGR, APB2RSTR, APB2ENR] = [0x40023808, 0x40023824, 0x40023844];
const [EOC, STRT] = [1 << 1, 1 << 4];
const [ADON, ALIGN, SWSTART] = [1 << 0, 1 << 11, 1 << 30];
const ADC_ON_APB2 = 1 << 8;

const set = (address: number, bits: number) => `poke32(${address}, peek32(${address}) | ${bits});`;
const clear = (address: number, bits: number) =>
  `poke32(${address}, peek32(${address}) & ~${bits});`;
const START = set(CR2, SWSTART);
const RESET = set(APB2RSTR, ADC_ON_APB2) + clear(APB2RSTR, ADC_ON_APB2);
/** A conversion then takes 750 us, which is long enough for JavaScript to see into. */
const SLOWEST = set(CFGR, 7 << 13) + set(CCR, 3 << 16) + set(SMPR2, 0x3fffffff);

/** Clocked, on, and otherwise as after a reset, with 0x400 on channel 0 and 0xbff on channel 1. */
function switchedOn(): PicoBoard {
  const board = new PicoBoard({ usb: false }).setAnalog("A0", 0.25).setAnalog("A1", 0.75);
  board.evaluate(set(APB2ENR, ADC_ON_APB2) + RESET + set(CR2, ADON));
  return board;
}

const statusAndData = (board: PicoBoard) => board.run(2).evaluate(`[peek32(${SR}), peek32(${DR})]`);

function expectConversionToTake(board: PicoBoard, cycles: number): void {
  const value = board.evaluate<number>(`peek32(${CR2})`) | SWSTART;
  const taken = cyclesToFlag(board, { address: CR2, value }, { address: SR, mask: EOC });
  expect(Math.abs(taken - cycles)).toBeLessThanOrEqual(CYCLES_PER_POLL);
}

describeOnPico("the model of the STM32's ADC", () => {
  test("neither takes writes nor gives reads without its clock", () => {
    const board = switchedOn();
    board.evaluate(`${clear(APB2ENR, ADC_ON_APB2)} poke32(${CR2}, ${ADON | ALIGN | SWSTART})`);
    expect(board.evaluate(`peek32(${CR2})`)).toBe(0);
    expect(board.evaluate(`${set(APB2ENR, ADC_ON_APB2)} peek32(${CR2})`)).toBe(ADON);
    expect(statusAndData(board)).toEqual([0, 0]);
  });

  test("suspends a conversion while its clock is off", () => {
    const board = switchedOn();
    board.evaluate(SLOWEST + START + clear(APB2ENR, ADC_ON_APB2));
    expect(board.run(2).evaluate(`${set(APB2ENR, ADC_ON_APB2)} peek32(${SR})`)).toBe(STRT);
    expect(statusAndData(board)).toEqual([STRT | EOC, 0x400]);
  });

  test("starts only if ADON was already set", () => {
    const board = switchedOn();
    board.evaluate(`poke32(${CR2}, ${SWSTART}); poke32(${CR2}, ${ADON | SWSTART})`);
    expect(statusAndData(board)).toEqual([0, 0]);
    expect(board.evaluate(`${START} peek32(${CR2})`)).toBe(ADON);
    expect(statusAndData(board)).toEqual([STRT | EOC, 0x400]);
  });

  test.each([
    ["ADON is cleared", clear(CR2, ADON), STRT],
    ["RCC resets it", RESET, 0],
  ])("drops a conversion when %s", (_, source, status) => {
    const board = switchedOn();
    board.evaluate(SLOWEST + START + source);
    expect(statusAndData(board)).toEqual([status, 0]);
  });

  test.each([
    ["as after a reset", "", (3 + 12) * 8],
    ["of 6 bits", set(CR1, 3 << 24), (3 + 6) * 8],
    ["by SMPR2", set(SQR3, 9) + set(SMPR2, (3 << 27) | 7), (56 + 12) * 8],
    ["by SMPR1", set(SQR3, 17) + set(SMPR1, 6 << 21), (144 + 12) * 8],
    ["by the prescaler", set(CCR, 2 << 16), (3 + 12) * 24],
    ["by APB2", SLOWEST, (480 + 12) * 128],
  ])("times a conversion %s", (_, setUp, cycles) => {
    const board = switchedOn();
    board.evaluate(setUp);
    expectConversionToTake(board, cycles);
  });

  test("clears EOC when DR is read, and either flag when 0 is written to it", () => {
    const board = switchedOn();
    const statusAfter = (source: string) => board.evaluate(`${source}; peek32(${SR})`);
    expect(statusAfter(`poke32(${SR}, ${STRT | EOC})`)).toBe(0);
    expect(statusAfter(START)).toBe(STRT | EOC);
    expect(statusAfter(`peek32(${DR})`)).toBe(STRT);
    expect(statusAfter(`${START} poke32(${SR}, ~${EOC})`)).toBe(STRT);
    expect(statusAfter(`${START} poke32(${SR}, ~${STRT})`)).toBe(EOC);
  });

  test("keeps the old result, and its EOC, until the new one is done", () => {
    const board = switchedOn();
    board.evaluate(SLOWEST + START);
    const meanwhile = `${set(SQR3, 1)} ${START} [peek32(${SR}), peek32(${DR})]`;
    expect(board.run(2).evaluate(meanwhile)).toEqual([STRT | EOC, 0x400]);
    expect(statusAndData(board)).toEqual([STRT | EOC, 0xbff]);
  });

  test("starts again when the channel is changed during a conversion", () => {
    const board = switchedOn();
    board.evaluate(SLOWEST + START + set(SQR3, 1));
    expect(statusAndData(board)).toEqual([STRT | EOC, 0xbff]);
  });

  test("obeys resolution and alignment", () => {
    const board = switchedOn().setAnalog("A0", 1);
    const results = (alignment: number) =>
      board.evaluate(`[0, 1, 2, 3].map(function (resolution) {
        poke32(${CR1}, resolution << 24);
        poke32(${CR2}, ${ADON | SWSTART | alignment});
        return peek32(${DR});
      })`);
    expect(results(0)).toEqual([0xfff, 0x3ff, 0xff, 0x3f]);
    expect(results(ALIGN)).toEqual([0xfff0, 0xffc0, 0xff00, 0xfc]);
  });

  test("throws on a sample that is over before it has powered up", () => {
    const board = switchedOn();
    board.evaluate(clear(CR2, ADON));
    // str r1, [r0]; str r2, [r0]; bx lr
    const storeBoth = String.raw`E.nativeCall(1, "void(int,int,int)", "\x01\x60\x02\x60\x70\x47")`;
    expect(() => board.evaluate(`${storeBoth}(${CR2}, ${ADON}, ${ADON | SWSTART})`)).toThrow(
      /within 3 us of ADON/,
    );
  });

  test.each([
    ["scan mode", set(CR1, 1 << 8)],
    ["interrupts", set(CR1, 1 << 5)],
    ["continuous mode", set(CR2, 1 << 1)],
    ["DMA", set(CR2, 1 << 8)],
    ["injected channels", set(CR2, 1 << 22)],
    ["external triggers", set(CR2, 1 << 28)],
    ["no channel 19", set(SQR3, 19) + START],
  ])("throws on %s", (message, source) => {
    expect(() => switchedOn().evaluate(source)).toThrow(message);
  });
});

for (const release of RELEASES) {
  describeOnRelease("pico", release)(`Espruino ${release} on the STM32's ADC`, () => {
    const make = () => new PicoBoard({ release, usb: false });

    test("reads every analogue pin", () => {
      const board = make();
      const pins = "A0 A1 A2 A3 A4 A5 A6 A7 B0 B1".split(" ");
      pins.forEach((pin, i) => board.setAnalog(pin, i / 9));
      expect(board.evaluate(`[${pins}].map(function (pin) { return analogRead(pin) })`)).toEqual(
        pins.map((_, i) => expect.closeTo(i / 9, 3)),
      );
    });

    test("sets it up for 492 clocks of 10.5 MHz, aligned left", () => {
      const board = make();
      expect(board.evaluate(`analogRead(A5); peek32(${CR2})`)).toBe(ADON | ALIGN);
      expectConversionToTake(board, 492 * 8);
    });

    test("takes a result that was left unread for its own", () => {
      const board = make().setAnalog("A0", 0.25).setAnalog("A1", 0.75);
      board.evaluate(`analogRead(A0); ${START}`);
      expect(board.evaluate("analogRead(A1)")).toBeCloseTo(0.25);
    });

    test("measures its supply, and has random numbers", () => {
      const board = make();
      expect(board.evaluate("E.getAnalogVRef()")).toBeCloseTo(3.3, 1);
      const numbers = "[Math.random(), Math.random(), E.hwRand(), E.hwRand()]";
      expect(new Set(board.evaluate<number[]>(numbers)).size).toBe(4);
    });
  });
}
