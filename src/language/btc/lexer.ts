import { replaceBy, respell, withFix, type Hint } from "../../base/advice.js";
import type { Span } from "../../base/span.js";
import { listOf } from "../../base/words.js";
import type { Problems } from "../reader.js";
import { BASE_UNITS, inBaseUnits, isUnit, UNITS, type Unit } from "../units.js";

export interface Token {
  readonly kind: "name" | "number" | "text" | "symbol" | "comment" | "end";
  /** As written, quotes and all. */
  readonly text: string;
  readonly offset: number;
  readonly span: Span;
  /** Line breaks since the last token or comment. */
  readonly breaksBefore: number;
  /** The width of the white space that begins its line. */
  readonly indent: number;
  /** What a number's text ends with. */
  readonly unit?: Unit;
}

const SPACE = /\s*/y;
const COMMENT = /#[^\n]*/y;
const FOREIGN_COMMENT = /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)/y;
const ASCII_WORD = /[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*/y;
/** It takes milliseconds to compile, so it is kept for files that need it. */
const WORD_IN_ANY_SCRIPT = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{M}\p{N}_]*)*`;
const NUMBER = /0[xX][\da-fA-F]+|\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const UNIT = /(?:\w|\.(?!\.))+/y;
const SYMBOL = /<->|<-|->|\.\.|[-+<>=!]=|&&|\|\||[-+*/%&|^~!<>=?:(){},;]/y;
const WRONGLY_QUOTED = /[“”„«][^“”»"\n]*[“”»"]?|['‘’`][^'‘’`\n]*['‘’`]/y;
const STRAY = /([^])\1{0,255}/uy;
const REST_OF_LINE = /[^\n]*/y;
const QUOTE_OR_ESCAPE = /"|\\[\\"]/g;
const MORE_PORTS = /[\s,]*(?:\)|[A-Za-z_]\w*\s*(?:<-|->))/y;
// The crate has no `\"`, so "C:\" ends there wherever a port list plainly goes on after it.
const PORTS_AFTER_BACKSLASH = /[\s,]*(?:[A-Za-z_]\w*\s*(?:<-|->)|\)[^"\n]*(?:\n|$|<- *"))/y;

const LOOKALIKES: Readonly<Record<string, readonly [name: string, symbol: string]>> = {
  "−": ["a typeset minus sign", "-"],
  "–": ["an en dash", "-"],
  "—": ["an em dash", "-"],
  "←": ["a typeset arrow", "<-"],
  "→": ["a typeset arrow", "->"],
  "↔": ["a typeset arrow", "<->"],
  "≤": ["a typeset comparison", "<="],
  "≥": ["a typeset comparison", ">="],
  "≠": ["a typeset comparison", "!="],
  "×": ["a multiplication sign", "*"],
};

