import { replaceBy, withFix } from "../../base/advice.js";
import type { Span } from "../../base/span.js";
import { untilForm, whileForm } from "../forms.js";
import type { Expression, TreeNode } from "../model.js";
import { placeholder } from "../reader.js";
import type { Cursor } from "./cursor.js";
import {
  BREAK_HINT,
  inBrackets,
  opensPorts,
  parseOperators,
  parseValue,
  precedenceOf,
  refuseMisusedSymbol,
} from "./expressions.js";
import { unquote } from "./lexer.js";
import { atPorts, parsePorts } from "./ports.js";

/** A child of a block, or a tree's root. After a syntax error it skips the rest of the line. */
export function parseChild(cursor: Cursor): TreeNode {
  const first = cursor.peek();
  const node = cursor.attempt(() => labelled(cursor, parseStatement));
  if (node) return node;
  if (cursor.peek() === first && !cursor.at("{", "}") && !cursor.atBoundary) cursor.next();
  return placeholder(first.span, skipLine(cursor));
}

/** Blocks on the way are still parsed, for the errors in them. */
function skipLine(cursor: Cursor): TreeNode[] {
  const blocks: TreeNode[][] = [];
  while (cursor.at("{", "else", ")") || (!cursor.atLineStart && !cursor.at("}"))) {
    if (cursor.at("{")) blocks.push(parseBlock(cursor));
    else cursor.next();
  }
  return blocks.flat();
}

function labelled(cursor: Cursor, parse: (cursor: Cursor) => TreeNode): TreeNode {
  const token = cursor.peek();
  const named = token.kind === "name" || token.kind === "text";
  if (!named || cursor.peek(1).text !== ":") return parse(cursor);
  cursor.next();
  cursor.next("attached");
  return { ...parse(cursor), label: token.kind === "text" ? unquote(token) : token.text };
}

function parseStatement(cursor: Cursor): TreeNode {
  const [first, second, third] = [cursor.peek(), cursor.peek(1), cursor.peek(2)];
  const { text, span } = first;
  refuseMisplaced(cursor);
  if (first.kind === "name" && second.breaksBefore === 0) {
    if (["=", "+=", "-="].includes(second.text)) {
      if (text === "true" || text === "false") {
        cursor.report(span, `\`${text}\` is not a variable.`, "To compare, write `==`.");
      }
      cursor.next();
      const right = parseAssigned(cursor);
      const [operator] = second.text;
      const left: Expression = { kind: "name", name: text, span };
      const value: Expression =
        operator === "+" || operator === "-"
          ? { kind: "binary", operator, left, right, span: cursor.spanFrom(first) }
          : right;
      return { kind: "assign", target: text, value, span };
    }
    if (text === "var") return { kind: "var", ...parseVariable(cursor) };
    if (precedenceOf(second) > 0 && third.text === "=" && second.text !== "==") {
      if (second.text === "+" || second.text === "-") {
        const hint = `Write \`${text} ${second.text}= ...\`.`;
        cursor.fail(second.span, `\`${second.text}=\` has no space in it.`, hint);
      }
      const hint = `Write \`${text} = ${text} ${second.text} ...\`.`;
      cursor.fail(second.span, `There is no \`${second.text}=\` operator.`, hint);
    }
  }
  const node = parseNode(cursor);
  if (!cursor.atLineStart) refuseMisusedSymbol(cursor);
  return node;
}

function refuseMisplaced(cursor: Cursor): void {
  const token = cursor.peek();
  const { text, span } = token;
  if (text === "else") {
    cursor.fail(span, "This `else` follows no `if`.", "Put it straight after the `}` of an `if`.");
  }
  if (text === "{") {
    cursor.fail(span, "This block belongs to no node.", "Name one first, as in `Sequence {`.");
  }
  if (text === ")") cursor.fail(span, "This `)` closes nothing.", "Remove it, or add its `(`.");
  if (precedenceOf(token) > 0 && text !== "-") {
    cursor.fail(span, `\`${text}\` has nothing on its left.`, BREAK_HINT);
  }
  if (text === "param" && cursor.peek(1).kind === "name" && !cursor.peek(1).breaksBefore) {
    const hint = withFix("Move it up, or write `var`.", replaceBy("var"));
    cursor.fail(span, "A `param` belongs outside the trees.", hint);
  }
}

export interface Variable {
  readonly name: string;
  readonly type?: string;
  readonly value?: Expression;
  readonly span: Span;
}

/** A keyword, then `name [: type] [= value]`. A broken value still leaves the name declared. */
export function parseVariable(cursor: Cursor): Variable {
  const keyword = cursor.next().text;
  const { text: name, span } = cursor.name("a name", `Write, say, \`${keyword} speed = 50\`.`);
  const type = parseType(cursor);
  if (!cursor.at("=")) return { name, type, span };
  const value = cursor.attempt(() => parseAssigned(cursor));
  if (!value) skipLine(cursor);
  return { name, type, value, span };
}

