/** A recording is JSON, one value to a line: a `Header`, then a `Tick` for each. See docs/monitor.md. */

export const FORMAT = "espalier-recording";
export const VERSION = 1;

/** A symbol is its text. */
export type Plain = number | boolean | string;
export type Values = Record<string, Plain>;

export interface Header {
  format: typeof FORMAT;
  version: typeof VERSION;
  /** The tree's file, from the project's root. */
  tree: string;
  /** Checksums of the tree's text, and of how it keeps its state in the pool. */
  source: number;
  layout: number;
  tickMs: number;
  /** The sonars and inputs. */
  sensors: string[];
  /** Each `param`'s value as written in the tree. */
  defaults: Values;
}

/** Why the robot stopped, and in which node if that is known. */
export interface RecordedFault {
  message: string;
  node?: number;
}

/** The robot's whole state before a tick: at first, after a start or a stop, and after a gap. */
export interface Keyframe {
  /** About how many ticks are missing just before. */
  dropped: number;
  running: boolean;
  fault?: RecordedFault;
  /** The clock at the tick before. */
  clock: number;
  /** Ticks and milliseconds since the start. */
  ticks: number;
  ms: number;
  seed: number;
  /** Sensors, outputs, params and variables. */
  values: Values;
  /** Of each sonar's reading. */
  ages: Record<string, number>;
  /** The pool, which means something only to a tree with the header's `layout`. */
  words: number[];
}

/** One call of a user's leaf. */
export interface LeafCall {
  leaf: string;
  call: "start" | "tick" | "end";
  given?: Values;
  /** A `tick` with none returned nonsense. */
  result?: "success" | "failure" | "running";
  wrote?: Values;
  drive?: [left: number, right: number];
}

export interface Tick {
  key?: Keyframe;
  /** The robot's own, in milliseconds. It wraps at 32 bits. */
  clock: number;
  /** Variables set from the monitor since the tick before. */
  set?: Values;
  /** Sonars that answered, and inputs that changed, since the tick before. */
  read?: Values;
  leaves?: LeafCall[];
  /** What the robot commanded. */
  motors: [left: number, right: number];
  outputs?: Values;
  /** A fault in this tick or just after it. */
  fault?: RecordedFault;
}

export interface Recording {
  header: Header;
  ticks: Tick[];
}
