import { CATEGORIES } from "../language/xml/calls.js";
import { Offers, type Completion, type Offer } from "./offers.js";
import type { Program } from "./program.js";

const ATTRIBUTES = String.raw`(?:\s+[\w.]+\s*=\s*(?:"[^"]*"|'[^']*'))*`;
/** A tag that has not ended: its name, its attributes, and one whose value has not ended either. */
const OPEN_TAG = new RegExp(
  String.raw`<(\w*)(${ATTRIBUTES})(\s+(?:([\w.]+)\s*=\s*"([^"]*)|\w*))?$`,
);
const REST_OF_TAG = new RegExp(String.raw`^\w*(${ATTRIBUTES})`);
/** No tag that somebody is typing is longer. */
const REACH = 2000;
const SCRIPTS = /^(?:code|if|_\w+)$/;

export function completeXml(
  program: Program,
  file: string,
  offset: number,
): Completion | undefined {
  const source = program.sourceOf(file);
  const [before, after] = [source.slice(0, offset), source.slice(offset, offset + REACH)];
  const found = OPEN_TAG.exec(before.slice(-REACH));
  if (!found || before.lastIndexOf("<!--") > before.lastIndexOf("-->")) return undefined;
  const [, tag, attributes, rest, attribute, value] = found;
  const typed = { from: offset - /[\w.]*$/.exec(found[0])![0].length, to: offset };
  const offers = new Offers(program, file, typed);
  const written = attributes + (REST_OF_TAG.exec(after)?.[1] ?? "");
  const id = CATEGORIES.includes(tag) ? /\sID="([^"]*)"/.exec(written)?.[1] : undefined;
  const node = offers.node(id ?? tag);

  function inValue(): Offer[] {
    if (attribute === "path") return offers.files();
    if (attribute === "ID")
      return offers
        .nodes(false)
        .filter(({ detail }) => (detail === "tree") === tag.startsWith("SubTree"));
    const tree = [...before.matchAll(/<BehaviorTree\s+ID="([^"]*)"/g)].at(-1)?.[1] ?? "main";
    if (value.startsWith("{") || SCRIPTS.test(attribute)) return offers.variables(tree);
    return offers.values(node?.ports.find(({ name }) => name === attribute)?.choices ?? []);
  }

  function inTag(): Offer[] {
    if (rest === undefined) return attributes ? [] : offers.nodes(/^[ \t]*(?:\n|$)/.test(after));
    const given = Array.from(written.matchAll(/([\w.]+)\s*=\s*["']/g), ([, name]) => name);
    return node
      ? offers.ports(node, given, ({ name }) =>
          /^\w*\s*=/.test(after) ? undefined : `${name}="\${1}"`,
        )
      : [];
  }

  const from = attribute === "path" ? offset - value.length : typed.from;
  return { from, to: offset, offers: attribute === undefined ? inTag() : inValue() };
}
