import * as yaml from "yaml";
import { type Span, spanFinder } from "../../base/span.js";
import { guessAt } from "../../base/advice.js";
import { didYouMean } from "../../base/words.js";
import { plainIf } from "../btc/nodes.js";
import { isName } from "../btc/operators.js";
import { literal, MAX_DEPTH, MAX_NODES } from "../model.js";
import type { Expression, PortMapping, TreeNode } from "../model.js";
import { emptyContents, placeholder, type FileContents, type Problems } from "../reader.js";

const NODE_KEYS = ["type", "ports", "children"];
const NODE_HINT = "A node has a `type`, and may have `ports` and a list of `children`.";

interface Entry {
  readonly name: string;
  readonly span: Span;
  readonly value: unknown;
}

/** Reads the YAML form of the behavior-tree-lite crate. */
export function readYaml(file: string, source: string, problems: Problems): FileContents {
  const spanAt = spanFinder(file, source);
  const contents = emptyContents();
  const anchored = new Map<yaml.Alias, unknown>();
  let nodes = 0;

  function spanOf(value: unknown, fallback: Span): Span {
    const range = yaml.isNode(value) ? value.range : undefined;
    return range ? spanAt(range[0], range[1] - range[0]) : fallback;
  }

  function resolve(value: unknown): unknown {
    return yaml.isAlias(value) ? anchored.get(value) : value;
  }

  function scalarOf(value: unknown): unknown {
    return yaml.isScalar(value) ? value.value : value;
  }

  function entriesOf(map: yaml.YAMLMap, near: Span): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    for (const { key, value } of map.items) {
      const [name, span] = [yaml.isScalar(key) ? String(key.value) : "?", spanOf(key, near)];
      if (entries.has(name)) {
        problems.error(
          "syntax",
          span,
          `\`${name}\` is given twice.`,
          "Is a `-` missing before it?",
        );
      }
      entries.set(name, { name, span, value: resolve(value) });
    }
    return entries;
  }

  function readValue({ name, span: near, value }: Entry): Expression {
    const [scalar, span] = [scalarOf(value), spanOf(value, near)];
    if (typeof scalar === "boolean") return { kind: "bool", value: scalar, span };
    if (Number.isFinite(scalar)) {
      return literal(scalar as number, span, (value as yaml.Scalar).source);
    }
    if (typeof scalar !== "string") {
      const hint = `Write \`${name}: variable\`, or give a number.`;
      problems.error("syntax", near, `The port \`${name}\` needs one value.`, hint);
      return { kind: "name", name, span };
    }
    if (/^[“”‘’]/.test(scalar) && yaml.isScalar(value) && value.type === "PLAIN") {
      problems.error("syntax", span, "This text is in curly quotes.", "Use straight quotes.");
    }
    const isVariable = scalar.split(".").every(isName);
    return isVariable
      ? { kind: "name", name: scalar, span }
      : { kind: "text", value: scalar, span };
  }

  function readPorts(entry?: Entry): PortMapping[] {
    if (!entry || scalarOf(entry.value) === null) return [];
    if (!yaml.isMap(entry.value)) {
      const hint = "Put one `port: variable` on each line under it, with no `-`.";
      problems.error("syntax", entry.span, "`ports` must map ports to values.", hint);
      return [];
    }
    return [...entriesOf(entry.value, entry.span).values()].map((port) => {
      return { port: port.name, value: readValue(port), span: port.span };
    });
  }

  function readChildren(entry: Entry | undefined, depth: number): TreeNode[] {
    if (!entry || scalarOf(entry.value) === null) return [];
    if (!yaml.isSeq(entry.value)) {
      const hint = "Start each child with `- type:`.";
      problems.error("syntax", entry.span, "`children` must be a list.", hint);
      return [placeholder(entry.span)];
    }
    return entry.value.items.map((item) => readNode(resolve(item), entry.span, depth + 1));
  }

  function readNode(value: unknown, near: Span, depth: number): TreeNode {
    const place = spanOf(value, near);
    if (depth > MAX_DEPTH) problems.tooDeep(place);
    if (++nodes > MAX_NODES) problems.tooMany("nodes", MAX_NODES, place);
    const entries = yaml.isMap(value) ? entriesOf(value, place) : new Map<string, Entry>();
    for (const { name, span } of entries.values()) {
      if (NODE_KEYS.includes(name)) continue;
      const hint = guessAt(name, NODE_KEYS) ?? NODE_HINT;
      problems.error("syntax", span, `A node has no key \`${name}\`.`, hint);
    }
    const ports = readPorts(entries.get("ports"));
    const children = readChildren(entries.get("children"), depth);
    const type = entries.get("type")?.value;
    const [name, span] = [scalarOf(type), spanOf(type, place)];
    if (typeof name !== "string" || !isName(name)) {
      const isMisspelt = !entries.has("type") && didYouMean("type", entries.keys());
      const message = "This node needs a node's name as its `type`.";
      if (!isMisspelt) problems.error("syntax", span, message, NODE_HINT);
      return placeholder(span, children);
    }
    if (name === "if") return plainIf(children, span, (...why) => problems.error("syntax", ...why));
    return { kind: "call", name, ports, children, span };
  }

  function readTrees(top: unknown): void {
    const start = spanAt(0, 1);
    const entries = yaml.isMap(top) ? entriesOf(top, start) : new Map<string, Entry>();
    const section = entries.get("behavior_tree");
    if (!section || !yaml.isMap(section.value)) {
      const hint = "Put the root node under `behavior_tree:`, or a name and a root for each tree.";
      problems.giveUp("syntax", section?.span ?? start, "This file holds no tree.", hint);
    }
    const unnamed = yaml.isScalar(section.value.get("type", true));
    const trees = unnamed
      ? [{ ...section, name: "main" }]
      : entriesOf(section.value, section.span).values();
    for (const { name, span, value } of trees) {
      contents.trees.push({ name, ports: [], children: [], root: readNode(value, span, 1), span });
    }
  }

  // Text pasted from a web page holds non-breaking spaces, which YAML would make part of a name.
  const spaced = source.replace(/("[^"\n]*"|'[^'\n]*')|\u00a0/g, (_, quoted = " ") => quoted);
  // The library's own test for repeated keys takes quadratic time.
  const parsed = yaml.parseDocument(spaced, { uniqueKeys: false, prettyErrors: false });
  for (const { code, message, pos } of parsed.errors) {
    const span = spanAt(pos[0], pos[1] - pos[0]);
    if (code === "RESOURCE_EXHAUSTION") problems.tooDeep(span);
    problems.error("syntax", span, `${message}.`, "Check the indentation, and the colons.");
  }
  if (parsed.errors.length > 0) problems.stop();
  const anchors = new Map<string, unknown>();
  yaml.visit(parsed, {
    Node(_, node, path) {
      // A level of a tree is a map, a pair and a list.
      if (path.length > 4 * MAX_DEPTH) problems.tooDeep(spanOf(node, spanAt(0, 1)));
      if (yaml.isAlias(node)) anchored.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  readTrees(parsed.contents);
  return contents;
}
