import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { compileFile } from "../../src/compiler/compile.js";
import { makeImage } from "../../src/compiler/image.js";
import { poolDemands, refuseExcess } from "../../src/robot/fit.js";
import { int, ref, SUCCESS } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";

const tick = () => SUCCESS;
const shape = {
  ...RANDOM_ROBOT,
  leaves: new Map(
    Object.entries({
      Beep: { inputs: { pitch: int() }, tick },
      Aim: { inputs: { front: int() }, outputs: { lamp: int() }, tick },
      Find: { outputs: { pose: ref() }, tick },
    }),
  ),
};
const GO = "Drive (left <- 50, right <- 50)";

function check(source, options = {}) {
  const text = /\btree /.test(source) ? source : `tree main = Sequence {\n${source}\n}`;
  return checkFile(disk, "t.btc", shape, { text, ...options }).diagnostics;
}

function brief({ severity, code, span, message, hint }) {
  return `${severity} ${code} ${span.line}:${span.column} ${message} / ${hint}`;
}

describe("each mistake gets one finding, with its place and a fix", () => {
  test.each([
    ["Sequnce { Stop }", /^error unknown-node 2:1 .*Did you mean `Sequence`/],
    ["Selector { Stop }", /^error unknown-node .*`Fallback`/],
    ["constructor", /^error unknown-variable/],
    ["Drive (lefft <- 1, right <- 1)", /^error unknown-port 2:8 .*Did you mean `left`/],
    ["Stop (toString <- 1)", /^error unknown-port .*takes no ports/],
    ["fornt < 200", /^error unknown-variable 2:1 .*Did you mean `front`/],
    ["front.ag < 200", /^error unknown-variable .*`front.age`/],
    ["bumpr", /^error unknown-variable .*`bumper`/],
    ["speed = 1\nBeep (pitch <- sped)", /^error unknown-variable 3:16 .*`speed`/],
    ["x = abz(1)", /^error .*Did you mean `abs`/],
    ["x = min(1)", /^error wrong-operand-count .*takes 2/],
    ["Beep (pitch -> x)", /^error wrong-arrow 2:7 .*`pitch <- x`/],
    ["Find (pose <- x)", /^error wrong-arrow .*`pose -> x`/],
    ["Beep", /^error missing-port 2:1 .*`pitch`/],
    ["left = 1\nDrive (right <- 1)", /^error missing-port .*`left`/],
    ["Aim", /^error missing-port .*`front`/],
    ["tree main = T\ntree T(in ms: int) = Wait (ms <- ms)", /^error missing-port 1:13/],
    ["Wait (ms <- bumper)", /^error type-clash 2:13 .*needs an int, but this is a bool/],
    ["x = 1\nx = true", /^error type-clash 3:5/],
    ["front", /^error type-clash .*Compare it/],
    ["Wait (ms <- 0.5)", /^error type-clash .*whole number/],
    ['Wait (ms <- "0.5")', /^error type-clash .*whole number/],
    ["x = front * 0.5", /^error type-clash .*whole number/],
    ['speed = 1\nWait (ms <- "speed")', /^error type-clash .*leave out the quotes/],
    ["Find\npose > 1", /^error type-clash .*ref/],
    ["Find\npose == pose", /^error type-clash .*ref/],
    ["Find\nLog (at <- pose)", /^error type-clash .*ref/],
    ["x = 2147483648", /^error out-of-range 2:5/],
    ["Wait (ms <- -1)", /^error out-of-range .*0 or more/],
    ["Drive (left <- 255, right <- 0)", /^error out-of-range .*-100 to 100/],
    ["arm = 181", /^error out-of-range .*0 to 180/],
    ["tree main = T (ms <- -5)\ntree T(in ms) = Wait (ms <- ms)", /^error out-of-range 1:22/],
    ["Parallel (success <- 3) { true true }", /^error out-of-range/],
    ["Hysteresis (value <- front, below <- 9, until <- 1)", /^error out-of-range .*Swap/],
    ['WaitUntil (status <- "done") { true }', /^error out-of-range .*"success"/],
    ["Parallel (success <- front) { true true }", /^error not-constant/],
    ["param p = front\ntree main = p > 0", /^error not-constant/],
    ["true = 3", /^error syntax 2:1 .*variable/],
    ["front = 1", /^error write-to-sensor 2:1/],
    ["var front", /^error write-to-sensor/],
    ["RandomInt (min <- 1, max <- 2, value -> now)", /^error write-to-sensor/],
    ["param front = 1\ntree main = true", /^error repeated-name/],
    ["Inverter { true true }", /^error wrong-child-count .*takes 1 child, but has 2/],
    ["Inverter", /^error wrong-child-count .*has none/],
    ["Stop { true }", /^error wrong-child-count .*takes no children/],
    ["tree main = T\ntree T(child c) = c", /^error wrong-child-count 1:13/],
    ["tree main = A\ntree A = B\ntree B = A", /^error recursion 3:10 .*A -> B -> A/],
    ["Finally { true  Wait (ms <- 5) }", /^error slow-clean-up/],
    ["not bumper", /^error unknown-variable 2:1 .*Did you mean `!`/],
    ["bumper = true", /^error write-to-sensor 2:1 .*`==`/],
    ["tree mian = true", /^error no-entry .*Did you mean `main`/],
    ["tree main = true\ntree Spare = Nope", /^error unknown-node 2:14/],
    ["tree main = Sequence { T T }\ntree T = Nope", /^error unknown-node 2:10/],

    ['room = "K\uFFFDche"', /^warning unreadable-text 2:8 .*UTF-8/],
    ["var ready\nready", /^warning never-written 3:1/],
    ["IsTrue (input <- ready)", /^warning never-written/],
    [`${GO}\nStop`, /^warning unreachable 3:1 .*never ends/],
    ["Fallback { x = 1\nStop }", /^warning unreachable .*never fails/],
    [
      `Fallback { Sequence { front < 200  Stop }\n${GO} }`,
      /^warning guard-cannot-interrupt 2:23 .*ReactiveFallback/,
    ],
    [
      `tree main = Fallback { Avoid Cruise }\ntree Avoid = Sequence { bumper Stop }\ntree Cruise = ${GO}`,
      /^warning guard-cannot-interrupt 2:25/,
    ],
    [`front > 200\n${GO}`, /^warning never-again 2:1 .*ReactiveSequence/],
    ["speed = front / 10\nDrive (left <- speed, right <- speed)", /^warning never-again 2:1/],
    [`Debounce (ms <- 60) { front > 200 }\n${GO}`, /^warning never-again 2:23/],
    [`if (front < 200) { Wait (ms <- 9) }\n${GO}`, /^warning never-again 2:5/],
    [`tree main = Sequence { Clear ${GO} }\ntree Clear = front > 200`, /^warning never-again 2:14/],
    [
      "Parallel { speed = front / 10\nDrive (left <- speed, right <- speed) }",
      /^warning never-again 2:12 .*`Forever`/,
    ],
    ...[
      "Sequence { Debounce (ms <- 60) {\nfront < 200 }  Stop }",
      "Sequence { var near = 200\nfront < near  Stop }",
      "Timeout (ms <- 900) { Sequence {\nfront < 200  Wait (ms <- 9) } }",
    ].map((branch) => [`Fallback { ${branch}\n${GO} }`, /^warning guard-cannot-interrupt 3:1 /]),
    [`if (front > 200) { ${GO} }`, /^warning never-again/],
    [`Parallel { ${GO}\nForever { Stop } }`, /^warning parallel-drivers 3:11/],
    ["Wait (ms <- 1, ms <- 2)", /^warning repeated-port/],
    ["tree main = true\ntree main = false", /^warning repeated-tree 2:/],
    ["tree Helper = true", /^warning no-entry/],
    ["node Hum { in pitch }\ntree main = Hum (pitch <- 1)", /^warning unwritten-leaf/],
  ])("%j", (source, expected) => {
    expect(check(source).map(brief)).toEqual([expect.stringMatching(expected)]);
  });
});

