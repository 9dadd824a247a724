import type { Diagnostic } from "../../base/diagnostics.js";
import { dialectOf } from "../source.js";

/** The checker gives its fixes in `.btc`. These are the same fixes in XML. */
const IN_XML: readonly (readonly [RegExp, string])[] = [
  [/^Add it: `\S+ \((\w+) <- \.\.\.\)`\.$/, 'Add `$1="..."`.'],
  [/^Write `(\w+) <?-> (\w+)`, with no quotes\.$/, 'Write `$1="{$2}"`, with the braces.'],
  [
    /^For the variable, leave out the quotes: `(\w+)`\.$/,
    "For the key, write `{$1}` in a port, or `$1` in a script.",
  ],
  [
    /^Declare it with `var (\w+)`.*/,
    "Set it in a `Script` with `$1 := 0`, name a sensor so in the config, or write `@$1` if the program sets it.",
  ],
  [/^Give it a value first.*/, "Set it first, in a `Script` or through a leaf's port."],
  [
    /^Declare it with `node (\w+) .*/,
    'Put `<Action ID="$1">` and its ports in `TreeNodesModel` to say so.',
  ],
  [/^Remove the braces\.$/, "End its tag with `/>`."],
  [/^Put its children in braces after it\.$/, "Put its children before its closing tag."],
  [
    /^Write it as a tree that takes children\.$/,
    "Write it as a `.btc` tree that takes children, and `<include>` that file.",
  ],
  [
    /^Add `tree \S+ = \.\.\.`.*/,
    "Name the tree to run in `main_tree_to_execute`, or include this file.",
  ],
  [/^`int\(x\)` gives 1 or 0\.$/, "`x ? 1 : 0` gives 1 or 0."],
];

export function inOwnDialect(diagnostic: Diagnostic): Diagnostic {
  const { span, hint } = diagnostic;
  const rule = dialectOf(span.file) === "xml" && hint && IN_XML.find(([btc]) => btc.test(hint));
  return rule ? { ...diagnostic, hint: hint.replace(...rule) } : diagnostic;
}
