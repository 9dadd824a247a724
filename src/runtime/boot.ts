import { Call, Slot } from "./abi.js";
import type { Board, Build } from "./board.js";
import type { Engine } from "./engines.js";
import type { ClearTimer, EspruinoProcess, EspruinoUtilities, SetTimer } from "./espruino.js";
import { openFiles, storage } from "./files.js";
import { openLink, send } from "./link.js";
import { createMachine, type Binder } from "./machine.js";
import { BoardFault, FileName, MessageId, Op, RunMode } from "./protocol.js";
import { serveRequest } from "./requests.js";
import type { IRobot, RobotExtension } from "./robot.js";
import { openSwitchboard } from "./switchboard.js";
import { openTrees } from "./trees.js";

declare const E: EspruinoUtilities;
declare const process: EspruinoProcess;
declare const global: { __FILE__?: string };
declare const setTimeout: SetTimer;
declare const setInterval: SetTimer;
declare const clearInterval: ClearTimer;

const enum Watchdog {
  /** Erasing a page of flash can take a second. */
  Seconds = 2,
}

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
  trims: number[],
  binders: Binder[],
  makeExtension: () => RobotExtension,
): Board {
  let extension: RobotExtension = {};
  let failure: unknown = storage.read(FileName.Running) && BoardFault.UncleanReset;
  storage.erase(FileName.Running);
  try {
    extension = makeExtension();
  } catch (error) {
    failure = error;
  }

  const refs = new Array<unknown>(build().pools[2]);
  const machine = createMachine(robot, extension, engine[0], refs, binders, E.kickWatchdog);
  const board: Board = { machine, pool: engine[0], load: engine[1], build, trims, id: 0 };
  openTrees(board, openFiles()).restore();
  if (failure) machine.fail(failure);
  else machine.stop();
  supervise(board, robot);
  return board;
}

/** Starts the timer and the link, and stops the robot on each way that Espruino can lose control. */
function supervise(board: Board, robot: IRobot): void {
  let timer = setInterval(board.machine.tick, board.build().tickMs);
  // From here only the tick kicks it, so it catches a lost timer as well as a hang.
  E.enableWatchdog(Watchdog.Seconds, false);

  openLink(function (op, data, done) {
    if (op !== Op.Run) return serveRequest(board, op, data, done);
    const run = new Function("pool", "machine", "robot", "send", data);
    done(
      0,
      run(board.pool, board.machine, robot, function (value: unknown) {
        send(MessageId.Event, JSON.stringify(value));
      }),
    );
  });

  process.on("uncaughtException", function (error) {
    // Noise on the console is no fault of the tree's.
    if (error && /at REPL/.test("" + error.stack)) send(MessageId.Garbled, "" + (error as string));
    else board.machine.fail(error);
  });

  E.on("errorFlag", function (flags) {
    E.getErrorFlags();
    if (flags.indexOf("CALLBACK") >= 0 || flags.indexOf("MEMORY") >= 0) {
      board.machine.fail(BoardFault.Interrupted + flags.join());
      try {
        clearInterval(timer);
      } catch {
        // Espruino has deleted the timer that it interrupted.
      }
      timer = setInterval(board.machine.tick, board.build().tickMs);
    }
  });

  E.on("kill", function () {
    board.machine.stop();
    // The watchdog outlives `reset()`, and would strike in the middle of a reflash.
    E.enableWatchdog(Watchdog.Seconds);
  });
}

/** What the button does. During a countdown it cancels the start. */
export function startOrStop(board: Board): void {
  if (board.pool[Slot.Mode] || board.next) openSwitchboard(board).stop();
  else if (board.id) openSwitchboard(board).start(RunMode.Driving);
}

export function startAfter(board: Board, ms: number): void {
  // `espalier flash` loads the firmware by name, which a power-up never does.
  if (board.id && !board.machine.fault && !global.__FILE__) {
    board.next = RunMode.Driving;
    setTimeout(function () {
      if (board.next) openSwitchboard(board).start(RunMode.Driving);
    }, ms);
  }
}

/** For a tree that runs once: its end is a clean stop. */
export function unmarkOnFinish(board: Board): void {
  const finish = board.machine.calls[Call.Finish];
  board.machine.calls[Call.Finish] = function () {
    finish();
    storage.erase(FileName.Running);
  };
}
