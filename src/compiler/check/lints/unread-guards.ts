import { Result } from "../../../runtime/abi.js";
import { flatten } from "../../checked.js";
import { ASSIGN, IF } from "../../nodes/language.js";
import type { CheckedNode } from "../../nodes/node-type.js";
import type { Variable } from "../../value.js";
import type { Findings } from "../findings.js";
import { isOneOf, type Flow } from "./flow.js";
import { MOST_DRIVES, moves, openDrivesIn, spins, type OpenDrive } from "./open-drives.js";
import { isLeaf, isReading, Signs, type Sign } from "./signs.js";

const REMEMBERED = ["OneShot", "RunOnce"];

/** Whether another branch writes the variable while a node runs. */
type Changing = (variable: Variable) => boolean;

/**
 * Warns of each guard that is not looked at during a move that may go on for long, unless the move
 * itself watches all that the guard does. `reported` holds those that have a warning already.
 */
export function reportUnreadGuards(
  root: CheckedNode,
  flow: Flow,
  findings: Findings,
  reported: Set<CheckedNode>,
): void {
  const signs = new Signs(root);
  const drivesIn = openDrivesIn(root, flow, signs);
  visit(root, () => false);
  reportStaleCopies();

  function visit(node: CheckedNode, changing: Changing): void {
    let later: readonly OpenDrive[] = [];
    const children = flow.reachable(node);
    const writers = writersAmong(node.children);
    const isLive = (each: CheckedNode): boolean =>
      [...signs.below(each)].some((sign) => canChange(sign, changing));
    const report = (guards: CheckedNode[], drives: readonly OpenDrive[], hint: string): void => {
      for (const guard of guards) reportIfUnread(guard, drives, changing, hint);
    };

    for (const [index, child] of [...children.entries()].toReversed()) {
      const own = drivesIn.get(child)!;
      if (node.type.commits && node.type.goesOnAfter === Result.Failure) {
        report(flow.guardsOf(child, isLive), later, "Use `ReactiveFallback`.");
        later = [...own, ...later].slice(0, MOST_DRIVES);
      } else if (node.type.goesOnAfter === Result.Success) {
        const isLeftBehind =
          node.type.commits || (index > 0 && isOneOf(node, ["TriggeredSequence"]));
        if (isLeftBehind && !picksATurn(child, later)) {
          report(
            allClearsOf(child),
            later,
            "Use `ReactiveSequence`, or end the move with `until`.",
          );
        }
        // A guard belongs to the first move after it.
        if (own.length > 0 || (child.type !== IF && flatten(child).some(moves))) later = own;
      } else if (node.type === IF && index > 0 && !picksATurn(node, [])) {
        const hint = "Use a `ReactiveFallback` with the condition in a `ReactiveSequence`.";
        report(allClearsIn(children[0], index === 1), own, hint);
      }
      if (own.length === 0 || child.children.length === 0) continue;
      const isWrittenMeanwhile: Changing = (variable) =>
        writers.get(variable)?.some((other) => flow.ticksMeanwhile(node, other, index)) ?? false;
      visit(child, (variable) => isWrittenMeanwhile(variable) || changing(variable));
    }

    const waiting = children.filter((child) => flow.isAskedOnce(node, child));
    report(
      waiting.flatMap(allClearsOf),
      drivesIn.get(node)!,
      "Put it before the move, in a `ReactiveSequence`.",
    );
    if (node.type.goesOnAfter === Result.Failure && !node.type.commits) {
      const first = children.findIndex((child) => drivesIn.get(child)!.length > 0);
      const brakes = first < 0 ? [] : children.slice(first + 1).filter(onlyStops);
      const guards = brakes.flatMap((brake) => flow.guardsOf(brake, isLive));
      report(
        guards,
        drivesIn.get(children[first]) ?? [],
        "Move its branch up: the first that can run wins.",
      );
    }
  }

  /** The conditions by which a step of a sequence lets the next one go ahead. */
  function allClearsOf(step: CheckedNode): CheckedNode[] {
    if (step.type === IF) return allClearsIn(step.children[0], false);
    if (step.type.kind === "subtree") return allClearsOf(step.children[0]);
    return flow.can(step, Result.Running) ? [] : allClearsIn(step, true);
  }

  function allClearsIn(node: CheckedNode, held: boolean): CheckedNode[] {
    if (node.type.kind === "condition") return signs.isAllClear(node, held) ? [node] : [];
    if (isOneOf(node, REMEMBERED)) return [];
    return node.children.flatMap((child) =>
      allClearsIn(child, held !== isOneOf(node, ["Inverter"])),
    );
  }

  function reportIfUnread(
    guard: CheckedNode,
    drives: readonly OpenDrive[],
    changing: Changing,
    hint: string,
  ): void {
    if (guard.type.kind !== "condition" || reported.has(guard)) return;
    const live = signs.of(guard).filter((sign) => canChange(sign, changing));
    // A leaf that drives may well watch for itself what another leaf tests.
    const blind = drives.find(({ driver, watched }) =>
      live.some((sign) => !watched.has(sign) && !(typeof sign === "string" && isLeaf(driver))),
    );
    if (blind) warn(guard, blind, hint);
  }

  /** A move that watches only a copy of a reading, taken before it began, watches nothing. */
  function reportStaleCopies(): void {
    const blind = drivesIn.get(root)!.filter(({ watched }) => ![...watched].some(isReading));
    for (const node of flatten(root).filter(({ type }) => type === ASSIGN)) {
      const copy = node.outputs.get("target")!;
      const drive = blind.find(({ watched, driver }) => watched.has(copy) && !isLeaf(driver));
      if (
        drive &&
        copy.writers === 1 &&
        !reported.has(node) &&
        signs.readBy(node).some(isReading)
      ) {
        warn(node, drive, "Test the reading itself, or copy it in a `ReactiveSequence`.");
      }
    }
  }

  function warn(unread: CheckedNode, { driver }: OpenDrive, hint: string): void {
    reported.add(unread);
    const message = `\`${unread.name}\` is not looked at for as long as the \`${driver.name}\` on line ${driver.span.line} goes on`;
    findings.warn("unread-guard", unread.span, message, hint);
  }
}

/** For each variable, the places of the branches that write it. */
function writersAmong(branches: readonly CheckedNode[]): Map<Variable, number[]> {
  const writers = new Map<Variable, number[]>();
  for (const [place, branch] of branches.entries()) {
    for (const variable of flatten(branch).flatMap(({ outputs }) => [...outputs.values()])) {
      if (!writers.has(variable)) writers.set(variable, []);
      writers.get(variable)!.push(place);
    }
  }
  return writers;
}

function canChange(sign: Sign, changing: Changing): boolean {
  if (typeof sign === "string" || isReading(sign) || changing(sign)) return true;
  return sign.role === "param" && sign.type.settled === "bool";
}

/** Whether it is an `if` that only picks the way to turn on the spot, which is done once. */
function picksATurn(node: CheckedNode, drives: readonly OpenDrive[]): boolean {
  if (node.type !== IF || node.children.length < 3) return false;
  const own = flatten(node).filter(({ type }) => type.drives);
  return [...own, ...drives.map(({ driver }) => driver)].every(spins);
}

function onlyStops(branch: CheckedNode): boolean {
  const drivers = flatten(branch).filter(({ type }) => type.drives);
  return drivers.length > 0 && !drivers.some(moves);
}
