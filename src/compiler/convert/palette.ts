import { PORT_TAGS } from "../../language/xml/models.js";
import { NATIVES, SAME_IN_BOTH } from "../../language/xml/natives.js";
import { OWN_PREFIX } from "../../language/xml/calls.js";
import { printXml, tag, type Tag } from "../../language/xml/print.js";
import { BUILT_INS } from "../nodes/catalogue.js";
import { leafType } from "../nodes/leaf.js";
import type { NodeType, PortSpec } from "../nodes/node-type.js";
import type { RobotShape } from "../shape.js";
import type { NodeKind } from "../tree-map.js";
import { typeName } from "./source.js";

const CATEGORIES: Readonly<Record<NodeKind, string>> = {
  action: "Action",
  condition: "Condition",
  composite: "Control",
  decorator: "Decorator",
  subtree: "SubTree",
};

const CPP_TYPES: Readonly<Record<string, string>> = {
  int: "int",
  bool: "bool",
  symbol: "std::string",
};

/** Espalier's nodes that BehaviorTree.CPP has under another name, with the same ports. */
export const NATIVE_NAMES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(Object.keys(SAME_IN_BOTH).map((name) => [name, name])),
  AsyncSequenceWithMemory: "SequenceWithMemory",
  EagerParallel: "Parallel",
  RepeatUntilFailure: "Repeat",
  RetryUntilSuccessful: "RetryUntilSuccessful",
  FailureIsSuccess: "ForceSuccess",
  SuccessIsFailure: "ForceFailure",
};

/** What one of Espalier's own nodes is called in XML. */
export function ownName(name: string, isHidden = false): string {
  return isHidden || NATIVES.has(name) ? OWN_PREFIX + name : name;
}

export function modelOf(id: string, kind: NodeKind, ports: Iterable<[string, PortSpec]>): Tag {
  const described = [...ports].map(([name, spec]) =>
    tag(PORT_TAGS[spec.direction], {
      name,
      type: spec.gain ? "double" : CPP_TYPES[typeName(spec) ?? ""],
      default: typeof spec.default === "object" ? undefined : spec.default?.toString(),
    }),
  );
  return tag(CATEGORIES[kind], { ID: id }, ...described);
}

const CODE: [string, PortSpec][] = [["code", { direction: "in", type: "symbol" }]];
export const INT_SCRIPT = modelOf("IntScript", "action", CODE);
export const INT_CONDITION = modelOf("IntCondition", "condition", CODE);

/** A `TreeNodesModel` of the project's leaves and of the built-in nodes that Groot2 lacks. */
export function printPalette({ leaves }: RobotShape): string {
  const model = (id: string, { kind, ports = {} }: NodeType): Tag =>
    modelOf(id, kind, Object.entries(ports));
  const own = [...BUILT_INS].filter(([name]) => !Object.hasOwn(NATIVE_NAMES, name));
  const models = [
    ...[...leaves].flatMap(([name, leaf]) =>
      NATIVES.has(name) ? [] : model(name, leafType(name, leaf)),
    ),
    ...own.map(([name, type]) => model(ownName(name, leaves.has(name)), type)),
    INT_SCRIPT,
    INT_CONDITION,
  ];
  return printXml([tag("TreeNodesModel", {}, ...models)]);
}
