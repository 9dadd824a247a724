import { Result } from "../../../runtime/abi.js";
import { flatten, setting } from "../../checked.js";
import { TEST } from "../../nodes/language.js";
import type { CheckedNode } from "../../nodes/node-type.js";
import { literalOf, variablesIn, type Value, type Variable } from "../../value.js";
import { isOneOf, type Flow } from "./flow.js";
import { isLeaf, type Sign, type Signs } from "./signs.js";

/** A move to which no clock or count soon puts an end, with all that is looked at while it lasts. */
export interface OpenDrive {
  readonly driver: CheckedNode;
  readonly watched: ReadonlySet<Sign>;
  /** What the tree goes on writing while it lasts. */
  readonly written: readonly Variable[];
}

/** A small robot can cross a table in this time, so a longer limit is as bad as none. */
const LONGEST_BLIND_MS = 3000;
const DRIVES = ["Drive", "DriveAt"];
/** These end by themselves. */
const PATHS = ["Straight", "Turn", "Arc"];
/** So far at most, a move is as good as brief. */
const FARTHEST_BLIND_MM = 700;
const TIME_LIMITS = ["Timeout", "Deadline"];
const LOOPS = [
  "Forever",
  "WaitUntil",
  "SuccessIsRunning",
  "FailureIsRunning",
  "KeepRunningUntilFailure",
];
const COUNTED_LOOPS = ["Repeat", "Retry", "RepeatUntilFailure", "RetryUntilSuccessful"];
const COUNTS = ["n", "num_cycles", "num_attempts"];
/** One is enough for a warning, and following thousands would make a check slow. */
export const MOST_DRIVES = 16;

export function moves(node: CheckedNode): boolean {
  if (isLeaf(node)) return node.type.drives === true;
  if (isOneOf(node, PATHS)) return true;
  return isOneOf(node, DRIVES) && ["left", "right"].some((side) => setting(node, side) !== 0);
}

/** What an int comes to as the tree is written, with `unknown` for what depends on the run. */
function amountOf(value: Value | undefined, unknown = NaN): number {
  if (value?.kind === "operation") {
    const [a, b] = value.operands.map((each) => amountOf(each, unknown));
    return { "+": a + b, "-": a - b, "*": a * b }[value.operator as string] ?? NaN;
  }
  const isParam = value?.kind === "variable" && value.variable.role === "param";
  return Number((isParam ? value.variable.initial : literalOf(value))?.written ?? unknown);
}

/** Whether it turns on the spot, as a `Drive` at `way * 40` and `-way * 40` does. */
export function spins(node: CheckedNode): boolean {
  const [left, right] = ["left", "right"].map((side) => amountOf(node.inputs.get(side), 1));
  return isOneOf(node, ["Turn"]) || (isOneOf(node, DRIVES) && left !== 0 && left === -right);
}

function isLong(ms: Value | undefined): boolean {
  return amountOf(ms) > LONGEST_BLIND_MS;
}

function isBrief(node: CheckedNode): boolean {
  const { inputs } = node;
  if (!isOneOf(node, PATHS)) return inputs.has("ms") && !isLong(inputs.get("ms"));
  const [mm, radius, degrees] = ["mm", "radiusMm", "degrees"].map((port) =>
    amountOf(inputs.get(port), 0),
  );
  return !(Math.abs(mm || (radius * degrees * Math.PI) / 180) > FARTHEST_BLIND_MM);
}

function loops(node: CheckedNode): boolean {
  if (!isOneOf(node, COUNTED_LOOPS)) return isOneOf(node, LOOPS);
  const rounds = amountOf(COUNTS.map((port) => node.inputs.get(port)).find(Boolean));
  const times = flatten(node)
    .filter(moves)
    .map(({ inputs }) => amountOf(inputs.get("ms")) || 0);
  const isEndless = rounds === -1 && !node.inputs.has("n");
  return isEndless || rounds * times.reduce((sum, ms) => sum + ms, 0) > LONGEST_BLIND_MS;
}

function writtenBy(nodes: readonly CheckedNode[]): Variable[] {
  return nodes.filter((node) => !isLeaf(node)).flatMap(({ outputs }) => [...outputs.values()]);
}

function isClock(sign: Sign): boolean {
  return typeof sign !== "string" && sign.name === "now";
}

/** Whether time alone can soon change this answer from a test. It cannot change a true `now > 5s`. */
function turnsWithTime(test: Value, held: boolean): boolean {
  if (test.kind !== "operation") return false;
  const { operator, operands } = test;
  if (["not", "and", "or"].includes(operator)) {
    return operands.some((each) => turnsWithTime(each, held !== (operator === "not")));
  }
  const [larger, smaller] = operator.startsWith(">") === held ? operands : operands.toReversed();
  const hasPassed = /^[<>]/.test(operator) && onlyGrows(larger);
  return variablesIn(hasPassed ? smaller : test).some(isClock) && !operands.some(isLong);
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

  /** Whether a child's neighbours soon end it by the clock. */
  function isCutShort(parent: CheckedNode, others: readonly CheckedNode[]): boolean {
    const isRace = parent.type.goesOnAfter === undefined && flow.can(parent, Result.Success);
    const isTimed = (other: CheckedNode): boolean =>
      flow.can(other, Result.Running) && flatten(other).some(isBrief);
    const runsOut = (other: CheckedNode): boolean =>
      other.type === TEST && parent.type.goesOnAfter !== undefined
        ? turnsWithTime([...other.inputs.values()][0], parent.type.goesOnAfter === Result.Success)
        : [...signs.below(other)].some(isClock);
    return others.some(runsOut) || (isRace && others.some(isTimed));
  }

  function drivesOf(node: CheckedNode): OpenDrive[] {
    if (!flow.can(node, Result.Running) || (isOneOf(node, TIME_LIMITS) && isBrief(node))) return [];
    const watched = signs.below(node);
    const own = { driver: node, watched, written: [] };
    if (moves(node)) return isLeaf(node) || !isBrief(node) ? [own] : [];
    const found: OpenDrive[] = [];
    for (const [index, child] of flow.reachable(node).entries()) {
      if (found.length >= MOST_DRIVES) break;
      if (drives.get(child)!.length === 0) continue;
      const others = node.children.filter((_, at) => flow.ticksMeanwhile(node, at, index));
      if (isCutShort(node, others)) continue;
      const beside = new Set(others.flatMap((other) => [...signs.below(other)]));
      const writtenBeside = writtenBy([node, ...others.flatMap(flatten)]);
      for (const { driver, watched, written } of drives.get(child)!) {
        const isCountedOut = written.some((each) => beside.has(each));
        if (isCountedOut) continue;
        found.push({
          driver,
          watched: new Set([...watched, ...beside]),
          written: [...written, ...writtenBeside],
        });
      }
    }
    const driver = loops(node) ? flatten(node).find(moves) : undefined;
    return driver ? [...found, { driver, watched, written: writtenBy(flatten(node)) }] : found;
  }

  for (const node of flatten(root).toReversed()) drives.set(node, drivesOf(node));
  return drives;
}
