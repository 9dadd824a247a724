import type { Span } from "../../base/span.js";
import type { Variable } from "../../language/btc/nodes.js";
import { uniqueName } from "../../language/btc/operators.js";
import { placesIn, type Subject } from "../../language/comments.js";
import { meaningOf } from "../../language/loose-text.js";
import { literal, type Document, type Expression, type TreeNode } from "../../language/model.js";
import { asExpression, expressionsOf, nodesIn, stepOf, termsIn } from "../../language/walk.js";
import { keyIn } from "../../language/xml/make.js";
import { NATIVES } from "../../language/xml/natives.js";
import { isReservedTag } from "../../language/xml/nodes.js";
import { needsIntScript, printScript, printXml, tag, type Tag } from "../../language/xml/print.js";
import { BUILT_INS, isReservedName } from "../nodes/catalogue.js";
import type { PortSpec } from "../nodes/node-type.js";
import { withComments } from "./keep-comments.js";
import { INT_CONDITION, INT_SCRIPT, modelOf, NATIVE_NAMES, ownName } from "./palette.js";
import { typeName, type Source } from "./source.js";
import { subtreeTag, type TagWriter } from "./subtree-tag.js";
import { TreeKeys, type Argument, type Call } from "./tree-keys.js";

const COUNTERS = ["WasEntryUpdated", "Unset", "writes"];

/** Writes a document as XML. Nodes with no exact equal in BehaviorTree.CPP stay Espalier's own. */
export class XmlWriter implements TagWriter {
  readonly trees = new Map<string, { readonly id: string; readonly keys: TreeKeys }>();
  /** Whether anything counts writes, which a copy makes on every tick. */
  readonly countsWrites: boolean;
  private readonly maySkip: boolean;
  private readonly models = new Map<string, Tag>();

  constructor(readonly source: Source) {
    const { definitions, document } = source;
    const rootKeys = new Set<string>();
    const ids = new Set<string>();
    for (const tree of definitions.trees.values()) {
      const isTaken = (id: string): boolean =>
        ids.has(id) || isReservedTag(id) || NATIVES.has(id) || isReservedName(id);
      const id = uniqueName(tree.name.replace(/^Espalier/, "My$&"), isTaken);
      ids.add(id);
      this.trees.set(tree.name, { id, keys: new TreeKeys(tree, source, rootKeys) });
    }
    const nodes = document.trees.flatMap(({ root }) => nodesIn(root));
    const used = new Set(
      [...nodes, ...nodes.flatMap(expressionsOf).flatMap(termsIn)].flatMap((each) =>
        each.kind === "call" || each.kind === "function" ? each.name : [],
      ),
    );
    this.countsWrites = COUNTERS.some((name) => used.has(name));
    this.maySkip = ["Skip", "RunOnce", "ForEach"].some((name) => used.has(name));
  }

  print(): string {
    const { entry } = this.source.document;
    this.noteUnset(this.source.document.globals);
    for (const { span } of this.source.document.rules) {
      const hint = "Keep the rules in a `.btc` file of their own, and `<include>` that in the XML.";
      this.source.note(span, "XML has no rules, so this is left out", hint);
    }
    const trees = [...this.trees].map(([name, { id, keys }], index) => {
      const [child] = keys.tree.children;
      if (child) {
        const hint = "Keep this tree in a `.btc` file of its own, and `<include>` that in the XML.";
        this.source.refuse(child.span, "an XML subtree cannot take children", hint);
      }
      const locals = nodesIn(keys.tree.root).filter((node) => node.kind === "var");
      this.noteUnset(locals.filter((node) => !keys.directionOf(node.name)));
      const root = this.node(keys.tree.root, keys);
      const ports = keys.tree.ports.map((port): [string, PortSpec] => [
        keys.keyOf(port.name),
        { direction: port.direction },
      ]);
      if (name !== entry && ports.length > 0) this.described(modelOf(id, "subtree", ports));
      const body = name === entry ? this.started(root, keys) : root;
      const declared = index === 0 ? declarationsIn(this.source.document) : [];
      const subjects = [...declared, { span: keys.tree.span }, ...keys.tree.ports];
      return { ...tag("BehaviorTree", { ID: id }, body), subjects };
    });
    const models = this.models.size > 0 ? [tag("TreeNodesModel", {}, ...this.models.values())] : [];
    const main = this.trees.get(entry)?.id;
    return withComments(this.source, "xml", (annotate) =>
      printXml([...trees, ...models], main, annotate),
    );
  }

  private noteUnset(variables: readonly Variable[]): void {
    for (const { name, span } of variables.filter(({ value }) => !value)) {
      const message = `BehaviorTree.CPP itself would throw if it read \`${name}\` before it was set`;
      this.source.note(span, message, "Give it a first value, if the tree is to run there too.");
    }
  }

