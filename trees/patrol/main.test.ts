import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";
import type { PatrolRobot } from "./robot.js";

const TREE = "trees/patrol/main.btc";

async function onPatrol() {
  const hall = { at: "" };
  const robot = await desk<PatrolRobot>(TREE, {
    extension: { bearingTo: () => 0, isAt: (beacon) => beacon === hall.at },
  });
  return { hall, robot: robot.set({ battery: 80 }) };
}

test("breaks off under 18 %, and goes on from the same leg above 25 %", async () => {
  const { hall, robot } = await onPatrol();
  hall.at = "door";
  robot
    .set({ battery: 18 })
    .tick()
    .expect({ running: "toWindow", values: { lamp: true } });
  robot
    .set({ battery: 17 })
    .tick()
    .expect({ running: ["recharge", "GoTo"], values: { lamp: false } });
  hall.at = "dock";
  robot
    .set({ battery: 25 })
    .tick()
    .expect({ running: "charge", motors: { left: 0, right: 0 } });
  robot
    .set({ battery: 26 })
    .tick()
    .expect({ running: "toWindow", values: { lamp: true } });
});

test("when blocked it waits, then hoots, then goes round", async () => {
  const { robot } = await onPatrol();
  robot
    .set({ front: 200 })
    .tick()
    .expect({ running: "wait", motors: { left: 0, right: 0 } });
  robot.run({ ms: 1600 }).expect({ running: "hoot", values: { horn: true } });
  robot.run({ ms: 1000 }).expect({ running: "goRound", values: { horn: false } });
  robot
    .set({ front: 1500 })
    .run({ ms: 3000 })
    .expect({ running: ["toDoor", "GoTo"] });
});

test("skips the other recoveries if waiting was enough", async () => {
  const { robot } = await onPatrol();
  robot
    .set({ front: [200, 1500] })
    .run({ ms: 1600 })
    .expect({ running: "GoTo" });
  expect(robot.logs).toEqual([]);
});

test("does not leave the horn on when it breaks off", async () => {
  const { robot } = await onPatrol();
  robot.set({ front: 200 }).run({ until: () => robot.get("horn") === true });
  robot
    .set({ battery: 10, front: 1500 })
    .tick()
    .expect({ values: { horn: false } });
});

test("patrols a hall for five minutes, round a bin and back to its dock", async () => {
  const report = await simulate(TREE, { room: "trees/patrol/hall.yaml", seconds: 300 });
  expect(report).toMatchObject({ collisions: 0, faults: 0 });
  expect(report.distanceMm).toBeGreaterThan(40_000);
});
