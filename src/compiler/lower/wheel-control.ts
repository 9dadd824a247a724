import { Slot } from "../../runtime/abi.js";
import { abs, and, binary, block, clamp, increase, load, not, or } from "../../ir/build.js";
import { select, shared, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { Drivetrain } from "../drivetrain.js";
import { minus, over, plus, times } from "./fractions.js";
import { FULL_SPEED } from "./motors.js";
import { SMOOTHING_MS, type Odometry } from "./odometry.js";

/** One wheel's slots. Lengths are in micrometres. */
export interface ControlledWheel {
  /** How far it is behind where it should be. */
  readonly behind: number;
  /** How fast it should go, in micrometres a second. */
  readonly wanted: number;
  /** How fast it goes, in millimetres a second. */
  readonly speed: number;
  /** The motor request, in percent. */
  readonly effort: number;
}

interface Wheel extends ControlledWheel {
  readonly lastWanted: number;
  /** What friction and a weak motor have been found to need, in micrometres a second. */
  readonly learnt: number;
}

/** A move that begins this near to where the last one should have ended makes up the difference. */
const NEAR = { mm: 10, degrees: 3 };
/** A wheel is stalled if it is pushed this hard, and for so long stays under this share of top speed. */
const STALL = { percent: 60, ms: 400, share: 1 / 16 };
/** A wheel that is nearly there is pulled so much harder, by up to this share of top speed, to beat friction. */
const NUDGE = { times: 3, share: 0.1 };
/** Keeps what plain `Drive`s run up from overflowing. */
const FARTHEST_BEHIND = 1_000_000;
const LONGEST_STEP_MS = 100;

/**
 * Holds each wheel to a place that a move shifts along. A tree has one, which all its moves share, so
 * what one move leaves undone the next one does.
 */
export class WheelControl {
  readonly drivetrain: Drivetrain;
  readonly wheels: readonly Wheel[];
  /** The milliseconds since the last tick. */
  readonly stepMs: Expr;
  /** For the frame, after the odometry. */
  readonly track: Block;
  /** For a move's first tick. It leaves in `latest` a number that no move before has had. */
  readonly takeOver: Block;
  readonly latest: number;
  /** Turns `behind` and `wanted` into `effort`. */
  readonly steer: Block;
  readonly isStalled: Expr;
  /** Whether a motor has nothing more to give, so that the move must slow down to keep its line. */
  readonly isFlatOut: Expr;

  constructor(
    odometry: Odometry,
    private readonly tickMs: number,
    readonly newSlot: () => number,
  ) {
    this.drivetrain = odometry.drivetrain;
    this.stepMs = load(odometry.stepMs);
    const wheels = (this.wheels = odometry.speeds.map((speed) => ({
      speed,
      behind: newSlot(),
      wanted: newSlot(),
      effort: newSlot(),
      lastWanted: newSlot(),
      learnt: newSlot(),
    })));
    const stalledMs = newSlot();
    this.latest = newSlot();

    this.track = shared(
      store(odometry.stepMs, binary(this.stepMs, "min", LONGEST_STEP_MS)),
      wheels.map(({ behind }, side) => {
        const left = minus(load(behind), load(odometry.steps[side]));
        return store(behind, clamp(left, -FARTHEST_BEHIND, FARTHEST_BEHIND));
      }),
    );
    this.takeOver = shared(
      increase(this.latest),
      store(stalledMs, 0),
      this.forgetWhatIsFar(),
      wheels.map(({ wanted, lastWanted, learnt, effort, speed }) => [
        store(wanted, times(load(speed), 1000)),
        store(lastWanted, load(wanted)),
        store(learnt, 0),
        store(effort, 0),
      ]),
    );
    this.steer = shared(
      wheels.map((wheel) => this.effortFor(wheel)),
      when(
        and([not(load(Slot.Held)), or(wheels.map((wheel) => this.isStuck(wheel)))]),
        increase(stalledMs, this.stepMs),
        store(stalledMs, 0),
      ),
    );
    this.isStalled = slotIs(stalledMs, ">=", Math.max(STALL.ms, 2 * this.drivetrain.motorLagMs));
    this.isFlatOut = or(wheels.map(({ effort }) => binary(abs(load(effort)), ">", FULL_SPEED)));
  }

  /** The distance and the heading are each kept or dropped by themselves. */
  private forgetWhatIsFar(): Block {
    const [left, right] = this.wheels.map(({ behind }) => behind);
    const [ahead, aside] = this.wheels.map(({ effort }) => effort);
    const nearAside = (1000 * NEAR.degrees * Math.PI * this.drivetrain.wheelBaseMm) / 360;
    const keep = (slot: number, twice: Expr, most: number) => [
      store(slot, over(twice, 2)),
      when(binary(abs(load(slot)), ">", Math.round(most)), store(slot, 0)),
    ];
    return block(
      keep(ahead, plus(load(right), load(left)), 1000 * NEAR.mm),
      keep(aside, minus(load(right), load(left)), nearAside),
      store(left, minus(load(ahead), load(aside))),
      store(right, plus(load(ahead), load(aside))),
    );
  }

  /** The terms are in micrometres a second. */
  private effortFor({ behind, wanted, lastWanted, learnt, speed, effort }: Wheel): Block {
    const { topSpeedMmPerSecond: top, motorLagMs } = this.drivetrain;
    const most = 2 * this.drivetrain.accelerationMmPerSecondSquared;
    const { stiffness, damping, learningMs } = gainsFor(motorLagMs, this.tickMs);
    const acceleration = clamp(
      over(minus(load(wanted), load(lastWanted)), this.stepMs),
      -most,
      most,
    );
    const pull = times(load(behind), stiffness);
    const lesson = times(over(pull, learningMs), this.stepMs);
    const canLearn = and([not(load(Slot.Held)), binary(abs(load(effort)), "<=", FULL_SPEED)]);
    const nudge = Math.round(1000 * NUDGE.share * top);
    const hasOvershot = and([
      not(load(wanted)),
      binary(binary(load(behind), "^", load(learnt)), "<", 0),
    ]);
    const total = plus(
      load(wanted),
      times(acceleration, motorLagMs),
      times(minus(over(load(wanted), 1000), load(speed)), damping),
      pull,
      clamp(times(pull, NUDGE.times), -nudge, nudge),
      load(learnt),
    );
    return block(
      when(hasOvershot, store(learnt, 0)),
      when(canLearn, increase(learnt, lesson)),
      store(effort, over(total, 10 * top)),
      store(lastWanted, load(wanted)),
    );
  }

  private isStuck({ effort, speed }: Wheel): Expr {
    const headway = select(slotIs(effort, "<", 0), minus(0, load(speed)), load(speed));
    return and([
      binary(abs(load(effort)), ">=", STALL.percent),
      binary(headway, "<", Math.ceil(STALL.share * this.drivetrain.topSpeedMmPerSecond)),
    ]);
  }
}

/** A slow motor and a long tick both call for a gentler hand. */
function gainsFor(motorLagMs: number, tickMs: number) {
  const delayMs = tickMs + SMOOTHING_MS / 2;
  const damping = Math.min(1, motorLagMs / (3 * delayMs));
  const responseMs = motorLagMs / (1 + damping) + delayMs;
  return {
    /** In thousandths. */
    damping: Math.round(1000 * damping),
    /** A second. */
    stiffness: Math.max(1, Math.round((500 * (1 + damping)) / responseMs)),
    learningMs: Math.round(4 * responseMs),
  };
}
