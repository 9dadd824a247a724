import { compileFile, type CompiledTree } from "../compiler/compile.js";
import type { RobotShape } from "../compiler/shape.js";
import type { MappedVariable } from "../compiler/tree-map.js";
import { UserError } from "../language/diagnostics.js";
import type { CallNode, Direction, Document, Expression, TreeNode } from "../language/model.js";
import { readDocument } from "../language/read.js";
import { childrenOf } from "../language/walk.js";
import { SUCCESS, type Leaf, type Port, type PortType } from "../runtime/leaf.js";
import { unknown } from "./mock-robot.js";

const ZEROS: Readonly<Record<PortType, unknown>> = { int: 0, bool: false, symbol: "", ref: null };
const GIVES_BOOL = new Set(["!", "<", "<=", ">", ">=", "==", "!=", "&&", "||"]);

/** Compiles a tree in which each of these names is a leaf, whether or not it has been written. */
export function compileWithStubs(
  file: string,
  shape: RobotShape,
  names: readonly string[],
): CompiledTree {
  const unwritten = names.filter((name) => !shape.leaves.has(name));
  if (unwritten.length === 0) return compileFile(file, shape);

  // A lenient compile finds the variables' types. The strict one then forgives only these names.
  const { variables } = compileFile(file, shape, { stubs: true }).map;
  const { document } = readDocument(file);
  const added = unwritten.map((name) => [name, leafFor(name, document, variables)] as const);
  return compileFile(file, { ...shape, leaves: new Map([...shape.leaves, ...added]) });
}

/** A leaf with the ports that the document declares for this name, or maps in its uses. */
function leafFor(name: string, document: Document, variables: readonly MappedVariable[]): Leaf {
  const calls = document.trees.flatMap(({ root }) => callsIn(root));
  const uses = calls.filter((call) => call.name === name);
  if (uses.length === 0) throw unknown("leaf", name, [...new Set(calls.map((call) => call.name))]);
  if (uses.some(({ children }) => children.length > 0)) {
    throw new UserError(`\`${name}\` has children, so it cannot be stubbed.`);
  }
  const declared =
    [...document.trees, ...document.leaves].find((it) => it.name === name)?.ports ?? [];
  const mappings = uses.flatMap(({ ports }) => ports);
  const inputs: Record<string, Port> = {};
  const outputs: Record<string, Port> = {};

  for (const port of new Set([
    ...declared.map((it) => it.name),
    ...mappings.map((it) => it.port),
  ])) {
    const declaration = declared.find((it) => it.name === port);
    const mapped = mappings.filter((it) => it.port === port);
    const example = mapped[0]?.value ??
      declaration?.default ?? { kind: "name", name: port, span: declaration!.span };
    const type = isPortType(declaration?.type) ? declaration.type : typeOf(example, variables);
    // XML has no arrows, so there a port that only ever names a variable may go either way.
    const mayBeWritten = mapped.every(
      ({ value }) => variableIn(value, variables)?.role === "variable",
    );
    const direction: Direction =
      declaration?.direction ?? mapped[0].direction ?? (mayBeWritten ? "inout" : "in");
    const stated = declaration?.default;
    const fallback = stated && "value" in stated ? stated.value : ZEROS[type];
    // A declared port with no default means the variable of the same name.
    const spec = { type, default: declaration && !stated ? undefined : fallback };
    if (direction !== "out") inputs[port] = spec;
    if (direction !== "in") outputs[port] = direction === "out" ? { type } : spec;
  }
  return { inputs, outputs, tick: () => SUCCESS };
}

function callsIn(node: TreeNode): CallNode[] {
  return [...(node.kind === "call" ? [node] : []), ...childrenOf(node).flatMap(callsIn)];
}

function isPortType(type: string | undefined): type is PortType {
  return type !== undefined && Object.hasOwn(ZEROS, type);
}

function variableIn(
  value: Expression,
  variables: readonly MappedVariable[],
): MappedVariable | undefined {
  if (value.kind !== "name") return undefined;
  return variables.find(({ name }) => name.split("/").at(-1) === value.name);
}

function typeOf(value: Expression, variables: readonly MappedVariable[]): PortType {
  switch (value.kind) {
    case "number":
      return Number.isInteger(value.value) ? "int" : "ref";
    case "bool":
      return "bool";
    case "text":
      return "symbol";
    case "name":
      return variableIn(value, variables)?.type ?? (value.name.endsWith(".dead") ? "bool" : "int");
    case "unary":
    case "binary":
      return GIVES_BOOL.has(value.operator) ? "bool" : "int";
    case "choice":
      return typeOf(value.then, variables);
    case "function":
      return "int";
  }
}
