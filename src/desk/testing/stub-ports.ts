import { TreeError, UserError } from "../../base/errors.js";
import type { Files } from "../../base/files.js";
import { unknown } from "../../base/only-keys.js";
import { checkFile } from "../../compiler/check.js";
import { isParent } from "../../compiler/check/definitions.js";
import { flatten } from "../../compiler/checked.js";
import { compileFile, type CompiledTree } from "../../compiler/compile.js";
import { BUILT_INS } from "../../compiler/nodes/catalogue.js";
import type { RobotShape } from "../../compiler/shape.js";
import { isBlank } from "../../language/loose-text.js";
import type { CallNode, Document, Expression, PortDeclaration } from "../../language/model.js";
import { nodesIn } from "../../language/walk.js";
import { SUCCESS, type Leaf, type Port, type PortType } from "../../runtime/leaf.js";
import { isVerdict } from "./stubs.js";

const ZEROS: Readonly<Record<PortType, unknown>> = { int: 0, bool: false, symbol: "", ref: null };

interface StubPort extends Omit<PortDeclaration, "span"> {
  readonly isDeclared: boolean;
}

/**
 * Compiles a tree in which each of these names is a leaf, whether or not it has been written, or
 * else the built-in control or decorator that is given for it.
 */
export function compileWithStubs(
  files: Files,
  file: string,
  shape: RobotShape,
  stubs: Readonly<Record<string, unknown>>,
  tree?: string,
): CompiledTree {
  const names = Object.keys(stubs).filter((name) => !shape.leaves.has(name));
  if (names.length === 0) return compileFile(files, file, shape, { tree });
  const asLeaves = new Map(names.map((name) => [name, undefined]));
  const first = checkFile(files, file, shape, { tree, stubs: true, standIns: asLeaves });
  const { document } = first;
  // Other errors may be mended by the stubs, and are reported in the end if they are not.
  if (!first.learnt) throw new TreeError(first.diagnostics, document.sources);

  const calls = document.trees
    .flatMap(({ root }) => nodesIn(root))
    .filter((node) => node.kind === "call");
  const standIns = new Map(
    names.map((name) => [name, standInFor(name, stubs[name], calls, document)]),
  );
  const options = { tree, standIns };

  const shapeWith = (typeOf: (leaf: string, port: string) => PortType | undefined): RobotShape => {
    const leaves = new Map(shape.leaves);
    for (const name of names.filter((each) => standIns.get(each) === undefined)) {
      const uses = calls.filter((call) => call.name === name);
      const ports = portsOf(name, uses, document, shape);
      leaves.set(
        name,
        leafWith(ports, (port) => typeOf(name, port)),
      );
    }
    return { ...shape, leaves };
  };
  // The checker lets a port with no type take any, so a first pass finds what each is given.
  const untyped = shapeWith(() => undefined);
  const { entry } = checkFile(files, file, untyped, { ...options, stubs: true });
  if (!entry) return compileFile(files, file, untyped, options);
  const nodes = flatten(entry.tree.root);
  const typeFound = (leaf: string, port: string): PortType =>
    nodes
      .filter(({ name }) => name === leaf)
      .map(({ inputs, outputs }) => (inputs.get(port) ?? outputs.get(port))?.type.settled)
      .find(isPortType) ?? "int";
  return compileFile(files, file, shapeWith(typeFound), options);
}

function standInFor(
  name: string,
  stub: unknown,
  calls: readonly CallNode[],
  document: Document,
): string | undefined {
  const uses = calls.filter((call) => call.name === name);
  if (uses.length === 0) throw unknown("leaf", name, [...new Set(calls.map((call) => call.name))]);
  const hasChildren = uses.some(({ children }) => children.length > 0);
  if (hasChildren && uses.some((use) => isBuiltIn(use, document))) {
    throw new UserError(`\`${name}\` is built in and has children, so it cannot be stubbed.`);
  }
  if (!hasChildren || typeof stub !== "string" || isVerdict(stub)) return undefined;
  const parents = [...BUILT_INS.keys()].filter((each) => isParent(BUILT_INS.get(each)));
  if (parents.includes(stub)) return stub;
  throw unknown("control or decorator", stub, parents);
}

/** Another robot's node may have a built-in node's name, but then has other ports. */
function isBuiltIn({ name, builtIn, ports }: CallNode, { trees }: Document): boolean {
  const type = BUILT_INS.get(name);
  if (builtIn || !type || type.yieldsName) return builtIn === true;
  const fits = ports.every(({ port }) => Object.hasOwn(type.ports ?? {}, port));
  return fits && trees.every((tree) => tree.name !== name);
}

/** The ports that the document declares for this name, and any others that its uses map. */
function portsOf(
  name: string,
  uses: readonly CallNode[],
  document: Document,
  shape: RobotShape,
): StubPort[] {
  const ports = new Map<string, StubPort>();
  for (const { port, direction, value } of uses.flatMap((use) => use.ports)) {
    // XML has no arrows, so there a port may go either way unless some use gives it a value.
    const mayWrite = isBlank(value) || isVariable(value, shape);
    const guess = mayWrite ? (ports.get(port)?.direction ?? "inout") : "in";
    ports.set(port, { name: port, direction: direction ?? guess, isDeclared: false });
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

function isPortType(type: string | undefined): type is PortType {
  return type !== undefined && Object.hasOwn(ZEROS, type);
}
