import type { Read, Write } from "../../runtime/pins/i2c.js";

declare function atob(base64: string): string;

/** A step of the set-up is three bytes: one of these, a register, and a value. */
export const enum Op {
  Write,
  SetBits,
  ClearBits,
  /** Goes no further until the register holds the value. */
  AwaitValue,
  /** The same, for any of the value's bits. */
  AwaitBits,
  /** The value says under which `Kept`. */
  Keep,
  WriteKept,
  /** Switches off those of eight reference cells that are not wanted. The value is the first's number. */
  PickCells,
}

export const enum Kept {
  StopVariable,
  /** How many reference cells to use, and in the top bit whether they must have apertures. */
  Cells,
}

export const enum Register {
  InterruptClear = 0x0b,
  /** The range's status follows it. */
  InterruptStatus = 0x13,
  RangeMm = 0x1e,
}

/** The chip's verdict on a measurement. With any other, its range stands. */
export const enum Verdict {
  /** They count from 1. */
  LastHardwareFault = 3,
  /** The rest mean that it saw nothing. */
  TooDim = 4,
  BadPhase = 6,
  UnevenPhase = 9,
}

export const enum Limit {
  /** The whole set-up at once would hold up a tick for a tenth of a second. */
  StepsATick = 2,
  /** A chip that gets no further for so long may have lost power, and is set up again. */
  QuietMs = 400,
  FirstApertureCell = 12,
  /** From here up, as unsigned, two bytes are no answer. */
  Answer = 0xffff,
  /** In the two bytes of status. */
  NewSample = 0x700,
}

/** Gives a function that takes the step at a place in the script, and says whether that is done. */
function stepper(read: Read, write: Write, script: string): (at: number) => boolean {
  const kept = [0, 0];
  return function (at) {
    const op: Op = script.charCodeAt(at);
    const register = script.charCodeAt(at + 1);
    let value = script.charCodeAt(at + 2);
    if (op === Op.WriteKept) value = kept[value];
    else if (op !== Op.Write) {
      let held = read(register, 1);
      if (held < 0) return false;
      if (op === Op.AwaitValue) return held === value;
      if (op === Op.AwaitBits) return (held & value) > 0;
      if (op === Op.Keep) return (kept[value] = held) >= 0;
      if (op === Op.PickCells) {
        for (let bit = 1; bit < 256; bit *= 2, value++) {
          const cells = kept[Kept.Cells];
          if (!(cells & 127) || (cells > 127 && value < Limit.FirstApertureCell)) held &= ~bit;
          else if (held & bit) kept[Kept.Cells]--;
        }
        value = held;
      } else value = op === Op.SetBits ? held | value : held & ~value;
    }
    return write(register, 1, value) >= 0;
  };
}

/** Makes the `sense` that sets a VL53L0X up, a little on each tick, and then collects its ranges. */
export function laser(
  read: Read,
  write: Write,
  base64: string,
  filter: (mm: number) => number,
  readings: Int32Array,
  place: number,
): () => void {
  const end = (base64.length * 3) / 4;
  const step = stepper(read, write, atob(base64));
  base64 = "";
  let at = 0;
  let heardAt = 0;
  return function () {
    const time = Date.now();
    if (at < end) {
      for (let i = 0; i < Limit.StepsATick && at < end && step(at); i++) {
        at += 3;
        heardAt = time;
      }
    } else {
      const status = read(Register.InterruptStatus, 2);
      if (status >>> 0 < Limit.Answer && status & Limit.NewSample) {
        const verdict: Verdict = (status >> 3) & 15;
        const mm = read(Register.RangeMm, 2);
        write(Register.InterruptClear, 1, 1);
        if (mm >>> 0 < Limit.Answer && (!verdict || verdict > Verdict.LastHardwareFault)) {
          const isClear =
            verdict === Verdict.TooDim ||
            verdict === Verdict.BadPhase ||
            verdict === Verdict.UnevenPhase;
          readings[place] = filter(isClear ? Infinity : mm);
          readings[place + 1] = 0;
          heardAt = time;
        }
      }
    }
    if (Math.abs(time - heardAt) > Limit.QuietMs) at = 0;
  };
}
