import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { runTrial, trialOf } from "../../src/desk/simulation/trial.js";
import { loadRoom } from "../../src/node/desk/rooms.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { disk } from "../../src/node/disk.js";
import { resolveProject } from "../../src/node/project.js";
import { DEFAULT_BOARD } from "../../src/robot/boards.js";
import { buildTree } from "../../src/robot/built-tree.js";
import { poolsNeeded } from "../../src/robot/fit.js";
import { defaultConfig } from "../../src/robot/project.js";
import { checkWiring } from "../../src/robot/wiring/check.js";
import { Slot } from "../../src/runtime/abi.js";
import { desk } from "../../src/testing.js";
import { RP2040 } from "../support/board-kinds.js";
import { folderWith } from "../support/folders.js";
import { EMITTERS, rig } from "../support/tree-rig.js";
import { BODY, SQUARE, withEncoders } from "../support/wheeled-robot.js";

const GYRO = { gyro: { type: "mpu6050", scl: "D17", sda: "D16", optional: true } } as const;
const projectWith = (changes = {}) =>
  resolveProject({ ...defaultConfig(DEFAULT_BOARD), ...withEncoders(RP2040), ...changes });
const MM_PER_COUNT = (Math.PI * 60) / 585;

describe.each(EMITTERS)("as %s", (emitter) => {
  function start(text: string, changes = {}) {
    const { leaves: _, ...shape } = projectWith(changes).shape;
    const robot = rig(emitter, text, shape);
    const pose = () => ["x", "y", "heading"].map((part) => robot.run.get(`pose.${part}`) as number);
    function finish(): string {
      for (let tick = 0; tick < 60_000; tick++) {
        const result = robot.tick();
        if (result !== "R") return result;
      }
      return "R";
    }
    return { ...robot, pose, finish, get: (name: string) => robot.run.get(name) as number };
  }
  const expectNear = (actual: number[], wanted: number[], within = 2) =>
    actual.forEach((value, place) =>
      expect(Math.abs(value - wanted[place]), `${actual} against ${wanted}`).toBeLessThanOrEqual(
        within,
      ),
    );

  test.each([
    ["Straight (mm <- 50cm)", [500, 0, 0]],
    ["Straight (mm <- -3)", [-3, 0, 0]],
    ["Straight (mm <- 0)", [0, 0, 0]],
    ["Straight (mm <- 20m)", [20_000, 0, 0]],
    ["Turn (degrees <- 90)", [0, 0, 90]],
    ["Turn (degrees <- -3600)", [0, 0, -3600]],
    ["Arc (radiusMm <- 300, degrees <- 90)", [300, 300, 90]],
    ["Arc (radiusMm <- 300, degrees <- -180)", [0, -600, -180]],
    ["Arc (radiusMm <- -300, degrees <- 90)", [-300, -300, 90]],
    ["Arc (radiusMm <- 40, degrees <- 270)", [-40, 40, 270]],
    ["Arc (radiusMm <- 300, degrees <- 90, mmPerSecond <- 2000)", [300, 300, 90]],
  ])("%s ends at %j", (move, wanted) => {
    const robot = start(move);
    expect(robot.finish()).toBe("S");
    expectNear(robot.pose(), wanted, 3);
    expect(robot.pose()[2]).toBe(wanted[2]);
    expect(robot.wheels()).toEqual([0, 0]);
  });

  test.each([1, 7, 50])("a square closes with ticks of %i ms", (tickMs) => {
    const robot = start(SQUARE, { tickMs });
    expect(robot.finish()).toBe("S");
    expectNear(robot.pose(), [0, 0, 360], 3);
  });

  test("the errors of many small moves do not add up", () => {
    const robot = start(`Sequence {
      Repeat (n <- 90) { Turn (degrees <- 1) }
      Repeat (n <- 100) { Straight (mm <- 1) }
    }`);
    robot.finish();
    expectNear(robot.pose(), [0, 100, 90], 1);
  });

  test("a move keeps to its speed and the body's acceleration", () => {
    const body = { ...BODY, accelerationMmPerSecondSquared: 200 };
    const robot = start("Straight (mm <- 600, mmPerSecond <- 150)", { body });
    const speeds = Array.from({ length: 230 }, () => (robot.tick(), robot.get("wheels.speed")));
    expectNear([speeds[25], speeds[100], Math.max(...speeds)], [95, 150, 150], 16);
    expectNear([robot.get("wheels.distance"), speeds[229]], [597, 35], 16);
  });

  test("a guard stops a move on that tick, and the move then starts afresh", () => {
    const robot = start("ReactiveSequence { front > 100  Straight (mm <- 300) }");
    robot.ticks(40);
    expect([robot.tick({ front: 50 }), ...robot.wheels()]).toEqual(["F", 0, 0]);
    robot.ticks(40);
    const [from] = robot.pose();
    robot.tick({ front: 500 });
    robot.finish();
    expectNear([robot.pose()[0] - from], [300]);
  });

  test("a move that is halted in the tick that it ran in asks for nothing", () => {
    const robot = start("Timeout (ms <- 200) { Straight (mm <- 300) }");
    expect([robot.finish(), ...robot.wheels()]).toEqual(["F", 0, 0]);
  });

  test("a move waits while a dead sonar holds the motors, and then finishes", () => {
    const robot = start("Straight (mm <- 400)");
    robot.ticks(30);
    robot.robot.kill("front");
    expect(robot.ticks(150)).toBe("R".repeat(150));
    expect(robot.wheels()).toEqual([0, 0]);
    robot.tick({ front: 900 });
    expect(robot.finish()).toBe("S");
    expectNear(robot.pose(), [400, 0, 0]);
  });

  test.each([
    "Straight (mm <- -2m)",
    "Turn (degrees <- 720)",
    "DriveAt (left <- 150, right <- 90)",
  ])("%s fails soon after it stalls", (move) => {
    const robot = start(move);
    robot.ticks(40);
    robot.robot.wheels!.isStalled = true;
    const from = robot.robot.time;
    expect([robot.finish(), ...robot.wheels()]).toEqual(["F", 0, 0]);
    expect(robot.robot.time - from).toBeLessThanOrEqual(600);
  });

  test("of two moves at once, the first fails", () => {
    const robot = start("Parallel { Straight (mm <- 300)  Turn (degrees <- 90) }");
    expect(robot.ticks(2)).toBe("RF");
  });

  test("a move in clean-up leaves its successor alone", () => {
    const robot = start(`ReactiveFallback {
      Sequence { front < 100  Turn (degrees <- 90) }
      OnHalted { Straight (mm <- 2m)  Straight (mm <- -50) }
    }`);
    robot.ticks(20);
    robot.tick({ front: 50 });
    expect(robot.finish()).toBe("S");
    expect(robot.pose()[2]).toBe(90);
  });

  test("`DriveAt` holds each wheel's speed, for its time", () => {
    const robot = start("DriveAt (left <- 200, right <- -60, ms <- 2s)");
    robot.ticks(50);
    const counts = () =>
      ["left", "right"].map((side) => robot.get(`encoders.${side}`) * MM_PER_COUNT);
    const before = counts();
    expect(robot.ticks(51)).toBe("R".repeat(50) + "S");
    expectNear(
      counts().map((mm, side) => mm - before[side]),
      [204, -61],
    );
  });

  test.each(["Drive", "DriveAt"])("`%s` ends though a tick steps over the longest time", (name) => {
    const robot = start(`${name} (left <- 50, right <- 50, ms <- ${2 ** 31 - 1})`);
    robot.tick();
    robot.run.pool[Slot.Now] += 2 ** 31 - 50;
    expect(robot.ticks(3)).toBe("RRS");
  });

  test("`DriveAt` still asks on its last tick, so that a loop of them never lets go", () => {
    const robot = start("Forever { DriveAt (left <- 200, right <- 200, ms <- 100) }");
    const lefts = Array.from({ length: 40 }, () => (robot.tick(), robot.wheels()[0]));
    expect(lefts).not.toContain(0);
  });

  test("`DriveAt` keeps its line at speeds that the motors cannot reach", () => {
    const robot = start("DriveAt (left <- 500, right <- 1000)");
    robot.ticks(100);
    const ratio = robot.get("encoders.right") / robot.get("encoders.left");
    expect(ratio).toBeCloseTo(2, 1);
    expect(robot.get("wheels.rightSpeed")).toBeGreaterThan(340);
  });

  test.each([
    [{ accelerationMmPerSecondSquared: 3000 }, 2.5],
    [{ motorLagMs: 1000 }, 5.5],
    [{ topSpeedMmPerSecond: 50 }, 17],
  ])("with %j, which the motors cannot do, a move still takes under %d s", (changes, seconds) => {
    const robot = start("Straight (mm <- 500)", { body: { ...BODY, ...changes } });
    expect(robot.finish()).toBe("S");
    expect(robot.robot.time).toBeLessThan(1000 * seconds);
    expectNear(robot.pose(), [500, 0, 0]);
  });

  test("the coarsest encoders arrive within a count", () => {
    const { motors } = withEncoders(RP2040);
    for (const { encoder } of Object.values(motors)) encoder.countsPerTurn = 8;
    const robot = start("Arc (radiusMm <- 300, degrees <- 90)", { motors });
    expect(robot.finish()).toBe("S");
    expectNear(robot.pose(), [300, 300, 90], 24);
  });

  test("a short move that is blocked fails, though it never pushes hard", () => {
    const robot = start("Straight (mm <- 20)", { body: { ...BODY, topSpeedMmPerSecond: 5000 } });
    robot.robot.wheels!.isStalled = true;
    expect(robot.finish()).toBe("F");
  });

  test("with a gyro, a slow move does not take a dead encoder for slip", () => {
    const robot = start("Straight (mm <- 200, mmPerSecond <- 40)", { devices: GYRO });
    const wheels = robot.robot.wheels!;
    const roll = wheels.roll.bind(wheels);
    wheels.roll = (...given) => roll(...given).filter(([name]) => name !== "encoders.left");
    robot.ticks(25);
    expect(robot.wheels()[0]).toBeGreaterThan(40);
    expect(robot.ticks(25)).toContain("F");
  });

  test.each([500, 5000])("the pose holds with the longest ticks, at %i mm a second", (top) => {
    const body = { ...BODY, topSpeedMmPerSecond: top };
    const robot = start("Forever { Stop }", { tickMs: 500, body });
    const counts = Math.round((0.9 * top) / MM_PER_COUNT);
    robot.tick();
    robot.tick({ "encoders.left": counts, "encoders.right": counts });
    expectNear(robot.pose(), [0.9 * top, 0, 0]);
    robot.tick({ "encoders.left": 0, "encoders.right": 2 * counts });
    expectNear(robot.pose(), [0.9 * top, 0, (2 * counts * 60 * 180) / (585 * 155)]);
  });

  test("the pose agrees with one worked out in floating point, across a wrap of the counts", () => {
    const step = fc.integer({ min: -60, max: 60 });
    const stretches = fc.array(fc.tuple(step, step, fc.integer({ min: 1, max: 40 })), {
      maxLength: 12,
    });
    const follows = (drives: number[][]) => {
      const robot = start("Forever { Stop }");
      const counts = [2 ** 31 - 99, -(2 ** 31) + 99];
      const tick = () =>
        robot.tick({ "encoders.left": counts[0] | 0, "encoders.right": counts[1] | 0 });
      let [x, y, heading] = [0, 0, 0];
      tick();
      for (const [left, right, ticks] of drives) {
        for (let i = 0; i < ticks; i++) {
          [counts[0], counts[1]] = [counts[0] + left, counts[1] + right];
          const [forward, turn] = [
            ((left + right) * MM_PER_COUNT) / 2,
            ((right - left) * MM_PER_COUNT) / 155,
          ];
          x += forward * Math.cos(heading + turn / 2);
          y += forward * Math.sin(heading + turn / 2);
          heading += turn;
          tick();
        }
      }
      expectNear(robot.pose(), [x, y, (heading * 180) / Math.PI]);
    };
    fc.assert(fc.property(stretches, follows), { seed: 1, numRuns: 25 });
  });

  test("the heading follows the gyro, and the wheels while that is dead", () => {
    const robot = start("Forever { Stop }", { devices: GYRO });
    robot.tick({ "gyro.fine": 700_000 });
    robot.tick({ "gyro.fine": 730_000 });
    expect(robot.pose()).toEqual([0, 0, 30]);
    robot.robot.kill("gyro.fine");
    robot.tick({ "encoders.left": -42, "encoders.right": 42 });
    robot.tick({ "gyro.fine": 0 });
    expect(robot.pose()).toEqual([0, 0, 40]);
  });
});

