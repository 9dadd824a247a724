import { adviceOf, guessAt, type Advice, type Hint } from "../../base/advice.js";
import { Causes } from "../../base/causes.js";
import type { Diagnostic } from "../../base/diagnostics.js";
import type { Span } from "../../base/span.js";
import type { Document } from "../../language/model.js";
import { spellingAt } from "../../language/spelling/spelling-at.js";
import type { Spelling } from "../../language/spelling/spelling.js";
import { Learnt } from "./hindsight.js";

/** Thrown to end a check that has met a limit, once the limit is reported. */
export class GaveUp extends Error {}

const MOST_DIAGNOSTICS = 200;
/** Names, numbers and operators after expansion. Far more than any board could hold. */
const MOST_TERMS = 200_000;
/** Each suggestion looks through every name, so a file of nothing but mistakes gets only some. */
const MOST_SUGGESTIONS = 200;

/** Collects diagnostics. A subtree is checked once for each use, but each finding is kept once. */
export class Findings {
  readonly learnt = new Learnt();
  private readonly causes = new Causes();
  private terms = 0;
  private readonly suggestions = new Map<string, Advice | undefined>();

  constructor(private readonly document: Document) {}

  /** For a hint that shows syntax. */
  spellingAt(span: Span): Spelling {
    return spellingAt(span, this.document);
  }

  error(code: string, span: Span, message: string, hint?: Hint): void {
    this.add({ severity: "error", code, span, message, ...adviceOf(hint) });
  }

  warn(code: string, span: Span, message: string, hint?: Hint): void {
    this.add({ severity: "warning", code, span, message, ...adviceOf(hint) });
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

  /** `among` names the candidates, so that a mistake that is repeated gets the same answer. */
  suggest(name: string, among: string, candidates: () => Iterable<string>): Advice | undefined {
    const key = `${among} ${name}`;
    if (!this.suggestions.has(key) && this.suggestions.size < MOST_SUGGESTIONS) {
      this.suggestions.set(key, guessAt(name, candidates()));
    }
    return this.suggestions.get(key);
  }

  get all(): Diagnostic[] {
    return this.causes.all;
  }

  /** Findings with the same `cause`, or else with the same words, make one message. */
  add(diagnostic: Diagnostic, cause?: string): void {
    // Past the limit only the first error still counts, as it decides the exit code.
    const { count } = this.causes;
    const isWarning = diagnostic.severity === "warning";
    if (count > MOST_DIAGNOSTICS || (count === MOST_DIAGNOSTICS && isWarning)) return;
    this.causes.add(diagnostic, cause);
  }
}

export function listNames(names: Iterable<string>): string {
  return [...names].map((name) => `\`${name}\``).join(", ");
}
