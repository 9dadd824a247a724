import type { Collision } from "../../world/chassis.js";

export const REPORT_VERSION = 1;

/** Whole millimetres from the room's bottom left corner, and degrees anticlockwise from its x axis. */
export interface Position {
  readonly x: number;
  readonly y: number;
  readonly degrees: number;
}

export interface RunReport {
  readonly seed: number;
  /** Shorter than was asked if the tree finished or had a fault. */
  readonly ms: number;
  readonly start: Position;
  readonly end: Position;
  readonly collisions: number;
  readonly distanceMm: number;
  readonly hits: readonly Collision[];
  readonly fault?: string;
}

/** What `espalier sim --json` prints. The counts are totals over the runs. */
export interface SimulationReport {
  readonly version: number;
  readonly room: string;
  readonly collisions: number;
  readonly distanceMm: number;
  readonly faults: number;
  readonly runs: readonly RunReport[];
}

export function reportOf(room: string, runs: readonly RunReport[]): SimulationReport {
  return {
    version: REPORT_VERSION,
    room,
    collisions: runs.reduce((sum, run) => sum + run.collisions, 0),
    distanceMm: runs.reduce((sum, run) => sum + run.distanceMm, 0),
    faults: runs.filter(({ fault }) => fault).length,
    runs,
  };
}

export function wentWrong({ collisions, fault }: RunReport): boolean {
  return collisions > 0 || fault !== undefined;
}

export function describeHit(hit: Collision): string {
  return `hit the ${hit.with} at [${hit.x}, ${hit.y}]`;
}
