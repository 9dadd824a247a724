import { Slot } from "./abi.js";
import type { Board, Done } from "./board.js";
import { openFiles, storage } from "./files.js";
import { FileName, RunMode } from "./protocol.js";

/** Starting and stopping, with the mark in flash that tells a clean stop from a reset. */
export interface Switchboard {
  start(mode: RunMode, done?: Done): void;
  stop(): void;
  /** Stops the robot for a swap or a flash write. The result takes up where it left off. */
  pause(done?: Done): Done;
}

export function openSwitchboard(board: Board): Switchboard {
  const machine = board.machine;
  const switchboard: Switchboard = {
    start: function (mode, done) {
      const resume = switchboard.pause(done);
      board.next = mode;
      openFiles().write(FileName.Running, "1", function (error) {
        machine.fault = undefined;
        if (error) machine.fail(error);
        resume(error);
      });
    },

    stop: function () {
      board.next = RunMode.Stopped;
      machine.stop();
      storage.erase(FileName.Running);
    },

    pause: function (done) {
      const wasRunning = board.pool[Slot.Mode];
      machine.stop();
      board.next = wasRunning && !machine.fault ? board.mode : RunMode.Stopped;
      return function (error, value) {
        if (board.next && !machine.fault) {
          const seed = board.build().seed;
          board.mode = board.next;
          machine.start(
            seed === undefined ? Date.now() * 1000 : seed,
            board.next > RunMode.Driving,
          );
        }
        board.next = RunMode.Stopped;
        if (done) done(error, value);
      };
    },
  };
  return switchboard;
}
