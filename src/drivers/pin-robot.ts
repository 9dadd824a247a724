import type { DigitalWrite, Pin } from "../runtime/espruino.js";
import type { IRobot } from "../runtime/robot.js";
import type { Motor } from "./motors.js";

declare const digitalWrite: DigitalWrite;

/** The `IRobot` of a board. */
export function createPinRobot(
  left: Motor,
  right: Motor,
  motorPins: Pin[],
  attach: IRobot["attach"],
): IRobot {
  return {
    // Native, so reading the clock runs no JavaScript.
    now: Date.now,
    attach: attach,
    drive: function (leftSpeed, rightSpeed) {
      left(leftSpeed);
      right(rightSpeed);
    },
    stop: function () {
      digitalWrite(motorPins, 0);
    },
  };
}
