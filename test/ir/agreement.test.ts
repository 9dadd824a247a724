import { describe, expect, test } from "vitest";
import * as build from "../../src/ir/build.js";
import { verify } from "../../src/ir/verify.js";
import { ENGINES } from "../support/thumb-engine.js";
import {
  binary,
  constant,
  load,
  loop,
  match,
  programOf,
  SCRATCH,
  store,
} from "./random-program.js";
import { expectAgreement, verifiedPrograms } from "./sides.js";

const SEEDS = Number(process.env.ESPALIER_SEEDS ?? 600);

test("random programs that are verified do the same interpreted, as JavaScript and as Thumb", () => {
  for (const { program, seed } of verifiedPrograms(SEEDS)) expectAgreement(program, seed);
});

describe.each(Object.keys(ENGINES))("on the %s engine", (side) => {
  const [ZERO, FIVE, SEVEN, RESULT] = [4, 5, 7, 8];
  const resultOf = (...body) => {
    const program = programOf([store(FIVE, constant(5)), store(SEVEN, constant(7)), ...body]);
    verify(program);
    const engine = ENGINES[side]({ program, manifest: { words: program.words } });
    const pool = new Int32Array(engine.manifest.words);
    engine.connect(pool, []).step(0);
    return pool[RESULT];
  };
  const [zero, five, seven] = [ZERO, FIVE, SEVEN].map(load);
  const [yes, no] = [binary(five, "<", seven), binary(five, ">", seven)];

  test.each([
    ["and", [five, seven], 7],
    ["and", [zero, seven], 0],
    ["and", [five, yes], 1],
    ["or", [five, seven], 5],
    ["or", [no, seven], 7],
    ["or", [yes, seven], 1],
    ["or", [five, no], 5],
    ["or", [zero, no], 0],
  ])("`%s` gives the operand that decides (%#)", (kind, operands, expected) => {
    expect(resultOf(store(RESULT, { kind, operands }))).toBe(expected);
  });

  test.each([255, 256, 300, -1, -2147483648])("a case can be %i", (value) => {
    const cases = [44, 0, value].map((each, index) => ({
      values: [each],
      body: [store(RESULT, constant(index + 1))],
    }));
    expect(resultOf(match(constant(value), cases))).toBe(3);
  });

  test("a loop can count in a scratch slot", () => {
    const add = store(RESULT, binary(load(RESULT), "+", load(SCRATCH[1])));
    expect(resultOf(loop(3, SCRATCH[1], add))).toBe(3 + 2 + 1);
  });

  test("the builders fold to what they would have worked out", () => {
    expect(resultOf(store(RESULT, build.and([constant(5), seven])))).toBe(7);
    for (const operand of [constant(-7), binary(zero, "-", seven)]) {
      expect(resultOf(store(RESULT, build.shift(operand, ">>>", 28)))).toBe(15);
      expect(resultOf(store(RESULT, build.shift(operand, "<<", 31)))).toBe(-2147483648);
    }
  });
});
