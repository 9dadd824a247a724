import type { Read, Write } from "../../runtime/pins/i2c.js";
import type { Motor } from "../../runtime/pins/pin-robot.js";

/** A wheel's register takes two bytes: 1 for backward, and then a duty. */
export const enum Register {
  Left = 0,
  Right = 2,
  /** The length of the chip's version, which is all that DFRobot's own code ever reads. */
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

/** Says each command again, as the chip may have missed it, and only then takes it to be there. */
export function refresher(
  chip: MotorChip,
  read: Read,
  readings: Int32Array,
  place: number,
): () => void {
  return function () {
    chip.send(Register.Left);
    chip.send(Register.Right);
    if (read(Register.VersionLength, 1) >>> 0 < 255) {
      readings[place] = 1;
      readings[place + 1] = 0;
    }
  };
}
