/** The calls that join the runtime to one project. The bundler drops whatever they do not reach. */

import { numberOn } from "../chips/chip.js";
import { chipOf } from "../chips/chips.js";
import { placeInReadings, readingAtRest, type Sensor } from "../compiler/channels.js";
import { binderSource } from "../compiler/leaf-glue.js";
import { partsOf } from "../compiler/parts.js";
import { layoutOf, type RobotShape } from "../compiler/shape.js";
import { Code, exported, once, ownModule, pin, returning, verbatim } from "../devices/code.js";
import { isOwnDevice } from "../devices/own-device.js";
import { Limit } from "../runtime/abi.js";
import type { Board, Build } from "../runtime/board.js";
import type { IRobot, RobotExtension } from "../runtime/robot.js";
import type { PoolSizes } from "./config.js";
import { READINGS } from "./device-code.js";
import { driverCalls, type DriverCalls } from "./driver-calls.js";
import { imported, linked, type Program, type Step } from "./linker.js";
import type { Project } from "./project.js";
import { UNREAD, type SourceFacts } from "./source-facts.js";
import { motorUses, type Ability } from "./wiring/pin-uses.js";
import type * as Boot from "../runtime/boot.js";
import type * as Engines from "../runtime/engines.js";
import type * as PinRobot from "../runtime/pins/pin-robot.js";
import type * as System from "../runtime/pins/system.js";
import type * as Supervise from "../runtime/supervise.js";

const runtime = ownModule<typeof Boot>("runtime/boot");
const engines = ownModule<typeof Engines>("runtime/engines");
const pinRobot = ownModule<typeof PinRobot>("runtime/pins/pin-robot");
const system = ownModule<typeof System>("runtime/pins/system");
const supervisor = ownModule<typeof Supervise>("runtime/supervise");

/** The words of the pool that the firmware allocates. */
export function poolWords(shape: RobotShape, pools: PoolSizes): number {
  return layoutOf(shape).firstFree + pools.blackboard + pools.nodes;
}

/** In three stages: the wheels are made safe, the devices are set up, and the runtime boots. */
export function firmwareProgram(
  project: Project,
  id: number,
  sources = UNREAD,
): Program & { drivers: DriverCalls } {
  const { config, shape } = project;
  const stop: Code<() => void> = new Code((linker) =>
    (drivers.stopWheels ?? wheelStop(project)).print(linker),
  );
  const robot = once(pinRobot.createPinRobot(stop));
  // The button is wired to the runtime, which is in turn made of the devices.
  const board: Code<Board> = new Code((linker) => booted.print(linker));
  const drivers = driverCalls(project, { robot, board }, sources);
  const booted = once(boot(project, id, robot, drivers, sources));
  const ownModules = [config.leaves, config.robot].filter((file) => file !== undefined);
  const hasOwnCode = ownModules.length > 0 || Object.values(config.devices).some(isOwnDevice);

  const program = linked([
    [
      runtime.makeSafe(robot),
      hasOwnCode && runtime.forgetInit(),
      ...consoleCalls(project),
      ...quirkCalls(project),
    ],
    [...drivers.setUp, shape.outputs.length > 0 && runtime.makeSafe(robot)],
    [
      ...ownModules.map(imported),
      board,
      ...shape.sensors.flatMap(presets),
      ...drivers.start,
      config.once && runtime.stopOnFinish(board),
      supervisor.supervise(board, robot, ...(drivers.machine ? [drivers.machine.tick] : [])),
      // After the supervisor, whose `kill` handler stops the wheels before this one's writes to flash.
      config.startAfterMs !== undefined &&
        runtime.startAfter(board, config.startAfterMs, watchdogFlag(project)),
      hasOwnCode && runtime.announceInit(),
    ],
  ]);
  return { ...program, drivers };
}

/** A sensor that can go stale is dead until it first answers. */
function presets(sensor: Sensor): Code[] {
  const words = [
    [sensor.slot, readingAtRest(sensor)],
    ...(sensor.stale ? [[sensor.stale.ageSlot, Limit.Age]] : []),
  ];
  return words.flatMap(([slot, word]) =>
    word ? pinRobot.preset(READINGS, placeInReadings(slot), word) : [],
  );
}

function wheelStop(project: Project): Code<() => void> {
  const uses = motorUses(project);
  if (!chipOf(project.board).sharesPwmUnits)
    return pinRobot.driveLow(uses.map((use) => pin(use.pin)));
  const pins = (...needs: Ability[]) =>
    uses.flatMap((use) => (needs.includes(use.need) ? pin(use.pin) : []));
  return pinRobot.driveLowOnPwm(pins("output"), pins("pwm", "motor-driver"), pins("servo"));
}

/** Whoever reaches the console controls the robot, so it stays on the cable. */
function consoleCalls({ board, config }: Project): Step[] {
  const overBluetooth = board.bluetooth && config.bluetoothConsole;
  return [
    board.bluetooth && !overBluetooth && system.closeBluetooth(),
    chipOf(board).opensTelnet && !config.telnetConsole && system.closeTelnet(),
    board.usb && !overBluetooth && system.keepConsoleOnUsb(),
  ];
}

function quirkCalls({ board }: Project): Step[] {
  const { tooUrgent } = chipOf(board);
  return [tooUrgent && system.setPriority(tooUrgent.interrupt, tooUrgent.priority)];
}

/** The mark in flash tells of a reset while running. The chip can also tell of one while stopped. */
function watchdogFlag({ board }: Project): Code<number> | 0 {
  const flag = chipOf(board).watchdogFlag;
  const address = flag && numberOn(board.espruinoIds, flag.register);
  return address ? system.bitAt(address, flag.bit) : 0;
}

function boot(
  project: Project,
  id: number,
  robot: Code<IRobot>,
  { controls, machine }: DriverCalls,
  sources: SourceFacts,
) {
  const { config, shape } = project;
  const { nodes, blackboard, refs, code } = config.pools;
  const words = poolWords(shape, config.pools);
  const engine =
    config.emitter === "thumb"
      ? engines.thumbEngine(words, 4 * words + code)
      : engines.scriptEngine(words);
  const build: Build = {
    id,
    parts: partsOf(shape, config.emitter).join(";"),
    pools: [nodes, blackboard, refs, code],
    reportedWords: shape.endOfSensors,
    tickMs: config.tickMs,
    trims: [config.motors.left.trim, config.motors.right.trim],
    seed: config.seed,
  };
  const binders = [...shape.leaves].map(([name, leaf]) => {
    const unwrapped = sources.unwrapped.get(name);
    const glue = new Code<() => void>((linker) =>
      binderSource(leaf, layoutOf(shape), { unwrapped, machine: machine?.glueFor(name, linker) }),
    );
    return runtime.bindLeaf(glue, exported(config.leaves!, name));
  });
  const makeExtension: Code<() => RobotExtension> = config.robot
    ? exported(config.robot, "default")
    : verbatim("Object");
  return runtime.boot(robot, engine, returning(build), controls, binders, makeExtension);
}
