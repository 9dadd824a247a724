import { AWKWARD_NUMBERS, dice } from "../support/random-tree.js";
import {
  binary,
  call,
  constant,
  exit,
  load,
  loop,
  match,
  run,
  store,
  when,
} from "./random-program.js";

export const machine = (operation, ...operands) => ({ kind: "machine", operation, operands });

/** What lies outside a library: some words of memory, and a C function for each count of arguments. */
export const OUTSIDE = { address: 0x20031f40, words: 128 };
export const functionTaking = (count) => 0x10000201 + 16 * count;
export const MOST_ARGUMENTS = 6;

/** Few enough that all constants get a slot, that only some do, and so many that none does. */
const SIZES = [24, 31, 62, 95, 124, 128, 300];
const OPERATORS = "+ - * / % & | ^ min max < <= > >= == !=".split(" ");
const COUNTERS = 12;

/** The host must fill these slots with the addresses of the outside memory, and of `functionTaking(1)`. */
export const POINTERS = [0, 1];

/** A library that uses every machine operation in every place that the rules allow. */
export function randomLibrary(seed) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(choices.length)];
  const oneOf = (...makers) => pick(makers)();
  const some = (least, most, make) => Array.from({ length: least + roll(most - least + 1) }, make);
  const words = SIZES[seed % SIZES.length];
  const firstPlain = POINTERS.length + COUNTERS;
  const plain = [words - 1, ...some(5, 5, () => firstPlain + roll(words - firstPlain))];
  const number = () =>
    oneOf(
      () => pick(AWKWARD_NUMBERS),
      () => roll(4),
      () => (roll(2 ** 30) * 3) | 0,
    );
  const leaf = () => (roll(3) ? load(pick(plain)) : constant(number()));
  const routines = [];
  let nextCounter = POINTERS.length;

  const address = (depth, isPure, step = 4) => {
    const offset = constant(step * roll((4 * OUTSIDE.words) / step));
    const chosen = () => binary(expr(depth - 1, isPure), "&", constant(0xfc));
    return oneOf(
      () => constant(OUTSIDE.address + offset.value),
      () => load(POINTERS[0]),
      () => binary(load(POINTERS[0]), "+", offset),
      () => binary(binary(chosen(), "+", constant(OUTSIDE.address)), "+", constant(4 * roll(64))),
      () => binary(machine("origin"), "+", constant(4 * pick(plain))),
    );
  };

  const invoke = (depth) => {
    const rest = some(0, MOST_ARGUMENTS - 1, leaf);
    const isStored = rest.length === 0 && roll(2);
    const callee = isStored ? load(POINTERS[1]) : constant(functionTaking(1 + rest.length));
    return machine("invoke", expr(depth - 1), ...rest, callee);
  };

  const routine = (depth) => {
    if (routines.length && roll(2)) return pick(routines);
    routines.push(call(...block(depth - 1), exit(expr(depth - 1))));
    return routines.at(-1);
  };

  const expr = (depth, isPure = false) => {
    if (depth <= 0 || !roll(6)) return leaf();
    const part = () => expr(depth - 1, isPure);
    const operation = () => binary(part(), pick(OPERATORS), expr(depth - 1, true));
    const peek = () => machine("peek", address(depth, isPure));
    return oneOf(
      operation,
      operation,
      peek,
      peek,
      () => ({ kind: "shift", operand: part(), operator: pick(["<<", ">>>"]), bits: 1 + roll(31) }),
      () => ({ kind: pick(["not", "abs"]), operand: part() }),
      () => ({ kind: pick(["and", "or"]), operands: some(2, 3, part) }),
      () => ({ kind: "select", test: part(), then: part(), otherwise: part() }),
      ...(isPure ? [] : [() => routine(depth), () => invoke(depth)]),
    );
  };

  const statement = (depth) => {
    const assign = () => store(pick(plain), expr(depth + 1));
    const simple = [
      assign,
      () => run(machine("poke", expr(depth), address(depth, true))),
      () => run(machine("pokeHalf", expr(depth), address(depth, true, 2))),
    ];
    if (depth <= 0) return oneOf(...simple);
    const inner = () => block(depth - 1);
    const arm = () => ({ values: some(1, 2, number), body: inner() });
    return oneOf(
      ...simple,
      () => run(invoke(depth)),
      () => when(expr(depth), inner(), inner()),
      () => when(expr(depth), [...inner(), exit(expr(depth))]),
      () => match(expr(depth), some(1, 2, arm), inner()),
      () => (nextCounter < firstPlain ? loop(1 + roll(3), nextCounter++, ...inner()) : assign()),
    );
  };

  const block = (depth) => some(0, 3, () => statement(depth));

  const entries = some(1, 4, () => ({
    argumentSlots: [...new Set(some(0, 6, () => pick(plain)))].slice(0, 4),
    body: [...some(1, 4, () => statement(2)), ...some(0, 1, () => exit(expr(2)))],
  }));
  return { entries, words };
}
