import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { savedState } from "../../src/link/black-box/files.js";
import { describeLog } from "../../src/views/log-text.js";
import { crash, DOOM, DOOMED, faultLine, halt, logOf } from "../support/black-box.js";
import { replayed, wander, withTree } from "../support/black-box.js";
import { FAKE } from "../support/board-kinds.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { Watcher } from "../support/monitoring.js";
import { driveAt, flashedRigs, testRobotFolder, type Rig } from "../support/rig.js";
import { serveBoard } from "../support/serve.js";
import { atEachFlashWrite } from "../support/suites/stopping-suite.js";
import { erases, fillStorage, set } from "../support/suites/uploading-suite.js";

const cwd = testRobotFolder();
// The fake runs no machine code, and the command goes by the config.
const config = join(cwd, "espalier.config.ts");
writeFileSync(config, readFileSync(config, "utf8").replace("board:", 'emitter: "js", board:'));
const makeRig = await flashedRigs(FAKE, cwd);

const doomed = () => withTree(makeRig(), DOOMED);
const stop = (rig: Rig) => rig.talk((client) => client.stop());
const saved = (rig: Rig) => rig.talk(savedState);

async function crashed(ms = 1500): Promise<Rig> {
  const rig = (await doomed()).drive();
  wander(rig, ms);
  return crash(rig).powerCycle();
}

describe("the last fault", () => {
  test("outlasts power cycles, a stop and an upload, but not a start", async () => {
    const rig = await crashed();
    await stop(rig);
    await rig.upload(driveAt(30));
    expect(await faultLine(rig.powerCycle())).toMatch(DOOM);
    await stop(rig.drive());
    expect(await faultLine(rig.powerCycle())).toBeUndefined();
  });

  test("may be a loss of power, which leaves an earlier run marked as such", async () => {
    const rig = (await crashed()).drive().powerCycle().powerCycle();
    expect(await faultLine(rig)).toContain("reset without a clean stop");
    expect((await logOf(rig)).run.notes![0].text).toContain("not the last run");
  });

  test("says when its line is of a file that has changed, or of a tree from elsewhere", async () => {
    const rig = await crashed();
    writeFileSync(rig.project.config.tree, DOOMED.replaceAll("\n", "\r\n"));
    expect(await faultLine(rig)).toMatch(DOOM);
    writeFileSync(rig.project.config.tree, `\n\n${driveAt(1)}`);
    expect(await faultLine(rig)).toMatch(/main\.btc:5:9: .*the file has changed since/);
    expect(describeLog(await logOf(rig))).toMatch(/trees.main\.btc has changed.*main\.btc:5:9/s);
    rmSync(join(cwd, ".espalier/trees"), { recursive: true });
    expect(await faultLine(rig)).toBe("node 3: Error: out of cheese");
    await expect(logOf(rig)).rejects.toThrow(/is of another tree than .*main\.btc as it is now/);
  });

  test("is shown by a monitor too", async () => {
    const watcher = await (await Watcher.attach(await crashed())).watch(200);
    expect(watcher.events).toEqual([expect.stringMatching(/main\.btc:5:9.*out of cheese/)]);
  });
});

