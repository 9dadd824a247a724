import { describe, expect, test } from "vitest";
import { emitJavaScript } from "../../src/backends/emit-js.js";
import { verify } from "../../src/ir/verify.js";
import { binary, call, constant, exit, load, loop, programOf } from "./random-program.js";
import { FIRST_COUNTER, request, run, store, when } from "./random-program.js";
import { expectAgreement } from "./sides.js";

const [a, b, c] = [4, 5, 6].map(load);
const set = (slot, value) => store(slot, constant(value));
const give = (value) => exit(constant(value));
const add = (slot, amount) => store(slot, binary(load(slot), "+", amount));
const copies = (count) => Array.from({ length: count }, (_, i) => store(10 + i, load(11 + i)));

/** The JavaScript of a program, which is also held to the reference interpreter. */
function emitted(...body) {
  const program = programOf(body);
  verify(program);
  for (let seed = 0; seed < 8; seed++) expectAgreement(program, seed);
  return emitJavaScript(program);
}

const functionsIn = ({ source }) => source.match(/"ram"/g).length;

describe("the cheapest spelling", () => {
  const age = binary(a, "-", b);
  const isUp = {
    kind: "or",
    operands: [binary(age, ">=", constant(400)), binary(age, "<", constant(0))],
  };

  test.each([
    ["m[7]=m[4]-m[5]>>>0>=400", [store(7, isUp)]],
    ["m[7]=m[4]-m[5]>>>0<400", [store(7, { kind: "not", operand: isUp })]],
    ["m[7]=m[4]<m[6]||m[5]<m[6]", [store(7, binary(binary(a, "min", b), "<", c))]],
    ["m[7]=m[4]<m[6]&&m[5]<m[6]", [store(7, binary(binary(a, "max", b), "<", c))]],
    ["m[7]=m[4]-m[5]+m[6]", [store(7, binary(age, "+", c))]],
    ["m[7]=m[4]%64", [store(7, binary(a, "%", constant(64)))]],
    ["m[4]=m[5]=~49", [set(4, -50), set(5, -50)]],
    ["m[7]=(++m[4])|(m[5]+=m[6])", [add(4, constant(1)), add(5, c), store(7, binary(a, "|", b))]],
    ["m[4]+=m[6];m[7]=m[5]|m[4]", [add(4, c), store(7, binary(b, "|", a))]],
  ])("is %s", (text, body) => {
    expect(emitted(...body).source).toContain(`u=a|0;${text}}`);
  });
});

describe("a routine with one call", () => {
  const choose = () => call(when(a, [set(7, 1), give(1)]), give(2));

  test("is written out there, with each result leading straight to its branch", () => {
    const code = emitted(when(binary(choose(), "==", constant(2)), [give(0)]), set(8, 3));
    expect(code.source).toContain("if(!m[4])return;m[7]=1;m[8]=3");
    expect(functionsIn(code)).toBe(1);
  });

  test("still counts towards the depth", () => {
    expect(emitted(store(8, choose())).depth).toBe(2);
  });

  test.each([
    ["it has another", ((twice) => [store(8, twice), store(9, twice)])(choose())],
    ["it is long and may be skipped", [when(a, [store(8, call(...copies(12), give(1)))])]],
    ["a lowering has set it aside", [when(a, [run(call(set(7, 1), set(8, 2)))])]],
    [
      "it returns from a loop",
      [store(8, call(loop(2, FIRST_COUNTER, when(a, [give(1)])), give(2)))],
    ],
    [
      "it returns from a branch that may go on",
      [store(8, call(when(a, [when(b, [give(1)])]), give(2)))],
    ],
  ])("stays a function if %s", (_, body) => {
    expect(functionsIn(emitted(...body))).toBe(2);
  });
});

describe("what every step runs", () => {
  const guard = when(a, [...copies(4), give(1)]);
  const latch = when(binary(b, "<", constant(2)), [...copies(4), set(5, 2)]);
  const busy = () => store(8, call(guard, latch, when(c, [when(b, [give(1)])]), give(2)));
  const seldom = (length) => when(c, [run(call(run(call(run(request(1)))), ...copies(length)))]);

  test("is bound to the pool, and loses its long guards and latches, in a long source", () => {
    const { source } = emitted(busy(), seldom(150));
    expect(source).toMatch(/if\(this\[4\]\)return \w\(\);if\(this\[5\]<2\)\w\(\);.*?\.bind\(m\);/);
    expect(source).toMatch(/this\[8\]=\w\(\).*\.bind\(m\)$/);
  });

  test("is left as short as it can be in a short source", () => {
    const code = emitted(busy(), seldom(1));
    expect(code.source).not.toContain("this");
    expect(functionsIn(code)).toBe(3);
  });

  test("is left so too where binding would add much", () => {
    expect(emitted(...copies(150)).source).not.toContain("this");
  });

  test("never nests deeper for it", () => {
    const code = emitted(busy(), when(c, [run(call(...copies(150)))]));
    expect([code.depth, functionsIn(code)]).toEqual([2, 3]);
  });
});
