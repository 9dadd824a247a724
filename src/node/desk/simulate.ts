import { onlyKeys } from "../../base/only-keys.js";
import { shortPath } from "../../base/paths.js";
import { projectIn, simulatedExtension, type Body } from "../../desk/project-code.js";
import type { SimulationReport } from "../../desk/simulation/report.js";
import type { Host } from "../../desk/simulation/simulation.js";
import { runTrial, trialOf, type Trial, type TrialOptions } from "../../desk/simulation/trial.js";
import type { Project } from "../../robot/project.js";
import { disk } from "../disk.js";
import { loadProject } from "../project.js";
import { moduleLoader } from "../user-modules.js";
import { loadRoom } from "./rooms.js";
import { sweepOf, type Sweep } from "./sweep.js";
import { finishesWithin } from "./time-limit.js";
import { vetSize } from "./vet-size.js";

const DEFAULT_ROOM = "empty";

export interface SimulateOptions extends TrialOptions {
  /** The config file, if not the nearest to the tree. */
  readonly config?: string;
  /** A built-in room's name, or a YAML file. */
  readonly room?: string;
  /** Values for the tree's `param`s. Every seed is run with each combination of those in lists. */
  readonly params?: Sweep;
}

/** Drives a tree round a room, on simulated time. */
export async function simulate(
  file: string,
  options: SimulateOptions = {},
): Promise<SimulationReport> {
  onlyKeys(options, ["config", "tree", "room", "seconds", "seed", "runs", "params"]);
  return runTrial({ ...(await planTrial(file, options)), keepsPath: true });
}

export async function planTrial(
  given: string | undefined,
  options: SimulateOptions & { readonly stubs?: boolean },
): Promise<Trial> {
  const project = await loadProject({ from: given, config: options.config });
  const file = given ?? shortPath(project.config.tree);
  const room = loadRoom(options.room ?? DEFAULT_ROOM);
  const trial = trialOf(project, file, room, options, hostFor(project));
  vetSize(project, trial.compiled);
  return { ...trial, sweep: sweepOf(options.params, trial) };
}

function hostFor({ root, configFile }: Project): Host | undefined {
  if (!configFile) return undefined;
  const bodies = new Map<string, Body>();
  return {
    finishesWithin,
    powerUp() {
      const load = moduleLoader(root, bodies);
      const project = projectIn(disk, configFile, load);
      return { project, makeExtension: simulatedExtension(project, load) };
    },
  };
}
