import { numberOn } from "../chips/chip.js";
import { chipOf } from "../chips/chips.js";
import { partsOf } from "../compiler/image.js";
import { binderSource } from "../compiler/leaf-glue.js";
import { layoutOf } from "../compiler/shape.js";
import { Slot } from "../runtime/abi.js";
import type { ResolvedInput, ResolvedMotor, ResolvedOutput } from "./defaults.js";
import type { Project } from "./project.js";
import { pinUses, type PinNeed, type PinUse } from "./wiring/pin-uses.js";

/** Stands for the build's id, which is known only once the project's files are. */
export const BUILD_ID = "ESPALIER_BUILD_ID";

/** What the names of our own modules start with. */
export const OWN_CODE = "espalier:";

/** A byte for each interrupt, on every Cortex-M. */
const NVIC_PRIORITIES = 0xe000e400;

const quote = JSON.stringify;
const list = (items: readonly unknown[]): string => `[${items.join(", ")}]`;

function importAll(name: string, path: string): string {
  return `import * as ${name} from ${quote(OWN_CODE + path)};`;
}

/**
 * The ES5 that joins the runtime to one project. The bundler drops whatever it does not call.
 * `hardware` is a module of its own so that the pins are safe before any of the project's code runs.
 */
export function firmwareSource(project: Project): { hardware: string; entry: string } {
  return { hardware: hardwareSource(project), entry: entrySource(project) };
}

function motorUses({ config }: Project): PinUse[] {
  return pinUses(config).filter(({ key }) => key.startsWith("motors."));
}

export function motorPins(project: Project): string[] {
  return motorUses(project).map(({ pin }) => pin);
}

/** The words of the pool that the firmware allocates. */
export function poolWords(
  { shape }: Pick<Project, "shape">,
  pools: { nodes: number; blackboard: number },
): number {
  return layoutOf(shape).firstFree + pools.blackboard + pools.nodes;
}

function hardwareSource(project: Project): string {
  const { config, board, shape } = project;
  const chip = chipOf(board);
  const hold = chip.sharesPwmUnits ? "analogWrite" : "digitalWrite";
  const motors = [config.motors.left, config.motors.right];
  const outputs = Object.values(config.outputs).map((output) => outputSource(output, hold));
  const inputs = Object.values(config.inputs);
  const firstInput = 2 * shape.sonars.length;
  const samples = inputs.map((input, i) => `readings[${firstInput + i}] = ${sampleSource(input)};`);
  const lines = [
    importAll("runtime", "runtime/boot"),
    importAll("motors", "devices/motor/board"),
    importAll("outputs", "devices/output/board"),
    importAll("system", "runtime/pins/system"),
    importAll("led", "devices/status-led/board"),
    importAll("pins", "runtime/pins/pin-robot"),
    "export var readings;",
    `export var trims = ${list(motors.map(({ trim }) => trim))};`,
    "export var robot = pins.createPinRobot(",
    ...motors.map((motor, side) => `${motorSource(motor, side, hold)},`),
    `${stopSource(project)}, function (attached) { readings = attached; });`,
    ...inputs.map(
      (input) => input.type === "digital" && `pinMode(${input.pin}, "${PULL_MODES[input.pull]}");`,
    ),
    // Written out, since a loop over drivers would cost every tick three times as much.
    inputs.length > 0 && `robot.sense = function () { ${samples.join(" ")} };`,
    outputs.length > 0 &&
      `outputs.addOutputs(robot, ${list(outputs)}, ${list(shape.outputs.map(({ safe }) => safe))});`,
    "runtime.makeSafe(robot);",
    hasOwnCode(project) && "runtime.forgetInit();",
    config.statusLed && `robot.show = led.statusLed(${config.statusLed});`,
    ...joltDrivers(motors).map((driver) => `Jolt.setDriverMode(${driver}, "motor");`),
    ...consoleSources(project),
    chip.tooUrgent &&
      `poke8(${NVIC_PRIORITIES + chip.tooUrgent.interrupt}, ${chip.tooUrgent.priority});`,
    chip.oversleeps && `system.keepWaking(${chip.oversleeps.idlePin}, ${chip.oversleeps.wakeMs});`,
  ];
  return lines.filter(Boolean).join("\n");
}

const PULL_MODES = { up: "input_pullup", down: "input_pulldown", none: "input" };

const hasOwnCode = ({ config }: Project): boolean => Boolean(config.leaves || config.robot);

function stopSource(project: Project): string {
  if (!chipOf(project.board).sharesPwmUnits) return `pins.driveLow(${list(motorPins(project))})`;
  const pins = (...needs: PinNeed[]): string =>
    list(motorUses(project).flatMap(({ pin, need }) => (needs.includes(need) ? pin : [])));
  return `pins.driveLowOnPwm(${pins("output")}, ${pins("pwm", "motor-driver")}, ${pins("servo")})`;
}

function motorSource(motor: ResolvedMotor, side: number, hold: string): string {
  const minDuty = Math.max(1, motor.minDuty);
  const curve = `motors.dutyCurve(${minDuty}, trims, ${side})`;
  const idle = Number(motor.idle === "brake");
  const sign = motor.invert ? -1 : 1;
  if (motor.driver === "servo") {
    return `motors.servoMotor(${motor.pin}, ${sign}, ${minDuty}, trims, ${side}, ${idle}, ${hold})`;
  }
  if (motor.driver === "direction-pwm") {
    return `motors.directionPwmMotor(${motor.direction}, ${motor.pwm}, ${sign}, ${curve}, ${hold})`;
  }
  const inputs = motor.invert ? `${motor.in2}, ${motor.in1}` : `${motor.in1}, ${motor.in2}`;
  return motor.driver === "three-pin"
    ? `motors.threePinMotor(${inputs}, ${motor.pwm}, ${curve}, ${idle}, ${hold})`
    : `motors.twoInputMotor(${inputs}, ${curve}, ${idle}, ${hold})`;
}

