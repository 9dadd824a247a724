import { Result } from "../../runtime/abi.js";
import { flatten, variablesIn, type CheckedNode } from "../checked.js";
import type { Outcomes } from "../lower/code.js";
import { WHILE_DO_ELSE } from "../nodes/btcpp/branches.js";
import { ASSIGN, IF, TEST } from "../nodes/language.js";
import type { Findings } from "./findings.js";

/** Warns of trees that are legal, but that a robot would not run as their author expects. */
export function lint(
  root: CheckedNode,
  outcomes: ReadonlyMap<CheckedNode, Outcomes>,
  findings: Findings,
): void {
  const can = (node: CheckedNode, result: Result): boolean => outcomes.get(node)!.has(result);

  const reachable = ({ type: { goesOnAfter }, children }: CheckedNode): readonly CheckedNode[] => {
    if (goesOnAfter === undefined) return children;
    const last = children.findIndex(
      (each) => !can(each, goesOnAfter) && !can(each, Result.Skipped),
    );
    return last < 0 ? children : children.slice(0, last + 1);
  };

  /** The endless node that this one can come to be stuck in. */
  const stuckIn = new Map<CheckedNode, CheckedNode | undefined>();
  const nodes = flatten(root);
  for (const node of nodes.toReversed()) {
    const isEndless = can(node, Result.Running) && outcomes.get(node)!.size === 1;
    const below = node.type.commits ? reachable(node).find((each) => stuckIn.get(each)) : undefined;
    stuckIn.set(node, below ? stuckIn.get(below) : isEndless ? node : undefined);
  }

  for (const node of nodes) {
    const children = reachable(node);
    const unreached = node.children.at(children.length);
    if (unreached)
      reportUnreached(unreached, children.at(-1)!, can(children.at(-1)!, Result.Running));
    if (node.type === IF || node.type === WHILE_DO_ELSE) reportSkippedCondition(node);
    if (!node.type.commits) continue;
    const index = children.findLastIndex((child) => stuckIn.get(child));
    if (index > 0) reportStale(node, children.slice(0, index), stuckIn.get(children[index])!);
  }

  function reportSkippedCondition({ children: [condition] }: CheckedNode): void {
    if (!can(condition, Result.Skipped)) return;
    const message = "this condition can be skipped, and then neither branch runs";
    const hint = "BehaviorTree.CPP stops with an error there. Have it succeed or fail.";
    findings.warn("skipped-condition", condition.span, message, hint);
  }

  function reportUnreached(node: CheckedNode, blocker: CheckedNode, mayRun: boolean): void {
    const ends = [Result.Success, Result.Failure].filter((result) => can(blocker, result));
    const habit = ends[0] === Result.Success ? "never fails" : "never succeeds";
    const isEndless = mayRun && ends.length === 0;
    findings.warn(
      "unreachable",
      node.span,
      `\`${node.name}\` can never be reached: \`${blocker.name}\` before it ${isEndless ? "never ends" : habit}`,
      isEndless
        ? "Give that an end (`Drive` takes `ms`), or run both in a `Parallel`."
        : "Put it earlier, or remove it.",
    );
  }

  function reportStale(parent: CheckedNode, earlier: CheckedNode[], endless: CheckedNode): void {
    const reason = `once the endless \`${endless.name}\` on line ${endless.span.line} has started`;
    if (parent.type.goesOnAfter === Result.Failure) {
      for (const guard of earlier.map(firstLeaf).filter(isLiveCondition)) {
        const message = `\`${guard.name}\` can never interrupt: \`${parent.name}\` does not look at it again ${reason}`;
        findings.warn("guard-cannot-interrupt", guard.span, message, "Use `ReactiveFallback`.");
      }
      return;
    }
    const isIf = parent.type === IF;
    const stale = isIf ? earlier.slice(0, 1).filter(readsSensor) : earlier.filter(goesStale);
    for (const { name, span } of stale) {
      const hint = isIf
        ? "Use a `ReactiveFallback` with the condition in a `ReactiveSequence`."
        : "Use `ReactiveSequence` to have it done on every tick.";
      findings.warn("never-again", span, `\`${name}\` is never looked at again ${reason}`, hint);
    }
  }
}

/** The node that a branch begins with, and that decides whether it is taken. */
function firstLeaf(node: CheckedNode): CheckedNode {
  const { type, children } = node;
  const leadsIn = type.commits || type.goesOnAfter === Result.Success;
  return leadsIn && children.length ? firstLeaf(children[0]) : node;
}

function reads(node: CheckedNode): ReturnType<typeof variablesIn> {
  return [...node.inputs.values()].flatMap(variablesIn);
}

function readsSensor(node: CheckedNode): boolean {
  return reads(node).some(({ role }) => role === "sensor");
}

function isLiveCondition(node: CheckedNode): boolean {
  return node.type === TEST ? reads(node).length > 0 : node.type.kind === "condition";
}

/** Counting, or noting the time or a constant, is meant to happen once. */
function goesStale(node: CheckedNode): boolean {
  if (node.type.kind === "decorator" && node.name === "Inverter")
    return goesStale(node.children[0]);
  if (node.type !== ASSIGN) return isLiveCondition(node);
  const target = node.outputs.get("target");
  const sources = reads(node).filter(({ name }) => name !== "now");
  return sources.length > 0 && !sources.includes(target!);
}
