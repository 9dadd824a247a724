import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { replay } from "../../src/node/desk/recordings.js";
import { FAKE } from "../support/board-kinds.js";
import { noisyPort, virtualPort } from "../support/board-port.js";
import { slowPort, WANDERER, Watcher } from "../support/monitoring.js";
import { driveAt, flashedRigs, seededRandom, testRobotFolder } from "../support/rig.js";

const folder = testRobotFolder();
const makeRig = await flashedRigs(FAKE, folder);

async function rigWith(tree: string) {
  const rig = makeRig();
  await rig.upload(tree);
  return rig;
}

async function watching(tree: string) {
  const watcher = await Watcher.attach(await rigWith(tree));
  await watcher.watch(100);
  await watcher.monitor.obey("start");
  return watcher.watch(200);
}

describe("the monitor", () => {
  test("shows statuses, variables and motors, and stops the robot", async () => {
    const watcher = await watching(WANDERER);
    expect(watcher.nodes("running")).toEqual(["Sequence", "ReactiveFallback", "Cruise"]);
    expect(watcher.frames.at(-1)!.motors).toEqual({ left: 50, right: 50 });
    expect([watcher.value("front"), watcher.value("since")]).toEqual([1000, expect.any(Number)]);
    await watcher.monitor.obey("stop");
    expect(watcher.rig.motorsLow).toBe(true);
    await watcher.watch(100);
    expect([watcher.monitor.vitals.running, watcher.nodes("running")]).toEqual([false, []]);
    expect(watcher.events).toEqual([]);
  });

  test("says that a sonar is dead", async () => {
    const watcher = await watching(WANDERER);
    watcher.rig.sonar.connected = false;
    await watcher.watch(500);
    expect(watcher.frames.at(-1)!.state.text).toContain("a dead sonar holds the motors");
    expect(watcher.monitor.vitals.readings).toContainEqual(["front", "dead: no answer"]);
  });

  test("does not call a robot stopped while it counts down to a start", async () => {
    const rig = (await flashedRigs(FAKE, folder, { startAfterMs: 4000 }))();
    await rig.upload(WANDERER);
    const { frames } = await (await Watcher.attach(rig.powerCycle().powerCycle())).watch(5000);
    expect([frames[0].state.text, frames.at(-1)!.state.text]).toEqual([
      "counting down to a start",
      "running",
    ]);
  });

  test("sets each type of variable on the robot, and explains what it cannot set", async () => {
    const watcher = await watching(`
      param speed = 10
      param go = false
      param mood = "calm"
      tree main = Drive (left <- go ? speed : 0, right <- mood == "wild" ? 99 : 0)`);
    for (const line of ["speed = -40", "go=true", 'mood="wild"']) await watcher.monitor.obey(line);
    await watcher.watch(100);
    expect(watcher.rig.wheels).toEqual([-40, 99]);
    expect(watcher.frames.at(-1)!.motors).toEqual({ left: -40, right: 99 });
    for (const [line, answer] of [
      ["sped=1", "Did you mean `speed`?"],
      ["speed=0.5", "takes a whole number"],
      ["speed=1);reset(", "takes a whole number"],
      ["speed=4294967297", "takes a whole number"],
      ["go=1", "takes false or true"],
      ["mood=odd", "wild or calm"],
      ["front=1", "cannot be set"],
      ["lamp=true", "only the tree sets"],
      ["hello", "Type `stop`"],
    ]) {
      expect(await watcher.monitor.obey(line)).toContain(answer);
    }
    expect(watcher.events).toEqual([]);
  });

  test.each([
    ["throw", "out of cheese"],
    ["nonsense", "no valid result"],
    ["decimal", "wrong type"],
    ["throw later", "too late"],
  ])("shows the fault when a leaf does this: %s", async (how, message) => {
    const tree = `tree main = Sequence { Drive (left <- 9, right <- 9, ms <- 60) Misbehave (how <- "${how}", result -> r) }`;
    const watcher = await watching(tree);
    expect(watcher.events).toEqual([expect.stringMatching(`^fault: .*${message}`)]);
    expect((await replay(...watcher.save(tree))).parting).toBeUndefined();
  });

  test("shows what Log nodes say, once each", async () => {
    const watcher = await watching(
      'tree main = Sequence { Log (text <- "hello") Wait (ms <- 9000) }',
    );
    expect(watcher.events).toEqual(["log: hello"]);
  });

  test("at 9600 baud it misses no tick of a small tree, and no reply outgrows a small buffer", async () => {
    const rig = (await rigWith(WANDERER)).drive();
    const port = slowPort(rig, 9600);
    const watcher = await Watcher.attach(rig, port);
    port.longestReply = 0;
    await watcher.watchAnAdventure();
    expect(watcher.events).toEqual([]);
    expect(watcher.frames.length).toBeGreaterThan(90);
    expect(port.longestReply).toBeLessThanOrEqual(128);
  });

  test("on a line that is too slow it drops ticks, counts them, and stays in step", async () => {
    const rig = (await rigWith(WANDERER)).drive();
    const watcher = await (await Watcher.attach(rig, slowPort(rig, 1200))).watch(60_000);
    expect(watcher.monitor.vitals.droppedTicks).toBeGreaterThan(100);
    expect(watcher.unaccountedTicks).toBe(0);
    expect(watcher.events.filter((event) => !event.startsWith("gap"))).toEqual([]);
  });

  test.each(["drop", "flip", "repeat"] as const)(
    "it stays in step when bytes %s",
    async (noise) => {
      const rig = (await rigWith(WANDERER)).drive();
      const port = noisyPort(virtualPort(rig.board), seededRandom(3), noise, 0.1);
      const watcher = await Watcher.attach(rig, port);
      for (let round = 0; round < 5; round++) await watcher.watchAnAdventure();
      expect(watcher.frames.length).toBeGreaterThan(200);
      expect(watcher.unaccountedTicks).toBe(0);
      expect(watcher.events.filter((event) => !event.startsWith("gap"))).toEqual([]);
    },
  );

  test("it misses nothing in a pause that the ring outlasts, and owns up to a longer one", async () => {
    const watcher = await watching(WANDERER);
    watcher.rig.board.run(8000);
    await watcher.watch(2000);
    expect([watcher.events, watcher.unaccountedTicks]).toEqual([[], 0]);
    watcher.rig.board.run(40_000);
    await watcher.watch(500);
    expect(watcher.events).toEqual([expect.stringMatching(/^gap: About \d+ ticks/)]);
    expect(watcher.unaccountedTicks).toBe(0);
  });

  test("a recording has a keyframe only where the run has a break", async () => {
    const watcher = await (await watching(WANDERER)).watch(12_000);
    await watcher.monitor.obey("near=250");
    await watcher.watch(100);
    expect(watcher.ticks.flatMap(({ key }) => key?.running ?? [])).toEqual([false, true]);
    expect(watcher.ticks.flatMap(({ set }) => set ?? [])).toEqual([{ near: 250 }]);
  });

  test("it ends when the board has another tree, which the next monitor follows", async () => {
    const first = await watching(WANDERER);
    await first.rig.upload(driveAt(25));
    await expect(first.watch(1000)).rejects.toThrow("no longer holds");
    const second = await (await Watcher.attach(first.rig)).watch(200);
    expect([second.nodes("running"), second.events]).toEqual([["Drive"], []]);
  });

  test("it shows a start with the motors off as held", async () => {
    const rig = await rigWith(WANDERER);
    await rig.talk((client) => client.start({ motors: false }));
    const { frames } = await (await Watcher.attach(rig)).watch(200);
    expect(frames.at(-1)!.state).toEqual({ kind: "held", text: "running, with the motors off" });
  });

  test("it refuses a board whose tree it does not have", async () => {
    const rig = await rigWith(WANDERER);
    await rig.talk((client) => client.install(rig.tree(driveAt(77)).image.bytes));
    await expect(Watcher.attach(rig)).rejects.toThrow("Run `espalier upload`");
  });
});

