import { uniqueName } from "../../language/btc/operators.js";
import { literal } from "../../language/model.js";
import type { CallNode, Direction, Expression } from "../../language/model.js";
import type { TreeDefinition, TreeNode } from "../../language/model.js";
import { nodesIn } from "../../language/walk.js";
import type { Source } from "./source.js";

export type Call = TreeNode & CallNode;

export interface Argument {
  readonly port: string;
  readonly direction: Direction;
  readonly value: Expression;
}

/** The variables of one `.btc` tree, and the XML key that each becomes. */
export class TreeKeys {
  private readonly declared = new Set<string>();
  private readonly writes = new Map<string, number>();
  private readonly keys = new Map<string, string>();
  private readonly given = new Set(["name", "ID"]);
  private readonly isEntry: boolean;

  /** `rootKeys` holds the keys of the root blackboard so far. */
  constructor(
    readonly tree: TreeDefinition,
    private readonly source: Source,
    private readonly rootKeys: Set<string>,
  ) {
    this.isEntry = tree.name === source.document.entry;
    const count = (name: string): void => void this.writes.set(name, this.writesTo(name) + 1);
    const nodes = nodesIn(tree.root);
    for (const { name } of tree.ports) this.declared.add(name);
    for (const node of nodes) if (node.kind === "var") this.declared.add(node.name);
    for (const node of nodes) {
      if (node.kind === "assign") count(node.target);
      if (node.kind === "var" && node.value) count(node.name);
      if (node.kind !== "call" || this.isVariable(node)) continue;
      for (const { direction, value } of this.argumentsOf(node)) {
        if (direction !== "in" && value.kind === "name") count(value.name);
      }
    }
  }

  /** How many places in this tree write to the name. */
  writesTo(name: string): number {
    return this.writes.get(name) ?? 0;
  }

  directionOf(name: string): Direction | undefined {
    return this.tree.ports.find((port) => port.name === name)?.direction;
  }

  /** Whether it is a top-level variable, a sensor or an output. */
  isShared(name: string): boolean {
    return !this.declared.has(name) && this.isSharedName(name);
  }

  private isSharedName(name: string): boolean {
    const { source } = this;
    return source.isHardware(name) || source.document.globals.some((each) => each.name === name);
  }

  isVariable(call: Call): boolean {
    const { name, ports, children, builtIn } = call;
    if (builtIn || ports.length + children.length > 0) return false;
    if (this.declared.has(name) && !this.directionOf(name)) return true;
    const isKnown = this.declared.has(name) || this.isShared(name) || this.writes.has(name);
    return isKnown && !this.source.definitions.find(call);
  }

  /** A call's ports, with those that `.btc` lets it leave out written in. */
  argumentsOf(call: Call): Argument[] {
    const { definition, ports } = this.source.callee(call);
    const { span } = call;
    const all = new Map<string, Argument>();
    for (const { port, direction, value } of call.ports) {
      all.set(port, { port, value, direction: ports.get(port)?.direction ?? direction ?? "inout" });
    }
    for (const [port, spec] of ports) {
      if (all.has(port)) continue;
      const { direction } = spec;
      if (spec.default !== undefined) {
        const value = literal(spec.default, span);
        if (definition?.kind === "tree") all.set(port, { port, direction, value });
      } else if (
        spec.implicit &&
        !call.explicit &&
        !(this.isShared(port) && this.source.isHardware(port))
      ) {
        all.set(port, { port, direction, value: { kind: "name", name: port, span } });
      }
    }
    return [...all.values()].map((each) => ({ ...each, value: this.inlined(each.value) }));
  }

  /** XML has no constants, so a `const` gives way to its value. */
  inlined(term: Expression): Expression {
    if (term.kind !== "name" || this.declared.has(term.name)) return term;
    return this.source.constants.get(term.name) ?? term;
  }

  keyOf(name: string): string {
    if (name.includes(".")) return name;
    if (this.isShared(name))
      return this.isEntry && this.source.isHardware(name) ? name : `@${name}`;
    if (!this.keys.has(name)) this.keys.set(name, this.newKeyFor(name));
    return this.keys.get(name)!;
  }

  private newKeyFor(name: string): string {
    const isParameter = this.directionOf(name) !== undefined;
    // XML declares nothing, so only an `@` can say that a key is meant to come from outside.
    const isOutside = this.isEntry
      ? isParameter || !this.writes.has(name)
      : !isParameter && !this.writes.has(name);
    if (!isOutside) return this.spare(name);
    const key = this.spare(this.isEntry ? name : `${this.tree.name}_${name}`);
    this.rootKeys.add(key);
    return `@${key}`;
  }

  /** A new key of this tree's own. One that starts with `_` could be no subtree's port. */
  spare(wanted: string): string {
    const key = uniqueName(
      wanted.replace(/^_/, "own_"),
      (name) => this.given.has(name) || this.rootKeys.has(name) || this.isSharedName(name),
    );
    this.given.add(key);
    if (this.isEntry) this.rootKeys.add(key);
    return key;
  }
}
