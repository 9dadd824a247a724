import type { Span } from "../../base/span.js";
import { literal, type BinaryOperator, type Expression } from "../model.js";
import { operandsOf } from "../walk.js";
import { JOIN, REAL_DIVISION } from "./script.js";

/** In a script, numbers this close are equal. */
const EPSILON = 2 ** -23;

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
};

/** Works out sums of plain values, so that `1.5 * 2` and `'a' .. 'b'` need nothing of the board. */
export function fold(expression: Expression): Expression {
  const { span } = expression;
  const operands = operandsOf(expression).map(fold);
  const [left, right] = operands;
  switch (expression.kind) {
    case "unary":
      return expression.operator === "-" && left.kind === "number"
        ? { ...left, value: 0 - left.value, span }
        : { ...expression, operand: left };
    case "choice":
      return { ...expression, test: left, then: right, otherwise: operands[2] };
    case "binary": {
      const value = { ...expression, left, right };
      return folded(value.operator, operands, span) ?? withoutDivision(value) ?? value;
    }
    case "function":
      return folded(expression.name, operands, span, true) ?? { ...expression, operands };
    default:
      return expression;
  }
}

function folded(
  sign: string,
  [a, b]: Expression[],
  span: Span,
  real = false,
): Expression | undefined {
  if (a.kind === "text" && b?.kind === "text" && (sign === "+" || sign === JOIN)) {
    return literal(a.value + b.value, span);
  }
  if (a.kind !== "number" || b?.kind !== "number") return undefined;
  const divides = real && sign === REAL_DIVISION;
  const value = divides ? a.value / b.value : ARITHMETIC[sign]?.(a.value, b.value);
  // A point is the usual way to ask for a division with decimals.
  const notation = divides ? undefined : (a.notation ?? b.notation);
  return Number.isFinite(value) ? { kind: "number", value: value + 0, notation, span } : undefined;
}

/** `a / 4 < 2.5` has the same answer as `a < 10` for every whole `a`. */
function withoutDivision({
  operator,
  left,
  right,
  span,
}: Expression & { kind: "binary" }): Expression | undefined {
  if (left.kind !== "function" || left.name !== REAL_DIVISION) return undefined;
  const [whole, divisor] = left.operands;
  if (divisor.kind !== "number" || right.kind !== "number") return undefined;
  const near = Math.round(right.value * divisor.value);
  const isExact = divisor.value > 0 && divisor.value < 1 / (2 * EPSILON) && near === (near | 0);
  if (!isExact) return undefined;
  const compare = (operator: BinaryOperator, limit: number): Expression => {
    return { kind: "binary", operator, left: whole, right: literal(limit + 0, right.span), span };
  };
  const excess = near / divisor.value - right.value;
  switch (operator) {
    case "==":
    case "!=":
      return Math.abs(excess) <= EPSILON
        ? compare(operator, near)
        : literal(operator === "!=", span);
    case "<":
    case ">=":
      return compare(operator, excess < 0 ? near + 1 : near);
    case ">":
    case "<=":
      return compare(operator, excess > 0 ? near - 1 : near);
    default:
      return undefined;
  }
}