test("with slipping wheels, only a gyro keeps a square's corners", () => {
  const worstDegrees = (devices) => {
    const project = projectWith({
      devices,
      once: true,
      sonars: {},
      body: { ...BODY, slipPercent: 3 },
    });
    const file = `${folderWith({ "main.btc": SQUARE })}/main.btc`;
    const runs = [1, 2, 3, 4].flatMap(
      (seed) => runTrial(trialOf(project, file, loadRoom("empty"), { seed })).runs,
    );
    return Math.max(...runs.map(({ start, end }) => Math.abs(end.degrees - start.degrees)));
  };
  expect(worstDegrees(GYRO)).toBeLessThanOrEqual(1);
  expect(worstDegrees({})).toBeGreaterThan(5);
});

test("XML has the robot's readings with a dot, and keeps any other such key as its own", () => {
  const { shape } = projectWith({ devices: GYRO });
  const file = `${folderWith({
    "main.btc": `tree main = Sequence { gyro.rate < wheels.speed  !encoders.left.dead  Back }
      tree Back = Turn (degrees <- pose.heading)`,
  })}/main.btc`;
  const text = convertFile(disk, file, shape).text;
  expect(checkFile(disk, "main.xml", shape, { text }).diagnostics).toEqual([]);
  expect(text).toContain('<Turn degrees="{pose.heading}"/>');

  const own = `<root BTCPP_format="4"><BehaviorTree ID="main"><Script code="pose.x := 3"/></BehaviorTree></root>`;
  const robot = rig("js", own);
  expect([robot.tick(), robot.run.get("pose_x")]).toEqual(["S", 3]);
});

