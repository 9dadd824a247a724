import type {
  CallNode,
  Document,
  LeafDeclaration,
  PortDeclaration,
  TreeDefinition,
} from "../../language/model.js";
import { adviceOf, slipFor } from "../../base/advice.js";
import { formatSpan, type Span } from "../../base/span.js";
import { listOf } from "../../base/words.js";
import type { Leaf } from "../../runtime/leaf.js";
import { LONGEST_MOVE_TICK_MS } from "../drivetrain.js";
import { BUILT_INS } from "../nodes/catalogue.js";
import type { NodeType } from "../nodes/node-type.js";
import type { RobotShape } from "../shape.js";
import type { Findings } from "./findings.js";

export type Definition =
  | { readonly kind: "leaf"; readonly leaf: Leaf }
  | { readonly kind: "declared"; readonly ports: readonly PortDeclaration[] }
  | { readonly kind: "tree"; readonly tree: TreeDefinition }
  | { readonly kind: "built-in"; readonly type: NodeType };

type Call = CallNode & { readonly span: Span };

/** What people who come from other libraries are likely to type. */
const KNOWN_AS = new Map([
  ["Selector", "Fallback"],
  ["ReactiveSelector", "ReactiveFallback"],
  ["Sleep", "Wait"],
  ["Condition", "WaitUntil"],
]);

export function describesBuiltIn(
  { name, ports, fromPalette }: LeafDeclaration,
  { drivetrain }: RobotShape,
): boolean {
  const type = BUILT_INS.get(name);
  if (!type || !fromPalette || (type.needsDrivetrain && !drivetrain)) return false;
  // Only our own palette would list every port of a node whose name others had first.
  const count = Object.keys(type.ports ?? {}).length;
  if (type.yieldsName && (isParent(type) || ports.length !== count)) return false;
  return ports.every((port) => type.otherPorts || Object.hasOwn(type.ports ?? {}, port.name));
}

export function isParent(type?: NodeType): boolean {
  return type?.kind === "composite" || type?.kind === "decorator";
}

/** Whether a use has children if the type takes them, and else has ports. */
function hasShapeOf(type: NodeType, { ports, children }: CallNode): boolean {
  return children.length > 0 === isParent(type) && ports.length > 0 !== isParent(type);
}

function requiredPorts({ ports = {} }: NodeType): string[] {
  return Object.keys(ports).filter((port) => !ports[port].optional && !("default" in ports[port]));
}

function usageOf(name: string, type: NodeType): string {
  const ports = requiredPorts(type).map((port) => `\`${port}\``);
  const takes = isParent(type)
    ? "children, and no ports"
    : `${listOf(ports, "and")}, and no children`;
  return `Espalier's own \`${name}\` takes ${takes}.`;
}

/** What each node name stands for. A project's own nodes beat the built-in ones. */
export class Definitions {
  readonly trees = new Map<string, TreeDefinition>();
  private readonly own = new Map<string, Definition>();

  constructor(
    document: Document,
    private readonly shape: RobotShape,
    private readonly findings: Findings,
  ) {
    for (const tree of document.trees) {
      const first = this.trees.get(tree.name);
      if (first) {
        const message = `this \`${tree.name}\` is never used: the one at ${formatSpan(first.span)} wins`;
        findings.warn("repeated-tree", tree.span, message, "Rename or remove one of them.");
      } else {
        this.trees.set(tree.name, tree);
      }
    }
    for (const leaf of document.leaves.filter((each) => !describesBuiltIn(each, shape))) {
      this.own.set(leaf.name, { kind: "declared", ports: leaf.ports });
    }
    for (const [name, tree] of this.trees) this.own.set(name, { kind: "tree", tree });
    for (const [name, leaf] of shape.leaves) {
      this.own.set(name, { kind: "leaf", leaf });
      const hidden = this.trees.get(name);
      if (hidden && name !== document.entry) {
        const message = `this \`${name}\` is never used: the leaf of that name wins`;
        findings.warn("repeated-tree", hidden.span, message, "Rename one of them.");
      }
    }
  }

  find(node: CallNode): Definition | undefined {
    const { name, builtIn } = node;
    const named = BUILT_INS.get(name);
    const type = named?.yieldsName && !builtIn && !hasShapeOf(named, node) ? undefined : named;
    return (builtIn ? undefined : this.own.get(name)) ?? (type && { kind: "built-in", type });
  }

