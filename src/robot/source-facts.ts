import type { Unwrapped } from "../compiler/leaf-glue.js";

/** What the build learns by reading the project's code. */
export interface SourceFacts {
  /** Every name that it uses, pins' among them. */
  readonly names: ReadonlySet<string>;
  /** By the leaf's name. */
  readonly unwrapped: ReadonlyMap<string, Unwrapped>;
  /** How many tokens a leaf's `tick` or `test` has on the board, where that can be seen. */
  readonly lengths: ReadonlyMap<string, number>;
}

/** For whoever needs a program without the time that a build takes. */
export const UNREAD: SourceFacts = { names: new Set(), unwrapped: new Map(), lengths: new Map() };
