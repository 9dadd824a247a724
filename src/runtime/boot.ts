import { Slot } from "./abi.js";
import type { Engine } from "./engines.js";
import type { ClearTimer, EspruinoProcess, EspruinoUtilities, SetTimer } from "./espruino.js";
import { storage } from "./files.js";
import { openLink, send } from "./link.js";
import { createMachine, type Binder, type Machine } from "./machine.js";
import { BoardFault, FileName, MessageId, RunMode } from "./protocol.js";
import { serveRequests } from "./requests.js";
import type { IRobot, RobotExtension } from "./robot.js";
import { createSwitchboard, type Switchboard } from "./switchboard.js";
import { createTrees, type Build } from "./trees.js";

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

/** Starts the tick timer, and stops the robot on each way that Espruino has of losing control. */
function supervise(machine: Machine, tickMs: number): void {
  let timer = setInterval(machine.tick, tickMs);
  // From here only the tick kicks it, so it catches a lost timer as well as a hang.
  E.enableWatchdog(Watchdog.Seconds, false);

  process.on("uncaughtException", function (error) {
    // Noise on the console is no fault of the tree's.
    if (error && /at REPL/.test("" + error.stack)) send(MessageId.Garbled, error);
    else machine.fail(error);
  });

  E.on("errorFlag", function (flags) {
    E.getErrorFlags();
    if (flags.indexOf("CALLBACK") >= 0 || flags.indexOf("MEMORY") >= 0) {
      machine.fail(BoardFault.Interrupted + " " + flags.join());
      try {
        clearInterval(timer);
      } catch {
        // Espruino has deleted the timer that it interrupted.
      }
      timer = setInterval(machine.tick, tickMs);
    }
  });

  E.on("kill", function () {
    machine.stop();
    // The watchdog outlives `reset()`, and would strike in the middle of a reflash.
    E.enableWatchdog(Watchdog.Seconds);
  });
}

/** Brings up the runtime with the newest stored tree, stopped. */
export function boot(
  robot: IRobot,
  engine: Engine,
  build: Build,
  trims: number[],
  binders: Binder[],
  makeExtension: () => RobotExtension,
  startAfterMs?: number,
): () => void {
  const pool = engine.pool;
  let extension: RobotExtension | undefined;
  let failure: unknown = storage.read(FileName.Running) && BoardFault.UncleanReset;
  storage.erase(FileName.Running);
  try {
    extension = makeExtension();
  } catch (error) {
    failure = error;
  }

  const refs = new Array<unknown>(build.pools[2]);
  const machine = createMachine(robot, extension || {}, pool, refs, binders, E.kickWatchdog);
  const trees = createTrees(machine, engine, build, trims);
  const switchboard: Switchboard = createSwitchboard(machine, pool, build.seed);
  openLink(serveRequests(machine, pool, robot, switchboard, trees, build));
  trees.applySettings();
  trees.restore();
  if (failure) machine.fail(failure);
  else machine.stop();
  supervise(machine, build.tickMs);

  // `espalier flash` loads the firmware by name, which a power-up never does.
  if (startAfterMs !== undefined && trees.id && !machine.fault && !global.__FILE__) {
    switchboard.pending = RunMode.Driving;
    setTimeout(function () {
      if (switchboard.pending) switchboard.start(RunMode.Driving);
    }, startAfterMs);
  }

  return function toggle() {
    if (pool[Slot.Mode] || switchboard.pending) switchboard.stop();
    else if (trees.id) switchboard.start(RunMode.Driving);
  };
}
