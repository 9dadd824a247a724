import { formatSpan, type Span } from "../../base/span.js";
import { printable } from "../../base/words.js";
import { commentsIn, indentOf, placesIn } from "../../language/comments.js";
import type { Annotate, Comment, Subject } from "../../language/comments.js";
import type { Source } from "./source.js";

/** The comments that go with one printed part. */
interface Part {
  readonly indent: string;
  readonly before: Comment[];
  readonly beside: Comment[];
  readonly after: Comment[];
}

interface Anchor extends Subject {
  readonly part: Part;
}

const WRITERS = {
  btc: (lines: string[]): string[] => lines.map((line) => `# ${line}`.trimEnd()),
  // XML allows neither control characters nor `--` in a comment.
  xml: (lines: string[]): string[] =>
    `<!-- ${lines
      .map(printable)
      .join("\n     ")
      .replace(/-(?=-)/g, "- ")} -->`
      .split("\n")
      .map((line) => line.trimEnd()),
};

const inOrder = (a: Span, b: Span): number => a.line - b.line || a.column - b.column;
const newPart = (indent = ""): Part => ({ indent, before: [], beside: [], after: [] });

/**
 * Prints a converted tree with every comment of its sources. `print` is run twice: to learn which
 * parts of the sources get a line, and then to put each comment by the part that it stood by.
 * The comments of a tree that is left out go with it.
 */
export function withComments(
  { document: { sources }, leftOut }: Source,
  to: keyof typeof WRITERS,
  print: (annotate: Annotate) => string,
): string {
  const parts: Part[] = [];
  const anchors = new Map<string, Anchor>();
  for (const { span } of leftOut.flatMap((tree) => [tree, ...placesIn(tree.root)])) {
    anchors.set(formatSpan(span), { span, part: newPart() });
  }
  print((subjects, text, indent) => {
    const part = newPart(indent);
    parts.push(part);
    for (const [index, subject] of subjects.toSorted((a, b) => inOrder(a.span, b.span)).entries()) {
      // A place belongs to the innermost part that holds it, unless an outer one starts there too.
      const key = formatSpan(subject.span);
      if (index === 0 || !anchors.has(key)) anchors.set(key, { ...subject, part });
    }
    return text;
  });

  const whole = newPart();
  const sorted = [...anchors.values()].sort((a, b) => inOrder(a.span, b.span));
  for (const [file, source] of sources) {
    const own = sorted.filter(({ span }) => span.file === file);
    share(commentsIn(file, source), own, source.split("\n").map(indentOf), whole);
  }

  const written = ({ lines }: Comment): string[] => WRITERS[to](lines);
  const spaced = (comment: Comment): string[] => [...written(comment), ""];
  const remaining = parts.values();
  const body = print((_, text, indent) => {
    const { before, beside, after } = remaining.next().value!;
    const [first, ...rest] = text.split("\n");
    const indented = (lines: string[]): string[] => lines.map((line) => line && indent + line);
    return [
      ...indented(before.flatMap((each) => (each.standsApart ? spaced(each) : written(each)))),
      [first, ...beside.flatMap(written)].join(" "),
      ...rest,
      ...(indent === "" && after.length > 0 ? [""] : []),
      ...indented(after.flatMap(written)),
    ].join("\n");
  });

  const [declaration] = /^(?:<\?xml.*\n)?/.exec(body)!;
  const heading = whole.before.flatMap(to === "xml" ? written : spaced);
  const ending = whole.after.flatMap((each) => ["", ...written(each)]);
  const asText = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");
  return declaration + asText(heading) + body.slice(declaration.length) + asText(ending);
}

/** Gives each comment of one file to a part, by where it stands and how far it is indented. */
function share(comments: Comment[], anchors: Anchor[], margins: number[], whole: Part): void {
  const depthOf = ({ span }: Subject): number => margins[span.line - 1];
  /** The outermost anchor of each earlier line, until a later line stands as far left. */
  const open: Anchor[] = [];
  let passed = 0;

  for (const comment of comments) {
    for (; passed < anchors.length && inOrder(anchors[passed].span, comment.span) < 0; passed++) {
      const anchor = anchors[passed];
      const last = open.at(-1);
      const isSibling = last?.part !== anchor.part && last?.part.indent === anchor.part.indent;
      if (last?.span.line === anchor.span.line && !isSibling) continue;
      while (open.length > 0 && depthOf(open.at(-1)!) >= depthOf(anchor)) open.pop();
      open.push(anchor);
    }
    const depth = depthOf(comment);
    const earlier = open.findLast((each) => depthOf(each) <= depth);
    const next = anchors.at(passed);

    if (earlier && comment.trails) {
      const fits = comment.lines.length === 1 && earlier.name === undefined;
      if (fits) earlier.part.beside.push(comment);
      else putBefore(earlier, { ...comment, standsApart: false });
    } else if (earlier && depth > (next ? depthOf(next) : 0)) {
      // It ends a block, or stands inside something that has no lines of its own.
      if (depth === depthOf(earlier) && !earlier.name) earlier.part.after.push(comment);
      else putBefore(earlier, comment);
    } else if (!next) {
      whole.after.push(comment);
    } else if (passed === 0 && (comment.standsApart || depth < depthOf(next))) {
      whole.before.push(comment);
    } else {
      putBefore(next, comment);
    }
  }
}

function putBefore({ part, name }: Anchor, comment: Comment): void {
  const [first, ...rest] = comment.lines;
  const isNamed = name !== undefined && !comment.standsApart;
  part.before.push(isNamed ? { ...comment, lines: [`${name}: ${first}`, ...rest] } : comment);
}
