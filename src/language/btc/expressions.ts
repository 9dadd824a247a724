import type { BinaryOperator, Expression, TreeNode, UnaryOperator } from "../model.js";
import type { Span } from "../../base/span.js";
import { guessAt, replaceBy, withFix, type Hint } from "../../base/advice.js";
import { inBaseUnits, notationOf } from "../units.js";
import type { Cursor } from "./cursor.js";
import { unquote, type Token } from "./lexer.js";
import { directionOf, FUNCTIONS, PRECEDENCE, RUNNING, YIELDING_FUNCTIONS } from "./operators.js";

/**
 * Parses a node that starts with a name or a bracket. Absent where only a value may stand.
 *
 * `(a) && B` and `(a) + 1` start alike, so everything is parsed as a node, and is turned into a
 * value once an operator shows that it is one.
 */
export type NodeOperand = (cursor: Cursor) => TreeNode;

export function parseValue(cursor: Cursor): Expression {
  return valueOf(cursor, parseOperators(cursor));
}

export function parseOperators(cursor: Cursor, nodeOperand?: NodeOperand): TreeNode {
  const first = cursor.peek();
  const left = parseBinary(cursor, 1, nodeOperand);
  if (!cursor.continues || !cursor.accept("?")) return left;
  const test = valueOf(cursor, left);
  const then = cursor.nested(() => parseValue(cursor));
  if (!cursor.continues) cursor.unexpected("`:`", BREAK_HINT);
  cursor.expect(":", "A choice is written `test ? this : that`.");
  const otherwise = cursor.nested(() => parseValue(cursor));
  return asNode({ kind: "choice", test, then, otherwise, span: cursor.spanFrom(first) });
}

export const BREAK_HINT = "A line break ends an expression, unless it is inside round brackets.";

export function precedenceOf({ kind, text }: Token): number {
  return kind === "symbol" ? (PRECEDENCE[text as BinaryOperator] ?? 0) : 0;
}

function parseBinary(cursor: Cursor, loosest: number, nodeOperand?: NodeOperand): TreeNode {
  const first = cursor.peek();
  let left = parseUnary(cursor, nodeOperand);
  while (cursor.continues && precedenceOf(cursor.peek()) >= loosest) {
    const operator = cursor.peek().text as BinaryOperator;
    const level = PRECEDENCE[operator];
    if (operator === "&&" || operator === "||") {
      const operands = [left];
      while (cursor.continues && cursor.accept(operator)) {
        operands.push(parseBinary(cursor, level + 1, nodeOperand));
      }
      left = { kind: operator === "&&" ? "and" : "or", operands, span: cursor.spanFrom(first) };
      continue;
    }
    const leftValue = valueOf(cursor, left);
    cursor.next();
    const right = valueOf(cursor, parseBinary(cursor, level + 1));
    const span = cursor.spanFrom(first);
    left = asNode({ kind: "binary", operator, left: leftValue, right, span });
    if (level === PRECEDENCE["<"] && cursor.continues && precedenceOf(cursor.peek()) === level) {
      cursor.fail(cursor.peek().span, "Comparisons do not chain.", "Write `a < b && b < c`.");
    }
  }
  return left;
}

function parseUnary(cursor: Cursor, nodeOperand?: NodeOperand): TreeNode {
  const { previous } = cursor;
  const awaited = precedenceOf(previous) > 0 || ["!", "~", "?"].includes(previous.text);
  if (awaited && !cursor.continues) cursor.unexpected("a value", BREAK_HINT);
  if (!cursor.at("!", "-", "~")) return parsePrimary(cursor, nodeOperand);
  const sign = cursor.next();
  cursor.prefixes.add(sign);
  const operator = sign.text as UnaryOperator;
  const inner = cursor.nested(() => parseUnary(cursor, operator === "!" ? nodeOperand : undefined));
  const span = cursor.spanFrom(sign);
  if (operator === "!") return { kind: "not", operand: inner, span };
  const operand = valueOf(cursor, inner);
  if (operator === "-" && operand.kind === "number") {
    return asNode({ ...operand, value: 0 - operand.value, span });
  }
  return asNode({ kind: "unary", operator, operand, span });
}

function parsePrimary(cursor: Cursor, nodeOperand?: NodeOperand): TreeNode {
  const token = cursor.peek();
  const { kind, text, span } = token;
  const literal = literalOf(token);
  if (literal) {
    cursor.next();
    return asNode(literal);
  }
  if ((kind !== "name" && text !== "(") || cursor.atBoundary) {
    if (nodeOperand) cursor.unexpected("a node", "Name a node, or write a condition.");
    cursor.unexpected("a value", "Write a number, a variable, `true`, `false` or a string.");
  }
  const called = kind === "name" && cursor.peek(1).text === "(" && !cursor.peek(1).breaksBefore;
  if (called && (!nodeOperand || atFunction(cursor))) return asNode(parseFunction(cursor));
  if (nodeOperand && !text.includes(".")) return nodeOperand(cursor);
  if (text === "(") return inBrackets(cursor, () => parseOperators(cursor));
  cursor.next();
  return asNode({ kind: "name", name: text, span });
}