  /** XML has no first values, so a script sets them once. */
  private started(root: Tag, keys: TreeKeys): Tag {
    const { source } = this;
    for (const { kind, name, span } of source.document.globals) {
      const hint =
        "To keep that, leave it in a `.btc` file, `<include>` it, and remove its script.";
      if (kind === "param")
        source.note(span, `\`${name}\` can no longer be tuned by \`set\``, hint);
      if (kind === "stored var") source.note(span, `\`${name}\` is no longer stored`, hint);
      if (kind === "const") source.note(span, `\`${name}\` is replaced by its value`);
    }
    const firsts = [
      ...source.document.globals.map(({ kind, name, value }) =>
        kind === "const" ? undefined : value && this.script(`@${name}`, value, keys),
      ),
      ...keys.tree.ports.map(
        (port) => port.default && this.script(keys.keyOf(port.name), port.default, keys),
      ),
    ].filter((script) => script !== undefined);
    if (firsts.length === 0) return root;
    if (source.cleansUp(keys.tree)) {
      const message = "first values become a script, which clean-up gives way to on the first tick";
      source.note(keys.tree.span, message);
    }
    const code = firsts.map(({ attributes }) => attributes.code).join("; ");
    return tag("Sequence", {}, tag("RunOnce", {}, tag("Script", { code })), root);
  }

  /** Assigns the value to a key, or with no key tests it. */
  script(key: string | undefined, value: Expression, keys: TreeKeys, sign = ":="): Tag {
    const terms = termsIn(value).map((term) => keys.inlined(term));
    const quoted = terms.find((term) => term.kind === "text" && term.value.includes("'"));
    if (quoted) this.source.refuse(quoted.span, "a script's text cannot hold a `'`", "Reword it.");
    const text = printScript(value, (written) => {
      const term = keys.inlined(written);
      return term.kind === "name"
        ? { ...term, name: keys.keyOf(term.name) }
        : this.source.settled(term);
    });
    const code = key === undefined ? text : `${key} ${sign} ${text}`;
    if (!needsIntScript(value)) return tag(key ? "Script" : "ScriptCondition", { code });
    return tag(this.described(key ? INT_SCRIPT : INT_CONDITION), { code });
  }

  /** Runs some instant steps before each tick of a node. */
  before(steps: readonly Tag[], node: Tag, { span }: Call): Tag {
    if (steps.length === 0) return node;
    this.refuseIfAskedAgain(span);
    // A sequence would turn the node's "skipped" into success.
    if (this.maySkip) return tag("WhileDoElse", {}, this.group(steps), node);
    return tag("ReactiveSequence", {}, ...steps, node);
  }

  refuseIfAskedAgain(span: Span): void {
    if (!this.source.askedAgain.has(span)) return;
    const message = "these ports need a script, which would stop the `Parallel` from asking again";
    this.source.refuse(span, message, "Give the `Parallel` its `synchronise` port.");
  }

  group(tags: readonly Tag[]): Tag {
    return tags.length > 1 ? tag("Sequence", {}, ...tags) : (tags[0] ?? tag("AlwaysSuccess"));
  }

  /** One of Espalier's own nodes, which is then described in the file's model. */
  own(name: string, attributes: Tag["attributes"], ...children: Tag[]): Tag {
    const { kind, ports = {}, otherPorts } = BUILT_INS.get(name)!;
    const bare = { kind: "call", name, ports: [], children: [] } as const;
    const rival = this.source.definitions.find(bare);
    const id = ownName(name, rival !== undefined && rival.kind !== "built-in");
    const earlier = this.models.get(id)?.children.map((port) => port.attributes.name!) ?? [];
    const names = new Set([...Object.keys(ports), ...earlier, ...Object.keys(attributes)]);
    this.described(
      modelOf(
        id,
        kind,
        [...names].map((port) => [port, ports[port] ?? otherPorts]),
      ),
    );
    return tag(id, attributes, ...children);
  }

  private described(model: Tag): string {
    this.models.set(model.attributes.ID!, model);
    return model.attributes.ID!;
  }

  /** The value as a port's attribute, if that would be read back as the same value. */
  attribute(given: Expression, type: string | undefined, keys: TreeKeys): string | undefined {
    const value = this.source.settled(given);
    if (value.kind === "name") return `{${keys.keyOf(value.name)}}`;
    if (value.kind === "number" || value.kind === "bool") return String(value.value);
    if (value.kind !== "text" || keyIn({ name: "", value: value.value }) !== undefined)
      return undefined;
    // An empty attribute is a port left out.
    if (value.value === "" && !value.loose) return undefined;
    const staysText = meaningOf(value.value) === value.value;
    return value.loose || staysText || (type && type !== "ref") ? value.value : undefined;
  }

  private nodes(nodes: readonly TreeNode[], keys: TreeKeys): Tag[] {
    const real = nodes.filter((node) => node.kind !== "var" || node.value);
    return real.map((node) => this.node(node, keys));
  }

  private node(node: TreeNode, keys: TreeKeys): Tag {
    const { name, attributes, children } = this.unlabelled(node, keys);
    const named = node.label ? { name: node.label, ...attributes } : attributes;
    return { name, attributes: named, children, subjects: placesIn(node) };
  }

