import { Slot } from "./abi.js";
import type { Board, Done } from "./board.js";
import type { EspruinoUtilities, SetTimer, Storage } from "./espruino.js";
import { Space } from "./protocol.js";

declare const E: EspruinoUtilities;
declare const setTimeout: SetTimer;
declare function require(module: "Storage"): Storage;

/** Which write filled one of a pair of slots, and with what. A missing or torn one has no text. */
export type Stored = [sequence: number, text?: string];

/**
 * Whoever writes must have stopped the motors, and must keep them stopped until `done`.
 * @shorten
 */
export interface Files {
  /** What follows a leading checksum, if it is right. */
  unseal(sealed: string): string | false;
  /** Both slots of a name, newest first. */
  slots(name: string): Stored[];
  write(name: string, text: string, done: Done): void;
  /**
   * Writes over the older slot, so that a power cut leaves the newer one whole. With no `done` it
   * writes at once, or not at all if Storage would have to be compacted.
   */
  save(name: string, text: string, done?: Done): void;
}

export const storage = require("Storage");

export let writesUnderWay = 0;

export function openFiles(board: Board): Files {
  function put(name: string, text: string): void {
    for (let at = 0; at < text.length; at += Space.PerWrite) {
      storage.write(name, text.substr(at, Space.PerWrite), at, text.length);
    }
  }

  function afterSpace(text: string): string {
    return text.substr(text.indexOf(" ") + 1);
  }

  const files: Files = {
    unseal: function (sealed) {
      const text = afterSpace(sealed);
      return sealed.substr(0, sealed.length - text.length) === E.CRC32(text) + " " && text;
    },

    slots: function (name) {
      const slots = [0, 1].map(function (slot): Stored {
        const text = files.unseal(storage.read(name + slot) || "");
        return text ? [parseInt(text, 10), afterSpace(text)] : [0];
      });
      return slots[0][0] > slots[1][0] ? slots : slots.reverse();
    },

    write: function (name, text, done) {
      storage.erase(name);
      // Stored variables and the log never compact, so half of the spare room is kept ready for them.
      const reserve = board.keep || board.needsRoom ? storage.getStats().trashBytes : 0;
      // Compaction may move this very code, so it runs from a timer, with none of ours on the stack.
      if (storage.getFree() < text.length + Space.PerFile + reserve) setTimeout(storage.compact, 0);
      writesUnderWay++;
      setTimeout(function () {
        let failure: unknown;
        writesUnderWay--;
        try {
          put(name, text);
        } catch (error) {
          failure = error;
        }
        done(failure || (storage.read(name) !== text && "flash lost the data"));
      }, 0);
    },

    save: function (name, text, done) {
      const newest = files.slots(name)[0];
      const sequence = newest[0] + 1;
      if (newest[1] === text) return done && done();
      text = sequence + " " + text;
      text = E.CRC32(text) + " " + text;
      name += sequence % 2;
      if (done) return files.write(name, text, done);
      // A tree that is running leaves room for the write at its stop.
      if (storage.getFree() > (text.length + Space.PerFile) << board.pool[Slot.Mode])
        put(name, text);
    },
  };
  return files;
}
