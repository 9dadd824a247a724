import {
  flag,
  list,
  named,
  object,
  oneOf,
  optional,
  rule,
  text,
  whole,
  word,
  type Given,
} from "../../base/schema.js";
import { wordOfDecimal } from "../../compiler/decimal.js";

/** A recording is JSON, one value to a line: a `Header`, then a `Tick` for each. See docs/monitor.md. */

export const FORMAT = "espalier-recording";
export const VERSION = 1;

/** A symbol is its text. */
export type Plain = number | boolean | string;
export type Values = Record<string, Plain>;

const isWord = (value: unknown): boolean => typeof value === "number" && value === (value | 0);
const count = whole(0, 2 ** 31 - 1);
const checksum = whole(0, 2 ** 32 - 1);
const anyText = text("text", /^/);
const values = named(
  rule<Plain>(
    "a whole number, a gain, true, false or text",
    (value) =>
      isWord(value) ||
      wordOfDecimal(value) !== undefined ||
      typeof value === "boolean" ||
      typeof value === "string",
  ),
);
const speeds = rule<[left: number, right: number]>(
  "a list of two whole numbers",
  (value) => Array.isArray(value) && value.length === 2 && value.every(isWord),
);

const HEADER = {
  format: oneOf(FORMAT),
  version: oneOf(VERSION),
  /** The tree's file, from the project's root. */
  tree: anyText,
  /** Which of its trees, if not its main one. */
  treeName: optional(anyText),
  /** Checksums of the tree's text, and of how it keeps its state in the pool. */
  source: checksum,
  layout: checksum,
  tickMs: word,
  /** The channels that the tree can read. */
  sensors: list(anyText, 0),
  /** Each `param`'s value as written in the tree. */
  defaults: values,
};

/** Why the robot stopped, and in which node if that is known. */
const FAULT = { message: anyText, node: optional(count) };

/** The robot's whole state before a tick: at first, after a start or a stop, and after a gap. */
const KEYFRAME = {
  /** About how many ticks are missing just before. */
  dropped: count,
  running: flag,
  fault: optional(object(FAULT)),
  /** The clock at the tick before. */
  clock: word,
  /** Ticks and milliseconds since the start. */
  ticks: word,
  ms: word,
  seed: word,
  /** Sensors, outputs, params and variables. */
  values,
  /** Of each reading that can go stale. */
  ages: named(word),
  /** The pool, which means something only to a tree with the header's `layout`. */
  words: list(word),
};

/** One call of a user's leaf. */
const LEAF_CALL = {
  leaf: anyText,
  call: oneOf("start", "tick", "end"),
  given: optional(values),
  /** A `tick` with none returned nonsense. */
  result: optional(oneOf("success", "failure", "running")),
  wrote: optional(values),
  drive: optional(speeds),
};

const TICK = {
  /** The robot's own, in milliseconds. It wraps at 32 bits. */
  clock: word,
  /** What the robot commanded. */
  motors: speeds,
  key: optional(object(KEYFRAME)),
  /** Variables set from the monitor since the tick before. */
  set: optional(values),
  /** Sensors that answered, or if they cannot go stale that changed, since the tick before. */
  read: optional(values),
  leaves: optional(list(object(LEAF_CALL))),
  outputs: optional(values),
  /** A fault in this tick or just after it. */
  fault: optional(object(FAULT)),
};

export const header = object(HEADER);
export const firstTick = object({ ...TICK, key: object(KEYFRAME) });
export const laterTick = object(TICK);

export type Header = Given<typeof HEADER>;
export type RecordedFault = Given<typeof FAULT>;
export type Keyframe = Given<typeof KEYFRAME>;
export type LeafCall = Given<typeof LEAF_CALL>;
export type Tick = Given<typeof TICK>;

export interface Recording {
  header: Header;
  ticks: Tick[];
}

export function printLine(line: Header | Tick): string {
  return `${JSON.stringify(line)}\n`;
}

export function printRecording({ header, ticks }: Recording): string {
  return [header, ...ticks].map(printLine).join("");
}
