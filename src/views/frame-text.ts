import type { Frame, Scene } from "../desk/scene.js";
import { oneLine } from "./terminal.js";
import { treeLines } from "./tree-text.js";

const MOST_TREE_LINES = 40;

/** The tree and the variables as one tick left them, after a blank line. */
export function frameLines(
  { nodes, variables }: Scene,
  { statuses, values }: Frame,
  colour: boolean,
): string[] {
  const named = variables.map(({ name }, place) => `${name} ${values[place]}`);
  const tree = treeLines(nodes, { statuses, colour, height: MOST_TREE_LINES });
  return ["", ...tree, "", oneLine(named.join(", "))];
}
