import { isBlank, meaningOf } from "../loose-text.js";
import type { Expression } from "../model.js";
import { operandsOf } from "../walk.js";
import { fold } from "./fold.js";
import type { Board, Keys } from "./keys.js";
import { JOIN } from "./script.js";

/** What a value is. Undefined where only the checker can tell, as for a sensor or a leaf's output. */
export type Kind = "bool" | "int" | "real" | "text" | "mixed" | undefined;

/** What is known of an entry, which several trees may share under several keys. */
export interface Entry {
  sameAs?: Entry;
  /** From what scripts write. */
  firm?: Kind;
  /** From attributes that look like numbers or truths, and may yet be text. */
  loose?: Kind;
  /** `SetBlackboard` writes it, and BehaviorTree.CPP then keeps even a number as text. */
  textual?: boolean;
  /** Roughly the largest size that it reaches. */
  size: number;
}

const WIDENING: Kind[] = [undefined, "bool", "int", "real"];
const TRUTHS = ["&&", "||", "==", "!=", "<", "<=", ">", ">="];
/** Enough for a value that doubles each time to pass 32 bits. */
const ROUNDS = 34;
/** The size assumed for a reading or a leaf's output. */
const UNKNOWN_SIZE = 10_000;
export const INT_LIMIT = 2 ** 31;

function wider(a: Kind, b: Kind): Kind {
  if (a === b || b === undefined) return a;
  if (a === undefined) return b;
  if (!WIDENING.includes(a) || !WIDENING.includes(b)) return "mixed";
  return WIDENING.indexOf(a) > WIDENING.indexOf(b) ? a : b;
}

function plainKind(value: number | boolean | string): Kind {
  if (typeof value === "number") return Number.isInteger(value) ? "int" : "real";
  return typeof value === "boolean" ? "bool" : "text";
}

export function kindOfEntry({ firm, loose }: Entry): Kind {
  const kind = firm === "text" ? firm : wider(firm, loose);
  return kind === "mixed" ? undefined : kind;
}

/** Scripts have one kind of number and the board has three, so each entry's kind is inferred. */
export class Kinds {
  private readonly entries = new Map<Board, Map<string, Entry>>();

  constructor(private readonly keys: Keys) {
    const writes: [Board, Entry, Expression][] = [];
    for (const { caller, callee, values } of keys.links.values()) {
      for (const [key, value] of values) {
        if (value.kind !== "name") continue;
        const [own, callers] = [this.entry(callee, key), this.entry(caller, value.name)];
        if (own !== callers) own.sameAs = callers;
      }
    }
    for (const { caller, callee, values } of keys.links.values()) {
      for (const [key, value] of values) {
        if (value.kind === "name" || isBlank(value)) continue;
        writes.push([caller, this.entry(callee, key), value]);
      }
    }
    for (const board of keys.boards.values()) {
      for (const node of board.nodes) {
        if (node.kind !== "assign") continue;
        const entry = this.entry(board, node.target);
        entry.textual ||= node.value.kind === "text" && node.value.loose;
        writes.push([board, entry, fold(node.value)]);
      }
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const [board, entry, value] of writes) this.write(board, entry, value);
    }
  }

  entry(board: Board, key: string): Entry {
    const [home, plain] = this.keys.home(board, key);
    if (!this.entries.has(home)) this.entries.set(home, new Map());
    const entries = this.entries.get(home)!;
    let entry = entries.get(plain) ?? { size: 0 };
    while (entry.sameAs) entry = entry.sameAs;
    entries.set(plain, entry);
    return entry;
  }

  private write(board: Board, entry: Entry, value: Expression): void {
    const kind = this.of(board, value);
    const isLoose = value.kind === "text" && value.loose && kind !== "text";
    if (isLoose) entry.loose = wider(entry.loose, kind);
    else entry.firm = wider(entry.firm, kind);
    entry.size = Math.min(INT_LIMIT, Math.max(entry.size, this.sizeOf(board, value)));
  }

  of(board: Board, expression: Expression): Kind {
    switch (expression.kind) {
      case "number":
      case "bool":
        return plainKind(expression.value);
      case "text":
        return expression.loose ? plainKind(meaningOf(expression.value)) : "text";
      case "name":
        return kindOfEntry(this.entry(board, expression.name));
      case "unary":
        return expression.operator === "!" ? "bool" : "int";
      case "binary":
        return TRUTHS.includes(expression.operator) ? "bool" : "int";
      case "choice":
        return wider(this.of(board, expression.then), this.of(board, expression.otherwise));
      case "function":
        if (expression.name === JOIN) return "text";
        return expression.name === "bool" || expression.name === "isSet" ? "bool" : "int";
    }
  }

  /** An estimate of how large a value gets, to warn where doubles would outgrow 32 bits. */
  sizeOf(board: Board, expression: Expression): number {
    const sizes = operandsOf(expression).map((operand) => this.sizeOf(board, operand));
    const [left, right] = sizes;
    switch (expression.kind) {
      case "name": {
        const entry = this.entry(board, expression.name);
        return kindOfEntry(entry) ? entry.size : Math.max(entry.size, UNKNOWN_SIZE);
      }
      case "binary":
        if (TRUTHS.includes(expression.operator)) return 1;
        if (expression.operator === "*") return left * right;
        if (expression.operator === "+" || expression.operator === "-") return left + right;
        if (expression.operator === "/") return left / Math.max(1, right);
        return "&%".includes(expression.operator) ? Math.min(left, right) : Math.max(left, right);
      case "number":
      case "bool":
      case "text":
        return Math.abs(Number(expression.value)) || 0;
      default:
        return sizes.reduce((a, b) => Math.max(a, b));
    }
  }
}
