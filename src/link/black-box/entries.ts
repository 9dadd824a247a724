import { Packing, Track } from "../../runtime/black-box/layout.js";

/** The ring's halfwords, and the entries that they make. */

export interface Entry {
  readonly track: number;
  readonly change: number;
  /** In halfwords. */
  readonly length: number;
}

/** The first words of a checkpoint. */
export interface CheckpointHead {
  readonly cause: number;
  readonly link: number;
  readonly wheelsStill: boolean;
  /** As `Box.Fault`. */
  readonly fault: number;
}

export function halvesOf(bytes: string): number[] {
  return Array.from(
    { length: bytes.length >> 1 },
    (_, i) => bytes.charCodeAt(2 * i) | (bytes.charCodeAt(2 * i + 1) << 8),
  );
}

export function wordAt(halves: readonly number[], at: number): number {
  return halves[at] | (halves[at + 1] << 16);
}

/** Nothing, if the halfwords end before it does. */
export function entryAt(halves: readonly number[], at: number): Entry | undefined {
  const first = halves[at];
  const length = first & Packing.Long ? 3 : 1;
  if (at + length > halves.length) return undefined;
  const [track, biased] =
    length === 1
      ? [first >> Packing.ChangeBits, first % 2 ** Packing.ChangeBits]
      : [first - Packing.Long, wordAt(halves, at + 1)];
  return { track, change: (biased - Packing.Bias) | 0, length };
}

export class DamagedLog extends Error {}

/** Where a checkpoint's word of this number begins. The tracks come first, and then the pool. */
export function inCheckpoint(word: number): number {
  return 1 + 2 * word;
}

/** Nothing, if the halfwords end before it does. */
export function checkpointAt(halves: readonly number[], at: number): CheckpointHead | undefined {
  if (at + inCheckpoint(Track.Clock) > halves.length) return undefined;
  if (halves[at] !== Number(Packing.Checkpoint)) throw new DamagedLog();
  const word = (track: Track): number => wordAt(halves, at + inCheckpoint(track));
  return {
    cause: word(Track.Cause),
    link: word(Track.Link),
    wheelsStill: word(Track.WheelsStill) !== 0,
    fault: word(Track.Fault),
  };
}
