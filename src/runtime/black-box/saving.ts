import type { EspruinoUtilities } from "../espruino.js";
import { storage } from "../files.js";
import { Space } from "../protocol.js";
import { bytesAt } from "./door.js";
import { BoxFile, Trailer, type NotedFault, type RunFacts } from "./layout.js";

/** None of these writes compacts Storage, as they come just when people switch a robot off. */

declare const E: EspruinoUtilities;

export const enum Wear {
  /** In the long run, saves cause no more than one compaction in this time. */
  CompactionMs = 120000,
  /** How far ahead of that they may get. */
  AllowanceMs = 10 * CompactionMs,
}

const enum Room {
  /** A save leaves this for the settings, stored variables, a fault and the mark of a start. */
  SpareBytes = 1024,
  /** In halfwords. Less would hold no run. */
  Least = 128,
  /** In halfwords. */
  Chunk = Space.PerWrite / 2,
}

export function noteFault(fault: NotedFault): void {
  const text = JSON.stringify(fault);
  if (storage.getFree() > text.length + Space.PerFile) storage.write(BoxFile.Fault, text);
}

/** Saves as much of the run's end as there is room for, and returns the wear as a time. */
export function saveRun(ring: ArrayBuffer, size: number, facts: RunFacts): number {
  const stats = storage.getStats();
  const spare = stats.freeBytes + stats.trashBytes;
  // No more than half, so that the next has room while this one is still there.
  const room =
    Math.min(stats.freeBytes, spare / 2) - Room.SpareBytes - JSON.stringify(facts).length;
  if (room < 2 * Room.Least) return 0;
  const head = facts[3];
  const from = (facts[2] = Math.max(facts[2], head - (room >> 1)));
  let text = "\n" + JSON.stringify(facts);
  while ((2 * (head - from) + text.length) % 4) text += " ";
  const end = 2 * (head - from) + text.length;
  const total = end + Trailer.SealBytes + Trailer.StampBytes;

  storage.erase(BoxFile.Run);
  for (let at = from, bytes; at < head; at += bytes.length / 2) {
    bytes = bytesAt(ring, size, at, Math.min(head - at, Room.Chunk));
    storage.write(BoxFile.Run, bytes, 2 * (at - from), total);
  }
  storage.write(BoxFile.Run, text, end - text.length, total);
  storage.write(BoxFile.Run, E.CRC32(storage.read(BoxFile.Run)!) + " ", end, total);
  // A start compacts once half of the spare room is used.
  return (2 * Wear.CompactionMs * total) / spare;
}

/** For a start: the fault is forgotten, and the saved run is no longer the last. */
export function markOutdated(): void {
  try {
    const saved = storage.read(BoxFile.Run) || "";
    const stamp = saved.length - Trailer.StampBytes;
    storage.erase(BoxFile.Fault);
    if (saved.charCodeAt(stamp) === 0xff) storage.write(BoxFile.Run, "past", stamp);
  } catch {
    // A power cut has left the file half written, which the host will see.
  }
}
