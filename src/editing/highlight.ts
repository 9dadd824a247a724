import { isTypeName } from "../compiler/check/type.js";
import type { Token } from "../language/btc/lexer.js";
import { directionOf, FUNCTIONS, RUNNING } from "../language/btc/operators.js";
import { RULE_KEYWORDS } from "../language/btc/rules.js";
import { dialectOf } from "../language/source.js";
import { DECLARING_WORDS, isCode, PARAMETER_WORDS, rangeOf, tokensOf } from "./btc-syntax.js";
import type { Range } from "./text.js";

export type Look =
  "comment" | "text" | "number" | "keyword" | "node" | "port" | "label" | "function" | "sign";

export interface Highlight extends Range {
  readonly look: Look;
}

const CLAUSES = ["in", "then", "within"];

function lookOfName(code: readonly Token[], index: number, depth: number): Look | undefined {
  const [before, { text, breaksBefore }, after] = [code[index - 1], code[index], code[index + 1]];
  const goesOn = after?.breaksBefore === 0;
  if (directionOf(after)) return "port";
  if (text === "true" || text === "false") return "number";
  if (
    goesOn &&
    ["=", "+=", "-="].includes(after.text) &&
    before?.text !== "tree" &&
    before?.text !== ":"
  )
    return undefined;
  if (["if", "else", "var"].includes(text) || (text === "while" && after?.text === "("))
    return "keyword";
  if (depth === 0 && breaksBefore > 0 && DECLARING_WORDS.includes(text)) return "keyword";
  const joins = text === "until" || (depth === 0 && CLAUSES.includes(text));
  if (goesOn && (joins || (PARAMETER_WORDS.includes(text) && after.kind === "name")))
    return "keyword";
  if (before?.text === ":" && isTypeName(text)) return "keyword";
  if (after?.text === "(" && (FUNCTIONS.includes(text) || text === RUNNING)) return "function";
  if (
    after?.text === ":" &&
    (breaksBefore > 0 || ["{", "=", ...RULE_KEYWORDS].includes(before?.text))
  )
    return "label";
  return /^[A-Z]/.test(text) || before?.text === "tree" ? "node" : undefined;
}

function inBtc(source: string): Highlight[] {
  const tokens = tokensOf(source);
  const code = tokens.filter(isCode);
  let [index, depth] = [0, 0];
  return tokens.flatMap((token) => {
    const { kind, text } = token;
    if (text === "{" || text === "}") depth = Math.max(0, depth + (text === "{" ? 1 : -1));
    const look =
      kind === "name" ? lookOfName(code, index, depth) : kind === "symbol" ? "sign" : kind;
    if (isCode(token)) index++;
    return look && look !== "end" ? { ...rangeOf(token), look } : [];
  });
}

type Patterns = readonly (readonly [Look, string])[];

const IN_XML: Patterns = [
  ["comment", String.raw`<!--[^]*?(?:-->|$)|<\?[^>]*>`],
  ["text", String.raw`(?<==\s?)(?:"[^"]*"|'[^']*')`],
  ["node", String.raw`(?<=</?)[\w.:-]+`],
  ["port", String.raw`(?<=\s)[\w.:-]+(?=\s?=)`],
  ["sign", "[<>/=]"],
];

const IN_YAML: Patterns = [
  ["comment", String.raw`(?<!\S)#.*`],
  ["text", String.raw`"[^"\n]*"|'[^'\n]*'`],
  ["port", String.raw`\b\w+(?=:)`],
  ["node", String.raw`\b[A-Z]\w*`],
  ["number", String.raw`\b(?:\d[\d.]*|true|false)\b`],
];

const IN_CONFIG: Patterns = [
  ["comment", String.raw`//.*|/\*[^]*?(?:\*/|$)`],
  ["text", String.raw`"[^"\n]*"|'[^'\n]*'`],
  ["port", String.raw`\b\w+(?=:)`],
  ["keyword", String.raw`\b(?:import|from|export|default|const)\b`],
  ["number", String.raw`\b(?:\d[\w.]*|true|false)\b`],
];

function byPatterns(source: string, patterns: Patterns): Highlight[] {
  const any = new RegExp(patterns.map(([, pattern]) => `(${pattern})`).join("|"), "g");
  return Array.from(source.matchAll(any), ({ index, ...match }) => ({
    from: index,
    to: index + match[0].length,
    look: patterns.find((_, group) => match[group + 1] !== undefined)![0],
  }));
}

/** In order, and with no overlaps. */
export function highlightsOf(file: string, source: string): Highlight[] {
  if (/\.ts$/i.test(file)) return byPatterns(source, IN_CONFIG);
  const dialect = dialectOf(file);
  return dialect === "btc"
    ? inBtc(source)
    : byPatterns(source, dialect === "xml" ? IN_XML : IN_YAML);
}