describe("the log", () => {
  test("holds over ten seconds, which replay tick for tick from wherever they begin", async () => {
    for (const ms of [30_000, 31_300, 32_600]) {
      const rig = await crashed(ms);
      const log = await logOf(rig);
      const { ticks, parting } = await replayed(rig, log);
      expect([parting, log.startMs > 0, ticks.at(-1)!.ms > 10_000]).toEqual([
        undefined,
        true,
        true,
      ]);
      expect(log.recording.ticks.filter(({ key }) => key)).toHaveLength(1);
    }
  });

  test("has late and replayed ticks, and what a monitor has set", async () => {
    const rig = await doomed();
    const watcher = await Watcher.attach(rig.drive());
    await watcher.monitor.obey("near=2000");
    (rig.board as ReturnType<typeof FAKE.make>).stall(130).run(500);
    halt(rig);
    await watcher.watch(500);
    const log = await logOf(rig.powerCycle());
    const gaps = log.recording.ticks
      .slice(1)
      .map((it, i) => it.clock - log.recording.ticks[i].clock);
    expect([Math.min(...gaps), Math.max(...gaps) > 100]).toEqual([0, true]);
    expect(log.recording.ticks.flatMap(({ set }) => set ?? [])).toEqual([{ near: 2000 }]);
    expect(log.run.frames.at(-1)!.state.kind).toBe("running");
    expect((await replayed(rig, log)).parting).toBeUndefined();
  });

  test("comes from memory after `stop`, which writes none, unless the saved one is asked for", async () => {
    const rig = await doomed();
    await expect(logOf(rig)).rejects.toThrow("has no saved run");
    await stop(rig.drive());
    expect([await saved(rig), (await logOf(rig)).origin]).toEqual(["none", "still in memory"]);
    await stop(crash(rig.drive()).drive());
    expect((await logOf(rig)).run.notes![0].text).toContain("`--saved`");
    expect((await logOf(rig, { saved: true })).origin).toBe("saved at a fault");
  });

  test("is told in words: branches, readings, messages, rules and the fault", async () => {
    const rig = await withTree(makeRig(), `${DOOMED}never close: front < 260\n`);
    wander(rig.drive(), 1000);
    const text = describeLog(await logOf(crash(rig)));
    for (const line of [
      /^All \d\.\d\d s \(\d+ ticks\) of a run of .*main\.btc, saved at a fault\.$/m,
      /main\.btc:15:5 Cruise \(.*\) {2}\[front 1000 mm, bumper false, motors 50 50\]$/m,
      /main\.btc:12:9 avoid > Drive .*\[front 250 mm/,
      /log: wall$/m,
      /rule: `close` is broken.*250/,
      /fault: .*main\.btc:5:9.*out of cheese$/m,
      /^front read from 250 to 1026 mm\.\nbumper read false and true\.$/m,
    ]) {
      expect(text).toMatch(line);
    }
  });

  test("is fetched by the command, as a file that `replay` takes", async () => {
    const server = await serveBoard((await crashed()).board as any);
    onTestFinished(() => server.close());
    const log = () => espalier(["log", "--port", server.url, "--output", "floor.jsonl"], { cwd });
    expect(await log()).toMatchObject({ code: 0, stdout: expect.stringContaining("Wrote floor") });
    expect(await log()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("there already"),
    });
    expect(await espalier(["replay", "floor.jsonl", "--real-leaves"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /Ran the real .*Misbehave.*main\.btc:5:9.*does what the robot/s,
      ),
    });
  });
});

