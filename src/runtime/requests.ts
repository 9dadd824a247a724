import { Control, Slot } from "./abi.js";
import type { Board, Done } from "./board.js";
import type { EspruinoProcess, SetTimer } from "./espruino.js";
import { openFiles, storage } from "./files.js";
import { Event, FileName, Op, Refusal, type Info, type StatusReport } from "./protocol.js";
import { handle, resume } from "./switchboard.js";
import { openTrees } from "./trees.js";

declare const process: EspruinoProcess;
declare const setTimeout: SetTimer;

/** Does what the host asks. It may call `done` later, once a flash write is over. */
export function serveRequest(board: Board, op: Op, data: string, done: Done): void {
  const build = board.build();
  const fault = board.machine.fault;
  if (op === Op.Status) {
    return done(0, [
      board.pool[Slot.Mode] && board.runMode!,
      board.id,
      !board.unsaved,
      fault ? [("" + (fault.error as string)).substr(0, 200), fault.node] : 0,
      [].slice.call(board.pool, 0, build.reportedWords),
      handle(board),
      board.controls[Control.Drivers],
      board.controls[Control.Lapses],
    ] satisfies StatusReport);
  }

  if (op === Op.Stop || (op === Op.Start && !+data)) return done(0, void handle(board, Event.Stop));
  if (op === Op.Start) {
    return board.id ? void handle(board, Event.Start, +data, done) : done(Refusal.NoTree);
  }

  const files = openFiles(board);
  if (op === Op.Info) {
    const memory = process.memory();
    const space = storage.getStats();
    // A save frees the older slot.
    const spare = (files.slots(FileName.Tree)[1][1] || "").length;
    return done(0, [
      build.id,
      build.pools,
      memory.free * memory.blocksize,
      space.freeBytes + space.trashBytes + spare,
      build.parts,
    ] satisfies Info);
  }
  if (op === Op.ReadSettings) {
    return done(0, [
      files.slots(FileName.Settings)[0][1],
      board.id && board.tunable,
      files.slots(FileName.Stored)[0][1],
    ]);
  }

  const trees = openTrees(board, files);
  if (op === Op.WriteSettings || op === Op.WriteStored) {
    handle(board, Event.Pause);
    return files.save(
      op === Op.WriteStored ? FileName.Stored : FileName.Settings,
      data,
      function (error) {
        trees.tune();
        resume(board);
        done(error);
      },
    );
  }

  // From a tree that is only in RAM, the way back is to the newest slot.
  if (op === Op.Rollback) data = files.slots(FileName.Tree)[+!board.unsaved][1]!;
  if (!data) return done(Refusal.NoTree);
  const swap = trees.check(data);
  handle(board, Event.Pause);
  // A new tree clears an old fault, but not one that stopping for it has just raised.
  if (fault) board.machine.fault = undefined;
  function finish(error?: unknown): void {
    board.unsaved = op === Op.Try;
    if (error) {
      handle(board, Event.Stop);
      trees.restore();
    }
    resume(board);
    done(error, board.id);
  }
  // Running out of stack unwinds past every `catch`, so what follows is left to a timer.
  let failure: unknown = Refusal.Interrupted;
  setTimeout(function () {
    if (failure || op === Op.Try) return finish(failure);
    // A start that was under way may have resumed it meanwhile.
    handle(board, Event.Pause);
    files.save(FileName.Tree, data, finish);
  }, 0);
  // Loading comes first, so that a tree whose setup throws or hangs is never there at boot.
  try {
    swap();
    failure = 0;
  } catch (error) {
    failure = error || "failed";
  }
}
