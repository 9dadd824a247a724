import type { Block, Case, Comparison, Expr, Loop, Operator } from "./types.js";
import type { Shift, ShiftBits, Statement } from "./types.js";

/** Makers of IR that fold constants as they go, so that lowerings need no special cases. */

export type Operand = Expr | number;

const EVALUATE: Record<Operator, (left: number, right: number) => number | boolean> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": Math.imul,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  min: Math.min,
  max: Math.max,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
};

export const OPPOSITE: Readonly<Record<Comparison, Comparison>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

export function isComparison(operator: Operator): operator is Comparison {
  return operator in OPPOSITE;
}

export function constant(value: number | boolean): Expr {
  return { kind: "constant", value: Number(value) | 0 };
}

export function toExpr(operand: Operand): Expr {
  return typeof operand === "number" ? constant(operand) : operand;
}

export function isConstant(expr: Expr, value: number): boolean {
  return expr.kind === "constant" && expr.value === value;
}

export function load(slot: number): Expr {
  return { kind: "load", slot };
}

export function binary(leftOperand: Operand, operator: Operator, rightOperand: Operand): Expr {
  const left = toExpr(leftOperand);
  const right = toExpr(rightOperand);
  return left.kind === "constant" && right.kind === "constant"
    ? constant(EVALUATE[operator](left.value, right.value))
    : { kind: "binary", operator, left, right };
}

export function shift(operand: Expr, operator: Shift, bits: ShiftBits): Expr {
  if (operand.kind !== "constant") return { kind: "shift", operand, operator, bits };
  return constant(operator === "<<" ? operand.value << bits : operand.value >>> bits);
}

/** Compares a slot with a value. */
export function slotIs(slot: number, comparison: Comparison, value: Operand): Expr {
  return binary(load(slot), comparison, value);
}

export function clamp(value: Operand, low: Operand, high: Operand): Expr {
  return binary(binary(value, "min", high), "max", low);
}

export function not(operand: Expr): Expr {
  if (operand.kind === "constant") return constant(!operand.value);
  if (operand.kind === "binary" && isComparison(operand.operator)) {
    return { ...operand, operator: OPPOSITE[operand.operator] };
  }
  return { kind: "not", operand };
}

export function abs(operand: Expr): Expr {
  return operand.kind === "constant" ? constant(Math.abs(operand.value)) : { kind: "abs", operand };
}

function chain(kind: "and" | "or", neutral: number, all: readonly Expr[]): Expr {
  const operands: Expr[] = [];
  for (const operand of all.flatMap((each) => (each.kind === kind ? each.operands : [each]))) {
    if (isConstant(operand, neutral)) continue;
    operands.push(operand);
    if (operand.kind === "constant" && Boolean(operand.value) !== Boolean(neutral)) break;
  }
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? constant(neutral));
}

/** It leaves out every constant 1, so the result is as true as it should be, but may not be 1. */
export function and(operands: readonly Expr[]): Expr {
  return chain("and", 1, operands);
}

export function or(operands: readonly Expr[]): Expr {
  return chain("or", 0, operands);
}

export function select(test: Expr, then: Operand, otherwise: Operand): Expr {
  if (test.kind === "constant") return toExpr(test.value ? then : otherwise);
  return { kind: "select", test, then: toExpr(then), otherwise: toExpr(otherwise) };
}

/** Makes a routine and a call of it. Using the result twice does not copy the body. */
export function routine(body: Block): Expr & { kind: "call" } {
  return { kind: "call", routine: { body } };
}

export function request(call: number, writes: readonly number[]): Expr {
  return { kind: "request", call, writes };
}

/** Statements in any nesting of lists, with `false` and `undefined` for those left out. */
export type Parts = Statement | false | undefined | readonly Parts[];

/** Joins statements, and drops those that follow a certain return. */
export function block(...parts: Parts[]): Block {
  const statements: Statement[] = [];
  const add = (part: Parts): void => {
    if (!part || alwaysReturns(statements)) return;
    if ("kind" in part) statements.push(part);
    else part.forEach(add);
  };
  add(parts);
  return statements;
}

export function alwaysReturns(body: Block): boolean {
  const last = body.at(-1);
  switch (last?.kind) {
    case "return":
      return true;
    case "if":
      return alwaysReturns(last.otherwise) && alwaysReturns(last.then);
    case "match":
      return alwaysReturns(last.otherwise) && last.cases.every((each) => alwaysReturns(each.body));
    default:
      return false;
  }
}

export function store(slot: number, value: Operand): Statement {
  return { kind: "store", slot, value: toExpr(value) };
}

export function increase(slot: number, amount: Operand = 1): Statement {
  return store(slot, binary(load(slot), "+", amount));
}

export function exit(value: Operand): Statement {
  return { kind: "return", value: toExpr(value) };
}

/** Evaluates an expression for its effects. */
export function run(value: Expr): Block {
  return value.kind === "constant" || value.kind === "load" ? [] : [{ kind: "run", value }];
}

export function when(test: Expr, thenParts: Parts, otherwiseParts?: Parts): Block {
  const then = block(thenParts);
  const otherwise = block(otherwiseParts);
  if (test.kind === "constant") return test.value ? then : otherwise;
  if (then.length === 0) return otherwise.length ? when(not(test), otherwise) : run(test);
  // Flat code is cheaper for Espruino to scan, and takes less of its stack.
  if (alwaysReturns(then)) return [{ kind: "if", value: test, then, otherwise: [] }, ...otherwise];
  if (alwaysReturns(otherwise)) return when(not(test), otherwise, then);
  return [{ kind: "if", value: test, then, otherwise }];
}

export function match(value: Expr, cases: readonly Case[], otherwise: Block): Block {
  if (cases.length === 0) return block(run(value), otherwise);
  const [{ values, body }] = cases;
  return cases.length === 1 && values.length === 1
    ? when(binary(value, "==", values[0]), body, otherwise)
    : [{ kind: "match", value, cases, otherwise }];
}

export function loop(
  times: number,
  counter: number,
  body: Parts,
  facts: Pick<Loop, "runsOut" | "node"> = {},
): Block {
  return times > 0 ? [{ kind: "loop", times, counter, body: block(body), ...facts }] : [];
}

/** Runs the block whose key is in the slot, by halving. Any other word runs one of them too. */
export function dispatch(slot: number, blocks: readonly (readonly [number, Block])[]): Block {
  if (blocks.length <= 1) return blocks[0]?.[1] ?? [];
  const half = blocks.length >> 1;
  return when(
    slotIs(slot, "<", blocks[half][0]),
    dispatch(slot, blocks.slice(0, half)),
    dispatch(slot, blocks.slice(half)),
  );
}

/** A block with no return in it, made small enough to use in several places. */
export function shared(...parts: Parts[]): Block {
  const body = block(parts);
  const isSmall = body.length === 1 && (body[0].kind === "run" || storesConstant(body[0]));
  return body.length === 0 || isSmall ? body : run(routine(body));
}

function storesConstant(statement: Statement): boolean {
  return statement.kind === "store" && statement.value.kind === "constant";
}