test.each([
  `ReactiveFallback { Sequence { front < 200  Stop }  ${GO} }`,
  `ReactiveSequence { speed = front / 10  Drive (left <- speed, right <- speed) }`,
  `lamp = true\nstarted = now\nlaps = laps + 1\nWaitUntil { bumper }\n${GO}`,
  `Fallback { Timeout (ms <- 900) { ReactiveFallback { front > 500  ${GO} } }  ${GO} }`,
  "RandomInt (min <- 3, max <- 7, value -> n)\nspeed = n * 10\nDrive (left <- speed, right <- speed)",
  "Parallel { Forever { speed = front / 10 }\nDrive (left <- speed, right <- speed) }",
  `FailureIsRunning { bumper }\nOneShot { home = front }\n${GO}`,
  "tree main = Turn (left <- true)\ntree Turn(in left) = Fallback { Sequence { left  Stop }  Stop }",
  "tree main = Sequence { Try { Stop }  Try { bumper } }\ntree Try(child c) = Fallback { c  Stop }",
  "pitch = 3\nBeep",
  "var now = true\nnow",
  "tree main = T { T { true } }\ntree T(child c) = c",
  "tree main(in pitch) = Beep",
])("%j is clean", (source) => {
  expect(check(source).map(brief)).toEqual([]);
});

