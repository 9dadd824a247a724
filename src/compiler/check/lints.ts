import { respell, withFix, type Hint } from "../../base/advice.js";
import { Result } from "../../runtime/abi.js";
import { flatten, setting } from "../checked.js";
import type { Outcomes } from "../lower/code.js";
import { WHILE_DO_ELSE } from "../nodes/btcpp/branches.js";
import { CHANCE } from "../nodes/chance.js";
import { ASSIGN, IF, TEST } from "../nodes/language.js";
import type { CheckedNode } from "../nodes/node-type.js";
import { PARALLELS } from "../nodes/parallel.js";
import { PID } from "../nodes/pid.js";
import { variablesIn, type Value, type Variable } from "../value.js";
import type { Findings } from "./findings.js";
import { Flow } from "./lints/flow.js";
import { reportUnreadGuards } from "./lints/unread-guards.js";

/** Warns of trees that are legal, but that a robot would not run as their author expects. */
export function lint(
  root: CheckedNode,
  outcomes: ReadonlyMap<CheckedNode, Outcomes>,
  findings: Findings,
): void {
  const flow = new Flow(outcomes);
  const can = flow.can.bind(flow);
  const reachable = flow.reachable.bind(flow);
  const reported = new Set<CheckedNode>();

  /** The endless node that this one can come to be stuck in. */
  const stuckIn = new Map<CheckedNode, CheckedNode | undefined>();
  const nodes = flatten(root);
  for (const node of nodes.toReversed()) {
    const below = node.type.commits ? reachable(node).find((each) => stuckIn.get(each)) : undefined;
    stuckIn.set(node, below ? stuckIn.get(below) : flow.isEndless(node) ? node : undefined);
  }

  // A subtree is here once for each use, and a line that any of them reaches is not dead.
  const reached = new Set(nodes.flatMap((node) => reachable(node).map(({ span }) => span)));

  for (const node of nodes) {
    const children = reachable(node);
    const unreached = node.children.at(children.length);
    if (unreached && !reached.has(unreached.span)) reportUnreached(unreached, children.at(-1)!);
    if (node.type === PARALLELS.Parallel) reportStaleBranches(node);
    if (node.type === IF || node.type === WHILE_DO_ELSE) reportSkippedCondition(node);
    if (!node.type.commits) continue;
    const index = children.findLastIndex((child) => stuckIn.get(child));
    if (index > 0) reportStale(node, children.slice(0, index), stuckIn.get(children[index])!);
  }
  reportUnreadGuards(root, flow, findings, reported);

  function reportSkippedCondition({ children: [condition] }: CheckedNode): void {
    if (!can(condition, Result.Skipped)) return;
    const message = "this condition can be skipped, and then neither branch runs";
    const hint = "BehaviorTree.CPP stops with an error there. Have it succeed or fail.";
    findings.warn("skipped-condition", condition.span, message, hint);
  }

  function isFixed(condition: CheckedNode): boolean {
    return !can(condition, Result.Success) || !can(condition, Result.Failure);
  }

  function reportUnreached(node: CheckedNode, blocker: CheckedNode): void {
    if (flatten(blocker).some((each) => isFixed(each) && testsAnArgument(each))) return;
    const ends = [Result.Success, Result.Failure].filter((result) => can(blocker, result));
    const habit = ends[0] === Result.Success ? "never fails" : "never succeeds";
    const isEndless = can(blocker, Result.Running) && ends.length === 0;
    const hint =
      blocker.form && ends[0] === Result.Success
        ? `\`${blocker.form}\` succeeds when it stops. For a guard, use \`ReactiveSequence\`.`
        : "Put it earlier, or remove it.";
    findings.warn(
      "unreachable",
      node.span,
      `\`${node.form ?? node.name}\` can never be reached: \`${blocker.form ?? blocker.name}\` before it ${isEndless ? "never ends" : habit}`,
      isEndless ? "Give that an end (`Drive` takes `ms`), or run both in a `Parallel`." : hint,
    );
  }

  function reportStale(parent: CheckedNode, earlier: CheckedNode[], endless: CheckedNode): void {
    if (parent.type.goesOnAfter === Result.Failure) {
      const hint = withFix(
        "Use `ReactiveFallback`.",
        respell("Fallback", "ReactiveFallback", parent.span),
      );
      for (const guard of earlier.flatMap((each) => flow.guardsOf(each)).filter(isLiveCondition)) {
        reported.add(guard);
        const message = `\`${guard.name}\` can never interrupt: \`${parent.name}\` does not look at it again ${once(endless)}`;
        findings.warn("guard-cannot-interrupt", guard.span, message, hint);
      }
    } else if (parent.type === IF) {
      const hint = "Use a `ReactiveFallback` with the condition in a `ReactiveSequence`.";
      reportNeverAgain(earlier.slice(0, 1).filter(readsSensor), endless, hint);
    } else {
      const hint = withFix(
        "Use `ReactiveSequence` to have it done on every tick.",
        respell("Sequence", "ReactiveSequence", parent.span),
      );
      const settled = settledBy(earlier);
      reportNeverAgain(
        earlier.flatMap((node) => staleIn(node, settled)),
        endless,
        hint,
      );
    }
  }

  /** A `Parallel` asks its conditions again, but an assignment that has succeeded waits. */
  function reportStaleBranches(parallel: CheckedNode): void {
    const endless = parallel.children.map((child) => stuckIn.get(child)).find(Boolean);
    if (!endless || setting(parallel, "synchronise") === false) return;
    const stale = parallel.children.filter((child) => computes(child) && goesStale(child));
    reportNeverAgain(stale, endless, "Put it in a `Forever` to have it done on every tick.");
  }

  function reportNeverAgain(stale: CheckedNode[], endless: CheckedNode, hint: Hint): void {
    for (const node of stale) {
      const { name, span } = node;
      reported.add(node);
      findings.warn(
        "never-again",
        span,
        `\`${name}\` is never looked at again ${once(endless)}`,
        hint,
      );
    }
  }

  /** What in a step of a sequence is meant to be kept up to date. A wait, or a move, is not. */
  function staleIn(node: CheckedNode, settled: ReadonlySet<Variable>): CheckedNode[] {
    const { type, children } = node;
    if (computes(node)) return goesStale(node, settled) ? [node] : [];
    if (type === IF) return children.slice(0, 1).filter(readsSensor);
    if (type.kind === "subtree") return staleIn(children[0], settled);
    return can(node, Result.Running) ? [] : flatten(node).filter(isLiveCondition).slice(0, 1);
  }
}

