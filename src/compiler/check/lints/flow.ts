import { Result } from "../../../runtime/abi.js";
import { flatten, setting } from "../../checked.js";
import type { Outcomes } from "../../lower/code.js";
import { builtInName } from "../../nodes/catalogue.js";
import type { CheckedNode } from "../../nodes/node-type.js";

const DECIDED_BY_THE_FIRST = ["WhileDoElse", "TriggeredSequence"];
const ONE_AT_A_TIME = ["RandomSelector", "ForEach"];

export function isOneOf({ type }: CheckedNode, names: readonly string[]): boolean {
  return names.includes(builtInName(type) ?? "");
}

/** Which nodes of a lowered tree are ticked, and when. */
export class Flow {
  constructor(private readonly outcomes: ReadonlyMap<CheckedNode, Outcomes>) {}

  can(node: CheckedNode, result: Result): boolean {
    return this.outcomes.get(node)!.has(result);
  }

  isEndless(node: CheckedNode): boolean {
    return this.can(node, Result.Running) && this.outcomes.get(node)!.size === 1;
  }

  reachable({ type: { goesOnAfter }, children }: CheckedNode): readonly CheckedNode[] {
    if (goesOnAfter === undefined) return children;
    const last = children.findIndex(
      (each) => !this.can(each, goesOnAfter) && !this.can(each, Result.Skipped),
    );
    return last < 0 ? children : children.slice(0, last + 1);
  }

  /** Whether a node may go on ticking the child at `other` while the one at `running` runs. */
  ticksMeanwhile(parent: CheckedNode, other: number, running: number): boolean {
    const { type, children } = parent;
    if (other === running || type.commits || isOneOf(parent, ONE_AT_A_TIME)) return false;
    if (isOneOf(parent, DECIDED_BY_THE_FIRST)) return other === 0;
    if (type.goesOnAfter !== undefined) return other < running;
    return !this.isAskedOnce(parent, children[other]);
  }

  /** Whether it is a parallel's child that ends at once, and then waits for the others. */
  isAskedOnce(parent: CheckedNode, child: CheckedNode): boolean {
    if (this.can(child, Result.Running)) return false;
    if (!isOneOf(parent, ["Parallel"])) return isOneOf(parent, ["EagerParallel", "ParallelAll"]);
    return (
      setting(parent, "synchronise") === true || (!parent.inputs.has("synchronise") && acts(child))
    );
  }

  /** What decides whether a branch is taken: the first that can take time, or can fail and `matters`. */
  guardsOf(node: CheckedNode, matters: (node: CheckedNode) => boolean = () => true): CheckedNode[] {
    const { type, children } = node;
    const canFail = this.can(node, Result.Failure);
    if (type.goesOnAfter === Result.Failure && canFail) {
      return children.flatMap((child) => this.guardsOf(child, matters));
    }
    const leadsIn =
      type.commits ||
      type.goesOnAfter === Result.Success ||
      (canFail && (type.kind === "decorator" || isOneOf(node, DECIDED_BY_THE_FIRST)));
    const first = children.find(
      (each) => (this.can(each, Result.Failure) && matters(each)) || this.can(each, Result.Running),
    );
    return leadsIn && first ? this.guardsOf(first, matters) : [node];
  }
}

function acts(node: CheckedNode): boolean {
  return flatten(node).some(({ type }) => type.kind === "action");
}
