import type { Diagnostic } from "./diagnostics.js";
import { formatSpan, type Span } from "./span.js";

/** Gathers diagnostics so that one cause gives one message, in however many places it shows. */
export class Causes {
  /** For each cause, what is first said of it at each place. */
  private readonly byCause = new Map<string, Map<string, Diagnostic>>();
  private readonly said = new Set<string>();

  /** Unless `cause` says otherwise, the same words mean the same cause. */
  add(diagnostic: Diagnostic, cause = wordsOf(diagnostic)): void {
    const place = formatSpan(diagnostic.span);
    // A subtree's node may get another hint in each use.
    const statement = `${place} ${diagnostic.message}`;
    const places = this.byCause.get(cause) ?? new Map<string, Diagnostic>();
    const isGraver = diagnostic.severity === "error" && places.get(place)?.severity === "warning";
    if (!isGraver && (this.said.has(statement) || places.has(place))) return;
    this.said.add(statement);
    this.byCause.set(cause, places.set(place, diagnostic));
  }

  get count(): number {
    return this.byCause.size;
  }

  /** Each cause at its first error, or else its first place, with the others as `also`. */
  get all(): Diagnostic[] {
    return [...this.byCause.values()].map((places) => {
      const group = inFileOrder([...places.values()]);
      const first = group.find(({ severity }) => severity === "error") ?? group[0];
      const others = group.filter((each) => each !== first);
      return others.length > 0 ? { ...first, also: others.map(({ span }) => span) } : first;
    });
  }
}

function wordsOf({ severity, message, hint }: Diagnostic): string {
  return JSON.stringify([severity, message, hint]);
}

/** By default the files come in the order in which they are first spoken of. */
export function inFileOrder<Placed extends { readonly span: Span }>(
  items: readonly Placed[],
  files: readonly string[] = [...new Set(items.map(({ span }) => span.file))],
): Placed[] {
  return items.toSorted(
    ({ span: a }, { span: b }) =>
      files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || a.column - b.column,
  );
}