  private unlabelled(node: TreeNode, keys: TreeKeys): Tag {
    const condition = asExpression(node, MOST_MERGED_OPERANDS, (term) => asTerm(term, keys));
    if (condition?.kind === "bool") return tag(condition.value ? "AlwaysSuccess" : "AlwaysFailure");
    if (condition) return this.script(undefined, condition, keys);
    switch (node.kind) {
      case "assign": {
        const step = stepOf(node.target, node.value);
        return this.script(
          keys.keyOf(node.target),
          step?.amount ?? node.value,
          keys,
          step?.operator,
        );
      }
      case "var":
        return this.script(keys.keyOf(node.name), node.value!, keys);
      case "if": {
        const parts = [[node.condition], node.then, node.otherwise ?? []];
        return tag("IfThenElse", {}, ...parts.map((part) => this.group(this.nodes(part, keys))));
      }
      case "not":
        return tag("Inverter", {}, this.node(node.operand, keys));
      case "and":
      case "or":
        return tag(
          node.kind === "and" ? "Sequence" : "Fallback",
          {},
          ...this.nodes(node.operands, keys),
        );
      default:
        return this.call(node as Call, keys);
    }
  }

  private call(call: Call, keys: TreeKeys): Tag {
    const { source } = this;
    const { name, span } = call;
    const { definition, ports } = source.callee(call);
    const given = keys.argumentsOf(call);
    if (definition?.kind === "tree") return subtreeTag(call, given, keys, this);
    const children = this.nodes(call.children, keys);
    const plain = definition?.kind === "built-in" && this.plainer(name, given, children, keys);
    if (plain) return plain;

    const steps: Tag[] = [];
    const attributes: Record<string, string> = {};
    for (const { port, value } of given) {
      if (port === "name" || port === "ID" || port.startsWith("_")) {
        source.refuse(span, `XML has its own use for \`${port}\``, "Give the port another name.");
      }
      const spec = ports.get(port);
      const text = this.attribute(value, spec && typeName(spec), keys);
      const key = text === undefined ? keys.spare(`${name}_${port}`) : undefined;
      if (key) steps.push(this.script(key, value, keys));
      attributes[port] = text ?? `{${key}}`;
    }

    if (definition?.kind === "built-in") {
      const isNative = Object.hasOwn(NATIVE_NAMES, name) && !("yield" in attributes);
      const node = isNative
        ? tag(NATIVE_NAMES[name], attributes, ...children)
        : this.own(name, attributes, ...children);
      return this.before(steps, node, call);
    }
    if (NATIVES.has(name) || isReservedTag(name)) {
      source.refuse(span, `in XML, \`${name}\` means another node`, "Give yours another name.");
    }
    const isCondition = definition?.kind === "leaf" && definition.leaf.test !== undefined;
    if (definition) this.described(modelOf(name, isCondition ? "condition" : "action", ports));
    return this.before(steps, tag(name, attributes, ...children), call);
  }

  /** BehaviorTree.CPP's way to say what a built-in node says, where these ports allow one. */
  private plainer(
    name: string,
    given: Argument[],
    children: Tag[],
    keys: TreeKeys,
  ): Tag | undefined {
    const ports = Object.fromEntries(given.map(({ port, value }) => [port, value]));
    const { input, value, output, ms } = ports;
    if (children.length === 0 && /^(?:Reactive)?(?:Sequence|Fallback)$/.test(name)) {
      return tag(name.endsWith("Sequence") ? "AlwaysSuccess" : "AlwaysFailure");
    }
    if (name === "IsTrue") return this.script(undefined, asTruth(input), keys);
    if (name === "SetBool" && value.kind !== "name" && output?.kind === "name") {
      return this.script(keys.keyOf(output.name), asTruth(value), keys);
    }
    if (ms?.kind !== "number" || ms.value === 0) return undefined;
    const msec = String(ms.value);
    if (name === "Wait") return tag("Sleep", { msec });
    if (name === "Delay") return tag("Delay", { delay_msec: msec }, ...children);
    return name === "Deadline" ? tag("Timeout", { msec }, ...children) : undefined;
  }
}

/** These get no line of their own in XML, so a comment on one must say which it means. */
function declarationsIn({ globals, rules, leaves }: Document): Subject[] {
  const ports = leaves.flatMap((leaf) =>
    leaf.ports.map(({ name, span }) => ({ name: `${leaf.name}.${name}`, span })),
  );
  return [...globals.filter(({ implied }) => !implied), ...rules, ...leaves, ...ports];
}

function asTruth(value: Expression): Expression {
  return value.kind === "text" ? literal(meaningOf(value.value, "bool"), value.span) : value;
}

const MOST_MERGED_OPERANDS = 8;

function asTerm(node: TreeNode, keys: TreeKeys): Expression | undefined {
  if (node.kind === "test") return asTruth(node.condition);
  const isName = node.kind === "call" && keys.isVariable(node);
  return isName ? { kind: "name", name: node.name, span: node.span } : undefined;
}