describe("a replay", async () => {
  const whole = await (await watching(WANDERER)).watchAnAdventure();
  const partWay = await Watcher.attach((await rigWith(WANDERER)).drive());
  await partWay.watchAnAdventure();
  const edit = (from: string, to: string) => WANDERER.replace(from, to);
  const lastRead = (tick: number) =>
    whole.ticks.slice(0, tick + 1).findLast(({ read }) => read?.front)!.read!.front;

  test.each([whole, partWay])("of the same tree agrees on every tick", async (watcher) => {
    const { ticks, parting } = await replay(...watcher.save(WANDERER));
    expect(parting).toBeUndefined();
    expect(ticks.map(({ motors }) => motors)).toEqual(watcher.frames.map(({ motors }) => motors));
  });

  test("of a tree with an edited param parts at the first reading that tells them apart", async () => {
    const { parting, ticks } = await replay(...whole.save(edit("= 300", "= 400")));
    expect([lastRead(parting!.tick - 1), lastRead(parting!.tick)]).toEqual([700, 350]);
    expect(parting).toMatchObject({
      approximate: false,
      reason: expect.stringContaining("left -50"),
    });
    expect(ticks[parting!.tick].recordedMotors).toEqual({ left: 17, right: 17 });
  });

  test.each([
    ["lamp = true", "lamp = false", "sets lamp false, where the robot set true"],
    [
      "front / 20",
      "front / 10",
      "gives the leaf Cruise speed 100, where the robot gave it speed 50",
    ],
    ["lamp = true", "lamp = true\nHoot", "runs the leaf Hoot, which the robot did not run"],
  ])("with %j changed to %j parts", async (from, to, reason) => {
    const { parting } = await replay(...whole.save(edit(from, to)));
    expect(parting!.reason).toContain(reason);
  });

  test.each([whole, partWay])(
    "of a tree in a new form that does the same agrees",
    async (watcher) => {
      const reformed = edit("lamp = true", "Sequence { lamp = true }");
      expect((await replay(...watcher.save(reformed))).parting).toBeUndefined();
    },
  );

  test("owns up when a tree in a new form had to join part-way", async () => {
    const approximate = async (from: string, to: string) =>
      (await replay(...partWay.save(edit(from, to)))).parting!.approximate;
    expect(await approximate("lamp = true", "Wait (ms <- 60)")).toBe(true);
    expect(await approximate("left <- -50", "left <- -51")).toBe(false);
  });

  test("refuses a config for another robot", async () => {
    const [file, options] = whole.save(driveAt(1));
    const config = `${options.tree}.config.ts`;
    const { motors } = whole.rig.project.config;
    const sonars = { rear: { trigger: "D12", echo: "D13" } };
    writeFileSync(config, `export default ${JSON.stringify({ board: "rp2040", motors, sonars })}`);
    await expect(replay(file, { ...options, config })).rejects.toThrow("no readings of `rear`");
  });
});
