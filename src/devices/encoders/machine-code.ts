import { HEADWAY_COUNTS } from "../../compiler/drivetrain.js";
import { abs, and, binary, block, clamp, increase, load, not, or } from "../../ir/build.js";
import { select, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { MachineCode, MachineTools } from "../machine-code.js";

export interface WiredEncoder {
  readonly side: string;
  readonly channel: string;
  readonly a: string;
  readonly b: string;
  readonly mode: string;
  readonly mmPerCount: number;
}

/** A wheel that is driven this hard must be seen to turn. */
const PUSH_PERCENT = 40;
const BACKWARD_MM = 10;
const OTHER_WHEEL_MM = 5;
/** Wheels that stop together have most likely met a wall, so the tree has this many pushes to back off. */
const MOST_PUSHES = 3;

export function encodersInMachineCode(
  tools: MachineTools,
  wired: readonly WiredEncoder[],
  patienceMs: number,
): MachineCode {
  const counters = wired.map((each) => counter(tools, each));
  const now = tools.word();
  const patience = Math.round(patienceMs * tools.countsPerMs);
  const watch = (own: Counter, side: number): Block =>
    watchOver(tools, own, counters[1 - side], { drive: tools.driven(side), now, patience });
  return {
    start: counters.map(({ start }) => start),
    sense: [
      tools.readClock(now),
      counters.map(({ channel, count }) => tools.answer(channel, load(count))),
      counters.map(watch),
    ],
  };
}

interface Counter extends WiredEncoder {
  readonly count: number;
  readonly start: Block;
}

function counter(tools: MachineTools, wired: WiredEncoder): Counter {
  const [a, b] = [wired.a, wired.b].map((pin) => tools.input(pin, wired.mode));
  const [count, phase, step, way] = [tools.word(), tools.word(), tools.word(), tools.word()];
  // Going forward, this gives 0, 1, 2, 3.
  const look = block(store(step, binary(binary(b, "*", 3), "^", a)));
  const onEdge = block(
    look,
    store(step, binary(binary(load(step), "-", load(phase)), "&", 3)),
    increase(phase, load(step)),
    // If both signals have changed, an edge came too soon after the last, and the wheel has kept its way.
    when(
      binary(load(step), "&", 1),
      [store(way, binary(2, "-", load(step))), increase(count, load(way))],
      increase(count, binary(load(step), "*", load(way))),
    ),
  );
  tools.onEdge([wired.a, wired.b], onEdge);
  return { ...wired, count, start: block(look, store(phase, load(step))) };
}

interface Watch {
  /** The speed that the wheel is being given. */
  readonly drive: Expr;
  /** A word with the clock's count, and how many counts a push may take. */
  readonly now: number;
  readonly patience: number;
}

/** Faults if a wheel that is pushed hard counts nothing, or counts the other way. */
function watchOver(tools: MachineTools, own: Counter, other: Counter, watch: Watch): Block {
  const { drive, now, patience } = watch;
  const [way, lastWay, since, travel] = [tools.word(), tools.word(), tools.word(), tools.word()];
  const [speed, from, otherFrom, worst] = [tools.word(), tools.word(), tools.word(), tools.word()];
  /** 0 until the wheel has been seen to turn, and from then on how many more pushes it may resist. */
  const pushesLeft = tools.word();
  /** The travel when half of the patience was spent. */
  const early = tools.word();
  const countsIn = (mm: number, { mmPerCount }: Counter) =>
    Math.max(HEADWAY_COUNTS, Math.ceil(mm / mmPerCount));
  const otherTravel = abs(binary(load(other.count), "-", load(otherFrom)));
  const key = `motors.${own.side}.encoder`;

  const judge = block(
    when(
      slotIs(travel, "<=", -countsIn(BACKWARD_MM, own)),
      tools.fault(
        `the ${own.side} encoder counts against its motor. Swap \`a\` and \`b\` in \`${key}\`, unless it is the wheel that turns the wrong way`,
      ),
    ),
    when(
      or([slotIs(pushesLeft, "<=", 1), binary(otherTravel, ">=", countsIn(OTHER_WHEEL_MM, other))]),
      tools.fault(
        `the ${own.side} encoder counts nothing while its motor is driven. Check its wires and the motors' battery, and that the wheel is free`,
      ),
    ),
    increase(pushesLeft, -1),
  );
  const waited = binary(load(now), "-", load(since));
  const isOverdue = binary(waited, ">=", patience);
  // A heavy robot that is put into reverse runs on for long, but it slows. A reversed encoder does not.
  const isRunningOn = and([
    slotIs(travel, "<=", -HEADWAY_COUNTS),
    binary(binary(load(travel), "*", 3), ">", binary(load(early), "*", 5)),
  ]);
  // From the worst point, since a wheel that is put into reverse first runs on.
  const hasHeadway = binary(binary(load(travel), "-", load(worst)), ">=", HEADWAY_COUNTS);
  const isGentle = slotIs(speed, "<", PUSH_PERCENT);
  const isSameWay = and([load(way), slotIs(way, "==", load(lastWay))]);
  // A plug that comes out can make two counts by itself, so the first headway earns no push.
  const trust = store(pushesLeft, select(load(pushesLeft), MOST_PUSHES, 1));
  const restartClock = block(store(since, load(now)), store(otherFrom, load(other.count)));
  return block(
    store(speed, drive),
    store(way, clamp(load(speed), -1, 1)),
    store(speed, abs(load(speed))),
    store(travel, binary(binary(load(own.count), "-", load(from)), "*", load(lastWay))),
    store(worst, binary(load(worst), "min", load(travel))),
    when(isGentle, restartClock),
    when(binary(waited, "<=", patience >> 1), store(early, load(travel))),
    when(or([not(isSameWay), hasHeadway, isOverdue, and([isGentle, load(worst)])]), [
      when(hasHeadway, trust, when(and([isSameWay, isOverdue, not(isRunningOn)]), judge)),
      restartClock,
      store(lastWay, load(way)),
      store(from, load(own.count)),
      store(worst, 0),
      store(early, 0),
    ]),
  );
}
