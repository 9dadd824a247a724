import { describe, expect, test, vi } from "vitest";
import { fetchLog } from "../../src/link/black-box/fetch.js";
import { BoardClient } from "../../src/link/client.js";
import { Monitor } from "../../src/link/monitor/monitor.js";
import { loadProject } from "../../src/node/project.js";
import { replay } from "../../src/node/desk/recordings.js";
import { FAKE } from "../support/board-kinds.js";
import { WANDERER, Watcher } from "../support/monitoring.js";
import { driveAt, flashedRigs, testRobotFolder } from "../support/rig.js";

const folder = testRobotFolder();
const { pools } = (await loadProject({ from: folder })).config;
const withLog = (log: number) => flashedRigs(FAKE, folder, { pools: { ...pools, log } });
const makeRig = await withLog(0);

const hasLoan = (rig) => rig.talk((client) => client.run("return !!global.$L"));

async function watching(tree = WANDERER, rig = makeRig()) {
  await rig.upload(tree);
  return (await Watcher.attach(rig.press())).watch(200);
}

describe("a robot with no black box is lent a ring", () => {
  test("from which the monitor follows it, sets a variable, and records", async () => {
    const watcher = await watching();
    expect(watcher.nodes("running")).toEqual(["Sequence", "ReactiveFallback", "Cruise"]);
    await watcher.watchAnAdventure();
    await watcher.monitor.obey("near=2000");
    expect((await watcher.watch(100)).value("near")).toBe(2000);
    await watcher.monitor.obey("stop");
    expect((await watcher.watch(100)).monitor.vitals.running).toBe(false);
    expect(watcher.events).toEqual([]);
    const { ticks, parting } = await replay(...watcher.save(WANDERER));
    expect([ticks.length > 100, parting]).toEqual([true, undefined]);
  });

  test("that shows a fault with its line", async () => {
    const tree =
      'tree main = Sequence {\n  Wait (ms <- 500)\n  Misbehave (how <- "throw", result -> r)\n}';
    const { events } = await (await watching(tree)).watch(600);
    expect(events).toEqual([expect.stringMatching(/^fault: .*main\.btc:3:3: .*out of cheese/)]);
  });

  test("that knows of a start with the motors off, before it or after", async () => {
    const rig = makeRig();
    await rig.talk((client) => client.start({ motors: false }));
    const watcher = await Watcher.attach(rig);
    const state = async () => (await watcher.watch(200)).frames.at(-1)!.state.kind;
    expect(await state()).toBe("held");
    await watcher.monitor.obey("start");
    expect(await state()).toBe("running");
    await watcher.monitor.client.start({ motors: false });
    expect(await state()).toBe("held");
  });

  test("which ends when nobody watches, and is made again when somebody does", async () => {
    const watcher = await watching();
    watcher.rig.board.run(20_100);
    expect(await watcher.monitor.client.run("return !!global.$L")).toBe(false);
    expect(watcher.rig.wheels).toEqual([50, 50]);
    watcher.rig.sonar.mm = 800;
    expect((await watcher.watch(3000)).frames.at(-1)!.motors).toEqual({ left: 40, right: 40 });
    expect(watcher.monitor.vitals.droppedTicks).toBeGreaterThan(1000);
  });

  test("which an upload ends", async () => {
    const { rig } = await watching();
    expect(await hasLoan(rig)).toBe(true);
    await rig.upload(driveAt(30));
    rig.board.run(50);
    expect([await hasLoan(rig), rig.wheels]).toEqual([false, [30, 30]]);
  });

  test("of which a second monitor leaves only one", async () => {
    const { rig } = await watching();
    const second = await (await Watcher.attach(rig)).watch(200);
    expect(second.nodes("running")).toContain("Cruise");
    rig.board.run(20_100);
    expect([await hasLoan(rig), rig.wheels]).toEqual([false, [50, 50]]);
  });

  test("unless memory is short", async () => {
    const rig = makeRig().drive();
    const client = await BoardClient.connect(rig.port());
    const info = { ...(await client.info()), freeMemoryBytes: 5000 };
    vi.spyOn(client, "info").mockResolvedValue(info);
    await expect(Monitor.attach(client, rig.project)).rejects.toThrow(/bytes of free memory/);
    expect([await hasLoan(rig), rig.wheels]).toEqual([false, [70, 70]]);
  });

  test("but `log` says what it needs", async () => {
    const { rig } = await watching();
    await expect(rig.talk((client) => fetchLog(client, rig.project))).rejects.toThrow(
      /`pools.log` is 0.*`espalier flash`/s,
    );
  });
});

test("a robot whose box is too small for its tree is lent a ring too", async () => {
  const variables = Array.from({ length: 60 }, (_, i) => `var v${i} = 0\n`).join("");
  const tree = `${variables}tree main = Sequence { ${"Wait (ms <- 2000)\n".repeat(12)} }`;
  const watcher = await watching(tree, (await withLog(1024))());
  expect((await watcher.watch(5000)).nodes("running")).toEqual(["Sequence", "Wait"]);
  await expect(fetchLog(watcher.monitor.client, watcher.rig.project)).rejects.toThrow(
    /too small.*Raise `pools.log` to \d{4}/,
  );
});
