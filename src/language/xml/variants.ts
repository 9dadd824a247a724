import { formatSpan } from "../../base/span.js";
import type { Expression, PortMapping } from "../model.js";
import type { Hindsight, ReadOptions } from "../read-options.js";
import type { Problems } from "../reader.js";
import type { CallGraph } from "./calls.js";
import { holds, type Element } from "./elements.js";
import type { XmlProject, XmlTree } from "./project.js";

/** The keys of a tree that only ever hold the text that a caller gave them. */
export type Constants = ReadonlyMap<string, Expression & { kind: "text" }>;

/** A tree as it is read, with constants written in. A second of one tree has a new `id`. */
export interface Variant {
  readonly id: string;
  readonly tree: XmlTree;
  readonly constants: Constants;
}

/** In the copies of trees, and in the constants that each call hands on. */
const MOST_CHARACTERS = 1_000_000;

function charactersIn({ attributes, children }: Element): number {
  const own = [...attributes.values()].map(({ name, value }) => name.length + value.length);
  return [...own, ...children.map(charactersIn)].reduce((sum, each) => sum + each, 0);
}

/**
 * A key cannot stand everywhere that text can: in a loop's `queue`, say, or in ports of two types.
 * A tree that has errors is therefore read once for each set of constants that it is given.
 */
export class Variants {
  private readonly unread: Variant[] = [];
  private readonly byConstants = new Map<XmlTree, Map<string, Variant>>();
  private readonly errors: ReadonlySet<string>;
  private readonly faulty: ReadonlySet<XmlTree>;
  private readonly ids: Set<string>;
  private readonly outside: ReadonlySet<string>;
  private readonly wanted: Hindsight["constants"];
  private characters = 0;

  constructor(
    project: XmlProject,
    graph: CallGraph,
    { hindsight, names = [] }: ReadOptions,
    private readonly problems: Problems,
  ) {
    this.wanted = hindsight?.constants;
    this.outside = new Set(names);
    this.ids = new Set([...project.trees.keys(), ...names]);
    const errors = this.wanted?.errors ?? [];
    this.errors = new Set(errors.map(formatSpan));
    const hasError = ({ element }: XmlTree): boolean => errors.some((span) => holds(element, span));
    this.faulty = graph.andAbove([...project.trees.values()].filter(hasError));
  }

  /** Each of these trees, and each variant that is asked for while they are read. */
  *toRead(trees: readonly XmlTree[], isTop: (tree: XmlTree) => boolean): Generator<Variant> {
    // A tree that is called waits for its callers, if they may have constants for it.
    for (const batch of this.wanted ? [trees.filter(isTop), trees] : [trees]) {
      for (const tree of batch) if (!this.byConstants.has(tree)) this.of(tree);
      while (this.unread.length > 0) yield this.unread.shift()!;
    }
  }

  /** The tree as a call with these values needs it. */
  of(tree: XmlTree, ports: readonly PortMapping[] = []): Variant {
    const constants: Constants = new Map(
      ports.flatMap(({ port, value }) =>
        value.kind === "text" && this.isWrittenIn(value, tree) ? [[port, value]] : [],
      ),
    );
    if (!this.byConstants.has(tree)) this.byConstants.set(tree, new Map());
    const known = this.byConstants.get(tree)!;
    const texts = JSON.stringify([...constants].map(([key, { value }]) => [key, value]).sort());
    if (constants.size > 0) this.spend(texts.length, tree);
    if (!known.has(texts)) {
      if (known.size > 0) this.spend(charactersIn(tree.element), tree);
      const variant = { id: known.size === 0 ? tree.id : this.newId(tree.id), tree, constants };
      known.set(texts, variant);
      this.unread.push(variant);
    }
    return known.get(texts)!;
  }

  /** What a call names. A leaf or a stub that replaces a tree replaces each of its variants. */
  nameOf({ id, tree }: Variant): string {
    return this.outside.has(tree.id) ? tree.id : id;
  }

  private spend(characters: number, { element }: XmlTree): void {
    this.characters += characters;
    if (this.characters <= MOST_CHARACTERS) return;
    const what = "characters in subtrees copied for their constants";
    this.problems.tooMany(what, MOST_CHARACTERS, element.span);
  }

  private isWrittenIn({ value, span }: Expression & { kind: "text" }, tree: XmlTree): boolean {
    if (!this.wanted || value === "" || this.wanted.except.has(formatSpan(span))) return false;
    return this.faulty.has(tree) || this.errors.has(formatSpan(span));
  }

  private newId(id: string): string {
    let number = 2;
    while (this.ids.has(`${id}_${number}`)) number++;
    this.ids.add(`${id}_${number}`);
    return `${id}_${number}`;
  }
}
