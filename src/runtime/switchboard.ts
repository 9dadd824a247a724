import { Limit, Slot } from "./abi.js";
import type { Board, Done } from "./board.js";
import { openFiles, storage, writesUnderWay } from "./files.js";
import { Event, FileName, Mark, RunMode, State } from "./protocol.js";

/**
 * The one place where the robot is started and stopped; docs/safety.md has the table in words.
 * It returns the state that follows, and with no event the state as it is. `done` hears of a
 * `Start` once its mark is in flash.
 */
export function handle(board: Board, event?: Event, mode?: RunMode, done?: Done): State {
  const machine = board.machine;
  // A fault is a stop, wherever it was raised.
  const from = machine.fault ? State.Stopped : board.state;
  // A row for each event and a column for each state. At a 0, nothing happens.
  // prettier-ignore
  const to = event && [
    //            Stopped        Countdown      Paused         Running        Testing
    /* Start  */ [State.Paused,  State.Paused,  State.Paused,  State.Paused,  State.Paused],
    /* Button */ [State.Paused,  State.Stopped, State.Stopped, State.Stopped, State.Stopped],
    /* TimeUp */ [0,             State.Paused,  0,             0,             0],
    /* Test   */ [State.Testing, State.Testing, State.Testing, State.Testing, State.Testing],
    /* Stop   */ [State.Stopped, State.Stopped, State.Stopped, State.Stopped, State.Stopped],
    /* Pause  */ [State.Stopped, State.Stopped, State.Paused,  State.Paused,  State.Stopped],
    /* Resume */ [State.Stopped, 0,             State.Running, 0,             0],
  ][event - 1][from - 1];
  if (!to || (to === State.Paused && !board.id)) return from;

  board.state = to;
  const isFreshStart = event <= Event.Test && to !== State.Stopped;
  if (isFreshStart) machine.fault = undefined;
  if (to === State.Running) {
    const seed = board.build().seed;
    // The first tick then takes the clock for newly set, and does not count the pause as lateness.
    board.pool[Slot.Clock] -= Limit.Age;
    machine.start(seed === undefined ? Date.now() * 1000 : seed, board.runMode! > RunMode.Driving);
  } else if (event !== Event.Resume) {
    machine.stop();
  }

  // After a fault the mark stays until somebody says stop, so that a reset does not hide it.
  if (to === State.Stopped && (event === Event.Stop || !machine.fault))
    storage.erase(FileName.Mark);
  if (board.keep && event !== Event.Resume) board.keep();
  if (isFreshStart && to === State.Paused) {
    board.runMode = mode || RunMode.Driving;
    openFiles(board).write(FileName.Mark, Mark.Running, function (error) {
      if (error) machine.fail(error);
      resume(board);
      if (done) done(error);
    });
  }
  return to;
}

/** Ends a pause, unless another write to flash is still to come. */
export function resume(board: Board): void {
  if (!writesUnderWay) handle(board, Event.Resume);
}

/** `handle`, for a device that starts and stops the robot. */
export function reporterTo(board: Board): (event: Event) => void {
  return handle.bind(0, board);
}