  reportUnknown({ name, span, ports, children }: Call, variables: () => string[]): void {
    const isBare = ports.length === 0 && children.length === 0;
    const among = children.length > 0 ? "parents" : isBare ? "bare names" : "nodes";
    const names = (): string[] =>
      [...BUILT_INS.keys(), ...this.own.keys(), ...(isBare ? variables() : [])].filter(
        (each) => children.length === 0 || this.takesChildren(each),
      );
    const { keywords, usages, writeAsTree } = this.findings.spellingAt(span);
    const meant = KNOWN_AS.get(name) ?? keywords?.get(name);
    const usage = BUILT_INS.has(name) ? usageOf(name, BUILT_INS.get(name)!) : usages?.get(name);
    const remedy =
      children.length > 0
        ? `${writeAsTree} To try the tree without it, use \`--stubs\`, or \`stubs\` in \`desk()\`.`
        : "Export a leaf of that name from the project's leaves, or check with `--stubs`.";
    const hint = meant
      ? slipFor(name, meant)
      : (usage ?? this.findings.suggest(name, among, names) ?? remedy);
    const looksLikeVariable = isBare && /^[a-z]/.test(name);
    const code = looksLikeVariable ? "unknown-variable" : "unknown-node";
    const message = `unknown ${looksLikeVariable ? "variable or node" : "node"} \`${name}\``;
    this.findings.add(
      { severity: "error", code, span, message, ...adviceOf(hint) },
      `${code} ${name}`,
    );
  }

  private takesChildren(name: string): boolean {
    const own = this.own.get(name);
    return own
      ? own.kind === "tree" && own.tree.children.length > 0
      : isParent(BUILT_INS.get(name));
  }

  reportUnwritten({ name, span }: Call, allowStubs: boolean): void {
    if (allowStubs) return;
    const mayBeMove = BUILT_INS.get(name)?.needsDrivetrain && !this.shape.drivetrain;
    const rival = mayBeMove ? ` Espalier's own \`${name}\` needs an encoder on each wheel.` : "";
    this.findings.warn(
      UNWRITTEN_LEAF,
      span,
      `\`${name}\` is declared, but the project has no such leaf`,
      `Export it from the project's leaves before you run the tree.${rival}`,
    );
  }

  /** Whether a leaf's use must be of another robot's node, which had the name before Espalier's did. */
  isOlderLeaf({ builtIn, ports }: CallNode, type: NodeType): boolean {
    if (!type.yieldsName || builtIn || isParent(type)) return false;
    const given = ports.map(({ port }) => port);
    return (
      (type.needsDrivetrain && !this.shape.drivetrain) ||
      given.some((port) => !Object.hasOwn(type.ports!, port)) ||
      requiredPorts(type).some((port) => !given.includes(port))
    );
  }

  reportUnmetNeeds({ name, span }: Call, { needsDrivetrain }: NodeType): void {
    const { drivetrain, tickMs } = this.shape;
    const report = (message: string, hint: string) =>
      this.findings.add({ severity: "error", code: "cannot-move", span, message, hint }, "moves");
    if (needsDrivetrain && !drivetrain) {
      report(
        `\`${name}\` needs an encoder on each wheel, and this robot has none`,
        "Give both motors an `encoder: { a, b, countsPerTurn }`, and `body` a `wheelDiameterMm` and a `wheelBaseMm`. Without them, use `Drive` with `ms`.",
      );
    } else if (needsDrivetrain && tickMs > LONGEST_MOVE_TICK_MS) {
      report(
        `\`${name}\` cannot steer with ticks of ${tickMs} ms`,
        `Set \`tickMs\` to ${LONGEST_MOVE_TICK_MS} or less.`,
      );
    }
  }

  /** Reports, and returns, whether another robot's node of the same name must be meant. */
  reportForeign({ name, ports, builtIn, span }: Call, type: NodeType): boolean {
    const specs = type.ports ?? {};
    const foreign = ports.find(({ port }) => !Object.hasOwn(specs, port));
    if (!foreign || builtIn || type.otherPorts) return false;
    this.findings.warn(
      "foreign-node",
      span,
      `Espalier's \`${name}\` has no port \`${foreign.port}\`, so this is taken for another node`,
      this.findings.spellingAt(span).declareNode(name),
    );
    return true;
  }

  reportStubbedParent(node: Call, allowStubs: boolean): void {
    const { name, span } = node;
    const { writeAsTree, removeChildren } = this.findings.spellingAt(span);
    if (allowStubs) {
      const message = `\`${name}\` is an unknown node with children; a \`Sequence\` stands in for it`;
      this.findings.warn("stubbed-parent", span, message, writeAsTree);
    } else if (this.find(node)) {
      const message = `\`${name}\` is a leaf, so it takes no children`;
      this.findings.error("wrong-child-count", span, message, removeChildren);
    }
  }
}

/** Worth a warning in a check, but an error in a tree that is to run. */
export const UNWRITTEN_LEAF = "unwritten-leaf";
