import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { BARE_ROBOT } from "../../src/compiler/shape.js";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { action, int, ref, SUCCESS } from "../../src/index.js";
import { defaultConfig } from "../../src/robot/project.js";
import { builder, compile, TreeError } from "../../src/tree.js";

test("leaves pass objects and decimals through refs that the program sets first", () => {
  const seen = [];
  const leaves = {
    Split: action({
      inputs: { body: ref() },
      outputs: { left: ref(), right: ref() },
      tick: ({ inputs, outputs }) => (
        outputs.left(inputs.body.left),
        outputs.right(inputs.body.right),
        SUCCESS
      ),
    }),
    See: action({ inputs: { arm: ref() }, tick: ({ inputs }) => (seen.push(inputs.arm), SUCCESS) }),
  };
  const text = "tree main(in body) = Sequence { Split  See (arm <- left)  See (arm <- right) }";
  const body = { left: { reach: 0.75 }, right: { reach: 0.5 } };
  expect(compile({ text }, { leaves }).createInstance({ values: { body } }).tick()).toBe("success");
  expect(seen).toHaveLength(2);
  expect(seen[0]).toBe(body.left);
  expect(seen[1]).toBe(body.right);
});

test("instances of one tree share nothing", () => {
  const tree = compile({
    text: "param step = 1\ntree main = Sequence { n = n + step  Wait (ms <- 40) }",
  });
  const [a, b] = [tree.createInstance(), tree.createInstance({ values: { step: 10 } })];
  expect([a.tick(), a.tick(), a.tick(), a.tick(), b.tick()].join()).toBe(
    "running,running,success,running,running",
  );
  expect([a.get("n"), b.get("n")]).toEqual([2, 10]);
});

test("a tick may come after any time", () => {
  const instance = compile({ text: "tree main = Wait (ms <- 60000)" }).createInstance();
  expect([instance.tick(0), instance.tick(59_999), instance.tick(1)]).toEqual([
    "running",
    "running",
    "success",
  ]);
  expect(() => instance.tick(0.5)).toThrow(/whole number/);
});

test("a config brings sensors, and a halt stops the motors", () => {
  const text = "tree main = Drive (left <- front / 10, right <- 5)";
  const instance = compile({ text }, { config: defaultConfig() }).createInstance();
  instance.set("front", 300);
  instance.tick();
  expect(instance.motors).toEqual({ left: 30, right: 5 });
  instance.halt();
  expect(instance.motors).toEqual({ left: 0, right: 0 });
});

test("a value set after a halt reaches the next run, and a param outlasts it", () => {
  const text = "param p = 1\ntree main(in x: int) = Sequence { y = x + p }";
  const instance = compile({ text }).createInstance({ values: { x: 1, p: 2 } });
  instance.set("p", 100);
  instance.halt();
  instance.set("x", 5);
  instance.tick();
  expect(instance.get("y")).toBe(105);
});

test("an instance can drive any IRobot, by that robot's clock", () => {
  const robot = new MockRobot(BARE_ROBOT);
  const instance = compile({ text: "tree main = Drive (left <- 9, right <- 8)" }).createInstance({
    robot,
  });
  robot.time += 25;
  instance.tick();
  expect([robot.motors, instance.get("now")]).toEqual([{ left: 9, right: 8 }, 25]);
});

test("mistakes name their cause", () => {
  expect(() => compile({ text: "tree main = Nope" })).toThrow(TreeError);
  const leaves = { Bad: action({ tick: () => JSON.parse("{") }) };
  const instance = compile({ text: "var speed = 1\ntree main = Bad" }, { leaves }).createInstance();
  expect(() => instance.set("sped", 1)).toThrow("Did you mean `speed`?");
  expect(() => instance.set("speed", 0.5)).toThrow("whole number");
  expect(() => instance.tick()).toThrow(/^main\.btc:2:13: `Bad` failed: .*JSON/);
});

test("misusing a leaf's ports is a type error", () => {
  const file = fileURLToPath(new URL("leaf-types.ts", import.meta.url));
  const options = {
    strict: true,
    noEmit: true,
    types: [],
    lib: ["lib.es2020.d.ts"],
    skipLibCheck: true,
  };
  const resolution = {
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
  const found = ts.getPreEmitDiagnostics(ts.createProgram([file], { ...options, ...resolution }));
  expect(found.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "))).toEqual(
    [],
  );
});

test("a mistake in calling the library is refused, and not taken for something else", () => {
  const source = { text: "tree main = Stop" };
  expect(() => compile(builder().nodes.Stop())).toThrow("main(root)");
  expect(() => compile()).toThrow("compile() takes a path");
  expect(() => compile(source, { leafs: {} })).toThrow("no option called `leafs`");
  expect(() => compile(source).createInstance({ value: {} })).toThrow("Did you mean `values`?");
  expect(() => compile(source).createInstance({ seed: 0.37 })).toThrow("whole number, not 0.37");
});

test("assigning to an output port is a fault, and not a lost write", () => {
  const Scan = action({
    outputs: { heading: int() },
    tick: ({ outputs }) => ((outputs.heading = 30), SUCCESS),
  });
  const instance = compile({ text: "tree main = Scan" }, { leaves: { Scan } }).createInstance();
  expect(() => instance.tick()).toThrow(/`Scan` failed: .*read only property 'heading'/);
});
