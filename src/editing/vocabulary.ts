import type { Span } from "../base/span.js";
import type { Channel } from "../compiler/channels.js";
import { describesBuiltIn } from "../compiler/check/definitions.js";
import { Findings } from "../compiler/check/findings.js";
import { TICK_LENGTH } from "../compiler/check/rules.js";
import { Blackboard } from "../compiler/check/scope.js";
import { NATIVE_NAMES, ownName } from "../compiler/convert/palette.js";
import { BUILT_INS } from "../compiler/nodes/catalogue.js";
import { leafType } from "../compiler/nodes/leaf.js";
import type { NodeType, PortSpec } from "../compiler/nodes/node-type.js";
import type { RobotShape } from "../compiler/shape.js";
import type { NodeKind } from "../compiler/tree-map.js";
import { printExpression } from "../language/btc/print.js";
import type { Document, PortDeclaration, TreeDefinition } from "../language/model.js";
import type { Dialect } from "../language/source.js";
import type { Native } from "../language/xml/native.js";
import { NATIVES } from "../language/xml/natives.js";

export interface PortInfo extends Pick<PortSpec, "direction" | "choices" | "measure"> {
  readonly name: string;
  readonly type?: string;
  /** As `.btc` writes it. */
  readonly default?: string;
  /** It has no default, and the node cannot do without it. */
  readonly isNeeded: boolean;
  /** Left out, it means the variable of its name. */
  readonly isImplicit?: boolean;
}

export interface NodeInfo {
  readonly name: string;
  readonly kind: NodeKind;
  readonly origin: "built-in" | "leaf" | "declared" | "tree";
  readonly ports: readonly PortInfo[];
  readonly mostChildren: number;
  /** The name under which the manual describes it. */
  readonly topic?: string;
  /** Where a tree's file defines it. */
  readonly span?: Span;
}

/** A name that the robot gives to every tree. */
export interface Reading {
  readonly name: string;
  readonly type: string;
  readonly isOutput: boolean;
  readonly channel?: Channel;
}

export const ONLY_IN_RULES: Reading = { name: TICK_LENGTH, type: "int", isOutput: false };

function fromSpec([name, spec]: [string, PortSpec]): PortInfo {
  const { direction, choices, measure, type, gain, optional, implicit } = spec;
  const isNeeded = !optional && spec.default === undefined;
  return {
    name,
    direction,
    choices,
    measure,
    type: gain ? "decimal" : typeof type === "object" ? type.known : type,
    default: JSON.stringify(spec.default),
    isNeeded,
    isImplicit: implicit && isNeeded,
  };
}

function fromDeclaration({ name, direction, type, default: fallback }: PortDeclaration): PortInfo {
  const written = fallback && printExpression(fallback);
  return { name, direction, type, default: written, isNeeded: !fallback, isImplicit: !fallback };
}

function fromType(name: string, type: NodeType, origin: NodeInfo["origin"]): NodeInfo {
  const { kind, ports = {}, childCount } = type;
  const mostChildren =
    childCount?.[1] ?? (kind === "composite" ? Infinity : +(kind === "decorator"));
  const topic = origin === "built-in" ? name : undefined;
  return { name, kind, origin, ports: Object.entries(ports).map(fromSpec), mostChildren, topic };
}

function fromTree({ name, ports, children, span }: TreeDefinition): NodeInfo {
  const mostChildren = children.some(({ many }) => many) ? Infinity : children.length;
  const described = ports.map(fromDeclaration);
  return { name, kind: "subtree", origin: "tree", ports: described, mostChildren, span };
}

const TOPICS = new Map([
  ...Object.entries(NATIVE_NAMES).map(([own, native]) => [native, own] as const),
  ["Sleep", "Wait"],
  ["Timeout", "Deadline"],
  ["Delay", "Delay"],
  ["UnsetBlackboard", "Unset"],
]);

function fromNative(name: string, { children, required = [], optional = [] }: Native): NodeInfo {
  const [, mostChildren] = children;
  const leafKind = /Condition|^Was/.test(name) ? "condition" : "action";
  const kind = mostChildren > 1 ? "composite" : mostChildren ? "decorator" : leafKind;
  const ports = [...required, ...optional].map((port): PortInfo => ({
    name: port,
    direction: "in",
    measure: port.endsWith("msec") ? "time" : undefined,
    isNeeded: required.includes(port),
  }));
  return { name, kind, origin: "built-in", ports, mostChildren, topic: TOPICS.get(name) };
}

const OWN_NODES = [...BUILT_INS].map(([name, type]) => fromType(name, type, "built-in"));

const NATIVE_NODES = [...NATIVES].flatMap(([name, native]) =>
  native.replacedBy ? [] : fromNative(name, native),
);

/** The nodes that a file of this dialect can name. The project's own come first. */
export function nodesFor(
  { trees, leaves }: Document,
  shape: RobotShape,
  dialect: Dialect,
): Map<string, NodeInfo> {
  const declared = leaves
    .filter((leaf) => !describesBuiltIn(leaf, shape))
    .map(({ name, ports, span }): NodeInfo => {
      const described = ports.map(fromDeclaration);
      return { name, kind: "action", origin: "declared", ports: described, mostChildren: 0, span };
    });
  const projects = [
    ...[...shape.leaves].map(([name, leaf]) => fromType(name, leafType(name, leaf), "leaf")),
    ...trees.map(fromTree),
    ...declared,
  ];
  const inXml = (): NodeInfo[] => [
    ...projects.filter(({ name, origin }) => origin === "tree" || !NATIVES.has(name)),
    ...NATIVE_NODES,
    ...OWN_NODES.filter(({ name }) => !Object.hasOwn(NATIVE_NAMES, name)).map((node) => ({
      ...node,
      name: ownName(node.name),
    })),
  ];
  const nodes = new Map<string, NodeInfo>();
  for (const node of dialect === "xml" ? inXml() : [...projects, ...OWN_NODES]) {
    if (!nodes.has(node.name)) nodes.set(node.name, node);
  }
  return nodes;
}

/** Whether it is worth offering: a move is no use without encoders, and no tree calls the entry. */
export function isOfUse(
  { name, origin, topic }: NodeInfo,
  { entry }: Document,
  shape: RobotShape,
): boolean {
  if (origin === "tree") return name !== entry;
  return !(topic && BUILT_INS.get(topic)?.needsDrivetrain) || shape.drivetrain !== undefined;
}

export function readingsOf(document: Document, shape: RobotShape): Map<string, Reading> {
  const channels = [...shape.sensors, ...shape.outputs];
  const { shared } = new Blackboard(new Findings(document), shape);
  return new Map(
    [...shared].map(([name, { type }]) => {
      const channel = channels.find((each) => each.name === name);
      return [name, { name, type: type.settled, isOutput: channel?.direction === "out", channel }];
    }),
  );
}
