import { formatSeconds } from "../viewer/marks.js";
import { counted } from "../base/words.js";
import { oneLine, paint } from "../viewer/terminal.js";
import type { Collision } from "./chassis.js";

export const REPORT_VERSION = 1;
const MOST_LISTED = 10;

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

export function metres(mm: number): string {
  return `${(mm / 1000).toFixed(1)} m`;
}

export function reportLines(report: SimulationReport, colour: boolean): string[] {
  const { room, runs, collisions, faults, distanceMm } = report;
  const troubles = runs.flatMap(({ seed, hits, fault }) =>
    [
      ...hits.map((hit) => `at ${formatSeconds(hit.ms)}, ${describeHit(hit)}`),
      ...(fault ? [fault] : []),
    ].map((text) => `  ${runs.length > 1 ? `seed ${seed}: ` : ""}${oneLine(text)}`),
  );
  const shortest = runs.reduce((least, run) => Math.min(least, run.distanceMm), Infinity);
  const driven =
    runs.length > 1
      ? `${metres(distanceMm)} in ${runs.length} runs, at least ${metres(shortest)} in each`
      : `${metres(distanceMm)} in ${runs[0].ms / 1000} s, seed ${runs[0].seed}`;
  const outcome =
    counted(collisions, "collision") + (faults ? `, ${counted(faults, "fault")}` : "");
  const verdict =
    troubles.length > 0
      ? paint(`✗ ${outcome}`, "red", colour)
      : paint(`✓ ${outcome}`, "green", colour);
  const unlisted = troubles.length - MOST_LISTED;
  return [
    `${verdict} in ${oneLine(room)}: ${driven}`,
    ...troubles.slice(0, MOST_LISTED),
    ...(unlisted > 0 ? [`  and ${unlisted} more`] : []),
  ];
}

export function describeHit(hit: Collision): string {
  return `hit the ${hit.with} at [${hit.x}, ${hit.y}]`;
}
