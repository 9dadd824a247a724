import { describe, expect, test } from "vitest";
import { compileFile } from "../../src/compiler/compile.js";
import { emit } from "../../src/compiler/emit.js";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { TreeRun } from "../../src/desk/mock/tree-run.js";
import { disk } from "../../src/node/disk.js";
import { dice, RANDOM_ROBOT, randomLeaves, randomTree } from "../support/random-tree.js";
import { ENGINES } from "../support/thumb-engine.js";

function compileRandom(seed, size) {
  const shape = { ...RANDOM_ROBOT, leaves: randomLeaves(seed, []) };
  return compileFile(disk, "random.btc", shape, { text: randomTree(seed, size) });
}

/** Everything that can be seen of a run, tick by tick. The Thumb engine checks its own bound. */
function history(compiled, seed, engine, ticks) {
  const events = [];
  const roll = dice(seed);
  const robot = new MockRobot(compiled.shape);
  robot.time = 2 ** 31 - 200;
  const run = new TreeRun(compiled, robot, { engine, leaves: randomLeaves(seed, events) });
  const snapshot = () => ({
    events: events.splice(0),
    pool: run.pool
      .subarray(0, compiled.manifest.words)
      .filter((_, slot) => !compiled.program.scratchSlots.includes(slot))
      .join(),
    refs: [...run.refs],
    motors: robot.motors,
    outputs: robot.outputs,
    fault: run.machine.fault,
  });
  run.start(seed);
  const snapshots = Array.from({ length: ticks }, () => {
    robot.time += [20, 20, 20, 45, 3, -9000][roll(6)];
    robot.set("front", roll(1200));
    robot.set("bumper", roll(2) === 0);
    if (roll(12) === 0) robot.kill("front");
    run.tick();
    return snapshot();
  });
  run.stop();
  return [...snapshots, snapshot()];
}

function expectAgreement(compiled, seed, ticks) {
  const expected = history(compiled, seed, ENGINES.reference(compiled), ticks);
  expect(expected.filter(({ fault }) => fault)).toEqual([]);
  expect(history(compiled, seed, ENGINES.js(compiled), ticks), `seed ${seed}`).toEqual(expected);
  expect(history(compiled, seed, ENGINES.thumb(compiled), ticks), `seed ${seed}`).toEqual(expected);
  expect(history(compiled, seed, undefined, ticks), `traced, seed ${seed}`).toEqual(expected);
  return expected;
}

const SEEDS = Number(process.env.ESPALIER_SEEDS ?? 300);

describe("random trees with random leaves", () => {
  test("do the same interpreted, as JavaScript, as Thumb and traced, within the stated bounds", () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const compiled = compileRandom(seed, 2 + (seed % 50));
      const snapshots = expectAgreement(compiled, seed, 30);

      const mostCalls = Math.max(...snapshots.map(({ events }) => events.length));
      expect(mostCalls).toBeLessThanOrEqual(emit(compiled, "thumb").worstCalls);
      expect(snapshots.at(-1).motors).toEqual({ left: 0, right: 0 });
    }
  });

  test("end every run of a leaf that they start, exactly once", () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const compiled = compileRandom(seed, 2 + (seed % 50));
      const phases = new Map();
      for (const { events } of history(compiled, seed, ENGINES.js(compiled), 30)) {
        for (const [phase, use] of events) phases.set(use, `${phases.get(use) ?? ""}${phase[0]}`);
      }
      for (const lifeCycle of phases.values()) {
        expect(lifeCycle, `seed ${seed}`).toMatch(/^(t+|(st+e)+)$/);
      }
    }
  });

  test.each([1, 2, 3])("agree with far branches and large slot numbers (seed %i)", (seed) => {
    const compiled = compileRandom(seed, 1200);
    expect(compiled.manifest.words).toBeGreaterThan(512);
    expect(emit(compiled, "thumb").code.length).toBeGreaterThan(16_000);
    expectAgreement(compiled, seed, 12);
  });
});

test("a branch reaches across any length of code", () => {
  // Each assignment adds 6 bytes, so these lengths cross both the 256-byte and the 2 KB limit.
  const lengths = [38, 336].flatMap((least) =>
    Array.from({ length: 8 }, (_, more) => least + more),
  );
  for (const length of lengths) {
    const body = "a = a + 1\n".repeat(length);
    const text = `var a = 0\ntree main = Sequence { if (bumper) {\n${body}} else { a = -a }\n a = a * 3 }`;
    const compiled = compileFile(disk, "far.btc", { ...RANDOM_ROBOT, leaves: new Map() }, { text });
    expectAgreement(compiled, length, 8);
  }
});
