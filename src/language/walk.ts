import type { Span } from "../base/span.js";
import type { Expression, Rule, TreeNode } from "./model.js";
import { MAX_DEPTH } from "./model.js";
import type { FileContents, Problems } from "./reader.js";

export function childrenOf(node: TreeNode): readonly TreeNode[] {
  switch (node.kind) {
    case "call":
      return node.children;
    case "if":
      return [node.condition, ...node.then, ...(node.otherwise ?? [])];
    case "not":
      return [node.operand];
    case "and":
    case "or":
      return node.operands;
    default:
      return [];
  }
}

export function expressionsOf(node: TreeNode): readonly Expression[] {
  switch (node.kind) {
    case "call":
      return node.ports.map(({ value }) => value);
    case "test":
      return [node.condition];
    case "assign":
    case "var":
      return node.value ? [node.value] : [];
    default:
      return [];
  }
}

export function expressionsInRule(rule: Rule): Expression[] {
  return rule.kind === "whenever" ? [rule.trigger, rule.condition, rule.within] : [rule.condition];
}

export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "choice":
      return [expression.test, expression.then, expression.otherwise];
    case "function":
      return expression.operands;
    default:
      return [];
  }
}

/** A node and all below it, parents first. */
export function nodesIn(root: TreeNode): TreeNode[] {
  return [root, ...childrenOf(root).flatMap(nodesIn)];
}

/** An expression and all its parts. */
export function termsIn(expression: Expression): Expression[] {
  return [expression, ...operandsOf(expression).flatMap(termsIn)];
}

/** The variables that a node itself reads, writes or declares. */
export function namesUsedBy(node: TreeNode): { name: string; span: Span }[] {
  const read = expressionsOf(node)
    .flatMap(termsIn)
    .filter((term) => term.kind === "name");
  if (node.kind === "assign") return [{ name: node.target, span: node.span }, ...read];
  return node.kind === "var" ? [node, ...read] : read;
}

/** What an assignment adds to its variable or takes from it, if that is all it does. */
export function stepOf(
  target: string,
  value: Expression,
): { operator: "+=" | "-="; amount: Expression } | undefined {
  if (value.kind !== "binary" || (value.operator !== "+" && value.operator !== "-")) return;
  const { left, operator, right } = value;
  if (left.kind === "name" && left.name === target)
    return { operator: `${operator}=`, amount: right };
  return undefined;
}

/**
 * A node as one expression, if `!`, `&&` and `||` join only nodes that `termOf` makes one of. A chain of
 * over `mostOperands` stays a composite, which means the same and nests no deeper.
 */
export function asExpression(
  node: TreeNode,
  mostOperands: number,
  termOf: (node: TreeNode) => Expression | undefined,
): Expression | undefined {
  const { span } = node;
  if (node.kind === "not") {
    const operand = asExpression(node.operand, mostOperands, termOf);
    return operand && { kind: "unary", operator: "!", operand, span };
  }
  if (node.kind !== "and" && node.kind !== "or") return termOf(node);
  if (node.operands.length > mostOperands) return undefined;
  const operator = node.kind === "and" ? "&&" : "||";
  const operands = node.operands.map((operand) => asExpression(operand, mostOperands, termOf));
  return operands.length && operands.every((operand) => operand !== undefined)
    ? operands.reduce((left, right) => ({ kind: "binary", operator, left, right, span }))
    : undefined;
}

/** A copy of a node with each child replaced. */
export function mapChildren(node: TreeNode, replace: (child: TreeNode) => TreeNode): TreeNode {
  const all = (nodes: readonly TreeNode[]): TreeNode[] => nodes.map((each) => replace(each));
  switch (node.kind) {
    case "call":
      return { ...node, children: all(node.children) };
    case "if": {
      const [condition, then] = [replace(node.condition), all(node.then)];
      return { ...node, condition, then, otherwise: node.otherwise && all(node.otherwise) };
    }
    case "not":
      return { ...node, operand: replace(node.operand) };
    case "and":
    case "or":
      return { ...node, operands: all(node.operands) };
    default:
      return node;
  }
}

/** Where an expression first passes the depth limit. It looks no deeper than that. */
export function tooDeepExpression(expression: Expression, depth = 1): Span | undefined {
  if (depth > MAX_DEPTH) return expression.span;
  for (const operand of operandsOf(expression)) {
    const span = tooDeepExpression(operand, depth + 1);
    if (span) return span;
  }
  return undefined;
}

/** Where a node, or an expression in it, first passes the depth limit. */
function tooDeepNode(node: TreeNode, depth = 1): Span | undefined {
  if (depth > MAX_DEPTH) return node.span;
  for (const expression of expressionsOf(node)) {
    const span = tooDeepExpression(expression);
    if (span) return span;
  }
  for (const child of childrenOf(node)) {
    const span = tooDeepNode(child, depth + 1);
    if (span) return span;
  }
  return undefined;
}

export function refuseIfTooDeep(
  { trees, leaves, globals, rules }: FileContents,
  problems: Problems,
): void {
  const defaults = [...trees, ...leaves].flatMap(({ ports }) => ports.map((port) => port.default));
  const values = [
    ...defaults,
    ...globals.flatMap(({ value, range = [] }) => [value, ...range]),
    ...rules.flatMap(expressionsInRule),
  ];
  const span = [
    ...trees.map(({ root }) => tooDeepNode(root)),
    ...values.map((value) => value && tooDeepExpression(value)),
  ].find(Boolean);
  if (span) problems.tooDeep(span);
}
