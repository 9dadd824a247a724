import type { Manifest } from "./abi.js";
import type { Controls, Machine } from "./machine.js";
import type { PoolReport, RunMode, State, Tunable } from "./protocol.js";

/** What the build fixed about this firmware. */
export interface Build {
  id: number;
  /** What it offers trees, joined by semicolons. */
  parts: string;
  pools: PoolReport;
  /** The slots up to the last reading. */
  reportedWords: number;
  tickMs: number;
  /** The config's trims, left and right. */
  trims: number[];
  seed?: number;
}

/** Turns an image's code into functions, and gives them to the machine, which must be stopped. */
export type Loader = (machine: Machine, manifest: Manifest, code: string) => void;

/**
 * All that stays in memory between requests. A function costs six variables or more for as long
 * as it exists, so those that serve requests are made for each one and then dropped.
 * @shorten
 */
export interface Board {
  machine: Machine;
  pool: Int32Array;
  load: Loader;
  /** A function, so that the facts stay in flash. */
  build: () => Build;
  controls: Controls;
  /** The loaded image's checksum, or 0. */
  id: number;
  tunable?: Tunable[];
  /** Writes the stored variables that have changed, if the tree has any. The wheels must be still. */
  keep?: () => void;
  /** The loaded tree is not in Storage. */
  unsaved?: boolean;
  /** How the tree runs, last ran or is about to run. */
  runMode?: RunMode;
  /** Read it through `handle`, which knows of faults. */
  state: State;
  /** Something writes at a stop, when Storage must not be compacted. `keep` implies it. */
  needsRoom?: boolean;
}

export type Done = (error?: unknown, value?: unknown) => void;
