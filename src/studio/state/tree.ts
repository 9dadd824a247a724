import { batch, computed, effect, signal } from "@preact/signals";
import { compileFile, type CompiledTree } from "../../compiler/compile.js";
import type { Host } from "../../desk/simulation/simulation.js";
import type { Project } from "../../robot/project.js";
import { carryBreakpoints } from "./breakpoints.js";
import { files, readable } from "./files.js";
import { attempt } from "./outcome.js";
import { config, powerUp, project } from "./robot.js";
import { stubs, work } from "./work.js";
import { pathOf } from "./workspace.js";

/** The editor shows a keystroke and its mistakes first. */
const SETTLE_MS = 60;

/** The file that is simulated, proved and sent to the robot. */
export const treeFile = computed(() => {
  const named = config.value.value?.tree;
  return pathOf(typeof named === "string" ? named : "trees/main.btc");
});

export interface Built extends Pick<Host, "powerUp"> {
  readonly compiled: CompiledTree;
  readonly project: Project;
  readonly work: unknown;
  readonly stubs: boolean;
}

/** The last tree without errors, and what it was compiled for. */
export const built = signal<Built | undefined>(undefined);

export const compiled = computed(() => built.value?.compiled);

/** Why `compiled` is not of the present text. For mistakes in it, this is a `TreeError`. */
export const treeError = signal<Error | undefined>(undefined);

/** Brings `compiled` and `treeError` up to date now. They follow by themselves a moment after an edit. */
export function compileNow(): void {
  const robot = project.peek();
  const before = built.peek()?.work === work.peek() ? built.peek() : undefined;
  const isUpToDate =
    before &&
    before.project === robot &&
    before.stubs === stubs.peek() &&
    [...before.compiled.sources].every(
      ([file, text]) => readable.peek().get(pathOf(file)) === text,
    );
  const { value, error } =
    robot && !isUpToDate
      ? attempt(() => compileFile(files, treeFile.peek(), robot.shape, { stubs: stubs.peek() }))
      : {};
  batch(() => {
    treeError.value = error;
    if (value) carryBreakpoints(before?.compiled.map.nodes ?? [], value.map.nodes);
    built.value = value
      ? {
          compiled: value,
          project: robot!,
          powerUp: powerUp.peek(),
          work: work.peek(),
          stubs: stubs.peek(),
        }
      : before;
  });
}

effect(() => {
  void [readable.value, project.value, stubs.value];
  const timer = setTimeout(compileNow, work.value === built.peek()?.work ? SETTLE_MS : 0);
  return () => clearTimeout(timer);
});
