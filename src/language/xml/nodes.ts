import { meaningOf } from "../loose-text.js";
import { didYouMean } from "../../base/words.js";
import { MAX_NODES, type PortMapping, type TreeNode } from "../model.js";
import { placeholder, type Problems } from "../reader.js";
import type { Attribute, Element } from "./elements.js";
import * as make from "./make.js";
import { portModels } from "./models.js";
import type { Native } from "./native.js";
import { NATIVES } from "./natives.js";
import { required, type XmlProject, type XmlTree } from "./project.js";
import { parseScript } from "./script.js";

/** Put before a name, it means Espalier's node where BehaviorTree.CPP has another of that name. */
export const OWN_PREFIX = "Espalier";

/** Which of its other keys a subtree shares with its caller. Private ones start with `_`. */
export type Sharing = "none" | "public" | "all";

/** Keys shared between trees, counted for each call. Far more than any board could hold. */
export const MOST_SHARED_KEYS = 100_000;

const CATEGORIES = ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus"];

/** Whether XML reads this name as something other than a user's node. */
export function isReservedTag(name: string): boolean {
  return CATEGORIES.includes(name) || name.startsWith(OWN_PREFIX);
}

type Wrap = (node: TreeNode, script: TreeNode) => TreeNode;

const handler =
  (name: string): Wrap =>
  (node, script) =>
    make.builtIn(name, node.span, [node, script]);

const unless =
  (outcome: (node: TreeNode) => TreeNode): Wrap =>
  (node, script) =>
    make.branch(node.span, script, outcome(node), node);

/** The conditions that any node may carry, innermost first. */
const CONDITIONS: Readonly<Record<string, readonly [typeof make.action, Wrap]>> = {
  _onHalted: [make.action, handler("OnHalted")],
  _while: [
    make.condition,
    (node, script) =>
      make.builtIn("WhileDoElse", node.span, [script, node, make.builtIn("Skip", node.span)]),
  ],
  _skipIf: [make.condition, unless(({ span }) => make.builtIn("Skip", span))],
  _successIf: [make.condition, unless(({ span }) => make.always(true, span))],
  _failureIf: [make.condition, unless(({ span }) => make.always(false, span))],
  _onSuccess: [make.action, handler("OnSuccess")],
  _onFailure: [make.action, handler("OnFailure")],
  _post: [make.action, handler("OnFinish")],
};

function isPort({ name }: Attribute): boolean {
  return name !== "ID" && name !== "name" && !name.startsWith("_");
}

function mappingOf(attribute: Attribute, valueOf = make.portValue): PortMapping {
  return { port: attribute.name, value: valueOf(attribute), span: attribute.span };
}

/** Turns elements into model nodes that still hold keys and untyped scripts. */
export class NodeReader {
  /** The nodes that call another XML tree. */
  readonly calls = new Map<TreeNode, Sharing>();
  private count = 0;
  private modelledPorts = 0;
  private spareKeys = 0;

  constructor(
    private readonly project: XmlProject,
    private readonly problems: Problems,
  ) {}

  root(tree: XmlTree): TreeNode {
    const { element } = tree;
    const children = element.children.map((child) => this.node(child, tree));
    const fits = this.expectChildren(element, "BehaviorTree", [1, 1]);
    return fits ? children[0] : placeholder(element.span, children);
  }

  private node(element: Element, tree: XmlTree): TreeNode {
    const { problems } = this;
    const { attributes, span } = element;
    if (++this.count > MAX_NODES) problems.tooMany("nodes", MAX_NODES, span);
    let node = this.bare(element, tree);
    const label = attributes.get("name")?.value;
    if (label) node = Object.assign(node, { label });
    for (const [name, [shape, wrap]] of Object.entries(CONDITIONS)) {
      const script = attributes.get(name);
      if (script?.value.trim())
        node = wrap(node, shape(parseScript(script, problems), script.span));
    }
    for (const { name, span } of attributes.values()) {
      const isUnknown = name.startsWith("_") && !Object.hasOwn(CONDITIONS, name);
      const hint = isUnknown && didYouMean(name, Object.keys(CONDITIONS));
      if (hint) problems.warning("ignored-attribute", span, `\`${name}\` is ignored.`, hint);
    }
    return node;
  }

  private bare(element: Element, tree: XmlTree): TreeNode {
    const { tag, span } = element;
    const children = element.children.map((child) => this.node(child, tree));
    const name = CATEGORIES.includes(tag) ? required(element, "ID", this.problems)?.value : tag;
    if (name === undefined) return placeholder(span, children);
    const native = tag.startsWith("SubTree") ? undefined : NATIVES.get(name);
    if (native) return this.native(element, name, native, children, tree);
    if (tag.startsWith("SubTree") && this.project.trees.has(name)) {
      return this.subtree(element, name, tree);
    }
    const given = [...element.attributes.values()].filter(isPort);
    const ports = given.map((attribute) => mappingOf(attribute));
    const call = { kind: "call", name, explicit: true, ports, children, span } as const;
    if (name.startsWith(OWN_PREFIX) && name !== OWN_PREFIX) {
      return { ...call, name: name.slice(OWN_PREFIX.length), builtIn: true };
    }
    // Version 3 lets a tree's ID stand as a tag.
    const isTree = name !== tree.id && this.project.trees.has(name);
    return isTree ? this.subtree(element, name, tree) : call;
  }

