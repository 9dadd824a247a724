import { partsOf } from "../compiler/image.js";
import { binderSource } from "../compiler/leaf-glue.js";
import { layoutOf } from "../compiler/shape.js";
import type { ResolvedInput, ResolvedMotor, ResolvedOutput } from "../project/defaults.js";
import { packagePath } from "../project/package-path.js";
import type { Project } from "../project/project.js";
import { Slot } from "../runtime/abi.js";

/** Stands for the build's id, which is known only once the project's files are. */
export const BUILD_ID = "ESPALIER_BUILD_ID";

const quote = JSON.stringify;
const list = (items: readonly unknown[]): string => `[${items.join(", ")}]`;

function importAll(name: string, path: string): string {
  return `import * as ${name} from ${quote(packagePath("src", `${path}.ts`))};`;
}

/**
 * The ES5 that joins the runtime to one project. The bundler drops whatever it does not call.
 * `hardware` is a module of its own so that the pins are safe before any of the project's code runs.
 */
export function firmwareSource(project: Project): { hardware: string; entry: string } {
  return { hardware: hardwareSource(project), entry: entrySource(project) };
}

export function motorPins({ config }: Project): string[] {
  return [config.motors.left, config.motors.right].flatMap((motor) => {
    if (motor.driver === "servo") return [motor.pin];
    if (motor.driver === "direction-pwm") return [motor.direction, motor.pwm];
    return [motor.in1, motor.in2, ...(motor.driver === "three-pin" ? [motor.pwm] : [])];
  });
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
  const hold = board.family === "nrf52" ? "analogWrite" : "digitalWrite";
  const motors = [config.motors.left, config.motors.right];
  const outputs = Object.values(config.outputs).map((output) => outputSource(output, hold));
  const inputs = Object.values(config.inputs);
  const firstInput = 2 * shape.sonars.length;
  const samples = inputs.map((input, i) => `readings[${firstInput + i}] = ${sampleSource(input)};`);
  const lines = [
    importAll("runtime", "runtime/boot"),
    ...["motors", "outputs", "panel"].map((name) => importAll(name, `drivers/${name}`)),
    importAll("pins", "drivers/pin-robot"),
    "export var readings;",
    `export var trims = ${list(motors.map(({ trim }) => trim))};`,
    "export var robot = pins.createPinRobot(",
    ...motors.map((motor, side) => `${motorSource(motor, side, hold)},`),
    `${list(motorPins(project))}, function (attached) { readings = attached; });`,
    ...inputs.map(
      (input) => input.type === "digital" && `pinMode(${input.pin}, "${PULL_MODES[input.pull]}");`,
    ),
    // Written out, since a loop over drivers would cost every tick three times as much.
    inputs.length > 0 && `robot.sense = function () { ${samples.join(" ")} };`,
    outputs.length > 0 &&
      `outputs.addOutputs(robot, ${list(outputs)}, ${list(shape.outputs.map(({ safe }) => safe))});`,
    "runtime.makeSafe(robot);",
    config.statusLed && `robot.show = panel.statusLed(${config.statusLed});`,
    ...joltDrivers(motors).map((driver) => `Jolt.setDriverMode(${driver}, "motor");`),
    consoleSource(project),
  ];
  return lines.filter(Boolean).join("\n");
}

const PULL_MODES = { up: "input_pullup", down: "input_pulldown", none: "input" };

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
  // A pull-down keeps a loose echo wire quiet. The ESP8266 has none.
  const mode = quote(PULL_MODES[board.family === "esp8266" ? "none" : "down"]);
  return Object.values(config.sonars).map(
    ({ trigger, echo, maxMm }, i) =>
      `sonars.sonar(readings, ${2 * i}, ${trigger}, ${echo}, ${mode}, ${maxMm})`,
  );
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
function consoleSource({ board, config }: Project): string {
  if (board.bluetooth && config.bluetoothConsole) return "";
  const radio = board.bluetooth
    ? "if (global.NRF) NRF.setServices(undefined, { uart: false });"
    : "";
  // Unplugged, the console would move to a serial pin, where noise is typing.
  return radio + (board.usb ? 'E.setConsole("USB", { force: true });' : "");
}

/** Chips that keep, until power-off, a bit that says that the watchdog reset them: address and bit. */
const WATCHDOG_FLAGS = new Map([
  ["ESPR_RP2040_PICO", [0x40058008, 0]],
  ["RP2350_PICO2", [0x400d8008, 0]],
  ["PICO_R1_3", [0x40023874, 29]],
  ["ESPRUINOWIFI", [0x40023874, 29]],
  ["ESPRUINOBOARD", [0x40021024, 29]],
]);

/** The mark in flash tells of a reset while running. The chip can also tell of one while stopped. */
function delayedStartSource({ board, config }: Project): string {
  const start = `runtime.startAfter(board, ${config.startAfterMs});`;
  const flag = board.espruinoIds.length === 1 && WATCHDOG_FLAGS.get(board.espruinoIds[0]);
  return flag ? `if (!(peek32(${flag[0]}) >> ${flag[1]} & 1)) ${start}` : start;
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
  const wiring =
    button?.pressed === "high" ? '"input_pulldown", "rising"' : '"input_pullup", "falling"';
  const lines = [
    'import { readings, robot, trims } from "hardware";',
    importAll("runtime", "runtime/boot"),
    importAll("engines", "runtime/engines"),
    importAll("panel", "drivers/panel"),
    importAll("sonars", "drivers/sonars"),
    config.leaves && `import * as leaves from ${quote(config.leaves)};`,
    config.robot && `import makeExtension from ${quote(config.robot)};`,
    `var board = runtime.boot(${bootArguments.join(", ")});`,
    shape.sonars.length > 0 &&
      `sonars.pingInTurn(${list(sonarSources(project))}, ${config.pingGapMs});`,
    config.once && "runtime.unmarkOnFinish(board);",
    config.startAfterMs !== undefined && delayedStartSource(project),
    button &&
      `panel.watchButton(${button.pin}, ${wiring}, function () { runtime.startOrStop(board); });`,
  ];
  return lines.filter(Boolean).join("\n");
}
