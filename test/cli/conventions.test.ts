import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/node/package-path.js";
import { defaultConfig } from "../../src/robot/project.js";
import { espalier, finished, startEspalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const manual = readFileSync(packagePath("docs/commands.md"), "utf8");
const overview = await espalier(["--help"]);
const commands = [...overview.stdout.matchAll(/^ {2}(?!help|espalier)([a-z]+) /gm)].map(
  (m) => m[1],
);

test("--help lists the commands, and --version is the package's", async () => {
  expect(overview).toMatchObject({ code: 0, stderr: "" });
  expect(commands).toEqual(expect.arrayContaining(["init", "boards", "wiring"]));
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  expect(await espalier(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test.each(commands)(
  "%s has an example in --help, and its options in the manual",
  async (command) => {
    const { code, stdout } = await espalier([command, "--help"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples?:\n  espalier ${command}\\b`));
    const section = manual.split(/^#+ /m).find((text) => text.match(/^`(\w+)/)?.[1] === command);
    const options = stdout.match(/(?<=^ {2}(?:-[^h], )?)--(?!config|port|tree)[\w-]+/gm) ?? [];
    expect(stdout.includes("--tree <name>")).toBe(
      /^Usage: .*\[(?:tree|files\.\.\.)\]/.test(stdout),
    );
    for (const word of [command, ...options]) expect(section).toContain(`\`${word}`);
  },
);

describe("a mistake prints no stack trace", () => {
  const files = {
    "broken.ts": "export default { board: 'pico' }",
    taken: "",
    "a.btc": "tree main = Stop",
    "run.html/kept": "",
  };

  test.each([
    [[], 2, "Usage: espalier"],
    [["bords"], 2, "Did you mean boards?"],
    [["boards", "--colour"], 2, "unknown option"],
    [["init", "--board"], 2, "argument missing"],
    [["init", "--board", "piko"], 1, "Did you mean `pico`?"],
    [["init", "taken/robot"], 1, "not a directory"],
    [
      ["convert", "a.btc", "-o", "no/a.xml"],
      1,
      "Cannot write no/a.xml: its folder does not exist.",
    ],
    [["convert", "--palette", "-o", "a.btc", "--force"], 1, "A palette is XML"],
    [["fmt", "taken/a.btc"], 1, "Cannot use taken/a.btc: there is no such file."],
    [["replay", "run.html"], 1, "Cannot read run.html: it is a folder."],
    [["replay", "taken"], 1, "taken is not a recording"],
    [["replay", "taken", "--html", "./taken"], 2, "ending in .html"],
    [["monitor", "--seconds", "soon"], 2, "It takes a whole number"],
    [["wiring"], 1, "There is no espalier.config.ts"],
    [["wiring", "--config", "broken.ts"], 1, "error: broken.ts: `motors` is missing"],
  ])("espalier %j exits %i", async (args, code, message) => {
    const result = await espalier(args, { cwd: folderWith(files) });
    expect(result).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
    expect(result.stderr).not.toMatch(/^\s+at |\bE[A-Z]{4,}:/m);
  });

  test.each([
    ["no/run.html", "its folder does not exist"],
    ["run.html", "it is a folder"],
  ])("sim --html %s says that %s", async (page, cause) => {
    const args = ["sim", "a.btc", "--seconds", "1", "--html", page];
    const result = await espalier(args, { cwd: folderWith(files) });
    expect(result).toMatchObject({ code: 1, stderr: `error: Cannot write ${page}: ${cause}.\n` });
  });
});

test.each([
  [["boards"], 0],
  [["check", "no such tree.btc"], 1],
  [["sim", "trees/avoider/main.btc", "--seconds", "1"], 0],
])("a pipe that closes early changes no exit code: %j", async (args, code) => {
  const child = startEspalier(args);
  child.stdout!.destroy();
  expect(await finished(child)).toMatchObject({ code, stderr: "" });
});

test("what a leaf prints stays out of sim's JSON", async () => {
  const cwd = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(defaultConfig())}`,
    "leaves.ts": 'export const Say = { test: () => (console.log("hello"), true) };',
    "trees/main.btc": "tree main = Say",
  });
  const { stdout, stderr } = await espalier(["sim", "--json", "--seconds", "1"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ collisions: 0, faults: 0 });
  expect(stderr).toContain("hello");
});

describe.skipIf(process.platform === "win32")("no control character reaches the terminal", () => {
  const odd = "a\x1b[2J\x07\x9b\x7f";
  const tree = `tree main =  "${odd}": Sequence { Log (text <- "${odd}")  Wait (ms <- 2.0) }`;
  const files = {
    "espalier.config.ts": `export default ${JSON.stringify(defaultConfig())}`,
    [`${odd}.btc`]: tree,
    [`${odd}.xml`]: `<root ${odd}`,
    [`${odd}.yaml`]: `name: "${odd}"\n${odd}: 1`,
  };

  test.each([
    ["fmt"],
    ["fmt", "--check"],
    ["fmt", `${odd}.xml`],
    ["check", `${odd}.btc`, `${odd}.xml`, `${odd}.gone`],
    ["convert", `${odd}.btc`, "-o", `${odd}.xml`],
    ["graph", `${odd}.btc`],
    ["sim", `${odd}.btc`, "--seconds", "1"],
    ["sim", `${odd}.btc`, "--seconds", "1", "--html", `${odd}.html`],
    ["sim", `${odd}.btc`, "--room", `${odd}.yaml`],
    ["replay", `${odd}.yaml`],
    ["init", odd],
    ["wiring", "--config", odd],
    [odd],
    ["stop", `--${odd}`],
  ])("espalier %j %j", async (...args) => {
    const { stdout, stderr } = await espalier(args, { cwd: folderWith(files) });
    expect(stdout + stderr).toContain("a\uFFFD[2J");
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("JSON spells them out", async () => {
    const { stdout } = await espalier(["check", "--json", `${odd}.btc`], {
      cwd: folderWith(files),
    });
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
    expect(JSON.parse(stdout)[0].file).toBe(`${odd}.btc`);
  });
});

test.each([[["check", "--json"]], [["graph", "--format", "dot"]], [["convert"]]])(
  "what a config prints stays out of the output of %j",
  async (args) => {
    const cwd = folderWith({
      "espalier.config.ts": 'console.log("loading");\nexport default { kit: "car" };',
      "trees/main.btc": "tree main = Stop",
    });
    const { stdout, stderr } = await espalier(args, { cwd });
    expect(stdout).toMatch(/^(?:\[|digraph|<)/);
    expect(stderr).toContain("loading");
  },
);
