import { inspect } from "node:util";
import { compileFile, compileTree, type CompiledTree } from "../compiler/compile.js";
import { BUILT_INS } from "../compiler/nodes/catalogue.js";
import type { RobotShape } from "../compiler/shape.js";
import { TreeError, UserError, hasErrors } from "../language/diagnostics.js";
import type { Document, LeafDeclaration } from "../language/model.js";
import { readDocument } from "../language/read.js";
import { FAILURE, RUNNING, SUCCESS, type Leaf, type Status } from "../runtime/leaf.js";
import { unknown } from "./mock-robot.js";
import { inTurn } from "./scripts.js";

type Values = Readonly<Record<string, unknown>>;

/** `true` is success and `false` is failure. */
type Verdict = Status | boolean | "success" | "failure" | "running";

export type StubResult = Verdict | { readonly result: Verdict; readonly outputs: Values };

/**
 * What a stubbed leaf gives: one result; a list with one for each call, of which the last stays;
 * or a function of the leaf's inputs.
 */
export type Stub = StubResult | readonly StubResult[] | ((inputs: Values) => StubResult);

const STATUSES = new Map<unknown, Status>([
  ...[SUCCESS, true, "success"].map((each) => [each, SUCCESS] as const),
  ...[FAILURE, false, "failure"].map((each) => [each, FAILURE] as const),
  ...[RUNNING, "running"].map((each) => [each, RUNNING] as const),
]);

interface Context {
  readonly inputs: Values;
  readonly outputs: Readonly<Record<string, (value: unknown) => void>>;
}

/** Compiles a tree in which each of these names is a leaf, whether or not it has been written. */
export function compileWithStubs(
  file: string,
  shape: RobotShape,
  names: readonly string[],
): CompiledTree {
  const toAdd = names.filter((name) => !shape.leaves.has(name));
  if (toAdd.length === 0) return compileFile(file, shape);

  const { document: written, diagnostics } = readDocument(file);
  if (hasErrors(diagnostics)) throw new TreeError(diagnostics, written.sources);
  const document = withDeclarations(written, toAdd);
  const compiled = compileTree(document, shape, { stubs: true });
  const { leaves } = compiled.shape;
  const stray = toAdd.find((name) => !leaves.has(name));
  if (stray) throw unknown("leaf", stray, [...leaves.keys()]);

  const known = [...leaves].filter(([name]) => shape.leaves.has(name) || names.includes(name));
  // Any other unknown node is the user's mistake, which a strict compile reports in its place.
  if (known.length < leaves.size)
    return compileTree(document, { ...shape, leaves: new Map(known) });
  return compiled;
}

/** Declares the subtrees and built-in leaves among the names as leaves that are written elsewhere. */
function withDeclarations(document: Document, names: readonly string[]): Document {
  const { file, trees, leaves } = document;
  const span = { file, line: 1, column: 1, length: 0 };
  const declarationOf = (name: string): LeafDeclaration | [] => {
    const tree = trees.find((each) => each.name === name);
    const builtIn = leaves.some((each) => each.name === name) ? undefined : BUILT_INS.get(name);
    const takesChildren = tree
      ? tree.children.length > 0
      : builtIn?.kind === "composite" || builtIn?.kind === "decorator";
    if (takesChildren || name === document.entry) {
      throw new UserError(`\`${name}\` is not a leaf, so it cannot be stubbed.`);
    }
    if (tree) return tree;
    if (!builtIn) return [];
    const ports = Object.entries(builtIn.ports ?? {});
    return {
      name,
      span,
      ports: ports.map(([port, { direction }]) => ({ name: port, direction, span })),
    };
  };
  return {
    ...document,
    leaves: [...leaves, ...names.flatMap(declarationOf)],
    trees: trees.filter(({ name }) => !names.includes(name)),
  };
}

/** Stands between a tree and its leaves, so that a test can stub one at any time. */
export class Stubs {
  private readonly answers = new Map<string, (inputs: Values) => StubResult>();

  constructor(private readonly originals: ReadonlyMap<string, Leaf>) {}

  set(name: string, stub: Stub): void {
    if (!this.originals.has(name)) {
      const { message } = unknown("leaf", name, [...this.originals.keys()]);
      throw new UserError(`${message} To stub anything else, name it in desk()'s \`stubs\`.`);
    }
    this.answers.set(name, typeof stub === "function" ? stub : inTurn(stub, name));
  }

  /** A leaf that is stubbed by now has none of its own code run, not even `setup`. */
  leaves(): Map<string, Leaf> {
    return new Map([...this.originals].map(([name, leaf]) => [name, this.wrap(name, leaf)]));
  }

  private wrap(name: string, { setup, start, tick, test, end }: Leaf): Leaf {
    const isReal = (): boolean => !this.answers.has(name);
    const stubbedTest = (context: Context): boolean => {
      const status = this.answer(name, context);
      if (status === RUNNING) throw new UserError("a condition's stub cannot be running");
      return status === SUCCESS;
    };
    return {
      setup: isReal() ? setup : undefined,
      start: start && ((context) => isReal() && start(context)),
      end: end && ((context, outcome) => isReal() && end(context, outcome)),
      tick: tick && ((context) => (isReal() ? tick(context) : this.answer(name, context))),
      test: test && ((context) => (isReal() ? test(context) : stubbedTest(context))),
    };
  }

  private answer(name: string, context: Context): Status {
    const given = this.answers.get(name)!({ ...context.inputs });
    const { result, outputs = {} } = typeof given === "object" ? given : { result: given };
    for (const [port, value] of Object.entries(outputs)) {
      const ports = Object.keys(context.outputs);
      if (!ports.includes(port)) throw unknown("output port", port, ports);
      context.outputs[port](value);
    }
    const status = STATUSES.get(result);
    if (status) return status;
    throw new UserError(`a stub gives "success", "failure" or "running", not ${inspect(result)}`);
  }
}
