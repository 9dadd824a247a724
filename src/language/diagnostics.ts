import { closest, distance } from "fastest-levenshtein";
import type { Span } from "./model.js";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** A stable name for the kind of problem, such as `unknown-port`. */
  readonly code: string;
  readonly message: string;
  /** A likely fix. */
  readonly hint?: string;
  readonly span: Span;
}

/** A mistake of the user's. The command line prints its message and no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

/** A tree with errors. The message holds all of them, formatted. */
export class TreeError extends UserError {
  override name = "TreeError";

  constructor(
    readonly diagnostics: readonly Diagnostic[],
    sources: ReadonlyMap<string, string>,
  ) {
    super(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, sources)).join("\n\n"));
  }
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function counted(count: number, noun: string): string {
  return `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatSpan({ file, line, column }: Span): string {
  return `${file}:${line}:${column}`;
}

export function formatDiagnostic(
  { severity, message, hint, span }: Diagnostic,
  sources: ReadonlyMap<string, string>,
): string {
  const lines = [`${formatSpan(span)}: ${severity}: ${message}`];
  const sourceLine = sources.get(span.file)?.split("\n", span.line)[span.line - 1];
  if (sourceLine?.trim()) lines.push(...excerpt(sourceLine, span));
  if (hint) lines.push(`  ${hint}`);
  return lines.map(printable).join("\n");
}

/** Text from a user's file, with the characters that would steer a terminal made harmless. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, "\uFFFD");
}

const EXCERPT_REACH = 80;

function excerpt(sourceLine: string, span: Span): string[] {
  const start = span.column - 1;
  const before = sourceLine.slice(Math.max(0, start - EXCERPT_REACH), start);
  const rest = sourceLine.slice(start, start + EXCERPT_REACH).trimEnd();
  const carets = "^".repeat(Math.max(1, Math.min(span.length, rest.length)));
  return [`  | ${before}${rest}`, `  | ${before.replace(/[^\t]/g, " ")}${carets}`];
}

const LONGEST_SUGGESTED_NAME = 64;

/** "Did you mean ...?" if one of the candidates is a near miss for the name. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const byLowerCase = new Map([...candidates].map((each) => [each.toLowerCase(), each]));
  if (byLowerCase.size === 0 || name.length > LONGEST_SUGGESTED_NAME) return undefined;
  const wanted = name.toLowerCase();
  const best = closest(wanted, [...byLowerCase.keys()]);
  const nearEnough = distance(wanted, best) <= Math.min(name.length - 1, 2 + name.length / 8);
  return nearEnough ? `Did you mean \`${byLowerCase.get(best)}\`?` : undefined;
}
