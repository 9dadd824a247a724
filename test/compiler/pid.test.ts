import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { compileFile, compileTree } from "../../src/compiler/compile.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { createInstance } from "../../src/desk/mock/instance.js";
import { ref, SUCCESS } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { builder } from "../../src/tree.js";
import { dice, RANDOM_ROBOT, randomChannels } from "../support/random-tree.js";
import { EMITTERS, rig } from "../support/tree-rig.js";
import { xml } from "../xml/support.js";

/** The same controller in floating point, with time in seconds. */
function reference({ kp, ki, kd, limit }) {
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  let integral = 0;
  let last;
  return (error, seconds) => {
    const direct = kp * error + (last === undefined ? 0 : (kd * (error - last)) / seconds);
    if (last !== undefined) {
      const [low, high] = [Math.min(integral, -limit - direct), Math.max(integral, limit - direct)];
      integral = clamp(clamp(integral + ki * error * seconds, low, high), -limit, limit);
    }
    last = error;
    return clamp(direct + integral, -limit, limit);
  };
}

describe.each(EMITTERS)("on the %s emitter", (emitter) => {
  function controller(
    ports,
    { before = "", guard = "true", tickMs = 20, holdsMotors = false } = {},
  ) {
    const text = `${before}
      var e = 0
      tree main = Sequence { ${guard}  Pid (error <- e, ${ports}, output -> u) }`;
    const bench = rig(emitter, text, { tickMs, ...randomChannels({ holdsMotors }) });
    const step = (error, ms = tickMs) => {
      bench.run.set("e", error);
      bench.robot.time += ms - tickMs;
      bench.tick();
      return bench.run.get("u");
    };
    const hold = (error, ticks) => Array.from({ length: ticks }, () => step(error)).at(-1);
    return { ...bench, step, hold };
  }

  test("it keeps to a floating-point reference, with fixed gains and with params", () => {
    for (let seed = 0; seed < 60; seed++) {
      const roll = dice(seed);
      const size = 10 ** (1 + roll(5));
      const limit = 10 ** (1 + roll(4));
      const sign = roll(4) ? 1 : -1;
      const gain = (scale) =>
        Number(Math.min(2000, (roll(1000) / 1000) * scale * (limit / size)).toFixed(6)) * sign + 0;
      const gains = { kp: gain(1.5), ki: gain(3), kd: gain(0.05) };
      const each = (write) => Object.entries(gains).map(([name, value]) => write(name, value));
      const ports = each((name, value) => `${name} <- ${seed % 2 ? name : value}`);
      const before = each((name, value) => `param ${name} = ${value}`).join("\n");
      const { step } = controller(`${ports}, limit <- ${limit}`, { before });
      const exact = reference({ ...gains, limit });
      let error = 0;
      for (let tick = 0; tick < 200; tick++) {
        const moved = roll(20) ? error + Math.round(((roll(201) - 100) * size) / 1000) : -error;
        error = Math.max(-size, Math.min(size, moved));
        const ms = roll(10) ? 15 + roll(10) : 20 + roll(400);
        const apart = Math.abs(step(error, ms) - exact(error, ms / 1000));
        expect(apart, `seed ${seed}, tick ${tick}`).toBeLessThan(0.52);
      }
    }
  });

  test.each([1, 5, 20, 250])("a gain means the same with a tick of %i ms", (tickMs) => {
    const summing = controller("kp <- 0, ki <- 0.01", { tickMs });
    expect(summing.hold(700, 1 + 2000 / tickMs)).toBe(14);
    const damping = controller("kp <- 0, kd <- 0.02", { tickMs });
    expect([damping.step(0), damping.step(3 * tickMs)]).toEqual([0, 60]);
  });

  test("a sum too small for one tick still adds up", () => {
    expect(controller("kp <- 0, ki <- 0.1", { tickMs: 1 }).hold(3, 10_001)).toBe(3);
  });

  test("no gain, error or pause turns the output round", () => {
    const most = 2 ** 31 - 1;
    for (const port of [
      "kp <- k",
      "kp <- 0, ki <- k",
      "kp <- 0, kd <- k",
      "kp <- k, ki <- k, kd <- k",
    ]) {
      for (const type of ["", ": int"]) {
        for (const ms of [100, 2500]) {
          const before = `param k${type} = ${type ? most : 2000}`;
          const { step } = controller(`${port}, limit <- 10000`, { before });
          step(0);
          expect([step(most, ms), step(-most - 1, ms)], `${port}${type}`).toEqual([1e4, -1e4]);
        }
      }
    }
  });

  test("the largest `kd` acts with the shortest tick", () => {
    const { step } = controller("kp <- 0, kd <- k", { before: "param k = 2000", tickMs: 1 });
    expect([step(0), step(1), step(-100_000)]).toEqual([0, 100, -100]);
  });

  test("after a long time at its limit, it leaves that as soon as the error turns", () => {
    const { hold, step } = controller("kp <- 0.1, ki <- 1, limit <- 50");
    expect(hold(400, 500)).toBe(50);
    // The sum stopped at 10, where the output met the limit.
    expect(step(-200)).toBe(-20 + 10 - 4);
  });

  test("the sum stands still while a dead sensor holds the motors", () => {
    const { hold, robot } = controller("kp <- 0, ki <- 1", { holdsMotors: true });
    expect(hold(10, 51)).toBe(10);
    robot.kill("front");
    expect(hold(10, 100)).toBe(10);
  });

  test("it starts afresh, with no kick, after a tick without it and after a start", () => {
    const { hold, step, robot, run } = controller("kp <- 1, ki <- 1, kd <- 1", {
      guard: "!bumper",
    });
    expect([step(10), hold(10, 50)]).toEqual([10, 20]);
    robot.set("bumper", true);
    step(10);
    robot.set("bumper", false);
    expect(step(-30)).toBe(-30);
    run.start();
    expect(step(40)).toBe(40);
  });

  test("a gain can be tuned as it runs, and a whole number means itself", () => {
    const before = "param kp = 0.06\nparam whole = 2\nparam tunable = 2";
    const tuned = controller("kp <- kp", { before });
    expect([tuned.step(500), tuned.run.get("kp")]).toEqual([30, 0.06]);
    tuned.run.set("kp", 0.1 + 0.02);
    expect(tuned.step(500)).toBe(60);
    expect(() => tuned.run.set("kp", 1e-7)).toThrow(/`kp` takes .*six decimal places/);

    const whole = controller("kp <- whole", { before, guard: "whole == 2" });
    expect(whole.step(7)).toBe(14);
    expect(() => whole.run.set("whole", 0.5)).toThrow(/whole number/);
    const tunable = controller("kp <- tunable", { before });
    expect(tunable.step(7)).toBe(14);
    tunable.run.set("tunable", 0.5);
    expect(tunable.step(8)).toBe(4);
  });
});

