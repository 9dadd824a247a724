import { expect, test } from "vitest";
import { bool, int, ref, RUNNING, symbol } from "../../src/index.js";
import { Call, Phase } from "../../src/runtime/abi.js";
import { requestsOf } from "../ir/sides.js";
import { rig } from "../support/tree-rig.js";

/** Uses every setter that it can find, in whatever phase. */
function writeAll({ outputs, drive }) {
  const values = { n: 7, on: true, word: "attic", thing: {} };
  for (const [name, set] of Object.entries(outputs)) set(values[name]);
  drive?.(1, 2);
  return RUNNING;
}

const phases = { start: writeAll, tick: writeAll, end: writeAll };
const ports = { n: int(), on: bool(), word: symbol(), thing: ref() };
const leaves = {
  Quiet: phases,
  Steer: { ...phases, drives: true },
  Busy: { ...phases, drives: true, inputs: { given: int(1) }, outputs: ports },
  Ask: { test: writeAll, outputs: { n: int() } },
};
const TREE = `tree main = Sequence {
  Quiet
  Steer
  Busy (n -> a, on -> b, word -> c, thing -> d)
  Ask (n -> a)
  e = d
}`;

test("each call of the runtime writes just the slots that its request declares", () => {
  const { compiled, run } = rig("js", TREE, { leaves, once: true });
  const requests = requestsOf(compiled.program);
  const fixedCalls = Call.FirstLeaf - 1;
  expect(requests).toHaveLength(fixedCalls + 3 * Phase.Count + 1);

  for (const { call, writes } of requests) {
    // Two different pools, so that no write hides behind a word that was the same already.
    const written = new Set();
    for (const word of [0, 1]) {
      run.pool.fill(word);
      const make = run.machine.calls[call];
      if (call === Call.BadResult || call === Call.BadOutput) expect(make).toThrow("the leaf");
      else make();
      run.pool.forEach((after, slot) => after !== word && written.add(slot));
    }
    expect(written, `call ${call}`).toEqual(new Set(writes));
  }
});
