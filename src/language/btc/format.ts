import { FreeWords, Problems, type FileContents } from "../reader.js";
import { TreeError, UserError } from "../../base/errors.js";
import { asSource, withLineEndsOf } from "../source.js";
import { refuseIfTooDeep } from "../walk.js";
import { Cursor } from "./cursor.js";
import { parseFile } from "./declarations.js";
import { tokenise, type Token } from "./lexer.js";
import { INDENT } from "./print.js";

interface Parsed {
  readonly tokens: readonly Token[];
  readonly cursor: Cursor;
  readonly contents: FileContents;
}

/**
 * Lays out a `.btc` file. Only the white space between tokens changes, so no text can be lost.
 * Throws `TreeError` if the file has syntax errors.
 */
export function formatBtc(file: string, text: string): string {
  const source = asSource(file, text);
  const problems = new Problems();
  // Only the whole project shows whether `until` is a name, so the layout must suit both readings.
  const readings = [parse(file, source, true, problems), parse(file, source, false)];
  const parsed = readings.find(Boolean);
  if (!parsed) throw new TreeError(problems.inOrder([file]), new Map([[file, source]]));
  const formatted = layOut(parsed);
  const isKept = (reading: Parsed | undefined, index: number): boolean =>
    !reading || meaningOf(parse(file, formatted, index === 0)) === meaningOf(reading);
  if (!readings.every(isKept)) {
    const cause = "Is a node or a variable named like a keyword?";
    throw new UserError(`${file} is left as it is: a new layout would read differently. ${cause}`);
  }
  return withLineEndsOf(text, formatted);
}

function parse(
  file: string,
  source: string,
  wordsAreFree: boolean,
  problems = new Problems(),
): Parsed | undefined {
  let parsed: Parsed | undefined;
  problems.attempt(() => {
    const tokens = tokenise(file, source, problems);
    const cursor = new Cursor(tokens, problems, new FreeWords(() => wordsAreFree));
    parsed = { tokens, cursor, contents: parseFile(cursor) };
    refuseIfTooDeep(parsed.contents, problems);
  });
  return problems.diagnostics.length === 0 ? parsed : undefined;
}

function meaningOf(parsed?: Parsed): string {
  return JSON.stringify(parsed?.contents, (key, value: unknown) =>
    key === "span" ? undefined : value,
  );
}

function layOut({ tokens, cursor }: Parsed): string {
  const open: { readonly bracket: string; readonly level: number }[] = [];
  const inline = oneLiners(tokens, cursor);
  let level = 0;
  let output = "";
  tokens.slice(0, -1).forEach((token, index) => {
    const inside = open.at(-1);
    const closes = token.text === "}" || token.text === ")";
    if (index > 0) {
      const previous = tokens[index - 1];
      if (!inline.has(token) && startsLine(token, previous, cursor, inside?.bracket)) {
        level = inside ? inside.level + Number(!closes) : 0;
        const blank = !closes && wantsBlankLine(token, previous, !inside);
        output += (blank ? "\n\n" : "\n") + INDENT.repeat(level);
      } else {
        output += gapBetween(previous, token, cursor);
      }
    }
    output += token.kind === "comment" ? token.text.trimEnd() : token.text;
    if (token.text === "{" || token.text === "(") open.push({ bracket: token.text, level });
    if (closes) level = open.pop()!.level;
  });
  return output && `${output}\n`;
}

/** The child and the `}` of each block that has one child and was written on one line. */
function oneLiners(tokens: readonly Token[], cursor: Cursor): Set<Token> {
  const inline = new Set<Token>();
  const open: { readonly line: number; readonly children: Token[]; broken?: boolean }[] = [];
  for (const token of tokens) {
    if (cursor.roles.get(token) === "line") open.at(-1)?.children.push(token);
    if (token.text === "{") open.push({ line: token.span.line, children: [] });
    if (token.text !== "}") continue;
    const { line, children, broken } = open.pop()!;
    if (line === token.span.line && children.length <= 1 && !broken) {
      for (const each of [...children, token]) inline.add(each);
    } else if (open.length > 0) {
      open.at(-1)!.broken = true;
    }
  }
  return inline;
}

function startsLine(token: Token, previous: Token, cursor: Cursor, inside?: string): boolean {
  if (previous.kind === "comment" || cursor.roles.get(token) === "line") return true;
  if (token.text === "}") return previous.text !== "{";
  if (token.breaksBefore === 0 || token.text === "{" || token.text === "else") return false;
  // Where to break a long port list or condition is left to its author.
  return token.kind === "comment" || inside === "(";
}

function wantsBlankLine(token: Token, previous: Token, atTopLevel: boolean): boolean {
  if (previous.text === "{" || previous.text === "(") return false;
  return token.breaksBefore > 1 || (atTopLevel && previous.text === "}");
}

function gapBetween(previous: Token, token: Token, cursor: Cursor): string {
  // A comment keeps its distance, as it may be lined up with others.
  if (token.kind === "comment") {
    return " ".repeat(Math.max(1, token.offset - previous.offset - previous.text.length));
  }
  if (token.text === "}") return previous.text === "{" ? "" : " ";
  const hugs = token.text === ")" || token.text === "," || cursor.roles.get(token) === "attached";
  return hugs || previous.text === "(" || cursor.prefixes.has(previous) ? "" : " ";
}
