import type { Document } from "../language/model.js";
import { inFileOrder } from "../base/causes.js";
import { hasErrors, type Diagnostic } from "../base/diagnostics.js";
import type { Files } from "../base/files.js";
import { topTrees } from "../language/entry.js";
import { readDocument } from "../language/read.js";
import { Definitions } from "./check/definitions.js";
import { checkChoice, NO_ENTRY, reportNoEntry } from "./check/entry.js";
import type { StandIns } from "./check/expand.js";
import { Findings, GaveUp } from "./check/findings.js";
import { withHindsight, type Learnt } from "./check/hindsight.js";
import { lint } from "./check/lints.js";
import { Resolver } from "./check/resolve.js";
import { reportNeverRunning } from "./check/rules.js";
import type { CheckedTree } from "./checked.js";
import { ODOMETRY } from "./drivetrain.js";
import { worstCase } from "../ir/worst-case.js";
import { lowerTree, type LoweredTree } from "./lower/frame.js";
import type { CheckedNode } from "./nodes/node-type.js";
import type { RobotShape } from "./shape.js";

export interface CheckOptions {
  /** Accept nodes that nobody has defined, as in a tree written for another robot. */
  readonly stubs?: boolean;
  /** The tree to run, in place of the file's own choice. */
  readonly tree?: string;
  readonly standIns?: StandIns;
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
  /** If there are no errors, the top trees that the entry does not use. */
  readonly unused?: ReadonlyMap<string, CheckedNode>;
  readonly learnt?: Learnt;
}

/** A tick of this many operations already takes tens of milliseconds as machine code. */
const MOST_OPERATIONS_A_TICK = 1_000_000;

/** The errors that follow from a file that could not be imported. */
const UNKNOWN_NAMES = ["unknown-node", "unknown-variable", NO_ENTRY];

/** Finds every error and warning in a document, in trees that nothing uses too. */
export function checkDocument(
  document: Document,
  shape: RobotShape,
  { stubs = false, tree: chosen, standIns = new Map() }: CheckOptions = {},
): Checked {
  const findings = new Findings(document);
  const definitions = new Definitions(document, shape, findings);
  const newResolver = (): Resolver =>
    new Resolver(document, shape, definitions, findings, { allowStubs: stubs, standIns });
  const trees = [...definitions.trees.values()];
  const tops = topTrees(trees);
  const roots = new Map<string, CheckedNode>();
  let entry: Checked["entry"];
  let learnt: Learnt | undefined;
  try {
    const main = definitions.trees.get(document.entry);
    if (chosen !== undefined) checkChoice(document, main, findings);
    else if (!main) reportNoEntry(document, tops, findings);
    const used = newResolver();
    const tree = main && used.add(main, document.rules, (chosen ?? "main") !== "main");
    if (!main) used.checkAlone(document.rules);
    used.finish();
    if (tree && !hasErrors(findings.all)) entry = lowerAndLint(tree, shape, findings);

    const unused = newResolver();
    unused.assumeGlobalsWritten();
    for (const each of [...tops, ...trees]) {
      if (!used.hasUsed(each) && !unused.hasUsed(each)) roots.set(each.name, unused.add(each).root);
    }
    unused.finish();
    learnt = findings.learnt;
  } catch (error) {
    if (!(error instanceof GaveUp)) throw error;
  }
  const diagnostics = inFileOrder(findings.all);
  return hasErrors(diagnostics)
    ? { diagnostics, learnt }
    : { diagnostics, learnt, entry, unused: roots };
}

/** Reads and checks a file. After a syntax error only errors are trustworthy, so warnings wait. */
export function checkFile(
  files: Files,
  file: string,
  shape: RobotShape,
  options: CheckOptions & { readonly text?: string } = {},
): Checked & { document: Document } {
  const { text, tree, stubs, standIns } = options;
  const names = [...namesIn(shape), ...(standIns?.keys() ?? [])];
  return withHindsight((hindsight): Checked & { document: Document } => {
    const { document, diagnostics, complete } = readDocument(files, file, text, {
      names,
      stubs,
      tree,
      hindsight,
    });
    if (!complete) return { document, diagnostics };
    const checked = checkDocument(document, shape, options);
    if (!hasErrors(diagnostics)) {
      const all = inFileOrder([...diagnostics, ...checked.diagnostics]);
      return { ...checked, document, diagnostics: all };
    }
    const lacksFile = diagnostics.some(({ code }) => code === "import");
    const errors = checked.diagnostics.filter(
      ({ severity, code }) => severity === "error" && !(lacksFile && UNKNOWN_NAMES.includes(code)),
    );
    const { learnt } = checked;
    return { document, learnt, diagnostics: inFileOrder([...diagnostics, ...errors]) };
  });
}

/** The names that a robot brings to a tree. A leaf's output makes a variable if it is left unmapped. */
export function namesIn({ sensors, outputs, leaves, drivetrain }: RobotShape): string[] {
  return [
    ...[...sensors, ...outputs].map(({ name }) => name),
    ...(drivetrain ? ODOMETRY : []),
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
  reportNeverRunning(tree.rules, lowered.outcomes, findings);
  return { tree, shape, lowered };
}
