import { and, binary, block, constant, dispatch, increase, load } from "../../ir/build.js";
import { not, shift, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { MachineCode, MachineTools } from "../machine-code.js";
import { Noise, Sound } from "./board.js";

/* The same driver as in board.ts. */

export interface WiredSonar {
  readonly name: string;
  readonly trigger: string;
  readonly echo: string;
  readonly echoMode: string;
  readonly maxMm: number;
  /** Runs in the tick that takes a reading. */
  readonly onAnswer?: Block;
}

/** An HC-SR04 wants 10 µs. */
const TRIGGER_MS = 0.012;
const FRACTION_BITS = 16;

export function sonarsInMachineCode(
  tools: MachineTools,
  wired: readonly WiredSonar[],
  gapMs: number,
): MachineCode {
  const sonars = wired.map((each) => sonar(tools, each));
  const turn = tools.word();
  const pulse = tools.timer(TRIGGER_MS, () => sonars.map(({ endPing }) => endPing));
  const pings = sonars.map(({ ping }, place) => {
    const passTurn = sonars.length > 1 && store(turn, (place + 1) % sonars.length);
    return [place, block(ping, passTurn)] as const;
  });
  const gap = tools.timer(gapMs, (self) => [self.start, dispatch(turn, pings), pulse.start]);
  return {
    start: [sonars.map(({ start }) => start), gap.start],
    sense: sonars.map(({ sense }) => sense),
  };
}

function sonar(tools: MachineTools, wired: WiredSonar) {
  const { name, trigger, echo, echoMode, maxMm, onAnswer } = wired;
  const setTrigger = tools.output(trigger, 0);
  const [rose, isHigh, mm, previous] = [tools.word(), tools.word(), tools.word(), tools.word()];
  const [falls, pulses, isTrusted] = [tools.word(), tools.word(), tools.word()];
  /** A reading that the tick has yet to take, or 0. */
  const fresh = tools.word();
  const countsPerMm = (1000 * tools.countsPerMs) / Sound.MmPerSecondOfEcho;

  const measure = block(
    store(mm, distanceOf(load(mm), countsPerMm, maxMm)),
    store(fresh, binary(load(mm), "min", load(previous))),
    store(previous, load(mm)),
  );
  const isQuiet = slotIs(falls, "<", Noise.Falls);
  const fall = block(
    tools.readClock(mm),
    store(mm, binary(load(mm), "-", load(rose))),
    when(and([load(isHigh), slotIs(mm, ">=", Math.round(Noise.LeastMm * countsPerMm))]), [
      when(and([not(load(pulses)), load(isTrusted), isQuiet]), measure),
      increase(pulses),
    ]),
    increase(falls),
    store(isHigh, 0),
  );
  const rise = block(tools.readClock(rose), store(isHigh, 1));
  tools.onEdge([echo], when(tools.input(echo, echoMode), rise, fall));

  return {
    start: store(previous, maxMm),
    ping: block(
      setTrigger(constant(1)),
      store(isTrusted, and([isQuiet, slotIs(pulses, "<", 2)])),
      store(falls, 0),
      store(pulses, 0),
    ),
    endPing: setTrigger(constant(0)),
    sense: when(load(fresh), [tools.answer(name, load(fresh)), store(fresh, 0), onAnswer]),
  };
}

/** To the nearest millimetre, and no farther than `maxMm`. */
function distanceOf(counts: Expr, countsPerMm: number, maxMm: number): Expr {
  const isFine = countsPerMm > 64;
  const inRange = binary(counts, "min", Math.ceil((maxMm + 1) * countsPerMm));
  // A fast clock is first made coarser, so that the factor keeps four figures.
  const coarse = isFine ? shift(inRange, ">>>", 6) : inRange;
  const factor = Math.round(((isFine ? 2 ** 6 : 1) * 2 ** FRACTION_BITS) / countsPerMm);
  const rounded = binary(binary(coarse, "*", factor), "+", 2 ** (FRACTION_BITS - 1));
  return binary(shift(rounded, ">>>", FRACTION_BITS), "min", maxMm);
}
