import { literal } from "../../language/model.js";
import type { Diagnostic } from "../../base/diagnostics.js";
import type { Span } from "../../base/span.js";
import type { CallNode, Document, Expression, TreeDefinition } from "../../language/model.js";
import { nodesIn } from "../../language/walk.js";
import { Definitions, type Definition } from "../check/definitions.js";
import { Findings } from "../check/findings.js";
import { Blackboard } from "../check/scope.js";
import { declaredPorts } from "../check/subtrees.js";
import { flatten } from "../checked.js";
import type { CheckedTree } from "../checked.js";
import { leafType } from "../nodes/leaf.js";
import type { CheckedNode, PortSpec } from "../nodes/node-type.js";
import { PARALLELS } from "../nodes/parallel.js";
import type { RobotShape } from "../shape.js";
import { convert, type Literal, type Value } from "../value.js";

const CLEAN_UPS = ["Finally", "OnHalted", "TryCatch", "Count"];

export interface Callee {
  /** Undefined for a node that nobody has defined. */
  readonly definition?: Definition;
  readonly ports: ReadonlyMap<string, PortSpec>;
}

/** A document that has passed its check, and what has come up in converting it. */
export class Source {
  readonly definitions: Definitions;
  /** The nodes that a `Parallel` asks again on every tick, only because they do nothing. */
  readonly askedAgain: ReadonlySet<Span>;
  /** The value of each `const`. */
  readonly constants: ReadonlyMap<string, Expression | undefined>;
  private readonly findings: Findings;
  private readonly literals = new Map<Span, Literal[]>();
  private readonly cleaning = new Map<TreeDefinition, boolean>();
  private readonly blackboard: Blackboard;
  /** The check has reported all that there is to say of the document itself. */
  private readonly unheard: Findings;

  constructor(
    readonly document: Document,
    readonly shape: RobotShape,
    entry?: CheckedTree,
    /** The trees of its files that a chosen tree does not use. */
    readonly leftOut: readonly TreeDefinition[] = [],
  ) {
    this.findings = new Findings(document);
    this.unheard = new Findings(document);
    const constants = document.globals.filter(({ kind }) => kind === "const");
    this.constants = new Map(constants.map(({ name, value }) => [name, value]));
    const nodes = entry ? flatten(entry.root) : [];
    this.askedAgain = new Set(nodes.flatMap(checksIn).map(({ span }) => span));
    const given = nodes.flatMap(({ inputs }) => [...inputs.values()]);
    const firsts = entry?.variables.flatMap(({ initial }) => initial ?? []) ?? [];
    for (const each of [...given.flatMap(literalsIn), ...firsts]) {
      if (!this.literals.has(each.span)) this.literals.set(each.span, []);
      this.literals.get(each.span)!.push(each);
    }
    this.definitions = new Definitions(document, shape, this.unheard);
    this.blackboard = new Blackboard(this.unheard, shape);
  }

  isHardware(name: string): boolean {
    return this.blackboard.isHardware(name);
  }

  /** Quoted text as the number or truth that the check found it to stand for, if it did. */
  settled(term: Expression): Expression {
    if (term.kind !== "text") return term;
    const uses = this.literals.get(term.span)?.filter(({ written }) => written === term.value);
    const [meaning, other] = new Set(
      uses?.map(({ written, type }) => convert(written, type.settled)),
    );
    return meaning === undefined || other !== undefined ? term : literal(meaning, term.span);
  }

  /** Whether the check found a use for this plain value. */
  isRead({ span }: Expression): boolean {
    return this.literals.has(span);
  }

  callee(call: CallNode): Callee {
    const definition = this.definitions.find(call);
    const isStub =
      definition?.kind === "built-in" && this.definitions.isOlderLeaf(call, definition.type);
    if (!definition || isStub) return { ports: new Map() };
    if (definition.kind === "tree" || definition.kind === "declared") {
      const { ports } = definition.kind === "tree" ? definition.tree : definition;
      return { definition, ports: declaredPorts(ports, this.unheard) };
    }
    const type =
      definition.kind === "leaf" ? leafType(call.name, definition.leaf) : definition.type;
    const ports = new Map(Object.entries(type.ports ?? {}));
    const isForeign = !type.otherPorts && call.ports.some(({ port }) => !ports.has(port));
    if (isForeign) return { ports: new Map() };
    for (const { port } of call.ports) if (!ports.has(port)) ports.set(port, type.otherPorts!);
    return { definition, ports };
  }

  /** Whether a halt of this tree can read or write variables. */
  cleansUp(tree: TreeDefinition): boolean {
    if (!this.cleaning.has(tree)) {
      this.cleaning.set(
        tree,
        nodesIn(tree.root).some((node) => {
          if (node.kind !== "call") return false;
          const definition = this.definitions.find(node);
          if (definition?.kind === "tree") return this.cleansUp(definition.tree);
          if (definition?.kind === "leaf")
            return !!definition.leaf.end && !!definition.leaf.outputs;
          return CLEAN_UPS.includes(node.name);
        }),
      );
    }
    return this.cleaning.get(tree)!;
  }

  /** Something that has no equal in the other form, so that nothing is written. */
  refuse(span: Span, message: string, hint: string): void {
    this.findings.error("cannot-convert", span, message, hint);
  }

  /** Something that is lost, but is no reason to write nothing. */
  note(span: Span, message: string, hint?: string): void {
    this.findings.warn("not-kept", span, message, hint);
  }

  get diagnostics(): Diagnostic[] {
    return this.findings.all;
  }
}

function checksIn({ type, inputs, children }: CheckedNode): CheckedNode[] {
  if (type !== PARALLELS.Parallel || inputs.has("synchronise")) return [];
  const branches = children.map(flatten);
  return branches.filter((nodes) => nodes.every((node) => node.type.kind !== "action")).flat();
}

function literalsIn(value: Value): Literal[] {
  if (value.kind === "operation") return value.operands.flatMap(literalsIn);
  return value.kind === "literal" ? [value] : [];
}

export function typeName({ type }: PortSpec): string | undefined {
  return typeof type === "object" ? type.known : type;
}
