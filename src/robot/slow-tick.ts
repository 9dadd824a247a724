import type { Diagnostic } from "../base/diagnostics.js";
import { TreeError } from "../base/errors.js";
import { stepCycles, type LoopCycles, type StepCycles } from "../compiler/step-cycles.js";
import { Watchdog } from "../runtime/protocol.js";
import { BOARDS } from "./boards.js";
import type { BuiltTree } from "./built-tree.js";
import type { Project } from "./project.js";

const WATCHDOG_MS = 1000 * Watchdog.Seconds;
/** A robot at half a metre a second covers over 10 cm in this time. */
export const WORRYING_MS = 250;
/** For the estimate's own error, and for chips that need fewer cycles than the RP2040. */
const CERTAINTY = 2.5;

const cyclesOf = ({ compiled, image }: BuiltTree): StepCycles =>
  stepCycles(compiled.program, image.emitter, image.emitted);

const msOn = ({ board }: Project, cycles: number): number => cycles / (1000 * board.megahertz);

/** Refuses a loop that, once it has begun, is sure to last until the watchdog resets the board. */
export function refuseSlowTick(project: Project, tree: BuiltTree): void {
  const { board } = project;
  // A board that the config describes may be any amount faster than the one that it is like.
  if (!board.watchdog || !BOARDS.includes(board)) return;
  const worst = dearest(cyclesOf(tree).loops, "least");
  if (!worst || msOn(project, worst.least) < CERTAINTY * WATCHDOG_MS) return;
  const message =
    `${rounds(worst)} would take an estimated ${duration(msOn(project, worst.least))} on the ${board.name}: ` +
    `the robot would drive blind until the watchdog reset it, after ${duration(WATCHDOG_MS)}`;
  throw new TreeError([finding("error", message, project, tree, worst)], tree.compiled.sources);
}

/** A warning if one tick may keep the robot from its sensors and its button for long. */
export function slowTickWarnings(project: Project, tree: BuiltTree): Diagnostic[] {
  const { board, config } = project;
  const { most, loops } = cyclesOf(tree);
  const ms = msOn(project, most);
  if (ms <= Math.max(WORRYING_MS, config.tickMs)) return [];
  const worst = dearest(loops, "most");
  const cause = worst && worst.most > most / 2 ? worst : undefined;
  const reset =
    board.watchdog && ms > WATCHDOG_MS / 2
      ? `, and the watchdog resets it after ${duration(WATCHDOG_MS)}`
      : "";
  const message =
    `${cause ? rounds(cause) : "one tick"} could take an estimated ${duration(ms)} on the ${board.name}: ` +
    `meanwhile the robot drives blind${reset}`;
  return [finding("warning", message, project, tree, cause)];
}

/** Of the loops that the user asked for. */
function dearest(loops: readonly LoopCycles[], way: "most" | "least"): LoopCycles | undefined {
  return loops.filter(({ loop }) => loop.node !== undefined).sort((a, b) => b[way] - a[way])[0];
}

const rounds = ({ loop }: LoopCycles): string => `${loop.times} rounds in one tick`;

function duration(ms: number): string {
  const rounded = Number(ms.toPrecision(2));
  return rounded < 1000 ? `${rounded} ms` : `${rounded / 1000} s`;
}

function finding(
  severity: Diagnostic["severity"],
  message: string,
  { board }: Project,
  { compiled, image }: BuiltTree,
  cause?: LoopCycles,
): Diagnostic {
  const cure = cause
    ? "Give it fewer rounds, or let it yield: leave out `yield <- false`, or in XML use version 4."
    : "Put fewer nodes where one tick can reach them all.";
  const thumb = image.emitter === "js" && board.thumb ? ' `emitter: "thumb"` is faster too.' : "";
  const { span } = compiled.map.nodes[cause?.loop.node ?? 0];
  return { severity, code: "slow-tick", message, hint: cure + thumb, span };
}
