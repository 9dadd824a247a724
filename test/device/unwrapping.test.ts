import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { loadProject } from "../../src/node/project.js";

const PORTS = `inputs: { a: int(), b: int(), text: symbol(), thing: ref<any>() },
  outputs: { x: int(), flag: bool() }, drives: true`;
const SETUP = "setup: (): any => ({ n: 0 })";
const leafWith = (functions) => `action({ ${PORTS}, ${SETUP}, ${functions} })`;
const ticking = (body, context = "{ inputs, outputs, state, robot, drive }") =>
  `tick(${context}) { ${body}; return RUNNING; }`;

/** What each becomes: `(what is taken once) (arguments) -> the output that is returned`. */
// prettier-ignore
const REWRITTEN = [
  ["no context", "tick: () => SUCCESS", "() ()"],
  ["inputs in the order of their use", ticking("log(inputs.b, inputs.a, inputs.b)"), "() (b,a)"],
  ["a whole context", ticking("log(leaf.inputs.a, leaf.state.n)", "leaf"), "(state) (a)"],
  ["a function expression", "tick: function (c) { return c.inputs.a ? SUCCESS : RUNNING; }", "() (a)"],
  ["renamed members", ticking("o.x(i.a); s.n++", "{ inputs: i, outputs: o, state: s }"), "(outputs.x,state) (a)"],
  ["ports in the pattern", ticking("x(a + c)", "{ inputs: { a, b: c }, outputs: { x } }"), "(outputs.x) (a,b)"],
  ["an input's copy, changed and kept", ticking("a++; log(() => ({ a }))", "{ inputs: { a } }"), "() (a)"],
  ["an input that is written", ticking("(inputs.a as any)++; log(inputs.a)"), "() (a)"],
  ["a last output", ticking("outputs.x(inputs.a + inputs.b)"), "() (a,b) -> x"],
  ["an output written twice", ticking("outputs.x(1); outputs.x(2)"), "(outputs.x) () -> x"],
  ["an output after an early return", ticking("if (inputs.a) return SUCCESS; outputs.x(1)"), "(outputs.x) (a)"],
  ["an output before a chosen status", "tick({ outputs }) { outputs.x(1); return log() ? SUCCESS : RUNNING; }", "(outputs.x) ()"],
  ["an output before a status's namesake", "tick({ outputs }) { const SUCCESS = RUNNING; outputs.x(1); return SUCCESS; }", "(outputs.x) ()"],
  ["a last output that is no int", ticking("outputs.flag(true)"), "(outputs.flag) ()"],
  ["an output in a try", ticking("try { outputs.x(log()); } catch { outputs.x(0); }"), "(outputs.x) ()"],
  ["members given to helpers", ticking("log(state, robot, drive, outputs.x)"), "(outputs.x,state,robot,drive) ()"],
  ["members in a closure", ticking("log(() => outputs.x(state.n))"), "(outputs.x,state) ()"],
  ["assertions on values", ticking("log((inputs.a as number), inputs.b!, (state as any).n, robot!.now())"), "(state,robot) (a,b)"],
  ["chains that start at a value", ticking("log(inputs.thing?.a.b, state?.n); outputs.flag?.(true)"), "(outputs.flag,state) (thing)"],
  ["an input in a loop with closures", ticking("for (let n = 0; n < inputs.a; n++) log(inputs.b, () => n)"), "() (a,b)"],
  ["properties with the members' names", ticking("log({ inputs: 1 }.inputs, log().state)"), "() ()"],
  ["statuses as keys and types", ticking("const s: typeof SUCCESS = SUCCESS; log({ SUCCESS, RUNNING: s, [FAILURE]: 1 })"), "() ()"],
  ["statuses of a namespace", ticking("const { SUCCESS: s } = espalier; log(s, espalier.FAILURE)"), "() ()"],
  ["inputs in `start`", `start({ inputs, state }) { state.n = inputs.b; }, ${ticking("log(inputs.a)")}`, "() (a)"],
  ["outputs in `end`", `end({ outputs }, outcome) { outputs.x(outcome); }, ${ticking("log(inputs.a)")}`, "() (a)"],
];

// prettier-ignore
const LEFT_ALONE = [
  ["the context given to a helper", ticking("log(leaf)", "leaf")],
  ["the inputs given to a helper", ticking("log(inputs)")],
  ["the inputs as a shorthand property", ticking("log({ inputs })")],
  ["an alias of the outputs", ticking("const o = outputs; o.x(1)")],
  ["inputs taken apart in the body", ticking("const { a } = inputs; log(a)")],
  ["an input by a computed name", ticking("log(inputs[log() as 'a'])")],
  ["an input that is no port", ticking("log(inputs.hasOwnProperty('a'))")],
  ["an input in a closure", ticking("log(() => inputs.a)")],
  ["an input in a getter", ticking("log({ get a() { return inputs.a; } })")],
  ["an input in a class", ticking("log(class { a = inputs.a; })")],
  ["an input that is deleted", ticking("delete inputs.thing")],
  ["an input that is called", ticking("inputs.thing()")],
  ["a state that is called", ticking("leaf.state()", "leaf")],
  ["a chain that starts at the inputs", ticking("log(inputs?.text.length)")],
  ["a chain that starts at the outputs", ticking("outputs?.x(1)")],
  ["an assertion on the inputs", ticking("log((inputs as any).a)")],
  ["shadowed inputs", ticking("log([{ a: 1 }].map((inputs) => inputs.a))")],
  ["a shadowed state", ticking("{ const state = 1; log(state); }")],
  ["a state that is assigned", ticking("state = log(state)")],
  ["a state that is replaced", ticking("(leaf.state as any) = 1", "leaf")],
  ["a default in the pattern", ticking("log(thing)", "{ inputs: { thing = 1 } }")],
  ["a rest in the pattern", ticking("log(rest)", "{ inputs: { a, ...rest } }")],
  ["a member taken twice", ticking("log(a, inputs.a)", "{ inputs: { a }, inputs }")],
  ["a pattern within the state", ticking("log(n)", "{ state: { n } }")],
  ["a second parameter", ticking("log(more)", "leaf, more = 1")],
  ["`this`", ticking("log(this)")],
  ["a function that can call itself", "tick: function again(leaf): any { return log(again); }"],
  ["a function from elsewhere", "tick: log"],
  ["inputs in `end`", `end({ inputs }) { log(inputs.a); }, ${ticking("")}`],
  ["inputs in a default of `end`", `end(leaf, _, a = leaf.inputs.a) { log(a); }, ${ticking("")}`],
  ["inputs in an `end` with a type for `this`", `end(this: void, leaf) { log(leaf.inputs.a); }, ${ticking("")}`],
  ["an `end` from elsewhere", `end: log, ${ticking("")}`],
  ["inputs kept by `start`", `start({ inputs, state }) { state.n = inputs; }, ${ticking("")}`],
  ["a state replaced by `start`", `start(leaf: any) { leaf.state = 1; }, ${ticking("")}`],
  ["`this` in `start`", `start() { log(this); }, ${ticking("")}`],
  ["a spread among the functions", `${ticking("")}, ...{ end: log }`],
];

