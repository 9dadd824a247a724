import { UserError } from "../../base/errors.js";
import { compileFile } from "../../compiler/compile.js";
import type { Project } from "../../robot/project.js";
import type { Room } from "../../world/room.js";
import { realExtension } from "../extension.js";
import { sceneOf } from "../frames.js";
import type { Note, Run, Scene } from "../scene.js";
import { againIfHung } from "./hang.js";
import {
  assignmentsOf,
  describeGoal,
  reportOf,
  type Params,
  type SimulationReport,
} from "./report.js";
import { Simulation, type Host, type Setting } from "./simulation.js";

const DEFAULT_SECONDS = 60;
const DEFAULT_SEED = 1;
/** An hour of 20 ms ticks. Many more would not fit in one string. */
const MOST_FRAMES = 180_000;

export interface TrialOptions {
  /** Which of the file's trees, if not its main one. */
  readonly tree?: string;
  readonly seconds?: number;
  readonly seed?: number;
  /** Make this many runs, each from a random start, with seeds that count up from `seed`. */
  readonly runs?: number;
}

/** A setting, and the seed of each run that is wanted in it. */
export interface Trial extends Setting {
  readonly seeds: readonly number[];
  /** Every seed is run with each of these. */
  readonly sweep?: readonly Params[];
  readonly title: string;
}

/** For a project that is only in memory. */
function plainHost(project: Project): Host {
  return {
    powerUp: () => ({ project, makeExtension: () => realExtension(project, "simulator") }),
    finishesWithin(_, work) {
      work();
      return true;
    },
  };
}

export function trialOf(
  project: Project,
  title: string,
  room: Room,
  options: TrialOptions & { readonly stubs?: boolean },
  host = plainHost(project),
): Trial {
  const allowed = Math.max(DEFAULT_SECONDS, (room.goals.withinMs ?? 0) / 1000);
  const { seconds = allowed, seed = DEFAULT_SEED, runs, stubs, tree } = options;
  if (!(seconds > 0 && seconds < Infinity)) throw new UserError("`seconds` must be above 0.");
  if (!Number.isInteger(seed)) throw new UserError("`seed` must be a whole number.");
  if (runs !== undefined && !(Number.isInteger(runs) && runs > 0)) {
    throw new UserError("`runs` must be a whole number above 0.");
  }
  return {
    project,
    title,
    compiled: compileFile(project.files, title, project.shape, { stubs, tree }),
    room,
    ms: seconds * 1000,
    startsAtRandom: runs !== undefined,
    ...host,
    seeds: Array.from({ length: runs ?? 1 }, (_, index) => seed + index),
  };
}

export function runTrial(trial: Trial): SimulationReport {
  const runs = (trial.sweep ?? [undefined]).flatMap((params) =>
    trial.seeds.map((seed) => againIfHung(() => new Simulation(trial, seed, params).finish())),
  );
  return reportOf(trial.room.name, runs);
}

export function simulatedScene(
  { compiled, title, room }: Trial,
  { seed, params, world }: Simulation,
): Scene {
  const facts = [`simulated in ${room.name}`, `seed ${seed}`, ...assignmentsOf(params)];
  return { ...sceneOf(compiled, title, facts.join(", ")), world };
}

/** Makes one of a trial's runs again, and keeps every tick. */
export function filmRun(trial: Trial, seed: number, params?: Params): Run {
  const longestMs = MOST_FRAMES * trial.project.shape.tickMs;
  if (trial.ms > longestMs) {
    throw new UserError(`A page holds at most ${longestMs / 1000} s of a run. Lower --seconds.`);
  }
  return againIfHung(() => {
    const simulation = new Simulation(trial, seed, params);
    const frames = [simulation.frame()];
    simulation.runUntil(Infinity, () => frames.push(simulation.frame()));
    const notes = simulation.report().goals?.map((verdict): Note => {
      const text = `The robot ${describeGoal(verdict)}.`;
      return { tone: verdict.met ? "good" : "bad", text, ms: verdict.ms };
    });
    return { ...simulatedScene(trial, simulation), notes, frames };
  });
}
