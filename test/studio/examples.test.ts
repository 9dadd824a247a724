import { expect, test, vi } from "vitest";
import { shippedTexts } from "../../scripts/build-studio.mjs";
import { runTrial } from "../../src/desk/simulation/trial.js";
import { BOARDS } from "../../src/robot/boards.js";
import { KITS } from "../../src/robot/kits.js";
import { attempt } from "../../src/studio/state/outcome.js";

vi.stubGlobal("SHIPPED_JSON", JSON.stringify(shippedTexts()));
const { exampleOn, examplesFor } = await import("../../src/studio/start/examples.js");

const ROBOTS = [
  ...Object.keys(KITS).map((kit) => ({ kit })),
  ...BOARDS.map(({ id }) => ({ board: id })),
];

test.each(ROBOTS)("every example that %j is offered drives, and hits nothing", (robot: any) => {
  const offered = examplesFor(robot).flatMap(
    (example) => attempt(() => exampleOn(robot, example, 10)).value ?? [],
  );
  const names = offered.map(({ bundle }) => bundle.name);
  expect(names).toEqual(expect.arrayContaining(["Roamer", "Blank"]));
  if (["pico", "rp2040"].includes(robot.board))
    expect(names).toHaveLength(examplesFor(robot).length);
  if (robot.board === "esp32") expect(names).not.toContain("Square");
  if (robot.kit) expect(names[0]).toBe(examplesFor(robot)[0].title);
  for (const { bundle, trial } of offered) {
    expect.soft(bundle.files["trees/main.btc"], bundle.name).not.toContain("`espalier ");
    const { collisions, faults, distanceMm, runs } = runTrial(trial);
    const { brokenRules = [], offLineMm } = runs[0];
    expect
      .soft({ collisions, faults, brokenRules }, bundle.name)
      .toEqual({ collisions: 0, faults: 0, brokenRules: [] });
    expect.soft(distanceMm, bundle.name).toBeGreaterThan(500);
    if (bundle.name !== "Sumo") expect.soft(offLineMm?.most ?? 0, bundle.name).toBeLessThan(80);
  }
});
