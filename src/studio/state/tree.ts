import { batch, computed, effect, signal } from "@preact/signals";
import { compileFile, type CompiledTree } from "../../compiler/compile.js";
import type { Project } from "../../robot/project.js";
import { carryBreakpoints } from "./breakpoints.js";
import { files, pathOf, texts } from "./files.js";
import { attempt } from "./outcome.js";
import { config, project } from "./robot.js";
import { stubs, work } from "./work.js";

/** Long enough that steady typing starts few runs. */
const SETTLE_MS = 100;

/** The file that is simulated, proved and sent to the robot. */
export const treeFile = computed(() => {
  const named = config.value.value?.tree;
  return pathOf(typeof named === "string" ? named : "trees/main.btc");
});

/** The last tree without errors, and the robot that it was compiled for. */
export const built = signal<
  { readonly compiled: CompiledTree; readonly project: Project } | undefined
>(undefined);

export const compiled = computed(() => built.value?.compiled);

/** Why `compiled` is not of the present text. For mistakes in it, this is a `TreeError`. */
export const treeError = signal<Error | undefined>(undefined);

let builtWith: { project?: Project; stubs?: boolean; work?: unknown } = {};

/** Brings `compiled` and `treeError` up to date now. They follow by themselves a moment after an edit. */
export function compileNow(): void {
  const now = { project: project.peek(), stubs: stubs.peek(), work: work.peek() };
  const before = now.work === builtWith.work ? compiled.peek() : undefined;
  const isSame =
    now.project === builtWith.project &&
    now.stubs === builtWith.stubs &&
    before &&
    [...before.sources].every(([file, text]) => texts.peek().get(pathOf(file)) === text);
  const outcome =
    now.project && !isSame
      ? attempt(() => compileFile(files, treeFile.peek(), now.project!.shape, { stubs: now.stubs }))
      : undefined;
  batch(() => {
    treeError.value = outcome?.error;
    if (outcome?.value) {
      builtWith = now;
      carryBreakpoints(before?.map.nodes ?? [], outcome.value.map.nodes);
      built.value = { compiled: outcome.value, project: now.project! };
    } else if (!before) built.value = undefined;
  });
}

effect(() => {
  void [texts.value, project.value, stubs.value];
  const timer = setTimeout(compileNow, work.value === builtWith.work ? SETTLE_MS : 0);
  return () => clearTimeout(timer);
});
