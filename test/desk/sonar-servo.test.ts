import { join } from "node:path";
import { desk } from "espalier/testing";
import { expect, test } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { defaultConfig } from "../../src/robot/project.js";
import { degrees } from "../../src/world/geometry.js";
import { folderWith } from "../support/folders.js";

const front = { trigger: "D10", echo: "D11", servo: { pin: "D16" }, at: { forwardMm: 0 } };

function project(tree, extra = {}) {
  const config = { ...defaultConfig(), sonars: { front }, ...extra };
  const folder = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(config)}`,
    "main.btc": tree,
    "room.yaml": "size: [2000, 2000]\nstart: { at: [1700, 600] }",
  });
  return [join(folder, "main.btc"), { room: join(folder, "room.yaml"), seconds: 20 }] as const;
}

const SWEEP = `var looks = 0
tree main = Sequence {
  front.aim = looks % 3 * 90 - 90
  WaitUntil { front.ready }
  looks += 1
  Log (text <- "saw", aim <- front.aim, mm <- front)
}`;

test.each([
  {},
  { tickMs: 1 },
  { tickMs: 200 },
  { sonars: { rear: { trigger: "D12", echo: "D13" }, front } },
])("once a simulated sonar is ready, it reads what it was aimed at: %j", async (extra) => {
  const { frames } = filmRun(await planTrial(...project(SWEEP, extra)), 1);
  const looks = frames.flatMap(({ events = [] }) => events.map(({ text }) => text.match(/-?\d+/g)));
  expect(looks.length).toBeGreaterThan(15);
  // Two echoes in a row are lost in one look of 2,500.
  const heard = looks.filter(([, mm]) => mm < 4000);
  expect(looks.length - heard.length).toBeLessThan(2);
  for (const [aim, mm] of heard) {
    expect(Math.abs(mm - { "-90": 600, 0: 300, 90: 1400 }[aim]), `at ${aim}°`).toBeLessThan(40);
  }
});

test("its cone turns in the film, at the servo's speed", async () => {
  const tree = "tree main = Sequence {\n front.aim = 60\n WaitUntil { false } }";
  const { world, frames, variables } = filmRun(await planTrial(...project(tree)), 1);
  expect(world.cones.map(({ name }) => name)).toEqual(["front"]);
  const turns = [0, 4, 10, 99].map((tick) => Math.round(degrees(frames[tick].coneTurns[0])));
  expect(turns).toEqual([0, 20, 60, 60]);
  const names = variables.map(({ name }) => name);
  expect(names.sort()).toEqual(["", ".age", ".aim", ".dead", ".ready"].map((end) => `front${end}`));
});

test("on the desk it is ready one tick after a new aim, unless the test says otherwise", async () => {
  const robot = await desk(project(SWEEP)[0]);
  expect([robot.tick().get("looks"), robot.tick().get("looks")]).toEqual([0, 1]);
  expect(robot.set({ "front.ready": false }).tick(9).get("looks")).toBe(1);
});
