/** Offsets count UTF-16 units of a source: a file's text with LF line ends and no byte-order mark. */

import type { Span } from "../base/span.js";

export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface Place extends Range {
  readonly file: string;
}

export interface TextEdit extends Range {
  readonly insert: string;
}

export type FileEdit = Place & TextEdit;

/** A source, with the way from its offsets to lines and columns, and back. */
export class Lines {
  private readonly starts: readonly number[];

  constructor(readonly source: string) {
    this.starts = [0, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  /** A column past the end of its line means that end. */
  offsetOf({ line, column }: Pick<Span, "line" | "column">): number {
    const start = this.starts[line - 1] ?? this.source.length;
    const end = (this.starts[line] ?? this.source.length + 1) - 1;
    return Math.min(start + Math.max(0, column - 1), end);
  }

  placeOf(span: Span): Place {
    const from = this.offsetOf(span);
    return { file: span.file, from, to: Math.min(from + span.length, this.source.length) };
  }
}

export function holds({ from, to }: Range, inner: Range): boolean {
  return from <= inner.from && inner.to <= to;
}

export function at(offset: number): Range {
  return { from: offset, to: offset };
}

export function startOfLine(source: string, offset: number): number {
  return offset === 0 ? 0 : source.lastIndexOf("\n", offset - 1) + 1;
}

export function startsLine(source: string, offset: number): boolean {
  return source.slice(startOfLine(source, offset), offset).trim() === "";
}

/** The white space that begins the line of an offset. */
export function marginAt(source: string, offset: number): string {
  return /^[ \t]*/.exec(source.slice(startOfLine(source, offset), offset))![0];
}

/** Makes edits that do not overlap, all at once. */
export function applyEdits(source: string, edits: readonly TextEdit[]): string {
  return edits
    .toSorted((a, b) => b.from - a.from)
    .reduce((text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to), source);
}

/** One edit that turns a text into another, and never parts the halves of a character. */
export function difference(before: string, after: string): TextEdit {
  const isSecondHalf = (offset: number): boolean => /[\uDC00-\uDFFF]/.test(before[offset] ?? "");
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  if (head > 0 && isSecondHalf(head)) head--;
  let tail = 0;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (isSecondHalf(before.length - tail)) tail--;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

/** Where a word or a sign first stands in a range, other than as a part of a longer word. */
export function findWord(source: string, word: string, { from, to }: Range): Range | undefined {
  const joins = (one = "", other = ""): boolean => /^\w\w$/.test(one + other);
  for (let start = source.indexOf(word, from); start >= 0 && word;) {
    const end = start + word.length;
    if (end > to) break;
    if (!joins(source[start - 1], word[0]) && !joins(word.at(-1), source[end])) {
      return { from: start, to: end };
    }
    start = source.indexOf(word, start + 1);
  }
  return undefined;
}
