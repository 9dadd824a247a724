import { spawn } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { RUNNING, SUCCESS } from "espalier";
import { DEAD, desk, noisy, ramp, unreached } from "espalier/testing";
import { describe, expect, test, vi } from "vitest";
import { defaultConfig } from "../../src/robot/project.js";
import { packagePath } from "../../src/node/package-path.js";
import { finished } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const CONFIG = `export default ${JSON.stringify(defaultConfig())}`;
const AVOID = `tree main = ReactiveFallback {
    Sequence {
        front < 200
        back: Drive (left <- -50, right <- -50, ms <- 300)
    }
    Drive (left <- 70, right <- 70)
}`;
const LEAVES = `import { action, condition, int, SUCCESS } from "espalier";
export const Lit = condition({ test: ({ robot }) => robot.lit() });
export const Scan = action({
  outputs: { heading: int() },
  setup() { if (globalThis.scannerIsMissing) throw new Error("no scanner"); },
  tick({ outputs }) { outputs.heading(1); return SUCCESS; },
});
export const Jam = action({ tick() { throw new Error("the arm is jammed"); } });`;

function treeFile(tree, files = {}) {
  return join(folderWith({ "main.btc": tree, ...files }), "main.btc");
}

const withLeaves = (tree, files = {}) =>
  treeFile(tree, { "espalier.config.ts": CONFIG, "leaves.ts": LEAVES, ...files });

function readings(robot, ticks) {
  return Array.from({ length: ticks }, () => robot.tick().get("front"));
}

test("a typical test is five lines", async () => {
  const robot = await desk(treeFile(AVOID));
  robot.set({ front: 1000 }).run({ ms: 100 });
  expect(robot.motors).toEqual({ left: 70, right: 70 });
  robot.set({ front: 150 }).tick();
  expect(robot.motors).toEqual({ left: -50, right: -50 });
});

test("nodes are read by name or label", async () => {
  const robot = await desk(treeFile(AVOID));
  robot.set({ front: [1000, 100] }).tick(2);
  expect(robot.running).toEqual(["ReactiveFallback", "Sequence", "back"]);
  expect(["back", "Drive", "front < 200"].map((name) => robot.status(name))).toEqual([
    "running",
    "running",
    "success",
  ]);
  expect(() => robot.status("bak")).toThrow("Did you mean `back`?");
});

test("a search that gives up after ten minutes does so on the same tick, with no waiting", async () => {
  const robot = await desk(
    treeFile("tree main = Timeout (ms <- 600000) { Drive (left <- 9, right <- 9) }"),
  );
  robot.run({ until: () => robot.status("Timeout") === "failure", ms: 700_000 });
  expect(robot.now).toBe(600_020);
});

test("a restart keeps params and forgets variables, and logs are kept", async () => {
  const tree =
    'param step = 1\nvar n = 0\ntree main = Sequence {\n n = n + step\n Log (text <- "at", n <- n)\n}';
  const robot = await desk(treeFile(tree));
  robot.set({ step: 5 }).tick(2).stop().tick(3).start().tick();
  expect(robot.logs).toEqual(["at n=5", "at n=10", "at n=5"]);
});

describe("a scripted sensor", () => {
  test("follows a ramp from the moment that it is set", async () => {
    const robot = (await desk(treeFile(AVOID))).run({ ms: 1000 });
    robot.set({ front: ramp({ from: 900, to: 600, ms: 60 }) });
    expect(readings(robot, 4)).toEqual([800, 700, 600, 600]);
  });

  test("follows a list or a function, until it is set again", async () => {
    const robot = await desk(treeFile(AVOID));
    expect(readings(robot.set({ front: [5, 6] }), 3)).toEqual([5, 6, 6]);
    expect(readings(robot.set({ front: (ms) => 2 * ms }), 2)).toEqual([40, 80]);
    expect(readings(robot.set({ front: 7 }), 2)).toEqual([7, 7]);
  });

  test("has noise that its seed decides", async () => {
    const robot = await desk(treeFile(AVOID));
    const sample = (seed) => readings(robot.set({ front: noisy(500, { spread: 10, seed }) }), 500);
    expect(sample(1)).toEqual(sample(1));
    expect(sample(1)).not.toEqual(sample(2));
    expect([Math.min(...sample(1)), Math.max(...sample(1))]).toEqual([490, 510]);
  });

  test("can die and come back", async () => {
    const robot = await desk(treeFile(AVOID));
    robot.set({ front: [800, DEAD, 800] });
    expect([1, 2, 3].map(() => robot.tick().motors.left)).toEqual([70, 0, 70]);
  });
});

