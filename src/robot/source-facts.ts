/** What the build learns by reading the project's code. */
export interface SourceFacts {
  /** Every name that it uses, pins' among them. */
  readonly names: ReadonlySet<string>;
}

/** For whoever needs a program without the time that a build takes. */
export const UNREAD: SourceFacts = { names: new Set() };
