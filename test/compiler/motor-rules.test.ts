import { randomChannels } from "../support/random-tree.js";
import { describe, expect, test } from "vitest";
import { RUNNING, SUCCESS, int } from "../../src/index.js";
import { Slot } from "../../src/runtime/abi.js";
import { EMITTERS, rig } from "../support/tree-rig.js";

const go = (speed, ms) => `Drive (left <- ${speed}, right <- ${speed}${ms ? `, ms <- ${ms}` : ""})`;

describe.each(EMITTERS)("on the %s emitter", (emitter) => {
  const start = (text, options) => rig(emitter, text, options);
  const speeds = ({ tick, wheels }, count) =>
    Array.from({ length: count }, () => tick() && wheels()[0]);

  describe("the motors", () => {
    test("run only while something asks", () => {
      const robot = start(`Sequence { ${go(50, 20)}  Wait (ms <- 100) }`);
      expect(speeds(robot, 4)).toEqual([50, 50, 0, 0]);
    });

    test("do not stutter between timed moves", () => {
      expect(speeds(start(`Sequence { ${go(50, 40)} ${go(-30, 40)} }`), 6)).toEqual([
        50, 50, -30, -30, -30, 50,
      ]);
    });

    test("follow Drive's ports on every tick, and saturate", () => {
      const { tick, wheels } = start("Drive (left <- front / 10, right <- -front)");
      expect([tick({ front: 60 }) && wheels(), tick({ front: 1500 }) && wheels()]).toEqual([
        [6, -60],
        [100, -100],
      ]);
    });

    test("take the last request, which may be Stop's", () => {
      expect(speeds(start(`Parallel { ${go(50)}  Forever { Stop } }`), 1)).toEqual([0]);
      expect(speeds(start(`Parallel { Forever { Stop }  ${go(50)} }`), 1)).toEqual([50]);
    });

    test("stop on the very tick that a Parallel fails at the wall", () => {
      const { tick, wheels } = start(`Parallel { ${go(70)}  front > 200 }`);
      expect([tick({ front: 500 }), tick(), wheels()]).toEqual(["R", "R", [70, 70]]);
      expect([tick({ front: 150 }), wheels()]).toEqual(["F", [0, 0]]);
    });

    test("lose a halted node's request, and no other", () => {
      expect(speeds(start(`Parallel { ${go(10)}  RunningIsSuccess { ${go(99)} } }`), 1)).toEqual([
        10,
      ]);
      const endsWell = `Parallel (success <- 1) { Sequence { true ${go(30, 20)} }  ${go(99)} }`;
      expect(speeds(start(endsWell), 2)).toEqual([99, 30]);
    });

    test("lose all that a halted branch has asked for, even by moves that had ended", () => {
      const Steer = { drives: true, tick: ({ drive }) => (drive(40, 40), SUCCESS) };
      for (const move of ["Steer", "Drive (left <- 40, right <- 40, ms <- 0)"]) {
        const text = `Parallel { Forever { Timeout (ms <- 99) { ${move} } }  front > 200 }`;
        const robot = start(text, { leaves: { Steer } });
        expect(speeds(robot, 2)).toEqual([40, 40]);
        robot.robot.set("front", 100);
        expect(speeds(robot, 3)).toEqual([0, 0, 0]);
      }
    });

    test("take requests from leaves by the same rules", () => {
      const Creep = { drives: true, tick: ({ drive }) => (drive(150, -20), RUNNING) };
      const { tick, wheels } = start("Parallel { Creep  !bumper }", { leaves: { Creep } });
      expect([tick() && wheels(), tick({ bumper: true }) && wheels()]).toEqual([
        [100, -20],
        [0, 0],
      ]);
    });

    test("hear of a command only when it changes", () => {
      const { robot, ticks } = start(go(40));
      const commands = [];
      robot.drive = (...command) => commands.push(command);
      ticks(5);
      expect(commands).toEqual([[40, 40]]);
    });

    test("are held while a required sonar is dead, and the tree can tell", () => {
      const text = `ReactiveSequence { lamp = front.dead  ${go(40)} }`;
      for (const optional of [false, true]) {
        const robot = start(text, randomChannels({ holdsMotors: !optional }));
        robot.robot.kill("front");
        expect([speeds(robot, 1), robot.robot.outputs.lamp]).toEqual([[optional ? 40 : 0], true]);
        robot.robot.set("front", 2000);
        expect([speeds(robot, 1), robot.robot.outputs.lamp]).toEqual([[40], false]);
      }
    });
  });

  test("a finished root starts again, unless the project says once", () => {
    expect(speeds(start(go(50, 20)), 4)).toEqual([50, 50, 50, 50]);
    const once = start(go(50, 20), { once: true });
    expect([speeds(once, 4), once.run.running]).toEqual([[50, 0, 0, 0], false]);
  });

  test("a restart clears variables and node state, but keeps params", () => {
    const { run, ticks } = start("param p = 1\nvar n = 10\ntree main = OneShot { n = n + p }");
    run.set("p", 5);
    ticks(2);
    run.start();
    expect(run.get("n")).toBe(10);
    ticks(2);
    expect(run.get("n")).toBe(15);
  });

  test("outputs are clamped, and take their safe values on a stop", () => {
    const { run, robot, tick } = start("Sequence { arm = front  lamp = true }");
    tick({ front: 999 });
    expect(robot.outputs).toEqual({ arm: 180, lamp: true });
    run.stop();
    expect(robot.outputs).toEqual({ arm: 90, lamp: false });
    run.start();
    tick();
    expect(robot.outputs).toEqual({ arm: 180, lamp: true });
  });

  describe("time", () => {
    const after = (gaps, from = 0) => {
      const { run, robot, count } = start("A", { leaves: { A: "R" } });
      for (const gap of [from, ...gaps]) {
        robot.time += gap;
        run.tick();
      }
      return { now: run.get("now"), ticks: count("A"), late: run.pool[Slot.Late] };
    };

    test("is elapsed time; replayed ticks are dropped, and late ones counted", () => {
      expect(after([20, 110, 0, 1, 0, 1, 18])).toEqual({ now: 150, ticks: 3, late: 1 });
    });

    test("survives a clock that is set, or that wraps", () => {
      expect(after([20, 1.7e12, 20, -5000, 20])).toEqual({ now: 100, ticks: 5, late: 0 });
      expect(after([20, 20, 20], 2 ** 32 - 30)).toEqual({ now: 80, ticks: 4, late: 0 });
    });
  });

  describe("clean-up", () => {
    const lit = `Finally { Sequence { lamp = true  ${go(50)} }  Sequence { lamp = false  Stop  n = n + 1 } }`;

    test("runs once after success, failure, a halt and a stop", () => {
      const { ticks, tick, run, count } = start(
        "ReactiveSequence { !bumper  Finally { A Tidy } }",
        {
          leaves: { A: "SFR", Tidy: "F" },
        },
      );
      expect([ticks(3), count("Tidy")]).toEqual(["SFR", 2]);
      expect([tick({ bumper: true }), tick(), count("Tidy")]).toEqual(["F", "F", 3]);
      tick({ bumper: false });
      run.stop();
      run.stop();
      expect([count("A halted"), count("Tidy")]).toEqual([2, 4]);
    });

    test("cannot undo what its successor has set", () => {
      const { tick, robot, wheels, run } = start(
        `ReactiveFallback { ReactiveSequence { bumper  lamp = true  n = 10  ${go(-50)} }\n ${lit} }`,
      );
      tick();
      tick({ bumper: true });
      expect([wheels(), robot.outputs.lamp, run.get("n")]).toEqual([[-50, -50], true, 11]);
    });

    test("does undo what its own branch has set in the same tick", () => {
      const { tick, robot } = start(`Parallel { ${lit}\n !bumper }`);
      tick({ bumper: true });
      expect(robot.outputs.lamp).toBe(false);
    });

    test.each([`Finally { ${go(50)}  mode = 2 }`, "Hold", `Busy`])(
      "of %s undoes what came before it in the same tick, but not what came after",
      (work) => {
        const Hold = {
          outputs: { mode: int() },
          tick: () => RUNNING,
          end: ({ outputs }) => outputs.mode(2),
        };
        const modeAfter = (sibling) => {
          const text = `tree main = Sequence { mode = 1  Parallel { ${work}\n ${sibling} } }
          tree Busy(out mode) = Finally { ${go(9)}  mode = 2 }`;
          const { tick, run } = start(text, { leaves: { Hold } });
          tick();
          return run.get("mode");
        };
        expect([modeAfter("bumper"), modeAfter("ForceFailure { mode = 3 }")]).toEqual([2, 3]);
      },
    );

    test("under a Parallel still gives way to an earlier branch that takes over", () => {
      const { tick, robot } = start(
        `ReactiveFallback { Sequence { bumper  lamp = true }\n Parallel { ${lit} } }`,
      );
      tick();
      tick({ bumper: true });
      expect(robot.outputs.lamp).toBe(true);
    });

    test("reaches the caller of a halted subtree, by the same rule", () => {
      const library = `tree Busy(out mode) = Finally { Sequence { mode = 1  ${go(9)} }  mode = 2 }`;
      for (const [successor, mode] of [
        ["true", 2],
        ["mode = 3", 3],
      ]) {
        const { tick, run } = start(
          `tree main = ReactiveFallback { Sequence { bumper  ${successor} }  Busy }\n${library}`,
        );
        tick();
        tick({ bumper: true });
        expect(run.get("mode")).toBe(mode);
      }
    });

    test("includes a leaf's `end`", () => {
      const Hold = {
        outputs: { mode: int() },
        tick: () => RUNNING,
        end: ({ outputs }) => outputs.mode(2),
      };
      for (const [successor, mode] of [
        ["true", 2],
        ["mode = 3", 3],
      ]) {
        const text = `ReactiveFallback { Sequence { bumper  ${successor} }  Hold }`;
        const { tick, run } = start(text, { leaves: { Hold } });
        tick();
        tick({ bumper: true });
        expect(run.get("mode")).toBe(mode);
      }
    });
  });
});