const shape = {
  ...RANDOM_ROBOT,
  leaves: new Map([["Note", { inputs: { value: ref() }, tick: () => SUCCESS }]]),
};
const pid = (kp) => `Pid (error <- 500, kp <- ${kp}, output -> u)`;

describe("a gain of 0.06 can be written", () => {
  const outputOf = (compiled) => {
    const instance = createInstance(compiled);
    instance.tick();
    return instance.get("u");
  };
  const run = (file, text) => outputOf(compileFile(disk, file, shape, { text }));

  test.each([
    `tree main = ${pid('"0.06"')}`,
    `tree main = ${pid("6e-2")}`,
    `param k = 0.06\ntree main = Sequence { Log (k <- k)  ${pid("k")} }`,
    `const k = 0.06\ntree main = Sequence { Note (value <- k)  ${pid("k")} }`,
    `tree main = Sequence { k = 0.06  ${pid("k")} }`,
    `tree main = T (u -> u)\ntree T(out u, in k = 0.06) = ${pid("k")}`,
    `param p = 0.06\ntree main = T (u -> u, k <- p)\ntree T(out u, in k) = ${pid("k")}`,
  ])("as %j, and converted to XML and back", (text) => {
    const asXml = convertFile(disk, "t.btc", shape, { text }).text;
    const back = convertFile(disk, "t.xml", shape, { text: asXml }).text;
    expect([run("t.btc", text), run("t.xml", asXml), run("t.btc", back)]).toEqual([30, 30, 30]);
  });

  test("in a choice, in XML, in YAML and with the builder", () => {
    const yaml = "behavior_tree:\n  type: Pid\n  ports: { error: 500, kp: 0.06, output: u }";
    const { nodes, param, variable, main } = builder();
    const built = main(nodes.Pid({ error: 500, kp: param("kp", 0.06), output: variable("u") }));
    expect([
      run("t.btc", `tree main = ${pid("bumper ? 1 : 0.06")}`),
      run("t.xml", xml('<Pid error="500" kp="0.06" ki="" output="{u}"/>')),
      run("t.yaml", yaml),
      outputOf(compileTree(built, shape)),
    ]).toEqual([30, 30, 30, 30]);
  });
});

test("an older program's own `Pid` is still its own", () => {
  const codes = (text, stubs = false) =>
    checkFile(disk, "t.btc", shape, { text, stubs }).diagnostics.map(({ code }) => code);
  expect(codes("tree main = Pid (goal <- 3)\ntree Pid(in goal) = Stop")).toEqual([]);
  expect(codes("var Pid = true\ntree main = Pid")).toEqual([]);
  expect(codes("tree main = Sequence { Pid  Pid (error <- 0.5) }", true)).toEqual([]);
});

test.each([
  [pid("0.0000001"), /cannot be a gain.*six decimal places/],
  [pid("2000.5"), /`2000.5` cannot be a gain/],
  [pid('"fast"'), /cannot be a gain/],
  [pid("bumper"), /`kp` of `Pid` needs a number, but this is a bool/],
  [pid("5cm"), /takes no unit/],
  [pid("k * 2"), /`0.06` is not written as a whole number.*gain/],
  [`${pid("k")}  Wait (ms <- k)`, /`0.06` is not written as a whole number/],
  [`${pid("k")}  k == 0.06`, /`==` cannot work on a decimal/],
  [`${pid("k")}  x = int(k)`, /`int` cannot work on a decimal/],
  [`${pid("k")}  Note (value <- k)`, /this is a ref.*its own variable/],
  ["Pid (error <- 0.5, kp <- 1, output -> u)", /`0.5` is not written as a whole number/],
  ["Pid (error <- 1, kp <- 1, limit <- -5, output -> u)", /out of range/],
  ["Pid (error <- 1, output -> u)", /needs its `kp` port/],
  [
    "Pid (error <- front, kp <- k, output -> u)  Drive (left <- u, right <- u)",
    /`Pid` is never looked at again.*ReactiveSequence/,
  ],
])("%s gets one finding", (body, finding) => {
  const text = `param k = 0.06\ntree main = Sequence { ${body} }`;
  const { diagnostics } = checkFile(disk, "t.btc", shape, { text });
  expect(diagnostics.map(({ message, hint }) => `${message} ${hint}`)).toEqual([
    expect.stringMatching(finding),
  ]);
});
