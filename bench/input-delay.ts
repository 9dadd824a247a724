import { RP2040_PINS as PINS } from "../test/support/board-kinds.js";
import { atMost, ensure, noted, type Measure } from "./measure.js";
import { build, ensureHealthy, running } from "./robots.js";

const TICK_MS = 1;
const PHASES = 500;
/** How long the input stays at each level: a whole number of ticks. */
const HOLD_MS = 4;

/** The worst times from the input's edge to the motor pin's first rise, and to its last fall. */
async function worstDelays(speed: number): Promise<{ start: number; stop: number }> {
  const inputs = { go: { type: "digital", pin: PINS.bumper } } as const;
  const tree = `tree main = ReactiveFallback {
    ReactiveSequence { go  Drive (left <- ${speed}, right <- ${speed}) }
    Drive (left <- 0, right <- 0)
  }`;
  const robot = await running(await build({ tickMs: TICK_MS, inputs }), tree);
  const { board } = robot;
  board.run(100);
  // The right wheel is set after the left.
  const pin = PINS.rightIn1;
  let edges: number[] = [];
  const stopListening = board.onEdge(pin, () => edges.push(board.ms));
  function delaysAfter(level: boolean): number[] {
    const from = board.ms;
    edges = [];
    board.setInput(PINS.bumper, level).run(HOLD_MS);
    return edges.map((ms) => ms - from);
  }

  const worst = { start: 0, stop: 0 };
  for (let phase = 0; phase < PHASES; phase++) {
    const rising = delaysAfter(true);
    ensure(rising.length > 0 && robot.rig.wheels[1] === speed, "the wheel to start");
    worst.start = Math.max(worst.start, rising[0]);
    worst.stop = Math.max(worst.stop, ...delaysAfter(false));
    ensure(!board.level(pin) && robot.rig.motorsLow, "the wheel to stop");
    board.run(TICK_MS / PHASES);
  }
  stopListening();
  await ensureHealthy(robot);
  return worst;
}

export async function* inputDelays(): AsyncGenerator<Measure> {
  const name = "Digital input to the motor pin, 1 ms ticks";
  const [full, half] = [await worstDelays(100), await worstDelays(50)];
  yield atMost(`${name}, worst phase (ms)`, Math.max(full.start, full.stop, half.stop), 1.2);
  // A duty that is set in the low part of a PWM period shows no edge until the next period.
  yield noted(`${name}, first pulse of a start at half speed, worst phase (ms)`, half.start);
}
