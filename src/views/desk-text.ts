import type { DeskState } from "../desk/testing/desk.js";
import { formatSeconds } from "./marks.js";
import { oneLine } from "./terminal.js";
import { statusLegend, treeLines } from "./tree-text.js";

const TALLEST_TREE = 80;

/** The tree with the last tick's statuses, then the motors and the variables. */
export function deskText({
  file,
  ms,
  isStopped,
  nodes,
  statuses,
  motors,
  values,
}: DeskState): string {
  return [
    `${file} at ${formatSeconds(ms)}${isStopped ? ", stopped" : ""}  (${statusLegend()})`,
    ...treeLines(nodes, { statuses, height: TALLEST_TREE }),
    oneLine([`motors ${motors.left} ${motors.right}`, ...values].join(", ")),
  ].join("\n");
}
