import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { packagePath } from "../../src/node/package-path.js";
import { DEAD, desk } from "../../src/testing.js";
import { testRobotFolder } from "../support/rig.js";

const folder = testRobotFolder(undefined, "remote-control");
const tree = join(folder, "trees/main.btc");
const [FORWARD, STILL] = [60, 0].map((speed) => ({ left: speed, right: speed }));

test("the guide's remote control is the one that is tested", () => {
  const guide = readFileSync(packagePath("docs/devices.md"), "utf8");
  for (const file of ["devices/remote/board.ts", "devices/remote/device.ts", "trees/main.btc"]) {
    expect(guide).toContain(readFileSync(join(folder, file), "utf8"));
  }
});

test("at the desk, it drives until it falls silent", async () => {
  const robot = await desk(tree);
  robot.set({ key: 24 }).tick().expect({ motors: FORWARD });
  robot.set({ key: DEAD }).tick().expect({ motors: STILL });
});

test("in the simulator, the robot stops soon after the key is let go", async () => {
  const { frames } = filmRun(await planTrial(tree, { seconds: 3 }), 1);
  const motorsAt = (share: number) => frames[Math.floor(share * frames.length)].motors;
  expect([motorsAt(1.9 / 3), motorsAt(2.3 / 3)]).toEqual([FORWARD, STILL]);
});
