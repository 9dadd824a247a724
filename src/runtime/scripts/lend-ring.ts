import { Control, Slot } from "../abi.js";
import { openDoor } from "../black-box/door.js";
import { Box, Cause, Ring, type Door } from "../black-box/layout.js";
import { logAnswer, logChange, logInScript } from "../black-box/script-log.js";
import type { Board } from "../board.js";
import type { ClearTimer, SetTimer } from "../espruino.js";
import type { Calls, Machine, Step } from "../machine.js";
import type { IRobot } from "../robot.js";

/** The black box's own log and door, in RAM. They come in two scripts, to need less memory at once. */

interface LentDoor extends Door {
  board: Board;
  ring: ArrayBuffer;
  giveBack(): void;
}

declare const global: { $L?: LentDoor };
declare const setInterval: SetTimer;
declare const clearInterval: ClearTimer;

/** Ends any loan, so that its memory is free for the next. */
export function takeRingBack(): void {
  if (global.$L) global.$L.giveBack();
}

/** Sets a ring of `size` halfwords aside, until nobody watches or another tree is loaded. */
export function lendRing(
  pool: Int32Array,
  machine: Machine,
  robot: IRobot,
  image: number,
  tickMs: number,
  size: number,
  memoryBytes: number,
): void {
  const controls: number[] = [];
  const calls: Calls = [];
  const show = robot.show;
  const start = machine.start;
  const load = machine.load;
  let wasRunning: number;
  let step: Step | undefined;

  function giveBack(): void {
    clearInterval(timer);
    if (step) machine.swapStep(step);
    calls.forEach((call, number) => (machine.calls[number] = call));
    robot.show = show;
    machine.start = start;
    machine.load = load;
    delete global.$L;
  }

  function noteBreak(): void {
    if (!(pool[Slot.Mode] && wasRunning)) {
      controls[Box.Due] = 0;
      controls[Box.Cause] = Cause.Break;
      controls[Box.Fault] = machine.fault ? machine.fault.node + 2 : 0;
    }
    wasRunning = pool[Slot.Mode];
  }

  // The firmware's own is out of reach, so this has as much of one as the log uses.
  const board = {
    id: image,
    pool,
    controls,
    build: () => ({ tickMs }),
    machine: { calls: machine.calls, swapStep: (next: Step) => (step = machine.swapStep(next)) },
  } as unknown as Board;
  const ring = new ArrayBuffer(memoryBytes);
  const door = (global.$L = openDoor(board, ring, size) as LentDoor);
  door.board = board;
  door.ring = ring;
  door.giveBack = giveBack;
  machine.calls.forEach((call, number) => (calls[number] = call));
  noteBreak();

  robot.show = function (signal) {
    if (show) show(signal);
    noteBreak();
  };
  machine.start = function (seed, still) {
    controls[Control.WheelsStill] = +!!still;
    start(seed, still);
  };
  machine.load = function (manifest, treeStep, resume) {
    giveBack();
    load(manifest, treeStep, resume);
  };
  // Each request clears this word, as no answer from a lent ring is ever put off.
  const timer = setInterval(function () {
    if (controls[Box.Owed]) giveBack();
    controls[Box.Owed] = 1;
  }, Ring.WatchMs);
}

/** Begins to log a tree of so many `words`. A sensor's `ageSlot` is 0 if it cannot go stale. */
export function logIntoLoan(
  door: LentDoor | undefined,
  robot: IRobot,
  wheelsStill: boolean,
  words: number,
  size: number,
  sensors: readonly (readonly [slot: number, ageSlot: number])[],
  ports: readonly number[],
  commands: readonly number[],
): void {
  if (!door) return;
  const controls = door.controls;
  controls[Control.Step] = words;
  // A start since the ring was lent has noted this already, and is later than the host's word.
  if (controls[Control.WheelsStill] === undefined) controls[Control.WheelsStill] = +wheelsStill;
  logInScript(
    door.board,
    robot,
    door.ring,
    size,
    () => sensors.forEach((it) => (it[1] ? logAnswer(it[0], it[1]) : logChange(it[0]))),
    () => ports.forEach(logChange),
    () => commands.forEach(logChange),
  );
}