test("an unmapped output never reaches a pin of the same name", () => {
  const { map } = compileFile(disk, "t.btc", shape, { text: "tree main = Aim (front <- 1)" });
  expect(map.variables.map(({ name }) => name)).toContain("Aim.lamp");
});

test("all the errors of a file come in one run, in order, syntax errors among them", () => {
  const found = check("Nope\nx = = 1\nfront = 2\nWait (ms <- true)\nfornt < 1");
  expect(found.map(({ span }) => span.line)).toEqual([2, 3, 4, 5, 6]);
});

test("stubs stand in for another robot's nodes, even under our names", () => {
  const source = 'Fly (to <- goal, speed <- 0.5)\nDrive (direction <- "back")\nThrottle { Land }';
  expect(check(source, { stubs: true }).map(({ severity, code }) => `${severity} ${code}`)).toEqual(
    ["warning never-written", "warning foreign-node", "warning stubbed-parent"],
  );
});

test("a tree that is to run needs its entry and its declared leaves", () => {
  const compile = (text) => () => compileFile(disk, "t.btc", shape, { text });
  expect(compile("tree Helper = true")).toThrow(/error: there is no tree called `main`/);
  expect(compile("node Hum {}\ntree main = Hum")).toThrow(/error: `Hum` is declared/);
});

test("a tree that does not fit the pools is refused with the figures", () => {
  const text = `tree main = Sequence { ${"Wait (ms <- 1) ".repeat(10)} }`;
  const compiled = compileFile(disk, "t.btc", shape, { text });
  const tree = { file: "t.btc", compiled, image: makeImage(compiled, "js") };
  const pools = { nodes: 16, blackboard: 4, refs: 0, code: 4096 };
  expect(() => refuseExcess(poolDemands(tree, pools), tree.file)).toThrow(
    /needs 21 words of the nodes pool, and there are 16\..*`pools.nodes`/,
  );
});

describe("limits", () => {
  const chain = (count, body) =>
    Array.from({ length: count }, (_, i) => `tree T${i} = ${body(`T${i + 1}`)}`).join("\n") +
    `\ntree T${count} = true\ntree main = T0`;
  const refusal = (source) =>
    check(source)
      .map(({ message }) => message)
      .join();

  test("4,096 nodes and 64 levels pass, and one more does not", () => {
    expect(refusal("Stop\n".repeat(4095))).toBe("");
    expect(refusal("Stop\n".repeat(4096))).toMatch(/over 4096 nodes/);
    expect(refusal(chain(62, (next) => next))).toBe("");
    expect(refusal(chain(63, (next) => next))).toMatch(/over 64 levels/);
  });

  test("a small file that expands without end is refused", () => {
    expect(refusal(chain(25, (next) => `Sequence { ${next} ${next} }`))).toMatch(/over 4096 nodes/);
    const doubling = Array.from(
      { length: 50 },
      (_, i) => `tree T${i}(children c) = T${i + 1} { c c }`,
    );
    const source = `${doubling.join("\n")}\ntree T50(children c) = true\ntree main = T0 { true }`;
    expect(refusal(source)).toMatch(/terms once its subtrees are expanded/);
  });

  test("a file of nothing but mistakes gets a bounded report", () => {
    const source = Array.from({ length: 4000 }, (_, i) => `x${i} = y${i}`).join("\n");
    expect(check(source).length).toBeLessThan(250);
  });
});
