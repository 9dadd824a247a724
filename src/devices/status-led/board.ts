import type { ClearTimer, DigitalWrite, Pin, SetTimer } from "../../runtime/espruino.js";
import { Signal } from "../../runtime/robot.js";

declare const digitalWrite: DigitalWrite;
declare const setInterval: SetTimer;
declare const clearInterval: ClearTimer;

/** The status LED's patterns: one bit for each eighth of a second, lowest first. */
export const enum Blink {
  StepMs = 125,
  Steps = 8,
  Stopped = 0b00000001,
  DeadSensor = 0b00001111,
  Fault = 0b01010101,
}

/** Running is a steady light, so that no second timer taxes the ticks that matter. */
export function statusLed(pin: Pin): (signal: Signal) => void {
  let timer = 0;
  let pattern = 0;
  let step = 0;
  return function (signal) {
    pattern = [Blink.Stopped, 0, Blink.DeadSensor, Blink.Fault][signal];
    if (signal === Signal.Running) {
      if (timer) clearInterval(timer);
      timer = 0;
      digitalWrite(pin, 1);
    } else if (!timer) {
      timer = setInterval(function () {
        digitalWrite(pin, (pattern >> step) & 1);
        step = (step + 1) % Blink.Steps;
      }, Blink.StepMs);
    }
  };
}
