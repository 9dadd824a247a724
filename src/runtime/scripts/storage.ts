import type { EspruinoUtilities, Storage } from "../espruino.js";

declare const E: EspruinoUtilities;
declare const global: { $W?: WritePart };
declare function require(module: "Storage"): Storage;

export type WritePart = (offset: number, base64: string) => void;

/** The bytes of Storage that would be free without these files. */
export function roomWithout(names: readonly string[]): number {
  const storage = require("Storage");
  const stats = storage.getStats();
  return names.reduce(function (room, name) {
    return room + (storage.read(name) || "").length;
  }, stats.freeBytes + stats.trashBytes);
}

export function makeRoom(bytes: number): void {
  if (require("Storage").getFree() < bytes) require("Storage").compact();
}

export function eraseFiles(names: readonly string[]): void {
  for (let i = 0; i < names.length; i++) require("Storage").erase(names[i]);
}

/** Moves these files behind all that is stored so far. */
export function rewriteFiles(names: readonly string[]): void {
  const storage = require("Storage");
  for (let i = 0; i < names.length; i++) {
    // What `read` gives is a view of flash, which the erasing would take away.
    const copy = btoa(storage.read(names[i]) || "");
    if (copy) {
      storage.erase(names[i]);
      storage.write(names[i], atob(copy));
    }
  }
}

/** Whether there is no such file, or one with just this content. */
export function isFreeFor(name: string, content: string): boolean {
  return (require("Storage").read(name) || content) === content;
}

/** Leaves `$W` to take the file's parts. One whose reply was lost comes again, perhaps smaller. */
export function openFile(name: string, size: number): void {
  let written = 0;
  global.$W = function (offset, part) {
    part = atob(part).substr(written - offset);
    if (part) require("Storage").write(name, part, written, size);
    written += part.length;
  };
}

/** Returns the checksum of what the flash has kept. */
export function closeFile(name: string): number {
  delete global.$W;
  return E.CRC32(require("Storage").read(name) || "");
}

/** What has yet to be written of a file reads as 255. */
export function isWrittenToItsEnd(name: string): boolean {
  const file = require("Storage").read(name);
  return !!file && file.charCodeAt(file.length - 1) < 255;
}
