import type { Drivers, Manifest } from "./abi.js";

/** What the host and the board agree on; docs/protocol.md spells it out. The build inlines it. */

export const enum Version {
  Image = 1,
  Protocol = 1,
  Settings = 1,
}

export const enum Op {
  Part,
  More,
  Info,
  Status,
  Start,
  Stop,
  Try,
  Save,
  Rollback,
  ReadSettings,
  WriteSettings,
  Run,
  WriteStored,
}

/** Messages that answer no request take the ids below `FirstRequest`. */
export const enum MessageId {
  Garbled,
  Event,
  FirstRequest,
}

export const enum Refusal {
  Damaged = "damaged",
  Format = "format",
  OtherRobot = "other robot",
  TooLarge = "too large",
  NoTree = "no tree",
  Interrupted = "interrupted",
}

/** The faults that no leaf threw. */
export const enum BoardFault {
  /** Espruino's error flags follow. */
  Interrupted = "interrupted: ",
  OutOfMemory = "interrupted: MEMORY",
  UncleanReset = "unclean reset",
}

export const enum Watchdog {
  /** Erasing a page of flash can take a second. */
  Seconds = 2,
}

export const enum RunMode {
  Stopped,
  Driving,
  WheelsStill,
}

/** Where the robot stands between starting and stopping. A fault counts as `Stopped`. */
export const enum State {
  Stopped = 1,
  /** `startAfterMs` is running out. */
  Countdown,
  /** It will run once a swap or a write to flash is over. */
  Paused,
  Running,
  /** The host may turn the wheels, as `doctor` does. */
  Testing,
}

/** What can change the `State`. Those up to `Test` can set the robot going, and clear a fault. */
export const enum Event {
  Start = 1,
  Button,
  /** The countdown is over. */
  TimeUp,
  Test,
  Stop,
  /** A swap or a write to flash begins. */
  Pause,
  Resume,
}

/** What the file `FileName.Mark` starts with. */
export const enum Mark {
  Running = "1",
  /** `Slot.Node` follows. */
  OutOfMemory = "m",
}

/** Names in Storage. Trees, settings and stored variables each have two slots, which add a 0 or a 1. */
export const enum FileName {
  Firmware = "espalier.js",
  Tree = "espalier.tree",
  Settings = "espalier.set",
  Stored = "espalier.var",
  /** There from a start until a clean stop. */
  Mark = "espalier.run",
  /** Tells the next boot that it is no power-up. */
  Restarted = "espalier.warm",
}

export const enum Space {
  /** A file's header, with room to spare for alignment. */
  PerFile = 64,
  /** The most bytes at once, as Espruino copies what it writes to the stack. */
  PerWrite = 256,
}

/** When a robot that nobody has stopped writes its stored variables. */
export const enum Keeping {
  LookEveryMs = 250,
  /** The wheels must have been still at this many looks in a row. */
  StillLooks = 3,
  /** The least between two writes in a run. */
  GapLooks = 40,
}

export const enum Page {
  /** The most text in one message. */
  Bytes = 200,
}

export type Frame = [id: number, op: Op, offset: number, base64: string];

/**
 * A `param` or a `stored var`. A bool or a symbol lists its values in their slot order.
 * Each rule's count is listed as one too, so that any host can name it.
 */
export type Tunable = [
  key: string,
  slot: number,
  fallback: number,
  choices?: unknown[] | null,
  isStored?: 0 | 1,
  min?: number,
  max?: number,
];

/** By each tunable's key. */
export type KeptValues = Record<string, unknown>;

export type ImageHeader = [version: number, needs: string, manifest: Manifest, tunable: Tunable[]];

export type PoolReport = [nodes: number, blackboard: number, refs: number, code: number];

export type Info = [
  build: number,
  pools: PoolReport,
  freeMemoryBytes: number,
  freeStorageBytes: number,
  parts: string,
];

export type StatusReport = [
  mode: RunMode,
  image: number,
  saved: boolean,
  fault: 0 | [message: string, node: number],
  /** The pool up to the last reading. */
  words: number[],
  /** The first release's firmware leaves it out. */
  state?: State,
  /** Nothing, unless the firmware has machine code. */
  drivers?: Drivers | null,
  lapses?: number | null,
];

export interface Settings {
  version: number;
  /** Percent-encoded, since boards differ in how they hold text beyond ASCII. */
  name?: string;
  /** Left and right; null leaves the config's. */
  trims: (number | null)[];
  params: KeptValues;
}
