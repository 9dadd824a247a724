import type { Spelling } from "./spelling.js";

export const IN_BTC: Spelling = {
  keywords: new Map([
    ["and", "&&"],
    ["or", "||"],
    ["not", "!"],
    ["True", "true"],
    ["False", "false"],
    ["elif", "else if"],
  ]),
  usages: new Map([
    ["until", "Write `node until condition` on one line, or in round brackets."],
    ["while", "Write `while (condition) { ... }`."],
    ["stored", "A `stored var` belongs outside the trees. Move it up."],
    ["const", "A `const` belongs outside the trees. Move it up, or write `var`."],
  ]),

  addEntry: (tree) => `Add \`tree ${tree} = ...\`, or import this file.`,
  declareNode: (node) => `Declare it with \`node ${node} { ... }\` to say so.`,
  writeAsTree: "Write it as a tree that takes children.",
  addChildren: "Put its children in braces after it.",
  removeChildren: "Remove the braces.",

  addPort: (node, port) => `Add it: \`${node} (${port} <- ...)\`.`,
  turnArrow: (port, arrow, name) => `Write \`${port} ${arrow} ${name}\`.`,
  writeToVariable: (port, arrow, name) => `Write \`${port} ${arrow} ${name}\`, with no quotes.`,

  declareVariable: (name) => `Declare it with \`var ${name}\`, or name a sensor so in the config.`,
  setFirst: "Give it a value first, or make it a `param`.",
  compareOrRename: "To compare, write `==`. To keep a value, use another name.",

  readVariable: (name) => `For the variable, leave out the quotes: \`${name}\`.`,
  writeBool: "Write `true`, `false` or a comparison.",
  writeText: "Put text in double quotes.",
  seconds: (count) => `${count}s`,
  intToBool: "Compare it with something, as in `x > 0`.",
  boolToInt: "`int(x)` gives 1 or 0.",
};
