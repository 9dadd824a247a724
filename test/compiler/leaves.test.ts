import { describe, expect, test } from "vitest";
import {
  FAILURE,
  RUNNING,
  SUCCESS,
  action,
  bool,
  condition,
  int,
  ref,
  symbol,
} from "../../src/index.js";
import { EMITTERS, rig } from "../support/tree-rig.js";

describe.each(EMITTERS)("leaves on the %s emitter", (emitter) => {
  const start = (text, leaves, options) => rig(emitter, text, { leaves, ...options });

  test("go through start, tick and end on every run", () => {
    const { sweep, events } = start("ReactiveSequence { !bumper A }", { A: "RSFR" });
    sweep("bumper", [false, false, false, false, true, true]);
    expect(events.join(", ")).toBe(
      "A start, A, A, A success, A start, A, A failure, A start, A, A halted",
    );
  });

  test("are set up once for each use, at load", () => {
    const states = [];
    const Tally = action({
      setup: () => states[states.push({ ticks: 0 }) - 1],
      tick: ({ state }) => (state.ticks++, FAILURE),
    });
    const { ticks } = start("Sequence { Tally Tally }", { Tally });
    expect(states).toEqual([{ ticks: 0 }, { ticks: 0 }]);
    ticks(3);
    expect(states).toEqual([{ ticks: 3 }, { ticks: 0 }]);
  });

  test("get every type of port, with defaults and the crate's quoted literals", () => {
    const seen = [];
    const See = condition({
      inputs: { n: int(4), on: bool(true), word: symbol("hall"), any: ref({ x: 1.5 }) },
      test: ({ inputs }) => seen.push({ ...inputs }) > 0,
    });
    const mapped = 'See (n <- "-12", on <- "false", word <- "кухня </script>", any <- 0.25)';
    start(`Sequence { n = 99  See  ${mapped} }`, { See }).tick();
    expect(seen).toEqual([
      { n: 4, on: true, word: "hall", any: { x: 1.5 } },
      { n: -12, on: false, word: "кухня </script>", any: 0.25 },
    ]);
  });

  test("write an output only when they call it, and may have two-way ports", () => {
    const Step = action({
      inputs: { n: int() },
      outputs: { n: int(), place: symbol() },
      tick({ inputs, outputs }) {
        outputs.n(inputs.n + 1);
        if (inputs.n === 1) outputs.place("kitchen");
        return SUCCESS;
      },
    });
    const text = 'Sequence { place = "hall"  Step (n <-> x)  place == "kitchen" }';
    const { ticks, run } = start(text, { Step });
    expect([ticks(3), run.get("x")]).toEqual(["FSF", 3]);
  });

  test("copy a ref by value, so a later write does not change the copy", () => {
    let serial = 0;
    const Make = action({
      outputs: { it: ref() },
      tick: ({ outputs }) => (outputs.it(++serial / 2), SUCCESS),
    });
    const { ticks, run } = start("Sequence { old = it  Make }", { Make });
    ticks(3);
    expect([run.get("old"), run.get("it")]).toEqual([1, 1.5]);
  });

  test("see the project's robot and the clock, but not the motors", () => {
    let robot;
    const Look = condition({ test: (leaf) => (robot = leaf.robot).atKitchen() });
    expect(start("Look", { Look }, { extension: { atKitchen: () => true } }).tick()).toBe("S");
    expect([robot.now(), robot.drive]).toEqual([20, undefined]);
  });

  const writing = (port, value) => ({
    outputs: { x: port },
    tick: ({ outputs }) => (outputs.x(value), SUCCESS),
  });
  const driving = (...speeds) => ({
    drives: true,
    tick: ({ drive }) => (drive(...speeds), RUNNING),
  });

  test.each([
    ["throws", { tick: () => JSON.parse("{") }, /JSON/],
    ["returns nothing", { tick() {} }, /no valid result/],
    ["returns true", { tick: () => true }, /no valid result/],
    ["returns 1", { tick: () => 1 }, /no valid result/],
    ["returns a promise", { tick: async () => SUCCESS }, /no valid result/],
    ["is a condition that returns nothing", { test() {} }, /no valid result/],
    ["is a condition that returns running", { test: () => RUNNING }, /no valid result/],
    ["writes a decimal to an int", writing(int(), 1.5), /wrong type/],
    ["writes NaN to an int", writing(int(), NaN), /wrong type/],
    ["writes too much to an int", writing(int(), 2 ** 31), /wrong type/],
    ["writes a number to a bool", writing(bool(), 1), /wrong type/],
    ["writes a number to a symbol", writing(symbol(), 1), /wrong type/],
    ["drives at a decimal speed", driving(10, 0.5), /wrong type/],
    ["drives at no speed", driving(10), /wrong type/],
  ])("stop the robot, and are named, when one %s", (_, Bad, reason) => {
    let stops = 0;
    const text =
      "Parallel { Drive (left <- 50, right <- 50)  Forever { Sequence { bumper Bad } } }";
    const { tick, wheels, run, compiled } = start(
      text,
      { Bad },
      { extension: { stop: () => stops++ } },
    );
    tick();
    expect(wheels()).toEqual([50, 50]);
    stops = 0;
    tick({ bumper: true });
    tick({ bumper: false });
    expect([wheels(), run.running, stops]).toEqual([[0, 0], false, 1]);
    expect(run.machine.fault.error.message).toMatch(reason);
    expect(compiled.map.nodes[run.machine.fault.node].name).toBe("Bad");
  });

  test("cannot fill the board with new texts", () => {
    let serial = 0;
    const Chatter = {
      outputs: { x: symbol() },
      tick: ({ outputs }) => (outputs.x(`${serial++}`), SUCCESS),
    };
    const { ticks, run } = start("Chatter", { Chatter });
    ticks(100);
    expect([serial, run.running]).toEqual([65, false]);
  });
});
