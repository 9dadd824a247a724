import { flag, oneOf, optional, whole, type Checked } from "../../base/schema.js";
import { pinNumber } from "../../chips/chip.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField, type BoardTools, type Fitted } from "../device.js";
import { encoder } from "../encoders/device.js";
import { directionPwmWheel, servoWheel, threePinWheel, twoInputWheel } from "./machine-code.js";
import type { Tuning } from "./machine-code.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/motor/board");

export const TUNING = {
  /** Swaps forward and reverse. */
  invert: optional(flag, false),
  /** Percent added to this wheel's speed, or taken off if negative. On a servo it moves the centre. */
  trim: optional(whole(-50, 50, "percent"), 0),
  /** The least duty, in percent, that turns the wheel. Speed 1 gives this much. */
  minDuty: optional(whole(0, 99, "percent"), 0),
  /** What speed 0 does. */
  idle: optional(oneOf("coast", "brake"), "coast"),
  encoder: optional(encoder),
};
const TWO_INPUTS = { ...TUNING, in1: pinField, in2: pinField };

export function tuningOf({ minDuty, idle, invert }: Checked<typeof TUNING>): Tuning {
  return { minDuty: Math.max(1, minDuty), idle: Number(idle === "brake"), sign: invert ? -1 : 1 };
}

/** A wheel's name is its side. */
export const sideOf = ({ name }: Fitted<unknown>): number => (name === "left" ? 0 : 1);

export function curveOf(wheel: Fitted<Checked<typeof TUNING>>, { trims }: BoardTools) {
  return code.dutyCurve(tuningOf(wheel.config).minDuty, trims, sideOf(wheel));
}

function inputsOf({ in1, in2, invert }: Checked<typeof TWO_INPUTS>): string[] {
  return invert ? [in2, in1] : [in1, in2];
}

const POWER = "Power the motors from the battery, not from the board, and join all the grounds.";
const MOTOR = { noun: "motor", variables: 0 };
const BRIDGE = {
  ...MOTOR,
  advice: () => ({
    notes: [
      POWER,
      "Put 10 kilohms from each driver input to ground, so that a reset stops the motors.",
      "If the driver has a pin called STBY, SLP or nSLEEP, tie it to 3.3 V.",
    ],
  }),
};

const twoInput = deviceKind({
  ...BRIDGE,
  config: TWO_INPUTS,
  needs: ({ name }) => [
    { key: "in1", job: "motor", goesTo: `${name} motor's driver, IN1` },
    { key: "in2", job: "motor", goesTo: `${name} motor's driver, IN2` },
  ],
  code(wheel, tools) {
    const [in1, in2] = inputsOf(wheel.config).map(tools.pin);
    const { idle } = tuningOf(wheel.config);
    return { drive: code.twoInputMotor(in1, in2, curveOf(wheel, tools), idle, tools.hold) };
  },
  machineCode: ({ config }, tools) => ({
    wheel: twoInputWheel(tools, inputsOf(config), tuningOf(config)),
  }),
});

const threePin = deviceKind({
  ...BRIDGE,
  config: { ...TWO_INPUTS, pwm: pinField },
  needs: ({ name }) => [
    { key: "in1", job: "motor-input", goesTo: `${name} motor's driver, IN1` },
    { key: "in2", job: "motor-input", goesTo: `${name} motor's driver, IN2` },
    { key: "pwm", job: "motor", goesTo: `${name} motor's driver, EN or PWM` },
  ],
  code(wheel, tools) {
    const [in1, in2, pwm] = [...inputsOf(wheel.config), wheel.config.pwm].map(tools.pin);
    const { idle } = tuningOf(wheel.config);
    return { drive: code.threePinMotor(in1, in2, pwm, curveOf(wheel, tools), idle, tools.hold) };
  },
  machineCode: ({ config }, tools) => ({
    wheel: threePinWheel(tools, inputsOf(config), config.pwm, tuningOf(config)),
  }),
});

const directionPwm = deviceKind({
  ...BRIDGE,
  config: {
    ...TUNING,
    direction: pinField,
    pwm: pinField,
    idle: optional(oneOf("coast"), "coast"),
  },
  needs: ({ name }) => [
    { key: "direction", job: "motor-direction", goesTo: `${name} motor's driver, DIR` },
    { key: "pwm", job: "motor", goesTo: `${name} motor's driver, PWM` },
  ],
  code(wheel, tools) {
    const [curve, { sign }] = [curveOf(wheel, tools), tuningOf(wheel.config)];
    const [direction, pwm] = [wheel.config.direction, wheel.config.pwm].map(tools.pin);
    return { drive: code.directionPwmMotor(direction, pwm, sign, curve, tools.hold) };
  },
  machineCode: ({ config }, tools) => ({
    wheel: directionPwmWheel(tools, config, tuningOf(config)),
  }),
});

const servo = deviceKind({
  ...MOTOR,
  config: { ...TUNING, pin: pinField },
  needs: ({ name }) => [
    { key: "pin", job: "motor", signal: "servo", goesTo: `${name} wheel's servo, signal` },
  ],
  code(wheel, tools) {
    const [side, { sign, minDuty, idle }] = [sideOf(wheel), tuningOf(wheel.config)];
    const { pin, trims, hold } = tools;
    return {
      drive: code.servoMotor(pin(wheel.config.pin), sign, minDuty, trims, side, idle, hold),
    };
  },
  machineCode: ({ config }, tools) => ({ wheel: servoWheel(tools, config.pin, tuningOf(config)) }),
  advice: () => ({ notes: [POWER] }),
});

const jolt = deviceKind({
  ...MOTOR,
  config: TWO_INPUTS,
  needs: ({ name }) => [
    { key: "in1", job: "motor", signal: "motor-driver", goesTo: `${name} motor, one lead` },
    { key: "in2", job: "motor", signal: "motor-driver", goesTo: `${name} motor, the other lead` },
  ],
  code: (wheel, tools) => ({
    ...twoInput.code(wheel, tools),
    // Jolt.js has one driver chip for H0 to H3, and one for H4 to H7.
    setUp: code.wakeJoltDriver(pinNumber(wheel.config.in1) >> 2),
  }),
  machineCode: (wheel, tools) => twoInput.machineCode!(wheel, tools),
});

export const PIN_DRIVERS = {
  "two-input": twoInput,
  "three-pin": threePin,
  "direction-pwm": directionPwm,
  servo,
  jolt,
};
