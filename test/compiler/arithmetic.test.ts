import { describe, expect, test } from "vitest";
import { AWKWARD_NUMBERS } from "../support/random-tree.js";
import { EMITTERS, rig } from "../support/tree-rig.js";

const least = (a, b) => (a < b ? a : b);
const most = (a, b) => (a > b ? a : b);

/** What each expression means, in numbers that cannot overflow. */
const MEANINGS = {
  "a + b": (a, b) => a + b,
  "a - b": (a, b) => a - b,
  "a * b": (a, b) => a * b,
  "a / b": (a, b) => (b ? a / b : 0n),
  "a % b": (a, b) => (b ? a % b : 0n),
  "a & b": (a, b) => a & b,
  "a | b": (a, b) => a | b,
  "a ^ b": (a, b) => a ^ b,
  "-(a + 0)": (a) => -a,
  "~a": (a) => ~a,
  "abs(a)": (a) => most(a, -a),
  "min(a, b)": least,
  "max(a, b)": most,
  "clamp(a, -7, b)": (a, b) => most(least(a, b), -7n),
  "int(a < b)": (a, b) => BigInt(a < b),
  "int(a >= b)": (a, b) => BigInt(a >= b),
  "int(a + 1 > a)": (a) => BigInt(a !== 2147483647n),
};

const word = (meaning, a, b) => Number(BigInt.asIntN(32, meaning(BigInt(a), BigInt(b))));

describe.each([...EMITTERS, "reference"])("ints on the %s engine wrap at 32 bits", (emitter) => {
  test.each(Object.entries(MEANINGS))("%s, with variables and with constants", (text, meaning) => {
    const variables = rig(
      emitter,
      `param a = 0\nparam b = 0\ntree main = Sequence { x = ${text} }`,
    );
    for (const b of AWKWARD_NUMBERS) {
      const half = text.replace(/\bb\b/g, `(${b})`);
      const folded = AWKWARD_NUMBERS.map((a, i) => `x${i} = ${half.replace(/\ba\b/g, `(${a})`)}`);
      const body = [`x = ${half}`, ...folded].join("\n");
      const constants = rig(emitter, `param a = 0\ntree main = Sequence {\n${body}\n}`);
      AWKWARD_NUMBERS.forEach((a, index) => {
        variables.run.set("a", a);
        variables.run.set("b", b);
        variables.tick();
        constants.run.set("a", a);
        constants.tick();
        const got = [
          variables.run.get("x"),
          constants.run.get("x"),
          constants.run.get(`x${index}`),
        ];
        expect(got, `a = ${a}, b = ${b}`).toEqual(Array(3).fill(word(meaning, a, b)));
      });
    }
  });
});
