import type { AnalogWrite, DigitalWrite, Pin } from "../espruino.js";
import type { IRobot, Signal } from "../robot.js";

declare const analogWrite: AnalogWrite;
declare const digitalWrite: DigitalWrite;

/** Takes a speed from -100 to 100. */
export type Motor = (speed: number) => void;

/**
 * Holds a PWM pin at 0 or 1. It is `digitalWrite`, since zero duty leaves some pins high, but
 * `analogWrite` where pins share their PWM. That must be told any frequency but the usual.
 */
export type Hold = (pin: Pin, level: number, options?: { freq: number }) => void;

export const SERVO_PULSES = { freq: 50 };

/** Sets one output channel. */
export type Setter = (value: number) => void;

/** What sensors write to, once the runtime has booted. */
export let readings: Int32Array;

/** The `IRobot` of a board, which as yet can only stop. */
export function createPinRobot(stop: IRobot["stop"]): IRobot {
  return {
    // Native, so reading the clock runs no JavaScript.
    now: Date.now,
    attach: function (attached) {
      readings = attached;
    },
    stop: stop,
  } as IRobot;
}

export function addWheels(robot: IRobot, left: Motor, right: Motor): void {
  robot.drive = function (leftSpeed, rightSpeed) {
    left(leftSpeed);
    right(rightSpeed);
  };
}

export function addSense(robot: IRobot, sense: () => void): void {
  robot.sense = sense;
}

export function addShow(robot: IRobot, show: (signal: Signal) => void): void {
  robot.show = show;
}

export function addOutputs(robot: IRobot, outputs: Setter[], safeValues: number[]): void {
  const stopWheels = robot.stop.bind(robot);
  robot.output = function (index, value) {
    outputs[index](value);
  };
  robot.stop = function () {
    let failure: unknown;
    stopWheels();
    // One that fails must not keep the others from their safe values.
    for (let i = 0; i < outputs.length; i++) {
      try {
        outputs[i](safeValues[i]);
      } catch (error) {
        failure = error;
      }
    }
    if (failure) throw failure;
  };
}

export function preset(readings: Int32Array, place: number, value: number): void {
  readings[place] = value;
}

export function driveLow(pins: Pin[]): IRobot["stop"] {
  return digitalWrite.bind(0, pins, 0);
}

/** `driveLow` for a chip on which taking one pin off PWM would take others with it. */
export function driveLowOnPwm(plain: Pin[], pwm: Pin[], servos: Pin[]): IRobot["stop"] {
  return function () {
    let i;
    for (i = 0; i < pwm.length; i++) analogWrite(pwm[i], 0);
    for (i = 0; i < servos.length; i++) analogWrite(servos[i], 0, SERVO_PULSES);
    digitalWrite(plain, 0);
  };
}
