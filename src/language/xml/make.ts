import type { Span } from "../../base/span.js";
import { literal, type Expression, type TreeNode } from "../model.js";
import type { Attribute } from "./elements.js";
import type { Statement } from "./script.js";

/** Small makers of model nodes. Their names are still keys, and their values have no types yet. */

export type Ports = Readonly<Record<string, Expression | undefined>>;

export function builtIn(
  name: string,
  span: Span,
  children: readonly TreeNode[] = [],
  values: Ports = {},
): TreeNode {
  const ports = Object.entries(values).flatMap(([port, value]) =>
    value ? [{ port, value, span: value.span }] : [],
  );
  return { kind: "call", name, builtIn: true, ports, children, span };
}

export function test(condition: Expression): TreeNode {
  return { kind: "test", condition, span: condition.span };
}

export function always(succeeds: boolean, span: Span): TreeNode {
  return test(literal(succeeds, span));
}

export function branch(span: Span, condition: TreeNode, then: TreeNode, other: TreeNode): TreeNode {
  return { kind: "if", condition, then: [then], otherwise: [other], span };
}

/** Runs `then` once the condition holds, and gives running until it does. */
export function once(span: Span, condition: TreeNode, then: TreeNode): TreeNode {
  return { kind: "if", condition: builtIn("WaitUntil", span, [condition]), then: [then], span };
}

export function sequence(span: Span, nodes: readonly TreeNode[]): TreeNode {
  if (nodes.length > 1) return builtIn("Sequence", span, nodes);
  return nodes[0] ?? always(true, span);
}

export function isSet(key: Expression): Expression {
  return { kind: "function", name: "isSet", operands: [key], span: key.span };
}

function assignments(statements: readonly Statement[]): TreeNode[] {
  return statements.flatMap(({ target, value, span }) =>
    target === undefined ? [] : [{ kind: "assign", target, value, span }],
  );
}

export function action(statements: readonly Statement[], span: Span): TreeNode {
  return sequence(span, assignments(statements));
}

/** The last statement gives the answer. */
export function condition(statements: readonly Statement[], span: Span): TreeNode {
  const last = statements.at(-1);
  if (!last) return always(true, span);
  const answer: Expression =
    last.target === undefined ? last.value : { kind: "name", name: last.target, span: last.span };
  return sequence(span, [...assignments(statements), test(answer)]);
}

/** The key that an attribute points to with `{key}` or `{=}`, if it does. */
export function keyIn({ name, value }: Pick<Attribute, "name" | "value">): string | undefined {
  if (value === "=" || value === "{=}") return name;
  return /^ *\$?\{(.+)\} *$/s.exec(value)?.[1];
}

export function portValue(attribute: Attribute): Expression {
  const [name, span] = [keyIn(attribute), attribute.spanOf()];
  return name === undefined
    ? { kind: "text", value: attribute.value, loose: true, span }
    : { kind: "name", name, span };
}

/** For an attribute that names a key, with braces or without. */
export function keyValue(attribute: Attribute): Expression & { kind: "name" } {
  return { kind: "name", name: keyIn(attribute) ?? attribute.value, span: attribute.spanOf() };
}