describe("a stub", () => {
  test("gives its results in turn for a leaf that nobody has written", async () => {
    const file = treeFile(
      "tree main = Sequence {\n Grab (force <- 3)\n Drive (left <- 1, right <- 1)\n}",
    );
    const robot = await desk(file, { stubs: { Grab: ["failure", RUNNING, true] } });
    expect([1, 2, 3].map(() => robot.tick().status("Grab"))).toEqual([
      "failure",
      "running",
      "success",
    ]);
    expect(robot.motors).toEqual({ left: 1, right: 1 });
  });

  test("reads inputs and writes outputs", async () => {
    const file = treeFile(
      "tree main = Sequence {\n Aim (at <- front, turn -> turn)\n Drive (left <- turn, right <- 0)\n}",
    );
    const Aim = ({ at }) => ({ result: SUCCESS, outputs: { turn: at / 10 } });
    const robot = await desk(file, { stubs: { Aim } });
    expect(robot.set({ front: 420 }).tick().motors.left).toBe(42);
  });

  test("takes its ports' types and defaults from a declaration", async () => {
    const file = treeFile(`node Hear { in loud: bool = true\n out word: symbol }
      tree main = Sequence {\n Hear (word -> word)\n word == "go"\n}`);
    const Hear = ({ loud }) => ({ result: loud, outputs: { word: "go" } });
    expect((await desk(file, { stubs: { Hear } })).tick().status("Sequence")).toBe("success");
  });

  test("has its ports' types inferred, and need not be given each in every use", async () => {
    const file = treeFile(`tree main = Sequence {
      Hear (word -> word)
      word == "go"
      Say (text <- word, loud <- front < 9, pitch <- 1.5)
      Say (text <- "done")
    }`);
    const Say = vi.fn(() => true);
    const Hear = { result: true, outputs: { word: "go" } };
    (await desk(file, { stubs: { Hear, Say } })).set({ front: 1 }).tick();
    expect(Say.mock.calls).toEqual([
      [{ text: "go", loud: true, pitch: 1.5 }],
      [{ text: "done", loud: false, pitch: null }],
    ]);
  });

  test("works in XML, where ports have no arrows", async () => {
    const xml = `<root BTCPP_format="4"><BehaviorTree ID="main"><Sequence>
      <Aim range="{front}" turn="{turn}"/><Drive left="{turn}" right="0"/>
    </Sequence></BehaviorTree></root>`;
    const Aim = ({ range }) => ({ result: true, outputs: { turn: range / 10 } });
    const robot = await desk(join(folderWith({ "main.xml": xml }), "main.xml"), { stubs: { Aim } });
    expect(robot.set({ front: 420 }).tick().motors.left).toBe(42);
  });

  test("replaces a written leaf from the start, or part of the way through", async () => {
    const file = withLeaves("tree main = Sequence {\n Scan (heading -> heading)\n Lit\n}");
    vi.stubGlobal("scannerIsMissing", true);
    await expect(desk(file)).rejects.toThrow("no scanner");
    const stubbed = await desk(file, { stubs: { Scan: "running" } });
    vi.unstubAllGlobals();
    expect(stubbed.tick().running).toContain("Scan");

    const robot = await desk(file, { extension: { lit: () => true } });
    expect(robot.tick().get("heading")).toBe(1);
    robot
      .stub("Scan", { result: true, outputs: { heading: 9 } })
      .stub("Lit", false)
      .tick();
    expect([robot.get("heading"), robot.status("Lit")]).toEqual([9, "failure"]);
  });

  test("replaces a subtree or a built-in leaf", async () => {
    const tree = `tree main = Sequence {\n Wait (ms <- 9000)\n Far (mm <- 5)\n Drive (left <- 1, right <- 2)\n}
      tree Far(in mm: int) = Inverter { front > mm }`;
    const Drive = vi.fn(() => RUNNING);
    const robot = await desk(treeFile(tree), { stubs: { Wait: true, Far: true, Drive } });
    expect(robot.tick().running).toEqual(["Sequence", "Drive"]);
    expect(Drive).toHaveBeenCalledWith({ left: 1, right: 2 });
  });

  test("does not excuse another unknown node, nor its own misspelling", async () => {
    const file = treeFile("tree main = Sequence {\n Grab\n Lift\n}");
    await expect(desk(file, { stubs: { Grab: true } })).rejects.toThrow(
      /main.btc:3:2: error: unknown node `Lift`/,
    );
    await expect(desk(file, { stubs: { Grab: true, Lif: true } })).rejects.toThrow(
      "Did you mean `Lift`?",
    );
    await expect(desk(file, { stubs: { Sequence: true } })).rejects.toThrow("has children");
  });
});

