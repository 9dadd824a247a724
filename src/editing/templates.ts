import type { NodeKind } from "../compiler/tree-map.js";
import { ARROWS } from "../language/btc/operators.js";
import type { Dialect } from "../language/source.js";
import type { NodeInfo, PortInfo } from "./vocabulary.js";

/** A new node's text. Its children go between the two parts, and one that takes none has only the first. */
export interface Template {
  readonly name: string;
  readonly kind: NodeKind;
  readonly opening: string;
  readonly closing?: string;
  readonly node?: NodeInfo;
}

/** What a first tree is made of. */
export const EVERYDAY = [
  ...[
    "Drive",
    "Straight",
    "Turn",
    "Wait",
    "Stop",
    "Condition",
    "ScriptCondition",
    "Assignment",
    "Script",
  ],
  ...[
    "Sequence",
    "Fallback",
    "ReactiveSequence",
    "ReactiveFallback",
    "if",
    "while",
    "Repeat",
    "Timeout",
  ],
];

/** Values with which a new node does something that can be seen. */
const SAMPLES = new Map(
  Object.entries({
    ...{ left: "50", right: "50", degrees: "90", max: "100", below: "200", until: "300" },
    ...{ n: "3", num_cycles: "3", num_attempts: "3", kp: "0.5", code: "true", if: "true" },
  }),
);

/** A first value for a port, as it would be written there. */
export function sampleFor(port: PortInfo, dialect: Dialect): string {
  const { name, direction, type, measure, choices } = port;
  const isXml = dialect === "xml";
  if (direction !== "in") return isXml ? `{${name}}` : name;
  if (type === "bool") return "true";
  if (type === "symbol") return isXml ? (choices?.[0] ?? "text") : `"${choices?.[0] ?? "text"}"`;
  if (SAMPLES.has(name)) return SAMPLES.get(name)!;
  if (measure === "time") return isXml ? "1000" : "1s";
  if (measure === "length") return isXml ? "200" : "20cm";
  return "0";
}

/** `mark` is given each value, for an editor that lets its user step through them. */
export function templateOf(
  node: NodeInfo,
  dialect: Dialect,
  mark: (value: string, index: number) => string = (value) => value,
): Template {
  const { name, kind, origin, mostChildren } = node;
  const needed = node.ports.filter(({ isNeeded }) => isNeeded);
  const values = needed.map((port, index) => mark(sampleFor(port, dialect), index));
  const made = (opening: string, closing?: string): Template => ({
    name,
    kind,
    opening,
    closing,
    node,
  });
  if (dialect === "xml") {
    const attributes = needed.map((port, index) => ` ${port.name}="${values[index]}"`).join("");
    if (mostChildren > 0) return made(`<${name}${attributes}>`, `</${name}>`);
    return made(`<${origin === "tree" ? `SubTree ID="${name}"` : name}${attributes}/>`);
  }
  const ports = needed.map(
    (port, index) => `${port.name} ${ARROWS[port.direction]} ${values[index]}`,
  );
  const head = ports.length > 0 ? `${name} (${ports.join(", ")})` : name;
  return mostChildren > 0 ? made(`${head} {`, "}") : made(head);
}

/** What `.btc` has besides named nodes. `test` is a condition that suits the robot. */
export function btcForms(test: string): Template[] {
  return [
    { name: "Condition", kind: "condition", opening: test },
    { name: "Assignment", kind: "action", opening: "count += 1" },
    { name: "if", kind: "composite", opening: `if (${test}) {`, closing: "}" },
    { name: "if … else", kind: "composite", opening: `if (${test}) {`, closing: "} else {}" },
    { name: "while", kind: "composite", opening: `while (${test}) {`, closing: "}" },
  ];
}
