import type { AnalogWrite, DigitalWrite, Pin } from "../../runtime/espruino.js";
import { SERVO_PULSES, type Hold } from "../../runtime/pins/pin-robot.js";
import type { IRobot } from "../../runtime/robot.js";

declare const analogWrite: AnalogWrite;
declare const digitalWrite: DigitalWrite;

export type Output = (value: number) => void;

/** `invert` is 1 for a load that is on when the pin is low. */
export function digitalOutput(pin: Pin, invert: number): Output {
  return function (value) {
    digitalWrite(pin, value ^ invert);
  };
}

export function pwmOutput(pin: Pin, hold: Hold): Output {
  return function (percent) {
    if (percent) analogWrite(pin, percent / 100);
    else hold(pin, 0);
  };
}

/** 0 to 180 degrees are pulses of 0.6 to 2.4 ms, at 50 Hz. */
export function servoOutput(pin: Pin): Output {
  return function (degrees) {
    analogWrite(pin, (60 + degrees) / 2000, SERVO_PULSES);
  };
}

export function addOutputs(robot: IRobot, outputs: Output[], safeValues: number[]): void {
  const stopWheels = robot.stop.bind(robot);
  robot.output = function (index, value) {
    outputs[index](value);
  };
  robot.stop = function () {
    stopWheels();
    for (let i = 0; i < outputs.length; i++) outputs[i](safeValues[i]);
  };
}
