import { describe, expect, test } from "vitest";
import { Slot } from "../../src/runtime/abi.js";
import { EMITTERS, rig } from "../support/tree-rig.js";

// The peers' own nodes are covered by their traces, in test/conformance. Ticks are 20 ms apart.
describe.each(EMITTERS)("on the %s emitter", (emitter) => {
  const start = (text, leaves = {}, options = {}) => rig(emitter, text, { leaves, ...options });

  test.each([
    ["Wait (ms <- 50)", {}, "RRRSRRRS"],
    ["Wait (ms <- 0)", {}, "SS"],
    ["Timeout (ms <- 40) { A }", { A: "R" }, "RRFRRF"],
    ["Timeout (ms <- 40) { A }", { A: "RRSR" }, "RRSRRF"],
    ["Delay (ms <- 40) { A }", { A: "RFS" }, "RRRFRRS"],
    ["Cooldown (ms <- 60) { A }", { A: "FRS" }, "FRSFFSFFS"],
    ["Forever { A }", { A: "SFR" }, "RRRR"],
    ["WaitUntil { A }", { A: "FRS" }, "RRS"],
    ["Debounce (ms <- 40) { A }", { A: "SSFSSSFSFFF" }, "FFFFFSSSSSF"],
    ["Repeat (n <- 2) { A }", { A: "S" }, "RRSRRS"],
    ["Repeat (n <- 2, pause <- false) { A }", { A: "S" }, "RSRS"],
    ["Retry (n <- 2, pause <- false) { A }", { A: "F" }, "RFRF"],
    ["Retry (n <- 0) { A }", { A: "S" }, "FF"],
    ["Sequence { var n  Repeat { A } }", { A: "S" }, "FF"],
    ["Parallel { Wait (ms <- 20)  Wait (ms <- 60) }", {}, "RRRS"],
    ["Parallel (success <- 2) { A B C }", { A: "S", B: "RRS", C: "R" }, "RRS"],
    ["Parallel (success <- 2, failure <- 2) { A B C }", { A: "F", B: "RRS", C: "RS" }, "RRS"],
    ["Parallel (success <- 2, failure <- 3) { A B C }", { A: "F", B: "RF", C: "R" }, "RF"],
    ["Parallel { A  Background { B } }", { A: "RS", B: "R" }, "RS"],
    [
      "Parallel (success <- 1, failure <- 2) { A B Background { C } }",
      { A: "R", B: "R", C: "RF" },
      "RF",
    ],
    ["Sequence {}", {}, "S"],
    ["Fallback {}", {}, "F"],
    ["Sequence { if (A) { B } else if (C) { false } }", { A: "F", B: "S", C: "FS" }, "SF"],
  ])("%s with %j gives %s", (text, leaves, results) => {
    expect(start(text, leaves).ticks(results.length)).toBe(results);
  });

  test.each([
    "Wait (ms <- 60)",
    "Delay (ms <- 60) { true }",
    "Drive (left <- 1, right <- 1, ms <- 60)",
  ])("a halt starts the time of %s again", (node) => {
    const { sweep } = start(`ReactiveSequence { front > 100\n ${node} }`);
    expect(sweep("front", [500, 500, 50, 500, 500, 500, 500])).toBe("RRFRRRS");
  });

  test("Timeout halts its child once", () => {
    const { ticks, count } = start("Timeout (ms <- 40) { A }", { A: "R" });
    ticks(3);
    expect([count("A"), count("A halted")]).toEqual([3, 1]);
  });

  test("timers hold across the wrap of the clock", () => {
    const { run, ticks } = start("Wait (ms <- 100)");
    run.pool[Slot.Now] = 2 ** 31 - 50;
    expect(ticks(6)).toBe("RRRRRS");
    expect(run.get("now")).toBeLessThan(0);
  });

  test("Debounce does not count the time for which it was not looking", () => {
    const { tick, ticks } = start("ReactiveSequence { !bumper  Debounce (ms <- 40) { true } }");
    ticks(2);
    tick({ bumper: true });
    expect(tick({ bumper: false }) + ticks(2)).toBe("FFS");
  });

  test("Hysteresis is on below one limit, and off at the other", () => {
    const { sweep } = start("Hysteresis (value <- front, below <- 200, until <- 250)");
    expect(sweep("front", [200, 199, 200, 249, 250, 200, 199])).toBe("FSSSFFS");
  });

  test("Count and StatusToBlackboard take note of their child", () => {
    const ports = "ticks -> t, successes -> s, failures -> f, running -> r, halts -> h";
    const text = `ReactiveSequence { !bumper  Count (${ports}) { StatusToBlackboard (status -> last) { A } } }`;
    const { sweep, run } = start(text, { A: "SSFR" });
    sweep("bumper", [false, false, false, false, true, true]);
    expect([..."tsfrh", "last"].map((name) => run.get(name))).toEqual([4, 2, 1, 1, 1, "running"]);
  });

  test("RandomInt covers its range evenly, and follows the seed", () => {
    const draw = (seed, count) => {
      const { tick, run } = start("RandomInt (min <- -2, max <- 2, value -> x)", {}, { seed });
      return Array.from({ length: count }, () => tick() && run.get("x"));
    };
    const firsts = Array.from({ length: 200 }, (_, seed) => draw(seed + 1, 1)[0]);
    for (const numbers of [draw(1, 200), firsts]) {
      const counts = [-2, -1, 0, 1, 2].map((value) => numbers.filter((x) => x === value).length);
      expect(counts.reduce((sum, count) => sum + count)).toBe(200);
      expect(Math.min(...counts)).toBeGreaterThan(24);
    }
    expect(draw(7, 20)).toEqual(draw(7, 20));
    expect(draw(7, 20)).not.toEqual(draw(8, 20));
  });

  test("RandomSelector tries each child once, in every order", () => {
    const { tick, events } = start("RandomSelector { A B C }", { A: "F", B: "F", C: "F" });
    const orders = new Set();
    for (let round = 0; round < 60; round++) {
      expect(tick()).toBe("F");
      orders.add(
        events
          .splice(0)
          .filter((event) => event.length === 1)
          .join(""),
      );
    }
    expect([...orders].sort()).toEqual(["ABC", "ACB", "BAC", "BCA", "CAB", "CBA"]);
  });

  test("RandomSelector stays with a running child", () => {
    const { ticks, count } = start("RandomSelector { A B }", { A: "RRRS", B: "RRRS" });
    expect(ticks(4)).toBe("RRRS");
    expect([count("A"), count("B")].sort()).toEqual([0, 4]);
  });

  test("Log keeps its text and values for the host", () => {
    const { run, tick } = start('Log (text <- "a \\"wall\\"", mm <- front / 2, hit <- bumper)');
    tick({ front: 300 });
    expect(run.takeLogs()).toEqual([
      { node: 0, text: 'a "wall"', values: { mm: 150, hit: false }, missed: 0 },
    ]);
    expect(run.takeLogs()).toEqual([]);
  });

  describe("subtrees", () => {
    test("have their own variables in each use, and defaults", () => {
      const { ticks, run } = start(`
        tree main = Sequence { Tally (total -> a)  Tally (step <- 10, total -> b) }
        tree Tally(in step: int = 1, out total: int) = Sequence { sum = sum + step  total = sum }`);
      ticks(3);
      expect(["a", "b", "Tally#2/sum"].map((name) => run.get(name))).toEqual([3, 30, 30]);
    });

    test("leave the caller's variable alone until an output is set", () => {
      const { tick, run } = start(`
        var x = 7
        tree main = Maybe (result -> x)
        tree Maybe(out result) = Sequence { bumper  result = 1 }`);
      expect([tick() && run.get("x"), tick({ bumper: true }) && run.get("x")]).toEqual([7, 1]);
    });

    test("share an inout variable with their caller", () => {
      const { ticks, run } = start(`
        var x = 1
        tree main = Double (n <-> x)
        tree Double(inout n) = Sequence { n = n * 2 }`);
      ticks(3);
      expect(run.get("x")).toBe(8);
    });

    test("take children, which keep their author's variables", () => {
      const { tick, run } = start(
        `
        tree main = Sequence { var limit = 1  Unless (limit <- 200) { Unless (limit <- 100) { limit = limit + 1  A } } }
        tree Unless(in limit: int, children steps) = ReactiveSequence { front > limit  steps }`,
        { A: "S" },
      );
      expect([tick({ front: 150 }), tick({ front: 250 }), run.get("limit")]).toEqual(["F", "S", 2]);
    });

    test("and leaves beat a built-in of the same name", () => {
      const { tick, count } = start("tree main = Sequence { Stop Wait }\ntree Stop = A", {
        A: "S",
        Wait: "F",
      });
      expect([tick(), count("A"), count("Wait")]).toEqual(["F", 1, 1]);
    });
  });

  describe("where a peer has a bug", () => {
    test("a pre-empted branch starts again from its guards", () => {
      const { ticks, count } = start("ReactiveFallback { A  Sequence { B C } }", {
        A: "FSF",
        B: "S",
        C: "R",
      });
      expect(ticks(3)).toBe("RSR");
      expect([count("B"), count("C halted"), count("C start")]).toEqual([2, 1, 2]);
    });

    test("ForceFailure ticks its child, and passes on running", () => {
      expect(start("ForceFailure { A }", { A: "RS" }).ticks(2)).toBe("RF");
    });

    test("an exhausted Retry fails", () => {
      const { ticks, count } = start('Sequence { Retry (n <- "2") { A } }', { A: "F" });
      expect([ticks(3), count("A")]).toEqual(["RRF", 2]);
    });

    test("the root's ports count", () => {
      expect(start('Repeat (n <- "2") { A }', { A: "S" }).ticks(3)).toBe("RRS");
    });

    test("a Repeat of no rounds succeeds without a tick of its child", () => {
      const { ticks, events } = start("Repeat (n <- 0, pause <- false) { A }", { A: "S" });
      expect([ticks(2), events]).toEqual(["SS", []]);
    });
  });
});
