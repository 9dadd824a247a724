import ts from "typescript";
import type { Member, Unwrapped } from "../../../compiler/leaf-glue.js";
import type { SourceFacts } from "../../../robot/source-facts.js";
import type { Leaf } from "../../../runtime/leaf.js";
import { isPropertyName, valueNodes } from "../syntax.js";
import { plainUses, type ContextUse, type LeafFunction, type Taken } from "./context-uses.js";
import { isOurs, privateDefinitions, type Definition } from "./definitions.js";

/*
 * Most of what a leaf costs on Espruino is its context. So a `tick` or a `test` that uses that
 * plainly is rewritten to take its inputs as arguments, and if it can, to return its output.
 */

const { factory } = ts;
const INPUTS = "inputs.";
const OUTPUTS = "outputs.";

export interface Leaves {
  /** The module that exports them. */
  readonly path: string;
  readonly byName: ReadonlyMap<string, Leaf>;
}

interface Plan extends Unwrapped {
  readonly written: LeafFunction;
  readonly uses: readonly ContextUse[];
  /** Its body, which ends by returning the `result` if there is one. */
  readonly statements: readonly ts.Statement[];
}

export function unwrapLeaves(
  program: ts.Program,
  files: readonly ts.SourceFile[],
  leaves: Leaves | undefined,
): Omit<SourceFacts, "names"> & { rewrite: ts.TransformerFactory<ts.SourceFile> } {
  const checker = program.getTypeChecker();
  const module = leaves && program.getSourceFile(leaves.path);
  const plans = new Map<string, Plan>();
  const lengths = new Map<string, number>();
  for (const [name, definition] of module ? privateDefinitions(checker, module, files) : []) {
    const leaf = leaves!.byName.get(name);
    const plan = leaf && planFor(checker, leaf, definition);
    if (plan) plans.set(name, plan);
    const body = (definition.get("tick") ?? definition.get("test"))?.body;
    if (body) lengths.set(name, tokensIn(body, plan?.uses ?? []));
  }

  const byFunction = new Map<ts.Node, Plan>(
    [...plans.values()].map((plan) => [plan.written, plan]),
  );
  const rewrite: ts.TransformerFactory<ts.SourceFile> = (context) => (file) => {
    function visit(node: ts.Node): ts.Node {
      const plan = byFunction.get(node);
      if (!plan) return ts.visitEachChild(node, visit, context);
      const made = rewritten(checker, plan, context);
      return ts.isMethodDeclaration(node)
        ? factory.createPropertyAssignment(node.name, made)
        : made;
    }
    return byFunction.size > 0 ? ts.visitEachChild(file, visit, context) : file;
  };
  return { unwrapped: plans, lengths, rewrite };
}

/** Each of the `uses` becomes one. */
function tokensIn(node: ts.Node, uses: readonly ContextUse[]): number {
  if (ts.isTypeNode(node) || ts.isJSDoc(node)) return 0;
  const children = uses.some((use) => use.node === node) ? [] : node.getChildren();
  return children.reduce((sum, child) => sum + tokensIn(child, uses), 0) || 1;
}

function planFor(checker: ts.TypeChecker, leaf: Leaf, definition: Definition): Plan | undefined {
  const usesOf = (key: string): ContextUse[] | undefined => {
    const written = definition.get(key);
    return written ? plainUses(written, leaf) : definition.has(key) ? undefined : [];
  };
  const key = leaf.test ? "test" : "tick";
  const [written, all] = [definition.get(key), usesOf(key)];
  // The context's `inputs` will no longer follow the ticks, so nothing may look there after one.
  const isForgotten =
    usesOf("start") && usesOf("end")?.every(({ taken }) => !taken.startsWith(INPUTS));
  if (!written || written.parameters.length > 1 || !all || !isForgotten) return undefined;
  // It is called as a method, and could reach the function through `this`.
  if (definition.has("setup") && !hasNoThis(definition.get("setup"))) return undefined;

  const body = written.body!;
  const whole = ts.isBlock(body) ? body.statements : [factory.createReturnStatement(body)];
  const ending = endingOf(checker, leaf, whole, all);
  const uses = all.filter(({ node }) => node !== ending?.call.expression);
  const taken = [...new Set(uses.map((use) => use.taken))];
  return {
    written,
    uses,
    statements: ending
      ? [...whole.slice(0, -2), factory.createReturnStatement(ending.call.arguments[0])]
      : whole,
    inputs: taken.filter(isInput).map((input) => input.slice(INPUTS.length)),
    members: taken.filter((each): each is Member => !isInput(each)),
    result: ending?.result,
  };
}

