import { FULL_DUTY } from "../../chips/registers/registers.js";
import { abs, binary, block, constant, load, select, shift, store } from "../../ir/build.js";
import type { Operand } from "../../ir/build.js";
import type { Expr } from "../../ir/types.js";
import { dutyOf, type MachineTools, type Wheel } from "../machine-code.js";

/* The same drivers as in board.ts. */

export interface Tuning {
  readonly minDuty: number;
  /** 1 to brake. */
  readonly idle: number;
  readonly sign: number;
}

const LOW = constant(0);
/** Speed times the trim's percentage. */
const FULL_EFFORT = 100 * 100;
const FRACTION_BITS = 10;

/** Speed 1 gives `minDuty` percent and speed 100 gives full duty, before the trim. */
export function dutyCurve(speed: Expr, trim: Operand, minDuty: number): Expr {
  const slope = Math.round(((100 - minDuty) / 990_000) * FULL_DUTY * 2 ** FRACTION_BITS);
  const effort = binary(abs(speed), "*", binary(trim, "+", 100));
  const shortfall = binary(binary(FULL_EFFORT, "-", effort), "max", 0);
  return binary(FULL_DUTY, "-", shift(binary(shortfall, "*", slope), ">>>", FRACTION_BITS));
}

function dutyOrIdle(speed: Expr, trim: Expr, { minDuty, idle }: Tuning): Expr {
  return select(speed, dutyCurve(speed, trim, minDuty), idle * FULL_DUTY);
}

export function twoInputWheel(tools: MachineTools, inputs: string[], tuning: Tuning): Wheel {
  const [forward, backward] = inputs.map((pin) => tools.pwm(pin));
  const duty = tools.word();
  return {
    drive: (speed, trim) =>
      block(
        store(duty, dutyOrIdle(speed, trim, tuning)),
        forward(select(binary(speed, "<", 0), 0, load(duty))),
        backward(select(binary(speed, ">", 0), 0, load(duty))),
      ),
    stop: block(forward(LOW), backward(LOW)),
  };
}

export function threePinWheel(
  tools: MachineTools,
  inputs: string[],
  pwm: string,
  tuning: Tuning,
): Wheel {
  const [forward, backward] = inputs.map((pin) => tools.output(pin, 0));
  const enable = tools.pwm(pwm);
  return {
    drive: (speed, trim) =>
      block(
        forward(binary(speed, tuning.idle ? ">=" : ">", 0)),
        backward(binary(speed, tuning.idle ? "<=" : "<", 0)),
        enable(dutyOrIdle(speed, trim, tuning)),
      ),
    stop: block(enable(LOW), forward(LOW), backward(LOW)),
  };
}

export function directionPwmWheel(
  tools: MachineTools,
  pins: { direction: string; pwm: string },
  tuning: Tuning,
): Wheel {
  const reverse = tools.output(pins.direction, 0);
  const power = tools.pwm(pins.pwm);
  return {
    drive: (speed, trim) =>
      block(
        reverse(binary(speed, tuning.sign > 0 ? "<" : ">", 0)),
        power(dutyOrIdle(speed, trim, tuning)),
      ),
    stop: block(power(LOW), reverse(LOW)),
  };
}

/** In `FULL_DUTY` to half a millisecond, the pulse is 3 at rest, and the period is 40. */
export function servoWheel(tools: MachineTools, pin: string, tuning: Tuning): Wheel {
  const pulse = tools.pwm(pin, "servo");
  return {
    drive(speed, trim) {
      const amount = dutyCurve(speed, 0, tuning.minDuty);
      const moving = binary(amount, "*", select(binary(speed, "<", 0), -1, 1));
      const centre = binary(trim, "*", Math.round(FULL_DUTY / 100));
      const throttle = binary(select(speed, moving, 0), "+", centre);
      const width = binary(3 * FULL_DUTY, tuning.sign > 0 ? "+" : "-", throttle);
      const duty = dutyOf(shift(width, ">>>", 4), (40 * FULL_DUTY) / 2 ** 4);
      return pulse(tuning.idle ? duty : select(speed, duty, 0));
    },
    stop: pulse(LOW),
  };
}
