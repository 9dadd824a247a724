import { describe, expect, test } from "vitest";
import { placeChannels } from "../../src/compiler/channels.js";
import { compileFile } from "../../src/compiler/compile.js";
import { BARE_ROBOT } from "../../src/compiler/shape.js";
import { disk } from "../../src/node/disk.js";
import { Call, Limit, Slot } from "../../src/runtime/abi.js";
import { ENGINES } from "../support/thumb-engine.js";

const AFTER_MS = [430, 430, 900];

/** A stopped robot with three required sensors, and a last one that it can do without. */
function robotOn(side) {
  const channels = placeChannels(
    [...AFTER_MS, 100].map((afterMs, index) => ({
      direction: "in",
      name: `range${index}`,
      type: "int",
      min: 0,
      max: 2000,
      stale: { afterMs, holdsMotors: index < AFTER_MS.length },
    })),
  );
  const shape = { ...BARE_ROBOT, ...channels };
  const engine = ENGINES[side](compileFile(disk, "a.btc", shape, { text: "tree main = Stop" }));
  const pool = new Int32Array(engine.manifest.words);
  const slots = shape.sensors.map(({ stale }) => stale.ageSlot);
  const told = [];
  const calls = { [Call.Held]: () => void told.push(pool[Slot.Held]) };
  const { step, resume } = engine.connect(pool, calls);
  /** Sets the ages, lets 20 ms pass, and gives them back. */
  const tick = (...ages) => {
    ages.forEach((age, index) => (pool[slots[index]] = age));
    for (let call = step(pool[Slot.Clock] + 20); call;) call = resume(calls[call]() + 1);
    return slots.map((slot) => pool[slot]);
  };
  return { tick, told };
}

describe.each(Object.keys(ENGINES))("the ages of several sensors, on the %s engine", (side) => {
  test("grow by the time that has passed, up to their limit", () => {
    const { tick } = robotOn(side);
    expect(tick(0, 50, 100, 150)).toEqual([20, 70, 120, 170]);
    expect(tick(Limit.Age, 0, Limit.Age, Limit.Age)).toEqual([Limit.Age, 20, Limit.Age, Limit.Age]);
  });

  test("hold nothing while each required one is within its own time", () => {
    const { tick, told } = robotOn(side);
    tick(410, 235, 880, 5000);
    expect(told).toEqual([]);
  });

  test.each([0, 1, 2])("hold the motors from when number %i is dead until it answers", (dead) => {
    const { tick, told } = robotOn(side);
    tick(...AFTER_MS.map((afterMs, index) => (index === dead ? afterMs - 19 : 0)));
    tick();
    expect(told).toEqual([1]);
    tick(0, 0, 0);
    expect(told).toEqual([1, 0]);
  });
});