function once({ name, span }: CheckedNode): string {
  return `once the endless \`${name}\` on line ${span.line} has started`;
}

function reads(node: CheckedNode): Variable[] {
  return [...node.inputs.values()].flatMap(variablesIn);
}

function readsSensor(node: CheckedNode): boolean {
  return reads(node).some(({ role }) => role === "sensor");
}

function isLiveCondition(node: CheckedNode): boolean {
  return node.type === TEST ? reads(node).length > 0 : node.type.kind === "condition";
}

/** Whether it tests a `const`, or what a subtree was given, which the next caller may change. */
function testsAnArgument({ type, inputs }: CheckedNode): boolean {
  const hasArgument = (value: Value): boolean =>
    value.kind === "operation"
      ? value.operands.some(hasArgument)
      : value.kind === "variable" && value.variable.constant !== undefined;
  return type.kind === "condition" && [...inputs.values()].some(hasArgument);
}

function computes({ type }: CheckedNode): boolean {
  return type === ASSIGN || type === PID;
}

/** Whether an assignment follows something that changes. Counting, or noting the time, does not. */
function goesStale(node: CheckedNode, settled: ReadonlySet<Variable> = new Set()): boolean {
  const sources = reads(node).filter((source) => source.name !== "now" && !settled.has(source));
  return sources.length > 0 && !sources.includes(node.outputs.get("target")!);
}

/** The variables to which these steps, and nothing else, give a value that is meant to last. */
function settledBy(steps: readonly CheckedNode[]): Set<Variable> {
  const settled = new Set<Variable>();
  for (const step of steps) {
    if (step.type === ASSIGN ? goesStale(step, settled) : step.type !== CHANCE.RandomInt) continue;
    for (const variable of step.outputs.values()) {
      if (variable.writers === 1 && variable.role === "variable") settled.add(variable);
    }
  }
  return settled;
}
