import type { Span } from "../../base/span.js";
import { FUNCTIONS } from "../btc/operators.js";
import { literal, MAX_DEPTH, MAX_NODES } from "../model.js";
import type { BinaryOperator, Expression, UnaryOperator } from "../model.js";
import type { Problems } from "../reader.js";
import { withoutUnit } from "../units.js";
import { tooDeepExpression } from "../walk.js";
import type { Attribute } from "./elements.js";

/** A statement of a BehaviorTree.CPP script, before its values are given types. */
export interface Statement {
  /** The key that it assigns to, if any. */
  readonly target?: string;
  readonly value: Expression;
  readonly span: Span;
}

/** `a .. b`, which has no operator in the model, is held as a function of this name. */
export const JOIN = "..";
/** So is a script's `/`, which does not truncate as the model's does. */
export const REAL_DIVISION = "/";

const COMPARISON = 3;

/** How tightly each operator binds in a script. */
export const SCRIPT_PRECEDENCE: Readonly<Record<string, number>> = {
  "||": 1,
  "&&": 2,
  ...Object.fromEntries(["==", "!=", "<", "<=", ">", ">="].map((sign) => [sign, COMPARISON])),
  "|": 4,
  "^": 4,
  "&": 5,
  "+": 6,
  "-": 6,
  [JOIN]: 6,
  "*": 7,
  "/": 7,
  "%": 7,
};

const ASSIGNMENTS = [":=", "=", "+=", "-=", "*=", "/="];
// Groot2 files hold a backslash before a line break, which was white space until 4.6.
const TOKEN =
  /\\\n|'[^']*'|0[xX][\da-fA-F]+\w*|\d+(?:\.\d+)?(?:[eE][+-]?\d+)?\w*|@?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*|\.\.|&&|\|\||[-+*/:=!<>]=|\S/gu;

const ADVICE: Readonly<Record<string, string>> = {
  '"': "Text stands in single quotes: 'like this'.",
  "'": "This quote is never closed.",
  "{": "In a script a key has no braces round it.",
  ...Object.fromEntries([..."‘’“”"].map((quote) => [quote, "Type ' in place of curly quotes."])),
};

export const INT_SCRIPT_HINT =
  "Espalier's `IntScript` and `IntCondition` have whole-number `/` and `%`, `abs`, `min`, `max` and `clamp`.";

interface Token {
  readonly text: string;
  readonly start: number;
}

class ScriptFailure extends Error {}

class ScriptParser {
  private readonly tokens: Token[];
  private index = 0;
  private nesting = 0;
  /** Terms so far, with those that a chain of comparisons repeats counted again. */
  private size = 0;

  constructor(
    private readonly attribute: Attribute,
    private readonly problems: Problems,
    private readonly whole: boolean,
  ) {
    const matches = [...attribute.value.matchAll(TOKEN)].filter(([text]) => text !== "\\\n");
    this.tokens = matches.map(({ 0: text, index }) => ({ text, start: index }));
    this.tokens.push({ text: "", start: attribute.value.length });
  }

  statements(): Statement[] {
    const statements: Statement[] = [];
    do {
      statements.push(this.statement());
      while (this.accept(";"));
    } while (this.token.text !== "");
    return statements;
  }

  private get token(): Token {
    return this.tokens[this.index];
  }

  private accept(text: string): boolean {
    const found = this.token.text === text;
    if (found) this.index++;
    return found;
  }

  private spanFrom(first: Token, last = this.tokens[this.index - 1]): Span {
    return this.attribute.spanOf(first.start, last.start + last.text.length);
  }

  private fail(wanted: string): never {
    const { token } = this;
    const span = this.spanFrom(token, token);
    if (ASSIGNMENTS.includes(token.text) && wanted !== "a value") {
      const hint = "Make it a statement of its own, before a `;`. To compare, write `==`.";
      this.refuse(span, "An assignment cannot stand inside a value.", hint);
    }
    const found = token.text ? `\`${token.text.slice(0, 40)}\`` : "the end of the script";
    const hint =
      ADVICE[token.text] ??
      withoutUnit(token.text) ??
      "A script looks like `count := 0; near := front < 200`.";
    this.refuse(span, `Expected ${wanted}, but found ${found}.`, hint);
  }

  private statement(): Statement {
    const first = this.token;
    const sign = this.tokens[this.index + 1]?.text;
    const assigns = isKey(first.text) && ASSIGNMENTS.includes(sign);
    if (assigns) this.index += 2;
    let value = this.choice();
    if (ASSIGNMENTS.includes(this.token.text)) this.fail("`;`");
    const span = this.spanFrom(first);
    if (tooDeepExpression(value)) this.problems.tooDeep(span);
    if (!assigns) return { value, span };
    if (this.attribute.meaningOf?.(first.text) !== undefined) {
      const message = `\`${first.text}\` is a constant here, so it cannot be set.`;
      this.refuse(span, message, "Set a key of another name.");
    }
    if (sign !== ":=" && sign !== "=") {
      const left: Expression = {
        kind: "name",
        name: first.text,
        span: this.spanFrom(first, first),
      };
      value = this.combine(left, sign[0], value, span);
    }
    return { target: first.text, value, span };
  }