describe("a save", () => {
  test("gives way to a start that comes first, and never meets a turning wheel", async () => {
    for (let waitMs = 0; waitMs <= 100; waitMs += 20) {
      const rig = (await doomed()).drive();
      const writes = atEachFlashWrite(rig, () => rig.motorsLow);
      rig.board.setInput(rig.pins.button, false).runUntil(() => rig.motorsLow);
      rig.board.setInput(rig.pins.button, undefined).run(waitMs);
      await rig.talk((client) => client.start());
      expect([rig.board.run(500) && rig.wheels, new Set(writes)]).toEqual([
        [50, 50],
        new Set([true]),
      ]);
      expect(await saved(rig)).toBe(waitMs < 50 ? "none" : "outdated");
    }
  });

  test("is not put off by a timer that throws again and again", async () => {
    const rig = (await doomed()).drive();
    rig.board.evaluate('void setInterval(function(){throw Error("again")},10)');
    rig.board.run(300);
    expect(await faultLine(rig.powerCycle())).toBe("Error: again");
    expect((await logOf(rig)).origin).toBe("saved at a fault");
  });

  test("wears the flash little, however often the button is pressed, and still comes for a fault", async () => {
    const rig = await doomed();
    fillStorage(rig, 20_000);
    const compactions = () => rig.board.flashOperations.filter(isCompaction).length;
    const isCompaction = ({ kind }: { kind: string }, i: number, all: { kind: string }[]) =>
      kind === "erase" && all[i - 2]?.kind !== "erase";
    for (let run = 0; run < 100; run++) {
      rig.drive().board.run(20_000);
      const before = erases(rig);
      halt(rig);
      expect(erases(rig), "a save that compacts").toBe(before);
    }
    // Ten at first, and then one in two minutes.
    expect(compactions()).toBeGreaterThan(5);
    expect(compactions()).toBeLessThanOrEqual(10 + rig.board.ms / 120_000 + 1);

    rig.drive().board.run(20_000);
    expect(await saved(crash(rig))).toBe("latest");
    rig.drive().board.run(20_000);
    expect(await saved(halt(rig))).toBe("outdated");
    rig.board.run(240_000);
    expect(await saved(rig)).toBe("latest");
  });

  test("keeps to the room that there is, and gives it up to an upload", async () => {
    const rig = await doomed();
    await rig.upload(`${DOOMED}\n`.replace("300", "301"));
    await withTree(rig, DOOMED).then(() => rig.board.evaluate('require("Storage").compact()'));
    fillStorage(rig, 6000);
    wander(rig.drive(), 20_000);
    const log = await logOf(crash(rig).powerCycle());
    expect(log.run.frames.length).toBeGreaterThan(20);
    expect((await replayed(rig, log)).parting).toBeUndefined();
    await set(rig, { name: "Rover" });

    rig.board.evaluate('var s=require("Storage");s.write("notes","x",0,s.getFree()-32)');
    const guard = (mm: number) =>
      `Sequence { front == ${mm}\n Drive (left <- ${mm}, right <- 1) }\n`;
    const { freeStorageBytes } = await rig.talk((client) => client.info());
    let text = DOOMED;
    for (let mm = 0; rig.tree(text).image.bytes.length <= freeStorageBytes; mm++)
      text = text.replace("    Cruise", `${guard(mm)}    Cruise`);
    await rig.upload(text);
    expect([await saved(rig), await faultLine(rig)]).toEqual(["none", expect.stringMatching(DOOM)]);
  });

  test("that has no room still names the fault", async () => {
    const rig = await doomed();
    fillStorage(rig, 900);
    expect(await faultLine(crash(rig.drive()).powerCycle())).toMatch(DOOM);
    expect([await saved(rig), rig.drive().wheels]).toEqual(["none", [50, 50]]);
  });
});

describe("a replay with the real leaves", () => {
  /** Through a copy of the project, with an edit to its leaves. */
  async function withEdit(rig: Rig, from: string, to: string) {
    const text = (name: string) => readFileSync(join(cwd, name), "utf8");
    const folder = folderWith({
      "espalier.config.ts": text("espalier.config.ts"),
      "robot.ts": text("robot.ts"),
      "leaves.ts": text("leaves.ts").replace(from, to),
    });
    const options = { config: join(folder, "espalier.config.ts"), tree: rig.project.config.tree };
    return replayed(rig, await logOf(rig), { ...options, realLeaves: true });
  }
  const DRIVE = "drive(inputs.speed, inputs.speed);";

  test("agrees while they are as they were, even from the middle of their runs", async () => {
    const { parting, leaves } = await withEdit(await crashed(30_000), "", "");
    expect([parting, leaves]).toEqual([undefined, { ran: ["Cruise", "Misbehave"], recorded: {} }]);
  });

  test.each([
    [DRIVE, "drive(inputs.speed, 7);", "right 7, where the robot drove left 50, right 50"],
    [DRIVE, 'throw new Error("oops");', "The robot went on, but here"],
    ['how === "throw")', "false)", "Misbehave goes on, where on the robot it failed"],
  ])("parts once %s is %s", async (from, to, reason) => {
    expect((await withEdit(await crashed(), from, to)).parting!.reason).toContain(reason);
  });

  test.each([
    ["digitalRead(D1);", "digitalRead is not defined"],
    ["try { arguments[0].robot.hoot(); } catch {}", "it uses `robot.hoot`"],
    ["Math.random();", "it draws random numbers"],
    ["Date.now();", "it reads the clock"],
    ["new Date();", "it reads the clock"],
  ])("takes the recorded answers of a leaf that has %s", async (line, why) => {
    const edit = `tick({ inputs, drive }) { drive(1, 1); ${line}`;
    const { parting, leaves } = await withEdit(
      await crashed(),
      "tick: ({ inputs, drive }) => {",
      edit,
    );
    expect([parting, leaves!.recorded]).toEqual([
      undefined,
      { Cruise: expect.stringContaining(why) },
    ]);
  });
});
