import type { Leaf, PortType } from "../runtime/leaf.js";
import {
  flag,
  isRecord,
  named,
  object,
  objectOr,
  optionals,
  rule,
  variants,
  whole,
} from "../base/schema.js";
import { refuseIfAny } from "./validate.js";

const method = rule("a function", (value) => typeof value === "function");

function isPlainJson(value: unknown, depth = 0): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value ?? 0) === Object.prototype;
  return isPlain && depth < 16 && Object.values(value!).every((v) => isPlainJson(v, depth + 1));
}

const port = variants("type", {}, {
  int: optionals({ default: whole(-(2 ** 31), 2 ** 31 - 1) }),
  bool: optionals({ default: flag }),
  symbol: optionals({ default: rule("text", (value) => typeof value === "string") }),
  ref: optionals({ default: rule("plain JSON", isPlainJson) }),
} satisfies Record<PortType, unknown>);

const ports = named(
  objectOr(
    port,
    rule("a port: int(), bool(), symbol() or ref()", () => false),
  ),
);
const common = optionals({ inputs: ports, outputs: ports, setup: method });
const condition = object({ test: method, ...common });
const action = object({
  tick: method,
  ...common,
  ...optionals({ drives: flag, start: method, end: method }),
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
      : ("test" in leaf ? condition : action).problems(leaf, name),
  );
  refuseIfAny(problems, file);
  return new Map(leaves);
}
