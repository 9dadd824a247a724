import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { loadProject, requireProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";
import { folderWith } from "../support/folders.js";

const configWith = (extra = {}) => `
  import { defineConfig } from "espalier";
  export default defineConfig(${JSON.stringify({ ...defaultConfig(), ...extra })});`;

const load = (files: Record<string, string>) =>
  loadProject({ from: folderWith({ "espalier.config.ts": configWith(), ...files }) });

test("finds the config above a tree file, and makes its paths absolute", async () => {
  const root = folderWith({ "espalier.config.ts": configWith({ tickMs: 50 }), "a/b/t.btc": "" });
  const project = await loadProject({ from: join(root, "a/b/t.btc") });
  expect(project).toMatchObject({ root, shape: { tickMs: 50 } });
  expect(project.config.tree).toBe(join(root, "trees", "main.btc"));
});

test("a named config wins over the nearest, and must exist", async () => {
  const from = folderWith({
    "espalier.config.ts": configWith(),
    "other/slow.ts": configWith({ tickMs: 100 }),
  });
  const project = await loadProject({ from, config: join(from, "other/slow.ts") });
  expect(project).toMatchObject({ root: join(from, "other"), config: { tickMs: 100 } });
  await expect(loadProject({ config: join(from, "no.ts") })).rejects.toThrow("no such file");
});

test("with no config there is a default robot, but not for commands that need wiring", async () => {
  const from = folderWith();
  const { shape } = await loadProject({ from });
  expect(shape.sensors).toMatchObject([
    { name: "front", max: 4000, stale: { afterMs: 310, holdsMotors: true } },
  ]);
  expect(shape.leaves.size).toBe(0);
  await expect(requireProject({ from })).rejects.toThrow("espalier init");
});

test("leaves come in order of name, and share modules with the robot's additions", async () => {
  const { shape, makeExtension } = await load({
    "shared.ts": "export const seen: string[] = [];",
    "robot.ts": `import { seen } from "./shared.js"; export default () => ({ seen });`,
    "leaves.ts": `
      import { action, condition, int, SUCCESS } from "espalier";
      import { seen } from "./shared.js";
      seen.push("leaves");
      export const LIMIT = 3;
      export const Zed = action({ inputs: { n: int(LIMIT) }, tick: () => SUCCESS });
      export const Abe = condition({ test: (): boolean => true });`,
  });
  expect([...shape.leaves.keys()]).toEqual(["Abe", "Zed"]);
  expect(shape.leaves.get("Zed")!.inputs).toEqual({ n: { type: "int", default: 3 } });
  expect(makeExtension!()).toEqual({ seen: ["leaves"] });
});

test("modules may import with or without an ending, from folders, JSON and Node", async () => {
  const { config } = await load({
    "a.ts": "export const enum Pace { Slow = 40 }",
    "b/index.ts": "export default 2;",
    "c.json": "3",
    "espalier.config.ts": `
      import { basename } from "node:path";
      import { Pace } from "./a";
      import b from "./b";
      import c from "./c.json";
      export default { ...${JSON.stringify(defaultConfig())}, tickMs: Pace.Slow + b + c, seed: +basename("x/7") };`,
  });
  expect(config).toMatchObject({ tickMs: 45, seed: 7 });
});

test("a damaged or unwritable cache does no harm", async () => {
  const { root } = await load({});
  const cache = join(root, ".espalier", "cache");
  for (const name of readdirSync(cache)) writeFileSync(join(cache, name), "[1,");
  expect((await loadProject({ from: root })).board.id).toBe("rp2040");
  expect((await load({ ".espalier": "a file" })).board.id).toBe("rp2040");
});

test("loading again sees an edit", async () => {
  const { root } = await load({});
  writeFileSync(join(root, "espalier.config.ts"), configWith({ once: true }));
  expect((await loadProject({ from: root })).shape.once).toBe(true);
});

test("an imported file may be UTF-16, and an edit to imported JSON is seen", async () => {
  const { root } = await load({
    "pace.json": "40",
    "pace.ts": Buffer.from('\uFEFFexport { default } from "./pace.json";', "utf16le"),
    "espalier.config.ts": `import tickMs from "./pace.js";
      export default { ...${JSON.stringify(defaultConfig())}, tickMs };`,
  });
  writeFileSync(join(root, "pace.json"), "50");
  expect((await loadProject({ from: root })).config.tickMs).toBe(50);
});

test.each([
  ["leaves.ts", "let a;\nlet a;", /leaves\.ts:2: Identifier 'a' has already been declared/],
  [
    "espalier.config.ts",
    "export default {\n  board: ,\n};",
    /espalier\.config\.ts:2: Unexpected token/,
  ],
  [
    "espalier.config.ts",
    "\n\nexport default { statusLed: D2 };",
    /config\.ts:3: D2 is not defined/,
  ],
  ["espalier.config.ts", "export const config = {};", /has no config.*export default/],
  ["espalier.config.ts", "", /has no config/],
  ["espalier.config.ts", configWith({ leaves: "gone.ts" }), /gone\.ts: there is no such file/],
  ["leaves.ts", `import "./gone.js";`, /leaves\.ts.*Cannot find module '\.\/gone\.js'/],
  ["leaves.ts", `throw "bare";`, /leaves\.ts: bare/],
  ["leaves.ts", `\npinMode(1, "output");`, /leaves\.ts:2: pinMode is not defined/],
  ["leaves.ts", "export const A = { start() {} };", /`A\.tick` is missing\. It takes a function/],
  ["leaves.ts", "export const A = { tick() {}, ned() {} };", /`A\.ned`.*Did you mean `end`/],
  ["leaves.ts", "export default { tick() {} };", /cannot be the default export/],
  [
    "leaves.ts",
    "export const A = { test() {}, inputs: { n: 3 } };",
    /`A\.inputs\.n` is 3.*int\(\)/,
  ],
  [
    "leaves.ts",
    `import { int } from "espalier"; export const A = { test() {}, inputs: { n: int(0.5) } };`,
    /`A\.inputs\.n\.default` is 0\.5\. It takes a whole number/,
  ],
  ["robot.ts", "export default {};", /robot\.ts: The default export must be a function/],
])("a mistake in %s is a user error that says where: %s", async (file, text, message) => {
  const error = await load({ [file]: text }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
});
