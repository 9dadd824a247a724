import type { Diagnostic } from "../../language/diagnostics.js";
import type { CallNode, Document, Span } from "../../language/model.js";
import { Definitions, type Definition } from "../check/definitions.js";
import { Findings } from "../check/findings.js";
import { Blackboard } from "../check/scope.js";
import { declaredPorts } from "../check/subtrees.js";
import { leafType } from "../nodes/leaf.js";
import type { PortSpec } from "../nodes/node-type.js";
import type { RobotShape } from "../shape.js";

export interface Callee {
  /** Undefined for a node that nobody has defined. */
  readonly definition?: Definition;
  readonly ports: ReadonlyMap<string, PortSpec>;
}

/** A document that has passed its check, and what has come up in converting it. */
export class Source {
  readonly definitions: Definitions;
  private readonly findings = new Findings();
  private readonly blackboard: Blackboard;
  /** The check has reported all that there is to say of the document itself. */
  private readonly unheard = new Findings();

  constructor(
    readonly document: Document,
    readonly shape: RobotShape,
  ) {
    this.definitions = new Definitions(document, shape.leaves, this.unheard);
    this.blackboard = new Blackboard(this.unheard, shape);
  }

  isHardware(name: string): boolean {
    return this.blackboard.isHardware(name);
  }

  callee(call: CallNode): Callee {
    const definition = this.definitions.find(call);
    if (!definition) return { ports: new Map() };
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

  /** Something that has no equal in the other form, so that nothing is written. */
  refuse(span: Span, message: string, hint: string): void {
    this.findings.error("cannot-convert", span, message, hint);
  }

  /** Something that is lost, though the tree still behaves the same. */
  note(span: Span, message: string, hint?: string): void {
    this.findings.warn("not-kept", span, message, hint);
  }

  get diagnostics(): Diagnostic[] {
    return this.findings.all;
  }
}

export function typeName({ type }: PortSpec): string | undefined {
  return typeof type === "object" ? type.known : type;
}
