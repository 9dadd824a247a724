import { oneOf, optional } from "../../base/schema.js";
import type { SensorChannel } from "../../compiler/channels.js";
import { ownModule, verbatim } from "../code.js";
import { deviceKind, PULL_MODES, type BoardTools, type Fitted, type PinNeed } from "../device.js";
import { Line } from "./board.js";
import { examineLine } from "./examine.js";
import { ANY_LINE, levelProblems, LEVELS, rawChannel, rowOf, type LineConfig } from "./layout.js";
import { analogLineInMachineCode, digitalLineInMachineCode } from "./machine-code.js";
import { lineModel } from "./model.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/line/board");

const COMMON = {
  noun: "row of line sensors",
  advice: () => ({
    notes: [
      "Line sensors sit 3 to 8 mm above the floor, ahead of the wheels, and closer together than the line is wide. Power them from 3.3 V.",
    ],
  }),
};

/** As measured on the emulated RP2040. */
function cyclesOf({ pins }: LineConfig, perSensorInMachineCode: number) {
  return {
    machineCode: perSensorInMachineCode * pins.length,
    javaScript: 330_000 + 150_000 * pins.length,
  };
}

function needsOf({ name, config }: Fitted<LineConfig>, need: Pick<PinNeed, "job" | "pull">) {
  const ends = new Map([
    [0, "the robot's leftmost"],
    [config.pins.length - 1, "the robot's rightmost"],
  ]);
  return config.pins.map((_, i) => ({
    ...need,
    key: `pins.${i}`,
    goesTo: `line sensors ${name}, number ${i + 1}`,
    remark: ends.get(i),
  }));
}

/** In the order in which board.ts writes them. */
function readingsOf({ name, config }: Fitted<LineConfig>, isAnalog: boolean): SensorChannel[] {
  const flag = { direction: "in", type: "bool", min: 0, max: 1 } as const;
  const level = { direction: "in", type: "int", min: 0, max: Line.Full } as const;
  return [
    { ...level, name, unit: `/${Line.Full}`, min: -Line.Full },
    { ...flag, name: `${name}.lost` },
    { ...level, name: `${name}.count`, max: config.pins.length },
    ...config.pins.map((_, i) => ({ ...(isAnalog ? level : flag), name: rawChannel(name, i) })),
    ...(isAnalog ? [{ ...flag, name: `${name}.calibrated` }] : []),
  ];
}

function opened(config: LineConfig, isAnalog: boolean, { once, pin }: BoardTools) {
  const { fullScale, overFloor, overLine } = rowOf(config, isAnalog);
  const read = verbatim<() => number>(isAnalog ? "analogRead" : "digitalRead");
  const flip = config.invert ? fullScale : 0;
  return once(code.openLine(config.pins.map(pin), read, fullScale, flip, overFloor, overLine));
}

export const analogLine = deviceKind({
  ...COMMON,
  variables: 170,
  cycles: ({ config }) => cyclesOf(config, 800),
  config: { ...ANY_LINE, ...LEVELS },
  problems: ({ config }) => levelProblems(config),
  needs: (device) => needsOf(device, { job: "analog-input" }),
  channels: (device) => [
    ...readingsOf(device, true),
    { direction: "out", name: `${device.name}.calibrating`, type: "bool", min: 0, max: 1, safe: 0 },
  ],
  code({ name, config }, tools) {
    const line = opened(config, true, tools);
    return {
      sense: code.locateAndLearn(line, tools.readings, tools.placeOf(name)),
      outputs: [code.sweeper(line, config.line === "dark")],
    };
  },
  machineCode: ({ name, config }, tools) =>
    analogLineInMachineCode(tools, name, config, rowOf(config, true)),
  model: (device, habitat) =>
    lineModel(device.config, rowOf(device.config, true), readingsOf(device, true), habitat),
  examine: (device, doctor) => examineLine(device, rowOf(device.config, true), doctor),
});

export const digitalLine = deviceKind({
  ...COMMON,
  variables: 80,
  cycles: ({ config }) => cyclesOf(config, 110),
  config: { ...ANY_LINE, pull: optional(oneOf("up", "down", "none"), "none") },
  needs: (device) => needsOf(device, { job: "digital-input", pull: device.config.pull }),
  channels: (device) => readingsOf(device, false),
  code: ({ name, config }, tools) => ({
    setUp: code.setModes(config.pins.map(tools.pin), PULL_MODES[config.pull]),
    sense: code.locate(opened(config, false, tools), tools.readings, tools.placeOf(name)),
  }),
  machineCode: ({ name, config }, tools) =>
    digitalLineInMachineCode(tools, name, config, rowOf(config, false), PULL_MODES[config.pull]),
  model: (device, habitat) =>
    lineModel(device.config, rowOf(device.config, false), readingsOf(device, false), habitat),
  examine: (device, doctor) => examineLine(device, rowOf(device.config, false), doctor),
});