export function parseType(cursor: Cursor): string | undefined {
  if (!cursor.accept(":", "attached")) return undefined;
  return cursor.name("a type", "The types are int, bool, symbol and ref.").text;
}

/** `= value` */
export function parseAssigned(cursor: Cursor): Expression {
  cursor.next();
  if (!cursor.continues) cursor.unexpected("a value", BREAK_HINT);
  return parseValue(cursor);
}

function parseNode(cursor: Cursor): TreeNode {
  let node = parseOperators(cursor, parseOperand);
  while (atUntil(cursor)) {
    const { span } = cursor.next();
    node = untilForm(node, parseOperators(cursor, parseOperand), span);
  }
  return node;
}

function atUntil(cursor: Cursor): boolean {
  if (!cursor.at("until") || !cursor.continues) return false;
  const { kind, text, breaksBefore } = cursor.peek(1);
  const startsNode = kind === "symbol" ? ["(", "!", "-", "~"].includes(text) : kind !== "end";
  if (!startsNode || text === "var" || (breaksBefore > 0 && !cursor.inBrackets)) return false;
  return !opensPorts(cursor, 1) && cursor.claimsWord();
}

/** No block can follow a node in brackets, so this is never a node called `while`. */
function atWhile(cursor: Cursor): boolean {
  const isLoop = cursor.at("while") && cursor.afterBrackets(cursor.peek(1))?.text === "{";
  return isLoop && !opensPorts(cursor, 1);
}

function parseWhile(cursor: Cursor): TreeNode {
  const { span } = cursor.next();
  return whileForm(parseBracketed(cursor), parseBlock(cursor), span);
}

function parseBracketed(cursor: Cursor): TreeNode {
  return inBrackets(cursor, () => labelled(cursor, parseNode));
}

function parseOperand(cursor: Cursor): TreeNode {
  if (cursor.at("(")) return parseBracketed(cursor);
  if (cursor.at("if")) return parseIf(cursor);
  if (atWhile(cursor)) return parseWhile(cursor);
  const { text: name, span } = cursor.next();
  const ports = atPorts(cursor) ? parsePorts(cursor) : [];
  const children = cursor.at("{") ? parseBlock(cursor) : [];
  return ports ? { kind: "call", name, ports, children, span } : placeholder(span, children);
}

function parseIf(cursor: Cursor): TreeNode {
  const { span } = cursor.next();
  if (cursor.at("{")) return plainIf(parseBlock(cursor), span, (...why) => cursor.report(...why));
  if (!cursor.at("(")) cursor.unexpected("`(`", "Write `if (condition) { ... }`.");
  const condition = parseBracketed(cursor);
  const then = parseBranch(cursor);
  if (!cursor.accept("else")) return { kind: "if", condition, then, span };
  const otherwise = cursor.at("if") ? [cursor.nested(() => parseIf(cursor))] : parseBranch(cursor);
  return { kind: "if", condition, then, otherwise, span };
}

function parseBranch(cursor: Cursor): TreeNode[] {
  if (!cursor.at("{")) cursor.unexpected("`{`", "A branch needs braces, even round one node.");
  return parseBlock(cursor);
}

/** The crate's `if { condition then else }`, in which a missing condition or `then` fails. */
export function plainIf(
  block: readonly TreeNode[],
  span: Span,
  report: Cursor["report"],
): TreeNode {
  const isChild = (node: TreeNode): boolean => node.kind !== "var" || node.value !== undefined;
  const failure: TreeNode = { kind: "test", condition: { kind: "bool", value: false, span }, span };
  const [condition = failure, then = failure, otherwise, extra] = block.filter(isChild);
  if (extra) {
    const hint = "Write `if (condition) { ... } else { ... }`.";
    report(extra.span, "`if { ... }` takes three children at most.", hint);
  }
  const branch = [...block.filter((node) => !isChild(node)), then];
  return { kind: "if", condition, then: branch, otherwise: otherwise && [otherwise], span };
}

function parseBlock(cursor: Cursor): TreeNode[] {
  const opener = cursor.next();
  const children: TreeNode[] = [];
  cursor.nested(() => {
    while (!cursor.at("}") && !cursor.atBoundary) {
      cursor.mark("line");
      if (!skipSeparator(cursor)) children.push(parseChild(cursor));
    }
  }, false);
  cursor.closeBrace(opener);
  return children;
}

/** Reports and skips a `,` or `;` where a line break would do. */
export function skipSeparator(cursor: Cursor): boolean {
  if (!cursor.at(",", ";")) return false;
  const { text, span, offset } = cursor.peek();
  const after = cursor.peek(1);
  // `A,B` must not become `AB`.
  const gap = after.offset === offset + 1 && after.breaksBefore === 0 ? " " : "";
  const hint = withFix("Remove it: a line break is enough.", replaceBy(gap));
  cursor.report(span, `No \`${text}\` is needed here.`, hint);
  cursor.next();
  return true;
}
