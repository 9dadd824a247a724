import type { Spelling } from "./spelling.js";

/** YAML has no declarations and no expressions. */
export const IN_YAML: Spelling = {
  addEntry: (tree) => `Add \`${tree}:\` under \`behavior_tree\`, or import this file.`,
  declareNode: () => "Export a leaf of that name from the project's leaves to say so.",
  writeAsTree: "Convert the file to `.btc`, and write it there as a tree that takes children.",
  addChildren: "List its children under `children`.",
  removeChildren: "Remove its `children`.",

  addPort: (_, port) => `Add \`${port}: ...\` to its \`ports\`.`,
  writeToVariable: (port, _, name) => `Name a variable, as in \`${port}: ${name}\`.`,

  declareVariable: () => "Set it through a node's output port, or name a sensor so in the config.",
  setFirst: "Set it first, through a node's output port.",
  compareOrRename: "To keep a value, use another name.",

  writeBool: "Write `true` or `false`.",
  writeText: "Put text in double quotes.",
};
