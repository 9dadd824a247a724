import type { Span } from "../../base/span.js";
import { meaningOf } from "../loose-text.js";
import { literal, type Expression } from "../model.js";
import type { Problems } from "../reader.js";
import { fold } from "./fold.js";
import type { Board, Keys } from "./keys.js";
import { INT_LIMIT, kindOfEntry, type Entry, type Kind, type Kinds } from "./kinds.js";
import { INT_SCRIPT_HINT, JOIN, REAL_DIVISION } from "./script.js";

type Binary = Expression & { kind: "binary" };
type Reason = readonly [message: string, hint: string];

const DECIMALS: Reason = [
  "Trees work in whole numbers, and this is a decimal.",
  "Use smaller units (mm, ms, percent), or pass it to a leaf's `ref` port and work it out there.",
];
const DIVISION: Reason = [
  "A script's `/` gives decimals, and trees work in whole numbers.",
  `Multiply the other side instead. ${INT_SCRIPT_HINT}`,
];
const JOINING: Reason = [
  "Text cannot be joined while the tree runs.",
  "Give the parts to a leaf's ports, or to `Log`, or choose between whole texts with `? :`.",
];
const TEXT_AS_NUMBER: Reason = [
  "This is text, and the board cannot order text or turn it into a number.",
  "Keep a number in the key, or compare it with other text by `==` and `!=`.",
];
const STORED_AS_TEXT: Reason = [
  "`SetBlackboard` stores text, so BehaviorTree.CPP would join or order these as text.",
  "Set them in a `Script`, as in `a := 1`.",
];

function call(name: string, operand: Expression): Expression {
  return { kind: "function", name, operands: [operand], span: operand.span };
}

/** Turns one tree's script values into typed expressions, and refuses what would come out wrong. */
export class Values {
  private readonly refused = new Set<number>();

  constructor(
    private readonly board: Board,
    private readonly keys: Keys,
    private readonly kinds: Kinds,
    private readonly problems: Problems,
  ) {}

  condition(expression: Expression): Expression {
    return this.truth(fold(expression));
  }

  /** A value on its way into an entry. */
  stored(entry: Entry, expression: Expression): Expression {
    const value = fold(expression);
    const isUndecided = value.kind === "text" && value.loose && entry.firm === undefined;
    const kind = kindOfEntry(entry);
    return isUndecided && this.kindOf(value) === kind ? value : this.as(kind, value);
  }

  private kindOf(expression: Expression): Kind {
    return this.kinds.of(this.board, expression);
  }

  private refuse(span: Span, [message, hint]: Reason): Expression {
    if (!this.refused.has(span.line)) this.problems.error("xml-limit", span, message, hint);
    this.refused.add(span.line);
    // Loose text suits any place, so the checker has nothing to add.
    return { kind: "text", value: "0", loose: true, span };
  }

  private as(kind: Kind, value: Expression): Expression {
    if (kind === "int") return this.number(value, true);
    if (kind === "bool") return this.truth(value);
    if (value.kind === "text" && value.loose && kind) {
      return literal(meaningOf(value.value, kind === "text" ? "symbol" : "ref"), value.span);
    }
    const isPlain = value.kind === "name" || value.kind === "number";
    return kind === "real" && !isPlain ? this.refuse(value.span, DECIMALS) : this.plain(value);
  }

  private truth(value: Expression): Expression {
    const kind = this.kindOf(value);
    if (value.kind === "text" && kind === "bool")
      return literal(value.value === "true", value.span);
    return kind === "bool" ? this.plain(value) : call("bool", this.number(value));
  }

