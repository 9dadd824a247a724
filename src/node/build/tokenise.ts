import ts from "typescript";
import { RAW_STRING, tokenFor } from "../../robot/tokens.js";

/** The minifier's spellings are longer and slower than a token. */
const BOOLS = new Map([
  ["!0", "true"],
  ["!1", "false"],
]);

/**
 * Minified code as Espruino would keep it in RAM, with a byte for each keyword and long operator,
 * and with the base64 of `machineCode` decoded. It is shorter, and quicker to run. One character is one byte.
 */
export function tokenise(code: string, machineCode: string): string {
  const file = ts.createSourceFile("bundle.js", code, ts.ScriptTarget.ES5, true);
  let text = "";
  function write(node: ts.Node): void {
    const children = node.getChildren();
    const isOnePiece =
      children.length === 0 || (ts.isPrefixUnaryExpression(node) && BOOLS.has(node.getText()));
    const piece = decoded(node, machineCode) ?? (isOnePiece ? pieceFor(node) : undefined);
    if (piece === undefined) return children.forEach(write);
    const wasApart = node.getLeadingTriviaWidth() > 0;
    text += wasApart && isAscii(text.slice(-1)) && isAscii(piece[0]) ? ` ${piece}` : piece;
  }
  write(file);
  return text;
}

const isAscii = (character = ""): boolean => /^[ -~]$/.test(character);

function pieceFor(node: ts.Node): string {
  const text = BOOLS.get(node.getText()) ?? node.getText();
  const token = ts.isIdentifier(node) ? undefined : tokenFor(text);
  return token ? String.fromCharCode(token) : text;
}

/** A project's own `atob` may be any function, so only the machine code's is replaced. */
function decoded(node: ts.Node, machineCode: string): string | undefined {
  if (!ts.isCallExpression(node) || node.expression.getText() !== "atob") return undefined;
  const [base64] = node.arguments;
  if (!base64 || !ts.isStringLiteral(base64) || base64.text !== machineCode) return undefined;
  const bytes = atob(base64.text);
  return String.fromCharCode(RAW_STRING, bytes.length & 0xff, bytes.length >> 8) + bytes;
}
