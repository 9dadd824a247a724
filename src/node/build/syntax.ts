import ts from "typescript";
import type { Span } from "../../base/span.js";

/** Every node that is still there once the types are gone. */
export function valueNodes(root: ts.Node): ts.Node[] {
  const nodes: ts.Node[] = [];
  (function visit(node: ts.Node): void {
    const isType = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
    if (isType || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return;
    if (ts.isImportDeclaration(node) && node.importClause?.isTypeOnly) return;
    if (ts.isExportDeclaration(node) && node.isTypeOnly) return;
    nodes.push(node);
    node.forEachChild(visit);
  })(root);
  return nodes;
}

export function isPropertyName(node: ts.Node): boolean {
  const { parent } = node;
  return (
    (ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent)) &&
    parent.name === node
  );
}

export function isPackageName(node: ts.Node): boolean {
  const inImport = ts.isImportDeclaration(node.parent) || ts.isExportDeclaration(node.parent);
  return inImport && ts.isStringLiteral(node) && !/^(\.|espalier$)/.test(node.text);
}

export function assignedBy(node: ts.Node): ts.Expression | undefined {
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    const assigns = kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
    return assigns ? node.left : undefined;
  }
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  const steps = [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken];
  return steps.includes(node.operator) ? node.operand : undefined;
}

export function isBuiltIn(symbol: ts.Symbol | undefined, program: ts.Program): boolean {
  const file = symbol?.declarations?.[0]?.getSourceFile();
  return file !== undefined && program.isSourceFileDefaultLibrary(file);
}

/** Texts count too, as Espruino takes "D2" for a pin. A method is also there as `.name`. */
export function namesIn(files: readonly ts.SourceFile[]): Set<string> {
  const names = new Set<string>();
  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) names.add(node.text);
    if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      names.add(`.${node.expression.name.text}`);
    }
    node.forEachChild(visit);
  }
  files.forEach(visit);
  return names;
}

export function spanAt(file: ts.SourceFile, start: number, length: number): Span {
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  return { file: file.fileName, line: line + 1, column: character + 1, length };
}