  /** With `mayBeTruth`, a value of unknown kind is converted in case it is a bool sensor. */
  private number(value: Expression, mayBeTruth = false): Expression {
    const { span } = value;
    if (value.kind === "bool") return literal(Number(value.value), span);
    if (value.kind === "text") {
      const meaning = meaningOf(value.value);
      if (typeof meaning === "string") return this.refuse(span, TEXT_AS_NUMBER);
      return this.number(literal(meaning, span, value.value));
    }
    const kind = this.kindOf(value);
    if (kind === "real") return this.refuse(span, DECIMALS);
    const typed = this.plain(value);
    if (kind === "text") return this.refuse(span, TEXT_AS_NUMBER);
    return kind === "bool" || (kind === undefined && mayBeTruth) ? call("int", typed) : typed;
  }

  private plain(value: Expression): Expression {
    switch (value.kind) {
      case "name":
        return { ...value, name: this.keys.nameOf(this.board, value.name) };
      case "unary": {
        const { operator, operand } = value;
        return { ...value, operand: operator === "!" ? this.truth(operand) : this.number(operand) };
      }
      case "binary":
        return this.binary(value);
      case "choice": {
        const kind = this.kindOf(value);
        const [then, otherwise] = [value.then, value.otherwise].map((each) => this.as(kind, each));
        return { ...value, test: this.truth(value.test), then, otherwise };
      }
      case "function": {
        if (value.name === JOIN) return this.refuse(value.span, JOINING);
        if (value.name === REAL_DIVISION) return this.refuse(value.span, DIVISION);
        const takesKey = value.name === "isSet" || value.name === "writes";
        const operands = value.operands.map((each) =>
          takesKey ? this.plain(each) : this.number(each),
        );
        return { ...value, operands };
      }
      default:
        return value;
    }
  }

  private binary(value: Binary): Expression {
    const { operator, left, right, span } = value;
    const both = (convert: (side: Expression) => Expression): Expression => {
      return { ...value, left: convert(left), right: convert(right) };
    };
    if (operator === "&&" || operator === "||") return both((side) => this.truth(side));
    const kinds = [this.kindOf(left), this.kindOf(right)];
    const isEquality = operator === "==" || operator === "!=";
    if (isEquality && this.comparesAsItIs(value, kinds)) return both((side) => this.plain(side));
    if (isEquality && kinds.includes("text") && [left, right].some((s) => this.isLooseNumber(s))) {
      return both((side) => this.as("text", side));
    }
    if (operator === "+" && kinds.includes("text")) return this.refuse(span, JOINING);
    const isComparison = this.kindOf(value) === "bool";
    const readsAsText = operator === "+" || (isComparison && !isEquality);
    if (readsAsText && this.isTextual(left) && this.isTextual(right)) {
      return this.refuse(span, STORED_AS_TEXT);
    }
    this.warnOfOverflow(value);
    const mayBeTruth = isComparison && (kinds.includes("bool") || [left, right].some(isBit));
    return both((side) => this.number(side, mayBeTruth));
  }

  /** Whether the two sides are of one kind already, or it is for the checker to say. */
  private comparesAsItIs({ left, right }: Binary, [a, b]: Kind[]): boolean {
    if (a === "real" || b === "real") return false;
    if (a !== undefined && b !== undefined) return a === b;
    return (a ?? b ?? "text") === "text" || isLoose(left) || isLoose(right);
  }

  private isLooseNumber(value: Expression): boolean {
    return isLoose(value) && this.kindOf(value) !== "text";
  }

  private isTextual(value: Expression): boolean {
    if (value.kind !== "name") return value.kind === "text";
    const { textual, firm } = this.kinds.entry(this.board, value.name);
    return textual === true && firm === undefined;
  }

  private warnOfOverflow(value: Binary): void {
    if (!"+-*".includes(value.operator) || this.kinds.sizeOf(this.board, value) < INT_LIMIT) return;
    const message =
      "This may pass 2147483647, and would then wrap round where a script's would not.";
    this.problems.warning("xml-differs", value.span, message, "Keep it within that.");
  }
}

function isLoose(value: Expression): boolean {
  return value.kind === "text" && value.loose === true;
}

function isBit(value: Expression): boolean {
  return value.kind === "number" && (value.value === 0 || value.value === 1);
}
