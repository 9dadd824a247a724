import { formatSpan, type Span } from "./span.js";
import { printable } from "./words.js";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** A stable name for the kind of problem, such as `unknown-port`. */
  readonly code: string;
  readonly message: string;
  /** A likely fix. */
  readonly hint?: string;
  readonly span: Span;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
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

const EXCERPT_REACH = 80;

function excerpt(sourceLine: string, span: Span): string[] {
  const start = span.column - 1;
  const before = sourceLine.slice(Math.max(0, start - EXCERPT_REACH), start);
  const rest = sourceLine.slice(start, start + EXCERPT_REACH).trimEnd();
  const carets = "^".repeat(Math.max(1, Math.min(span.length, rest.length)));
  return [`  | ${before}${rest}`, `  | ${before.replace(/[^\t]/g, " ")}${carets}`];
}
