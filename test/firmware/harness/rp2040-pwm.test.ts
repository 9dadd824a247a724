import { expect, test } from "vitest";
import { Rp2040Board } from "../../support/boards/index.js";
import { describeOnRp2040 } from "../../support/suites/firmware-suites.js";

/** Of slice 1, which has D2 and D3. */
const [CSR, DIV, CTR, CC, TOP] = [0x14, 0x18, 0x1c, 0x20, 0x24].map((at) => 0x40050000 + at);
const EN = 0x400500a0;
const [XOR, SET, CLR] = [0x1000, 0x2000, 0x3000];
const [CSR_EN, CSR_A_INV] = [1 << 0, 1 << 2];
/** At a microsecond each, they make a period of 10 ms. */
const COUNTS = 10_000;

/** At the very start of a period, with D2 set to `compare` and D3 low. */
function running(compare: number) {
  const board = new Rp2040Board();
  board.evaluate(`
    analogWrite(D2, 0.5); analogWrite(D3, 0.5);
    poke32(${CSR}, [0, 125 << 4, 0, ${compare}, ${COUNTS - 1}])`);
  // Unlike the console's writes, these fall at known times.
  const write = (address: number, value: number) => board.mcu.writeUint32(address, value);
  write(CSR + SET, CSR_EN);
  const start = board.ms;
  /** The microseconds at which D2 changed. */
  const edges: number[] = [];
  board.onEdge("D2", () => edges.push(Math.round(1000 * (board.ms - start))));
  const changeCompare = (to: number) => {
    write(CSR + CLR, CSR_EN);
    write(CC + XOR, (board.mcu.readUint32(CC) ^ to) & 0xffff);
    write(CSR + SET, CSR_EN);
  };
  return { board, write, edges, changeCompare };
}

describeOnRp2040("the model of the RP2040's PWM", () => {
  test("follows at once a compare that the console writes to a disabled slice", () => {
    const { board } = running(0);
    const levelsAfter = (source: string) => {
      board.evaluate(source);
      return [board.level("D2"), board.level("D3")];
    };
    expect(levelsAfter(`poke32(${CSR + CLR}, 1); poke32(${CTR}, 500)`)).toEqual([false, false]);
    expect(levelsAfter(`poke32(${CC}, 500 << 16 | 501)`)).toEqual([true, false]);
    expect(levelsAfter(`poke32(${CC + XOR}, 1 << 16 | 1)`)).toEqual([false, true]);
    expect(levelsAfter(`poke32(${CSR + SET}, ${CSR_A_INV})`)).toEqual([true, true]);
  });

  test.each([
    ["above the counter", 2000, 6000, [2000, 4000, 6000, 10_000, 16_000]],
    ["below the counter", 6000, 2000, [4000, 10_000, 12_000]],
    ["to the counter", 6000, 4000, [4000, 10_000, 14_000]],
    ["to 0", 6000, 0, [4000]],
    ["from 0", 0, 6000, [4000, 6000, 10_000, 16_000]],
    ["to TOP + 1", 2000, COUNTS, [2000, 4000]],
    ["from TOP + 1", COUNTS, 2000, [4000, 10_000, 12_000]],
  ])("keeps its phase when a pause takes the compare %s", (_, from, to, expected) => {
    const { board, edges, changeCompare } = running(from);
    board.run(4);
    changeCompare(to);
    board.run(15);
    expect(edges).toEqual(expected);
  });

  test("waits for the wrap with a compare that is written while it runs", () => {
    const { board, write, edges } = running(2000);
    for (const compare of [6000, 0, COUNTS, 0]) {
      board.run(4);
      write(CC, compare);
      board.run(6);
    }
    board.run(15);
    expect(edges).toEqual([2000, 10_000, 16_000, 30_000, 40_000]);
  });

  test.each([0, COUNTS])("is steady at a compare of %i, wherever it is paused", (compare) => {
    const { board, edges, changeCompare } = running(compare);
    for (const ms of [3, 6.9987, ...Array<number>(8).fill(0.0004), 25]) {
      board.run(ms);
      changeCompare(compare);
    }
    expect([edges, board.level("D2")]).toEqual([[], compare > 0]);
  });

  test("misses no edge when paused within a count of it", () => {
    const { board, edges, changeCompare } = running(2000);
    for (const ms of [1.9998, 7.9998]) {
      board.run(ms);
      changeCompare(2000);
    }
    board.run(5);
    expect(edges).toEqual([2000, 10_000, 12_000]);
  });

  test("gives no glitch when paused just before the wrap that would latch a 0", () => {
    const { board, write, edges, changeCompare } = running(2000);
    write(CC, 0);
    board.run(9.9998);
    changeCompare(0);
    board.run(15);
    expect(edges).toEqual([2000]);
  });

  test("holds its count while disabled, even if DIV and TOP are written", () => {
    const { board, write, edges } = running(2000);
    board.run(1);
    write(CSR + CLR, CSR_EN);
    write(DIV, 125 << 4);
    write(TOP, COUNTS - 1);
    expect(board.run(3).mcu.readUint32(CTR)).toBe(1000);
    write(CSR + SET, CSR_EN);
    board.run(10);
    expect(edges).toEqual([5000, 13_000]);
  });

  test("leaves other slices alone at an atomic write to EN", () => {
    const { board } = running(2000);
    expect(board.evaluate(`poke32(${EN + SET}, 0b100); peek32(${EN})`)).toBe(0b110);
    expect(board.evaluate(`poke32(${EN + CLR}, 0b100); peek32(${EN})`)).toBe(0b010);
  });
});
