import { formatDiagnostic } from "../base/diagnostics.js";
import { reportOf, wentWrong, type SimulationReport } from "../desk/simulation/report.js";
import { filmRun, runTrial, type Trial } from "../desk/simulation/trial.js";
import { console, printJson } from "../node/console.js";
import { planTrial, type SimulateOptions } from "../node/desk/simulate.js";
import { writeText } from "../node/disk.js";
import { viewerHtml } from "../node/viewer/html.js";
import { reportLines } from "../views/simulation-text.js";
import { wantsColour } from "./terminal/colour.js";
import { TerminalRun } from "./terminal/simulation.js";

const INTERRUPTED = 130;

interface Options extends SimulateOptions {
  readonly speed: number;
  readonly stubs?: boolean;
  readonly json?: boolean;
  readonly html?: string;
}

export async function run(file: string | undefined, options: Options): Promise<number> {
  const { json, html, runs } = options;
  // What a leaf prints must not get into the JSON.
  if (json) globalThis.console = new globalThis.console.Console(process.stderr);
  const trial = await planTrial(file, options);
  const { warnings, sources } = trial.compiled;
  for (const warning of warnings) console.error(`${formatDiagnostic(warning, sources)}\n`);

  const shown =
    json || html || trial.seeds.length > 1 ? undefined : new TerminalRun(trial, process.stdout);
  const report = shown ? await watch(shown, trial, options) : runTrial(trial);
  const summary = reportLines(report, wantsColour(process.stdout));
  if (json) printJson(report);
  else process.stdout.write(`${summary.join("\n")}\n`);

  const wrong = report.runs.find(wentWrong);
  if (html) {
    const { seed } = wrong ?? report.runs[0];
    writeText(html, viewerHtml(filmRun(trial, seed)));
    console.error(`Wrote the run with seed ${seed} to ${html}.`);
  } else if (wrong && !json) {
    const again = runs && runs > 1 ? `--runs 1 --seed ${wrong.seed} ` : "";
    console.error(`To see why, run it with ${again}--html run.html`);
  }
  return wrong ? 1 : shown?.isOver === false ? INTERRUPTED : 0;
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
