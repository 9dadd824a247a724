import {
  chosen,
  flag,
  isRecord,
  named,
  object,
  objectOr,
  optional,
  problemsWith,
  refuseIfAny,
  rule,
  text,
  variants,
  word,
} from "../base/schema.js";
import type { Leaf, PortType } from "../runtime/leaf.js";

const method = rule("a function", (value) => typeof value === "function");

/** On a board, that key would set the object's prototype. */
const hasProtoKey = (value: unknown): boolean =>
  isRecord(value) && Object.hasOwn(value, "__proto__");

function isPlainJson(value: unknown, depth = 0): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value ?? 0) === Object.prototype;
  if (!isPlain || depth >= 16 || hasProtoKey(value)) return false;
  return Object.values(value!).every((v) => isPlainJson(v, depth + 1));
}

const port = variants("type", {
  int: { default: optional(word) },
  bool: { default: optional(flag) },
  symbol: { default: optional(text("text", /^/)) },
  ref: { default: optional(rule("plain JSON", isPlainJson)) },
} satisfies Record<PortType, unknown>);

const namedPorts = named(
  objectOr(
    port,
    rule("a port: int(), bool(), symbol() or ref()", () => false),
  ),
);
const ports = chosen("ports by name", (value) =>
  hasProtoKey(value) ? rule("no port called `__proto__`", () => false) : namedPorts,
);
const common = { inputs: optional(ports), outputs: optional(ports), setup: optional(method) };
const condition = object({ test: method, ...common });
const action = object({
  tick: method,
  ...common,
  drives: optional(flag),
  start: optional(method),
  end: optional(method),
});

const SIGNS_OF_A_LEAF = ["tick", "test", "start", "end", "setup", "inputs", "outputs"];

/** The leaves among a module's named exports, in order of name. Other exports are left alone. */
export function leavesOf(exports: object, file: string): Map<string, Leaf> {
  const leaves = Object.entries(exports)
    .filter(([, value]) => isRecord(value) && SIGNS_OF_A_LEAF.some((key) => key in value))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const problems = leaves.flatMap(([name, leaf]) =>
    name === "default"
      ? "A leaf cannot be the default export. Name it: `export const MyLeaf = action({ ... })`."
      : problemsWith("test" in leaf ? condition : action, leaf, name),
  );
  refuseIfAny(problems, file);
  return new Map(leaves);
}