  private refuse(span: Span, message: string, hint: string): never {
    this.problems.error("syntax", span, message, hint);
    throw new ScriptFailure();
  }

  private combine(left: Expression, sign: string, right: Expression, span: Span): Expression {
    if (sign === "%" && !this.whole) this.refuse(span, "A script has no `%`.", INT_SCRIPT_HINT);
    return sign === JOIN || (sign === REAL_DIVISION && !this.whole)
      ? { kind: "function", name: sign, operands: [left, right], span }
      : { kind: "binary", operator: sign as BinaryOperator, left, right, span };
  }

  private call(name: Token): Expression {
    if (!this.whole || !FUNCTIONS.includes(name.text)) {
      const message = `This script has no function \`${name.text}\`.`;
      this.refuse(this.spanFrom(name, name), message, INT_SCRIPT_HINT);
    }
    const operands = [this.nested(() => this.choice())];
    while (this.accept(",")) operands.push(this.nested(() => this.choice()));
    if (!this.accept(")")) this.fail("`)`");
    return { kind: "function", name: name.text, operands, span: this.spanFrom(name) };
  }

  private nested(parse: () => Expression): Expression {
    if (++this.nesting > 2 * MAX_DEPTH) this.problems.tooDeep(this.attribute.span);
    const inner = parse();
    this.nesting--;
    return inner;
  }

  private choice(): Expression {
    const first = this.token;
    const test = this.binary(1);
    if (!this.accept("?")) return test;
    const then = this.nested(() => this.choice());
    if (!this.accept(":")) this.fail("`:`");
    const otherwise = this.nested(() => this.choice());
    return { kind: "choice", test, then, otherwise, span: this.spanFrom(first) };
  }

  private binary(loosest: number): Expression {
    const first = this.token;
    let left = this.unary();
    let compared: { readonly value: Expression; readonly size: number } | undefined;
    while (Object.hasOwn(SCRIPT_PRECEDENCE, this.token.text)) {
      const sign = this.token.text;
      const level = SCRIPT_PRECEDENCE[sign];
      if (level < loosest) break;
      this.index++;
      const sizeBefore = this.size;
      const right = this.binary(level + 1);
      const span = this.spanFrom(first);
      const rightSize = this.size - sizeBefore;
      if (level === COMPARISON && compared) {
        left = this.combine(left, "&&", this.combine(compared.value, sign, right, span), span);
        this.size += compared.size;
      } else {
        left = this.combine(left, sign, right, span);
      }
      compared = level === COMPARISON ? { value: right, size: rightSize } : undefined;
      if (this.size > MAX_NODES) this.problems.tooDeep(span);
    }
    return left;
  }

  private unary(): Expression {
    const first = this.token;
    const { text } = first;
    const span = this.spanFrom(first, first);
    this.size++;
    if (this.accept("(")) {
      const inner = this.nested(() => this.choice());
      return this.accept(")") ? inner : this.fail("`)`");
    }
    if (this.accept("-") || this.accept("!") || this.accept("~")) {
      const operand = this.nested(() => this.unary());
      return {
        kind: "unary",
        operator: text as UnaryOperator,
        operand,
        span: this.spanFrom(first),
      };
    }
    const meaning = isKey(text) ? this.attribute.meaningOf?.(text) : undefined;
    const atom =
      meaning === undefined ? (atomOf(text, span) ?? this.fail("a value")) : literal(meaning, span);
    this.index++;
    return atom.kind === "name" && this.accept("(") ? this.call(first) : atom;
  }
}

function isKey(text: string): boolean {
  return /^@?[A-Za-z_]/.test(text) && text !== "true" && text !== "false";
}

function atomOf(text: string, span: Span): Expression | undefined {
  if (isKey(text)) return { kind: "name", name: text, span };
  if (text === "true" || text === "false") return { kind: "bool", value: text === "true", span };
  if (text.length > 1 && text[0] === "'") return { kind: "text", value: text.slice(1, -1), span };
  const isNumber = /^\d/.test(text) && !/^0[bo]/i.test(text) && Number.isFinite(Number(text));
  return isNumber ? literal(Number(text), span, text) : undefined;
}

/** The statements of a script, or none if it has an error. `whole` allows what `IntScript` adds. */
export function parseScript(attribute: Attribute, problems: Problems, whole = false): Statement[] {
  try {
    return new ScriptParser(attribute, problems, whole).statements();
  } catch (error) {
    if (error instanceof ScriptFailure) return [];
    throw error;
  }
}
