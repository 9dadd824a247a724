import type { Collision } from "../../world/chassis.js";
import type { BrokenRule } from "../broken-rules.js";

const REPORT_VERSION = 1;

/** Whole millimetres from the room's bottom left corner, and degrees anticlockwise from its x axis. */
export interface Position {
  readonly x: number;
  readonly y: number;
  readonly degrees: number;
}

/** Values for some of a tree's `param`s, by name. */
export type Params = Readonly<Record<string, number | boolean | string>>;

export interface GoalReport {
  /** Such as "stay in the ring". */
  readonly goal: string;
  readonly met: boolean;
  /** When that was settled. */
  readonly ms: number;
  /** For a goal that was missed. */
  readonly why?: string;
}

export interface RunReport {
  readonly seed: number;
  readonly params?: Params;
  /** It had no collision and no fault, broke no rule, and missed no goal. */
  readonly passed: boolean;
  /** Shorter than was asked if the tree finished or had a fault. */
  readonly ms: number;
  readonly start: Position;
  readonly end: Position;
  readonly collisions: number;
  readonly distanceMm: number;
  readonly hits: readonly Collision[];
  readonly fault?: string;
  /** For a tree with rules. */
  readonly brokenRules?: readonly BrokenRule[];
  /** In a room with goals. */
  readonly goals?: readonly GoalReport[];
  /** In a room with a loop of tape: how long each whole lap took. */
  readonly lapsMs?: readonly number[];
  /** In a room with tape: from the robot's centre to the middle of the nearest. */
  readonly offLineMm?: { readonly mean: number; readonly most: number };
  /** From `simulate()` only: the start, ten places a second, and the end. */
  readonly path?: readonly (Position & { readonly ms: number })[];
}

/** What `espalier sim --json` prints. The counts are totals over the runs. */
export interface SimulationReport {
  readonly version: number;
  readonly room: string;
  /** Every run did. */
  readonly passed: boolean;
  readonly collisions: number;
  readonly distanceMm: number;
  readonly faults: number;
  readonly missedGoals: number;
  readonly brokenRules: number;
  readonly runs: readonly RunReport[];
}

export function reportOf(room: string, runs: readonly RunReport[]): SimulationReport {
  return {
    version: REPORT_VERSION,
    room,
    passed: runs.every(({ passed }) => passed),
    collisions: runs.reduce((sum, run) => sum + run.collisions, 0),
    distanceMm: runs.reduce((sum, run) => sum + run.distanceMm, 0),
    faults: runs.filter(({ fault }) => fault).length,
    missedGoals: runs.flatMap(missesOf).length,
    brokenRules: runs.flatMap(({ brokenRules = [] }) => brokenRules).length,
    runs,
  };
}

export function missesOf({ goals = [] }: Pick<RunReport, "goals">): GoalReport[] {
  return goals.filter(({ met }) => !met);
}

export function describeGoal({ goal, met, why }: GoalReport): string {
  return met ? `met the goal to ${goal}` : `missed the goal to ${goal}: ${why}`;
}

/** Each as `--param` takes it. */
export function assignmentsOf(params: Params = {}): string[] {
  return Object.entries(params).map(([name, value]) => `${name}=${value}`);
}

export function describeHit(hit: Collision): string {
  return `hit the ${hit.with} at [${hit.x}, ${hit.y}]`;
}
