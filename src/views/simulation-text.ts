import { counted } from "../base/words.js";
import { describeBroken } from "../desk/broken-rules.js";
import { assignmentsOf, describeGoal, describeHit, missesOf } from "../desk/simulation/report.js";
import { reportOf, type RunReport, type SimulationReport } from "../desk/simulation/report.js";
import { formatSeconds } from "./marks.js";
import { oneLine, paint } from "./terminal.js";

const MOST_LISTED = 10;

export function metres(mm: number): string {
  return `${(mm / 1000).toFixed(1)} m`;
}

export function reportLines(report: SimulationReport, colour: boolean): string[] {
  const { room, runs, distanceMm } = report;
  const byParams = new Map<string, RunReport[]>();
  for (const run of runs) {
    const key = oneLine(assignmentsOf(run.params).join(" "));
    if (!byParams.has(key)) byParams.set(key, []);
    byParams.get(key)!.push(run);
  }
  const shortest = runs.reduce((least, run) => Math.min(least, run.distanceMm), Infinity);
  const driven =
    runs.length > 1
      ? `${metres(distanceMm)} in ${runs.length} runs, at least ${metres(shortest)} in each`
      : `${metres(distanceMm)} in ${runs[0].ms / 1000} s, seed ${runs[0].seed}`;
  const details =
    byParams.size > 1
      ? sweepLines(room, byParams, colour)
      : [...troubleLines(runs), ...measuresOf(runs)];
  return [
    `${verdictOn(report, colour)} in ${oneLine(room)}: ${driven}`,
    ...details.map((line) => `  ${line}`),
  ];
}

function verdictOn(report: SimulationReport, colour: boolean): string {
  const { passed, runs, collisions, faults, missedGoals, brokenRules } = report;
  const goals = runs.flatMap((run) => run.goals ?? []).length;
  const outcome = [
    missedGoals > 0 && `${missedGoals} of ${counted(goals, "goal")} missed`,
    missedGoals === 0 && goals > 0 && `${counted(goals, "goal")} met`,
    counted(collisions, "collision"),
    brokenRules > 0 && counted(brokenRules, "broken rule"),
    faults > 0 && counted(faults, "fault"),
  ];
  const text = outcome.filter(Boolean).join(", ");
  return passed ? paint(`✓ ${text}`, "green", colour) : paint(`✗ ${text}`, "red", colour);
}

function troubleLines(runs: readonly RunReport[]): string[] {
  const troubles = runs.flatMap((run) => {
    const timed = [
      ...run.hits.map((hit) => ({ ms: hit.ms, text: describeHit(hit) })),
      ...missesOf(run).map((miss) => ({ ms: miss.ms, text: describeGoal(miss) })),
      ...(run.brokenRules ?? []).map((broken) => ({ ms: broken.ms, text: describeBroken(broken) })),
    ].sort((a, b) => a.ms - b.ms);
    return [
      ...timed.map(({ ms, text }) => `at ${formatSeconds(ms)}, ${text}`),
      ...(run.fault ? [run.fault] : []),
    ].map((text) => `${runs.length > 1 ? `seed ${run.seed}: ` : ""}${oneLine(text)}`);
  });
  const unlisted = troubles.length - MOST_LISTED;
  return [...troubles.slice(0, MOST_LISTED), ...(unlisted > 0 ? [`and ${unlisted} more`] : [])];
}

function sweepLines(
  room: string,
  byParams: ReadonlyMap<string, readonly RunReport[]>,
  colour: boolean,
): string[] {
  const width = Math.max(...[...byParams.keys()].map(({ length }) => length));
  return [...byParams].map(([params, runs]) => {
    const report = reportOf(room, runs);
    const facts = [verdictOn(report, colour), metres(report.distanceMm), ...measuresOf(runs)];
    return `${params.padEnd(width)}  ${facts.join("; ")}`;
  });
}

function measuresOf(runs: readonly RunReport[]): string[] {
  const laps = runs.flatMap(({ lapsMs }) => lapsMs ?? []);
  const offLine = runs.flatMap(({ offLineMm }) => offLineMm ?? []);
  // A goal that is kept to throughout is settled only at the end.
  const doneMs = runs.flatMap(({ passed, ms, goals = [] }) => {
    const times = goals.map((goal) => goal.ms).filter((settled) => settled < ms);
    return passed && times.length > 0 ? Math.max(...times) : [];
  });
  const measures = [
    laps.length > 0 && `${counted(laps.length, "lap")} of ${spread(laps)}`,
    laps.length === 0 && doneMs.length > 0 && `done after ${spread(doneMs)}`,
    offLine.length > 0 &&
      `off the line by ${Math.round(meanOf(offLine.map(({ mean }) => mean)))} mm on average, ` +
        `${offLine.reduce((worst, { most }) => Math.max(worst, most), 0)} at most`,
  ];
  return measures.filter((measure) => measure !== false);
}

function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function spread(times: readonly number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  return [...new Set([sorted[0], sorted.at(-1)!].map(formatSeconds))].join(" to ");
}
