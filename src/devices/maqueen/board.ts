import type { Read, Write } from "../../runtime/pins/i2c.js";
import type { Motor } from "../../runtime/pins/pin-robot.js";

/** A wheel's register takes two bytes: 1 for backward, and then a duty. */
export const enum Register {
  Left = 0,
  Right = 2,
  /** The length of the chip's version, which DFRobot's own code reads too. */
  VersionLength = 50,
}

export const enum Command {
  Backward = 256,
  FullDuty = 255,
}

/** @shorten */
export interface MotorChip {
  /** By register, what each wheel should be doing. */
  commands: number[];
  send(register: number): void;
}

export function openChip(write: Write): MotorChip {
  const commands = [0, 0, 0];
  return {
    commands,
    send: function (register) {
      write(register, 2, commands[register]);
    },
  };
}

export function wheel(
  chip: MotorChip,
  register: number,
  sign: number,
  curve: (speed: number) => number,
): Motor {
  return function (speed) {
    const duty = speed && Math.round(Math.min(1, curve(Math.abs(speed))) * Command.FullDuty);
    chip.commands[register] = speed * sign < 0 ? Command.Backward + duty : duty;
    chip.send(register);
  };
}

/** No tick may follow to mend a write that was missed, so each is made twice. */
export function stopper(chip: MotorChip): () => void {
  return function () {
    chip.commands.fill(0);
    for (let i = 0; i < 4; i++) chip.send(i & 1 ? Register.Right : Register.Left);
  };
}

/** Says the commands again, one a tick, as the chip may have missed them. Then asks if it is there. */
export function refresher(
  chip: MotorChip,
  read: Read,
  readings: Int32Array,
  place: number,
): () => void {
  let register = Register.Right;
  return function () {
    register = register ? Register.Left : Register.Right;
    chip.send(register);
    if (register && read(Register.VersionLength, 1) >>> 0 < 255) {
      readings[place] = 1;
      readings[place + 1] = 0;
    }
  };
}
