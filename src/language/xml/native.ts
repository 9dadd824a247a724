import type { Span } from "../../base/span.js";
import { meaningOf } from "../loose-text.js";
import { literal, type Expression, type TreeNode } from "../model.js";
import type { Problems } from "../reader.js";
import { withoutUnit } from "../units.js";
import type { Attribute } from "./elements.js";
import { portValue } from "./make.js";

/** One use of a node of BehaviorTree.CPP's own, whose ports and child count are known to be right. */
export interface Use {
  readonly ports: Readonly<Record<string, Attribute>>;
  readonly children: readonly TreeNode[];
  readonly span: Span;
  readonly problems: Problems;
  /** Whether the file is version 3. Ask only where it matters, as a guess brings a warning. */
  isOld(): boolean;
  /** A key that nothing else uses. */
  newKey(): string;
}

export interface Native {
  readonly children: readonly [least: number, most: number];
  readonly required?: readonly string[];
  readonly optional?: readonly string[];
  /** The required ports for which an empty attribute is the empty text. */
  readonly texts?: readonly string[];
  /** What version 4 has in its place, if it is version 3's alone. */
  readonly replacedBy?: string;
  read(use: Use): TreeNode;
}

export const NONE = [0, 0] as const;
export const ONE = [1, 1] as const;
export const MANY = [1, Infinity] as const;
const STATUSES = ["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"];

export function typed(use: Use, port: string, type: "int" | "bool"): Expression | undefined {
  if (!use.ports[port]) return undefined;
  const value = portValue(use.ports[port]);
  return value.kind === "text" ? parsed(use, value.value, type, value.span) : value;
}

export function parsed({ problems }: Use, text: string, type: string, span: Span): Expression {
  const meaning = meaningOf(text, type);
  if (type === "symbol" || (typeof meaning !== "string" && fits(meaning, type))) {
    return literal(meaning, span, text);
  }
  const wanted = { bool: "true or false", int: "a whole number" }[type] ?? "a number";
  const usual = /^\w+$/.test(text) ? `For a key, write \`{${text}}\`.` : `Write ${wanted}.`;
  const hint = (type === "int" && withoutUnit(text)) || usual;
  problems.error("type-clash", span, `\`${text.slice(0, 40)}\` is not ${wanted}.`, hint);
  return literal(type === "bool" ? true : 1, span);
}

function fits(meaning: number | boolean, type: string): boolean {
  if (type === "bool") return true;
  return type === "int" ? Number.isInteger(meaning) : typeof meaning === "number";
}

export function status({ ports, problems }: Use, port: string, fallback: string): string {
  const given = ports[port]?.value ?? fallback;
  if (STATUSES.includes(given)) return given;
  const hint = `Write one of ${STATUSES.join(", ")}.`;
  problems.error("out-of-range", ports[port].spanOf(), "This is not a status.", hint);
  return fallback;
}
