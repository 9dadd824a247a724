import { formatDiagnostic } from "../../base/diagnostics.js";
import { TreeError } from "../../base/errors.js";
import type { CompiledTree } from "../../compiler/compile.js";
import type { Project } from "../../robot/project.js";
import { couldBeMadeToFit, excessOver, limitsOf } from "../../robot/too-large.js";
import { console } from "../console.js";

/** A file of tests opens the same tree many times. */
const printed = new Set<string>();

/** Refuses a tree that its board could never hold. One that needs another config runs, with a warning. */
export function vetSize(project: Project, compiled: CompiledTree): void {
  const limits = limitsOf(project);
  const problem = limits && excessOver(limits, project.shape, compiled);
  if (!problem) return;
  if (problem.severity === "error" && !couldBeMadeToFit(limits, project.shape, compiled)) {
    throw new TreeError([problem], compiled.sources);
  }
  const text = formatDiagnostic({ ...problem, severity: "warning" }, compiled.sources);
  if (!printed.has(text)) console.error(`${text}\n`);
  printed.add(text);
}
