import { QuoteType, Tokenizer } from "htmlparser2";
import { type Span, spanFinder } from "../../base/span.js";
import { MAX_DEPTH } from "../model.js";
import type { Problems } from "../reader.js";

export interface Attribute {
  readonly name: string;
  readonly value: string;
  /** Of the name. */
  readonly span: Span;
  /** Where a part of the value stands in the file, where entities make it longer. */
  readonly spanOf: (start?: number, end?: number) => Span;
  /** For a script: the value of a name that is no key, but an enum or a constant. */
  readonly meaningOf?: (name: string) => number | boolean | string | undefined;
}

export interface Element {
  readonly tag: string;
  readonly attributes: Map<string, Attribute>;
  readonly children: Element[];
  readonly span: Span;
  /** Of its closing tag, if it has one. */
  end?: Span;
}

/** Whether a place is between an element's opening and closing tags. */
export function holds({ span, end }: Element, place: Span): boolean {
  const isBefore = (a: Span, b: Span): boolean => (a.line - b.line || a.column - b.column) < 0;
  return place.file === span.file && !!end && isBefore(span, place) && isBefore(place, end);
}

export function isPort({ name }: Attribute): boolean {
  return name !== "ID" && name !== "name" && !name.startsWith("_");
}

/** Groot2 writes an empty attribute for one that was left alone. */
export function filled({ attributes }: Element, name: string): Attribute | undefined {
  const attribute = attributes.get(name);
  return attribute?.value ? attribute : undefined;
}

/** `<root>` and `<BehaviorTree>` stand above a tree's own levels. */
const OUTER_LEVELS = 2;

/**
 * Parses XML as leniently as BehaviorTree.CPP does, which lets `<` and `&&` stand bare in a script.
 * Only XML's own entities are expanded: nothing that a document type declares is looked at.
 */
export function parseElements(file: string, source: string, problems: Problems): Element[] {
  const spanAt = spanFinder(file, source);
  const between = (start: number, end: number): Span => spanAt(start, end - start);
  const top: Element = { tag: "", attributes: new Map(), children: [], span: spanAt(0, 1) };
  const open = [top];
  let attribute = { name: "", span: top.span, value: "", offsets: [] as number[] };
  let valueEnd = 0;
  const declaresEntities = source.includes("<!ENTITY");

  function complain(span: Span, message: string, hint: string): void {
    problems.error("syntax", span, message, hint);
  }

  function neverClosed({ tag, span }: Element): void {
    const hint = `End it with \`</${tag}>\`, or write \`<${tag} ... />\` if it has no children.`;
    complain(span, `\`<${tag}>\` is never closed.`, hint);
  }

  function addToValue(text: string, offset: (index: number) => number): void {
    attribute.value += text;
    for (let index = 0; index < text.length; index++) attribute.offsets.push(offset(index));
  }

  function endAttribute(quote: QuoteType, end: number): void {
    const { name, span, value, offsets } = attribute;
    const { attributes } = open.at(-1)!;
    // A non-breaking space before the tag's end looks like an attribute.
    if (name === "") return;
    if (quote !== QuoteType.Double && quote !== QuoteType.Single) {
      const curly = /^[“”‘’]/.test(value);
      const message = `\`${name.slice(0, 40)}\` ${curly ? "has curly quotes" : "has no quoted value"}.`;
      const hint =
        'Write `name="value"` in straight quotes, and look for a missing `"` or `>` before it.';
      // What follows a broken tag cannot be trusted.
      problems.giveUp("syntax", span, message, hint);
    }
    if (attributes.has(name)) complain(span, `\`${name}\` is given twice.`, "Remove one.");
    const entity = declaresEntities && /&[A-Za-z_][\w.-]*;/.exec(value);
    if (entity) {
      complain(span, `The entity \`${entity[0]}\` is not expanded.`, "Write its text out.");
    }
    const at = (index: number): number => offsets[index] ?? end - 1;
    const spanOf = (from = 0, to = value.length): Span => between(at(from), at(to));
    attributes.set(name, { name, value, span, spanOf });
  }

  function closeTag(start: number, end: number): void {
    const tag = source.slice(start, end);
    const level = open.findLastIndex((element) => element.tag === tag);
    if (level > 0) {
      open[level].end = between(start, end);
      open.splice(level).slice(1).forEach(neverClosed);
      return;
    }
    const expected = open.length > 1 ? open.pop()!.tag : undefined;
    const hint = expected ? `Did you mean \`</${expected}>\`?` : "Remove it.";
    complain(between(start, end), `\`</${tag}>\` closes nothing.`, hint);
  }

  function text(start: number, end: number): void {
    // The library ends a file that stops inside a tag with text that has no start.
    if (start < 0) return;
    const indent = source.slice(start, end).search(/\S/);
    const inTree = open[OUTER_LEVELS]?.tag === "BehaviorTree";
    if (indent < 0 || !inTree) return;
    const hint = "Is a `<` missing? A comment is written `<!-- like this -->`.";
    complain(between(start + indent, end), "Text cannot stand between nodes.", hint);
  }

  const ignore = (): void => undefined;
  const tokenizer = new Tokenizer(
    { xmlMode: true, decodeEntities: true },
    {
      onopentagname(start, end) {
        const [tag, span] = [source.slice(start, end), between(start, end)];
        if (open.length > MAX_DEPTH + OUTER_LEVELS) problems.tooDeep(span);
        if (/\s/.test(tag)) {
          problems.giveUp(
            "syntax",
            span,
            "This tag holds a non-breaking space.",
            "Type a plain one.",
          );
        }
        const element: Element = { tag, attributes: new Map(), children: [], span };
        open.at(-1)!.children.push(element);
        open.push(element);
      },
      onattribname(start, end) {
        const name = source.slice(start, end).trim();
        attribute = { name, span: between(start, end), value: "", offsets: [] };
        valueEnd = end;
      },
      onattribdata(start, end) {
        addToValue(source.slice(start, end), (index) => start + index);
        valueEnd = end;
      },
      onattribentity(codePoint) {
        const start = source.indexOf("&", valueEnd);
        addToValue(String.fromCodePoint(codePoint), () => start);
        valueEnd = start + 1;
      },
      onattribend: endAttribute,
      onselfclosingtag: () => void open.pop(),
      onclosetag: closeTag,
      ontext: text,
      oncdata: text,
      ontextentity: ignore,
      onopentagend: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: () => open.slice(1).slice(-1).forEach(neverClosed),
    },
  );
  tokenizer.write(source);
  tokenizer.end();
  return top.children;
}
