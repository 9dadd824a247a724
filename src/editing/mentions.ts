import type { Span } from "../base/span.js";
import { RUNNING } from "../language/btc/operators.js";
import type * as model from "../language/model.js";
import { dialectOf } from "../language/source.js";
import { expressionsInRule, expressionsOf, nodesIn, operandsOf } from "../language/walk.js";
import { isCode, PARAMETER_WORDS, rangeOf, DECLARING_WORDS } from "./btc-syntax.js";
import type { Program } from "./program.js";
import { itemsIn } from "./structure/outline.js";
import { findWord, type Place } from "./text.js";
import { ONLY_IN_RULES, type NodeInfo, type PortInfo, type Reading } from "./vocabulary.js";

/** What a name stands for. */
export type Meaning =
  | { readonly kind: "node"; readonly node?: NodeInfo }
  /** A tree's parameter is a port to its callers, and a variable within. */
  | { readonly kind: "port"; readonly node: NodeInfo; readonly port: PortInfo }
  | { readonly kind: "local"; readonly tree: string }
  | { readonly kind: "global"; readonly global: model.GlobalDeclaration }
  | { readonly kind: "reading"; readonly reading: Reading }
  | { readonly kind: "rule"; readonly rule: model.Rule }
  | { readonly kind: "label" | "function" };

/** One place where a name is used. */
export interface Mention extends Place {
  readonly name: string;
  readonly meaning: Meaning;
  /** The same for all the mentions of one thing in one program. */
  readonly id: string;
  readonly role: "defines" | "writes" | "uses";
  /** The node that means it without spelling it, as one does that leaves out a port. */
  readonly impliedBy?: string;
}

/** The tree whose variable or parameter it is. */
export function ownerOf(meaning: Meaning): string | undefined {
  if (meaning.kind === "port")
    return meaning.node.origin === "tree" ? meaning.node.name : undefined;
  return meaning.kind === "local" ? meaning.tree : undefined;
}

function idOf(name: string, meaning: Meaning): string {
  if (meaning.kind === "port") return `${meaning.node.name}/${name}`;
  return meaning.kind === "local" ? `${meaning.tree}/${name}` : `${meaning.kind} ${name}`;
}

type Contents = Pick<model.Document, "trees" | "leaves" | "globals" | "rules">;
type Call = model.TreeNode & model.CallNode;

/** The names that one tree has of its own. */
interface Scope {
  readonly tree: string;
  /** Those that beat a node of the same name: its `var`s and the children that it takes. */
  readonly own: ReadonlySet<string>;
  readonly written: ReadonlySet<string>;
  readonly ports: ReadonlySet<string>;
}

function scopeOf(tree?: model.TreeDefinition): Scope {
  const nodes = tree ? nodesIn(tree.root) : [];
  const declared = [...(tree?.children ?? []), ...nodes.filter((node) => node.kind === "var")];
  const written = nodes.flatMap((node) => {
    if (node.kind === "assign") return node.target;
    const outputs =
      node.kind === "call" ? node.ports.filter(({ direction }) => direction !== "in") : [];
    return outputs.flatMap(({ value }) => (value.kind === "name" ? value.name : []));
  });
  return {
    tree: tree?.name ?? "",
    own: new Set(declared.map(({ name }) => name)),
    written: new Set(written),
    ports: new Set(tree?.ports.map(({ name }) => name)),
  };
}

/** Resolves names as the checker does, but once for each place and not for each use of a tree. */
class Collector {
  readonly mentions: Mention[] = [];
  private readonly seen = new Set<string>();
  private readonly globals = new Map<string, model.GlobalDeclaration>();
  private readonly labels: ReadonlySet<string | undefined>;

  constructor(private readonly program: Program) {
    const { globals, trees } = program.document;
    for (const global of globals.toSorted((a, b) => Number(!!a.implied) - Number(!!b.implied))) {
      if (!this.globals.has(global.name)) this.globals.set(global.name, global);
    }
    this.labels = new Set(trees.flatMap(({ root }) => nodesIn(root).map(({ label }) => label)));
  }

  private add(
    name: string,
    meaning: Meaning,
    span: Span,
    role: Mention["role"],
    impliedBy?: string,
  ): void {
    const place = this.program.placeOf(span);
    // Outside `.btc`, a span may hold more than the name, or only stand for it.
    const spelt = impliedBy ? undefined : findWord(this.program.sourceOf(span.file), name, place);
    this.keep({
      ...place,
      ...spelt,
      name,
      meaning,
      role,
      impliedBy: spelt ? undefined : (impliedBy ?? name),
    });
  }

