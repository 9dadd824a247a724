import { flag, optional, whole } from "../../base/schema.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField } from "../device.js";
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
});

export const pwmOutput = deviceKind({
  ...COMMON,
  config: { pin: pinField, safe: optional(whole(0, 100, "percent"), 0) },
  needs: ({ name }) => [{ key: "pin", job: "pwm-output", goesTo: `pwm output ${name}` }],
  channels: ({ name, config: { safe } }) => [
    { direction: "out", name, type: "int", min: 0, max: 100, safe },
  ],
  code: ({ config }, { pin, hold }) => ({ outputs: [code.pwmOutput(pin(config.pin), hold)] }),
});

export const servoOutput = deviceKind({
  ...COMMON,
  config: { pin: pinField, safe: optional(whole(0, 180, "degrees"), 90) },
  needs: ({ name }) => [{ key: "pin", job: "servo-output", goesTo: `servo output ${name}` }],
  channels: ({ name, config: { safe } }) => [
    { direction: "out", name, type: "int", min: 0, max: 180, safe },
  ],
  code: ({ config }, { pin }) => ({ outputs: [code.servoOutput(pin(config.pin))] }),
});
