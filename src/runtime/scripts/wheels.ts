import type { SetTimer } from "../espruino.js";
import { State } from "../protocol.js";
import type { IRobot } from "../robot.js";

declare const setTimeout: SetTimer;

/** Turns the wheels of a robot under test. The board ends the turn, in case the cable comes out. */
export function turnWheels(
  state: () => State,
  robot: IRobot,
  left: number,
  right: number,
  ms: number,
): void {
  if (state() !== State.Testing) return;
  setTimeout(function () {
    if (state() === State.Testing) robot.stop();
  }, ms);
  robot.drive(left, right);
}

/** The same for an output. */
export function showOutput(
  state: () => State,
  robot: IRobot,
  index: number,
  value: number,
  ms: number,
): void {
  if (state() !== State.Testing) return;
  setTimeout(function () {
    if (state() === State.Testing) robot.stop();
  }, ms);
  robot.output!(index, value);
}
