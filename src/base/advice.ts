import type { Span } from "./span.js";
import { nearest } from "./words.js";

/** What a hint asks for, in a form that an editor can carry out at the place of its diagnostic. */
export type Fix =
  /** Another word or sign for the first `written` that follows, or for the one at `at`. */
  | {
      readonly kind: "respell";
      readonly written: string;
      readonly meant: string;
      readonly at?: Span;
    }
  /** Other text, or none, for all that the diagnostic points at. */
  | { readonly kind: "replace"; readonly text: string }
  /** Straight double quotes round a string. */
  | { readonly kind: "requote" }
  | { readonly kind: "add-port"; readonly port: string }
  | { readonly kind: "declare"; readonly variable: string }
  /** Puts the node's children in a `Sequence`. */
  | { readonly kind: "group" };

export interface Advice {
  readonly hint?: string;
  readonly fixes?: readonly Fix[];
}

export type Hint = string | Advice | undefined;

export function adviceOf(hint: Hint): Advice {
  return typeof hint === "object" ? hint : { hint };
}

export function withFix(hint: string | undefined, ...fixes: Fix[]): Advice {
  return { hint, fixes };
}

export function respell(written: string, meant: string, at?: Span): Fix {
  return { kind: "respell", written, meant, at };
}

export function replaceBy(text: string): Fix {
  return { kind: "replace", text };
}

export function slipFor(written: string, meant: string): Advice {
  return withFix(`Did you mean \`${meant}\`?`, respell(written, meant));
}

/** `didYouMean`, for a name in a file that an editor could mend. */
export function guessAt(written: string, candidates: Iterable<string>): Advice | undefined {
  const meant = nearest(written, candidates);
  return meant === undefined ? undefined : slipFor(written, meant);
}
