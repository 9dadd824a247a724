import type { Span } from "../../base/span.js";
import { printExpression, printPorts } from "../../language/btc/print.js";
import { isBlank } from "../../language/loose-text.js";
import {
  MAX_DEPTH,
  MAX_NODES,
  type CallNode,
  type Expression,
  type PortMapping,
  type TreeDefinition,
  type TreeNode,
} from "../../language/model.js";
import { asExpression, childrenOf } from "../../language/walk.js";
import type { Leaf } from "../../runtime/leaf.js";
import { BUILT_INS } from "../nodes/catalogue.js";
import { ASSIGN, IF, subtreeType, TEST } from "../nodes/language.js";
import { leafType, STUB } from "../nodes/leaf.js";
import type { CheckedNode, NodeType } from "../nodes/node-type.js";
import type { Value, Variable } from "../value.js";
import type { Definitions } from "./definitions.js";
import type { Expressions } from "./expressions.js";
import type { Findings } from "./findings.js";
import { expectChildCount, type BoundPorts, type PortBinder } from "./ports.js";
import { Scope, type Blackboard } from "./scope.js";
import { declaredPorts, declaredType, type Parameters } from "./subtrees.js";

type Call = TreeNode & CallNode;

/** One use of a tree: where the names in its body are looked up. */
interface Use {
  readonly scope: Scope;
  /** Names given with `var`, which beat nodes of the same name. */
  readonly vars: ReadonlySet<string>;
  /** Names that the body assigns or maps an output to. */
  readonly written: ReadonlySet<string>;
  readonly callers: readonly string[];
  /** What each child parameter stands for. */
  readonly children: ReadonlyMap<string, readonly Placed[]>;
}

/** A node, and the use of the tree in which it was written. */
interface Placed {
  readonly node: TreeNode;
  readonly use: Use;
}

/** The nodes that a test replaces: by the built-in node named, or else by a leaf of their name. */
export type StandIns = ReadonlyMap<string, string | undefined>;

export interface Tools {
  readonly findings: Findings;
  readonly definitions: Definitions;
  readonly blackboard: Blackboard;
  readonly expressions: Expressions;
  readonly ports: PortBinder;
  readonly parameters: Parameters;
  readonly allowStubs: boolean;
  readonly standIns: StandIns;
}

const NO_PORTS: BoundPorts = { inputs: new Map(), outputs: new Map() };
const CHILD_COUNTS = {
  composite: [0, Infinity],
  decorator: [1, 1],
  subtree: [1, 1],
  action: [0, 0],
  condition: [0, 0],
} as const;
const MOST_MERGED_OPERANDS = 16;

/** Turns trees as written into one tree of checked nodes, with a copy of a subtree for each use. */
export class Expander {
  readonly stubs = new Map<string, Leaf>();
  private readonly useCounts = new Map<string, number>();
  private nodeCount = 0;

  constructor(private readonly tools: Tools) {}

  hasUsed(tree: string): boolean {
    return this.useCounts.has(tree);
  }

  /** Expands a tree that has no caller. The program that runs it may set its parameters. */
  expandRoot(tree: TreeDefinition): { root: CheckedNode; scope: Scope } {
    const { findings, blackboard, parameters } = this.tools;
    this.nodeCount = 0;
    this.useCounts.set(tree.name, 1);
    const scope = new Scope(blackboard, "", undefined, tree.awaitsCaller);
    parameters.declare(tree, declaredPorts(tree.ports, findings), NO_PORTS, scope);
    const children = new Map<string, Placed[]>();
    const use = this.enter(tree, scope, [], children);
    for (const { name, span } of tree.children) {
      const condition: Expression = { kind: "bool", value: true, span };
      children.set(name, [{ node: { kind: "test", condition, span }, use }]);
    }
    return { root: this.one([tree.root], use, 1, tree.span), scope };
  }

  private enter(
    tree: TreeDefinition,
    scope: Scope,
    callers: readonly string[],
    children: Use["children"],
  ): Use {
    const { findings } = this.tools;
    const vars = new Set<string>();
    const written = new Set<string>();
    const visit = (node: TreeNode): void => {
      findings.spend(node.span);
      if (node.kind === "assign") written.add(node.target);
      if (node.kind === "call") {
        for (const { direction, value } of node.ports) {
          if (direction !== "in" && value.kind === "name") written.add(value.name);
        }
      }
      if (node.kind === "var") {
        vars.add(node.name);
        this.declare(node, scope);
      }
      childrenOf(node).forEach(visit);
    };
    visit(tree.root);
    return { scope, vars, written, callers: [...callers, tree.name], children };
  }

  private declare(node: TreeNode & { kind: "var" }, scope: Scope): void {
    const { findings, expressions } = this.tools;
    const { name, span } = node;
    // A tree from the crate may well have a variable called `now`.
    if (scope.isHardware(name) && name !== "now") {
      const message = `\`${name}\` is already the name of a sensor or an output`;
      findings.error("write-to-sensor", span, message, "Give the variable another name.");
    }
    const type = declaredType(node, findings);
    expressions.typing.expect({ type }, scope.declare(name).type, span, `\`${name}\``);
  }

