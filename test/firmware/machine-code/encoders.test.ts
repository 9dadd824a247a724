import { expect, test } from "vitest";
import { reportStatus } from "../../../src/link/status.js";
import { Slot } from "../../../src/runtime/abi.js";
import {
  describeOnEach,
  MICROBIT,
  onBattery,
  PICO,
  PICO_2V25,
  RP2040,
} from "../../support/board-kinds.js";
import { Encoder } from "../../support/boards/wheels.js";
import { configuredRig } from "../../support/configured-rig.js";
import { driveAt, seededRandom } from "../../support/rig.js";
import { attachWheels, SQUARE, unequalWheels, withEncoders } from "../../support/wheeled-robot.js";

const BACKS_OFF = `tree main = Fallback {
  Straight (mm <- 2m)
  Sequence { Straight (mm <- -100)  Forever { Stop } }
}`;

describeOnEach([RP2040, onBattery(PICO), onBattery(MICROBIT)], "encoders", (kind) => {
  let flashed;
  async function robotWith(tree: string) {
    flashed ??= configuredRig(kind, { ...withEncoders(kind), once: true }).then((rig) =>
      rig.flash(BACKS_OFF),
    );
    const rig = (await flashed).copy();
    if (tree !== BACKS_OFF) await rig.upload(tree);
    return rig;
  }
  const faultOf = async (rig) => (await rig.status()).fault?.message;

  test("count every edge both ways, beside a 1 ms tick", async () => {
    const rig = await configuredRig(kind, { ...withEncoders(kind), tickMs: 1 });
    const { left, right } = rig.project.config.motors;
    const [first, second] = [left, right].map(
      ({ encoder }) => new Encoder(rig.board, encoder!.a, encoder!.b),
    );
    await rig.flash("tree main = Forever { Stop }");
    rig.press(50);
    const pool = await rig.talk((client) => client.run("return E.getAddressOf(pool,true)"));
    const slots = [...rig.project.shape.sensors.map(({ slot }) => slot), Slot.Ticks];
    const words = () =>
      slots.map((slot) => rig.board.readMemory(Number(pool) + 4 * slot, 4).readInt32LE());
    rig.board.run(100);
    const before = words();
    first.spin(3000, 10_000);
    second.spin(-2990, 9973);
    rig.board.run(310);
    const [leftCounts, rightCounts, ticks] = words().map((word, place) => word - before[place]);
    expect([leftCounts, rightCounts]).toEqual([3000, -2990]);
    expect(ticks).toBeGreaterThan(300);
  });

  test("close a square on unequal wheels", async () => {
    const rig = await robotWith(SQUARE);
    const { pose } = attachWheels(rig.board, rig.project, unequalWheels(seededRandom(7)));
    rig.drive().board.runUntil(() => pose.degrees > 350, 20_000, 100);
    rig.board.run(1500);
    expect(Math.hypot(pose.x, pose.y)).toBeLessThan(10);
    expect(Math.abs(pose.degrees - 360)).toBeLessThan(1.5);
    expect(await rig.status()).toMatchObject({ mode: 0, fault: undefined });
    expect(rig.motorsLow).toBe(true);
  });

  test.each([
    ["a move", BACKS_OFF],
    ["a plain drive", driveAt(60)],
  ])("that are reversed fault within half a second, under %s", async (_, tree) => {
    const rig = await robotWith(tree);
    const { a, b } = rig.project.config.motors.right.encoder;
    attachWheels(rig.board, rig.project, [{}, { encoder: new Encoder(rig.board, b, a) }]);
    rig.board.press(rig.pins.button, 30).runUntil(() => !rig.motorsLow);
    rig.board.run(440);
    expect(rig.motorsLow).toBe(true);
    expect(await faultOf(rig)).toMatch(/right encoder counts against its motor. Swap `a` and `b`/);
  });

  test.each([
    { when: "from the start", loose: ["left.a", "left.b", "right.a", "right.b"], afterMs: 0 },
    { when: "on the way", loose: ["left.a", "left.b"], afterMs: 900 },
    { when: "in one signal", loose: ["left.b"], afterMs: 900 },
  ])("that are dead $when fault within half a second", async ({ loose, afterMs }) => {
    const rig = await robotWith(BACKS_OFF);
    const { models } = attachWheels(rig.board, rig.project);
    rig.board.press(rig.pins.button, 30).runUntil(() => !rig.motorsLow);
    rig.board.run(afterMs);
    for (const [side, signal] of loose.map((each) => each.split("."))) {
      models[side === "left" ? 0 : 1].encoder!.loose.add(
        rig.project.config.motors[side].encoder[signal],
      );
    }
    rig.board.run(440);
    expect(rig.motorsLow).toBe(true);
    expect(await faultOf(rig)).toMatch(/left encoder counts nothing while its motor is driven/);
  });

  test("let a move fail at a wall, and the tree back off", async () => {
    const rig = await robotWith(BACKS_OFF);
    const { isJammed, pose } = attachWheels(rig.board, rig.project);
    rig.drive().board.run(900);
    isJammed.fill(true);
    const atWall = pose.x;
    rig.board.runUntil(() => rig.wheels[0] < 0, 600);
    isJammed.fill(false);
    rig.board.run(2000);
    expect(atWall - pose.x).toBeCloseTo(100, -0.7);
    expect(await faultOf(rig)).toBeUndefined();
  });

  test("that both die on the way end in a fault, however the tree tries", async () => {
    const rig = await robotWith("tree main = Forever { Straight (mm <- 2m) }");
    const { models } = attachWheels(rig.board, rig.project);
    rig.drive().board.run(900);
    for (const { encoder } of models) encoder!.step = () => undefined;
    rig.board.run(1600);
    expect(await faultOf(rig)).toMatch(/counts nothing/);
    expect(rig.motorsLow).toBe(true);
  });

  test("find no fault with wheels that are thrown into reverse, or kept off", async () => {
    const rig = await robotWith(`tree main = Forever { Sequence {
      Drive (left <- 100, right <- 100, ms <- 500)  Drive (left <- -40, right <- -100, ms <- 500)
    } }`);
    attachWheels(rig.board, rig.project, [{ lagMs: 150 }, { lagMs: 150 }]);
    rig.drive().board.run(2100);
    expect(await faultOf(rig)).toBeUndefined();
    await rig.talk(async (client) => client.start({ motors: false }));
    rig.board.run(1200);
    expect([await faultOf(rig), rig.motorsLow]).toEqual([undefined, true]);
  });
});

describeOnEach([PICO_2V25], "encoders, where the drivers fall back to JavaScript", (kind) => {
  test("hold the motors, and `status` says why", async () => {
    const rig = await (await configuredRig(kind, withEncoders(kind))).flash(SQUARE);
    rig.press(50).board.run(500);
    expect(rig.motorsLow).toBe(true);
    expect(await rig.talk(reportStatus)).toMatch(
      /holds the motors[^]*needs Espruino 2v29[^]*encoders.left +dead/,
    );
  });
});
