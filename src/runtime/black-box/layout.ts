import { Control } from "../abi.js";

/** What the log's two writers and the host agree on; docs/protocol.md spells it out. */

export const enum BoxVersion {
  Current = 1,
}

/** The words that follow the `Control`s. A position counts the halfwords written before it. */
export const enum Box {
  /** The ring's address, if machine code writes it. */
  Memory = Control.Count,
  /** The position of the next halfword. */
  Head,
  /** The position at which the latest run began. */
  Begun,
  /** The position of the latest checkpoint. */
  Checkpoint,
  /** The next tick to find the head this far begins with a checkpoint. */
  Due,
  /** That checkpoint's `Cause`. */
  Cause,
  /** 0, or with a fault 2 more than its node's number. */
  Fault,
  /** For how many more ticks a monitor is taken to be watching. */
  Watched,
  /** How long the last watched tick took, in hundredths of a millisecond. */
  Took,
  /** The position that the host has asked for, and how many more ticks the answer takes. */
  Wanted,
  Owed,
  End,
}

/** Why there is a checkpoint. Any other cause is a slot that the host has set. */
export const enum Cause {
  /** A start, a stop or a fault, or ticks that were not logged. */
  Break = -1,
  Routine,
}

/** What an entry gives a new value of. From `Slot.Left` on, a track is that slot of the pool. */
export const enum Track {
  /** The first four have no entries, and tell of a checkpoint. */
  Cause,
  /** How far back the checkpoint before it is. */
  Link,
  WheelsStill,
  /** As `Box.Fault`. */
  Fault,
  /** A tick begins. */
  Clock,
  /** What a leaf returned, plus 1. */
  Answer,
  /** A leaf's call is over. */
  Call,
}

/** An entry is a track and its change: one halfword if both are small, and otherwise three. */
export const enum Packing {
  /** No entry. Every track's value follows, and then the pool, each word as two halfwords. */
  Checkpoint = 0,
  ChangeBits = 9,
  TrackBits = 6,
  /** Added to every change. */
  Bias = 256,
  /** With the track, the first of three. */
  Long = 0x8000,
}

export const enum Ring {
  /** About this many checkpoints are in it. */
  Parts = 6,
  /** A tree is logged only if the ring has this many halfwords for each word of its pool. */
  LeastPerWord = 5,
  /** In halfwords. With its framing, a piece fits the smallest board's 128 bytes of output. */
  Piece = 30,
  /** A stopped robot's ticks are logged for this long after a monitor's request. */
  WatchMs = 5000,
  /** Asked for as a position, it brings a checkpoint. */
  Afresh = -1,
}

/** The bits that say how the host asks for a piece. */
export const enum Asking {
  AsMonitor = 1,
  /** The answer is made and printed at the ends of ticks, when there is most time to spare. */
  AfterTick = 2,
}

export const enum BoxFile {
  /** A `NotedFault` as JSON, until the next start. */
  Fault = "espalier.fault",
  /** Halfwords, a line break, `RunFacts` as JSON, and the two parts of the `Trailer`. */
  Run = "espalier.log",
}

export const enum Trailer {
  /** The checksum of the whole file, as it was before any of its trailer was written. */
  SealBytes = 12,
  /** Left unwritten until the next start. */
  StampBytes = 4,
}

export type NotedFault = [message: string, node: number, image: number];

export type RunFacts = [
  version: number,
  /** The tree that ran, or 0 if none has. */
  image: number,
  /** The positions between which the ring has the run, and that of its latest checkpoint. */
  from: number,
  head: number,
  checkpoint: number,
  /** The fault that ended it. */
  fault: NotedFault | 0,
];

/** With no halfwords to give, it has the id of the board's tree in their place. */
export type Piece = [position: number, toHead: number, took: number, base64: string | number];

/** Through this the host reads a ring: the global `$B` for the box's, and `$L` for a lent one. */
export interface Door {
  (position: number, asking: number): void;
  /** The text of the answer to the latest call. */
  piece(): string;
  controls: Record<number, number>;
  /** Only the box's has them. */
  facts?(): RunFacts;
}
