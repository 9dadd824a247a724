import { literal, MAX_DEPTH } from "../model.js";
import { TreeError } from "../../base/errors.js";
import type { Span } from "../../base/span.js";
import type { BinaryOperator, Expression, TreeNode, UnaryOperator } from "../model.js";
import { callerSpan } from "./span.js";

/** A value of this type, or a plain number, truth or text that is one. */
export type Operand<T> = Value<T> | (T & (number | boolean | string));

/** A node, or a truth to test. */
export type Child = Node | Operand<boolean>;

type Int = Operand<number>;

function depthAbove(parts: readonly unknown[], span: Span): number {
  const depths = parts.map((part) =>
    part instanceof Node || part instanceof Value ? part.depth : 1,
  );
  const depth = 1 + depths.reduce((a, b) => Math.max(a, b), 0);
  if (depth <= MAX_DEPTH) return depth;
  const message = `this is nested more than ${MAX_DEPTH} levels deep`;
  throw new TreeError([{ severity: "error", code: "too-deep", message, span }], new Map());
}

export function expressionOf(operand: unknown, span: Span): Expression {
  if (operand instanceof Value) return operand.expression;
  if (["number", "boolean", "string"].includes(typeof operand))
    return literal(operand as string, span);
  const message = "only a number, a truth, text or a value from the builder can stand here";
  const hint = "Pass an object in a `ref` variable, and set that before the first tick.";
  throw new TreeError([{ severity: "error", code: "type-clash", message, hint, span }], new Map());
}

export function nodeOf(child: Child, span: Span): TreeNode {
  if (child instanceof Node) return child.model;
  const condition = expressionOf(child, span);
  return { kind: "test", condition, span: condition.span };
}

export class Node {
  readonly depth: number;

  constructor(
    readonly model: TreeNode,
    private readonly children: readonly Child[] = [],
  ) {
    this.depth = depthAbove(
      children.filter((child) => child instanceof Node),
      model.span,
    );
  }

  /** The same node with a label, for graphs and the monitor. */
  labelled(label: string): Node {
    return new Node({ ...this.model, label }, this.children);
  }
}

/** An expression that the tree works out as it runs. */
export class Value<T> {
  /** Never set: it only carries the type. */
  declare readonly type?: T;
  readonly depth: number;

  constructor(
    readonly expression: Expression,
    operands: readonly unknown[] = [],
  ) {
    this.depth = depthAbove(operands, expression.span);
  }

  eq(other: Operand<T>): Value<boolean> {
    return binary(this, "==", other);
  }
  ne(other: Operand<T>): Value<boolean> {
    return binary(this, "!=", other);
  }
  lt(this: Value<number>, other: Int): Value<boolean> {
    return binary(this, "<", other);
  }
  le(this: Value<number>, other: Int): Value<boolean> {
    return binary(this, "<=", other);
  }
  gt(this: Value<number>, other: Int): Value<boolean> {
    return binary(this, ">", other);
  }
  ge(this: Value<number>, other: Int): Value<boolean> {
    return binary(this, ">=", other);
  }
  plus(this: Value<number>, other: Int): Value<number> {
    return binary(this, "+", other);
  }
  minus(this: Value<number>, other: Int): Value<number> {
    return binary(this, "-", other);
  }
  times(this: Value<number>, other: Int): Value<number> {
    return binary(this, "*", other);
  }
  dividedBy(this: Value<number>, other: Int): Value<number> {
    return binary(this, "/", other);
  }
  remainder(this: Value<number>, other: Int): Value<number> {
    return binary(this, "%", other);
  }
  bitAnd(this: Value<number>, other: Int): Value<number> {
    return binary(this, "&", other);
  }
  bitOr(this: Value<number>, other: Int): Value<number> {
    return binary(this, "|", other);
  }
  bitXor(this: Value<number>, other: Int): Value<number> {
    return binary(this, "^", other);
  }
  negated(this: Value<number>): Value<number> {
    return unary("-", this);
  }
  abs(this: Value<number>): Value<number> {
    return call("abs", this);
  }
  min(this: Value<number>, other: Int): Value<number> {
    return call("min", this, other);
  }
  max(this: Value<number>, other: Int): Value<number> {
    return call("max", this, other);
  }
  clamp(this: Value<number>, low: Int, high: Int): Value<number> {
    return call("clamp", this, low, high);
  }
  sign(this: Value<number>): Value<number> {
    return call("sign", this);
  }
  map(this: Value<number>, fromLow: Int, fromHigh: Int, toLow: Int, toHigh: Int): Value<number> {
    return call("map", this, fromLow, fromHigh, toLow, toHigh);
  }
  and(this: Value<boolean>, other: Operand<boolean>): Value<boolean> {
    return binary(this, "&&", other);
  }
  or(this: Value<boolean>, other: Operand<boolean>): Value<boolean> {
    return binary(this, "||", other);
  }
  not(this: Value<boolean>): Value<boolean> {
    return unary("!", this);
  }

  /** `this ? then : otherwise` */
  choose(this: Value<boolean>, then: Int, otherwise: Int): Value<number>;
  choose(this: Value<boolean>, then: Operand<boolean>, otherwise: Operand<boolean>): Value<boolean>;
  choose(this: Value<boolean>, then: Operand<string>, otherwise: Operand<string>): Value<string>;
  choose(this: Value<boolean>, ...branches: unknown[]): unknown {
    const span = callerSpan();
    const [then, otherwise] = branches.map((each) => expressionOf(each, span));
    const choice: Expression = { kind: "choice", test: this.expression, then, otherwise, span };
    return new Value(choice, [this, ...branches]);
  }
}

/** A variable, a sensor or an output. */
export class Variable<T> extends Value<T> {
  constructor(
    readonly name: string,
    span: Span,
  ) {
    super({ kind: "name", name, span });
  }

  /** A node that assigns to it. */
  set(value: Operand<T>): Node {
    const span = callerSpan();
    return new Node({ kind: "assign", target: this.name, value: expressionOf(value, span), span });
  }

  isSet(): Value<boolean> {
    return call("isSet", this);
  }
}

function unary<T>(operator: UnaryOperator, value: Value<T>): Value<T> {
  const operand = value.expression;
  return new Value({ kind: "unary", operator, operand, span: callerSpan(2) }, [value]);
}

function binary<T>(first: unknown, operator: BinaryOperator, second: unknown): Value<T> {
  const span = callerSpan(2);
  const [left, right] = [first, second].map((each) => expressionOf(each, span));
  return new Value({ kind: "binary", operator, left, right, span }, [first, second]);
}

function call<T>(name: string, ...values: unknown[]): Value<T> {
  const span = callerSpan(2);
  const operands = values.map((each) => expressionOf(each, span));
  return new Value({ kind: "function", name, operands, span }, values);
}
