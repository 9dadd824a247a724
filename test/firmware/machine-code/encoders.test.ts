import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { examine } from "../../../src/link/doctor.js";
import { reportStatus } from "../../../src/link/status.js";
import { replay } from "../../../src/node/desk/recordings.js";
import { loadProject } from "../../../src/node/project.js";
import { Slot } from "../../../src/runtime/abi.js";
import {
  describeOnEach,
  MICROBIT,
  onBattery,
  PICO,
  PICO_2V25,
  RP2040,
} from "../../support/board-kinds.js";
import { attachI2c } from "../../support/boards/i2c.js";
import { Encoder } from "../../support/boards/wheels.js";
import { configuredRig } from "../../support/configured-rig.js";
import { Mpu6050 } from "../../support/i2c-chips/gyros.js";
import { Watcher } from "../../support/monitoring.js";
import { blankRig, driveAt, poolReader, seededRandom, testRobotFolder } from "../../support/rig.js";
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
    const word = await poolReader(rig);
    const slots = [...rig.project.shape.sensors.map(({ slot }) => slot), Slot.Ticks];
    const words = () => slots.map(word);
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

  test("that give a stray two counts and no more fault within half a second", async () => {
    const rig = await robotWith(BACKS_OFF);
    const { models, isJammed } = attachWheels(rig.board, rig.project);
    isJammed.fill(true);
    rig.drive();
    for (const { encoder } of models) encoder!.spin(2, 1000);
    rig.board.run(420);
    expect(await faultOf(rig)).toMatch(/counts nothing/);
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

  test("find no fault with a heavy robot that runs on against its motors", async () => {
    const rig = await robotWith(`tree main = Sequence {
      Drive (left <- 100, right <- 100, ms <- 700)  Drive (left <- -40, right <- -40)
    }`);
    const heavy = { lagMs: 250, deadBand: 0.2 };
    attachWheels(rig.board, rig.project, [heavy, heavy]);
    rig.drive().board.run(1500);
    expect([await faultOf(rig), ...rig.wheels]).toEqual([undefined, -40, -40]);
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

describeOnEach([RP2040], "encoders", (kind) => {
  const MOVES = `tree main = Sequence {
    Straight (mm <- 150)  Turn (degrees <- 30)  Forever { pose.x > 0 }
  }`;
  // The monitor looks for its tree in the project's folder, so that must outlast the first test.
  const from = testRobotFolder(kind);
  const config = { board: kind.id, ...withEncoders(kind), button: { pin: kind.pins.button } };
  for (const file of ["robot.ts", "leaves.ts"]) rmSync(join(from, file));
  writeFileSync(join(from, "espalier.config.ts"), `export default ${JSON.stringify(config)}`);
  let flashed;
  async function robot(changes?: (rig) => object[]) {
    flashed ??= loadProject({ from })
      .then((project) => blankRig(kind, project))
      .then((rig) => rig.flash(MOVES));
    const rig = (await flashed).copy();
    return { rig, ...attachWheels(rig.board, rig.project, changes?.(rig)) };
  }
  const reversedRight = ({ board, project }) => {
    const { a, b } = project.config.motors.right.encoder;
    return [{}, { encoder: new Encoder(board, b, a) }];
  };

  test.each(["before", "after"])(
    "give a monitor that comes %s the start the pose, and a recording that replays",
    async (when) => {
      const { rig, pose } = await robot();
      if (when === "after") rig.drive().board.run(400);
      const watcher = await (await Watcher.attach(rig)).watch(100);
      if (when === "before") await watcher.monitor.obey("start");
      await watcher.watch(2300);
      expect(watcher.value("pose.x")).toBe(150);
      // The turn's last count depends on the phase of the tick.
      expect(watcher.value("pose.heading")).toBeOneOf([29, 30, 31]);
      expect(pose.x).toBeCloseTo(150, -0.5);
      expect(watcher.events).toEqual([]);

      const { ticks, parting } = await replay(...watcher.save(MOVES));
      expect(parting).toBeUndefined();
      expect(ticks.filter(({ motors }) => motors.left).length).toBeGreaterThan(30);
      expect(ticks.map((tick) => tick.motors)).toEqual(ticks.map((tick) => tick.recordedMotors));
    },
  );

  test("that are reversed fault under the monitor too", async () => {
    const { rig } = await robot(reversedRight);
    const watcher = await Watcher.attach(rig);
    await watcher.monitor.obey("start");
    await watcher.watch(600);
    expect(rig.motorsLow).toBe(true);
    expect(watcher.events).toEqual([
      expect.stringMatching(/^fault: .*right encoder counts against/),
    ]);
  });

  test("let a move stall with no fault when the motors are kept off", async () => {
    const { rig, travelMm } = await robot();
    await rig.talk((client) => client.start({ motors: false }));
    const watcher = await (await Watcher.attach(rig)).watch(1200);
    expect(watcher.frames.some(({ statuses }) => statuses[0] === "failure")).toBe(true);
    expect([watcher.events, travelMm]).toEqual([[], [0, 0]]);
  });

  async function diagnose({ rig, models }, countsRolled: number[]) {
    async function ask(question: string) {
      if (!question.startsWith("Roll")) return "y";
      models.forEach(({ encoder }, side) => encoder.spin(countsRolled[side], 5000));
      rig.board.run(150);
      return "";
    }
    return rig.talk((client) => examine(client, rig.project, { say() {}, ask }));
  }

  test("pass `doctor`", async () => {
    expect(await diagnose(await robot(), [600, 600])).toEqual({ problems: [] });
  });

  test("are named by `doctor` if they are silent or reversed", async () => {
    expect((await diagnose(await robot(reversedRight), [0, 600])).problems).toEqual([
      expect.stringMatching(/left encoder counts next to nothing.*D12 and D13/),
      expect.stringMatching(/right encoder counts backwards/),
      expect.stringMatching(/fault ended the test.*right encoder counts against/),
    ]);
  });

  test("that are coarse get the time to count", async () => {
    const coarse = withEncoders(kind);
    for (const { encoder } of Object.values(coarse.motors)) encoder.countsPerTurn = 8;
    const rig = await (await configuredRig(kind, coarse)).flash(driveAt(40));
    attachWheels(rig.board, rig.project, [{ deadBand: 0.15 }, { deadBand: 0.15 }]);
    rig.drive().board.run(1200);
    expect(rig.wheels).toEqual([40, 40]);
  });

  test("that die in a slow move fault, though a gyro hides it", async () => {
    const [scl, sda] = ["D17", "D16"];
    const devices = { gyro: { type: "mpu6050", scl, sda } } as const;
    const rig = await configuredRig(kind, { ...withEncoders(kind), devices });
    const gyro = new Mpu6050(rig.board).powerUp();
    attachI2c(rig.board, scl, sda, new Map([[gyro.address, gyro]]));
    await rig.flash("tree main = DriveAt (left <- 50, right <- 50)");
    const { models, pose } = attachWheels(rig.board, rig.project);
    let degrees = 0;
    (function follow() {
      const rate = 1000 * (pose.degrees - degrees);
      [degrees, gyro.rateAt] = [pose.degrees, () => rate];
      rig.board.after(1, follow);
    })();
    rig.board.run(1300);
    rig.drive().board.run(500);
    expect(pose.x).toBeGreaterThan(15);
    models[0].encoder!.step = () => undefined;
    rig.board.run(600);
    expect(rig.motorsLow).toBe(true);
    expect((await rig.status()).fault?.message).toMatch(/left encoder counts nothing/);
  });
});
