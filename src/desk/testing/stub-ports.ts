import { hasErrors } from "../../base/diagnostics.js";
import { TreeError, UserError } from "../../base/errors.js";
import type { Files } from "../../base/files.js";
import { unknown } from "../../base/only-keys.js";
import { checkFile, namesIn } from "../../compiler/check.js";
import { flatten } from "../../compiler/checked.js";
import { compileFile, type CompiledTree } from "../../compiler/compile.js";
import type { RobotShape } from "../../compiler/shape.js";
import type {
  CallNode,
  Document,
  Expression,
  PortDeclaration,
  TreeNode,
} from "../../language/model.js";
import { readDocument } from "../../language/read.js";
import { childrenOf } from "../../language/walk.js";
import { SUCCESS, type Leaf, type Port, type PortType } from "../../runtime/leaf.js";

const ZEROS: Readonly<Record<PortType, unknown>> = { int: 0, bool: false, symbol: "", ref: null };

interface StubPort extends Omit<PortDeclaration, "span"> {
  readonly isDeclared: boolean;
}

/** Compiles a tree in which each of these names is a leaf, whether or not it has been written. */
export function compileWithStubs(
  files: Files,
  file: string,
  shape: RobotShape,
  names: readonly string[],
): CompiledTree {
  const unwritten = names.filter((name) => !shape.leaves.has(name));
  if (unwritten.length === 0) return compileFile(files, file, shape);
  const { document, diagnostics } = readDocument(files, file, undefined, {
    names: [...namesIn(shape), ...names],
  });
  if (hasErrors(diagnostics)) throw new TreeError(diagnostics, document.sources);

  const shapeWith = (typeOf: (leaf: string, port: string) => PortType | undefined): RobotShape => {
    const leaves = new Map(shape.leaves);
    for (const name of unwritten) {
      leaves.set(
        name,
        leafWith(portsOf(name, document, shape), (port) => typeOf(name, port)),
      );
    }
    return { ...shape, leaves };
  };
  // The checker lets a port with no type take any, so a first pass finds what each is given.
  const { entry } = checkFile(
    files,
    file,
    shapeWith(() => undefined),
    { stubs: true },
  );
  if (!entry)
    return compileFile(
      files,
      file,
      shapeWith(() => undefined),
    );
  const nodes = flatten(entry.tree.root);
  const typeFound = (leaf: string, port: string): PortType =>
    nodes
      .filter(({ name }) => name === leaf)
      .map(({ inputs, outputs }) => (inputs.get(port) ?? outputs.get(port))?.type.settled)
      .find(Boolean) ?? "int";
  return compileFile(files, file, shapeWith(typeFound));
}

/** The ports that the document declares for this name, and any others that its uses map. */
function portsOf(name: string, document: Document, shape: RobotShape): StubPort[] {
  const calls = document.trees.flatMap(({ root }) => callsIn(root));
  const uses = calls.filter((call) => call.name === name);
  if (uses.length === 0) throw unknown("leaf", name, [...new Set(calls.map((call) => call.name))]);
  if (uses.some(({ children }) => children.length > 0)) {
    throw new UserError(`\`${name}\` has children, so it cannot be stubbed.`);
  }
  const ports = new Map<string, StubPort>();
  for (const { port, direction, value } of uses.flatMap((use) => use.ports)) {
    // XML has no arrows, so there a port that names a variable may go either way.
    const guess = isVariable(value, shape) ? "inout" : ports.get(port)?.direction;
    ports.set(port, { name: port, direction: direction ?? guess ?? "in", isDeclared: false });
  }
  const definition = [...document.trees, ...document.leaves].find((it) => it.name === name);
  for (const port of definition?.ports ?? []) ports.set(port.name, { ...port, isDeclared: true });
  return [...ports.values()];
}

function leafWith(
  ports: readonly StubPort[],
  typeOf: (port: string) => PortType | undefined,
): Leaf {
  const inputs: Record<string, Port> = {};
  const outputs: Record<string, Port> = {};
  for (const { name, direction, isDeclared, type: declaredType, default: stated } of ports) {
    const type = isPortType(declaredType) ? declaredType : typeOf(name);
    // Left out of a use, a declared port means the variable of its name, and any other reads zero.
    const zero = type && !isDeclared && direction !== "out" ? ZEROS[type] : undefined;
    const port = { type: type!, default: stated && "value" in stated ? stated.value : zero };
    if (direction !== "out") inputs[name] = port;
    if (direction !== "in") outputs[name] = port;
  }
  return { inputs, outputs, tick: () => SUCCESS };
}

function isVariable(value: Expression, { sensors }: RobotShape): boolean {
  if (value.kind !== "name" || value.name === "now" || value.name.includes(".")) return false;
  return sensors.every(({ name }) => name !== value.name);
}

function callsIn(node: TreeNode): CallNode[] {
  return [...(node.kind === "call" ? [node] : []), ...childrenOf(node).flatMap(callsIn)];
}

function isPortType(type: string | undefined): type is PortType {
  return type !== undefined && Object.hasOwn(ZEROS, type);
}
