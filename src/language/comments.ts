import { Parser } from "htmlparser2";
import * as yaml from "yaml";
import { isRecord } from "../base/schema.js";
import { spanFinder, type Span } from "../base/span.js";
import { tokenise } from "./btc/lexer.js";
import type { TreeNode } from "./model.js";
import { Problems } from "./reader.js";
import { dialectOf, type Dialect } from "./source.js";
import { nodesIn } from "./walk.js";

/** One XML comment, or a run of `#` lines. */
export interface Comment {
  /** Without the signs that make them a comment. */
  readonly lines: string[];
  readonly span: Span;
  /** It ends a line of code. */
  readonly trails: boolean;
  /** A blank line follows it. */
  standsApart: boolean;
}

/** What a comment may be about. A `name` is given where the printed line would not show which. */
export interface Subject {
  readonly span: Span;
  readonly name?: string;
}

/** Printers pass through this whatever starts a line, inner parts first, to get comments put round it. */
export type Annotate = (subjects: readonly Subject[], text: string, indent: string) => string;

export const WITHOUT_COMMENTS: Annotate = (_, text) => text;

export function placesIn(root: TreeNode): Subject[] {
  return nodesIn(root).map(({ span }) => ({ span }));
}

interface Written {
  readonly offset: number;
  readonly text: string;
}

const FINDERS: Record<Dialect, (source: string) => Written[]> = {
  btc: (source) => tokenise("", source, new Problems()).filter(({ kind }) => kind === "comment"),
  yaml: (source) =>
    inYaml([...new yaml.Parser().parse(source)]).toSorted((a, b) => a.offset - b.offset),
  xml: inXml,
};

/** Each comment of a file as it stands there, signs and all. */
export function writtenComments(file: string, source: string): Written[] {
  return FINDERS[dialectOf(file)](source);
}

function inYaml(token: unknown): Written[] {
  if (Array.isArray(token)) return token.flatMap(inYaml);
  if (!isRecord(token)) return [];
  if (token.type !== "comment") return Object.values(token).flatMap(inYaml);
  return [{ offset: token.offset as number, text: token.source as string }];
}

function inXml(source: string): Written[] {
  const found: Written[] = [];
  const oncomment = (inner: string): void => {
    found.push({ offset: parser.startIndex, text: `<!--${inner}-->` });
  };
  const parser = new Parser({ oncomment }, { xmlMode: true });
  parser.end(source);
  return found;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function linesOf(text: string): string[] {
  if (text.startsWith("#")) return [text.replace(/^# ?/, "").trimEnd()];
  const [first, ...rest] = text.slice("<!--".length, -"-->".length).trimEnd().split("\n");
  const margin = rest.reduce(
    (least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least),
    Infinity,
  );
  const lines = [first.trim(), ...rest.map((line) => line.slice(margin).trimEnd())];
  return lines[0] === "" && rest.length > 0 ? lines.slice(1) : lines;
}

/** The comments of a file that has no syntax errors, in order. */
export function commentsIn(file: string, source: string): Comment[] {
  const spanAt = spanFinder(file, source);
  const lines = source.split("\n");
  const margins = lines.map(indentOf);
  const comments: Comment[] = [];
  for (const { offset, text } of writtenComments(file, source)) {
    const [span, end] = [spanAt(offset, text.length), spanAt(offset + text.length, 1)];
    const endsLine = end.column > lines[end.line - 1].trimEnd().length;
    const trails = endsLine && span.column - 1 > margins[span.line - 1];
    const standsApart = endsLine && lines[end.line]?.trim() === "";
    const last = comments.at(-1);
    const isNextLine = last && last.span.line + last.lines.length === span.line;
    if (text.startsWith("#") && isNextLine && !trails && last.span.column === span.column) {
      last.lines.push(...linesOf(text));
      last.standsApart = standsApart;
    } else {
      comments.push({ lines: linesOf(text), span, trails, standsApart });
    }
  }
  return comments;
}
