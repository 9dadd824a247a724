import type { Diagnostic } from "../base/diagnostics.js";
import { Cursor } from "../language/btc/cursor.js";
import { parseFile } from "../language/btc/declarations.js";
import { tokenise, type Token } from "../language/btc/lexer.js";
import { RULE_KEYWORDS } from "../language/btc/rules.js";
import { emptyContents, FreeWords, Problems, type FileContents } from "../language/reader.js";
import { refuseIfTooDeep } from "../language/walk.js";
import type { Range } from "./text.js";

/** One `.btc` file as it is written, with no constant worked out and nothing imported. */
export interface BtcSyntax {
  readonly tokens: readonly Token[];
  readonly roles: Cursor["roles"];
  readonly contents: FileContents;
  readonly firstError?: Diagnostic;
}

/** `isFree` is as for `FreeWords`. */
export function parseBtc(
  file: string,
  source: string,
  isFree: (word: string) => boolean,
): BtcSyntax {
  const problems = new Problems();
  let parsed: BtcSyntax = { tokens: [], roles: new Map(), contents: emptyContents() };
  problems.attempt(() => {
    const tokens = tokenise(file, source, problems);
    const cursor = new Cursor(tokens, problems, new FreeWords(isFree));
    const contents = parseFile(cursor);
    refuseIfTooDeep(contents, problems);
    parsed = { tokens, roles: cursor.roles, contents };
  });
  return { ...parsed, firstError: problems.inOrder([file])[0] };
}

class Unheard extends Problems {
  override error(): void {}
}

/** The tokens of any text, however many mistakes it has. */
export function tokensOf(source: string): Token[] {
  return tokenise("", source, new Unheard()).slice(0, -1);
}

export function isCode({ kind }: Token): boolean {
  return kind !== "comment" && kind !== "end";
}

export function rangeOf(first: Token, last = first): Range {
  return { from: first.offset, to: last.offset + last.span.length };
}

export const DECLARING_WORDS = [
  "tree",
  "param",
  "var",
  "stored",
  "const",
  "node",
  "import",
  ...RULE_KEYWORDS,
];
export const PARAMETER_WORDS = ["in", "out", "inout", "child", "children"];
export const STATEMENT_WORDS = ["if", "else", "while", "until", "var"];
