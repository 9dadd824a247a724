import { Call, Slot } from "./abi.js";
import { storage, writeFile, type Done } from "./files.js";
import type { Machine } from "./machine.js";
import { FileName, RunMode } from "./protocol.js";

/** Starting and stopping, with the mark in flash that tells a clean stop from a reset. */
export interface Switchboard {
  /** How the tree runs, or last ran. */
  mode: RunMode;
  /** How it is about to run: after a flash write, a swap or a countdown. Any stop cancels it. */
  pending: RunMode;
  start(mode: RunMode, done?: Done): void;
  stop(): void;
  /** Stops the robot for a swap or a flash write. The result takes up where it left off. */
  pause(done?: Done): Done;
}

export function createSwitchboard(machine: Machine, pool: Int32Array, seed?: number): Switchboard {
  const switchboard: Switchboard = {
    mode: RunMode.Stopped,
    pending: RunMode.Stopped,

    start: function (mode, done) {
      const resume = switchboard.pause(done);
      switchboard.pending = mode;
      writeFile(FileName.Running, "1", function (error) {
        if (error) machine.fail(error);
        else machine.fault = undefined;
        resume(error);
      });
    },

    stop: function () {
      switchboard.pending = RunMode.Stopped;
      machine.stop();
      storage.erase(FileName.Running);
    },

    pause: function (done) {
      const wasRunning = pool[Slot.Mode];
      machine.stop();
      switchboard.pending = wasRunning && !machine.fault ? switchboard.mode : RunMode.Stopped;
      return function (error, value) {
        if (switchboard.pending && !machine.fault) {
          switchboard.mode = switchboard.pending;
          machine.start(
            seed === undefined ? Date.now() * 1000 : seed,
            switchboard.mode === RunMode.WheelsStill,
          );
        }
        switchboard.pending = RunMode.Stopped;
        if (done) done(error, value);
      };
    },
  };

  const finish = machine.calls[Call.Finish];
  machine.calls[Call.Finish] = function () {
    finish();
    storage.erase(FileName.Running);
  };
  return switchboard;
}