const PLAIN = "{ inputs: { a: int() }, test: ({ inputs }) => inputs.a > 0 }";
const IMPORTS = `import { action, bool, condition, FAILURE, int, leavesFor, ref, RUNNING, SUCCESS, symbol } from "espalier";
import * as espalier from "espalier";
declare function log(...values: any[]): any;`;

/** By the leaf's name, whether it is rewritten, and what declares it. */
const DECLARED = {
  Direct: [true, `export const Direct = condition(${PLAIN});`],
  Listed: [true, `const listed = condition(${PLAIN}); export { listed as Listed };`],
  SecondName: [true, "export { listed as SecondName };"],
  Extended: [
    true,
    `const { condition: mine } = leavesFor(); export const Extended = mine(${PLAIN});`,
  ],
  OfNamespace: [true, `export const OfNamespace = espalier.condition(${PLAIN});`],
  PassedOn: [true, 'export { PassedOn, UsedByRobot } from "./more.js";'],
  Starred: [true, 'export * from "./starred.js";'],
  UsedByRobot: [false, ""],
  Called: [false, `export const Called = condition(${PLAIN});`],
  Caller: [false, "export const Caller = condition({ test: (leaf: any) => Called.test(leaf) });"],
  InTable: [false, `export const InTable = condition(${PLAIN}); export const all = { InTable };`],
  Aliased: [false, `export const Aliased = condition(${PLAIN});`],
  Alias: [false, "export const Alias = Aliased;"],
  Wrapped: [
    false,
    `const wrap: typeof condition = (leaf) => leaf; export const Wrapped = wrap(${PLAIN});`,
  ],
  OfWholeModule: [false, 'export * from "./whole.js";'],
  ThisInSetup: [
    false,
    "export const ThisInSetup = condition({ setup() { return this; }, test: () => true });",
  ],
};

const nameOf = (title) => `Leaf_${title.replace(/\W/g, "_")}`;
const moduleOf = (...names) =>
  IMPORTS + names.map((name) => `export const ${name} = condition(${PLAIN});`).join("\n");
const FILES = {
  "espalier.config.ts": `export default { board: "rp2040", motors: {
    left: { driver: "two-input", in1: "D2", in2: "D3" }, right: { driver: "two-input", in1: "D4", in2: "D5" } } };`,
  "leaves.ts": [
    IMPORTS.replace(/declare.*/, "function log(...values: any[]): any { return values; }"),
    ...[...REWRITTEN, ...LEFT_ALONE].map(
      ([title, functions]) => `export const ${nameOf(title)} = ${leafWith(functions)};`,
    ),
    ...Object.values(DECLARED).map(([, text]) => text),
    'export const Compiled = action({ tick({ robot }) { "ram"; robot.now(); return SUCCESS; } });',
  ].join("\n"),
  "more.ts": moduleOf("PassedOn", "UsedByRobot"),
  "starred.ts": moduleOf("Starred"),
  "whole.ts": moduleOf("OfWholeModule"),
  "robot.ts": `import { UsedByRobot as used } from "./more.js"; import * as whole from "./whole.js";
    export default () => ({ used, whole });`,
};

let firmware;

beforeAll(async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "espalier-unwrapping-")));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
  try {
    firmware = await buildFirmware(await loadProject({ from: root }));
  } finally {
    rmSync(root, { recursive: true });
  }
});

function formOf(name) {
  const form = firmware.facts.unwrapped.get(name);
  return (
    form && `(${form.members}) (${form.inputs})${form.result ? ` -> ${form.result.output}` : ""}`
  );
}

test.each(REWRITTEN)("a leaf with %s is rewritten", (title, _, form) => {
  expect(formOf(nameOf(title))).toBe(form);
});

test.each(LEFT_ALONE)("a leaf with %s is left alone", (title) => {
  expect(formOf(nameOf(title))).toBeUndefined();
});

test("a leaf is rewritten only if none of the project's code can reach it", () => {
  const found = Object.keys(DECLARED).map((name) => [name, formOf(name) !== undefined]);
  expect(found).toEqual(Object.entries(DECLARED).map(([name, [is]]) => [name, is]));
});

test("a directive to Espruino stays at the start of its function", () => {
  expect(formOf("Compiled")).toBe("(robot) ()");
  expect(firmware.source).toMatch(/function\(\)\{"ram";\w+\.now\(\);return 65\}/);
});