  /** Several nodes where one is needed make a `Sequence`. */
  private one(nodes: readonly TreeNode[], use: Use, depth: number, span: Span): CheckedNode {
    const children = this.all(nodes, use, depth);
    if (children.length === 1) return children[0];
    return this.make(BUILT_INS.get("Sequence")!, "Sequence", { span }, NO_PORTS, children);
  }

  private all(nodes: readonly TreeNode[], use: Use, depth: number): CheckedNode[] {
    return this.placed(nodes, use).map((child) => this.expand(child.node, child.use, depth));
  }

  /** The real children among some nodes, with child parameters replaced by what they stand for. */
  private placed(nodes: readonly TreeNode[], use: Use): Placed[] {
    return nodes.flatMap((node) => {
      const given = isBare(node) ? use.children.get(node.name) : undefined;
      const placed = given ?? (node.kind === "var" && !node.value ? [] : [{ node, use }]);
      this.tools.findings.spend(node.span, 1 + placed.length);
      return placed;
    });
  }

  private expand(node: TreeNode, use: Use, depth: number): CheckedNode {
    const { findings, expressions } = this.tools;
    if (depth > MAX_DEPTH) {
      const message = `the tree is over ${MAX_DEPTH} levels deep once its subtrees are expanded`;
      findings.giveUp(node.span, message, "Flatten it: a `Sequence` in a `Sequence` can often go.");
    }
    const one = (nodes: readonly TreeNode[]): CheckedNode =>
      this.one(nodes, use, depth + 1, node.span);
    const builtIn = (name: string, operands: readonly TreeNode[]): CheckedNode => {
      const children = operands.map((operand) => one([operand]));
      return this.make(BUILT_INS.get(name)!, name, node, NO_PORTS, children);
    };

    const condition = asExpression(node, MOST_MERGED_OPERANDS, (term) => this.asTerm(term, use));
    if (condition) {
      const value = expressions.typed(condition, use.scope, "bool", "a condition");
      const inputs = new Map([["condition", value]]);
      return this.make(TEST, printExpression(condition), node, { ...NO_PORTS, inputs }, []);
    }
    switch (node.kind) {
      case "assign":
      case "var": {
        const name = node.kind === "var" ? node.name : node.target;
        const target = use.scope.write(name, node.span);
        const value = expressions.typed(node.value!, use.scope, target.type, `\`${name}\``);
        const bound = {
          inputs: new Map<string, Value>([["value", value]]),
          outputs: new Map<string, Variable>([["target", target]]),
        };
        return this.make(ASSIGN, `${name} = ${printExpression(node.value!)}`, node, bound, []);
      }
      case "if": {
        const branches = [[node.condition], node.then, ...(node.otherwise ? [node.otherwise] : [])];
        return this.make(IF, "if", node, NO_PORTS, branches.map(one));
      }
      case "not":
        return builtIn("Inverter", [node.operand]);
      case "and":
      case "or":
        return builtIn(node.kind === "and" ? "Sequence" : "Fallback", node.operands);
      default:
        return this.call(node as Call, use, depth);
    }
  }

  private asTerm(node: TreeNode, use: Use): Expression | undefined {
    if (node.kind === "test") return node.condition;
    const isName = node.kind === "call" && this.isVariable(node, use);
    return isName ? { kind: "name", name: node.name, span: node.span } : undefined;
  }

  private isVariable(node: Call, { scope, vars, written, children }: Use): boolean {
    const { name } = node;
    if (!isBare(node) || children.has(name)) return false;
    if (vars.has(name)) return true;
    return !this.tools.definitions.find(node) && (scope.knows(name) || written.has(name));
  }

  private call(node: Call, use: Use, depth: number): CheckedNode {
    const { findings, definitions, ports, allowStubs, standIns } = this.tools;
    if (node.children.length > 0 && !node.builtIn && standIns.has(node.name)) {
      return this.standIn(node, use, depth);
    }
    const definition = definitions.find(node);
    const typed = (type: NodeType): CheckedNode => {
      const specs = new Map(Object.entries(type.ports ?? {}));
      const bound = ports.bind(node, use.scope, specs, type.otherPorts);
      return this.make(type, node.name, node, bound, this.all(node.children, use, depth + 1));
    };

    switch (definition?.kind) {
      case "tree":
        return this.subtree(node, definition.tree, use, depth);
      case "leaf":
        return typed(leafType(node.name, definition.leaf));
      case "declared":
        definitions.reportUnwritten(node, allowStubs);
        ports.bind(
          node,
          use.scope,
          declaredPorts(definition.ports, findings, { optional: node.explicit }),
        );
        return this.stub(node, use, depth);
      case "built-in":
        if (allowStubs && this.hasTooFewChildren(node, definition.type, use)) break;
        if (allowStubs && definitions.isOlderLeaf(node, definition.type)) break;
        definitions.reportUnmetNeeds(node, definition.type);
        if (!allowStubs || !definitions.reportForeign(node, definition.type)) {
          return typed(definition.type);
        }
        break;
      case undefined:
        if (!allowStubs) definitions.reportUnknown(node, () => use.scope.names());
    }
    ports.bindBlindly(node, use.scope);
    return this.stub(node, use, depth);
  }