  private keep(mention: Omit<Mention, "id">): void {
    const id = idOf(mention.name, mention.meaning);
    const key = `${mention.file} ${mention.from} ${id}`;
    if (!this.seen.has(key)) this.mentions.push({ ...mention, id });
    this.seen.add(key);
  }

  private node(name: string, { file }: Pick<Span, "file">): NodeInfo | undefined {
    return this.program.nodesIn(dialectOf(file)).get(name);
  }

  private variable(name: string, { tree, own, ports }: Scope): Meaning {
    const node = ports.has(name) ? this.program.nodesIn("btc").get(tree) : undefined;
    const port = node?.ports.find((each) => each.name === name);
    if (node && port) return { kind: "port", node, port };
    const [reading, global] = [this.program.readings.get(name), this.globals.get(name)];
    if (own.has(name) || ports.has(name)) return { kind: "local", tree };
    if (reading) return { kind: "reading", reading };
    if (name === ONLY_IN_RULES.name) return { kind: "reading", reading: ONLY_IN_RULES };
    return global ? { kind: "global", global } : { kind: "local", tree };
  }

  private expression(
    expression: model.Expression | undefined,
    scope: Scope,
    role: Mention["role"] = "uses",
  ): void {
    if (!expression) return;
    const { span } = expression;
    if (expression.kind === "name")
      this.add(expression.name, this.variable(expression.name, scope), span, role);
    if (expression.kind === "function")
      this.add(expression.name, { kind: "function" }, span, "uses");
    for (const operand of operandsOf(expression)) {
      if (expression.kind === "function" && expression.name === RUNNING) this.watched(operand);
      else this.expression(operand, scope);
    }
  }

  /** What `running` asks about. */
  private watched(operand: model.Expression): void {
    if (operand.kind !== "name" && operand.kind !== "text") return;
    const name = operand.kind === "name" ? operand.name : operand.value;
    const node = this.node(name, operand.span);
    if (this.labels.has(name) || !node) this.add(name, { kind: "label" }, operand.span, "uses");
    if (node) this.add(name, { kind: "node", node }, operand.span, "uses");
  }

  private call(call: Call, scope: Scope): void {
    const { name, span, ports, children, builtIn, explicit } = call;
    const isBtc = dialectOf(span.file) === "btc";
    const node = builtIn ? undefined : this.node(name, span);
    if (!builtIn && ports.length + children.length === 0) {
      const variable = this.variable(name, scope);
      const isKnown = variable.kind !== "local" || scope.written.has(name) || scope.ports.has(name);
      if (scope.own.has(name) || (!node && isKnown)) return this.add(name, variable, span, "uses");
    }
    if (!builtIn && dialectOf(span.file) !== "xml")
      this.add(name, { kind: "node", node }, span, "uses");

    for (const mapping of ports) {
      const port = node?.ports.find((each) => each.name === mapping.port);
      if (node && port) this.add(port.name, { kind: "port", node, port }, mapping.span, "uses");
      const direction = (isBtc ? mapping.direction : port?.direction) ?? "in";
      this.expression(mapping.value, scope, direction === "in" ? "uses" : "writes");
    }
    if (!node || explicit) return;
    for (const port of node.ports) {
      if (!port.isImplicit || ports.some((mapping) => mapping.port === port.name)) continue;
      const variable = this.variable(port.name, scope);
      if (variable.kind === "reading") continue;
      this.add(port.name, variable, span, port.direction === "in" ? "uses" : "writes", name);
      this.add(port.name, { kind: "port", node, port }, span, "uses", name);
    }
  }

  private tree(tree: model.TreeDefinition): void {
    const scope = scopeOf(tree);
    const isXml = dialectOf(tree.span.file) === "xml";
    if (!isXml)
      this.add(
        tree.name,
        { kind: "node", node: this.node(tree.name, tree.span) },
        tree.span,
        "defines",
      );
    for (const { name, span } of [...tree.ports, ...tree.children]) {
      this.add(name, this.variable(name, scope), span, isXml ? "uses" : "defines");
    }
    for (const port of tree.ports) this.expression(port.default, scopeOf());
    for (const node of nodesIn(tree.root)) {
      if (node.kind === "var")
        this.add(node.name, this.variable(node.name, scope), node.span, "defines");
      if (node.kind === "assign")
        this.add(node.target, this.variable(node.target, scope), node.span, "writes");
      if (isXml && node.label)
        this.add(node.label, { kind: "label" }, node.span, "defines", node.label);
      if (node.kind === "call") this.call(node, scope);
      else for (const each of expressionsOf(node)) this.expression(each, scope);
    }
  }

