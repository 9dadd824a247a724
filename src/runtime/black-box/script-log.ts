import { Call, Control, Mode, Slot } from "../abi.js";
import type { Board } from "../board.js";
import type { SetTimer } from "../espruino.js";
import type { Step } from "../machine.js";
import type { IRobot } from "../robot.js";
import { Box, Cause, Packing, Ring, Track } from "./layout.js";

/** Writes the ring where JavaScript ticks, as robot/machine-code/log.ts does elsewhere. */

declare const setTimeout: SetTimer;

let pool: Int32Array;
/** Each track's last value. */
let last: Int32Array;
let write: (track: number, value: number) => void;

export function plainMemory(bytes: number): ArrayBuffer {
  return new ArrayBuffer(bytes);
}

export function logChange(slot: number): unknown {
  return pool[slot] === last[slot] || write(slot, pool[slot]);
}

export function logAnswer(slot: number, ageSlot: number): unknown {
  return pool[ageSlot] || write(slot, pool[slot]);
}

/** The three functions log the readings, what a leaf may have written, and the robot's commands. */
export function logInScript(
  board: Board,
  robot: IRobot,
  memory: ArrayBuffer,
  size: number,
  logReadings: () => void,
  logPorts: () => void,
  logCommands: () => void,
): void {
  const controls = board.controls;
  const calls = board.machine.calls;
  const ring = new Uint16Array(memory, 0, size);
  const load = board.load;
  let step: Step;
  let words: number;
  let measuredFor: number;
  let isOn: unknown;
  pool = board.pool;
  last = new Int32Array(memory, 2 * size);

  write = function (track, value) {
    let change = (value - last[track] + Packing.Bias) | 0;
    last[track] = value;
    if ((change >>> Packing.ChangeBits) | (track >> Packing.TrackBits)) {
      ring[controls[Box.Head]++ % size] = Packing.Long | track;
      ring[controls[Box.Head]++ % size] = change;
      change >>= 16;
    } else change |= track << Packing.ChangeBits;
    ring[controls[Box.Head]++ % size] = change;
  };

  function copy(from: Int32Array, halves: number): void {
    for (let done = 0, count; done < halves; done += count) {
      const at = controls[Box.Head] % size;
      count = Math.min(halves - done, size - at);
      ring.set(new Uint16Array(from.buffer, from.byteOffset + 2 * done, count), at);
      controls[Box.Head] += count;
    }
  }

  function checkpoint(): void {
    const head = controls[Box.Head]++;
    ring[head % size] = Packing.Checkpoint;
    // In the order of `Track`.
    last.set([
      controls[Box.Cause],
      head - controls[Box.Checkpoint],
      controls[Control.WheelsStill] | 0,
      controls[Box.Fault],
    ]);
    copy(last, 2 * last.length);
    copy(pool, 2 * words);
    controls[Box.Checkpoint] = head;
    controls[Box.Due] = controls[Box.Head] + size / Ring.Parts;
    controls[Box.Cause] = Cause.Routine;
    // A stop changes them with no call.
    logCommands();
  }

  function measure(): void {
    controls[Box.Took] = (100 * ((robot.now() - pool[Slot.Clock]) % 0x100000000)) | 0;
  }

  function watch(): void {
    controls[Box.Watched]--;
    isOn = pool[Slot.Mode] !== Mode.Halting;
    if (measuredFor !== controls[Box.Wanted]) setTimeout(measure, 0);
    measuredFor = controls[Box.Wanted];
  }

  function loggedStep(clock: unknown): number | undefined {
    if (controls[Box.Watched]) watch();
    else isOn = pool[Slot.Mode] === Mode.Running;
    if (isOn) {
      if (controls[Box.Head] >= controls[Box.Due]) checkpoint();
      write(Track.Clock, (clock as number) | 0);
      logReadings();
    }
    return step(clock);
  }

  function loggedLeaf(call: () => unknown, number: number): unknown {
    const result = call();
    if (isOn) {
      logPorts();
      const answer = ((result as number) + 1) | 0;
      if (answer !== last[Track.Answer]) write(Track.Answer, answer);
      write(Track.Call, number);
    }
    return result;
  }

  function loggedCommand(call: () => unknown): void {
    call();
    if (isOn) logCommands();
  }

  /** Puts the log round the tree that has just been loaded. */
  function surround(): void {
    words = controls[Control.Step];
    isOn = false;
    if (words && words * Ring.LeastPerWord <= size) {
      step = board.machine.swapStep(loggedStep);
      calls.forEach(function (call, number) {
        if (number >= Call.FirstLeaf) calls[number] = loggedLeaf.bind(0, call, number);
      });
    }
  }

  [Call.Drive, Call.Output, Call.Finish].forEach(function (number) {
    calls[number] = loggedCommand.bind(0, calls[number]);
  });
  board.load = function (machine, manifest, code) {
    load(machine, manifest, code);
    surround();
  };
  surround();
}
