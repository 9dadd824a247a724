import { isComparison, isConstant, not } from "../../ir/build.js";
import type { Expr, Operator, Routine } from "../../ir/types.js";
import { comparedInTurn, unsignedTestOf } from "./patterns.js";
import { atom, bracket, cut, Fit, Precedence, type Text } from "./text.js";

const INFIX: Partial<Record<Operator, Precedence>> = {
  "|": Precedence.BitOr,
  "^": Precedence.BitXor,
  "&": Precedence.BitAnd,
  "==": Precedence.Equality,
  "!=": Precedence.Equality,
  "<": Precedence.Order,
  "<=": Precedence.Order,
  ">": Precedence.Order,
  ">=": Precedence.Order,
  "+": Precedence.Sum,
  "-": Precedence.Sum,
  "*": Precedence.Product,
  "/": Precedence.Product,
  "%": Precedence.Product,
};

/** Espruino has no `Math.imul`, and a built-in takes longer to look up than these take to run. */
export const HELPERS = {
  "*": ["p", "(a,b){return(a&65535)*b+((a>>16)*b<<16)|0}"],
  "%": ["r", "(a,b){return b+1?a%b|0:0}"],
  min: ["l", "(a,b){return a<b?a:b}"],
  max: ["h", "(a,b){return a>b?a:b}"],
  abs: ["d", "(a){return a<0?0-a|0:a}"],
} as const;

export type Helper = keyof typeof HELPERS;

/** A word times a factor below this is exact in a double. */
const EXACT_FACTOR = 2 ** 21;

/** Whether it is written as a call of one of the `HELPERS`. */
export function needsHelper(expr: Expr): boolean {
  if (expr.kind !== "binary") return expr.kind === "abs";
  const { operator, left, right } = expr;
  if (operator === "%") return right.kind !== "constant" || right.value <= 0;
  const isExact = [left, right].some(
    (side) => side.kind === "constant" && Math.abs(side.value) < EXACT_FACTOR,
  );
  return INFIX[operator] === undefined || (operator === "*" && !isExact);
}

/** What the names in an expression stand for. Slots are asked for in the order of their reading. */
export interface Scope {
  read(slot: number): Text;
  nameOf(routine: Routine): string;
  readonly helpers: Set<Helper>;
}

export class ExpressionWriter {
  constructor(private readonly scope: Scope) {}

  word(expr: Expr): Text {
    return cut(this.uncut(expr));
  }

  /** An expression of which only the truth matters. */
  test(expr: Expr): Text {
    if (expr.kind === "and" || expr.kind === "or") {
      return this.chain(expr, (operand) => this.test(operand));
    }
    if (expr.kind === "binary" && isConstant(expr.right, 0)) {
      if (expr.operator === "!=") return this.word(expr.left);
      if (expr.operator === "==") return this.word(not(expr.left));
    }
    return this.word(expr);
  }

  uncut(expr: Expr): Text {
    switch (expr.kind) {
      case "constant":
        // Quicker than a minus, and it needs no brackets after another.
        return atom(expr.value < 0 ? `~${~expr.value}` : `${expr.value}`);
      case "load":
        return this.scope.read(expr.slot);
      case "binary": {
        const inTurn = comparedInTurn(expr);
        return inTurn ? this.uncut(inTurn) : this.binary(expr);
      }
      case "shift":
        return this.shift(expr.operand, expr.operator + expr.bits);
      case "not":
        return (
          this.unsignedTest(expr.operand, "<") ??
          atom(`!${bracket(this.test(expr.operand), Precedence.Unary)}`)
        );
      case "abs":
        return this.helper("abs", expr.operand);
      case "and":
      case "or":
        return this.chain(expr, (operand) => this.word(operand));
      case "select": {
        const [test, then, otherwise] = [
          this.test(expr.test),
          this.word(expr.then),
          this.word(expr.otherwise),
        ].map((part) => bracket(part, Precedence.Or));
        const text = `${test}?${then}:${otherwise}`;
        return { text, precedence: Precedence.Select, fit: Fit.Word };
      }
      case "call":
        return atom(`${this.scope.nameOf(expr.routine)}()`);
      case "request":
        return { text: `c[${expr.call}]()+1`, precedence: Precedence.Sum, fit: Fit.Number };
      case "machine":
        throw new Error("JavaScript has no machine operations.");
      case "trace":
        return atom(`t(${expr.tag},${this.word(expr.operand).text})`);
    }
  }

  private chain(expr: Expr & { kind: "and" | "or" }, write: (operand: Expr) => Text): Text {
    const unsigned = this.unsignedTest(expr, ">=");
    if (unsigned) return unsigned;
    const precedence = expr.kind === "and" ? Precedence.And : Precedence.Or;
    const operands = expr.operands.map((operand) => bracket(write(operand), precedence));
    return { text: operands.join(expr.kind === "and" ? "&&" : "||"), precedence, fit: Fit.Word };
  }

  private unsignedTest(expr: Expr, comparison: "<" | ">="): Text | undefined {
    const found = unsignedTestOf(expr);
    if (!found) return undefined;
    const text = this.shift(found.operand, ">>>0").text + comparison + this.word(found.limit).text;
    return { text, precedence: Precedence.Order, fit: Fit.Word };
  }

  private shift(operand: Expr, by: string): Text {
    const text = bracket(this.uncut(operand), Precedence.Shift + 1) + by;
    return { text, precedence: Precedence.Shift, fit: Fit.Word };
  }

  private binary(expr: Expr & { kind: "binary" }): Text {
    const { operator, left, right } = expr;
    if (needsHelper(expr)) return this.helper(operator as Helper, left, right);
    const precedence = INFIX[operator]!;
    const [takes, fit] = fitsOf(precedence);
    const side = (operand: Expr, least: Precedence): string =>
      // Espruino ranks all comparisons alike, so one inside another always gets brackets.
      bracket(cut(this.uncut(operand), takes), isComparison(operator) ? Precedence.Shift : least);
    const text = side(left, precedence) + operator + side(right, precedence + 1);
    return { text, precedence, fit };
  }

  private helper(key: Helper, ...operands: Expr[]): Text {
    this.scope.helpers.add(key);
    return atom(`${HELPERS[key][0]}(${operands.map((each) => this.word(each).text).join(",")})`);
  }
}

/** What an operator can take as it is, and what it gives. */
function fitsOf(precedence: Precedence): [takes: Fit, gives: Fit] {
  if (precedence <= Precedence.BitAnd) return [Fit.Number, Fit.Word];
  if (precedence === Precedence.Sum) return [Fit.Whole, Fit.Whole];
  return [Fit.Word, precedence === Precedence.Product ? Fit.Number : Fit.Word];
}