/** The text that a string token stands for. */
export function unquote(token: Token): string {
  return token.text.slice(1, -1).replace(/\\([\\"n])/g, (_, c: string) => (c === "n" ? "\n" : c));
}

/** Splits a file into tokens, comments included. The last token is always `end`. */
export function tokenise(file: string, source: string, problems: Problems): Token[] {
  const tokens: Token[] = [];
  const words = /[^\t-~]/.test(source) ? new RegExp(WORD_IN_ANY_SCRIPT, "uy") : ASCII_WORD;
  let offset = 0;
  let line = 1;
  let lineStart = 0;
  let indent = 0;
  let breaksBefore = 1;

  function match(pattern: RegExp, at = offset): string | undefined {
    pattern.lastIndex = at;
    return pattern.exec(source)?.[0];
  }

  function spanOf(text: string): Span {
    return { file, line, column: offset - lineStart + 1, length: text.length };
  }

  function skip(text: string): void {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      line++;
      breaksBefore++;
      lineStart = offset + at + 1;
    }
    offset += text.length;
  }

  function add(kind: Token["kind"], written: string, text = written, unit?: Unit): void {
    if (breaksBefore > 0) indent = offset - lineStart;
    tokens.push({ kind, text, offset, span: spanOf(written), breaksBefore, indent, unit });
    skip(written);
    breaksBefore = 0;
  }

  function complain(text: string, message: string, hint: Hint): void {
    problems.error("syntax", spanOf(text), message, hint);
  }

  function word(text: string): void {
    if (!/^[\w.]+$/.test(text)) {
      const hint = "Any script may stand in comments and strings, but not in names.";
      complain(text, "A name may hold only the letters A to Z, digits and `_`.", hint);
    }
    add("name", text);
  }

  function number(digits: string): void {
    const suffix = match(UNIT, offset + digits.length) ?? "";
    const text = digits + suffix;
    const unit = isUnit(suffix) && !/^0x/i.test(digits) ? suffix : undefined;
    const value = unit ? inBaseUnits(Number(digits), unit) : Number(digits);
    if (suffix && !unit) {
      const hint = `The units are ${listOf(Object.keys(UNITS), "and")}. Speeds are in percent, with no unit.`;
      complain(text, `\`${text.slice(0, 40)}\` is not a number.`, hint);
      return add("number", text, digits);
    }
    if (!Number.isFinite(value)) {
      complain(text, "This number is out of range.", "Whole numbers go up to 2147483647.");
    } else if (unit && !Number.isInteger(value)) {
      const base = BASE_UNITS[UNITS[unit].measure];
      const message = `\`${text.slice(0, 40)}\` is not a whole number of ${base}.`;
      complain(text, message, `Round it, say to \`${Math.round(value)}${base}\`.`);
      return add("number", text, "0");
    }
    add("number", text, text, unit);
  }

  function closedString(): string | undefined {
    QUOTE_OR_ESCAPE.lastIndex = offset + 1;
    for (let found; (found = QUOTE_OR_ESCAPE.exec(source));) {
      const end = QUOTE_OR_ESCAPE.lastIndex;
      if (found[0] === '"' || (found[0] === '\\"' && match(PORTS_AFTER_BACKSLASH, end))) {
        const text = source.slice(offset, end);
        // Only a port's string may span lines, so that a lost quote spoils just one line.
        return text.includes("\n") && !match(MORE_PORTS, end) ? undefined : text;
      }
    }
    return undefined;
  }

  function string(): void {
    const closed = closedString();
    if (closed) return add("text", closed);
    const rest = match(REST_OF_LINE)!;
    const curly = rest.search(/[“”]/);
    if (curly >= 0) return wronglyQuoted(rest.slice(0, curly + 1));
    complain(rest, "This string is never closed.", 'End it with `"`.');
    const bracket = rest.lastIndexOf(")");
    add("text", bracket > 0 ? rest.slice(0, bracket) : rest, '""');
  }

  function wronglyQuoted(text: string): void {
    const quotes = /^['`]/.test(text) ? "single quotes" : "curly quotes";
    const hint = withFix('Use straight double quotes: "like this".', { kind: "requote" });
    complain(text, `This string is in ${quotes}.`, hint);
    add("text", text);
  }

  function stray(text: string): void {
    const point = text.codePointAt(0)!;
    const character = String.fromCodePoint(point);
    const code = `U+${point.toString(16).toUpperCase().padStart(4, "0")}`;
    if (character in LOOKALIKES) {
      const [name, symbol] = LOOKALIKES[character];
      const hint = withFix(`Type \`${symbol}\` instead.`, replaceBy(symbol));
      complain(character, `\`${character}\` is ${name} (${code}).`, hint);
      return add("symbol", character, symbol);
    }
    const what = /\p{C}/u.test(character) ? "An invisible character" : `\`${character}\``;
    complain(text, `${what} (${code}) has no meaning here.`, withFix("Remove it.", replaceBy("")));
    skip(text);
  }

  function foreignComment(text: string): void {
    const fixes = text.startsWith("//") ? [respell("//", "#")] : [];
    const hint = withFix("Comments start with `#`.", ...fixes);
    complain(text, `\`${text.slice(0, 2)}\` does not start a comment.`, hint);
    add("comment", text);
  }

  const rules: [RegExp, (text: string) => void][] = [
    [words, word],
    [FOREIGN_COMMENT, foreignComment],
    [SYMBOL, (text) => add("symbol", text)],
    [NUMBER, number],
    [COMMENT, (text) => add("comment", text)],
    [/"/y, string],
    [WRONGLY_QUOTED, wronglyQuoted],
    [STRAY, stray],
  ];

  for (skip(match(SPACE)!); offset < source.length; skip(match(SPACE)!)) {
    for (const [pattern, take] of rules) {
      const text = match(pattern);
      if (text === undefined) continue;
      take(text);
      break;
    }
  }
  breaksBefore++;
  add("end", "");
  return tokens;
}
