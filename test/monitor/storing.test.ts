import { expect, test } from "vitest";
import { replay } from "../../src/node/desk/recordings.js";
import { FAKE } from "../support/board-kinds.js";
import { startSession } from "../support/live-session.js";
import { Watcher } from "../support/monitoring.js";
import { flashedRigs, testRobotFolder } from "../support/rig.js";
import { fillStorage, set } from "../support/suites/uploading-suite.js";

const makeRig = await flashedRigs(FAKE, testRobotFolder());

const TREE = `param kp = 0.06
param fast = false
stored var bias = 5
tree main = ReactiveSequence {
    Pid (error <- front - 500, kp <- kp, ki <- 0.01, output -> u)
    Drive (left <- u, right <- fast ? 90 : bias)
}`;

async function rigWithTree() {
  const rig = makeRig();
  await rig.upload(TREE);
  return rig;
}

const storedParams = async (rig) => (await rig.talk((it) => it.readSettings())).settings.params;

test("`store` keeps what has been tuned, and leaves a stopped robot stopped", async () => {
  const rig = await rigWithTree();
  await set(rig, { params: ["fast=true"] });
  const session = await startSession(rig, false);
  session.type("store\nkp=0,5\nkp=0.125\nfast=false\nstore\n");
  await session.shows("Stored kp = 0.125, fast = false.\n");
  expect(session.printed()).toMatch(/Nothing to store[^]*`kp` takes a number from/);
  await session.pass(200);
  expect(rig.motorsLow).toBe(true);
  session.type("quit\n");
  await session.ended;
  // A param that is back at the tree's own value needs no entry.
  expect(await storedParams(rig.powerCycle())).toEqual({ "kp/1e6": 125_000 });
  expect(rig.drive().wheels).toEqual([63, 5]);
});

test("a stop that follows `store` stands", async () => {
  const rig = (await rigWithTree()).drive();
  const session = await startSession(rig, false);
  session.type("kp=0.1\nstore\nstop\n");
  await session.shows("Stopped the robot.");
  expect(session.printed()).toContain("Stored kp = 0.1. The robot stopped for that");
  await session.pass(200);
  expect(rig.motorsLow).toBe(true);
});

test("with Storage full, `store` says so and the monitor goes on", async () => {
  const rig = (await rigWithTree()).drive();
  fillStorage(rig, 0);
  const session = await startSession(rig, false);
  session.type("kp=0.1\nstore\nstop\n");
  await session.shows("Stopped the robot.");
  expect(session.printed()).toMatch(/The board reported: .*Unable to find or create file/);
});

test("a recording has gains and stored variables as the robot had them", async () => {
  const rig = await rigWithTree();
  await set(rig, { params: ["bias=8", "kp=0.07"] });
  const watcher = await (await Watcher.attach(rig)).watch(100);
  await watcher.monitor.obey("start");
  await watcher.watch(200);
  for (const line of ["kp=0.015", "bias=9"]) await watcher.monitor.obey(line);
  await watcher.watch(200);
  expect([watcher.value("kp"), watcher.value("bias"), watcher.events]).toEqual([0.015, 9, []]);
  for (const text of [TREE, TREE.replace("    Drive", "    true\n    Drive")]) {
    const { parting, ticks } = await replay(...watcher.save(text));
    expect([parting, ticks.at(-1).motors.right]).toEqual([undefined, 9]);
  }
  const edited = await replay(...watcher.save(TREE.replace("0.06", "0.02")));
  expect(edited.parting.reason).toMatch(/drives left 10, right 8, where the robot drove left 35/);
});
