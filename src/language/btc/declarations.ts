import type { ChildDeclaration, Direction, GlobalDeclaration, PortDeclaration } from "../model.js";
import { guessAt } from "../../base/advice.js";
import { emptyContents, type FileContents, type Reader } from "../reader.js";
import { Cursor, describe } from "./cursor.js";
import { parseValue } from "./expressions.js";
import { tokenise, unquote } from "./lexer.js";
import { parseAssigned, parseChild, parseType, parseVariable, skipSeparator } from "./nodes.js";
import { parseRule, RULE_KEYWORDS } from "./rules.js";

type Declaration = (cursor: Cursor, contents: FileContents) => void;

const DECLARATIONS = new Map<string, Declaration>([
  ["tree", parseTree],
  ["node", parseLeaf],
  ["param", parseGlobal],
  ["var", parseGlobal],
  ["stored", parseStored],
  ["const", parseConstant],
  ["import", parseImport],
  ...RULE_KEYWORDS.map((keyword): [string, Declaration] => [keyword, parseRule]),
]);

/** These may be names too, so only after an error is one taken for the start of a declaration. */
const SOFT_KEYWORDS = ["var", "stored", "const", ...RULE_KEYWORDS];

export const readBtc: Reader = (file, source, problems, _, words) =>
  parseFile(new Cursor(tokenise(file, source, problems), problems, words));

export function parseFile(cursor: Cursor): FileContents {
  const contents = emptyContents();
  while (cursor.peek().kind !== "end") {
    if (skipSeparator(cursor)) continue;
    const first = cursor.peek();
    cursor.mark("line");
    cursor.suspectBrace = undefined;
    const parsed = cursor.attempt(() => {
      (DECLARATIONS.get(first.text) ?? refuseDeclaration)(cursor, contents);
      return true;
    });
    if (parsed) continue;
    if (cursor.peek() === first) cursor.next();
    while (
      !cursor.atBoundary &&
      !(cursor.at(...SOFT_KEYWORDS) && cursor.peek().span.column === 1)
    ) {
      cursor.next();
    }
  }
  return contents;
}

function refuseDeclaration(cursor: Cursor): never {
  const token = cursor.peek();
  if (token.text === "in" && cursor.continues) {
    cursor.fail(token.span, "Only a `param` has a range.", "To limit a variable, use `clamp`.");
  }
  if (token.text === "}") {
    cursor.fail(token.span, "This `}` closes nothing.", "Remove it, or add the `{` above it.");
  }
  const afterTree = cursor.previous !== token && token.indent > 0;
  const advice = afterTree
    ? "A tree has one root. Put several nodes in a `Sequence { ... }`, and check the braces above."
    : "A tree is written `tree main = Sequence { ... }`.";
  cursor.fail(
    token.span,
    `Expected \`tree\`, \`node\`, \`param\`, \`var\`, \`const\`, \`import\` or a rule, but found ${describe(token)}.`,
    guessAt(token.text, DECLARATIONS.keys()) ?? advice,
  );
}

function parseImport(cursor: Cursor, { imports }: FileContents): void {
  cursor.next();
  if (cursor.peek().kind !== "text") cursor.unexpected("a file", 'Write `import "moves.btc"`.');
  const token = cursor.next();
  imports.push({ path: unquote(token), span: token.span });
}

function parseGlobal(cursor: Cursor, { globals }: FileContents): void {
  const kind = cursor.at("param") ? "param" : "var";
  const variable = parseVariable(cursor);
  const hasRange = kind === "param" && cursor.at("in") && cursor.continues;
  const range = hasRange && cursor.attempt(() => parseRange(cursor));
  globals.push({ kind, ...variable, ...(range && { range }) });
  if (hasRange && !range) while (cursor.continues) cursor.next();
}

function parseRange(cursor: Cursor): GlobalDeclaration["range"] {
  const hint = "Write, say, `param near = 200 in 150..400`.";
  const limit = () => (cursor.continues ? parseValue(cursor) : cursor.unexpected("a number", hint));
  cursor.next();
  const low = limit();
  cursor.mark("attached");
  cursor.prefixes.add(cursor.expect("..", hint));
  return [low, limit()];
}

function parseStored(cursor: Cursor, { globals }: FileContents): void {
  cursor.next();
  if (!cursor.at("var")) cursor.unexpected("`var`", "Write, say, `stored var laps = 0`.");
  const variable = parseVariable(cursor);
  if (!variable.value) {
    const hint = `Write \`stored var ${variable.name} = 0\`.`;
    cursor.report(variable.span, "A `stored var` needs a value for its first run.", hint);
  }
  globals.push({ kind: "stored var", ...variable });
}

function parseConstant(cursor: Cursor, { globals }: FileContents): void {
  const constant = parseVariable(cursor);
  if (!constant.value) {
    cursor.report(
      constant.span,
      "A `const` needs a value.",
      `Write \`const ${constant.name} = 50\`.`,
    );
  }
  globals.push({ kind: "const", ...constant });
}

function parseTree(cursor: Cursor, { trees }: FileContents): void {
  cursor.next();
  const { text: name, span } = cursor.name("the tree's name", "Write `tree main = ...`.");
  const ports: PortDeclaration[] = [];
  const children: ChildDeclaration[] = [];
  const opener = cursor.accept("(", "attached");
  if (opener) {
    parseList(cursor, () => {
      if (cursor.at("child", "children")) children.push(parseChildParameter(cursor));
      else ports.push(parsePort(cursor));
    });
    cursor.closeBracket(opener);
  }
  cursor.attempt(() => cursor.expect("=", `Write \`tree ${name} = Sequence { ... }\`.`));
  const root = parseChild(cursor);
  if (root.kind === "var" && !root.value) {
    cursor.report(root.span, "A declaration is not a node.", "Put it in a `Sequence { ... }`.");
  }
  trees.push({ name, ports, children, root, span });
}

function parseLeaf(cursor: Cursor, { leaves }: FileContents): void {
  cursor.next();
  const hint = "A leaf is declared as `node Beep { in ms: int }`.";
  const { text: name, span } = cursor.name("the node's name", hint);
  const opener = cursor.expect("{", hint);
  const ports: PortDeclaration[] = [];
  parseList(cursor, () => {
    cursor.mark("line");
    ports.push(parsePort(cursor));
  });
  cursor.closeBrace(opener);
  leaves.push({ name, ports, span });
}

function parseList(cursor: Cursor, parseItem: () => void): void {
  while (!cursor.at(")", "{", "}", "=") && !cursor.atBoundary) {
    const first = cursor.peek();
    const parsed = cursor.attempt(() => {
      cursor.nested(parseItem, true);
      return true;
    });
    if (!parsed) cursor.skipItem(first);
    while (cursor.accept(","));
  }
}

function parseChildParameter(cursor: Cursor): ChildDeclaration {
  const keyword = cursor.next().text;
  const { text: name, span } = cursor.name("a name", `Write, say, \`${keyword} body\`.`);
  return { name, many: keyword === "children", span };
}

function parsePort(cursor: Cursor): PortDeclaration {
  const hint = "Write, say, `in speed: int = 50`.";
  if (!cursor.at("in", "out", "inout")) {
    const found = describe(cursor.peek());
    cursor.fail(cursor.peek().span, `Expected \`in\`, \`out\` or \`inout\` before ${found}.`, hint);
  }
  const direction = cursor.next().text as Direction;
  const { text: name, span } = cursor.name("a name", hint);
  const type = parseType(cursor);
  const fallback = cursor.at("=") ? parseAssigned(cursor) : undefined;
  return { name, direction, type, default: fallback, span };
}
