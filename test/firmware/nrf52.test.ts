import { expect, test } from "vitest";
import { initProject } from "../../src/node/init/init.js";
import { loadProject } from "../../src/node/project.js";
import { logBytesOf } from "../../src/robot/black-box/plan.js";
import { findBoard } from "../../src/robot/boards.js";
import type { Config } from "../../src/robot/config.js";
import { halt, logOf } from "../support/black-box.js";
import { describeOnEach, MICROBIT, MICROBIT_2V25 } from "../support/board-kinds.js";
import { configuredRig } from "../support/configured-rig.js";
import { folderWith } from "../support/folders.js";
import { leaveFree, Watcher } from "../support/monitoring.js";
import { blankRig, driveAt, withConfig } from "../support/rig.js";

const STORAGE = 'require("Storage")';
const PIXL_STACK_BYTES = 7700;

describeOnEach([MICROBIT, MICROBIT_2V25], "an nRF52", (kind) => {
  test("gives a servo wheel its pulses while the other rests", async () => {
    const motors: Config["motors"] = {
      left: { driver: "servo", pin: "D12" },
      right: { driver: "servo", pin: "D13" },
    };
    const rig = await (await configuredRig(kind, { motors })).flash(driveAt(50));
    const { board } = rig;
    const pulseMs = (pin: string) => (1000 * board.duty(pin)) / (board.frequency(pin) ?? 1);
    const pulses = () => ["D12", "D13"].map((pin) => Number(pulseMs(pin).toFixed(2)));
    expect(rig.press() && pulses()).toEqual([1.75, 1.75]);
    for (const [left, right, expected] of [
      [0, 50, [0, 1.75]],
      [-50, 0, [1.25, 0]],
    ] as const) {
      await rig.upload(`tree main = Sequence { Drive (left <- 9, right <- 9, ms <- 40)
        Drive (left <- ${left}, right <- ${right}) }`);
      expect(board.run(200) && pulses()).toEqual(expected);
      expect(["D12", "D13"].map((pin) => Math.round(board.frequency(pin)!))).toEqual([50, 50]);
    }
    expect(rig.press() && pulses()).toEqual([0, 0]);
  });

  test("keeps the safe values of outputs that share a PWM unit with a wheel", async () => {
    const rig = await configuredRig(kind, {
      motors: {
        left: { driver: "servo", pin: "D12" },
        right: { driver: "direction-pwm", direction: "D13", pwm: "D14" },
      },
      outputs: {
        fan: { type: "pwm", pin: "D15", safe: 30 },
        arm: { type: "servo", pin: "D1", safe: 40 },
      },
    });
    await rig.flash(
      "tree main = Sequence { fan = 80\n arm = 140\n Drive (left <- 100, right <- -60) }",
    );
    const duties = () =>
      ["D12", "D13", "D14", "D15", "D1"].map((pin) => Math.round(100 * rig.board.duty(pin)));
    for (let round = 0; round < 2; round++) {
      expect(duties()).toEqual([0, 0, 0, 30, 5]);
      expect(rig.press() && duties()).toEqual([10, 100, 60, 80, 10]);
      rig.press();
    }
  });

  test("is flashed with no byte lost, no reset, and the user's boot files kept", async () => {
    const rig = await configuredRig(kind);
    rig.board.evaluate(`${STORAGE}.write(".boot3","var mine=7")`);
    await rig.flash(driveAt(40));
    await rig.flash(driveAt(50));
    const files = rig.board.evaluate<string[]>(`${STORAGE}.list().sort()`);
    expect(files).toEqual([".boot2", ".boot3", ".bootcde", "espalier.js", "espalier.tree1"]);
    expect([rig.board.evaluate("mine"), rig.board.watchdogResets]).toEqual([7, 0]);
  });

  test("loses no byte that arrives while an edge is being queued", async () => {
    const rig = await (await configuredRig(kind)).flash(driveAt(40));
    const { board } = rig;
    board.evaluate('var heard=0;setWatch(function(){heard++},D2,{repeat:true,edge:"rising"})');
    // Against the line's 1.04 ms a byte, these drift through every phase.
    let high = false;
    (function edge() {
      board.setInput("D2", (high = !high));
      board.after(3.1371, edge);
    })();
    const text = "x".repeat(150);
    for (let i = 0; i < 8; i++) expect(board.evaluate(`"${text}"`, 2000)).toBe(text);
    expect(board.evaluate("heard")).toBeGreaterThan(500);
  });

  test("has no watchdog started for another program by what `flash` leaves", async () => {
    const rig = await (await configuredRig(kind)).flash(driveAt(40));
    rig.board.evaluate(`${STORAGE}.erase(".bootcde")`);
    rig.powerCycle().board.evaluate("for(var t=getTime()+2.5;getTime()<t;);");
    expect(rig.board.watchdogResets).toBe(0);
  });

  const pixl = {
    ...kind,
    make: (options) => kind.make({ ...options, stackBytes: PIXL_STACK_BYTES }),
  };

  async function starterWithRingOf(board: string) {
    const from = folderWith();
    initProject(from, findBoard(kind.id));
    const loaded = await loadProject({ from });
    const { sonars, button, pools } = loaded.config;
    const log = logBytesOf({ ...loaded, board: findBoard(board) });
    const pins = { ...kind.pins, ...sonars.front, button: button!.pin };
    const rig = await blankRig({ ...pixl, pins }, withConfig(loaded, { pools: { ...pools, log } }));
    return (await rig.flash()).powerCycle();
  }

  test("with that stack and a Puck's memory, has `init`'s project monitored with no box", async () => {
    const rig = await starterWithRingOf("puck");
    const { variables, variableBytes } = findBoard("puck");
    const used = await rig.talk((client) => client.run<number>("return process.memory().usage"));
    await leaveFree(rig, (variables - used) * variableBytes);
    const watcher = await (await Watcher.attach(rig.press())).watch(1000);
    expect([watcher.monitor.vitals.running, watcher.events]).toEqual([true, []]);
    expect(watcher.frames.length).toBeGreaterThan(10);
  });

  test("with a Pixl's stack and its ring, runs and logs the project that `init` makes", async () => {
    const rig = await starterWithRingOf("pixl");
    rig.press().board.run(2500);
    const watcher = await (await Watcher.attach(rig)).watch(1000);
    expect([watcher.monitor.vitals.running, watcher.events]).toEqual([true, []]);
    const { origin, run } = await logOf(halt(rig).powerCycle());
    expect([origin, run.notes]).toEqual(["saved at a press of the button", []]);
  });

  const nested = (depth: number): string =>
    depth ? `[1, 2].map((n) => n + ${nested(depth - 1)})[0]` : "20";
  const DEPTHS = [1, 2, 3, 4, 5, 6, 7, 8];
  const leaves = `import { action, RUNNING } from "espalier";
    ${DEPTHS.map(
      (depth) => `export const Go${depth} = action({
        drives: true,
        setup: () => ({ speed: ${nested(depth)} }),
        tick: ({ drive, state }) => (drive(state.speed, state.speed), RUNNING),
      });`,
    ).join("\n")}`;

  test("with a Pixl's stack, boots whatever it has verified, and refuses the rest", async () => {
    const rig = await (
      await configuredRig(pixl, {}, { "leaves.ts": leaves })
    ).flash("tree main = Go1");
    let depth = 1;
    for (; ; depth++) {
      expect(rig.powerCycle().drive().wheels).toEqual([20 + depth, 20 + depth]);
      const refusal = await rig.upload(`tree main = Go${depth + 1}`).then(() => "", String);
      if (!refusal) continue;
      expect(refusal).toContain("ran out of stack");
      break;
    }
    // The robot was driving, and the upload that failed has left no start pending.
    await rig.upload(`tree main = Go${depth}`);
    expect(rig.board.run(200) && rig.motorsLow).toBe(true);

    await expect(rig.flash(`tree main = Go${depth + 1}`)).rejects.toThrow(/stack[^]*no program/);
    expect(rig.powerCycle().board.evaluate("typeof $E")).toBe("undefined");
  });
});
