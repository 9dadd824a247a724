import type { AnalogWrite, DigitalWrite, Pin } from "../../runtime/espruino.js";
import type { Controls } from "../../runtime/machine.js";
import { SERVO_PULSES, type Hold, type Motor } from "../../runtime/pins/pin-robot.js";

declare const analogWrite: AnalogWrite;
declare const digitalWrite: DigitalWrite;
declare const Jolt: { setDriverMode(driver: number, mode: string): void };

/** How a speed becomes a duty: `floor + speed * slope * (100 + trims[side])`. */
export type Curve = (speed: number) => number;

/** Speed 1 gives `minDuty` percent and speed 100 gives full duty, before the trim. */
export function dutyCurve(minDuty: number, trims: Controls, side: number): Curve {
  const slope = (100 - minDuty) / 990000;
  const floor = minDuty / 100 - 100 * slope;
  return function (speed) {
    return floor + speed * slope * (100 + trims[side]);
  };
}

/** DRV8833, L9110 and Jolt.js. `idle` is 1 to brake. */
export function twoInputMotor(in1: Pin, in2: Pin, curve: Curve, idle: number, hold: Hold): Motor {
  return function (speed) {
    if (speed > 0) {
      hold(in2, 0);
      analogWrite(in1, curve(speed));
    } else if (speed) {
      hold(in1, 0);
      analogWrite(in2, curve(-speed));
    } else {
      hold(in1, idle);
      hold(in2, idle);
    }
  };
}

/** L298N, L293D and TB6612. All three brake with every pin high, and coast with every pin low. */
export function threePinMotor(
  in1: Pin,
  in2: Pin,
  pwm: Pin,
  curve: Curve,
  idle: number,
  hold: Hold,
): Motor {
  return function (speed) {
    digitalWrite(in1, speed ? +(speed > 0) : idle);
    digitalWrite(in2, speed ? +(speed < 0) : idle);
    if (speed) analogWrite(pwm, curve(Math.abs(speed)));
    else hold(pwm, idle);
  };
}

/** The direction pin is low for forward, unless `sign` is -1. */
export function directionPwmMotor(
  direction: Pin,
  pwm: Pin,
  sign: number,
  curve: Curve,
  hold: Hold,
): Motor {
  return function (speed) {
    digitalWrite(direction, +(speed * sign < 0));
    if (speed) analogWrite(pwm, curve(Math.abs(speed)));
    else hold(pwm, 0);
  };
}

/** A continuous servo: 1 to 2 ms at 50 Hz. Its trim moves the centre, towards forward. */
export function servoMotor(
  pin: Pin,
  sign: number,
  minDuty: number,
  trims: Controls,
  side: number,
  idle: number,
  hold: Hold,
): Motor {
  const curve = dutyCurve(minDuty, [0], 0);
  return function (speed) {
    const throttle = speed && (speed < 0 ? -curve(-speed) : curve(speed));
    if (speed || idle)
      analogWrite(pin, (3 + sign * (throttle + trims[side] / 100)) / 40, SERVO_PULSES);
    else hold(pin, 0, SERVO_PULSES);
  };
}

export function wakeJoltDriver(driver: number): void {
  Jolt.setDriverMode(driver, "motor");
}
