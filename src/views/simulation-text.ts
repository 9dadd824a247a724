import { counted } from "../base/words.js";
import { describeHit, type SimulationReport } from "../desk/simulation/report.js";
import { formatSeconds } from "./marks.js";
import { oneLine, paint } from "./terminal.js";

const MOST_LISTED = 10;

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
