import { Call, Slot } from "./abi.js";
import type { Board, Build } from "./board.js";
import type { Engine } from "./engines.js";
import type { EspruinoUtilities, SetTimer } from "./espruino.js";
import { openFiles, storage } from "./files.js";
import type { Leaf } from "./leaf.js";
import { createMachine, type Binder, type Controls } from "./machine.js";
import { BoardFault, Event, FileName, Mark, State, Watchdog } from "./protocol.js";
import type { IRobot, RobotExtension } from "./robot.js";
import { handle } from "./switchboard.js";
import { openTrees } from "./trees.js";

declare const E: EspruinoUtilities;
declare const global: { onInit?: () => void };
declare const setTimeout: SetTimer;

/** Runs before any of the project's code. A hang then resets the board; a throw leaves it at rest. */
export function makeSafe(robot: IRobot): void {
  robot.stop();
  E.enableWatchdog(Watchdog.Seconds);
}

/** Brings up the runtime with the newest stored tree, stopped. It leaves no closure behind. */
export function boot(
  robot: IRobot,
  engine: Engine,
  build: () => Build,
  controls: Controls,
  binders: Binder[],
  makeExtension: () => RobotExtension,
): Board {
  const mark = storage.read(FileName.Mark) || "";
  const node = +mark.substr(1);
  let failure: unknown =
    mark && (mark[0] === Mark.OutOfMemory ? BoardFault.OutOfMemory : BoardFault.UncleanReset);
  let extension: RobotExtension = {};
  storage.erase(FileName.Mark);
  try {
    extension = makeExtension();
  } catch (error) {
    failure = error;
  }

  const refs = new Array<unknown>(build().pools[2]);
  const machine = createMachine(
    robot,
    extension,
    engine[0],
    refs,
    binders,
    E.kickWatchdog,
    controls,
  );
  const board: Board = {
    machine,
    pool: engine[0],
    load: engine[1],
    build,
    controls,
    id: 0,
    state: State.Stopped,
  };
  openTrees(board, openFiles(board)).restore();
  board.pool[Slot.Node] = node;
  if (failure) machine.fail(failure);
  else machine.stop();
  return board;
}

/** Espruino has told earlier boot code of `init` by now, and it must not hear of it twice. */
export function forgetInit(): void {
  E.removeAllListeners("init");
  delete global.onInit;
}

/** The firmware starts from a timer, so the project's code has missed Espruino's own `init`. */
export function announceInit(): void {
  E.emit("init");
  if (global.onInit) setTimeout(global.onInit, 0);
}

/** Counts down to a start, but only from a power-up. */
export function startAfter(board: Board, ms: number, wasResetByWatchdog: unknown): void {
  if (board.id && !wasResetByWatchdog && !storage.read(FileName.Restarted)) {
    board.state = State.Countdown;
    setTimeout(function () {
      handle(board, Event.TimeUp);
    }, ms);
  }
  storage.erase(FileName.Restarted);
  // Bound, so that none of our code is on the stack should the write compact Storage.
  E.on("kill", storage.write.bind(storage, FileName.Restarted, "1"));
}

/** For a tree that runs once: its end is a clean stop. */
export function stopOnFinish(board: Board): void {
  const finish = board.machine.calls[Call.Finish];
  board.machine.calls[Call.Finish] = function () {
    finish();
    handle(board, Event.Stop);
  };
}

export function bindLeaf(glue: (leaf: Leaf) => void, leaf: Leaf): Binder {
  return glue.bind(0, leaf);
}
