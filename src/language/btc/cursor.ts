import type { Hint } from "../../base/advice.js";
import type { Span } from "../../base/span.js";
import { MAX_DEPTH } from "../model.js";
import type { FreeWords, Problems } from "../reader.js";
import type { Token } from "./lexer.js";

/** What only the parser knows about a token, and the formatter needs. */
export type Role = "line" | "attached";

/** Thrown, once reported, to get back to a place from which parsing can go on. */
class SyntaxFailure extends Error {}

/** One level of a tree takes a few levels of parsing. The exact limit is applied to the model. */
const MAX_NESTING = 4 * MAX_DEPTH;

/** The parser's place in a file's tokens. */
export class Cursor {
  readonly roles = new Map<Token, Role>();
  /** The signs that stand before one operand, not between two. */
  readonly prefixes = new Set<Token>();
  /** Inside round brackets a line break ends nothing. */
  inBrackets = false;
  /** The first `{` whose `}` stands too far left: the likely one, if a `}` proves to be missing. */
  suspectBrace?: Token;
  private readonly tokens: readonly Token[];
  /** The index of the `)` for each `(`. */
  private readonly closers = new Map<Token, number>();
  private index = 0;
  private nesting = 0;
  private lastErrorAt = -1;
  private lastUnclosedAt = -1;

  constructor(
    tokens: readonly Token[],
    private readonly problems: Problems,
    private readonly words: FreeWords,
  ) {
    this.tokens = tokens.filter(({ kind }) => kind !== "comment");
    const open: Token[] = [];
    this.tokens.forEach((token, index) => {
      if (token.text === "(") open.push(token);
      if (token.text === ")" && open.length > 0) this.closers.set(open.pop()!, index);
    });
  }

  /** The token after the `)` that closes this `(`. */
  afterBrackets(opener: Token): Token | undefined {
    const closer = this.closers.get(opener);
    return closer === undefined ? undefined : this.tokens[closer + 1];
  }

  /** Takes the next word for the language's own, if it may. Round brackets hold only one node. */
  claimsWord(): boolean {
    const { text, span } = this.peek();
    return this.inBrackets || this.words.claim(text, span);
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  get previous(): Token {
    return this.tokens[Math.max(0, this.index - 1)];
  }

  get atLineStart(): boolean {
    return this.peek().breaksBefore > 0;
  }

  /** Whether the next token can still belong to the expression before it. */
  get continues(): boolean {
    return this.inBrackets || !this.atLineStart;
  }

  /** Whether the file ends here, or a line starts that can only be a top-level declaration. */
  get atBoundary(): boolean {
    const [keyword, name, after] = [this.peek(), this.peek(1), this.peek(2)];
    if (keyword.kind === "end") return true;
    if (!this.atLineStart || name.breaksBefore > 0) return false;
    if (keyword.text === "tree") return name.kind === "name" && "=({".includes(after.text);
    if (keyword.span.column > 1) return false;
    if (keyword.text === "import") return name.kind === "text";
    return (keyword.text === "node" || keyword.text === "param") && name.kind === "name";
  }

  at(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  next(role?: Role): Token {
    const token = this.peek();
    if (role) this.mark(role);
    if (token.kind !== "end") this.index++;
    return token;
  }

  /** Gives the next token a role, unless it has one already. */
  mark(role: Role): void {
    if (!this.roles.has(this.peek())) this.roles.set(this.peek(), role);
  }

  accept(text: string, role?: Role): Token | undefined {
    return this.at(text) ? this.next(role) : undefined;
  }

  expect(text: string, hint: string): Token {
    return this.accept(text) ?? this.unexpected(`\`${text}\``, hint);
  }

  /** Takes a plain name from the current line. */
  name(what: string, hint: string): Token {
    const { kind, text } = this.peek();
    const plain = kind === "name" && !text.includes(".") && text !== "true" && text !== "false";
    return plain && this.continues ? this.next() : this.unexpected(what, hint);
  }

  spanFrom(first: Token): Span {
    const end = this.previous.offset + this.previous.span.length;
    return { ...first.span, length: Math.max(1, end - first.offset) };
  }

  /** Reports an error, unless the parser has not moved since the last: that would be an echo. */
  report(span: Span, message: string, hint: Hint): void {
    if (this.lastErrorAt !== this.index) this.problems.error("syntax", span, message, hint);
    this.lastErrorAt = this.index;
  }

  fail(span: Span, message: string, hint: Hint): never {
    this.report(span, message, hint);
    throw new SyntaxFailure();
  }

  unexpected(wanted: string, hint: Hint): never {
    if (this.atLineStart && this.index > 0) {
      const { previous } = this;
      this.fail(previous.span, `Expected ${wanted} after ${describe(previous)}.`, hint);
    }
    this.fail(this.peek().span, `Expected ${wanted}, but found ${describe(this.peek())}.`, hint);
  }

  /** Parses one thing, or gives undefined if it has a syntax error. */
  attempt<T>(parse: () => T): T | undefined {
    const { inBrackets, nesting } = this;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof SyntaxFailure)) throw error;
      Object.assign(this, { inBrackets, nesting });
      return undefined;
    }
  }

  nested<T>(parse: () => T, inBrackets = this.inBrackets): T {
    if (++this.nesting > MAX_NESTING) this.problems.tooDeep(this.peek().span);
    const outer = this.inBrackets;
    this.inBrackets = inBrackets;
    const result = parse();
    this.inBrackets = outer;
    this.nesting--;
    return result;
  }

  /** After an error in a list, moves to where its next item or its end should be. */
  skipItem(first: Token): void {
    let depth = 0;
    while (!this.atBoundary && !this.at("{", "}")) {
      const moved = this.peek() !== first;
      if ((moved && this.atLineStart) || (depth === 0 && this.at(",", ")"))) return;
      const { text } = this.next();
      depth += Number(text === "(") - Number(text === ")");
    }
  }

  /** Takes the `)` for `opener`, or reports that there is none and carries on. */
  closeBracket(opener: Token): void {
    if (!this.accept(")")) this.report(opener.span, "This `(` is never closed.", "Add a `)`.");
  }

  closeBrace(opener: Token): void {
    if (this.at("}")) {
      if (this.next().indent < opener.indent) this.suspectBrace ??= opener;
    } else if (this.lastUnclosedAt !== this.index) {
      this.lastUnclosedAt = this.index;
      const { span } = this.suspectBrace ?? opener;
      const hint = "Add a `}` after its last line.";
      this.problems.error("syntax", span, "This `{` is never closed.", hint);
    }
  }
}

export function describe({ kind, text }: Token): string {
  if (kind === "end") return "the end of the file";
  return kind === "text" ? "a string" : `\`${text.slice(0, 40)}\``;
}
