/** The nodes that `until` and `while` stand for, and the way back from them. */

import type { Span } from "../base/span.js";
import type { CallNode, TreeNode } from "./model.js";

type Call = TreeNode & CallNode;

function builtIn(name: string, children: readonly TreeNode[], span: Span): Call {
  return { kind: "call", name, builtIn: true, ports: [], children, span };
}

export function untilForm(work: TreeNode, condition: TreeNode, span: Span): TreeNode {
  return { ...builtIn("ReactiveFallback", [condition, work], span), form: "until" };
}

export function whileForm(condition: TreeNode, body: readonly TreeNode[], span: Span): TreeNode {
  const ended: TreeNode = { kind: "not", operand: condition, span: condition.span };
  const rounds = builtIn("SuccessIsRunning", [builtIn("Sequence", body, span)], span);
  return { ...builtIn("ReactiveFallback", [ended, rounds], span), form: "while" };
}

function isPlain(node: TreeNode | undefined, name: string): node is Call {
  return node?.kind === "call" && node.name === name && node.label === undefined;
}

function opposite(node: TreeNode): TreeNode | undefined {
  if (node.label !== undefined) return undefined;
  if (node.kind === "not") return node.operand;
  if (isPlain(node, "Inverter")) return node.children[0];
  if (node.kind !== "test") return undefined;
  const { condition } = node;
  const isNegated = condition.kind === "unary" && condition.operator === "!";
  return isNegated ? { ...node, condition: condition.operand } : undefined;
}

/** The parts of a `while`, if the children of this `ReactiveFallback` make one. */
export function whileParts({
  children,
}: CallNode): { condition: TreeNode; body: readonly TreeNode[] } | undefined {
  const [ended, rounds] = children;
  if (children.length !== 2 || !isPlain(rounds, "SuccessIsRunning")) return undefined;
  const condition = opposite(ended);
  const [only] = rounds.children;
  return (
    condition && { condition, body: isPlain(only, "Sequence") ? only.children : rounds.children }
  );
}

/** The short form in which one of Espalier's own nodes reads better, if there is one. */
export function formFor(node: CallNode): CallNode["form"] {
  if (node.name !== "ReactiveFallback" || node.children.length !== 2) return undefined;
  if (whileParts(node)) return "while";
  const [condition, work] = node.children;
  const isShort = work.kind === "call" && work.children.length === 0;
  const isLabelled = condition.label !== undefined || work.label !== undefined;
  return condition.kind === "test" && isShort && !isLabelled ? "until" : undefined;
}
