import type { EspruinoUtilities, SetTimer, Storage } from "./espruino.js";
import { Space } from "./protocol.js";

declare const E: EspruinoUtilities;
declare const setTimeout: SetTimer;
declare function require(module: "Storage"): Storage;

export type Done = (error?: unknown, value?: unknown) => void;

/** The content of one of a pair of slots, and which write made it. */
export interface Stored {
  sequence: number;
  text?: string;
}

const enum Chunk {
  /** Espruino copies what it writes to the stack. */
  Bytes = 256,
}

export const storage = require("Storage");

function afterSpace(text: string): string {
  return text.substr(text.indexOf(" ") + 1);
}

/** What follows a leading checksum, if it is right. */
export function unseal(sealed: string): string | undefined {
  const text = afterSpace(sealed);
  return sealed.substr(0, sealed.length - text.length) === E.CRC32(text) + " " ? text : undefined;
}

/** Both slots of a name, newest first. One that is missing or torn has no text. */
export function readSlots(name: string): Stored[] {
  const slots = [0, 1].map(function (slot): Stored {
    const text = unseal(storage.read(name + slot) || "");
    return text ? { sequence: parseInt(text, 10), text: afterSpace(text) } : { sequence: 0 };
  });
  return slots[0].sequence > slots[1].sequence ? slots : slots.reverse();
}

/** The caller must have stopped the motors, and must keep them stopped until `done`. */
export function writeFile(name: string, text: string, done: Done): void {
  storage.erase(name);
  // Compaction may move this very code, so it runs from a timer, with none of ours on the stack.
  if (storage.getFree() < text.length + Space.PerFile) setTimeout(storage.compact, 0);
  setTimeout(function () {
    let failure: unknown;
    try {
      for (let at = 0; at < text.length; at += Chunk.Bytes) {
        storage.write(name, text.substr(at, Chunk.Bytes), at, text.length);
      }
    } catch (error) {
      failure = error;
    }
    done(failure || (storage.read(name) !== text && "flash did not keep the data"));
  }, 0);
}

/** Writes over the older slot, so that a power cut leaves the newer one whole. */
export function writeSlot(name: string, text: string, done: Done): void {
  const newest = readSlots(name)[0];
  if (newest.text === text) {
    done();
  } else {
    const sequence = newest.sequence + 1;
    const record = sequence + " " + text;
    writeFile(name + (sequence % 2), E.CRC32(record) + " " + record, done);
  }
}
