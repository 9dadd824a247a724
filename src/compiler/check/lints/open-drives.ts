import { Result } from "../../../runtime/abi.js";
import { flatten, setting } from "../../checked.js";
import { TEST } from "../../nodes/language.js";
import type { CheckedNode } from "../../nodes/node-type.js";
import { variablesIn, type Value } from "../../value.js";
import { isOneOf, type Flow } from "./flow.js";
import { isLeaf, type Sign, type Signs } from "./signs.js";

/** A move to which no clock or count puts an end, with all that is looked at while it lasts. */
export interface OpenDrive {
  readonly driver: CheckedNode;
  readonly watched: ReadonlySet<Sign>;
}

const TIME_LIMITS = ["Timeout", "Deadline"];
const LOOPS = [
  "Forever",
  "WaitUntil",
  "SuccessIsRunning",
  "FailureIsRunning",
  "KeepRunningUntilFailure",
];
const COUNTED_LOOPS = ["RepeatUntilFailure", "RetryUntilSuccessful"];
/** One is enough for a warning, and following thousands would make a check slow. */
export const MOST_DRIVES = 16;

export function moves(node: CheckedNode): boolean {
  if (isLeaf(node)) return node.type.drives === true;
  return isOneOf(node, ["Drive"]) && ["left", "right"].some((side) => setting(node, side) !== 0);
}

function loops(node: CheckedNode): boolean {
  const isEndless = [...node.inputs.keys()].some((port) => setting(node, port) === -1);
  return isOneOf(node, LOOPS) || (isOneOf(node, COUNTED_LOOPS) && isEndless);
}

function isClock(sign: Sign): boolean {
  return typeof sign !== "string" && sign.name === "now";
}

/** Whether time alone can change this answer from a test. It cannot change a true `now > 5s`. */
function turnsWithTime(test: Value, held: boolean): boolean {
  if (test.kind !== "operation") return false;
  const { operator, operands } = test;
  if (["not", "and", "or"].includes(operator)) {
    return operands.some((each) => turnsWithTime(each, held !== (operator === "not")));
  }
  const [larger, smaller] = operator.startsWith(">") === held ? operands : operands.toReversed();
  const hasPassed = /^[<>]/.test(operator) && onlyGrows(larger);
  return variablesIn(hasPassed ? smaller : test).some(isClock);
}

/** Whether it is `now` or `now - since`. */
function onlyGrows(value: Value): boolean {
  if (value.kind !== "operation") return variablesIn(value).some(isClock);
  return value.operator === "-" && onlyGrows(value.operands[0]);
}

/** The open drives that each node of a tree can come to stay in. */
export function openDrivesIn(
  root: CheckedNode,
  flow: Flow,
  signs: Signs,
): ReadonlyMap<CheckedNode, readonly OpenDrive[]> {
  const drives = new Map<CheckedNode, OpenDrive[]>();

  /** Whether its neighbours end it by the clock, or by something that it counts itself. */
  function isCutShort(
    parent: CheckedNode,
    child: CheckedNode,
    others: readonly CheckedNode[],
    watched: ReadonlySet<Sign>,
  ): boolean {
    const isRace = parent.type.goesOnAfter === undefined && flow.can(parent, Result.Success);
    const isTimed = (other: CheckedNode): boolean =>
      flow.can(other, Result.Running) && flatten(other).some(({ inputs }) => inputs.has("ms"));
    const counts = (node: CheckedNode): boolean =>
      !isLeaf(node) && [...node.outputs.values()].some((each) => watched.has(each));
    const runsOut = (other: CheckedNode): boolean =>
      other.type === TEST && parent.type.goesOnAfter !== undefined
        ? turnsWithTime([...other.inputs.values()][0], parent.type.goesOnAfter === Result.Success)
        : [...signs.below(other)].some(isClock);
    return others.some(runsOut) || (isRace && others.some(isTimed)) || flatten(child).some(counts);
  }

  function drivesOf(node: CheckedNode): OpenDrive[] {
    if (!flow.can(node, Result.Running) || isOneOf(node, TIME_LIMITS)) return [];
    const own = { driver: node, watched: signs.below(node) };
    if (moves(node)) return isLeaf(node) || !node.inputs.has("ms") ? [own] : [];
    const found: OpenDrive[] = [];
    for (const [index, child] of flow.reachable(node).entries()) {
      if (found.length >= MOST_DRIVES) break;
      if (drives.get(child)!.length === 0) continue;
      const others = flow.meanwhile(node, index);
      const beside = new Set(others.flatMap((other) => [...signs.below(other)]));
      if (isCutShort(node, child, others, beside)) continue;
      for (const { driver, watched } of drives.get(child)!) {
        found.push({ driver, watched: new Set([...watched, ...beside]) });
      }
    }
    const driver = loops(node) ? flatten(node).find(moves) : undefined;
    return driver ? [...found, { ...own, driver }] : found;
  }

  for (const node of flatten(root).toReversed()) drives.set(node, drivesOf(node));
  return drives;
}
