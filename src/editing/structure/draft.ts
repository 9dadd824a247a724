import { UserError } from "../../base/errors.js";
import { INDENT } from "../../language/btc/print.js";
import {
  applyEdits,
  at,
  holds,
  marginAt,
  startOfLine,
  startsLine,
  type Range,
  type TextEdit,
} from "../text.js";
import { itemAt, type Grammar, type Item, type Outline, type Path } from "./outline.js";

/** A source in the course of being edited. It never has a syntax error, and never loses a comment. */
export class Draft {
  /** Each is an edit of the text that the one before it leaves. */
  readonly steps: TextEdit[] = [];
  outline: Outline;
  /** One level of indentation, as the file has it. */
  readonly level: string;

  constructor(
    readonly grammar: Grammar,
    public source: string,
  ) {
    this.outline = grammar.read(source);
    const { syntaxError } = this.outline;
    if (syntaxError)
      throw new UserError(`Mend the mistake on line ${syntaxError.span.line} first.`);
    const start = this.outline.trees[0]?.from ?? 0;
    const firstMargin = /\n([ \t]+)\S/.exec(source.slice(start))?.[1];
    this.level = firstMargin?.slice(marginAt(source, start).length) || INDENT;
  }

  item(path: Path): Item {
    const item = itemAt(this.outline, path);
    if (!item) throw new UserError("That node is no longer there.");
    return item;
  }

  textOf({ from, to }: Range): string {
    return this.source.slice(from, to);
  }

  marginAt(offset: number): string {
    return marginAt(this.source, offset);
  }

  /** The edits must not overlap. */
  apply(...edits: TextEdit[]): void {
    if (edits.length === 0) return;
    this.steps.push(
      ...edits
        .map(({ from, to, insert }) => ({ from, to, insert }))
        .toSorted((a, b) => b.from - a.from),
    );
    this.source = applyEdits(this.source, edits);
    this.outline = this.grammar.read(this.source);
    const { syntaxError } = this.outline;
    if (syntaxError) throw new UserError(`${syntaxError.message} ${syntaxError.hint ?? ""}`.trim());
  }

  commentsIn(range: Range): string[] {
    return this.outline.comments
      .filter((each) => holds(range, each))
      .map((each) => this.textOf(each));
  }

  /** Makes an edit within an item. The comments that it would remove go above the item. */
  rewrite(path: Path, edit: TextEdit): void {
    const owner = this.item(path).role === "branch" ? path.slice(0, -1) : path;
    const parent = this.item(owner.slice(0, -1));
    const { from } = parent.inside ? this.item(owner) : parent;
    const lineBreak = `\n${this.marginAt(from)}`;
    const above = this.commentsIn(edit).map((comment) => comment + lineBreak);
    if (above.length === 0) return this.apply(edit);
    const insert = (startsLine(this.source, from) ? "" : lineBreak) + above.join("");
    this.apply({
      from,
      to: edit.to,
      insert: insert + this.source.slice(from, edit.from) + edit.insert,
    });
  }

  /** The end of an item, or of the comments after it on its line. */
  endOf(item: Item): number {
    let { to } = item;
    for (const comment of this.outline.comments) {
      if (comment.from >= to && /^[ \t]*$/.test(this.source.slice(to, comment.from)))
        to = comment.to;
    }
    return to;
  }

  /** The start of an item, or of the comments that stand straight above it. */
  startOf(item: Item): number {
    let { from } = item;
    for (const comment of this.outline.comments.toReversed()) {
      const touches =
        comment.to <= from && /^[ \t]*\n[ \t]*$/.test(this.source.slice(comment.to, from));
      if (touches && startsLine(this.source, comment.from)) from = comment.from;
    }
    return from;
  }

  /** The margin that an item's children have, or would have. */
  marginWithin({ children, head }: Item): string {
    const aligned = children.find(({ from }) => startsLine(this.source, from));
    return aligned ? this.marginAt(aligned.from) : this.marginAt(head.from) + this.level;
  }

  /** Gives each child of an item, and its end, a line of its own. Lines can then be moved freely. */
  unfold(path: Path): void {
    if (!this.item(path).inside) this.apply(this.grammar.addInside(this.item(path), this.source));
    const item = this.item(path);
    const breakBefore = (offset: number, margin: string): TextEdit[] =>
      startsLine(this.source, offset)
        ? []
        : [
            {
              from: this.source.slice(0, offset).trimEnd().length,
              to: offset,
              insert: `\n${margin}`,
            },
          ];
    const margin = this.marginWithin(item);
    this.apply(
      ...item.children.flatMap(({ from }) => breakBefore(from, margin)),
      ...breakBefore(item.inside!.to, this.marginAt(item.head.from)),
    );
  }

  /** A range's text, for a line that has another margin. */
  shifted(range: Range, margin: string): string {
    const old = this.marginAt(range.from);
    const isVerbatim = (offset: number): boolean =>
      this.outline.verbatim.some(({ from, to }) => from <= offset && offset < to);
    return this.textOf(range).replace(/\n([ \t]*)(?=\S)/g, (all, given: string, index: number) =>
      isVerbatim(range.from + index) ? all : `\n${margin}${given.slice(old.length)}`,
    );
  }

  /** Takes out the lines of a range that has them to itself, and leaves no two blank lines together. */
  removeLines({ from, to }: Range): void {
    const [start, end] = [startOfLine(this.source, from), this.source.indexOf("\n", to) + 1];
    const lineAbove = this.source.slice(startOfLine(this.source, start - 1), start);
    const needsNoGap = /^\s*$|\{\s*$/.test(lineAbove);
    const spare = needsNoGap ? (/^[ \t]*\n/.exec(this.source.slice(end))?.[0].length ?? 0) : 0;
    this.apply({ from: start, to: end + spare, insert: "" });
  }

  /** Adds a child to an item that is unfolded. */
  insertLines(path: Path, index: number, text: string): void {
    const parent = this.item(path);
    const { children, inside } = parent;
    const start =
      index < children.length
        ? startOfLine(this.source, this.startOf(children[index]))
        : children.length > 0
          ? this.source.indexOf("\n", this.endOf(children.at(-1)!)) + 1
          : startOfLine(this.source, inside!.to);
    this.apply({ ...at(start), insert: `${this.marginWithin(parent)}${text}\n` });
  }
}
