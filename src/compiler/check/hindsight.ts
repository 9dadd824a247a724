import type { Diagnostic } from "../../base/diagnostics.js";
import { formatSpan, type Span } from "../../base/span.js";
import { looksLikeEnum } from "../../language/loose-text.js";
import type { Document } from "../../language/model.js";
import { dialectOf } from "../../language/source.js";
import type { Hindsight } from "../../language/read-options.js";

/** What a check has seen that XML does not say. A place is a span as `formatSpan` gives it. */
export class Learnt {
  /** The places where text is given to a port that writes. */
  readonly outputs = new Set<string>();
  /** The text that is given at each place to a node whose ports are unknown. */
  readonly blindTexts = new Map<string, string>();
  /** The names that nothing writes, and whether each could be text wherever it is read. */
  readonly unwritten = new Map<string, boolean>();
  readonly written = new Set<string>();
  /** The places of the values that are given to a subtree's variable that changes. */
  readonly firstValues = new Set<string>();
}

export interface Attempt {
  readonly document: Document;
  readonly diagnostics: readonly Diagnostic[];
  /** Absent if the reading or the check was given up. */
  readonly learnt?: Learnt;
}

/** Reads and checks a file, and XML again for each thing that only the check could tell of it. */
export function withHindsight<Result extends Attempt>(
  attempt: (hindsight?: Hindsight) => Result,
): Result {
  let last = attempt();
  if (![...last.document.sources.keys()].some((file) => dialectOf(file) === "xml")) return last;
  let known: Hindsight = {};
  for (const lesson of [keysWithoutBraces, numberedEnums, enums, droppedKeys]) {
    const more = last.learnt && lesson(last.learnt, last);
    if (more) last = attempt((known = { ...known, ...more }));
  }

  const errors = placesOfErrors(last.diagnostics);
  if (errors.length === 0 || last.document.trees.length < 2 || !last.learnt) return last;
  const writtenIn = attempt({ ...known, constants: { errors, except: last.learnt.firstValues } });
  const left = new Set(placesOfErrors(writtenIn.diagnostics).map(formatSpan));
  const hasHelped = errors.some((span) => !left.has(formatSpan(span)));
  return hasHelped ? writtenIn : last;
}

/** An unknown node is taken to write a key that it names, if nothing else does. */
function keysWithoutBraces(learnt: Learnt, { diagnostics }: Attempt): Hindsight | undefined {
  const guessed = [...learnt.blindTexts].filter(([, text]) => learnt.unwritten.has(text));
  const outputs = new Set([...learnt.outputs, ...guessed.map(([place]) => place)]);
  const refused = new Set(placesOfErrors(diagnostics.filter(isClash)).map(formatSpan));
  return outputs.size + refused.size > 0 ? { outputs, refused } : undefined;
}

function numberedEnums({ unwritten }: Learnt, attempt: Attempt): Hindsight | undefined {
  const declared = attempt.document.globals.flatMap(({ name, value }) => (value ? name : []));
  const undeclared = [...unwritten].flatMap(([name, mayBeText]) => (mayBeText ? [] : name));
  const numbered = new Set([...declared, ...undeclared].filter(looksLikeEnum));
  return numbered.size > 0 && attempt.diagnostics.some(isClash) ? { numbered } : undefined;
}

/** A name that looks like an enum is one, unless something treats it as a key or as a number. */
function enums({ unwritten, written }: Learnt, { document }: Attempt): Hindsight | undefined {
  const texts = [...document.sources.values()];
  const braced = new Set(texts.flatMap((text) => text.match(/(?<=\{)\w+(?=\})/g) ?? []));
  const names = [...unwritten].flatMap(([name, mayBeText]) =>
    mayBeText && looksLikeEnum(name) && !written.has(name) && !braced.has(name) ? name : [],
  );
  return names.length > 0 ? { enums: new Set(names) } : undefined;
}

function droppedKeys({ unwritten }: Learnt): Hindsight | undefined {
  return unwritten.size > 0 ? { lacking: new Set(unwritten.keys()) } : undefined;
}

function isClash({ code }: Diagnostic): boolean {
  return code === "type-clash" || code === "xml-limit";
}

function placesOfErrors(diagnostics: readonly Diagnostic[]): Span[] {
  return diagnostics.flatMap(({ severity, span, also = [] }) =>
    severity === "error" ? [span, ...also] : [],
  );
}
