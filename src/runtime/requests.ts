import { Slot } from "./abi.js";
import type { Board, Done } from "./board.js";
import type { EspruinoProcess } from "./espruino.js";
import { openFiles, storage } from "./files.js";
import { FileName, Op, Refusal, type Info, type StatusReport } from "./protocol.js";
import { openSwitchboard } from "./switchboard.js";
import { openTrees } from "./trees.js";

declare const process: EspruinoProcess;

/** Does what the host asks. It may call `done` later, once a flash write is over. */
export function serveRequest(board: Board, op: Op, data: string, done: Done): void {
  const build = board.build();
  if (op === Op.Status) {
    const fault = board.machine.fault;
    return done(0, [
      board.pool[Slot.Mode] && board.mode!,
      board.id,
      !board.unsaved,
      fault ? [("" + (fault.error as string)).substr(0, 200), fault.node] : 0,
      [].slice.call(board.pool, 0, build.reportedWords),
    ] satisfies StatusReport);
  }

  const switchboard = openSwitchboard(board);
  if (op === Op.Stop) return done(switchboard.stop());
  if (op === Op.Start) return board.id ? switchboard.start(+data, done) : done(Refusal.NoTree);

  const files = openFiles();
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
    return done(0, [files.slots(FileName.Settings)[0][1], board.id && board.tunable]);
  }

  const trees = openTrees(board, files);
  let resume: Done;
  if (op === Op.WriteSettings) {
    resume = switchboard.pause(done);
    return files.save(FileName.Settings, data, function (error) {
      trees.tune();
      resume(error);
    });
  }

  // From a tree that is only in RAM, the way back is to the newest slot.
  if (op === Op.Rollback) data = files.slots(FileName.Tree)[+!board.unsaved][1]!;
  if (!data) return done(Refusal.NoTree);
  const swap = trees.check(data);
  resume = switchboard.pause(done);
  function finish(error?: unknown): void {
    board.unsaved = op === Op.Try;
    if (error) {
      switchboard.stop();
      trees.restore();
    }
    resume(error, board.id);
  }
  // Loading comes first, so that a tree whose setup throws or hangs is never there at boot.
  try {
    swap();
    if (op === Op.Try) finish();
    else files.save(FileName.Tree, data, finish);
  } catch (error) {
    finish(error || "failed");
  }
}
