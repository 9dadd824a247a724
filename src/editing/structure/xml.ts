import { writtenComments } from "../../language/comments.js";
import { Problems } from "../../language/reader.js";
import { CATEGORIES } from "../../language/xml/calls.js";
import { parseElements, type Attribute, type Element } from "../../language/xml/elements.js";
import { escape } from "../../language/xml/print.js";
import { at, Lines, type Range, type TextEdit } from "../text.js";
import type { Grammar, Item, Outline, WrittenPort } from "./outline.js";

function outlineOf(file: string, source: string): Outline {
  const lines = new Lines(source);
  const comments = writtenComments(file, source).map(({ offset, text }) => ({
    from: offset,
    to: offset + text.length,
  }));
  const verbatim: Range[] = [...comments];

  function portOf({ name, value, span, spanOf }: Attribute): WrittenPort {
    const { from, to } = lines.placeOf(spanOf());
    const valueRange = value === "" ? at(from) : { from, to };
    return { from: lines.offsetOf(span), to: valueRange.to + 1, name, value, valueRange };
  }

  function itemOf({ tag, attributes, children, span, end }: Element, role: Item["role"]): Item {
    const all = [...attributes.values()].map(portOf);
    verbatim.push(...all.map(({ valueRange }) => valueRange));
    const isNamedById = role === "tree" || CATEGORIES.includes(tag);
    const id = isNamedById ? all.find(({ name }) => name === "ID") : undefined;
    const [opening, closing] = [lines.placeOf(span), end && lines.placeOf(end)];
    const head = { from: opening.from - 1, to: all.at(-1)?.to ?? opening.to };
    const opened = source.indexOf(">", head.to) + 1;
    return {
      from: head.from,
      to: closing ? source.indexOf(">", closing.to) + 1 : opened,
      role,
      title: id?.value ?? (role === "tree" ? "main" : tag),
      names: id ? [id.valueRange] : closing ? [opening, closing] : [opening],
      label: attributes.get("name")?.value || undefined,
      head,
      ports: all.filter((port) => port !== id),
      inside: closing && { from: opened, to: source.lastIndexOf("<", closing.from) },
      children: children.map((child) => itemOf(child, "node")),
    };
  }

  const problems = new Problems();
  let roots: Element[] = [];
  problems.attempt(() => void (roots = parseElements(file, source, problems)));
  const [syntaxError] = problems.inOrder([file]);
  const trees = (syntaxError ? [] : roots)
    .flatMap(({ children }) => children)
    .filter(({ tag }) => tag === "BehaviorTree")
    .map((element) => itemOf(element, "tree"));
  return { trees, syntaxError, comments, verbatim };
}

function setPort(
  { ports, head }: Item,
  { name, value }: { name: string; value: string },
): TextEdit {
  const given = ports.find((port) => port.name === name)?.valueRange;
  const quoted = `"${escape(value)}"`;
  return given
    ? { from: given.from - 1, to: given.to + 1, insert: quoted }
    : { ...at(head.to), insert: ` ${name}=${quoted}` };
}

function removePort(_: Item, { from, to }: WrittenPort, source: string): TextEdit {
  return { from: source.slice(0, from).trimEnd().length, to, insert: "" };
}

/** A node's `name` is its label, and is among its ports too. */
export function xmlGrammar(file: string): Grammar {
  return {
    read: (source) => outlineOf(file, source),
    sequence: { opening: "<Sequence>", closing: "</Sequence>" },
    addInside({ head, to }, source) {
      const [tag] = /[^\s</>]+/.exec(source.slice(head.from, head.to))!;
      return { from: head.to, to, insert: `></${tag}>` };
    },
    setPort,
    removePort,
    setLabel(item, label, source) {
      if (label) return setPort(item, { name: "name", value: label });
      const given = item.ports.find(({ name }) => name === "name");
      return given ? removePort(item, given, source) : { ...at(item.from), insert: "" };
    },
  };
}
