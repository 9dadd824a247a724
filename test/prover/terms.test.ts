import { expect, test } from "vitest";
import { interpret } from "../../src/ir/interpret.js";
import { execute } from "../../src/prover/model/execute.js";
import { Pool } from "../../src/prover/model/pool.js";
import { ANY_WORD, apply, Op } from "../../src/prover/terms/arithmetic.js";
import { Solver } from "../../src/prover/terms/solver.js";
import { choose, constant, equal, not, operation, truth } from "../../src/prover/terms/terms.js";
import { valuation, variable } from "../../src/prover/terms/terms.js";
import { randomProgram } from "../ir/random-program.js";
import { AWKWARD_NUMBERS, dice } from "../support/random-tree.js";
import { z3 } from "./support.js";

const BINARY = [
  Op.Less,
  Op.Equal,
  Op.Plus,
  Op.Minus,
  Op.Times,
  Op.Over,
  Op.Remainder,
  Op.And,
  Op.Or,
  Op.Xor,
  Op.Min,
  Op.Max,
];

/** Terms made of a few variables with odd bounds, each with the value that plain arithmetic gives it. */
function randomTerms(seed, count) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(choices.length)];
  const number = () => (roll(2) ? roll(9) - 4 : pick(AWKWARD_NUMBERS));
  const given = new Map();
  const made = Array.from({ length: 5 }, () => {
    const [min, value, max] = [number(), number(), number()].sort((a, b) => a - b);
    const own = pick([min, value, max]);
    const term = variable({ min, max });
    given.set(term, own);
    return [term, own];
  });
  const part = () => {
    const value = number();
    return roll(5) ? made.at(-1 - roll(Math.min(8, made.length))) : [constant(value), value];
  };
  while (made.length < count) {
    const [[a, x], [b, y], [c, z]] = [part(), part(), part()];
    const [op, bits] = [
      pick([...BINARY, Op.Left, Op.Right, Op.Choose, Op.Choose, Op.Not]),
      1 + roll(31),
    ];
    if (op === Op.Choose) made.push([choose(truth(a), b, c), x ? y : z]);
    else if (op === Op.Not) made.push([not(a), Number(!x)]);
    else if (BINARY.includes(op)) made.push([operation(op, a, b), apply(op, x, y, 0)]);
    else made.push([operation(op, a, constant(bits)), apply(op, x, bits, 0)]);
  }
  return { given, made };
}

test("folding changes no term's value, and every value is within its term's bounds", () => {
  for (let seed = 0; seed < 3000; seed++) {
    const { given, made } = randomTerms(seed, 30);
    const value = valuation((term) => given.get(term));
    const wrong = made.find(
      ([term, own]) => value(term) !== own || own < term.min || own > term.max,
    );
    expect(wrong, `seed ${seed}`).toBeUndefined();
  }
});

test("Z3 gives every term that value, and can give it no other", async () => {
  for (let seed = 0; seed < 25; seed++) {
    const { given, made } = randomTerms(seed, 25);
    const is = ([term, value]) => equal(term, constant(value));
    const solver = new Solver(z3, Infinity, 60_000);
    const answer = async (...facts) => {
      for (const work = solver.satisfy(...[...given].map(is), ...facts); ;) {
        const { done, value } = await work.next();
        if (done) return value;
      }
    };
    expect(await answer(...made.map(is)), `seed ${seed}`).toBeDefined();
    expect(
      await answer(not(made.map(is).reduce((a, b) => operation(Op.And, a, b)))),
      `seed ${seed}`,
    ).toBeUndefined();
    solver.close();
  }
});

test("a step in terms leaves the pool as the reference interpreter does, for random programs", () => {
  for (let seed = 0; seed < 300; seed++) {
    const roll = dice(seed);
    const program = randomProgram(seed);
    const before = Array.from({ length: program.words }, () => variable(ANY_WORD));
    const pool = new Pool(before);
    // A request answers with its number, and adds that to each slot that it may write.
    execute(program.main, pool, {
      request({ call, writes }, way) {
        for (const slot of writes)
          pool.write(slot, operation(Op.Plus, pool.read(slot, way), constant(call)), way);
        return constant(call);
      },
    });
    for (let round = 0; round < 5; round++) {
      const words = Int32Array.from(before, () =>
        roll(2) ? roll(4) : AWKWARD_NUMBERS[roll(AWKWARD_NUMBERS.length)],
      );
      const given = new Map(before.map((term, slot) => [term, words[slot]]));
      interpret(program, words, words[program.argumentSlot], {
        request({ call, writes }) {
          for (const slot of writes) words[slot] += call;
          return call;
        },
        trace() {},
      });
      expect(pool.words.map(valuation((term) => given.get(term))), `seed ${seed}`).toEqual([
        ...words,
      ]);
    }
  }
});
