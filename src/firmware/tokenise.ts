import type { Token } from "acorn";
import { RAW_STRING, tokenFor } from "../robot/tokens.js";
import { nodesIn, parse, variableName, type Node } from "./syntax.js";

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
  const tokens: Token[] = [];
  /** What is not written token by token, by where it starts. */
  const wholes = new Map<number, { end: number; piece: string }>();
  for (const node of nodesIn(parse(code, tokens))) {
    const piece = decoded(node, machineCode) ?? pieceFor(node, code);
    if (piece && !wholes.has(node.start)) wholes.set(node.start, { end: node.end, piece });
  }

  const pieces: string[] = [];
  let written = 0;
  for (const { start, end } of tokens) {
    if (start < written) continue;
    const whole = wholes.get(start) ?? { end, piece: asToken(code.slice(start, end)) };
    const wasApart = start > written;
    if (wasApart && isAscii(pieces.at(-1)?.at(-1)) && isAscii(whole.piece[0])) pieces.push(" ");
    pieces.push(whole.piece);
    written = whole.end;
  }
  return pieces.join("");
}

const isAscii = (character = ""): boolean => /^[ -~]$/.test(character);

function asToken(text: string): string {
  const token = tokenFor(text);
  return token ? String.fromCharCode(token) : text;
}

/** A name or a template's text stays as it is, even one that is spelt like a keyword. */
function pieceFor({ type, start, end }: Node, code: string): string | undefined {
  if (type === "Identifier" || type === "TemplateElement") return code.slice(start, end);
  const bool = type === "UnaryExpression" ? BOOLS.get(code.slice(start, end)) : undefined;
  return bool && asToken(bool);
}

/** A project's own `atob` may be any function, so only the machine code's is replaced. */
function decoded(node: Node, machineCode: string): string | undefined {
  if (node.type !== "CallExpression" || variableName(node.callee) !== "atob") return undefined;
  const [base64] = node.arguments;
  if (base64?.type !== "Literal" || base64.value !== machineCode) return undefined;
  const bytes = atob(machineCode);
  return String.fromCharCode(RAW_STRING, bytes.length & 0xff, bytes.length >> 8) + bytes;
}
