import { describe, expect, test, vi } from "vitest";
import { fetchLog } from "../../src/link/black-box/fetch.js";
import { BoardClient } from "../../src/link/client.js";
import { Monitor } from "../../src/link/monitor/monitor.js";
import { lendRing, logIntoLoan } from "../../src/link/scripts/minified.js";
import { loadProject } from "../../src/node/project.js";
import { replay } from "../../src/node/desk/recordings.js";
import { Asking } from "../../src/runtime/black-box/layout.js";
import { Op } from "../../src/runtime/protocol.js";
import { FAKE } from "../support/board-kinds.js";
import { startSession } from "../support/live-session.js";
import { WANDERER, Watcher } from "../support/monitoring.js";
import { driveAt, flashedRigs, Rig, testRobotFolder, withConfig } from "../support/rig.js";

const folder = testRobotFolder();
const { pools } = (await loadProject({ from: folder })).config;
const withLog = (log: number) => flashedRigs(FAKE, folder, { pools: { ...pools, log } });
const makeRig = await withLog(0);

const hasLoan = (rig) => rig.talk((client) => client.run("return !!global.$L"));

/** Has the next loan fail between its two scripts, as it does when a stop comes just then. */
function cutOffNextLog({ monitor: { client } }: Watcher) {
  const run = client.run.bind(client);
  const spy = vi.spyOn(client, "run").mockImplementation((source) => {
    if (!source.startsWith(logIntoLoan.text)) return run(source);
    spy.mockRestore();
    throw new Error("cut off");
  });
}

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

  test("that knows of a start by the button while it was on its way", async () => {
    const rig = makeRig();
    await rig.upload(WANDERER);
    await rig.talk((client) => client.start({ motors: false }));
    const { run } = BoardClient.prototype;
    const spy = vi.spyOn(BoardClient.prototype, "run").mockImplementation(function (source) {
      if (source.startsWith(lendRing.text)) {
        rig.press().board.run(500);
        rig.press();
      }
      return run.call(this, source);
    });
    const watcher = await Watcher.attach(rig).finally(() => spy.mockRestore());
    const { state } = (await watcher.watch(200)).frames.at(-1)!;
    expect([rig.wheels, state.kind]).toEqual([[50, 50], "running"]);
  });

  test("which ends when nobody watches, and is made again when somebody does", async () => {
    const watcher = await watching();
    // As the last request to a robot with short ticks would be.
    await watcher.monitor.client.run(`$L(0,${Asking.AsMonitor | Asking.AfterTick})`);
    watcher.rig.board.run(10_100);
    expect(await watcher.monitor.client.run("return !!global.$L")).toBe(false);
    expect(watcher.rig.wheels).toEqual([50, 50]);
    watcher.rig.sonar.mm = 800;
    expect((await watcher.watch(3000)).frames.at(-1)!.motors).toEqual({ left: 40, right: 40 });
    expect(watcher.monitor.vitals.droppedTicks).toBeGreaterThan(500);
  });

  test("which an upload ends", async () => {
    const { rig } = await watching();
    expect(await hasLoan(rig)).toBe(true);
    await rig.upload(driveAt(30));
    rig.board.run(50);
    expect([await hasLoan(rig), rig.wheels]).toEqual([false, [30, 30]]);
  });

  test("and leaves the machine as it was, after a second monitor too", async () => {
    const rig = makeRig();
    await rig.upload(WANDERER);
    const parts = "[machine.start,machine.load,robot.show].concat(machine.calls)";
    await rig.talk((client) => client.run(`global.before=${parts}`));
    await Watcher.attach(rig.press());
    const second = await (await Watcher.attach(rig)).watch(200);
    expect(second.nodes("running")).toContain("Cruise");
    await second.monitor.client.run("$L.giveBack()");
    const isAsBefore = `return ${parts}.every(function(it,i){return it===before[i]})`;
    expect(await second.monitor.client.run(isAsBefore)).toBe(true);
  });

  test("that ends even if the log never got there", async () => {
    const watcher = await watching();
    await watcher.monitor.client.run("$L.giveBack()");
    cutOffNextLog(watcher);
    await expect(watcher.watch(3000)).rejects.toThrow("cut off");
    await watcher.watch(200);
    expect(await hasLoan(watcher.rig)).toBe(true);
    watcher.rig.board.run(10_100);
    expect(await hasLoan(watcher.rig)).toBe(false);
  });

  test("for which a stop in a pipe does not wait, however often that cuts it short", async () => {
    const rig = makeRig();
    await rig.upload(WANDERER);
    const { line, type, until, ended, printed } = await startSession(rig.drive(), false);
    const write = line.write.bind(line);
    let stopsLeft = 3;
    line.sent.length = 0;
    vi.spyOn(line, "write").mockImplementation((text) => {
      write(text);
      if (text.includes("$E(") && line.sent.at(-1)!.op === Op.Info && stopsLeft-- > 0)
        type("stop\n");
    });
    rig.type("\x10$L.giveBack()\n");
    await Promise.race([ended, until(() => printed().includes("stopped; motors 0 0"))]);

    const ops = line.sent.map(({ op }) => op);
    expect(ops[ops.indexOf(Op.Info) + 1]).toBe(Op.Stop);
    expect([line.timesOf(Op.Stop).length, rig.motorsLow]).toEqual([3, true]);
    expect(printed()).toContain("stopped; motors 0 0");
  });

  test("whose end does not keep a variable from being set", async () => {
    const watcher = await watching();
    await watcher.monitor.client.run("$L.giveBack()");
    expect(await watcher.monitor.obey("near=200")).toContain("Set near to 200");
    expect((await watcher.watch(3000)).value("near")).toBe(200);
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

const makeSmall = await withLog(1024);

describe("a robot whose box is too small for its tree", () => {
  const variables = Array.from({ length: 60 }, (_, i) => `var v${i} = 0\n`).join("");
  const tree = `${variables}tree main = Sequence { ${"Wait (ms <- 2000)\n".repeat(12)} }`;

  test("is lent a ring at once, while `log` says how large a box it needs", async () => {
    const watcher = await watching(tree, makeSmall());
    expect(watcher.nodes("running")).toEqual(["Sequence", "Wait"]);
    await expect(fetchLog(watcher.monitor.client, watcher.rig.project)).rejects.toThrow(
      /too small.*Raise `pools.log` to \d{4}/,
    );
  });

  test("gets one in the end if only the config has a larger, despite a fault and a cut", async () => {
    const { project, firmware, board } = makeSmall();
    const edited = withConfig(project, { pools: { ...pools, log: 4096 } });
    const rig = new Rig(FAKE, edited, firmware, board.saveFlash()).boot();
    await rig.upload(tree);
    await rig.talk((client) => client.run("machine.fail('x')"));
    const watcher = await (await Watcher.attach(rig)).watch(4000);
    await watcher.monitor.obey("start");
    cutOffNextLog(watcher);
    await expect(watcher.watch(4000)).rejects.toThrow("cut off");
    expect((await watcher.watch(500)).nodes("running")).toEqual(["Sequence", "Wait"]);
  });
});
