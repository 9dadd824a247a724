import { textChecksum } from "../../base/checksum.js";
import type { CompiledTree } from "../../compiler/compile.js";
import { decimalOfWord, wordOfDecimal, type ValueType } from "../../compiler/decimal.js";
import type { RobotShape } from "../../compiler/shape.js";
import { FORMAT, VERSION, type Header, type Plain, type Values } from "./format.js";

/** What stands for a `ref`, whose value never leaves the board. */
export const UNSEEN = "(on the robot)";

export interface NamedSlot {
  readonly name: string;
  readonly type: ValueType;
  readonly slot: number;
}

/** What stands for a text that a leaf made up, which only the board knows. */
export function leafText(index: number): string {
  return `(text ${index + 1} from a leaf)`;
}

export function isLeafText(value: unknown): boolean {
  return typeof value === "string" && /^\(text \d+ from a leaf\)$/.test(value);
}

export function valueOfWord(word: number, type: ValueType, texts: readonly string[]): Plain {
  if (type === "symbol") return texts[word] ?? leafText(word - texts.length);
  return { int: word, decimal: decimalOfWord(word), bool: word !== 0, ref: UNSEEN }[type];
}

/** The word for a value, unless the value is not of this type or is a text that the tree lacks. */
export function wordOfValue(value: Plain, type: ValueType, texts: readonly string[]) {
  if (typeof value === "string") {
    return type === "symbol" && texts.includes(value) ? texts.indexOf(value) : undefined;
  }
  if (type === "decimal") return wordOfDecimal(value);
  const fits = typeof value === "boolean" ? type === "bool" : type === "int" && value % 1 === 0;
  return fits ? Number(value) : undefined;
}

export function valuesAt(
  slots: readonly NamedSlot[],
  words: ArrayLike<number>,
  texts: readonly string[] = [],
): Values {
  return Object.fromEntries(
    slots.map(({ name, type, slot }) => [name, valueOfWord(words[slot], type, texts)]),
  );
}

/** Where the values that the outputs last got are in the pool. */
export function sentOutputs({ outputs }: RobotShape): NamedSlot[] {
  return outputs.map(({ name, type, sentSlot }) => ({ name, type, slot: sentSlot }));
}

/** The params, variables and outputs that are held in words, as against refs. */
export function ownVariables({ map }: CompiledTree) {
  return map.variables.filter(({ role, type }) => role !== "sensor" && type !== "ref");
}

export function headerOf(compiled: CompiledTree, tree: string): Header {
  const { shape, map, manifest, sources, treeName } = compiled;
  // Tests keep no state, and changing a number moves none, so such edits keep the layout.
  const nodes = map.nodes.map(({ kind, name, children }) => [
    kind === "condition" ? kind : name.replace(/-?\b\d+/g, ""),
    children,
  ]);
  const params = ownVariables(compiled).filter(({ role }) => role === "param");
  const defaults = Object.assign([], Object.fromEntries(Object.values(manifest.params)));
  return {
    format: FORMAT,
    version: VERSION,
    tree,
    treeName,
    source: textChecksum([...sources.values()].join() + (treeName ?? "")),
    layout: textChecksum(JSON.stringify([nodes, map.variables, map.texts, manifest.words])),
    tickMs: shape.tickMs,
    sensors: shape.sensors.map(({ name }) => name),
    defaults: valuesAt(params, defaults, map.texts),
  };
}
