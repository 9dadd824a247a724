import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { resolveProject } from "../../src/node/project.js";
import { moduleLoader } from "../../src/node/user-modules.js";
import { findBoard } from "../../src/robot/boards.js";
import { defaultConfig } from "../../src/robot/project.js";
import { describeOnEach, MICROBIT, PICO, PICO_2V25, RP2040 } from "../support/board-kinds.js";
import { blankRig, driveAt, type Rig } from "../support/rig.js";

/** Each gives a list of values. */
const EXACT = {
  floored: "[Math.floor(Math.sqrt(25))]",
  roots: "range(0, 40).concat(1000, 46340, 2.5).map((n) => Math.sqrt(n * n))",
  otherRoots: "[-1, Infinity, NaN, 24, 999999].map((n) => Math.floor(Math.sqrt(n)))",
  powers: "range(-4, 52).map((n) => 2 ** n).concat(range(8, 15).map((n) => Math.pow(-10, n)))",
  oddPowers:
    "[[25, 0.5], [27, 1 / 3], [4, 1.5], [0, -1], [0, 0], [-8, 0.5], [2, 1e10]].map(([a, b]) => a ** b)",
  hugeRounding: "[1e10 + 0.5, -1e10 - 0.5, Infinity, NaN].map((x) => Math.round(x))",
  rounding: "range(-12, 12).map((n) => Math.round(n / 4))",
  wholeSines: "range(-4, 4).map((n) => (n % 2 ? Math.sin : Math.cos)((n * Math.PI) / 2))",
  axes: "[[0, 0], [0, -1], [1, 0], [-1, 0], [1, 1]].map(([y, x]) => Math.atan2(y, x))",
  shifts: "[0, 31, 32, 33, -1].map((n) => [5 << n, -8 >> n, -8 >>> n].join()).concat(`${1 << 32}`)",
  renamed:
    "((M) => { const { sqrt } = Math; return [sqrt(1e6), M.sqrt(1e6), [1e6].map(Math.sqrt)[0]]; })(Math)",
  templates: "[undefined, null, [1, 2]].map((v) => `${v}, ${`${v}!`}`.concat(v as string))",
  nested: "[`${Math.sqrt(25) << 33}`, `${(0.5).toFixed()}${undefined}`, Math.sqrt(5 ** 2) ** 2]",
  searches:
    '["cd", "bc", "c", "x"].map((s) => ["abc".indexOf(s), "abcc"?.indexOf(s, 3), "abc".includes(s), [s].indexOf(s)].join())',
  digits:
    "[2.5, -2.5, 2.7, 1.99, 9.999, 1.096, -0.04, 0, NaN].map((x) => [x.toFixed(), x.toFixed(1), x.toFixed(2)].join())",
};

const CLOSE = {
  sin: "range(-14, 14).map((n) => Math.sin(n / 2))",
  cos: "range(-14, 14).map((n) => Math.cos(n / 2))",
  tan: "range(-4, 4).map((n) => Math.tan(n))",
  steep: "[Infinity, -Infinity, 1e9].map((x) => Math.atan(x)).concat(Math.sin(1000))",
  atan: "range(-12, 12).map((n) => Math.atan(n / 4))",
  atan2: "range(-6, 6).map((n) => Math.atan2(n, 3 - n * n))",
  asin: "range(-10, 10).map((n) => Math.asin(n / 10))",
  acos: "range(-10, 10).map((n) => Math.acos(n / 10))",
  pow: "range(1, 9).map((n) => n ** (n / 7))",
};

/** What docs/leaves.md says is left as Espruino has it. */
const LISTED = {
  '"€".charCodeAt(0)': 172,
  "(1.45).toFixed(1)": "1.5",
  "String(1 / 3)": "0.33333333333",
  "0.3 === 3 / 10": false,
  "Math.sign(NaN)": -1,
  'isNaN(Number(" 1 "))': true,
  "1 / -0 > 0": true,
};

const cases = { ...EXACT, ...CLOSE, listed: `[${Object.keys(LISTED)}]` };
const source = `
declare const global: { cases: unknown };
function range(from: number, to: number) {
  const all: number[] = [];
  while (from <= to) all.push(from++);
  return all;
}
export const cases = { ${Object.entries(cases).map(([name, code]) => `${name}: () => ${code}`)} };
export default () => ((global.cases = cases), {});
`;

describeOnEach([RP2040, PICO, PICO_2V25, MICROBIT], "a project's arithmetic and text", (kind) => {
  let rig: Rig<any>;
  let inNode: Record<string, () => any[]>;

  beforeAll(async () => {
    const root = mkdtempSync(join(tmpdir(), "espalier-mends-"));
    writeFileSync(join(root, "robot.ts"), source);
    inNode = moduleLoader(root)(join(root, "robot.ts")).cases as typeof inNode;
    const project = resolveProject(defaultConfig(findBoard(kind.id)), { root });
    rig = await (await blankRig(kind, project)).flash(driveAt(0));
    return () => rmSync(root, { recursive: true });
  });

  /** Numbers come as their bits, since Espruino prints too few digits. */
  function onBoard(name: string): any[] {
    const bits =
      'v=>typeof v=="number"?[].slice.call(new Uint32Array(new Float64Array([v]).buffer)):v';
    return rig.board
      .evaluate(`cases.${name}().map(${bits})`)
      .map((v) => (Array.isArray(v) ? new Float64Array(new Uint32Array(v).buffer)[0] : v));
  }

  const withoutMinusZero = (values: unknown[]) => values.map((value) => (value === 0 ? 0 : value));

  test.each(Object.keys(EXACT))("gives Node's %s", (name) => {
    expect(withoutMinusZero(onBoard(name))).toEqual(withoutMinusZero(inNode[name]()));
  });

  test.each(Object.keys(CLOSE))("gives Node's %s to 12 places", (name) => {
    expect(onBoard(name)).toEqual(inNode[name]().map((value) => expect.closeTo(value, 12)));
  });

  test("differs as the manual says", () => {
    expect(onBoard("listed")).toEqual(Object.values(LISTED));
  });
});
