import { flag, optional, whole } from "../../base/schema.js";
import { binary, not } from "../../ir/build.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField } from "../device.js";
import { dutyOf } from "../machine-code.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/output/board");

const COMMON = { noun: "output", variables: 30 };

export const digitalOutput = deviceKind({
  ...COMMON,
  config: { pin: pinField, invert: optional(flag, false), safe: optional(flag, false) },
  needs: ({ name, config: { invert } }) => [
    { key: "pin", job: "digital-output", goesTo: `digital output ${name}`, invert },
  ],
  channels: ({ name, config }) => [
    { direction: "out", name, type: "bool", min: 0, max: 1, safe: Number(config.safe) },
  ],
  code: ({ config }, { pin }) => ({
    outputs: [code.digitalOutput(pin(config.pin), Number(config.invert))],
  }),
  machineCode({ config: { pin, invert, safe } }, tools) {
    const set = tools.output(pin, Number(safe !== invert));
    return { outputs: [(value) => set(invert ? not(value) : value)] };
  },
});

export const pwmOutput = deviceKind({
  ...COMMON,
  config: { pin: pinField, safe: optional(whole(0, 100, "percent"), 0) },
  needs: ({ name }) => [{ key: "pin", job: "pwm-output", goesTo: `pwm output ${name}` }],
  channels: ({ name, config: { safe } }) => [
    { direction: "out", name, type: "int", min: 0, max: 100, safe },
  ],
  code: ({ config }, { pin, hold }) => ({ outputs: [code.pwmOutput(pin(config.pin), hold)] }),
  machineCode({ config }, tools) {
    const set = tools.pwm(config.pin);
    return { outputs: [(percent) => set(dutyOf(percent, 100))] };
  },
});

export const servoOutput = deviceKind({
  ...COMMON,
  config: { pin: pinField, safe: optional(whole(0, 180, "degrees"), 90) },
  needs: ({ name }) => [{ key: "pin", job: "servo-output", goesTo: `servo output ${name}` }],
  channels: ({ name, config: { safe } }) => [
    { direction: "out", name, type: "int", min: 0, max: 180, safe },
  ],
  code: ({ config }, { pin }) => ({ outputs: [code.servoOutput(pin(config.pin))] }),
  machineCode({ config }, tools) {
    const set = tools.pwm(config.pin, "servo");
    return { outputs: [(degrees) => set(dutyOf(binary(degrees, "+", 60), 2000))] };
  },
});
