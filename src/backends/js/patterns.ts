import { binary, isConstant } from "../../ir/build.js";
import type { Expr, Statement } from "../../ir/types.js";

/* Shapes in the IR that have a cheaper spelling in JavaScript. */

function isLeaf(expr: Expr): boolean {
  return expr.kind === "load" || expr.kind === "constant";
}

/** Whether both are the same slot, or the same sum or difference of slots. */
function isSame(one: Expr, other: Expr): boolean {
  if (one.kind === "load") return other.kind === "load" && one.slot === other.slot;
  if (one.kind !== "binary" || other.kind !== "binary") return false;
  const isSum = one.operator === other.operator && ["+", "-"].includes(one.operator);
  return isSum && isSame(one.left, other.left) && isSame(one.right, other.right);
}

/** What a statement adds to a slot, if that is all that it does. */
export function increaseOf(statement: Statement): { slot: number; amount: Expr } | undefined {
  if (statement.kind !== "store") return undefined;
  const { slot, value } = statement;
  if (value.kind !== "binary" || value.operator !== "+") return undefined;
  const addsToItself = value.left.kind === "load" && value.left.slot === slot;
  return addsToItself ? { slot, amount: value.right } : undefined;
}

/** `x >= limit || x < 0`, which is one comparison of `x` without its sign. */
export function unsignedTestOf(expr: Expr): { operand: Expr; limit: Expr } | undefined {
  if (expr.kind !== "or" || expr.operands.length !== 2) return undefined;
  const [high, low] = expr.operands;
  if (high.kind !== "binary" || low.kind !== "binary") return undefined;
  const hasLimit =
    high.operator === ">=" && high.right.kind === "constant" && high.right.value >= 0;
  const hasSign = low.operator === "<" && isConstant(low.right, 0);
  return hasLimit && hasSign && isSame(high.left, low.left)
    ? { operand: high.left, limit: high.right }
    : undefined;
}

/** `min(a, b) < c` as `a < c || b < c`, and its like, which need no helper. */
export function comparedInTurn(expr: Expr): Expr | undefined {
  if (expr.kind !== "binary" || !["<", "<=", ">", ">="].includes(expr.operator)) return undefined;
  const { left: pair, operator, right } = expr;
  if (pair.kind !== "binary" || (pair.operator !== "min" && pair.operator !== "max")) {
    return undefined;
  }
  if (![pair.left, pair.right, right].every(isLeaf)) return undefined;
  const eitherWillDo = operator.startsWith("<") === (pair.operator === "min");
  const operands = [pair.left, pair.right].map((side) => binary(side, operator, right));
  return { kind: eitherWillDo ? "or" : "and", operands };
}

/** The slots that an expression is sure to read, in order, before it does anything else. */
export function firstReads(expr: Expr): number[] {
  const slots: number[] = [];
  /** Gives whether what comes after it is still sure to come next. */
  const read = (part: Expr): boolean => {
    switch (part.kind) {
      case "constant":
        return true;
      case "load":
        slots.push(part.slot);
        return true;
      case "binary":
        return !["min", "max"].includes(part.operator) && read(part.left) && read(part.right);
      case "and":
      case "or":
        read(part.operands[0]);
        return false;
      default:
        return false;
    }
  };
  read(expr);
  return slots;
}
