import { meaningOf } from "../loose-text.js";
import { guessAt, withFix, type Hint } from "../../base/advice.js";
import { MAX_NODES, type PortMapping, type TreeNode } from "../model.js";
import type { Hindsight } from "../read-options.js";
import { placeholder, type Problems } from "../reader.js";
import { calleeOf, CATEGORIES, isOwnNode, OWN_PREFIX } from "./calls.js";
import { filled, isPort, type Attribute, type Element } from "./elements.js";
import * as make from "./make.js";
import { portModels } from "./models.js";
import type { Native } from "./native.js";
import { NATIVES } from "./natives.js";
import { required, type XmlProject, type XmlTree } from "./project.js";
import { revised } from "./revise.js";
import { parseScript } from "./script.js";
import type { Variant, Variants } from "./variants.js";

/** Which of its other keys a subtree shares with its caller. Private ones start with `_`. */
export type Sharing = "none" | "public" | "all";

export function shares(sharing: Sharing, key: string): boolean {
  return sharing === "all" || (sharing === "public" && !key.startsWith("_"));
}

/** Keys shared between trees, counted for each call. Far more than any board could hold. */
export const MOST_SHARED_KEYS = 100_000;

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
    private readonly variants: Variants,
    private readonly hindsight: Hindsight | undefined,
    private readonly problems: Problems,
  ) {}

  root(variant: Variant): TreeNode {
    const { element } = variant.tree;
    const children = element.children.map((child) => this.node(child, variant));
    const fits = this.expectChildren(element, "BehaviorTree", [1, 1]);
    return fits ? children[0] : placeholder(element.span, children);
  }

  private node(written: Element, variant: Variant): TreeNode {
    const { problems, hindsight } = this;
    const { tree, constants } = variant;
    const isCall = calleeOf(written, tree, this.project) !== undefined;
    const element = hindsight
      ? revised(written, tree.version, hindsight, constants, isCall)
      : written;
    const { attributes, span } = element;
    if (++this.count > MAX_NODES) problems.tooMany("nodes", MAX_NODES, span);
    let node = this.bare(element, variant);
    const label = attributes.get("name")?.value;
    if (label) node = Object.assign(node, { label });
    for (const [name, [shape, wrap]] of Object.entries(CONDITIONS)) {
      const script = attributes.get(name);
      if (script?.value.trim())
        node = wrap(node, shape(parseScript(script, problems), script.span));
    }
    for (const { name, span } of attributes.values()) {
      const isUnknown = name.startsWith("_") && !Object.hasOwn(CONDITIONS, name);
      const hint = isUnknown && guessAt(name, Object.keys(CONDITIONS));
      if (hint) problems.warning("ignored-attribute", span, `\`${name}\` is ignored.`, hint);
    }
    return node;
  }

  private bare(element: Element, variant: Variant): TreeNode {
    const { tag, span } = element;
    const children = element.children.map((child) => this.node(child, variant));
    const name = CATEGORIES.includes(tag) ? required(element, "ID", this.problems)?.value : tag;
    if (name === undefined) return placeholder(span, children);
    const callee = calleeOf(element, variant.tree, this.project);
    if (callee) return this.subtree(element, callee, variant);
    const native = tag.startsWith("SubTree") ? undefined : NATIVES.get(name);
    if (native) return this.native(element, name, native, children, variant.tree);
    const given = [...element.attributes.values()].filter(isPort);
    const ports = given.map((attribute) => mappingOf(attribute));
    const call = { kind: "call", name, explicit: true, ports, children, span } as const;
    return isOwnNode(name) ? { ...call, name: name.slice(OWN_PREFIX.length), builtIn: true } : call;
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
    const { required = [], optional = [], texts = [], replacedBy } = native;
    const known = [...required, ...optional];
    const given = [...attributes.values()].filter(
      (port) => isPort(port) && (port.value !== "" || texts.includes(port.name)),
    );
    const unknown = given.filter((port) => !known.includes(port.name));
    for (const port of unknown) {
      const list = known.length ? `Its ports are ${known.join(", ")}.` : "It takes no ports.";
      const message = `\`${name}\` has no port \`${port.name}\`.`;
      problems.error("unknown-port", port.span, message, guessAt(port.name, known) ?? list);
    }
    const missing = required.filter((port) => !given.some(({ name }) => name === port));
    for (const port of unknown.length ? [] : missing) {
      problems.error(
        "missing-port",
        span,
        `\`${name}\` needs \`${port}\`.`,
        withFix(`Add \`${port}="..."\`.`, { kind: "add-port", port }),
      );
    }
    if (replacedBy && tree.version === 4) {
      const hint = `Version 4 has \`${replacedBy}\`.`;
      problems.error("unknown-node", span, `\`${name}\` belongs to version 3.`, hint);
    }
    const fits = this.expectChildren(element, name, native.children);
    if (!fits || missing.length > 0) return placeholder(span, children);
    return native.read({
      ports: Object.fromEntries(given.map((port) => [port.name, port])),
      children,
      span,
      problems,
      isOld: () => this.isOld(element, tree),
      newKey: () => `_time${++this.spareKeys}`,
    });
  }

  private subtree(element: Element, callee: XmlTree, { tree, constants }: Variant): TreeNode {
    const { tag, attributes, span } = element;
    this.expectChildren(element, tag, [0, 0]);
    const sharing = this.sharingOf(element);
    const given = sharing === "all" ? [] : [...attributes.values()].filter(isPort);
    const isBare = (each: Attribute): boolean => !!each.value && !make.keyIn(each);
    const hasBareKeys = tag !== "SubTreePlus" && given.some(isBare) && this.isOld(element, tree);

    const ports = new Map<string, PortMapping>();
    for (const [port, value] of constants) {
      if (shares(sharing, port)) ports.set(port, { port, value, span });
    }
    for (const each of given) {
      if (each.value === "" && shares(sharing, each.name)) continue;
      const valueOf = hasBareKeys && isBare(each) ? make.keyValue : make.portValue;
      ports.set(each.name, mappingOf(each, valueOf));
    }
    if (sharing === "none" && tree.version === 4) {
      for (const each of this.defaults(element, callee.id)) ports.set(each.port, each);
    }

    const resolved = [...ports.values()].map((each) => {
      const constant = each.value.kind === "name" && constants.get(each.value.name);
      return constant ? { ...each, value: constant } : each;
    });
    const variant = this.variants.of(callee, resolved);
    const left = resolved.filter(({ port }) => !variant.constants.has(port));
    const name = this.variants.nameOf(variant);
    const call: TreeNode = { kind: "call", name, explicit: true, ports: left, children: [], span };
    this.calls.set(call, sharing);
    return call;
  }

  private sharingOf(element: Element): Sharing {
    const isOn = (name: string): boolean => {
      const attribute = filled(element, name);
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
  private defaults(element: Element, id: string): PortMapping[] {
    const { attributes, span } = element;
    const model = this.project.models.get(id);
    this.modelledPorts += model?.children.length ?? 0;
    if (this.modelledPorts > MOST_SHARED_KEYS)
      this.problems.tooMany("shared keys", MOST_SHARED_KEYS, span);
    return portModels(model).flatMap(({ name, fallback }) => {
      if (filled(element, name)) return [];
      if (fallback) return [{ ...mappingOf({ ...fallback, name }), span }];
      // Whether the subtree can do without it is for the checker to say.
      if (attributes.has(name)) return [];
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
    let hint: Hint = `Put nodes between \`<${element.tag}>\` and \`</${element.tag}>\`.`;
    if (count > most) hint = most ? "Group them in a `<Sequence>`." : "End its tag with `/>`.";
    if (count > most && most === 1) hint = withFix(hint, { kind: "group" });
    const message = `\`${name}\` takes ${wanted} ${noun}, but has ${count || "none"}.`;
    this.problems.error("wrong-child-count", element.span, message, hint);
    return false;
  }
}