  private isOld({ span }: Element, { version }: XmlTree): boolean {
    if (version === "unsure") {
      const message = "This means something else in version 4, and is read as version 3.";
      const hint = 'Say which: add `BTCPP_format="4"` or `BTCPP_format="3"` to `<root>`.';
      this.problems.warning("xml-version", span, message, hint);
    }
    return version !== 4;
  }

  private native(
    element: Element,
    name: string,
    native: Native,
    children: TreeNode[],
    tree: XmlTree,
  ): TreeNode {
    const { problems } = this;
    const { span, attributes } = element;
    const { required = [], optional = [], replacedBy } = native;
    const known = [...required, ...optional];
    const given = [...attributes.values()].filter(isPort);
    const unknown = given.filter((port) => !known.includes(port.name));
    for (const port of unknown) {
      const list = known.length ? `Its ports are ${known.join(", ")}.` : "It takes no ports.";
      const message = `\`${name}\` has no port \`${port.name}\`.`;
      problems.error("unknown-port", port.span, message, didYouMean(port.name, known) ?? list);
    }
    const missing = required.filter((port) => !attributes.has(port));
    for (const port of unknown.length ? [] : missing) {
      problems.error(
        "missing-port",
        span,
        `\`${name}\` needs \`${port}\`.`,
        `Add \`${port}="..."\`.`,
      );
    }
    if (replacedBy && tree.version === 4) {
      const hint = `Version 4 has \`${replacedBy}\`.`;
      problems.error("unknown-node", span, `\`${name}\` belongs to version 3.`, hint);
    }
    const fits = this.expectChildren(element, name, native.children);
    if (!fits || missing.length > 0) return placeholder(span, children);
    // Groot2 writes an empty attribute for a port that was left alone.
    const filled = given.filter((port) => port.value !== "" || required.includes(port.name));
    return native.read({
      ports: Object.fromEntries(filled.map((port) => [port.name, port])),
      children,
      span,
      problems,
      isOld: () => this.isOld(element, tree),
      newKey: () => `_time${++this.spareKeys}`,
    });
  }

  private subtree(element: Element, name: string, tree: XmlTree): TreeNode {
    const { tag, attributes, span } = element;
    this.expectChildren(element, tag, [0, 0]);
    const sharing = this.sharingOf(element);
    const given = sharing === "all" ? [] : [...attributes.values()].filter(isPort);
    const hasBareValues = tag !== "SubTreePlus" && given.some((each) => !make.keyIn(each));
    const valueOf = hasBareValues && this.isOld(element, tree) ? make.keyValue : make.portValue;
    const ports = given.map((attribute) => mappingOf(attribute, valueOf));
    if (sharing === "none" && tree.version === 4) ports.push(...this.defaults(element, name));
    const call: TreeNode = { kind: "call", name, explicit: true, ports, children: [], span };
    this.calls.set(call, sharing);
    return call;
  }

  private sharingOf({ attributes }: Element): Sharing {
    const isOn = (name: string): boolean => {
      const attribute = attributes.get(name);
      const meaning = attribute ? meaningOf(attribute.value, "bool") : false;
      if (typeof meaning === "boolean") return meaning;
      const hint = "Write true or false.";
      this.problems.error("type-clash", attribute!.spanOf(), `\`${name}\` is not a truth.`, hint);
      return true;
    };
    if (isOn("__shared_blackboard")) return "all";
    return isOn("_autoremap") || isOn("__autoremap") ? "public" : "none";
  }

  /** What `TreeNodesModel` gives to the ports that a call leaves out. */
  private defaults({ attributes, span }: Element, id: string): PortMapping[] {
    const model = this.project.models.get(id);
    this.modelledPorts += model?.children.length ?? 0;
    if (this.modelledPorts > MOST_SHARED_KEYS)
      this.problems.tooMany("shared keys", MOST_SHARED_KEYS, span);
    return portModels(model).flatMap(({ name, fallback }) => {
      if (attributes.has(name)) return [];
      if (fallback) return [{ ...mappingOf({ ...fallback, name }), span }];
      const message = `\`${id}\` needs \`${name}\`, which has no default in \`TreeNodesModel\`.`;
      this.problems.error("missing-port", span, message, `Add \`${name}="{key}"\`.`);
      return [];
    });
  }

  private expectChildren(element: Element, name: string, range: Native["children"]): boolean {
    const [least, most] = range;
    const count = element.children.length;
    if (count >= least && count <= most) return true;
    let wanted = least === most ? `${least || "no"}` : `${least} or ${most}`;
    if (most === Infinity) wanted = `at least ${least}`;
    const noun = wanted.endsWith("1") ? "child" : "children";
    let hint = `Put nodes between \`<${element.tag}>\` and \`</${element.tag}>\`.`;
    if (count > most) hint = most ? "Group them in a `<Sequence>`." : "End its tag with `/>`.";
    const message = `\`${name}\` takes ${wanted} ${noun}, but has ${count || "none"}.`;
    this.problems.error("wrong-child-count", element.span, message, hint);
    return false;
  }
}