describe("the checker", () => {
  const plain = resolveProject(defaultConfig(DEFAULT_BOARD)).shape;
  const messages = (text: string, shape = plain, options = {}, file = "main.btc") =>
    checkFile(disk, file, shape, { text, ...options }).diagnostics.map(
      ({ message, hint }) => `${message}. ${hint}`,
    );

  test("says once what moves need", () => {
    expect(messages(SQUARE)).toEqual([
      expect.stringMatching(/`Straight` needs an encoder on each wheel.*countsPerTurn/),
    ]);
    expect(messages(SQUARE, projectWith({ tickMs: 100 }).shape)).toEqual([
      expect.stringMatching(/ticks of 100 ms/),
    ]);
    expect(messages("tree main = pose.x > 3")).toEqual([expect.stringMatching(/pose\.x/)]);
  });

  test("warns of a guard that a long move leaves unread, but not a short one", () => {
    const guarded = (mm: string) =>
      messages(`tree main = Sequence { front > 100  Straight (mm <- ${mm}) }`, projectWith().shape);
    expect(guarded("20cm")).toEqual([]);
    expect(guarded("3m")).toEqual([
      expect.stringMatching(/is not looked at for as long as the `Straight`/),
    ]);
  });

  test.each([
    [
      "a tree",
      "tree main = Turn (degrees <- 3)\ntree Turn(in degrees: int) = Wait (ms <- degrees)",
      {},
    ],
    ["a variable", "var Straight = true\ntree main = Straight", {}],
    ["a stub with the same ports", "tree main = Turn (degrees <- 90)", { stubs: true }],
    [
      "a stub with other ports",
      'tree main = Sequence { Arc (side <- "left")  Pid (gain <- 3)  Pid (error <- 3) }',
      { stubs: true },
    ],
    ["a stub with none", "tree main = Sequence { Turn  Pid }", { stubs: true }],
  ])("leaves the new nodes' names to %s", (_, text, options) => {
    expect(messages(text, plain, options)).toEqual([]);
  });

  test("takes a palette's move with the very same ports for Espalier's only on a robot with encoders", () => {
    const ports = ["left", "right", "ms"].map((name) => `<input_port name="${name}"/>`).join("");
    const text = `<root BTCPP_format="4"><BehaviorTree ID="main"><DriveAt left="1" right="2"/></BehaviorTree>
      <TreeNodesModel><Action ID="DriveAt">${ports}</Action></TreeNodesModel></root>`;
    expect(messages(text, plain, {}, "main.xml")).toEqual([
      expect.stringMatching(/`DriveAt` is declared.*own `DriveAt` needs an encoder/),
    ]);
    expect(messages(text, projectWith().shape, {}, "main.xml")).toEqual([]);
  });

  test("converts a stub without the ports of the node whose name it has", () => {
    const file = `${folderWith({ "main.btc": "tree main = Turn (degrees <- 90)" })}/main.btc`;
    expect(convertFile(disk, file, plain, { stubs: true }).text).not.toContain("mmPerSecond");
  });

  test("leaves them to another robot's palette, and to a stub at the desk", async () => {
    const text = `<root BTCPP_format="4"><BehaviorTree ID="main"><Turn degrees="90"/></BehaviorTree>
      <TreeNodesModel><Action ID="Turn"><input_port name="degrees"/></Action></TreeNodesModel></root>`;
    expect(messages(text, plain, {}, "main.xml")).toEqual([
      expect.stringMatching(/`Turn` is declared/),
    ]);
    const folder = folderWith({ "main.btc": "tree main = Turn (degrees <- 90)" });
    const robot = await desk(`${folder}/main.btc`, { stubs: { Turn: "running" } });
    expect(robot.tick().running).toContain("Turn");
  });
});

