import { slipFor } from "../../base/advice.js";
import { startOf } from "../../base/span.js";
import { didYouMean } from "../../base/words.js";
import type { Document, TreeDefinition } from "../../language/model.js";
import { dialectOf } from "../../language/source.js";
import { GaveUp, listNames, type Findings } from "./findings.js";

/** Worth a warning in a file that others import, but an error in a tree that is to run. */
export const NO_ENTRY = "no-entry";

const MOST_TREES_LISTED = 20;

function listTrees(trees: readonly TreeDefinition[]): string {
  const names = listNames(trees.slice(0, MOST_TREES_LISTED).map(({ name }) => name));
  const rest = trees.length - MOST_TREES_LISTED;
  return rest > 0 ? `${names} and ${rest} more` : names;
}

export function reportNoEntry(
  { file, entry, trees }: Document,
  tops: readonly TreeDefinition[],
  findings: Findings,
): void {
  const isXml = dialectOf(file) === "xml";
  const missing = `there is no tree called \`${entry}\` to run`;
  const misspelt = !isXml && trees.find(({ name }) => didYouMean(name, [entry]));
  if (misspelt) {
    return findings.error(NO_ENTRY, misspelt.span, missing, slipFor(misspelt.name, entry));
  }

  const span = startOf(file);
  const addEntry = findings.spellingAt(span).addEntry(entry);
  const choices = tops.filter(({ children }) => children.length === 0);
  if (choices.length === 0) return findings.warn(NO_ENTRY, span, missing, addEntry);
  const listed = `${choices.length > 1 ? "the top trees are" : "the top tree is"} ${listTrees(choices)}`;
  findings.warn(
    NO_ENTRY,
    span,
    `${isXml ? "nothing says which tree to run" : missing}; ${listed}`,
    `${addEntry} Or choose a tree with \`--tree\`, or with the option \`tree\` in code.`,
  );
}

/** Checks a tree that was chosen by name, and so may have been written to have a caller. */
export function checkChoice(
  { file, entry, trees }: Document,
  chosen: TreeDefinition | undefined,
  findings: Findings,
): void {
  if (!chosen) {
    const guess = didYouMean(
      entry,
      trees.map(({ name }) => name),
    );
    const hint = guess ?? (trees.length > 0 ? `Choose from ${listTrees(trees)}.` : undefined);
    findings.error(NO_ENTRY, startOf(file), `there is no tree called \`${entry}\``, hint);
    // The other trees were not asked for, so their faults are beside the point.
    throw new GaveUp();
  }
  const hint = "Choose a tree that calls it.";
  if (chosen.children.length > 0) {
    findings.error(
      NO_ENTRY,
      chosen.span,
      `\`${entry}\` takes children, so it cannot run alone`,
      hint,
    );
  }
  for (const { name, direction, default: fallback, span } of chosen.ports) {
    if (direction === "out" || fallback) continue;
    const message = `\`${entry}\` runs with no caller, so nothing gives \`${name}\` a value`;
    findings.warn("never-written", span, message, hint);
  }
}
