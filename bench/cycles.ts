import { Slot } from "../src/runtime/abi.js";
import type { Rp2040Board } from "../test/support/boards/index.js";
import { CLEAR_MM, speedAt, type Guards } from "./guards.js";
import { ensure } from "./measure.js";
import { bareBoard, ensureHealthy, tickCounter, type BenchRobot } from "./robots.js";
import { wakingsIn } from "./wakings.js";

const MARK_PIN = "D20";
const ROUNDS = 4;

/** Runs a loop with `call` in it, then the same loop without, with a pin high during each. */
function timedLoops(call: string, prepare = ""): string {
  const loop = (body: string): string =>
    `${MARK_PIN}.set();for(i=0;i<${ROUNDS};i++){${prepare}${body}}${MARK_PIN}.reset();`;
  return `var i;${MARK_PIN}.reset();${loop(call)}${loop("")}`;
}

async function cyclesPerRound(board: Rp2040Board, runLoops: () => unknown): Promise<number> {
  const marks: number[] = [];
  const stop = board.onEdge(MARK_PIN, () => marks.push(board.busyCycles));
  await runLoops();
  stop();
  ensure(marks.length === 4, "two timed loops");
  return (marks[1] - marks[0] - (marks[3] - marks[2])) / ROUNDS;
}

/** One call of the generated code, frame and all. */
export function stepCycles({ rig, board }: BenchRobot): Promise<number> {
  const { tickMs } = rig.project.config;
  const source = `var f=machine.swapStep(),t=pool[${Slot.Clock}],n=pool[${Slot.Ticks}];
    machine.swapStep(f);${timedLoops("f(t)", `t+=${tickMs};`)}return pool[${Slot.Ticks}]-n`;
  return cyclesPerRound(board, async () => {
    ensure(
      (await rig.talk((client) => client.run(source))) === ROUNDS,
      "every step to tick the tree",
    );
  });
}

function ensureDecides(board: Rp2040Board, workload: Guards): void {
  for (const mm of [0, 20, 45, CLEAR_MM]) {
    const speed = board.evaluate(`r.d=${mm};step();r.l`);
    ensure(speed === speedAt(workload, mm), `the baseline to decide as the tree does at ${mm} mm`);
  }
}

/** One step of a baseline, or nothing if it does not load. */
export async function baselineStep(
  source: string,
  workload?: Guards,
): Promise<{ cycles: number; variables: number } | undefined> {
  const board = await bareBoard(source);
  if (board.evaluate("typeof step") !== "function") return undefined;
  if (workload) ensureDecides(board, workload);
  const timed = `(function(){var f=step;f();${timedLoops("f()", "r.t+=20;")}})()`;
  const cycles = await cyclesPerRound(board, () => board.evaluate(timed));
  return { cycles, variables: variablesInUse(board.powerCycle().run(3000)).usage };
}

/** `process.memory()` collects garbage first, and says how much it found. */
export function variablesInUse(board: Rp2040Board): { usage: number; gc: number } {
  board.openPort().read();
  board.write("\x10(m=>print(m.usage,m.gc,'end'))(process.memory())\n");
  let output = "";
  board.runUntil(() => (output += board.read()).includes("end"));
  board.closePort();
  const [usage, gc] = /(\d+) (\d+) end/.exec(output)!.slice(1).map(Number);
  return { usage, gc };
}

const STRETCH_MS = 2000;

/**
 * The cycles from waking to sleeping again, for each tick in two seconds that had no ping or echo
 * to deal with as well. Those, and wakings with no tick, count towards the share of the CPU.
 */
export async function tickCycles(robot: BenchRobot): Promise<number[]> {
  const { board, sonars, rig } = robot;
  const wakings = wakingsIn(board, STRETCH_MS, await tickCounter(robot));
  const sonarEvents = sonars.flatMap(({ pings, echoes }) => [...pings, ...echoes]);
  const isNear = (from: number, to: number) => (ms: number) => ms > from - 1 && ms < to + 1;
  const ticks = wakings
    .filter(({ from, to, ticks }) => ticks === 1 && !sonarEvents.some(isNear(from, to)))
    .map(({ cycles }) => cycles);
  const expected = STRETCH_MS / rig.project.config.tickMs;
  ensure(ticks.length > expected / 4 && ticks.length <= expected, "one waking for each tick");
  await ensureHealthy(robot);
  return ticks;
}
