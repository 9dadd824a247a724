import { join } from "node:path";
import { desk } from "espalier/testing";
import { expect, test } from "vitest";
import { folderWith } from "../support/folders.js";

const TREE = `param speed = 40
stored var ticks = 0
stored var place = "hall"
tree main = ReactiveSequence {
    ticks += 1
    place = "den"
    Drive (left <- front > 200 ? speed : 0, right <- 0)
}`;

const open = () => desk(join(folderWith({ "main.btc": TREE }), "main.btc"));

test("a stop or a start keeps stored variables over a power cycle, but no param", async () => {
  const robot = (await open()).set({ speed: 90 }).tick(5).stop().powerCycle();
  robot.expect({ values: { ticks: 5, place: "den", speed: 40 }, motors: { left: 0, right: 0 } });
  expect(robot.tick(2).start().tick().powerCycle().get("ticks")).toBe(7);
});

test("switched off on the move, a robot has what it had in its last rest", async () => {
  const robot = await open();
  robot
    .run({ ms: 3000 })
    .powerCycle()
    .expect({ values: { ticks: 0, place: "hall" } });
  robot.tick().set({ front: 100 }).run({ ms: 400 }).powerCycle();
  expect(robot.get("ticks")).toBe(0);
  // The first write comes after 750 ms, and the next not for 10 s.
  expect(robot.run({ ms: 10_000 }).powerCycle().get("ticks")).toBe(38);
  expect(robot.run({ ms: 11_000 }).powerCycle().get("ticks")).toBe(38 + 538);
});
