import { Slot } from "./abi.js";
import type { Board } from "./board.js";
import type { ClearTimer, EspruinoProcess, EspruinoUtilities, SetTimer } from "./espruino.js";
import { storage } from "./files.js";
import { closeLink, openLink, send } from "./link.js";
import { BoardFault, Event, FileName, Mark, MessageId, Op, Watchdog } from "./protocol.js";
import { serveRequest } from "./requests.js";
import type { IRobot } from "./robot.js";
import { handle } from "./switchboard.js";

declare const E: EspruinoUtilities;
declare const process: EspruinoProcess;
declare const setInterval: SetTimer;
declare const clearInterval: ClearTimer;
declare const clearWatch: ClearTimer;
declare function load(): void;

/**
 * Starts the timer and the link, and stops the robot on each way that Espruino can lose control.
 * A `tick` in machine code takes the place of the machine's.
 */
export function supervise(board: Board, robot: IRobot, tick?: () => void): void {
  const machine = board.machine;
  let timer = startTicking(board, tick);
  // From here only the tick kicks it, so it catches a lost timer as well as a hang.
  E.enableWatchdog(Watchdog.Seconds, false);

  openLink(function (op, data, done) {
    if (op !== Op.Run) return serveRequest(board, op, data, done);
    const run = new Function("pool", "machine", "robot", "send", "handle", data);
    function sendEvent(value: unknown): void {
      send(MessageId.Event, JSON.stringify(value));
    }
    done(0, run(board.pool, machine, robot, sendEvent, handle.bind(0, board)));
  });

  process.on("uncaughtException", function (error) {
    if (error && wasTyped("" + error.stack)) send(MessageId.Garbled, "" + (error as string));
    else {
      machine.fail(error);
      // A sensor that throws on every tick must not keep resetting a robot that has stopped.
      E.kickWatchdog();
    }
  });

  E.on("errorFlag", function (flags) {
    if (flags.indexOf("MEMORY") >= 0) {
      const node = board.unsaved ? 0 : board.pool[Slot.Node];
      // What these held is the memory to stop with. Only a restart gets back what has leaked.
      clearInterval();
      clearWatch();
      closeLink();
      load();
      machine.fail(BoardFault.OutOfMemory);
      storage.write(FileName.Mark, Mark.OutOfMemory + node);
    } else if (flags.indexOf("CALLBACK") >= 0) {
      machine.fail(BoardFault.Interrupted + flags.join());
      try {
        clearInterval(timer);
      } catch {
        // Espruino has deleted the timer that it interrupted.
      }
      timer = startTicking(board, tick);
    }
    E.getErrorFlags();
  });

  E.on("kill", function () {
    if (!machine.fault) handle(board, Event.Stop);
    // The watchdog outlives `reset()`, and would strike in the middle of a reflash.
    E.enableWatchdog(Watchdog.Seconds);
  });
}

function startTicking(board: Board, tick?: () => void): number {
  // When memory runs out Espruino deletes this timer, and can say so only if that frees enough.
  const withBallast = tick && tick.bind([0, 0, 0, 0, 0, 0]);
  return setInterval(withBallast || board.machine.tick, board.build().tickMs);
}

/**
 * Whether an error came from a line at the console, which is no fault of the robot's. Only the
 * trace's outermost frame tells, and an error with no trace counts against the robot.
 */
function wasTyped(trace: string): boolean {
  // Up to 2v26 a trace starts " at line", and marks all that was not typed.
  // Not `indexOf`, which in 2v29 finds a text of which only the beginning ends the string.
  return trace[1] === "a" ? !/from system\n/.test(trace) : /\n +at REPL/.test("\n" + trace);
}
