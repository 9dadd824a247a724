import type { Leaf } from "../runtime/leaf.js";
import type { CheckedNode } from "./nodes/node-type.js";
import type { MappedNode, MappedRule } from "./tree-map.js";
import { convert, literalOf, type Literal, type Value, type Variable } from "./value.js";

/** A tree as the checker leaves it: subtrees expanded, and every name and type resolved. */

export interface CheckedTree {
  readonly root: CheckedNode;
  readonly variables: readonly Variable[];
  /** Leaves that the tree uses and nobody has written. Each just succeeds. */
  readonly stubs: ReadonlyMap<string, Leaf>;
  readonly rules: CheckedRules;
}

export interface CheckedRule extends Pick<
  MappedRule,
  "kind" | "name" | "text" | "span" | "readsMotors"
> {
  readonly condition: Value;
  readonly facts: ReadonlyMap<string, Value>;
  /** For a `whenever`. */
  readonly wait?: { readonly trigger: Value; readonly text: string; readonly ms: number };
}

export interface CheckedRules {
  readonly stated: readonly CheckedRule[];
  readonly assumptions: readonly { readonly text: string; readonly condition: Value }[];
  /** The nodes that `running` asks about, each with the truth that says so. */
  readonly watched: ReadonlyMap<CheckedNode, Variable>;
  /** What `tick.ms` stands for, if a rule reads it. */
  readonly tickLength?: Variable;
}

/** The value of a port that is known when the tree is compiled. */
export function setting(node: CheckedNode, port: string): Literal["written"] | undefined {
  const literal = literalOf(node.inputs.get(port));
  return literal && convert(literal.written, literal.type.settled);
}

/** A node and all below it, parents first. A node's number is its place in this list. */
export function flatten(root: CheckedNode): CheckedNode[] {
  const nodes: CheckedNode[] = [];
  const visit = (node: CheckedNode): void => {
    nodes.push(node);
    node.children.forEach(visit);
  };
  visit(root);
  return nodes;
}

/** Nodes, parents first, as the symbol table has them. */
export function mapNodes(nodes: readonly CheckedNode[]): MappedNode[] {
  const numbers = new Map(nodes.map((node, number) => [node, number]));
  return nodes.map(({ type, name, label, ports, children, span }) => ({
    kind: type.kind,
    name,
    label,
    ports,
    children: children.map((child) => numbers.get(child)!),
    span,
  }));
}