  contents({ trees, leaves, globals, rules }: Contents): void {
    const top = scopeOf();
    for (const { name, span, value, range = [], implied } of globals) {
      if (!implied) this.add(name, this.variable(name, top), span, "defines");
      for (const each of [value, ...range]) this.expression(each, top);
    }
    for (const { name, span, ports } of leaves) {
      const node = this.node(name, span);
      this.add(name, { kind: "node", node }, span, "defines");
      for (const declared of ports) {
        const port = node?.ports.find((each) => each.name === declared.name);
        if (node && port)
          this.add(port.name, { kind: "port", node, port }, declared.span, "defines");
        this.expression(declared.default, top);
      }
    }
    for (const tree of trees) this.tree(tree);
    const { document } = this.program;
    const entry = scopeOf(document.trees.find(({ name }) => name === document.entry));
    for (const rule of rules) {
      if (rule.kind !== "assume") this.add(rule.name, { kind: "rule", rule }, rule.span, "defines");
      for (const each of expressionsInRule(rule)) this.expression(each, entry);
    }
  }

  /** The model keeps no place for a label. */
  labelsIn(file: string): void {
    const { tokens, roles } = this.program.syntaxOf(file);
    const code = tokens.filter(isCode);
    code.forEach((token, index) => {
      const colon = code[index + 1];
      if (token.kind !== "name" && token.kind !== "text") return;
      if (colon?.text !== ":" || roles.get(colon) !== "attached") return;
      const isDeclared =
        token.breaksBefore === 0 &&
        [...DECLARING_WORDS, ...PARAMETER_WORDS].includes(code[index - 1].text);
      if (isDeclared) return;
      const quotes = token.kind === "text" ? 1 : 0;
      const { from, to } = rangeOf(token);
      const name = token.text.slice(quotes, token.text.length - quotes);
      this.keep({
        file,
        from: from + quotes,
        to: to - quotes,
        name,
        meaning: { kind: "label" },
        role: "defines",
      });
    });
  }

  /** The model has XML's nodes under other names, and knows neither `ID`s nor closing tags. */
  tagsIn(file: string): void {
    const outline = this.program.grammarOf(file)!.read(this.program.sourceOf(file));
    for (const { item } of itemsIn(outline)) {
      const { title: name, names, ports, role } = item;
      const node = this.node(name, { file });
      for (const range of names) {
        this.keep({
          file,
          ...range,
          name,
          meaning: { kind: "node", node },
          role: role === "tree" ? "defines" : "uses",
        });
      }
      for (const { name, from } of ports) {
        const port = node?.ports.find((each) => each.name === name);
        const place = { file, from, to: from + name.length };
        if (node && port)
          this.keep({ ...place, name, meaning: { kind: "port", node, port }, role: "uses" });
      }
    }
  }
}

function collect(program: Program): Mention[] {
  const collector = new Collector(program);
  const { sources, trees, leaves, globals } = program.document;
  for (const file of sources.keys()) {
    const dialect = dialectOf(file);
    const isHere = ({ span }: { span: Span }): boolean => span.file === file;
    if (dialect === "btc") {
      collector.contents(program.syntaxOf(file).contents);
      collector.labelsIn(file);
      continue;
    }
    if (dialect === "xml") collector.tagsIn(file);
    collector.contents({
      trees: trees.filter(isHere),
      leaves: leaves.filter(isHere),
      globals: globals.filter(isHere),
      rules: [],
    });
  }
  return collector.mentions;
}

const collected = new WeakMap<Program, Mention[]>();

export function mentionsIn(program: Program): readonly Mention[] {
  if (!collected.has(program)) collected.set(program, collect(program));
  return collected.get(program)!;
}

/** The name that an offset is in, or else at the end of. */
export function mentionAt(program: Program, file: string, offset: number): Mention | undefined {
  const near = mentionsIn(program).filter(
    (each) => each.file === file && !each.impliedBy && each.from <= offset && offset <= each.to,
  );
  return near.find(({ to }) => offset < to) ?? near[0];
}
