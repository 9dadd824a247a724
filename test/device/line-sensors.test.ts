import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filmRun, trialOf } from "../../src/desk/simulation/trial.js";
import { devicesOf } from "../../src/devices/devices.js";
import { packagePath } from "../../src/node/package-path.js";
import { resolveProject } from "../../src/node/project.js";
import { defaultConfig } from "../../src/robot/project.js";
import { checkWiring } from "../../src/robot/wiring/check.js";
import { describeWiring } from "../../src/robot/wiring/describe.js";
import { parseRoom } from "../../src/world/room-file.js";
import { folderWith } from "../support/folders.js";

const ANALOG = { type: "analog-line", pins: ["D26", "D27", "D28"], at: { forwardMm: 60 } };
const DIGITAL = { type: "digital-line", pins: ["D20", "D21"], at: { forwardMm: 60 } };

const withLine = (line) => resolveProject({ ...defaultConfig(), devices: { line } });

/** The tape runs straight ahead, so far to the robot's left. Gives each frame's variables. */
function film(line: object, leftMm: number, tree = "tree main = Stop", seconds = 0.1) {
  const room = parseRoom(
    "tape.yaml",
    `size: [2000, 1000]\nstart: { at: [500, ${500 - leftMm}] }\ntape: [{ path: [[100, 500], [1900, 500]] }]`,
  );
  const file = join(folderWith({ "t.btc": tree }), "t.btc");
  const { frames, variables } = filmRun(trialOf(withLine(line), file, room, { seconds }), 1);
  return frames.map(({ values }) =>
    Object.fromEntries(variables.map(({ name }, i) => [name, values[i]])),
  );
}

test.each([{}, { line: "light" }, { invert: true }, { white: 600, black: [900, 950, 700] }])(
  "in the simulator, the position grows as the line moves left, with %j",
  (changes) => {
    const seen = [-14, -8, -4, 0, 4, 8, 14].map((mm) => film({ ...ANALOG, ...changes }, mm)[0]);
    const positions = seen.map(({ line }) => line as number);
    expect(positions).toEqual([...new Set(positions)].sort((a, b) => a - b));
    expect(Math.abs(positions[3])).toBeLessThan(30);
    expect(positions[6]).toBeGreaterThan(900);
    expect(seen.filter((each) => each["line.lost"])).toEqual([]);
  },
);

test.each([ANALOG, DIGITAL, { ...DIGITAL, line: "light" }])(
  "a robot that veers right off the line knows it to be on the left: %j",
  (line) => {
    const frames = film(line, 0, "tree main = Drive (left <- 40, right <- 25)", 1.5);
    expect(frames[0]["line.lost"]).toBeFalsy();
    expect(frames.at(-1)).toMatchObject({ line: 1000, "line.count": 0 });
    expect(frames.at(-1)!["line.lost"]).toBeTruthy();
  },
);

test("a sweep calibrates only if every sensor has met both the line and the floor", () => {
  const sweep = (ms: number) => `tree main = Sequence {
    line.calibrating = true
    Drive (left <- -30, right <- 30, ms <- ${ms})
    Drive (left <- 30, right <- -30, ms <- ${2 * ms})
    line.calibrating = false
    Drive (left <- 0, right <- 0)
  }`;
  const after = (ms: number) => Boolean(film(ANALOG, 0, sweep(ms), 2).at(-1)!["line.calibrated"]);
  expect([after(20), after(400)]).toEqual([false, true]);
});

test.each([
  [{ pins: ["D26"] }, "a list of 2 to 8 pins"],
  [{ pins: Array(9).fill("D26") }, "a list of 2 to 8 pins"],
  [{ pins: ["D26", 27] }, "`devices.line.pins[1]` is 27"],
  [{ pins: ["D26", "D26"] }, /D26.*devices\.line\.pins\.1|devices\.line\.pins\.1.*D26/],
  [{ pins: ["D26", "D20"] }, /devices\.line\.pins\.1/],
  [{ white: 100 }, "both `white` and `black`"],
  [{ white: [1, 2], black: 900 }, "one for each of its 3 pins"],
  [{ white: 900, black: 100 }, "set `invert`"],
])("%j is refused", (changes, message) => {
  expect(() => checkWiring(withLine({ ...ANALOG, ...changes }))).toThrow(message);
});

test("`wiring` says which end is which", () => {
  expect(describeWiring(withLine(ANALOG))).toMatch(/D26 .*leftmost\n +D27 .*2\n +D28 .*rightmost/);
});

/** What `doctor` finds, when the sensors read so over the floor and then over the line. */
async function examined(line: object, ...stands: number[][]) {
  const device = devicesOf(withLine(line)).find(({ name }) => name === "line")!;
  const said: string[] = [];
  let levels: number[] | undefined;
  const problems = await device.kind.examine!(device, {
    say: (text) => void said.push(text),
    async ask() {
      levels = stands.shift();
      return levels ? "" : "skip";
    },
    readings: async () => new Map(levels!.map((level, i) => [`line.raw${i + 1}`, level])),
  });
  return [...said, ...problems].join("\n");
}

test("`doctor` gives the figures, or names what is wrong", async () => {
  // prettier-ignore
  const [pale, dark] = [[100, 110, 120], [800, 810, 820]];
  const figures = "white: [100, 110, 120], black: [800, 810, 820]";
  expect(await examined(ANALOG, pale, dark)).toContain(figures);
  expect(await examined({ ...ANALOG, line: "light" }, dark, pale)).toContain(figures);
  expect(await examined(ANALOG, pale, [800, 130, 820])).toContain("from the floor on D27.");
  expect(await examined(DIGITAL, [1, 1], [0, 0])).toContain("`devices.line.invert` to true");
  expect(await examined(ANALOG, pale)).toBe("");
});

test("the guide's tree calibrates on a dull floor, and then keeps to the line", () => {
  const guide = readFileSync(packagePath("docs/parts.md"), "utf8");
  const [tree] = /^tree main[^`]*line\.calibrating[^`]*/m.exec(guide)!;
  const last = film({ ...ANALOG, white: 600, black: 900 }, 4, tree, 6).at(-1)!;
  expect([Boolean(last["line.calibrated"]), Boolean(last["line.lost"])]).toEqual([true, false]);
  expect(Math.abs(last.line as number)).toBeLessThan(200);
});
