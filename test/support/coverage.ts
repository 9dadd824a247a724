import ts from "typescript";

/** Far below where the stack reaches, so Espruino leaves it alone, even over `load()`. */
export const MARKS_ADDRESS = 0x20034000;

const SHORT_CIRCUITS = [ts.SyntaxKind.AmpersandAmpersandToken, ts.SyntaxKind.BarBarToken];

/** Makes each statement and each branch of an expression set a byte, and lists them in that order. */
export function markPaths(code: string): { code: string; paths: string[] } {
  const paths: string[] = [];
  const mark = (node: ts.Node) => `poke8(${MARKS_ADDRESS + paths.push(node.getText()) - 1},1)`;

  function rewrite(node: ts.Node): string {
    let text = "";
    let at = node.getStart();
    node.forEachChild((child) => {
      text += code.slice(at, child.getStart()) + rewrite(child);
      at = child.end;
    });
    text += code.slice(at, node.end);

    const { parent } = node;
    if (!parent || ts.isIdentifier(node) || ts.isLiteralExpression(node)) return text;
    if (ts.isExpressionStatement(node) || ts.isReturnStatement(node) || ts.isThrowStatement(node)) {
      return `{${mark(node)};${text}}`;
    }
    const isBranch =
      ts.isConditionalExpression(parent) && (parent.whenTrue === node || parent.whenFalse === node);
    const isOptional =
      ts.isBinaryExpression(parent) &&
      parent.right === node &&
      SHORT_CIRCUITS.includes(parent.operatorToken.kind);
    return isBranch || isOptional ? `(${mark(node)},${text})` : text;
  }
  return {
    code: rewrite(ts.createSourceFile("firmware.js", code, ts.ScriptTarget.ES5, true)),
    paths,
  };
}

/** Splits a firmware into the functions that another lacks, whatever their names, and the rest. */
export function functionsAddedTo(plain: string, source: string): { added: string; rest: string } {
  const statementsOf = (code: string) =>
    ts.createSourceFile("firmware.js", code, ts.ScriptTarget.ES5, true).statements;
  const shapeOf = (node: ts.Node) => node.getText().replace(/[\w$]+/g, "x");
  const known = new Set(statementsOf(plain).map(shapeOf));
  const parts = { added: "", rest: "" };
  for (const each of statementsOf(source)) {
    const isAdded = ts.isFunctionDeclaration(each) && !known.has(shapeOf(each));
    parts[isAdded ? "added" : "rest"] += each.getText();
  }
  return parts;
}
