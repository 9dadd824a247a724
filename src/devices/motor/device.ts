import { flag, oneOf, optional, whole, type Checked } from "../../base/schema.js";
import { pinNumber } from "../../chips/chip.js";
import { ownModule } from "../code.js";
import { deviceKind, pinField, type BoardTools, type Fitted } from "../device.js";
import type * as BoardSide from "./board.js";

const code = ownModule<typeof BoardSide>("devices/motor/board");

const TUNING = {
  /** Swaps forward and reverse. */
  invert: optional(flag, false),
  /** Percent added to this wheel's speed, or taken off if negative. On a servo it moves the centre. */
  trim: optional(whole(-50, 50, "percent"), 0),
  /** The least duty, in percent, that turns the wheel. Speed 1 gives this much. */
  minDuty: optional(whole(0, 99, "percent"), 0),
  /** What speed 0 does. */
  idle: optional(oneOf("coast", "brake"), "coast"),
};
const TWO_INPUTS = { ...TUNING, in1: pinField, in2: pinField };

/** The tuning as the board's code takes it. A wheel's name is its side. */
function tuningOf({ name, config }: Fitted<Checked<typeof TUNING>>, { trims }: BoardTools) {
  const side = name === "left" ? 0 : 1;
  const minDuty = Math.max(1, config.minDuty);
  const curve = code.dutyCurve(minDuty, trims, side);
  return {
    side,
    minDuty,
    curve,
    idle: Number(config.idle === "brake"),
    sign: config.invert ? -1 : 1,
  };
}

function inputsOf({ in1, in2, invert }: Checked<typeof TWO_INPUTS>, { pin }: BoardTools) {
  return invert ? ([pin(in2), pin(in1)] as const) : ([pin(in1), pin(in2)] as const);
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
    const { curve, idle } = tuningOf(wheel, tools);
    return { drive: code.twoInputMotor(...inputsOf(wheel.config, tools), curve, idle, tools.hold) };
  },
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
    const { curve, idle } = tuningOf(wheel, tools);
    const pwm = tools.pin(wheel.config.pwm);
    return {
      drive: code.threePinMotor(...inputsOf(wheel.config, tools), pwm, curve, idle, tools.hold),
    };
  },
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
    const { curve, sign } = tuningOf(wheel, tools);
    const [direction, pwm] = [wheel.config.direction, wheel.config.pwm].map(tools.pin);
    return { drive: code.directionPwmMotor(direction, pwm, sign, curve, tools.hold) };
  },
});

const servo = deviceKind({
  ...MOTOR,
  config: { ...TUNING, pin: pinField },
  needs: ({ name }) => [
    { key: "pin", job: "motor", signal: "servo", goesTo: `${name} wheel's servo, signal` },
  ],
  code(wheel, tools) {
    const { sign, minDuty, side, idle } = tuningOf(wheel, tools);
    const { pin, trims, hold } = tools;
    return {
      drive: code.servoMotor(pin(wheel.config.pin), sign, minDuty, trims, side, idle, hold),
    };
  },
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
});

export const MOTOR_DRIVERS = {
  "two-input": twoInput,
  "three-pin": threePin,
  "direction-pwm": directionPwm,
  servo,
  jolt,
};
