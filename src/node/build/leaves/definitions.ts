import { resolve } from "node:path";
import ts from "typescript";
import { packagePath } from "../../package-path.js";
import { valueNodes } from "../syntax.js";
import type { LeafFunction } from "./context-uses.js";

/** A leaf's functions by their keys. One that is written somewhere else is undefined. */
export type Definition = ReadonlyMap<string, LeafFunction | undefined>;

/**
 * By name, the module's leaves that only the runtime can call: each is an object written in a call
 * of `action` or `condition`, and none of the project's code refers to it.
 */
export function privateDefinitions(
  checker: ts.TypeChecker,
  module: ts.SourceFile,
  files: readonly ts.SourceFile[],
): Map<string, Definition> {
  const resolved = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (symbol: ts.Symbol | undefined): ts.Symbol[] =>
    symbol && symbol.flags & ts.SymbolFlags.ValueModule ? checker.getExportsOfModule(symbol) : [];
  const declarationOf = (node: ts.Node): ts.Declaration | undefined => {
    const symbol = checker.getSymbolAtLocation(node);
    return symbol && resolved(symbol).valueDeclaration;
  };

  const referred = new Set<ts.Symbol>();
  function refer(symbol: ts.Symbol): void {
    if (referred.has(resolved(symbol))) return;
    referred.add(resolved(symbol));
    exportsOf(resolved(symbol)).forEach(refer);
  }
  for (const name of files.flatMap(valueNodes).filter(ts.isIdentifier).filter(isReference)) {
    const symbol =
      checker.getShorthandAssignmentValueSymbol(name.parent) ?? checker.getSymbolAtLocation(name);
    if (symbol) refer(symbol);
  }

  /** Whether it is `action` or `condition`, as they are imported or as `leavesFor` gives them. */
  function isMaker(callee: ts.Expression): boolean {
    const declared = declarationOf(callee);
    if (!declared || !ts.isBindingElement(declared)) return isOurs(declared);
    const { initializer } = declared.parent.parent;
    return (
      !!initializer &&
      ts.isCallExpression(initializer) &&
      isOurs(declarationOf(initializer.expression))
    );
  }

  const definitions = new Map<string, Definition>();
  for (const exported of exportsOf(checker.getSymbolAtLocation(module))) {
    const declared = resolved(exported).valueDeclaration;
    const made = declared && ts.isVariableDeclaration(declared) && declared.initializer;
    if (!made || referred.has(resolved(exported)) || !ts.isCallExpression(made)) continue;
    const definition = isMaker(made.expression) && definitionIn(made.arguments[0]);
    if (definition) definitions.set(exported.name, definition);
  }
  return definitions;
}

export function isOurs(declared: ts.Declaration | undefined): boolean {
  const file = declared?.getSourceFile().fileName;
  return file !== undefined && resolve(file) === packagePath("src", "runtime", "leaf.ts");
}

function isReference(name: ts.Identifier): boolean {
  const { parent } = name;
  const isPassedOn = ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent);
  return !isPassedOn && !(ts.isVariableDeclaration(parent) && parent.name === name);
}

function definitionIn(object: ts.Expression | undefined): Definition | undefined {
  if (!object || !ts.isObjectLiteralExpression(object)) return undefined;
  const functions = new Map<string, LeafFunction | undefined>();
  for (const property of object.properties) {
    if (!property.name || !ts.isIdentifier(property.name)) return undefined;
    const value = ts.isPropertyAssignment(property) ? property.initializer : property;
    // A function expression with a name could call itself.
    const isInPlace =
      ts.isArrowFunction(value) ||
      ts.isMethodDeclaration(value) ||
      (ts.isFunctionExpression(value) && !value.name);
    functions.set(property.name.text, isInPlace ? value : undefined);
  }
  return functions;
}