/** Jolt.js has one driver chip for H0 to H3, and one for H4 to H7. */
function joltDrivers(motors: readonly ResolvedMotor[]): number[] {
  const pins = motors.flatMap((motor) => (motor.driver === "jolt" ? [motor.in1] : []));
  return [...new Set(pins.map((pin) => Number(pin.slice(1)) >> 2))];
}

function sonarSources({ config, board }: Project): string[] {
  return Object.values(config.sonars).map(({ trigger, echo, echoVolts, maxMm }, i) => {
    // A pull-down keeps a loose wire quiet, but a pin stands 5 V only with its pulls off.
    const mode = PULL_MODES[echoVolts === 5 || chipOf(board).lacksPullDowns ? "none" : "down"];
    return `sonars.sonar(readings, ${2 * i}, ${trigger}, ${echo}, ${quote(mode)}, ${maxMm}, ${watchInterrupts(board)})`;
  });
}

function watchInterrupts(board: Project["board"]): number {
  const interrupt = numberOn(board.espruinoIds, chipOf(board).watchInterrupt);
  return interrupt === undefined ? 0 : 1 << interrupt;
}

function sampleSource(input: ResolvedInput): string {
  if (input.type === "digital") return `digitalRead(${input.pin})${input.invert ? " ^ 1" : ""}`;
  return `Math.round(analogRead(${input.pin}) * ${input.max - input.min}) + ${input.min}`;
}

function outputSource(output: ResolvedOutput, hold: string): string {
  if (output.type === "digital")
    return `outputs.digitalOutput(${output.pin}, ${Number(output.invert)})`;
  if (output.type === "pwm") return `outputs.pwmOutput(${output.pin}, ${hold})`;
  return `outputs.servoOutput(${output.pin})`;
}

/** Whoever reaches the console controls the robot, so it stays on the cable. */
function consoleSources({ board, config }: Project): (string | false | undefined)[] {
  const overBluetooth = board.bluetooth && config.bluetoothConsole;
  return [
    board.bluetooth &&
      !overBluetooth &&
      "if (global.NRF) NRF.setServices(undefined, { uart: false });",
    chipOf(board).opensTelnet && !config.telnetConsole && "system.closeTelnet();",
    // Unplugged, the console would move to a serial pin, where noise is typing.
    board.usb && !overBluetooth && 'E.setConsole("USB", { force: true });',
  ];
}

/** The mark in flash tells of a reset while running. The chip can also tell of one while stopped. */
function delayedStartSource({ board, config }: Project): string {
  const flag = chipOf(board).watchdogFlag;
  const address = flag && numberOn(board.espruinoIds, flag.register);
  const wasReset = address ? `peek32(${address}) >> ${flag.bit} & 1` : 0;
  return `runtime.startAfter(board, ${config.startAfterMs}, ${wasReset});`;
}

function entrySource(project: Project): string {
  const { config, shape } = project;
  const { nodes, blackboard, refs, code } = config.pools;
  const layout = layoutOf(shape);
  const words = poolWords(project, config.pools);
  const engine =
    config.emitter === "thumb"
      ? `thumbEngine(${words}, ${4 * words + code})`
      : `scriptEngine(${words})`;
  const binders = [...shape.leaves].map(
    ([name, leaf]) => `(${binderSource(leaf, layout)}).bind(0, leaves[${quote(name)}])`,
  );
  const build = [
    `id: ${BUILD_ID}`,
    `parts: ${quote(partsOf(shape, config.emitter).join(";"))}`,
    `pools: ${list([nodes, blackboard, refs, code])}`,
    `reportedWords: ${Slot.FirstReading + 2 * shape.sonars.length + shape.inputs.length}`,
    `tickMs: ${config.tickMs}`,
    `trims: ${list([config.motors.left.trim, config.motors.right.trim])}`,
    ...(config.seed === undefined ? [] : [`seed: ${config.seed}`]),
  ];
  const bootArguments = [
    `robot, engines.${engine}, function () { return { ${build.join(", ")} }; }, trims`,
    list(binders),
    config.robot ? "makeExtension" : "Object",
  ];
  const { button } = config;
  const wiring = button?.pressed === "high" ? '"input_pulldown", 1' : '"input_pullup", 0';
  const lines = [
    'import { readings, robot, trims } from "hardware";',
    importAll("runtime", "runtime/boot"),
    importAll("engines", "runtime/engines"),
    importAll("supervisor", "runtime/supervise"),
    importAll("switchboard", "runtime/switchboard"),
    importAll("button", "devices/button/board"),
    importAll("sonars", "devices/sonar/board"),
    config.leaves && `import * as leaves from ${quote(config.leaves)};`,
    config.robot && `import makeExtension from ${quote(config.robot)};`,
    `var board = runtime.boot(${bootArguments.join(", ")});`,
    shape.sonars.length > 0 &&
      `sonars.pingInTurn(${list(sonarSources(project))}, ${config.pingGapMs});`,
    config.once && "runtime.stopOnFinish(board);",
    button &&
      `button.watchButton(${button.pin}, ${wiring}, ${watchInterrupts(project.board)}, switchboard.handle.bind(0, board));`,
    "supervisor.supervise(board, robot);",
    // After the supervisor, whose `kill` handler stops the wheels before this one's writes to flash.
    config.startAfterMs !== undefined && delayedStartSource(project),
    hasOwnCode(project) && "runtime.announceInit();",
  ];
  return lines.filter(Boolean).join("\n");
}
