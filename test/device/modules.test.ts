import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { isStale, rememberFirmware } from "../../src/link/records.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { moduleFinder } from "../../src/node/build/modules/espruino-tools.js";
import { requirementsIn } from "../../src/node/build/modules/requirements.js";
import { checkerOf } from "../../src/node/build/modules/module-code.js";
import { resolveModules } from "../../src/node/build/modules/resolve.js";
import { simulate } from "../../src/node/desk/simulate.js";
import { loadProject, resolveProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";
import { desk } from "../../src/testing.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { moduleServer, type Served } from "./module-server.js";

function requirementsOf(code: string) {
  const file = ts.createSourceFile("robot.ts", code, ts.ScriptTarget.Latest, true);
  return requirementsIn(file, checkerOf(file));
}

/** A project for the RP2040 that may fetch from its own server alone. */
async function setUp(served: Served = {}, files = {}, onBoard: string[] = []) {
  const server = await moduleServer(served);
  const root = folderWith(files);
  const modules = { from: [server.url], onBoard };
  const project = resolveProject({ ...defaultConfig(), modules }, { root });
  const resolve = (code: string) => resolveModules(project, requirementsOf(code));
  const names = async (code: string) => (await resolve(code)).linked.map(({ name }) => name);
  return { server, root, resolve, names };
}

test("modules/ comes first, a minified download next, and each after what it requires", async () => {
  const { server, root, names } = await setUp(
    {
      "Gyro.min.js": 'require("Bus");exports.n=require("Mine").n',
      "Gyro.js": "exports.unminified = 1",
      "Bus.js": 'exports.saved = require("Storage") // café',
      "Mine.js": "exports.theirs = 1",
    },
    { "modules/Mine.js": '\uFEFFrequire("Bus");\r\nexports.n = 1\r\n' },
  );
  expect(await names('require("Gyro")')).toEqual(["Bus", "Mine", "Gyro"]);
  expect(server.asked).toEqual(["Gyro.min.js", "Bus.min.js", "Bus.js"]);
  expect(readFileSync(join(root, "modules/Bus.js"), "utf8")).toContain("café");
  server.close();
  expect(await names('require("Gyro")')).toEqual(["Bus", "Mine", "Gyro"]);
});

test("a module may be an address, a folder or JSON", async () => {
  const { server, names } = await setUp(
    { "far/away.js": "exports.a = 1" },
    { "modules/@me/kit/index.js": 'require("table")', "modules/table.json": "[1, 2]" },
  );
  const code = `require("${server.url}/far/away.js"); require("@me/kit")`;
  const wanted = [`${server.url}/far/away.js`, "table", "@me/kit"];
  expect([await names(code), await names(code)]).toEqual([wanted, wanted]);
  expect(server.asked).toEqual(["far/away.js"]);
});

test("what the board has is not fetched, but is listed for `flash` to check", async () => {
  const { server, resolve } = await setUp({}, {}, ["Saved"]);
  const code = 'require("Storage"); require("Saved"); try { require("Wifi") } catch {}';
  expect(await resolve(code)).toEqual({ linked: [], onBoard: ["Storage", "Saved"], warnings: [] });
  expect(server.asked).toEqual([]);
});

test.each([
  ['const NAME = "A"; require(NAME)', ["A"]],
  ['declare const big: boolean; require(big ? "A" : `B`)', ["A", "B"]],
  ['declare function require(name: string): any; require("A"); global.require("B")', ["A", "B"]],
  ['function f(require) { require("A") } other.require("B"); typeof require; "require(1)"', []],
  ['let name = "A"; require(name); require("A" + 1); require()', Array(3).fill(undefined)],
  ["const load = require; ({ require }); [].map(require)", Array(3).fill(undefined)],
])("in %s, the names are %j", (code, names) => {
  expect(requirementsOf(code).map(({ name }) => name)).toEqual(names);
});

describe("a refusal gives the line and the reason, and keeps nothing", () => {
  const cutShort: Served[string] = (response) =>
    response.writeHead(200, { "content-length": 99 }).write("a=1;", () => response.destroy());
  test.each<[string, Served[string] | undefined, string | RegExp]>([
    ["Wifi", "exports.a = 1", "is not in Espruino for the Raspberry Pi Pico"],
    ["storage", undefined, "Did you mean `Storage`?"],
    ["Nothing", undefined, /is not in modules\/ or http:\/\/127/],
    ["Portal", "<!DOCTYPE html>\n<p>Sign in</p>", "is not JavaScript (line 1"],
    ["Word", "Forbidden", "has no code in it"],
    ["Empty", "", "has no code in it"],
    ["Fast", "exports.f = E.compiledC(`int f() {}`)", "uses `E.compiledC`"],
    ["Broken", (response) => response.writeHead(500).end(), "the server answered 500"],
    ["Short", cutShort, "cannot be fetched"],
    ["Huge", "a=1;".repeat(200_000), "over 512 KB"],
    ["../outside", undefined, "neither a plain name"],
    ["a/../../outside", undefined, "neither a plain name"],
  ])("%s", async (name, served, reason) => {
    const { root, resolve } = await setUp(served === undefined ? {} : { [`${name}.js`]: served });
    const refused = resolve(`\nrequire("${name}")`);
    await expect(refused).rejects.toThrow(reason);
    await expect(refused).rejects.toThrow("robot.ts:2:9");
    expect(readdirSync(root)).toEqual([]);
  });

  test("with no network", async () => {
    const { server, resolve } = await setUp();
    server.close();
    await expect(resolve('require("A")')).rejects.toThrow(/ECONNREFUSED.*save it as .*A\.js/);
  });
});

test("what a module requires is refused at its own line", async () => {
  const { resolve } = await setUp({ "A.js": '\n\nrequire("http")' });
  await expect(resolve('require("A")')).rejects.toThrow(/A\.js:3:9.*`http` is not in Espruino/);
});

test("a name that is computed is left to the board, with a warning unless it is in a `try`", async () => {
  const { resolve } = await setUp({ "B.js": "require(exports.a)" });
  const code = 'require("B"); let n = "A"; require(n); try { require(n) } catch {}';
  expect((await resolve(code)).warnings).toEqual([
    expect.stringMatching(/^robot\.ts:1:36: warning: The build cannot tell which module/),
    expect.stringMatching(/B\.js:1:9: warning: The build cannot tell which module/),
  ]);
});

test("a module that is found nowhere gets only a warning inside a `try`", async () => {
  const { resolve } = await setUp();
  const tried = 'try { require("Saved") } catch {}';
  expect(await resolve(tried)).toEqual({
    linked: [],
    onBoard: [],
    warnings: [expect.stringContaining("warning: The module `Saved` is not in modules/")],
  });
  await expect(resolve(`${tried} require("Saved")`)).rejects.toThrow("1:43: error:");
});

test.each(["Mine", "Storag", "my module", "Wifi"])(
  "with or without a network, the refusal of %s gives a config that takes it from Storage",
  async (name) => {
    const code = `require("Old"); require("${name}")`;
    const { server, resolve } = await setUp({}, {}, ["Old"]);
    const cure = `modules: { onBoard: ["Old", "${name}"] }`;
    await expect(resolve(code)).rejects.toThrow(cure);
    server.close();
    await expect(resolve(code)).rejects.toThrow(cure);
    const cured = await setUp({}, {}, ["Old", name]);
    expect((await cured.resolve(code)).onBoard).toEqual(["Old", name]);
  },
);

test("modules may require each other only if one waits until it is called", async () => {
  const { names } = await setUp({
    "A.js": 'require("B")',
    "B.js": 'exports.f = () => require("A")',
    "C.js": 'require("D")',
    "D.js": 'require("C")',
  });
  expect(await names('require("A")')).toEqual(["B", "A"]);
  await expect(names('require("C")')).rejects.toThrow("in a ring");
});

test("Espruino's tools give the usual addresses, and leave the process as it was", () => {
  const before = [Object.keys(globalThis), { ...process.env }];
  expect(moduleFinder(folderWith()).addresses[0]).toBe("https://www.espruino.com/modules");
  expect([Object.keys(globalThis), { ...process.env }]).toEqual(before);
});

describe("a project that requires a module", () => {
  async function projectWith(robot: string) {
    const server = await moduleServer({ "Tilt.js": "exports.read = () => digitalRead(D2)" });
    const config = { ...defaultConfig(), modules: { from: [server.url] } };
    const root = folderWith({
      "espalier.config.ts": `export default ${JSON.stringify(config)}`,
      "robot.ts": robot,
      "leaves.ts": `import { condition } from "espalier";
        export const Tilted = condition({ test: ({ robot }: any) => robot.isTilted() });`,
      "trees/main.btc": "tree main = Tilted",
    });
    return { server, root, tree: join(root, "trees/main.btc") };
  }
  const ROBOT = 'const { read } = require("Tilt");\nexport default () => ({ isTilted: read });';

  test("fetches nothing at the desk or in the simulator, which ask for a stand-in", async () => {
    const { server, root, tree } = await projectWith(ROBOT);
    (await desk(tree, { extension: { isTilted: () => true } })).tick();
    const unmocked = await desk(tree);
    expect(() => unmocked.tick()).toThrow(/Tilt is only on the board.*mock it/);
    const outcome = await simulate(tree, { seconds: 1 }).then(JSON.stringify, String);
    expect(outcome).toMatch(/Tilt is only on the board.*robot\.sim\.ts/);
    expect([server.asked, existsSync(join(root, "modules"))]).toEqual([[], false]);
  });

  test.each([
    ['require("Tilt").read();', /robot\.ts:1: The module Tilt is only.*inside a function/],
    ["I2C1.setup({});", /robot\.ts:1: I2C1 is not defined.*inside a function/],
    ['import { read } from "Tilt"; read();', "Cannot find module 'Tilt'"],
  ])("does not load with %s at the top", async (line, message) => {
    const { root } = await projectWith(`${line}\nexport default () => ({});`);
    await expect(loadProject({ from: root })).rejects.toThrow(message);
  });

  test("still takes its other way at the desk, if it tries the `require`", async () => {
    const { tree } = await projectWith(`let tilt: any;
      try { tilt = require("Tilt"); } catch {}
      const other = require("Other");
      export default () => ({ isTilted: () => (tilt ? other.read() : true) });`);
    expect((await desk(tree)).tick().status("Tilted")).toBe("success");
  });

  test("is built with a warning if it computes the name", async () => {
    const { root } = await projectWith('export default () => ["A"].map((n) => require(n));');
    const { code, stderr } = await espalier(["build"], { cwd: root });
    expect(stderr).toMatch(/^robot\.ts:1:47: warning: The build cannot tell/m);
    expect(code).toBe(0);
  });

  test("has firmware that heeds the module's pins, and is stale once the module changes", async () => {
    const { root } = await projectWith(ROBOT);
    const project = await loadProject({ from: root });
    const firmware = await buildFirmware(project);
    expect(firmware.machineCodeBytes, "D2 is a motor's").toBe(0);
    rememberFirmware(project, firmware);
    expect(isStale(project, firmware.id)).toBe(false);
    writeFileSync(join(root, "modules/Tilt.js"), "exports.read = () => 1");
    expect(isStale(project, firmware.id)).toBe(true);
  });

  test("is refused by the build in the same words", async () => {
    const { root } = await projectWith('export default () => require("fs");');
    const refused = buildFirmware(await loadProject({ from: root }));
    await expect(refused).rejects.toThrow(/^[^:]*robot\.ts:1:30: error: The module `fs` is not/);
  });
});
