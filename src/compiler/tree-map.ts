import type { Span } from "../base/span.js";
import type { Rule } from "../language/model.js";
import { decimalOfWord, type ValueType } from "./decimal.js";

/** The symbol table: what a compiled tree's numbers mean. It is plain JSON and stays on the host. */
export interface TreeMap {
  /** Every node after subtrees are expanded, parents first. A node's number is its place here. */
  readonly nodes: readonly MappedNode[];
  readonly variables: readonly MappedVariable[];
  readonly logs: readonly MappedLog[];
  /** Symbols by number. Number 0 is the empty text. */
  readonly texts: readonly string[];
  readonly rules: readonly MappedRule[];
  /** Each `assume`'s condition, as written. */
  readonly assumptions: readonly string[];
}

export type NodeKind = "composite" | "decorator" | "subtree" | "action" | "condition";

export interface MappedNode {
  readonly kind: NodeKind;
  /** `Sequence`, a leaf's or a subtree's name, or a test or assignment as written. */
  readonly name: string;
  readonly label?: string;
  /** The port mappings as written, without brackets; empty if there are none. */
  readonly ports: string;
  readonly children: readonly number[];
  readonly span: Span;
}

export interface MappedVariable {
  /** `near`, `front.age`, or in a subtree `Turn/ms`, then `Turn#2/ms` in its second use. */
  readonly name: string;
  readonly role: "param" | "stored" | "variable" | "sensor" | "output";
  readonly type: ValueType;
  /** A slot of the pool, or for a `ref` its number among the refs. */
  readonly slot: number;
  /** A slot that is 0 until it is written, if the tree needs to know of its writes. */
  readonly writes?: number;
  /** For a `param` that states one. */
  readonly range?: Range;
}

/** In words, so a decimal's is in millionths. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export function isWithin(word: number, range?: Range): boolean {
  return !range || (word >= range.min && word <= range.max);
}

export function rangeText({ min, max }: Range, type: ValueType): string {
  return (type === "decimal" ? [min, max].map(decimalOfWord) : [min, max]).join(" to ");
}

/** Why a param cannot have this word, if it cannot. */
export function rangeProblem(
  { name, type, range }: Pick<MappedVariable, "name" | "type" | "range">,
  word: number,
): string | undefined {
  if (isWithin(word, range)) return undefined;
  const value = type === "decimal" ? decimalOfWord(word) : word;
  return `${value} is outside the range of \`${name}\`, which is ${rangeText(range!, type)}.`;
}

export interface MappedRule {
  readonly kind: Exclude<Rule["kind"], "assume">;
  readonly name: string;
  /** The whole rule, as it could be written. */
  readonly text: string;
  readonly span: Span;
  /** A slot with the number of times that it has been broken since the start. */
  readonly count: number;
  /** What its condition looks at, but for the motors. */
  readonly facts: readonly Pick<MappedVariable, "name" | "type">[];
  readonly readsMotors: boolean;
  /** For a `whenever`: as written. */
  readonly trigger?: string;
}

export function outlastsStart({ role }: Pick<MappedVariable, "role">): boolean {
  return role === "param" || role === "stored";
}

export function hasStored({ variables }: TreeMap): boolean {
  return variables.some(({ role }) => role === "stored");
}

/** A `Log` node keeps a count and its last values in the pool, so a late look misses nothing. */
export interface MappedLog {
  readonly node: number;
  readonly text: string;
  readonly count: number;
  readonly values: readonly Pick<MappedVariable, "name" | "type" | "slot">[];
}

/** What became of a node in one tick. `halted`: it was running, and was stopped from above. */
export type NodeStatus = "idle" | "running" | "success" | "failure" | "skipped" | "halted";