test("a config with encoders must have both, and the body's measurements", () => {
  const { motors } = withEncoders(RP2040);
  const right = { ...motors.right, encoder: undefined };
  expect(() => projectWith({ motors: { ...motors, right }, body: {} })).toThrow(
    /`motors.right.encoder` is missing[^]*`body.wheelDiameterMm` is missing[^]*`body.wheelBaseMm` is missing/,
  );
});

test.each([
  [{ emitter: "js" }, 'the config has `emitter: "js"`'],
  [{ board: "pico2" }, "Espalier has no machine code for the"],
])("`build` refuses encoders with %j", async (changes, why) => {
  await expect(buildFirmware(projectWith(changes))).rejects.toThrow(
    `The encoders need the drivers in machine code, but ${why}`,
  );
});

test("the wiring of an nRF52 board is refused if it has too many pins to watch", () => {
  const wiring = (count: number) => () => {
    const sonars = Array.from({ length: count }, (_, place) => [
      `eye${place}`,
      { trigger: `D${25 + place}`, echo: `D${17 + place}`, echoVolts: 3.3 },
    ]);
    const motor = (in1: string, in2: string, a: string, b: string) =>
      ({ driver: "two-input", in1, in2, encoder: { a, b, countsPerTurn: 585 } }) as const;
    return checkWiring(
      resolveProject({
        board: "mdbt42q",
        motors: { left: motor("D14", "D15", "D3", "D4"), right: motor("D30", "D31", "D5", "D7") },
        sonars: Object.fromEntries(sonars),
        button: { pin: "D0", pressed: "high" },
        body: BODY,
      }),
    );
  };
  expect(wiring(3)).not.toThrow();
  expect(wiring(4)).toThrow(/can watch 8 pins for edges, but .* come to 9/);
});

test("encoders add enough to the pools for all that moves need", () => {
  const project = projectWith({ devices: GYRO });
  const [more, plain] = [project, resolveProject(defaultConfig(DEFAULT_BOARD))].map(
    ({ config }) => config.pools,
  );
  const text = "tree main = Sequence { Straight (mm <- 9)  DriveAt (left <- 9, right <- 9) }";
  const needed = poolsNeeded(buildTree(project, "main.btc", { text }));
  for (const pool of ["nodes", "blackboard", "code"] as const)
    expect(needed[pool], pool).toBeLessThanOrEqual(more[pool] - plain[pool]);
});
