import type { Diagnostic } from "../../base/diagnostics.js";
import type { Direction } from "../../language/model.js";
import type { Range, TextEdit } from "../text.js";

export interface WrittenPort extends Range {
  readonly name: string;
  readonly direction?: Direction;
  /** On one line. In XML it has no quotes and no entities. */
  readonly value: string;
  readonly valueRange: Range;
}

/** A part of a file as its author sees it: no subtree is expanded, and `until` is not rewritten. */
export interface Item extends Range {
  /** A branch is one block of a node that has several, as an `if` with an `else` has. */
  readonly role: "tree" | "node" | "branch";
  /** The name of a tree or of a node that is just called, or else its text without its children. */
  readonly title: string;
  /** Each place where that name stands. There is none if the title is no name. */
  readonly names: readonly Range[];
  readonly label?: string;
  /** What follows its label and comes before its children. */
  readonly head: Range;
  readonly ports: readonly WrittenPort[];
  /** Between its braces or its tags. */
  readonly inside?: Range;
  readonly children: readonly Item[];
}

export interface Outline {
  /** There are none while the file has a syntax error. */
  readonly trees: readonly Item[];
  readonly syntaxError?: Diagnostic;
  readonly comments: readonly Range[];
  /** Strings and the like, in which a line's indentation counts. */
  readonly verbatim: readonly Range[];
}

/** Which tree, and then which child at each level. */
export type Path = readonly number[];

export type PortSetting = Pick<WrittenPort, "name" | "direction" | "value">;

/** What differs between the dialects whose structure can be edited. */
export interface Grammar {
  read(source: string): Outline;
  readonly sequence: { readonly opening: string; readonly closing: string };
  /** Gives a node that has no `inside` an empty one. */
  addInside(item: Item, source: string): TextEdit;
  setPort(item: Item, port: PortSetting): TextEdit;
  removePort(item: Item, port: WrittenPort, source: string): TextEdit;
  /** The empty label is none. */
  setLabel(item: Item, label: string, source: string): TextEdit;
}

export function itemAt({ trees }: Outline, path: Path): Item | undefined {
  return path
    .slice(1)
    .reduce<Item | undefined>((item, index) => item?.children[index], trees[path[0]]);
}

/** Every item, parents first. */
export function itemsIn({ trees }: Outline): { item: Item; path: Path }[] {
  const below = (items: readonly Item[], above: Path): { item: Item; path: Path }[] =>
    items.flatMap((item, index) => {
      const path = [...above, index];
      return [{ item, path }, ...below(item.children, path)];
    });
  return below(trees, []);
}

/** The innermost item that an offset is in. */
export function pathAt({ trees }: Outline, offset: number): Path | undefined {
  const path: number[] = [];
  for (let items = trees; ; items = items[path.at(-1)!].children) {
    const index = items.findLastIndex(({ from, to }) => from <= offset && offset <= to);
    if (index < 0) return path.length > 0 ? path : undefined;
    path.push(index);
  }
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((index, level) => path[level] === index);
}
