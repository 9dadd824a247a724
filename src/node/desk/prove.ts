import { join, relative, resolve } from "pathe";
import { UserError } from "../../base/errors.js";
import { onlyKeys } from "../../base/only-keys.js";
import { shortPath } from "../../base/paths.js";
import { compileFile, type CompiledTree } from "../../compiler/compile.js";
import {
  DEFAULT_SECONDS,
  MOST_SECONDS,
  proveRules,
  refuseWithoutRules,
} from "../../desk/proof/prove.js";
import type { Proof } from "../../desk/proof/prove.js";
import { outputPath } from "../../link/records.js";
import { printRecording, type Recording } from "../../desk/recording/format.js";
import { disk } from "../disk.js";
import { writingProblem } from "../file-problem.js";
import { loadProject } from "../project.js";

export interface ProveOptions {
  /** The config file, if not the nearest to the tree. */
  readonly config?: string;
  /** Which of the file's trees, if not its main one. */
  readonly tree?: string;
  /** How long each rule may take before it is unknown. By default 120. */
  readonly seconds?: number;
  /** The folder for the runs that break rules. By default the project's `.espalier/broken`. */
  readonly output?: string;
}

export interface SavedProof extends Proof {
  /** If it is broken: the file of a run that breaks it, for `replay`. */
  readonly recording?: string;
}

/** Decides each rule of a tree, by default the project's own, for every run of any length. */
export function prove(path?: string, options: ProveOptions = {}): Promise<SavedProof[]> {
  return proveAndTell(path, options);
}

export interface Listener {
  onCompiled?(compiled: CompiledTree): void;
  onProof?(proof: SavedProof): void;
}

export async function proveAndTell(
  path: string | undefined,
  options: ProveOptions,
  listener: Listener = {},
): Promise<SavedProof[]> {
  const {
    config,
    tree,
    output,
    seconds = DEFAULT_SECONDS,
  } = onlyKeys(options, ["config", "tree", "seconds", "output"]);
  if (!(seconds > 0 && seconds <= MOST_SECONDS)) {
    throw new UserError(`\`seconds\` must be above 0, and at most ${MOST_SECONDS}.`);
  }
  const project = await loadProject({ from: path, config });
  const file = path ?? shortPath(project.config.tree);
  const compiled = compileFile(project.files, file, project.shape, { tree });
  listener.onCompiled?.(compiled);
  refuseWithoutRules(compiled, file);

  const { init, killThreads } = await import("z3-solver");
  // Its threads complain of being ended. A real fault is thrown.
  const { Z3, em } = await init({ printErr: () => undefined });
  const proofs: SavedProof[] = [];
  try {
    for await (const { recording, ...proof } of proveRules(
      compiled,
      relative(project.root, resolve(file)),
      Z3,
      { seconds },
    )) {
      const saved = shortPath(join(output ?? outputPath(project, "broken"), `${proof.rule}.jsonl`));
      if (recording) saveRecording(saved, recording);
      proofs.push(recording ? { ...proof, recording: saved } : proof);
      listener.onProof?.(proofs.at(-1)!);
    }
  } finally {
    await killThreads(em);
  }
  return proofs;
}

function saveRecording(file: string, recording: Recording): void {
  try {
    disk.write(file, printRecording(recording));
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${writingProblem(error)}.`);
  }
}
