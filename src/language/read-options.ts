import type { Span } from "../base/span.js";

/** What has a name apart from the tree's files. */
export interface OutsideNames {
  readonly names?: readonly string[];
  /** Any node that a file uses exists, even if nobody has defined it. */
  readonly stubs?: boolean;
}

export interface ReadOptions extends OutsideNames {
  /** The tree to run, in place of the file's own choice. */
  readonly tree?: string;
  readonly hindsight?: Hindsight;
}

/**
 * XML leaves to C++ which ports are outputs and which names are enums. A check finds such things
 * out, and the file is then read again. A place is a span as `formatSpan` gives it.
 */
export interface Hindsight {
  /** The places where text is given to a port that writes. */
  readonly outputs?: ReadonlySet<string>;
  /** The places where text is of no use. An enum's name there stands for its number. */
  readonly refused?: ReadonlySet<string>;
  /** The enums that are numbers, and so are not handed to a subtree as text. */
  readonly numbered?: ReadonlySet<string>;
  /** The enums that stand for their own names. */
  readonly enums?: ReadonlySet<string>;
  /** The keys that some tree reads, and never gets. */
  readonly lacking?: ReadonlySet<string>;
  /** Asks for subtrees' constants to be written in where that may mend these errors. */
  readonly constants?: {
    readonly errors: readonly Span[];
    /** The places of the values that are only a variable's first. */
    readonly except: ReadonlySet<string>;
  };
}
