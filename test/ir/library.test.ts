import { describe, expect, test } from "vitest";
import { verify, verifyLibrary } from "../../src/ir/verify.js";
import { expectLibraryAgreement } from "./library-sides.js";
import { functionTaking, machine, OUTSIDE, randomLibrary } from "./random-library.js";
import { binary, call, constant, exit, load, loop, programOf } from "./random-program.js";
import { request, run, store, when } from "./random-program.js";

const SEEDS = Number(process.env.ESPALIER_SEEDS ?? 300);
const WORDS = 16;
const [ONE, ANY, PLACE] = [constant(1), load(4), constant(OUTSIDE.address)];
const entryOf = (...body) => ({ argumentSlots: [], body });
const libraryOf = (...entries) => ({ entries, words: WORDS });
const invoke = (...given) => machine("invoke", ...given, constant(functionTaking(given.length)));

test("random libraries do the same interpreted and as Thumb", () => {
  const argumentCounts = new Set();
  for (let seed = 0; seed < SEEDS; seed++) {
    const { invoked } = expectLibraryAgreement(randomLibrary(seed), seed);
    for (const given of invoked) argumentCounts.add(given.split(",").length);
  }
  expect([...argumentCounts].sort()).toEqual([1, 2, 3, 4, 5, 6]);
});

function brokenRule(check) {
  try {
    check();
    return undefined;
  } catch (error) {
    return error.rule ?? error;
  }
}

const poke = machine("poke", ONE, PLACE);

describe("the verifier", () => {
  const recursive = call();
  recursive.routine.body.push(run(recursive));

  // prettier-ignore
  test.each([
    ["machine", "a request", run(request(1))],
    ["machine", "an `origin` with an operand", run(machine("origin", ONE))],
    ["machine", "a `peek` with no address", run(machine("peek"))],
    ["machine", "a `poke` with no value", run(machine("poke", PLACE))],
    ["machine", "a `pokeHalf` of two values", run(machine("pokeHalf", ONE, ONE, PLACE))],
    ["machine", "an `invoke` with no argument", run(invoke())],
    ["machine", "an `invoke` with seven arguments", run(invoke(...Array(7).fill(ONE)))],
    ["machine", "a second argument to work out", run(invoke(ONE, binary(ANY, "+", ONE)))],
    ["machine", "a function's address to work out", run(machine("invoke", ONE, machine("peek", PLACE)))],
    ["right-side", "an `invoke` on the right", run(binary(ONE, "+", invoke(ONE)))],
    ["right-side", "an `invoke` in a `poke`'s address", run(machine("poke", ONE, invoke(ONE)))],
    ["right-side", "a call in a `poke`'s address", run(machine("poke", ONE, call(exit(PLACE))))],
    ["slot", "a slot past its words", run(machine("peek", load(WORDS)))],
    ["word", "an address of 33 bits", run(machine("peek", constant(2 ** 31)))],
    ["trace", "a trace", run({ kind: "trace", tag: 0, operand: ONE })],
    ["recursion", "a routine that calls itself", run(recursive)],
  ])("by the rule %s, refuses a library with %s", (rule, _, violation) => {
    const withIt = (statement) => libraryOf(entryOf(exit(ONE)), entryOf(when(ANY, [run(call(statement))])));
    expect(brokenRule(() => verifyLibrary(withIt(run(poke))))).toBeUndefined();
    expect(brokenRule(() => verifyLibrary(withIt(violation)))).toBe(rule);
  });

  test.each([
    [[4, 5, 6, 7], undefined],
    [[4, 5, 6, 7, 8], "machine"],
    [[4, 5, 6, 6], "machine"],
    [[WORDS], "slot"],
  ])("judges an entry's arguments in the slots %j: %s", (argumentSlots, rule) => {
    expect(brokenRule(() => verifyLibrary(libraryOf({ argumentSlots, body: [] })))).toBe(rule);
  });

  test("refuses an entry that is called as a routine", () => {
    const inner = entryOf();
    const outer = entryOf(run({ kind: "call", routine: inner }));
    expect(brokenRule(() => verifyLibrary(libraryOf(inner, outer)))).toBe("machine");
  });

  test("refuses an entry that writes another's counter", () => {
    const counting = entryOf(loop(2, 8, run(invoke(ONE))));
    expect(brokenRule(() => verifyLibrary(libraryOf(counting, entryOf(store(8, ONE)))))).toBe(
      "loop",
    );
    expect(
      brokenRule(() => verifyLibrary(libraryOf(counting, { argumentSlots: [8], body: [] }))),
    ).toBe("loop");
  });

  test.each([
    ["origin", machine("origin")],
    ["peek", machine("peek", PLACE)],
    ["poke", poke],
    ["pokeHalf", machine("pokeHalf", ONE, PLACE)],
    ["invoke", invoke(ONE)],
  ])("refuses `%s` in a tree's program, traced or not", (_, operation) => {
    const body = [when(ANY, [run(call(run(operation)))])];
    expect(brokenRule(() => verifyLibrary(libraryOf(entryOf(...body))))).toBeUndefined();
    for (const traced of [false, true]) {
      expect(brokenRule(() => verify(programOf(body), { traced }))).toBe("machine");
    }
  });
});
