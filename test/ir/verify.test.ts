import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { printProgram } from "../../src/ir/print.js";
import { verify } from "../../src/ir/verify.js";
import { blocksOf, callDepths } from "../../src/ir/walk.js";
import { dice } from "../support/random-tree.js";
import { binary, call, constant, exit, load, loop, match, programOf } from "./random-program.js";
import { randomProgram, request, run, SCRATCH, STEADY, store } from "./random-program.js";
import { when, WORDS } from "./random-program.js";

const [ONE, ANY, COUNTER] = [constant(1), load(4), 8];
const shift = (bits) => ({ kind: "shift", operand: constant(8), operator: ">>>", bits });
const fill = store(SCRATCH[1], ONE);
const spoil = request(4, SCRATCH[1]);
const read = store(4, load(SCRATCH[1]));

function recursive() {
  const outer = call();
  outer.routine.body.push(run(call(run(outer))));
  return outer;
}

/** Statements that break a rule wherever they stand. */
const VIOLATIONS = [
  ["word", "a fraction", run(constant(0.5))],
  ["word", "a constant of 33 bits", run(constant(2 ** 31))],
  ["word", "a case of 33 bits", match(ANY, [{ values: [2 ** 32], body: [] }])],
  ["slot", "a load past the pool", run(load(WORDS))],
  ["slot", "a store before the pool", store(-1, ONE)],
  ["slot", "a request that writes past the pool", run(request(9, WORDS))],
  ["shift", "a shift by 0", run(shift(0))],
  ["shift", "a shift by 32", run(shift(32))],
  ["empty", "an `and` of nothing", run({ kind: "and", operands: [] })],
  ["empty", "a match with no case", match(ANY, [])],
  ["empty", "a case with no value", match(ANY, [{ values: [], body: [] }])],
  ["loop", "a loop of no rounds", loop(0, COUNTER)],
  ["loop", "a store to a counter", loop(2, COUNTER, run(call(store(COUNTER, ONE))))],
  ["loop", "a request that writes a counter", loop(2, COUNTER, run(request(9, COUNTER)))],
  ["loop", "two loops on one counter", loop(2, COUNTER, loop(2, COUNTER))],
  ["request", "call number 0", run(request(0))],
  ["right-side", "a request on the right", run(binary(ONE, "+", request(1)))],
  [
    "right-side",
    "a call within the right",
    run(binary(ONE, "<", binary(call(exit(ONE)), "-", ONE))),
  ],
  ["recursion", "routines that call each other", run(recursive())],
  ["result", "the value of a routine with none", store(4, call(when(ANY, [exit(ONE)])))],
  ["steady", "a store to a steady slot", store(STEADY[0], ONE)],
  ["steady", "a request that writes a steady slot", run(request(9, STEADY[1]))],
  ["steady", "a steady counter", loop(2, STEADY[0])],
  ["scratch", "a read after a request's write", run(call(run(spoil), read))],
];

function blocksIn({ main }) {
  const within = (body) => [body, ...body.flatMap(blocksOf).flatMap(within)];
  return [...callDepths(main).keys()].flatMap(({ body }) => within(body));
}

function brokenRule(program, traced = true) {
  try {
    verify(program, { traced });
    return undefined;
  } catch (error) {
    return error.rule ?? error;
  }
}

test.each(VIOLATIONS)("the rule %s refuses %s, planted anywhere", (rule, _, violation) => {
  let planted = 0;
  for (let seed = 0; seed < 60; seed++) {
    const program = randomProgram(seed);
    if (brokenRule(program)) continue;
    const roll = dice(seed);
    const blocks = blocksIn(program);
    const block = blocks[roll(blocks.length)];
    block.splice(roll(block.length), 0, violation);
    expect(brokenRule(program), printProgram(program)).toBe(rule);
    planted++;
  }
  expect(planted).toBeGreaterThan(30);
});

test("`main` returns only 0, since the runtime would take anything else for a request", () => {
  expect(brokenRule(programOf([when(ANY, [exit(ONE)])]))).toBe("main");
  expect(brokenRule(programOf([exit(ANY)]))).toBe("main");
});

test("only a traced program has a trace", () => {
  const program = programOf([run({ kind: "trace", tag: 0, operand: ONE })]);
  expect([brokenRule(program, true), brokenRule(program, false)]).toEqual([undefined, "trace"]);
});

test.each([
  ["slot", { argumentSlot: WORDS }],
  ["slot", { steadySlots: new Set([WORDS]) }],
  ["steady", { argumentSlot: STEADY[0] }],
  ["scratch", { scratchSlots: [0, 1, 4] }],
])("the rule %s holds for the declarations (%#)", (rule, changes) => {
  expect(brokenRule(programOf([], changes))).toBe(rule);
});

const reader = run(call(read));
const filler = call(fill, exit(ONE));

test.each([
  ["before any store", [read], false],
  ["after a store on one way", [when(ANY, [fill]), read], false],
  ["after a store on both ways", [when(ANY, [fill], [fill]), read], true],
  ["after a store in one case", [match(ANY, [{ values: [1], body: [] }], [fill]), read], false],
  ["after a routine's store", [run(filler), read], true],
  ["after a routine's early return", [run(call(when(ANY, [exit(ONE)]), fill)), read], false],
  ["after a store that `or` may skip", [run({ kind: "or", operands: [ANY, filler] }), read], false],
  [
    "after a store that `select` may skip",
    [run({ kind: "select", test: ANY, then: ONE, otherwise: filler }), read],
    false,
  ],
  ["after a request that leaves it", [fill, run(request(1)), read], true],
  [
    "after a request on a way that ends",
    [fill, when(ANY, [run(spoil), exit(constant(0))]), read],
    true,
  ],
  ["on a loop's second round", [fill, loop(2, COUNTER, read, run(spoil))], false],
  ["on a routine's second call", [fill, reader, run(spoil), reader], false],
])("a scratch slot that is read %s", (_, body, isAllowed) => {
  expect(brokenRule(programOf(body))).toBe(isAllowed ? undefined : "scratch");
});

test("a routine is walked once, however many ways lead to it", () => {
  let routine = call();
  for (let depth = 0; depth < 100; depth++) routine = call(run(routine), run(routine));
  expect(brokenRule(programOf([run(routine)]))).toBeUndefined();
});

test("the message names the rule, the routine and the statement", () => {
  const faulty = call(when(ANY, [store(5, binary(ANY, "+", request(2, 6)))]));
  expect(() => verify(programOf([run(call()), run(faulty)]))).toThrow(
    'The IR breaks its rule "right-side": a request is inside the right side of an operator.\n' +
      "  in r2: [5] = [4] + request(2, writes [6])",
  );
});

test("the listing in the spec is what the printer gives", () => {
  const isNear = call(
    exit({ kind: "and", operands: [load(3), binary(load(2), "<", constant(100))] }),
  );
  const program = programOf(
    [
      when(isNear, [store(4, constant(0)), exit(constant(0))]),
      match(
        request(8, 5),
        [
          {
            values: [1, 2],
            body: [store(4, binary(binary(load(5), "*", load(0)), "min", constant(90)))],
          },
        ],
        [loop(3, 6, run(request(1)))],
      ),
    ],
    { words: 7 },
  );
  expect(brokenRule(program)).toBeUndefined();
  const spec = readFileSync(new URL("../../docs/ir.md", import.meta.url), "utf8");
  expect(/```text\n(.*?)\n```/s.exec(spec)[1]).toBe(printProgram(program));
});
