import type { Spelling } from "./spelling.js";

export const IN_BUILDER: Spelling = {
  addEntry: () => "Give the root to `main`, and compile what that returns.",
  declareNode: () => "Give `builder` and `compile` a leaf of that name to say so.",
  writeAsTree: "Write it as a function that takes children.",
  addChildren: "Give it its children as arguments, after any ports.",
  removeChildren: "Give it no children.",

  addPort: (node, port) => `Add it: \`${node}({ ${port}: ... })\`.`,
  turnArrow: () => "Give `builder` and `compile` the same leaves.",
  writeToVariable: (port, _, name) => `Write \`${port}: variable("${name}")\`.`,

  declareVariable: (name) =>
    `Declare it with \`global("${name}")\`, or name a sensor so in the config.`,
  setFirst: "Give it a value first, or make it a `param`.",
  compareOrRename: "To compare, use `eq`. To keep a value, use another name.",

  readVariable: (name) => `For the variable, write \`variable("${name}")\`.`,
  writeBool: "Write `true`, `false` or a comparison.",
  writeText: "Put text in double quotes.",
  intToBool: "Compare it with something, as in `x.gt(0)`.",
  boolToInt: "`x.choose(1, 0)` gives 1 or 0.",
};
