import { formatDiagnostic } from "../base/diagnostics.js";
import { printable } from "../base/words.js";
import {
  assignmentsOf,
  reportOf,
  type RunReport,
  type SimulationReport,
} from "../desk/simulation/report.js";
import { Simulation } from "../desk/simulation/simulation.js";
import { filmRun, runTrial, simulatedScene, type Trial } from "../desk/simulation/trial.js";
import { console, keepOutputClear, printJson } from "../node/console.js";
import { paramsIn } from "../node/desk/sweep.js";
import { planTrial, type SimulateOptions } from "../node/desk/simulate.js";
import { writeText } from "../node/disk.js";
import { viewerHtml } from "../node/viewer/html.js";
import { frameLines } from "../views/frame-text.js";
import { reportLines } from "../views/simulation-text.js";
import { wantsColour } from "./terminal/colour.js";
import { TerminalRun } from "./terminal/simulation.js";

const INTERRUPTED = 130;

interface Options extends SimulateOptions {
  readonly speed: number;
  readonly param?: readonly string[];
  readonly stubs?: boolean;
  readonly json?: boolean;
  readonly html?: string;
}

export async function run(file: string | undefined, options: Options): Promise<number> {
  const { json, html, param } = options;
  if (json) keepOutputClear();
  const trial = await planTrial(file, { ...options, params: param && paramsIn(param) });
  const { warnings, sources } = trial.compiled;
  for (const warning of warnings) console.error(`${formatDiagnostic(warning, sources)}\n`);

  const isOneRun = trial.seeds.length === 1 && (trial.sweep?.length ?? 1) === 1;
  const shown = json || html || !isOneRun ? undefined : new TerminalRun(trial, process.stdout);
  const report = shown ? await watch(shown, trial, options) : runTrial(trial);
  if (json) printJson(report);
  else {
    const colour = wantsColour(process.stdout);
    const summary = [...reportLines(report, colour), ...drawFirstBreach(report, trial, colour)];
    process.stdout.write(`${summary.join("\n")}\n`);
  }

  const wrong = report.runs.find(({ passed }) => !passed);
  if (html) {
    const { seed, params } = wrong ?? report.runs[0];
    writeText(html, viewerHtml(filmRun(trial, seed, params)));
    const facts = [`seed ${seed}`, ...assignmentsOf(params)].join(", ");
    console.error(`Wrote the run with ${printable(facts)} to ${html}.`);
  } else if (wrong && !json) {
    console.error(`To see why, run it with ${optionsFor(wrong, trial).join(" ")}`);
  }
  return wrong ? 1 : shown?.isOver === false ? INTERRUPTED : 0;
}

/** Makes the first run that broke a rule again, as far as that tick. */
function drawFirstBreach({ runs }: SimulationReport, trial: Trial, colour: boolean): string[] {
  const run = runs.find(({ brokenRules }) => brokenRules?.length);
  if (!run) return [];
  const simulation = new Simulation(trial, run.seed, run.params);
  simulation.runUntil(run.brokenRules![0].ms);
  return frameLines(simulatedScene(trial, simulation), simulation.frame(), colour);
}

/** What picks one run out of a trial, and saves it. */
function optionsFor({ seed, params }: RunReport, { seeds, sweep = [] }: Trial): string[] {
  const quoted = (text: string): string =>
    /^[\w=.+-]+$/.test(text) ? text : `'${printable(text).replaceAll("'", `'\\''`)}'`;
  return [
    ...(seeds.length > 1 ? [`--runs 1 --seed ${seed}`] : []),
    ...(sweep.length > 1 ? assignmentsOf(params).map((each) => `--param ${quoted(each)}`) : []),
    "--html run.html",
  ];
}

async function watch(
  shown: TerminalRun,
  { room }: Trial,
  { speed }: Options,
): Promise<SimulationReport> {
  const canAnimate = process.stdout.isTTY && process.env.TERM !== "dumb" && !process.env.CI;
  const result = canAnimate ? await shown.play(speed) : shown.finish();
  process.stdout.write(`${shown.picture().join("\n")}\n`);
  return reportOf(room.name, [result]);
}
