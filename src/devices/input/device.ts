import { flag, oneOf, optional, whole } from "../../base/schema.js";
import { not } from "../../ir/build.js";
import { mounting, mountOn } from "../../world/body.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField, PULL_MODES } from "../device.js";
import { voltageInMachineCode } from "./machine-code.js";
import { stimulus } from "./model.js";
import type * as System from "../../runtime/pins/system.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/input/board");
const system = ownModule<typeof System>("runtime/pins/system");

const COMMON = {
  pin: pinField,
  /** What the simulator feeds it. Without this it reads 0 there. */
  senses: optional(oneOf("bumper", "line", "battery")),
  at: mounting,
};

export const digitalInput = deviceKind({
  noun: "input",
  variables: 0,
  config: {
    ...COMMON,
    pull: optional(oneOf("up", "down", "none"), "none"),
    invert: optional(flag, false),
  },
  needs: ({ name, config: { pull } }) => [
    { key: "pin", job: "digital-input", goesTo: `digital input ${name}`, pull },
  ],
  channels: ({ name }) => [{ direction: "in", name, type: "bool", min: 0, max: 1 }],
  code({ name, config }, { pin, readings, placeOf }) {
    const sample = config.invert ? code.sampleInverted : code.sampleLevel;
    return {
      setUp: system.setMode(pin(config.pin), PULL_MODES[config.pull]),
      sense: sample(readings, placeOf(name), pin(config.pin)),
    };
  },
  machineCode({ name, config }, tools) {
    const level = tools.input(config.pin, PULL_MODES[config.pull]);
    return { sense: tools.answer(name, config.invert ? not(level) : level) };
  },
  model({ config: { senses, at } }, habitat) {
    if (!senses) return {};
    const share = stimulus(senses, mountOn(habitat.chassis.body, at), habitat);
    return { read: () => share() >= 0.5 };
  },
});

const scale = whole(-1_000_000, 1_000_000);

/** Reads `min` at 0 V and `max` at full scale. */
export const analogInput = deviceKind({
  noun: "input",
  variables: 0,
  config: { ...COMMON, min: optional(scale, 0), max: optional(scale, 100) },
  needs: ({ name }) => [{ key: "pin", job: "analog-input", goesTo: `analog input ${name}` }],
  channels: ({ name, config: { min, max } }) => [
    { direction: "in", name, type: "int", min: Math.min(min, max), max: Math.max(min, max) },
  ],
  code: ({ name, config: { min, max, ...config } }, { pin, readings, placeOf }) => ({
    sense: code.sampleVoltage(readings, placeOf(name), pin(config.pin), max - min, min),
  }),
  machineCode: ({ name, config }, tools) => voltageInMachineCode(tools, name, config),
  model({ config: { senses, at, min, max } }, habitat) {
    if (!senses) return {};
    const share = stimulus(senses, mountOn(habitat.chassis.body, at), habitat);
    return { read: () => Math.round(min + (max - min) * share()) };
  },
});
