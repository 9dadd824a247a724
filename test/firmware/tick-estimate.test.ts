import { expect, test } from "vitest";
import { stepCycles } from "../../src/compiler/step-cycles.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { RP2040 } from "../support/board-kinds.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";

/** The estimate is within this factor of the firmware, either way. */
const FACTOR = 2;
/** What a refusal rests on is at most this many times too high. */
const LEAST_FACTOR = 1.2;

const repeat = (times: number, body: string) =>
  `RepeatUntilFailure (num_cycles <- ${times}, yield <- false) { ${body} }`;
const times = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");

/** Every tick of each takes its dearest way, or nearly. `n` is a number of rounds. */
const TREES: Record<string, (n: number) => string> = {
  counting: (n) => repeat(n, "x = x + 1"),
  arithmetic: (n) => repeat(n, "x = (x * x + 12345) % 1000 + abs(x - 7) / 3"),
  "nested loops": (n) => repeat(n / 10, repeat(10, "x = x + 1")),
  "a loop of tests": (n) => repeat(n, `Sequence { x = x + 1\n x > 0\n front > 5 }`),
  "a loop of choices": (n) =>
    repeat(n, `Fallback { ${times(4, (i) => `Sequence { x == ${-1 - i}\n x = ${i} }`)}\n x = 9 }`),
  "a loop of leaves": () => repeat(50, "Hoot"),
  "a row of assignments": () => times(60, (i) => `x = x + ${i}`),
  "a row of guards": () =>
    `ReactiveFallback { ${times(40, (i) => `ReactiveSequence { front < ${i}\n Drive (left <- ${i}, right <- 0) }`)}\n x = 1 }`,
};

const folder = testRobotFolder();

describeOnRp2040("the estimate of a tick's cycles", () => {
  test.each([
    ["js", 50],
    ["thumb", 10_000],
  ] as const)("is near what the firmware takes, for %s", async (emitter, rounds) => {
    // The estimate is of the tree alone. The usual black box gives way to one that is slow.
    const pools = { nodes: 128, blackboard: 64, refs: 8, code: 12_288, log: 0 };
    const rig = (await flashedRigs({ ...RP2040, emitter }, folder, { pools }))();
    const { board } = rig;
    for (const [kind, body] of Object.entries(TREES)) {
      const text = `var x = 1\ntree main = Forever { Sequence { lamp = !lamp\n ${body(rounds)} } }`;
      await rig.upload(text, { save: false });
      await rig.talk((client) => client.start());
      const marks: number[] = [];
      const stopMarking = board.onEdge(RP2040.pins.lamp, () => marks.push(board.busyCycles));
      board.runUntil(() => marks.length > 3, 3000);
      stopMarking();
      await rig.talk((client) => client.stop());
      // The quickest tick had the least to do with the sonar.
      const measured = Math.min(...marks.slice(1).map((mark, i) => mark - marks[i]));

      const { compiled, image } = rig.tree(text);
      const { most, loops } = stepCycles(compiled.program, emitter, image.emitted);
      const least = Math.max(0, ...loops.map((loop) => loop.least));
      expect.soft(most / measured, kind).toBeGreaterThan(1 / FACTOR);
      expect.soft(most / measured, kind).toBeLessThan(FACTOR);
      expect.soft(least / measured, kind).toBeLessThan(LEAST_FACTOR);
    }
  });
});
