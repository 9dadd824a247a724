/** Values and variables as the checker leaves them, with every name and type resolved. */

import type { Span } from "../base/span.js";
import type { Operator } from "../ir/types.js";
import type { Notation } from "../language/units.js";
import type { Type } from "./check/type.js";
import { decimalOfWord, parseDecimal, type ValueType } from "./decimal.js";
import type { MappedVariable, Range } from "./tree-map.js";

export interface Literal {
  readonly kind: "literal";
  /** As written. `"3"` may stand for an int and `"true"` for a bool, as in the crate. */
  written: number | boolean | string;
  /** It is an XML attribute's text, until its type is settled. */
  loose?: boolean;
  readonly notation?: Notation;
  readonly type: Type;
  readonly span: Span;
}

export type Value =
  | Literal
  /** `writes` counts the writes to the variable: it is 0 while the variable is unset. */
  | { readonly kind: "variable" | "writes"; readonly variable: Variable; readonly type: Type }
  | {
      readonly kind: "operation";
      readonly operator: Operator | "not" | "abs" | "and" | "or" | "select";
      readonly operands: readonly Value[];
      readonly type: Type;
    };

export interface Variable {
  readonly name: string;
  readonly role: MappedVariable["role"];
  readonly type: Type;
  /** For sensors and outputs, whose place the firmware decides. */
  readonly slot?: number;
  /** For outputs, and params that state one: the words that they can hold. */
  range?: Range;
  /** Only rules read it, and the symbol table leaves it out. */
  readonly isHidden?: boolean;
  /** What it holds when the tree starts. Without this it starts unset, and reads as zero. */
  initial?: Literal;
  /** Set for a `const`, or a subtree's parameter that only ever holds this. It then takes no slot. */
  constant?: Literal;
  /** It is a `const`, so nothing may write to it. */
  readonly isReadOnly?: boolean;
  /** How many places in the tree write to it. */
  writers: number;
  /** Whether a slot says at run time if it has been written. */
  tracked?: boolean;
  /** Whether that slot counts the writes too. A count can wrap round to 0, so others do not. */
  counted?: boolean;
}

/** The literal that a value always is, if there is one. */
export function literalOf(value: Value | undefined): Literal | undefined {
  if (value?.kind === "variable") return value.variable.constant;
  return value?.kind === "literal" ? value : undefined;
}

/** What a literal means as the given type, if it can mean anything. */
export function convert(
  written: Literal["written"],
  type: ValueType,
): Literal["written"] | undefined {
  switch (type) {
    case "int": {
      const isDigits = typeof written === "string" && /^[+-]?\d+$/.test(written);
      const number = isDigits ? Number(written) : written;
      return typeof number === "number" && number === (number | 0) ? number : undefined;
    }
    case "decimal": {
      const word = parseDecimal(String(written));
      return word === undefined ? undefined : decimalOfWord(word);
    }
    case "bool":
      return [true, false].find((truth) => written === truth || written === String(truth));
    case "symbol":
      return typeof written === "string" ? written : undefined;
    case "ref":
      return written;
  }
}

/** Every variable that a value reads. */
export function variablesIn(value: Value): Variable[] {
  if (value.kind === "operation") return value.operands.flatMap(variablesIn);
  return value.kind === "literal" || value.variable.constant ? [] : [value.variable];
}
