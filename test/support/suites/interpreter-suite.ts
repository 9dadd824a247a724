import { expect, test } from "vitest";
import type { EmulatedBoard } from "../boards/index.js";
import { TICK_MS, type Rig } from "../rig.js";
import { expectStop, faultOf, isSafe, underWay } from "./stopping-suite.js";

/** The ways in which Espruino itself loses control, which only real firmware can show. */
export function interpreterSuite(newRig: () => Rig<EmulatedBoard>): void {
  // On this port Ctrl-C interrupts a tick only from the debugger.
  test.each([
    ["Ctrl-C interrupts a tick", "debug", "the tick was interrupted"],
    ["a leaf uses up the memory", "hoard", "the board ran out of memory"],
  ])("stops when %s, and can be started again", async (_, how, fault) => {
    const rig = newRig();
    await underWay(rig, how);
    rig.type("");
    rig.bump().run(rig.kind.stopMs);
    if (how === "debug") rig.type("\x03");
    expectStop(rig, how === "debug" ? rig.kind.stopMs : rig.kind.watchdogMs);
    expect(await faultOf(rig)).toContain(`main.btc:5:9: Misbehave: ${fault}`);
    rig.board.run(rig.kind.watchdogMs + 500);
    expect([rig.board.watchdogResets, ...rig.drive().wheels]).toEqual([0, 70, 70]);
  });

  test.each(["leak", "leak all"])(
    "stops when a leaf does `%s`, says so, and can be flashed",
    async (how) => {
      const rig = await underWay(newRig(), how);
      rig.bump().runUntil(() => isSafe(rig), 20_000, TICK_MS);
      expectStop(rig);
      rig.board.run(1000);
      expect(await faultOf(rig)).toContain("the board ran out of memory");
      expect((await rig.flash()).drive().wheels).toEqual([70, 70]);
    },
  );

  test.each([1, 2, 7])("stops when a timer leaks %i values a time, and says so", async (count) => {
    const rig = await underWay(newRig());
    const ballast = "for(;process.memory(false).free>400;)h.push(new Uint8Array(1000))";
    const leak = `setInterval(function(){h.push(${Array(count).fill(1)})},3)`;
    await rig.talk((client) =>
      client.run(`global.h=[];setTimeout(function(){${ballast};${leak}},50)`),
    );
    rig.board.runUntil(() => isSafe(rig), 20_000, TICK_MS);
    rig.board.run(1000);
    expect([await faultOf(rig), rig.board.watchdogResets]).toEqual([
      "the board ran out of memory",
      0,
    ]);
  });

  test("is stopped by the watchdog when the debugger freezes the console", async () => {
    const rig = await underWay(newRig());
    rig.type("\x10setTimeout(function(){debugger;},0)\n");
    expectStop(rig, rig.kind.watchdogMs + rig.kind.stopMs);
    expect(rig.board.watchdogResets).toBe(1);
  });

  test("is held by the lease in a print that nobody reads, until the watchdog strikes", () => {
    const rig = newRig().drive();
    rig.type('\x10print("x".repeat(3000))\n').stallPort();
    rig.board.runUntil(() => rig.motorsLow, 150);
    expect(rig.board.watchdogResets).toBe(0);
    rig.board.run(rig.kind.watchdogMs);
    expect([rig.board.watchdogResets, ...rig.wheels]).toEqual([1, 0, 0]);
  });

  test("stops on E.reboot()", async () => {
    const rig = newRig();
    await underWay(rig);
    rig.type("\x10E.reboot()\n").run(15);
    expectStop(rig);
  });

  test("ticks on with a port that is open but unread, and on a battery", () => {
    const rig = newRig().drive();
    rig.type("").stallPort();
    rig.board.run(rig.kind.watchdogMs + 200);
    rig.sonar.mm = 100;
    expect(rig.board.run(150) && rig.wheels).toEqual([-50, -50]);
    rig.board.powerCycle({ usb: false }).run(rig.kind.bootMs);
    expect(rig.drive().board.run(4000) && rig.wheels).toEqual([-50, -50]);
    expect(rig.board.watchdogResets).toBe(0);
  });

  test("counts a late tick, and replays neither ticks nor pings", async () => {
    const rig = newRig().drive();
    await rig.talk(async (client) => {
      const before = await client.status();
      await client.run("for(var end=getTime()+0.2;getTime()<end;);");
      await client.events(TICK_MS);
      const after = await client.status();
      // On the slower boards, answering a request can make a tick late too.
      const late = after.lateTicks - before.lateTicks;
      expect(rig.kind.id === "rp2040" ? [1] : [1, 2, 3]).toContain(late);
      expect(after.ticks - before.ticks).toBeLessThan(
        (after.runningMs - before.runningMs - 150) / TICK_MS,
      );
    });
    const { pings } = rig.sonar;
    expect(Math.min(...pings.slice(1).map((at, i) => at - pings[i]))).toBeGreaterThan(30);
  });

  test("keeps time and its sonar when the clock is set forwards and back", async () => {
    const rig = newRig();
    await rig.upload(
      "tree main = Sequence { Drive (left <- 20, right <- 20, ms <- 1500)\n Drive (left <- 60, right <- 60) }",
    );
    rig.drive();
    const started = rig.board.ms;
    for (const seconds of [1.8e9, 5]) {
      rig.board.evaluate(`setTime(${seconds})`);
      expect(rig.board.run(500) && rig.wheels).toEqual([20, 20]);
    }
    rig.board.runUntil(() => rig.wheels[0] === 60, 1000, 5);
    expect(rig.board.ms - started).toBeGreaterThan(1400);
  });
}
