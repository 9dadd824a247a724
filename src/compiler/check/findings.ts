import type { Diagnostic } from "../../base/diagnostics.js";
import type { Span } from "../../base/span.js";
import { didYouMean } from "../../base/words.js";
import type { Document } from "../../language/model.js";
import { spellingAt } from "../../language/spelling/spelling-at.js";
import type { Spelling } from "../../language/spelling/spelling.js";

/** Thrown to end a check that has met a limit, once the limit is reported. */
export class GaveUp extends Error {}

const MOST_DIAGNOSTICS = 200;
/** Names, numbers and operators after expansion. Far more than any board could hold. */
const MOST_TERMS = 200_000;
/** Each suggestion looks through every name, so a file of nothing but mistakes gets only some. */
const MOST_SUGGESTIONS = 200;

/** Collects diagnostics. A subtree is checked once for each use, but each finding is kept once. */
export class Findings {
  private readonly byKey = new Map<string, Diagnostic>();
  private terms = 0;
  private suggestions = 0;

  constructor(private readonly document: Document) {}

  /** For a hint that shows syntax. */
  spellingAt(span: Span): Spelling {
    return spellingAt(span, this.document);
  }

  error(code: string, span: Span, message: string, hint?: string): void {
    this.add({ severity: "error", code, span, message, hint });
  }

  warn(code: string, span: Span, message: string, hint?: string): void {
    this.add({ severity: "warning", code, span, message, hint });
  }

  giveUp(span: Span, message: string, hint?: string): never {
    this.error("too-large", span, message, hint);
    throw new GaveUp();
  }

  /** Counts work, so that a small file cannot expand into a long wait. */
  spend(span: Span, terms = 1): void {
    this.terms += terms;
    if (this.terms > MOST_TERMS) {
      this.giveUp(span, `the tree has over ${MOST_TERMS} terms once its subtrees are expanded`);
    }
  }

  suggest(name: string, candidates: () => Iterable<string>): string | undefined {
    return ++this.suggestions > MOST_SUGGESTIONS ? undefined : didYouMean(name, candidates());
  }

  get all(): Diagnostic[] {
    return [...this.byKey.values()];
  }

  private add(diagnostic: Diagnostic): void {
    const { span, message, severity } = diagnostic;
    const key = JSON.stringify([span.file, span.line, span.column, message]);
    if (this.byKey.has(key)) return;
    // Past the limit only the first error still counts, as it decides the exit code.
    const isFull = this.byKey.size >= MOST_DIAGNOSTICS;
    if (isFull && (severity === "warning" || this.byKey.size > MOST_DIAGNOSTICS)) return;
    this.byKey.set(key, diagnostic);
  }
}

export function inFileOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const files = [...new Set(diagnostics.map(({ span }) => span.file))];
  return diagnostics.toSorted(
    ({ span: a }, { span: b }) =>
      files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || a.column - b.column,
  );
}

export function listNames(names: Iterable<string>): string {
  return [...names].map((name) => `\`${name}\``).join(", ");
}
