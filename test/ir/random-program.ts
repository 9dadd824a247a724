import { AWKWARD_NUMBERS, dice } from "../support/random-tree.js";

/* The nodes are written out, since the builders would fold the awkward ones away. */

export const constant = (value) => ({ kind: "constant", value });
export const load = (slot) => ({ kind: "load", slot });
export const binary = (left, operator, right) => ({ kind: "binary", operator, left, right });
export const call = (...body) => ({ kind: "call", routine: { body } });
export const request = (call, ...writes) => ({ kind: "request", call, writes });
export const store = (slot, value) => ({ kind: "store", slot, value });
export const run = (value) => ({ kind: "run", value });
export const exit = (value) => ({ kind: "return", value });
export const when = (value, then, otherwise = []) => ({ kind: "if", value, then, otherwise });
export const loop = (times, counter, ...body) => ({ kind: "loop", times, counter, body });
export const match = (value, cases, otherwise = []) => ({ kind: "match", value, cases, otherwise });

export const SCRATCH = [0, 1];
export const STEADY = [2, 3];
/** Within reach of each of Thumb's base registers, and of none. */
const PLAIN = [4, 5, 6, 31, 32, 70, 127, 128, 299];
export const FIRST_COUNTER = 130;
export const WORDS = 300;

export function programOf(body, changes = {}) {
  const slots = { argumentSlot: SCRATCH[0], steadySlots: new Set(STEADY), scratchSlots: SCRATCH };
  return { main: { body }, ...slots, words: WORDS, ...changes };
}

const OPERATORS = "+ - * / % & | ^ min max < <= > >= == !=".split(" ");
const REQUESTS = [request(1), request(2, 4), request(3, 5, 128), request(300, 6, 32)];
const SPOILS_SCRATCH = request(4, SCRATCH[1]);

/**
 * A program that uses every kind of node. It keeps every rule but "scratch", which is left to luck,
 * so that the backends test the verifier's judgement.
 */
export function randomProgram(seed) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(choices.length)];
  const oneOf = (...makers) => pick(makers)();
  const some = (least, most, make) => Array.from({ length: least + roll(most - least + 1) }, make);
  const number = () => (roll(2) ? pick(AWKWARD_NUMBERS) : roll(4));
  const finished = { withValue: [], without: [] };
  let nextCounter = FIRST_COUNTER;

  const routine = (depth, kind) => {
    if (finished[kind].length && roll(2)) return pick(finished[kind]);
    const body = block(depth - 1, false);
    const made = { kind: "call", routine: { body } };
    if (kind === "withValue") body.push(exit(expr(depth - 1)));
    finished[kind].push(made);
    return made;
  };

  const expr = (depth, isPure = false) => {
    if (depth <= 0 || !roll(5)) {
      return roll(3)
        ? load(pick([...SCRATCH, ...STEADY, ...STEADY, ...PLAIN]))
        : constant(number());
    }
    const part = () => expr(depth - 1, isPure);
    const operation = () => binary(part(), pick(OPERATORS), expr(depth - 1, true));
    const effects = [
      () => routine(depth, "withValue"),
      () => (roll(12) ? pick(REQUESTS) : SPOILS_SCRATCH),
    ];
    return oneOf(
      operation,
      operation,
      operation,
      () => binary(part(), pick(["==", "!="]), constant(0)),
      () => ({ kind: "shift", operand: part(), operator: pick(["<<", ">>>"]), bits: 1 + roll(31) }),
      () => ({ kind: pick(["not", "abs"]), operand: part() }),
      () => ({ kind: pick(["and", "or"]), operands: some(2, 4, part) }),
      () => ({ kind: "select", test: part(), then: part(), otherwise: part() }),
      () => ({ kind: "trace", tag: roll(100), operand: part() }),
      // The JavaScript backend has its own spellings of these two.
      () => {
        const age = binary(expr(0), pick(["+", "-"]), expr(0));
        const operands = [binary(age, ">=", constant(number())), binary(age, "<", constant(0))];
        return { kind: "or", operands };
      },
      () => binary(binary(expr(0), pick(["min", "max"]), expr(0)), pick(OPERATORS), expr(0)),
      ...(isPure ? [] : effects),
    );
  };

  const statement = (depth, isMain) => {
    const slot = pick([...SCRATCH, ...PLAIN]);
    const assign = () => store(slot, expr(depth + 1));
    if (depth <= 0) return assign();
    const inner = () => block(depth - 1, isMain);
    const leave = () => exit(isMain ? constant(0) : expr(depth));
    const arm = () => ({ values: some(1, 3, number), body: inner() });
    return oneOf(
      assign,
      assign,
      () => store(slot, binary(load(slot), "+", expr(roll(3), true))),
      () => run(roll(2) ? expr(depth) : routine(depth, "without")),
      () => when(expr(depth), inner(), inner()),
      () => when(expr(depth), [...inner(), leave()], roll(4) ? [] : [leave(), ...inner()]),
      () => match(expr(depth), some(1, 3, arm), inner()),
      () => loop(1 + roll(3), nextCounter++, ...inner()),
    );
  };

  // The JavaScript backend writes increases where their slots are next read.
  const increasesThenRead = () => {
    const slots = some(1, 3, () => pick(PLAIN));
    const read = slots.map(load).reduce((left, right) => binary(left, pick(OPERATORS), right));
    const increase = (slot) => store(slot, binary(load(slot), "+", expr(0)));
    return [...slots.map(increase), store(pick([...SCRATCH, ...PLAIN]), read)];
  };

  const block = (depth, isMain) =>
    some(0, 3, () => (roll(10) ? statement(depth, isMain) : increasesThenRead())).flat();

  const body = [store(SCRATCH[1], load(4)), ...some(1, 6, () => statement(1 + (seed % 3), true))];
  // Three long exits in a row make the JavaScript backend move their bodies out.
  const longExit = () =>
    when(binary(load(pick(PLAIN)), "==", constant(number())), [
      ...some(2, 3, () => statement(0, true)),
      exit(constant(0)),
    ]);
  if (!roll(4)) body.splice(1, 0, ...some(3, 4, longExit));
  return programOf(body);
}
