import { Slot } from "./abi.js";
import type { EspruinoProcess, EspruinoUtilities } from "./espruino.js";
import { readSlots, storage, writeSlot, type Done } from "./files.js";
import { send } from "./link.js";
import type { Machine } from "./machine.js";
import {
  FileName,
  MessageId,
  Op,
  Refusal,
  Version,
  type Info,
  type StatusReport,
} from "./protocol.js";
import type { IRobot } from "./robot.js";
import type { Switchboard } from "./switchboard.js";
import type { Build, Trees } from "./trees.js";

declare const E: EspruinoUtilities;
declare const process: EspruinoProcess;

/** What the board does for each request. One function, because each costs variables. */
export function serveRequests(
  machine: Machine,
  pool: Int32Array,
  robot: IRobot,
  switchboard: Switchboard,
  trees: Trees,
  build: Build,
): (op: Op, data: string, done: Done) => void {
  let saved = true;

  function install(image: string, save: boolean, done: Done): void {
    const swap = trees.check(image);
    const resume = switchboard.pause(done);
    function finish(error?: unknown): void {
      saved = save || !!error;
      if (error) {
        switchboard.stop();
        trees.restore();
      }
      resume(error, trees.id);
    }
    // Loading comes first, so that a tree whose setup throws or hangs is never there at boot.
    try {
      swap();
      if (save) writeSlot(FileName.Tree, image, finish);
      else finish();
    } catch (error) {
      finish(error || "failed");
    }
  }

  return function (op, data, done) {
    if (op === Op.Status) {
      const fault = machine.fault;
      done(0, [
        pool[Slot.Mode] && switchboard.mode,
        trees.id,
        saved,
        fault ? ("" + (fault.error as string)).substr(0, 120) || "?" : "",
        fault ? fault.node : -1,
        [].slice.call(pool, 0, build.reportedWords),
      ] satisfies StatusReport);
    } else if (op === Op.Run) {
      const run = new Function("pool", "machine", "robot", "send", data) as (
        ...hook: unknown[]
      ) => unknown;
      done(0, run(pool, machine, robot, send.bind(undefined, MessageId.Event, 0)));
    } else if (op === Op.Stop) {
      switchboard.stop();
      done();
    } else if (op === Op.Start) {
      if (!trees.id) throw Error(Refusal.NoTree);
      switchboard.start(+data, done);
    } else if (op === Op.Try || op === Op.Save) {
      install(data, op === Op.Save, done);
    } else if (op === Op.Rollback) {
      // From a tree that is only in RAM, the way back is to the newest slot.
      const image = readSlots(FileName.Tree)[+saved].text;
      if (!image) throw Error(Refusal.NoTree);
      install(image, true, done);
    } else if (op === Op.Info) {
      const memory = process.memory(false);
      const space = storage.getStats();
      const spare = (readSlots(FileName.Tree)[1].text || "").length;
      done(0, [
        Version.Protocol,
        build.id,
        E.CRC32(build.parts()),
        build.pools,
        memory.free * memory.blocksize,
        // A save frees the older slot.
        space.freeBytes + space.trashBytes + spare,
      ] satisfies Info);
    } else if (op === Op.Describe) {
      done(0, build.parts().split(";")[+data]);
    } else if (op === Op.ReadSettings) {
      done(0, [readSlots(FileName.Settings)[0].text, trees.header && trees.header[3]]);
    } else if (op === Op.WriteSettings) {
      const resume = switchboard.pause(done);
      writeSlot(FileName.Settings, data, function (error) {
        trees.applySettings();
        resume(error);
      });
    } else {
      throw Error(Refusal.Format);
    }
  };
}
