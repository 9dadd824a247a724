import { Control, Slot } from "../abi.js";
import type { Board } from "../board.js";
import { lockInPlace } from "../engines.js";
import type { EspruinoUtilities, SetTimer } from "../espruino.js";
import { storage, writesUnderWay } from "../files.js";
import type { Fault } from "../machine.js";
import { BoardFault, State, type Event } from "../protocol.js";
import { Signal, type IRobot } from "../robot.js";
import { handle } from "../switchboard.js";
import { Box, BoxFile, BoxVersion, Cause } from "./layout.js";
import type { Door, NotedFault, RunFacts } from "./layout.js";
import { markOutdated, noteFault, saveRun, Wear } from "./saving.js";

declare const E: EspruinoUtilities;
declare const global: { $B: Door };
declare const setTimeout: SetTimer;
declare function clearTimeout(id: number): void;

const enum Wait {
  /** Wheels on a bus may need a tick or two to hear of a stop. */
  AfterStopMs = 50,
}

/** True while a device's press is being handled. A press in machine code shows in the controls. */
let isPressed: boolean;

/** `handle`, for a device that starts and stops the robot. */
export function pressReporter(board: Board): (event: Event) => void {
  return function (event) {
    isPressed = true;
    handle(board, event);
    isPressed = false;
  };
}

/** Memory for machine code to write, which therefore must not move. */
export function fixedMemory(board: Board, bytes: number): ArrayBuffer {
  const memory = E.toFlatString({ data: 0, count: bytes })!;
  const buffer = E.toArrayBuffer(memory);
  lockInPlace(memory);
  board.controls[Box.Memory] = E.getAddressOf(memory, true);
  return buffer;
}

/** Saves the ring when a run ends badly, and shows the host its door. `size` is in halfwords. */
export function openBox(
  board: Board,
  robot: IRobot,
  ring: ArrayBuffer,
  size: number,
  door: Door,
): void {
  const controls = board.controls;
  const show = robot.show;
  let image = 0;
  let wasRunning: number;
  let timer: number;
  /** What ended the run, if it is worth saving: a fault, or else true. */
  let ending: Fault | boolean | undefined;
  let isSaved: boolean;
  let fault = board.machine.fault;
  let faultImage = board.id;
  // After a fault, a power-up finds the mark of a start. That is not news.
  let isNoted = !fault || (fault.error === BoardFault.UncleanReset && storage.read(BoxFile.Fault));
  /** When the wear of the saves so far will have been made up for. */
  let restedAt = 0;

  // An nRF keeps an earlier program's watchdog, whose period may be shorter than a boot with a box.
  E.kickWatchdog();

  function noted(it: Fault): NotedFault {
    return [("" + (it.error as string)).substr(0, 200), it.node, faultImage];
  }

  function facts(): RunFacts {
    const head = controls[Box.Head];
    return [
      BoxVersion.Current,
      image,
      Math.max(controls[Box.Begun], head - size),
      head,
      controls[Box.Checkpoint],
      ending && ending !== true ? noted(ending) : 0,
    ];
  }

  function save(): void {
    const now = Date.now();
    // Faults have an allowance beyond that of presses, so that those never use it up.
    const waitMs = restedAt - now - (ending === true ? 1 : 2) * Wear.AllowanceMs;
    timer = 0;
    // Whatever ends any other state calls `robot.show`.
    if (handle(board) !== State.Stopped) return;
    if (writesUnderWay) return void (timer = setTimeout(save, Wait.AfterStopMs));
    try {
      if (!isNoted) noteFault(noted(fault!));
      if (ending && !isSaved) {
        if (waitMs > 0) timer = setTimeout(save, waitMs);
        else restedAt = Math.max(restedAt, now) + saveRun(ring, size, facts());
      }
    } catch {
      // A robot that cannot keep its log must still be able to run.
    }
    isNoted = true;
    isSaved = !timer;
  }

  // The runtime calls this after every start, stop, fault and load, and never while the wheels
  // have yet to stop. So it needs no hook of its own, which would cost a robot with no box.
  robot.show = function (signal) {
    const isRunning = board.pool[Slot.Mode];
    const latest = board.machine.fault;
    if (show) show(signal);
    if (isRunning && wasRunning) return;
    controls[Box.Due] = 0;
    controls[Box.Cause] = Cause.Break;
    controls[Box.Fault] = latest ? latest.node + 2 : 0;
    // What throws again and again must not put the save off for ever.
    if (timer && latest && latest === fault) return;
    if (timer) clearTimeout(timer);
    if (latest && latest !== fault) {
      fault = latest;
      faultImage = board.id;
      isNoted = false;
    }
    if (isRunning) {
      image = board.id;
      controls[Box.Begun] = controls[Box.Head];
      isSaved = ending = false;
      isNoted = true;
      markOutdated();
    } else if (wasRunning) ending = latest || isPressed || controls[Control.Press] > 0;
    timer = !isNoted || (ending && !isSaved) ? setTimeout(save, Wait.AfterStopMs) : 0;
    wasRunning = isRunning;
  };

  door.facts = facts;
  global.$B = door;
  board.needsRoom = true;
  robot.show(fault ? Signal.Fault : Signal.Stopped);
}