describe("a fault", () => {
  test("is thrown once, with its file and line, and stops the wheels", async () => {
    const robot = await desk(
      withLeaves("tree main = Sequence {\n Drive (left <- 9, right <- 9, ms <- 40)\n Jam\n}"),
    );
    expect(() => robot.run({ ms: 1000 })).toThrow(
      /main.btc:3:2: `Jam` failed: the arm is jammed\n\n.*stopped/s,
    );
    expect(robot.tick().motors).toEqual({ left: 0, right: 0 });
  });

  test("for want of a board says how to mock it", async () => {
    const files = { "robot.ts": "export default () => ({ lit: () => digitalRead(D1) })" };
    const robot = await desk(withLeaves("tree main = Lit", files));
    expect(() => robot.tick()).toThrow(/`Lit` failed: digitalRead is not defined. .*extension/);
  });
});

test("a mocked extension is told when the robot stops", async () => {
  const stop = vi.fn();
  const robot = await desk(withLeaves("tree main = Lit"), { extension: { lit: () => true, stop } });
  stop.mockClear();
  robot.tick().stop();
  expect(stop).toHaveBeenCalledOnce();
});

test.each([
  [(robot) => robot.set({ frnt: 1 }), "Did you mean `front`?"],
  [(robot) => robot.set({ front: 1.5 }), "takes a whole number"],
  [(robot) => robot.set({ front: [] }), "is empty"],
  [(robot) => robot.run({ seconds: 1 }), "no option called `seconds`"],
  [(robot) => robot.run(100), "run() takes { ms }"],
  [(robot) => robot.run({ ms: 1, ticks: 1 }), "run() takes { ms }"],
  [(robot) => robot.run({ until: () => false, ms: 100 }), "Gave up waiting"],
  [(robot) => robot.expect({ motor: {} }), "Did you mean `motors`?"],
  [(robot) => robot.expect({ running: "back" }), "Expected back to be 'running', not 'idle'"],
  [(robot) => robot.expect({ values: { front: 1 } }), "Expected front to be 1, not 4000"],
  [(robot) => robot.stub("Drive", true), "name it in desk()'s `stubs`"],
])("%s says what is wrong", async (misuse, message) => {
  const robot = await desk(treeFile(AVOID));
  expect(() => misuse(robot)).toThrow(message);
});

test("unreached() lists what no desk has ticked", async () => {
  const file = treeFile(AVOID);
  expect(() => unreached(file)).toThrow("No desk() has loaded");
  (await desk(file)).tick();
  expect(unreached(file)).toEqual([
    `${file}:4:15 back: Drive (left <- -50, right <- -50, ms <- 300)`,
  ]);
  (await desk(file)).set({ front: 100 }).tick();
  expect(unreached(file)).toEqual([]);
});

describe("a failure prints the tree with its statuses", () => {
  const DRAWN = [
    "► ReactiveFallback",
    "│ ├─✗ front < 200",
    "└─► Drive (left <- 70, right <- 70)",
    "motors 70 70, front 4000",
  ];

  async function outputOf(runner, imports, check) {
    const testing = pathToFileURL(packagePath("dist/testing.js"));
    const cwd = folderWith({
      "main.btc": AVOID,
      "vitest.config.mjs": "export default { test: { server: { deps: { external: [/dist/] } } } }",
      "main.test.mjs": `${imports}; import { desk } from "${testing}";
        test("stands still", async () => { const robot = (await desk("main.btc")).tick(); ${check} });`,
    });
    symlinkSync(packagePath("node_modules"), join(cwd, "node_modules"), "junction");
    const env = { PATH: process.env.PATH, NO_COLOR: "1" };
    const { code, stdout, stderr } = await finished(spawn(process.execPath, runner, { cwd, env }));
    expect(code).toBe(1);
    return stdout + stderr;
  }

  test("under vitest, from its own expect", async () => {
    const output = await outputOf(
      [packagePath("node_modules/vitest/vitest.mjs"), "run", "--no-cache"],
      'import { test, expect } from "vitest"',
      "expect(robot.motors).toEqual({ left: 0, right: 0 })",
    );
    for (const line of DRAWN) expect(output).toContain(line);
  });

  test("under any runner, from the desk's", async () => {
    const output = await outputOf(
      ["main.test.mjs"],
      'import { test } from "node:test"',
      "robot.expect({ motors: { left: 0, right: 0 } })",
    );
    for (const line of DRAWN) expect(output).toContain(line);
  });
});

describe("on the avoider", () => {
  const avoider = () => desk(join(folderWith({ "main.btc": AVOID }), "main.btc"));

  test("get() reads whether a sonar is dead", async () => {
    const robot = await avoider();
    expect(robot.tick().get("front.dead")).toBe(false);
    expect(robot.set({ front: DEAD }).tick().get("front.dead")).toBe(true);
  });

  test("an async `until` is refused, as its promise would count as true", async () => {
    const robot = await avoider();
    expect(() => robot.run({ until: async () => false })).toThrow("cannot be an async function");
  });
});
