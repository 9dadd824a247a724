import type { Document } from "../language/model.js";
import { hasErrors, type Diagnostic } from "../base/diagnostics.js";
import type { Files } from "../base/files.js";
import type { Span } from "../base/span.js";
import { didYouMean } from "../base/words.js";
import { readDocument } from "../language/read.js";
import { Definitions } from "./check/definitions.js";
import { Findings, GaveUp, inFileOrder } from "./check/findings.js";
import { lint } from "./check/lints.js";
import { Resolver } from "./check/resolve.js";
import type { CheckedTree } from "./checked.js";
import { worstCase } from "../ir/worst-case.js";
import { lowerTree, type LoweredTree } from "./lower/frame.js";
import type { RobotShape } from "./shape.js";

export interface CheckOptions {
  /** Accept nodes that nobody has defined, as in a tree written for another robot. */
  readonly stubs?: boolean;
}

export interface Checked {
  readonly diagnostics: Diagnostic[];
  /** The entry tree, if there is one and there are no errors. */
  readonly entry?: {
    readonly tree: CheckedTree;
    /** The given shape, with the tree's stubs after its leaves. */
    readonly shape: RobotShape;
    readonly lowered: LoweredTree;
  };
}

/** A tick of this many operations already takes tens of milliseconds as machine code. */
const MOST_OPERATIONS_A_TICK = 1_000_000;

/** Worth a warning in a file that others import, but an error in a tree that is to run. */
export const NO_ENTRY = "no-entry";

/** Finds every error and warning in a document, in trees that nothing uses too. */
export function checkDocument(
  document: Document,
  shape: RobotShape,
  { stubs = false }: CheckOptions = {},
): Checked {
  const findings = new Findings(document);
  const definitions = new Definitions(document, shape.leaves, findings);
  const newResolver = (): Resolver => new Resolver(document, shape, definitions, findings, stubs);
  let entry: Checked["entry"];
  try {
    const main = definitions.trees.get(document.entry);
    const used = newResolver();
    const tree = main && used.add(main);
    used.finish();
    if (!tree) reportNoEntry(document, findings);
    else if (!hasErrors(findings.all)) entry = lowerAndLint(tree, shape, findings);

    const unused = newResolver();
    unused.assumeGlobalsWritten();
    for (const each of definitions.trees.values()) {
      if (!used.hasUsed(each) && !unused.hasUsed(each)) unused.add(each);
    }
    unused.finish();
  } catch (error) {
    if (!(error instanceof GaveUp)) throw error;
  }
  const diagnostics = inFileOrder(findings.all);
  return { diagnostics, entry: hasErrors(diagnostics) ? undefined : entry };
}

/** Reads and checks a file. After a syntax error only errors are trustworthy, so warnings wait. */
export function checkFile(
  files: Files,
  file: string,
  shape: RobotShape,
  options: CheckOptions & { readonly text?: string } = {},
): Checked & { document: Document } {
  const { document, diagnostics, complete } = readDocument(files, file, options.text, {
    names: namesIn(shape),
    stubs: options.stubs,
  });
  if (!complete) return { document, diagnostics };
  const checked = checkDocument(document, shape, options);
  if (!hasErrors(diagnostics)) {
    return {
      ...checked,
      document,
      diagnostics: inFileOrder([...diagnostics, ...checked.diagnostics]),
    };
  }
  const errors = checked.diagnostics.filter(({ severity }) => severity === "error");
  return { document, diagnostics: inFileOrder([...diagnostics, ...errors]) };
}

/** The names that a robot brings to a tree. A leaf's output makes a variable if it is left unmapped. */
export function namesIn({ sensors, outputs, leaves }: RobotShape): string[] {
  return [
    ...[...sensors, ...outputs].map(({ name }) => name),
    ...[...leaves].flatMap(([name, leaf]) => [name, ...Object.keys(leaf.outputs ?? {})]),
  ];
}

function lowerAndLint(tree: CheckedTree, given: RobotShape, findings: Findings): Checked["entry"] {
  const shape = { ...given, leaves: new Map([...given.leaves, ...tree.stubs]) };
  const lowered = lowerTree(tree, shape);
  if (worstCase(lowered.program.main, () => 1) > MOST_OPERATIONS_A_TICK) {
    const message = `one tick could take over ${MOST_OPERATIONS_A_TICK} operations`;
    findings.giveUp(tree.root.span, message, "Nest fewer nodes that repeat within a tick.");
  }
  lint(tree.root, lowered.outcomes, findings);
  return { tree, shape, lowered };
}

function reportNoEntry({ file, entry, trees }: Document, findings: Findings): void {
  const misspelt = trees.find(({ name }) => didYouMean(name, [entry]));
  const span: Span = misspelt?.span ?? { file, line: 1, column: 1, length: 0 };
  const message = `there is no tree called \`${entry}\` to run`;
  if (misspelt) findings.error(NO_ENTRY, span, message, `Did you mean \`${entry}\`?`);
  else findings.warn(NO_ENTRY, span, message, findings.spellingAt(span).addEntry(entry));
}
