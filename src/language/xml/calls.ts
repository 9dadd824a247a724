import { reachable } from "../../base/reachable.js";
import { filled, type Element } from "./elements.js";
import { NATIVES } from "./natives.js";
import type { XmlProject, XmlTree } from "./project.js";

/** Put before a name, it means Espalier's node where BehaviorTree.CPP has another of that name. */
export const OWN_PREFIX = "Espalier";

export const CATEGORIES = ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus"];

export function nodeName(element: Element): string | undefined {
  return CATEGORIES.includes(element.tag) ? filled(element, "ID")?.value : element.tag;
}

export function isOwnNode(name: string): boolean {
  return name.startsWith(OWN_PREFIX) && name !== OWN_PREFIX;
}

function elementsIn({ children }: Element): Element[] {
  return children.flatMap((child) => [child, ...elementsIn(child)]);
}

/** The XML tree that an element of `caller` calls, if it calls one. */
export function calleeOf(
  element: Element,
  caller: XmlTree,
  { trees }: XmlProject,
): XmlTree | undefined {
  const name = nodeName(element);
  if (name === undefined) return undefined;
  // Version 3 lets a tree's ID stand as a tag.
  const isCall =
    element.tag.startsWith("SubTree") ||
    !(name === caller.id || NATIVES.has(name) || isOwnNode(name));
  return isCall ? trees.get(name) : undefined;
}

/** Which of a project's trees call which. */
export class CallGraph {
  private readonly callees = new Map<XmlTree, XmlTree[]>();
  private readonly callers = new Map<XmlTree, XmlTree[]>();

  constructor(project: XmlProject) {
    for (const tree of project.trees.values()) this.callers.set(tree, []);
    for (const tree of project.trees.values()) {
      const callees = elementsIn(tree.element).flatMap(
        (each) => calleeOf(each, tree, project) ?? [],
      );
      this.callees.set(tree, callees);
      for (const callee of callees) this.callers.get(callee)!.push(tree);
    }
  }

  isCalled(tree: XmlTree): boolean {
    return this.callers.get(tree)!.length > 0;
  }

  andBelow(tree: XmlTree): Set<XmlTree> {
    return reachable([tree], (each) => this.callees.get(each)!);
  }

  andAbove(trees: Iterable<XmlTree>): Set<XmlTree> {
    return reachable(trees, (each) => this.callers.get(each)!);
  }
}