const isInput = (taken: Taken): boolean => taken.startsWith(INPUTS);

function hasNoThis(written: LeafFunction | undefined): boolean {
  return !!written && valueNodes(written).every(({ kind }) => kind !== ts.SyntaxKind.ThisKeyword);
}

/** For a body whose only way out is to write a whole number and return a fixed status. */
function endingOf(
  checker: ts.TypeChecker,
  { outputs = {} }: Leaf,
  statements: readonly ts.Statement[],
  uses: readonly ContextUse[],
) {
  const [write, last] = statements.slice(-2);
  if (!last || !ts.isReturnStatement(last) || !ts.isExpressionStatement(write)) return undefined;
  const call = write.expression;
  const status = last.expression && statusOf(checker, last.expression);
  const returns = statements.flatMap(valueNodes).filter(ts.isReturnStatement);
  if (!status || returns.length > 1 || !ts.isCallExpression(call)) return undefined;
  const taken = uses.find(({ node }) => node === call.expression)?.taken;
  const output = taken?.startsWith(OUTPUTS) && taken.slice(OUTPUTS.length);
  const isOneWord = output && outputs[output].type === "int" && call.arguments.length === 1;
  return isOneWord ? { call, result: { output, status } } : undefined;
}

/** A name where a number could stand. */
function isVariable(node: ts.Node): boolean {
  if (!ts.isIdentifier(node) || isPropertyName(node)) return false;
  const { parent } = node;
  const isKey = ts.isBindingElement(parent) && parent.propertyName === node;
  return !isKey && !ts.isShorthandPropertyAssignment(parent);
}

/** The number of `SUCCESS` or one of its like, which is quicker to read than the name. */
function statusOf(checker: ts.TypeChecker, node: ts.Node): number | undefined {
  const symbol = isVariable(node) ? checker.getSymbolAtLocation(node) : undefined;
  if (!symbol || !(symbol.flags & ts.SymbolFlags.Alias)) return undefined;
  const original = checker.getAliasedSymbol(symbol);
  const type = checker.getTypeOfSymbol(original);
  return isOurs(original.valueDeclaration) && type.isNumberLiteral() ? type.value : undefined;
}

function rewritten(
  checker: ts.TypeChecker,
  { uses, statements, inputs, members }: Plan,
  context: ts.TransformationContext,
): ts.Expression {
  const names = new Map(
    uses.map(({ taken, node }) => [
      taken,
      ts.isBindingElement(node) ? (node.name as ts.Identifier) : factory.createUniqueName("taken"),
    ]),
  );
  const replacements = new Map<ts.Node, ts.Node>(
    uses.map(({ taken, node }) => [node, names.get(taken)!]),
  );
  function visit(node: ts.Node): ts.Node {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return node;
    const status = statusOf(checker, node);
    if (status) return factory.createNumericLiteral(status);
    return replacements.get(node) ?? ts.visitEachChild(node, visit, context);
  }
  const functionOf = (parameters: readonly Taken[], body: readonly ts.Statement[]) =>
    factory.createFunctionExpression(
      undefined,
      undefined,
      undefined,
      undefined,
      parameters.map((taken) =>
        factory.createParameterDeclaration(undefined, undefined, names.get(taken)!),
      ),
      undefined,
      factory.createBlock(body),
    );

  const body = statements.map((each) => visit(each) as ts.Statement);
  const call = functionOf(
    inputs.map((input): Taken => `${INPUTS}${input}`),
    asOneReturn(body),
  );
  return members.length > 0 ? functionOf(members, [factory.createReturnStatement(call)]) : call;
}

/** Espruino has a quicker way through a function that is one `return`. */
function asOneReturn(body: readonly ts.Statement[]): readonly ts.Statement[] {
  const [last, before] = [body.at(-1), body.slice(0, -1)];
  if (!last || !ts.isReturnStatement(last) || !last.expression) return body;
  if (!before.every(ts.isExpressionStatement)) return body;
  // Espruino looks for a directive such as "jit" at the start.
  if (before.some(({ expression }) => ts.isStringLiteral(expression))) return body;
  const steps = [...before.map(({ expression }) => expression), last.expression];
  return [
    factory.createReturnStatement(steps.reduce((left, right) => factory.createComma(left, right))),
  ];
}