/** Whether a name and a `(` start a function, in a place where they could start a node. */
function atFunction(cursor: Cursor): boolean {
  const { text } = cursor.peek();
  if (!FUNCTIONS.includes(text) || opensPorts(cursor, 1)) return false;
  return !YIELDING_FUNCTIONS.includes(text) || cursor.claimsWord();
}

function numberOf({ text, unit, span }: Token): Expression {
  const digits = unit ? text.slice(0, -unit.length) : text;
  const value = unit ? inBaseUnits(Number(digits), unit) : Number(digits);
  return { kind: "number", value, notation: notationOf(digits, unit), span };
}

function literalOf(token: Token): Expression | undefined {
  const { kind, text, span } = token;
  if (kind === "number") return numberOf(token);
  if (kind === "text") return { kind, value: unquote(token), span };
  if (text === "true" || text === "false") return { kind: "bool", value: text === "true", span };
  return undefined;
}

function parseFunction(cursor: Cursor): Expression {
  const first = cursor.next();
  if (opensPorts(cursor, 0) && !FUNCTIONS.includes(first.text)) notAValue(cursor, first.span);
  if (!FUNCTIONS.includes(first.text) && first.text !== RUNNING) {
    const hint = guessAt(first.text, FUNCTIONS) ?? `The functions are ${FUNCTIONS.join(", ")}.`;
    cursor.fail(first.span, `There is no function \`${first.text}\`.`, hint);
  }
  cursor.mark("attached");
  const operands = inBrackets(cursor, () => {
    const values = [parseValue(cursor)];
    while (cursor.accept(",")) values.push(parseValue(cursor));
    return values;
  });
  return { kind: "function", name: first.text, operands, span: cursor.spanFrom(first) };
}

/** Whether the token that far ahead is a `(` before `name arrow` or `)`. */
export function opensPorts(cursor: Cursor, ahead: number): boolean {
  const [opener, name, arrow] = [0, 1, 2].map((step) => cursor.peek(ahead + step));
  if (opener.text !== "(") return false;
  return name.text === ")" || (name.kind === "name" && !!directionOf(arrow));
}

export function inBrackets<T>(cursor: Cursor, parse: () => T): T {
  const opener = cursor.next();
  const inner = cursor.nested(parse, true);
  if (!cursor.at(")", "{", "}") && !cursor.atLineStart) {
    refuseMisusedSymbol(cursor);
    cursor.unexpected("`)`", "Join conditions with `&&` or `||`.");
  }
  cursor.closeBracket(opener);
  return inner;
}

const MISUSED: Readonly<Record<string, readonly [message: string, hint: Hint]>> = {
  "=": ["`=` assigns, and cannot stand here.", withFix("To compare, write `==`.", replaceBy("=="))],
  "+=": ["`+=` assigns, and cannot stand here.", "Give it a line of its own: `count += 1`."],
  "-=": ["`-=` assigns, and cannot stand here.", "Give it a line of its own: `count -= 1`."],
  "<-": [
    "`<-` is a port's arrow, and belongs in the brackets after a node's name.",
    withFix(
      "To compare with a negative number, leave a space: `< -1`. To assign, write `=`.",
      replaceBy("< -"),
      replaceBy("="),
    ),
  ],
};

/** Fails with advice if the next token is one that is often written for another. */
export function refuseMisusedSymbol(cursor: Cursor): void {
  const { kind, text, span } = cursor.peek();
  if (kind === "symbol" && text in MISUSED) cursor.fail(span, ...MISUSED[text]);
}

function asNode(condition: Expression): TreeNode {
  return { kind: "test", condition, span: condition.span };
}

function valueOf(cursor: Cursor, node: TreeNode): Expression {
  const { span } = node;
  if (node.label !== undefined) notAValue(cursor, span);
  switch (node.kind) {
    case "test":
      return node.condition;
    case "not":
      return { kind: "unary", operator: "!", operand: valueOf(cursor, node.operand), span };
    case "and":
    case "or": {
      const operator = node.kind === "and" ? "&&" : "||";
      return node.operands
        .map((operand) => valueOf(cursor, operand))
        .reduce((left, right) => ({ kind: "binary", operator, left, right, span }));
    }
    default:
      if (node.kind === "call" && node.ports.length + node.children.length === 0) {
        return { kind: "name", name: node.name, span };
      }
      return notAValue(cursor, span);
  }
}

function notAValue(cursor: Cursor, span: Span): never {
  const hint = "Have it write a variable through a port, as in `result -> x`, and use that.";
  cursor.fail(span, "A node has no value to work with.", hint);
}
