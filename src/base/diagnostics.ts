import type { Fix } from "./advice.js";
import { formatSpan, type Span } from "./span.js";
import { counted, listOf, printable } from "./words.js";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** A stable name for the kind of problem, such as `unknown-port`. */
  readonly code: string;
  readonly message: string;
  /** A likely fix. */
  readonly hint?: string;
  /** @internal Ways to do as the hint says. */
  readonly fixes?: readonly Fix[];
  readonly span: Span;
  /** The other places where the same cause shows. */
  readonly also?: readonly Span[];
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function formatDiagnostic(
  { severity, message, hint, span, also }: Diagnostic,
  sources: ReadonlyMap<string, string>,
): string {
  const lines = [`${formatSpan(span)}: ${severity}: ${message}`];
  const sourceLine = sources.get(span.file)?.split("\n", span.line)[span.line - 1];
  if (sourceLine?.trim()) lines.push(...excerpt(sourceLine, span));
  if (hint) lines.push(`  ${hint}`);
  if (also) lines.push(`  Also ${otherPlaces(span, also)}.`);
  return lines.map(printable).join("\n");
}

const MOST_PLACES_LISTED = 5;

function otherPlaces({ file }: Span, also: readonly Span[]): string {
  const places = also
    .slice(0, MOST_PLACES_LISTED)
    .map((span) => (span.file === file ? `${span.line}:${span.column}` : formatSpan(span)));
  const rest = also.length - places.length;
  return `at ${listOf(rest ? [...places, counted(rest, "more place")] : places, "and")}`;
}

const EXCERPT_REACH = 80;

function excerpt(sourceLine: string, span: Span): string[] {
  const start = span.column - 1;
  const before = sourceLine.slice(Math.max(0, start - EXCERPT_REACH), start);
  const rest = sourceLine.slice(start, start + EXCERPT_REACH).trimEnd();
  const carets = "^".repeat(Math.max(1, Math.min(span.length, rest.length)));
  return [`  | ${before}${rest}`, `  | ${before.replace(/[^\t]/g, " ")}${carets}`];
}
