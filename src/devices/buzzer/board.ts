import type { AnalogWrite, Pin } from "../../runtime/espruino.js";
import type { Hold, Setter } from "../../runtime/pins/pin-robot.js";

declare const analogWrite: AnalogWrite;

const enum Hz {
  /** Some chips' timers cannot go much slower. */
  Lowest = 20,
  /**
   * Where pins share their PWM, one joins whichever unit has its first frequency. The buzzer starts
   * silent, at one that nothing else has, and so gets a unit to itself.
   */
  Silent = 440,
}

export function buzzer(pin: Pin, hold: Hold): Setter {
  return function (hz) {
    if (hz) analogWrite(pin, 0.5, { freq: Math.max(hz, Hz.Lowest) });
    else hold(pin, 0, { freq: Hz.Silent });
  };
}