  /** Whether another robot's node must be meant, which had the name before Espalier's did. */
  private hasTooFewChildren(node: Call, { yieldsName, childCount }: NodeType, use: Use): boolean {
    const [least] = childCount ?? [0];
    return !!yieldsName && !node.builtIn && this.placed(node.children, use).length < least;
  }

  private standIn(node: Call, use: Use, depth: number): CheckedNode {
    const { ports, standIns } = this.tools;
    // Even children that will not run are checked, as they may be what sets a variable.
    const children = this.all(node.children, use, depth + 1);
    const name = standIns.get(node.name);
    if (name === undefined) return this.call({ ...node, children: [] }, use, depth);
    const type = BUILT_INS.get(name)!;
    const specs = new Map(Object.entries(type.ports ?? {}));
    const common = node.ports.filter(({ port }) => specs.has(port));
    ports.bindBlindly(
      { ...node, ports: node.ports.filter(({ port }) => !specs.has(port)) },
      use.scope,
    );
    const bound = ports.bind({ ...node, name, ports: common, explicit: true }, use.scope, specs);
    return this.make(type, node.name, node, bound, children);
  }

  private stub(node: Call, use: Use, depth: number): CheckedNode {
    const children = this.all(node.children, use, depth + 1);
    if (children.length === 0) {
      this.stubs.set(node.name, STUB);
      return this.make(leafType(node.name, STUB), node.name, node, NO_PORTS, []);
    }
    this.tools.definitions.reportStubbedParent(node, this.tools.allowStubs);
    const { lower } = BUILT_INS.get("Sequence")!;
    const type: NodeType = { kind: children.length > 1 ? "composite" : "decorator", lower };
    return this.make(type, node.name, node, NO_PORTS, children);
  }

  private subtree(node: Call, tree: TreeDefinition, use: Use, depth: number): CheckedNode {
    const { findings, blackboard, ports, parameters } = this.tools;
    const specs = declaredPorts(tree.ports, findings, { alias: true });
    const bound = ports.bind(node, use.scope, specs);
    if (use.callers.includes(tree.name)) {
      const cycle = [...use.callers.slice(use.callers.indexOf(tree.name)), tree.name].join(" -> ");
      const hint = "To do something again, use `Repeat` or `Forever`.";
      findings.error("recursion", node.span, `\`${tree.name}\` uses itself: ${cycle}`, hint);
      return this.make(leafType(node.name, STUB), node.name, node, NO_PORTS, []);
    }

    const count = (this.useCounts.get(tree.name) ?? 0) + 1;
    this.useCounts.set(tree.name, count);
    const prefix = `${tree.name}${count > 1 ? `#${count}` : ""}/`;
    const scope = new Scope(blackboard, prefix, {
      scope: use.scope,
      name: tree.name,
      span: node.span,
    });
    const copied = parameters.declare(tree, specs, bound, scope);
    const inner = this.enter(tree, scope, use.callers, this.childArguments(node, tree, use));
    const root = this.one([tree.root], inner, depth + 1, tree.span);
    return this.make(subtreeType(copied), node.name, node, bound, [root]);
  }

  private childArguments(node: Call, tree: TreeDefinition, use: Use): Use["children"] {
    const children = this.placed(node.children, use);
    const least = tree.children.filter(({ many }) => !many).length;
    const most = least < tree.children.length ? Infinity : least;
    expectChildCount(node, children.length, [least, most], this.tools.findings);
    let spare = Math.max(0, children.length - least);
    return new Map(
      tree.children.map(({ name, many }) => {
        const taken = children.splice(0, many ? spare : 1);
        if (many) spare = 0;
        return [name, taken];
      }),
    );
  }

  private make(
    type: NodeType,
    name: string,
    source: { span: Span; label?: string; form?: string; ports?: readonly PortMapping[] },
    { inputs, outputs }: BoundPorts,
    children: CheckedNode[],
  ): CheckedNode {
    const { findings } = this.tools;
    const { span, label, form } = source;
    if (++this.nodeCount > MAX_NODES) {
      const message = `the tree has over ${MAX_NODES} nodes once its subtrees are expanded`;
      findings.giveUp(span, message, "Each use of a subtree counts in full. Use fewer.");
    }
    const counts = type.childCount ?? CHILD_COUNTS[type.kind];
    expectChildCount({ name, span }, children.length, counts, findings);
    const given = source.ports?.filter(({ port, value }) => inputs.has(port) || !isBlank(value));
    const ports = printPorts(given ?? []);
    return { type, name, label, form, ports, span, inputs, outputs, children };
  }
}

function isBare(node: TreeNode): node is Call {
  return node.kind === "call" && !node.builtIn && !node.ports.length && !node.children.length;
}
