import { looksLikeEnum } from "../loose-text.js";
import type { Spelling } from "./spelling.js";

export const IN_XML: Spelling = {
  addEntry: () => "Name the tree to run in `main_tree_to_execute`, or include this file.",
  declareNode: (node) =>
    `Put \`<Action ID="${node}">\` and its ports in \`TreeNodesModel\` to say so.`,
  writeAsTree: "Write it as a `.btc` tree that takes children, and `<include>` that file.",
  addChildren: "Put its children before its closing tag.",
  removeChildren: "End its tag with `/>`.",

  addPort: (_, port) => `Add \`${port}="..."\`.`,
  writeToVariable: (port, _, key) => `Write \`${port}="{${key}}"\`, with the braces.`,

  declareVariable: (key) =>
    `Set it in a \`Script\` with \`${key} := 0\`, name a sensor so in the config, or write \`@${key}\` if the program sets it.`,
  setFirst: "Set it first, in a `Script` or through a leaf's port.",
  numberEnum: (name) =>
    looksLikeEnum(name)
      ? `If it stands for a number, write \`const ${name} = ...\` in a \`.btc\` file, and \`<include>\` that.`
      : undefined,
  shareVariable: (key) =>
    key.startsWith("_")
      ? `Add \`${key}="{${key}}"\`.`
      : `Add \`${key}="{${key}}"\` to this \`SubTree\`, or in version 4 \`_autoremap="true"\`.`,
  compareOrRename: "To compare, write `==`. To keep a value, use another name.",

  readVariable: (key) => `For the key, write \`{${key}}\` in a port, or \`${key}\` in a script.`,
  writeBool: "Write `true`, `false` or a comparison.",
  writeText: "In a script, put text in single quotes.",
  intToBool: "Compare it with something, as in `x > 0`.",
  boolToInt: "`x ? 1 : 0` gives 1 or 0.",
};
