import { describe, expect, test } from "vitest";
import { action, RUNNING } from "../../src/index.js";
import { EMITTERS, rig } from "../support/tree-rig.js";

// Faults that users of other behaviour-tree libraries have met, on a robot with 50 ms ticks.
const CRUISE = "Drive (left <- 70, right <- 70)";
const REVERSE = "Drive (left <- -50, right <- -50)";

describe.each(EMITTERS)("on the %s emitter", (emitter) => {
  const start = (text, leaves) => rig(emitter, text, { leaves, tickMs: 50 });

  test("a late halt does not undo the command of the branch that took over", () => {
    let drive;
    const Cruise = action({
      drives: true,
      tick: (leaf) => ((drive = leaf.drive)(70, 70), RUNNING),
      end: () => drive(0, 0),
    });
    const text = `ReactiveFallback { ReactiveSequence { front < 200  ${REVERSE} }  Cruise }`;
    const { sweep, wheels } = start(text, { Cruise });
    sweep("front", [1000, 100]);
    expect(wheels()).toEqual([-50, -50]);
  });

  test("a reactive fallback sees a higher priority at once; a remembering one is warned of", () => {
    const body = `{ ReactiveSequence { front < 20  ${REVERSE} }  ${CRUISE} }`;
    const [reactive, remembering] = [start(`ReactiveFallback ${body}`), start(`Fallback ${body}`)];
    for (const { sweep } of [reactive, remembering]) sweep("front", [100, 100, 100, 10]);
    expect([reactive.wheels(), reactive.compiled.warnings]).toEqual([[-50, -50], []]);
    expect(remembering.wheels()).toEqual([70, 70]);
    expect(remembering.compiled.warnings).toMatchObject([{ code: "guard-cannot-interrupt" }]);
  });

  test("an earlier child of a reactive sequence may start running", () => {
    const { ticks, count, run } = start("ReactiveSequence { Clear Cruise }", {
      Clear: "SSSSRRRS",
      Cruise: "R",
    });
    expect([ticks(7), count("Cruise"), count("Cruise halted")]).toEqual(["RRRRRRR", 4, 1]);
    ticks(1);
    expect([count("Cruise start"), run.machine.fault]).toEqual([2, undefined]);
  });

  test("instant steps all run in one tick, with no look at the guard between them", () => {
    const leaves = { Guard: "S", On: "S", Beep: "S", Off: "S" };
    const { tick, events } = start("ReactiveSequence { Guard  Sequence { On Beep Off } }", leaves);
    expect(tick()).toBe("S");
    expect(events.filter((event) => event in leaves)).toEqual(["Guard", "On", "Beep", "Off"]);
  });

  test("Finally turns the lamp off when a bumper interrupts", () => {
    const { ticks, tick, robot } = start(`ReactiveSequence {
      !bumper
      Finally { Sequence { lamp = true  Drive (left <- 70, right <- 70, ms <- 2000) }  lamp = false }
    }`);
    ticks(20);
    expect(robot.outputs.lamp).toBe(true);
    tick({ bumper: true });
    expect(robot.outputs.lamp).toBe(false);
  });

  test("a parallel that fails halts its drive exactly once", () => {
    const text = `Parallel { Count (halts -> halts) { ${CRUISE} }  front > 200 }`;
    const { sweep, run, wheels } = start(text);
    expect([sweep("front", [900, 900, 100]), run.get("halts"), wheels()]).toEqual([
      "RRF",
      1,
      [0, 0],
    ]);
  });

  test("an unlimited retry of an instant check takes one look a tick", () => {
    const { sweep } = start("WaitUntil { front > 200 }");
    expect(sweep("front", [50, 50, 50, 50, 50, 50, 900])).toBe("RRRRRRS");
  });

  test.each([
    ["SequenceWithMemory", ["A", "B", "B"]],
    ["Sequence", ["A", "B", "A", "B"]],
  ])("after a halt, a %s goes on with %j", (kind, legs) => {
    const { ticks, events } = start(`ReactiveSequence { Charged  ${kind} { A B C } }`, {
      Charged: "SFS",
      A: "S",
      B: "R",
      C: "S",
    });
    ticks(3);
    expect(events.filter((event) => event.length === 1)).toEqual(legs);
  });

  test("text given to a subtree's output is an error that shows the cure", () => {
    const scan = (port) =>
      `tree main = Sequence {\n  Scan (${port})\n  heading == 90\n}\ntree Scan(out heading) = Sequence { heading = 90 }`;
    expect(() => start(scan('heading -> "heading"'))).toThrow(
      /test\.btc:2:\d+: error[^]*heading -> heading/,
    );
    expect(start(scan("heading -> heading")).tick()).toBe("S");
  });

  test("a search gives up after ten simulated minutes, on the same tick every time", () => {
    const { ticks } = start(`Timeout (ms <- 600000) { ${CRUISE} }`);
    expect(ticks(12_001).indexOf("F")).toBe(12_000);
  });
});
