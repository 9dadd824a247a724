import type { AnalogWrite, DigitalWrite, Pin } from "../../runtime/espruino.js";
import { SERVO_PULSES, type Hold, type Setter } from "../../runtime/pins/pin-robot.js";

declare const analogWrite: AnalogWrite;
declare const digitalWrite: DigitalWrite;

/** `invert` is 1 for a load that is on when the pin is low. */
export function digitalOutput(pin: Pin, invert: number): Setter {
  return function (value) {
    digitalWrite(pin, value ^ invert);
  };
}

export function pwmOutput(pin: Pin, hold: Hold): Setter {
  return function (percent) {
    if (percent) analogWrite(pin, percent / 100);
    else hold(pin, 0);
  };
}

/** 0 to 180 degrees are pulses of 0.6 to 2.4 ms, at 50 Hz. */
export function servoOutput(pin: Pin): Setter {
  return function (degrees) {
    analogWrite(pin, (60 + degrees) / 2000, SERVO_PULSES);
  };
}
