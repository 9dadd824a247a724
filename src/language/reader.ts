import type {
  GlobalDeclaration,
  LeafDeclaration,
  Rule,
  TreeDefinition,
  TreeNode,
} from "./model.js";
import { adviceOf, type Hint } from "../base/advice.js";
import { Causes, inFileOrder } from "../base/causes.js";
import type { Diagnostic } from "../base/diagnostics.js";
import type { Span } from "../base/span.js";
import { MAX_DEPTH } from "./model.js";
import type { ReadOptions } from "./read-options.js";

/** What a dialect's reader finds in one file. */
export interface FileContents {
  entry?: string;
  readonly trees: TreeDefinition[];
  readonly leaves: LeafDeclaration[];
  readonly globals: GlobalDeclaration[];
  readonly rules: Rule[];
  readonly imports: { readonly path: string; readonly span: Span }[];
}

/** Loads a file that is named at `span`. Gives nothing if it is loaded already, or cannot be. */
export type Opener = (path: string, span: Span) => { file: string; source: string } | undefined;

/**
 * In `.btc` children need no separator, so `A until b` is also three of them, and `sign (x) > 0` two. These
 * words therefore belong to the language only while the program has nothing else of their name.
 */
export class FreeWords {
  /** Each place that can be read both ways, with its word. */
  readonly doubts = new Map<Span, string>();

  constructor(private readonly isFree: (word: string) => boolean) {}

  /** Whether a word that might be a name is the language's own here. */
  claim(text: string, span: Span): boolean {
    this.doubts.set(span, text);
    return this.isFree(text);
  }
}

export type Reader = (
  file: string,
  source: string,
  problems: Problems,
  open: Opener,
  words: FreeWords,
  options: ReadOptions,
) => FileContents;

export function emptyContents(): FileContents {
  return { trees: [], leaves: [], globals: [], rules: [], imports: [] };
}

/** Stands where a node could not be read, so that its parent's child count is still right. */
export function placeholder(span: Span, children: readonly TreeNode[] = []): TreeNode {
  if (children.length === 0) {
    return { kind: "test", condition: { kind: "bool", value: true, span }, span };
  }
  return { kind: "call", name: "Sequence", builtIn: true, ports: [], children, span };
}

const MOST_CAUSES = 100;
/** Counting every place where each cause shows. */
const MOST_PLACES = 5000;

class GaveUp extends Error {}

/** Gathers the readers' diagnostics, and ends the reading when it is no use going on. */
export class Problems {
  /** Whether some of the text was never read. */
  gaveUp = false;
  private readonly errors = new Causes();
  private readonly warnings = new Causes();
  private readonly places = { errors: 0, warnings: 0 };

  get diagnostics(): Diagnostic[] {
    return [...this.errors.all, ...this.warnings.all];
  }

  error(code: string, span: Span, message: string, hint?: Hint): void {
    this.errors.add({ severity: "error", code, message, ...adviceOf(hint), span });
    if (++this.places.errors === MOST_PLACES || this.errors.count === MOST_CAUSES) {
      const count = this.places.errors === MOST_PLACES ? MOST_PLACES : MOST_CAUSES;
      this.giveUp("too-many-errors", span, `Stopped reading after ${count} errors.`);
    }
  }

  get hasErrors(): boolean {
    return this.errors.count > 0;
  }

  /** Whether further warnings are dropped. */
  get isFull(): boolean {
    const causes = this.errors.count + this.warnings.count;
    return causes >= MOST_CAUSES || this.places.warnings >= MOST_PLACES;
  }

  warning(code: string, span: Span, message: string, hint?: Hint): void {
    if (this.isFull) return;
    this.places.warnings++;
    this.warnings.add({ severity: "warning", code, message, ...adviceOf(hint), span });
  }

  giveUp(code: string, span: Span, message: string, hint?: string): never {
    this.errors.add({ severity: "error", code, message, hint, span });
    this.stop();
  }

  stop(): never {
    throw new GaveUp();
  }

  tooMany(what: string, limit: number, span: Span): never {
    const message = `There are more than ${limit} ${what} here.`;
    this.giveUp("too-large", span, message, "That is far more than a board can hold.");
  }

  inOrder(files: readonly string[]): Diagnostic[] {
    return inFileOrder(this.diagnostics, files);
  }

  tooDeep(span: Span): never {
    const message = `This is nested more than ${MAX_DEPTH} levels deep.`;
    this.giveUp("too-deep", span, message, "Flatten it, or work a long expression out in steps.");
  }

  /** Runs `read`, which may give up. */
  attempt(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof GaveUp)) throw error;
      this.gaveUp = true;
    }
  }
}
