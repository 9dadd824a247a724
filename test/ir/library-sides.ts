import { RP2040 } from "rp2040js";
import { expect } from "vitest";
import { emitLibrary } from "../../src/backends/emit-library.js";
import { interpretEntry } from "../../src/ir/interpret.js";
import { verifyLibrary } from "../../src/ir/verify.js";
import { AWKWARD_NUMBERS, dice } from "../support/random-tree.js";
import { functionTaking, MOST_ARGUMENTS, OUTSIDE, POINTERS } from "./random-library.js";

const RAM = 0x20000000;
const ORIGIN = RAM + 0x1004;
const STACK_TOP = 0x20042000;
const RETURN_ADDRESS = 0x10000100;
const KEPT_REGISTERS = [4, 5, 6, 7, 8, 9, 10, 11];
const SPOILT_REGISTERS = [1, 2, 3, 12];
const MOST_INSTRUCTIONS = 1e6;

const chip = new RP2040();
const complain = (_, message) => {
  throw new Error(`The emulator complained: ${message}`);
};
chip.logger = { debug() {}, info() {}, warn: complain, error: complain };
const { core, sram } = chip;
const memory = new DataView(sram.buffer, sram.byteOffset);
const wordAt = (address) => memory.getInt32(address - RAM, true);
const wordsAt = (address, count) =>
  new Int32Array(sram.buffer, sram.byteOffset + address - RAM, count);

const ARGUMENT_COUNTS = new Map(
  Array.from({ length: MOST_ARGUMENTS }, (_, n) => [functionTaking(n + 1), n + 1]),
);

function interpreted({ words }, invoke) {
  const write = (method) => (value, address) => {
    memory[method](address - RAM, value, true);
    return value;
  };
  const operations = {
    origin: () => ORIGIN,
    peek: wordAt,
    poke: write("setInt32"),
    pokeHalf: write("setInt16"),
    invoke: (...operands) => invoke(operands.slice(0, -1)),
  };
  const host = { machine: (operation, operands) => operations[operation](...operands) };
  return (entry, given) => interpretEntry(entry, wordsAt(ORIGIN, words), given, host);
}

/** On the bare core, which is held to C's calling convention on both sides of each call. */
function asThumb(library, invoke) {
  const { bytes, offsets } = emitLibrary(library);
  sram.set(bytes, ORIGIN - RAM + 4 * library.words);
  const { registers } = core;

  function serve(count) {
    expect(core.SP % 8, "the stack's alignment").toBe(0);
    const given = [...registers.slice(0, 4), wordAt(core.SP), wordAt(core.SP + 4)];
    registers[0] = invoke(given.slice(0, count).map((word) => word | 0));
    for (const register of SPOILT_REGISTERS) registers[register] = 0xdead;
    core.Z = !core.Z;
    core.PC = core.LR & ~1;
  }

  return (entry, given) => {
    for (const register of KEPT_REGISTERS) registers[register] = 0xabcd0000 + register;
    const kept = () => [core.SP, ...KEPT_REGISTERS.map((register) => registers[register])];
    registers.set(given);
    core.SP = STACK_TOP - 8;
    core.LR = RETURN_ADDRESS | 1;
    core.PC = ORIGIN + offsets.get(entry) - 1;
    const before = kept();
    for (let left = MOST_INSTRUCTIONS; core.PC !== RETURN_ADDRESS; left--) {
      if (!left) throw new Error("The entry never returned");
      if (ARGUMENT_COUNTS.has(core.PC + 1)) serve(ARGUMENT_COUNTS.get(core.PC + 1));
      else core.executeInstruction();
    }
    expect(kept(), "the registers that C keeps").toEqual(before);
    return registers[0] | 0;
  };
}

/** Calls each entry twice. Gives what C was asked, and after each call its result and all memory. */
function observe(side, library, seed) {
  const roll = dice(seed);
  const number = () => (roll(2) ? AWKWARD_NUMBERS[roll(AWKWARD_NUMBERS.length)] : roll(4));
  const [slots, outside] = [
    wordsAt(ORIGIN, library.words),
    wordsAt(OUTSIDE.address, OUTSIDE.words),
  ];
  for (const words of [slots, outside]) words.set(words.map(number));
  slots[POINTERS[0]] = OUTSIDE.address;
  slots[POINTERS[1]] = functionTaking(1);
  const invoked = [];
  const enter = side(library, (given) => {
    invoked.push(given.join());
    // C may call another entry, which may write any slot.
    slots[library.words - 1] = number();
    return number();
  });
  const calls = [...library.entries, ...library.entries].map((entry) => ({
    result: enter(entry, [number(), number(), number(), number()]),
    slots: slots.join(),
    outside: outside.join(),
  }));
  return { invoked, calls };
}

/** Gives what both sides did. */
export function expectLibraryAgreement(library, seed) {
  verifyLibrary(library);
  const expected = observe(interpreted, library, seed);
  const found = observe(asThumb, library, seed);
  // An entry that falls off its end gives no value.
  expected.calls.forEach(({ result }, n) => result ?? (found.calls[n].result = undefined));
  expect(found, `seed ${seed}`).toEqual(expected);
  return expected;
}
