import { expect } from "vitest";
import { printProgram } from "../../src/ir/print.js";
import { verify } from "../../src/ir/verify.js";
import { callDepths, eachExpr } from "../../src/ir/walk.js";
import { AWKWARD_NUMBERS, dice } from "../support/random-tree.js";
import { ENGINES } from "../support/thumb-engine.js";
import { randomProgram } from "./random-program.js";

/** Most random programs keep the one rule that is left to luck. */
export function verifiedPrograms(seeds) {
  const all = Array.from({ length: seeds }, (_, seed) => ({ program: randomProgram(seed), seed }));
  const verified = all.filter(({ program }) => {
    try {
      verify(program, { traced: true });
      return true;
    } catch (error) {
      if (error.rule === "scratch") return false;
      throw error;
    }
  });
  expect(verified.length).toBeGreaterThan(seeds / 2);
  return verified;
}

export function requestsOf({ main }) {
  const requests = new Map();
  for (const { body } of callDepths(main).keys()) {
    eachExpr(body, (expr) => expr.kind === "request" && requests.set(expr.call, expr));
  }
  return [...requests.values()];
}

/**
 * Runs some steps, each from a random pool, with calls that write all that they may. Gives the pool
 * at each call and after each step, less the scratch slots, and what was traced.
 */
function observe(side, program, seed, steps = 4) {
  const roll = dice(seed);
  const number = () => (roll(2) ? AWKWARD_NUMBERS[roll(AWKWARD_NUMBERS.length)] : roll(4));
  const engine = ENGINES[side]({ program, manifest: { words: program.words } });
  const pool = new Int32Array(engine.manifest.words);
  const [pools, traces, calls] = [[], [], []];
  const look = (when) => {
    const words = pool.slice(0, program.words);
    for (const slot of program.scratchSlots) words[slot] = 0;
    pools.push(`${when}: ${words.join()}`);
  };
  for (const { call, writes } of requestsOf(program)) {
    calls[call] = () => {
      look(`call ${call}`);
      for (const slot of writes) pool[slot] = number();
      return roll(2) ? number() : [undefined, true, false][roll(3)];
    };
  }
  const { step, resume } = engine.connect(pool, calls, (tag, value) => {
    traces.push([tag, Number(value)]);
    return value;
  });
  for (let turn = 0; turn < steps; turn++) {
    for (let slot = 0; slot < program.words; slot++) pool[slot] = number();
    for (let call = step(number()); call;) call = resume(calls[call]() + 1);
    look("end");
  }
  return { pools, traces };
}

export function expectAgreement(program, seed) {
  const expected = observe("reference", program, seed);
  const listing = `seed ${seed}\n${printProgram(program)}\n`;
  expect(observe("js", program, seed), `JavaScript, ${listing}`).toEqual(expected);
  expect(observe("thumb", program, seed).pools, `Thumb, ${listing}`).toEqual(expected.pools);
}
