import { Slot } from "../../runtime/abi.js";
import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { abs, and, binary, block, clamp, increase, load, not, or } from "../../ir/build.js";
import { select, shared, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import { HEADWAY_COUNTS, msPerCount, patienceMs, travelToTurn } from "../drivetrain.js";
import type { Drivetrain } from "../drivetrain.js";
import { FULL_SPEED } from "./motors.js";
import { SMOOTHING_MS, type Odometry } from "./odometry.js";

/** One wheel's slots. Lengths are in micrometres. */
interface Wheel {
  /** How far it is behind where it should be. */
  readonly behind: number;
  /** How fast it should go, in micrometres a second. */
  readonly wanted: number;
  /** How fast it goes, in millimetres a second. */
  readonly speed: number;
  /** The motor request, in percent. */
  readonly effort: number;
  readonly lastWanted: number;
  /** What friction and a weak motor have been found to need, in micrometres a second. */
  readonly learnt: number;
}

/** A move that begins this near to where the last one should have ended makes up the difference. */
export const NEAR = { mm: 10, degrees: 3 };
/**
 * A wheel is stalled if it is pushed this hard, and stays under this share of top speed for longer
 * than the board has patience with an encoder.
 */
const STALL = { percent: 60, share: 1 / 16, patiences: 4 / 3 };
/** So much travel may be put down to a wheel on the gyro's word alone. */
const UNSEEN = { mm: 3, counts: 2 * HEADWAY_COUNTS };
/** Speeding up may take this share of a motor's power. Slowing down can take twice that, and must not hide a stall. */
const POWER_TO_ACCELERATE = 1 / 5;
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
  /** In millimetres a second squared: the body's, or less if its motors cannot do that. */
  readonly acceleration: number;
  /** About how long a wheel takes to make up a lag. */
  readonly responseMs: number;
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
  private readonly gains: ReturnType<typeof gainsFor>;

  constructor(
    odometry: Odometry,
    tickMs: number,
    readonly newSlot: () => number,
  ) {
    const drivetrain = (this.drivetrain = odometry.drivetrain);
    const utmost = (1000 * drivetrain.topSpeedMmPerSecond) / drivetrain.motorLagMs;
    this.acceleration = Math.min(
      drivetrain.accelerationMmPerSecondSquared,
      Math.ceil(POWER_TO_ACCELERATE * utmost),
    );
    this.gains = gainsFor(drivetrain, tickMs);
    this.responseMs = this.gains.responseMs;
    this.stepMs = load(odometry.stepMs);
    const wheels = (this.wheels = odometry.speeds.map((speed) => ({
      speed,
      behind: newSlot(),
      wanted: newSlot(),
      effort: newSlot(),
      lastWanted: newSlot(),
      learnt: newSlot(),
    })));
    const [stalledMs, flatOut] = [newSlot(), newSlot()];
    this.latest = newSlot();

    const doubts = drivetrain.heading && odometry.steps.map((step, side) => this.doubt(step, side));
    this.track = shared(
      store(odometry.stepMs, binary(this.stepMs, "min", LONGEST_STEP_MS)),
      wheels.map(({ behind }, side) => {
        const left = minus(load(behind), load(odometry.steps[side]));
        return [
          doubts?.[side].update,
          store(behind, clamp(left, -FARTHEST_BEHIND, FARTHEST_BEHIND)),
        ];
      }),
    );
    this.takeOver = shared(
      increase(this.latest),
      store(stalledMs, 0),
      store(flatOut, 0),
      this.forgetWhatIsFar(),
      wheels.map(({ wanted, lastWanted, learnt, effort, speed }) => [
        store(wanted, times(load(speed), 1000)),
        store(lastWanted, load(wanted)),
        store(learnt, 0),
        store(effort, 0),
      ]),
    );
    const isStuck = wheels.map((wheel, side) => this.isStuck(wheel, doubts?.[side].isSilent));
    this.steer = shared(
      store(flatOut, 0),
      wheels.map((wheel) => this.effortFor(wheel, flatOut)),
      when(
        and([not(load(Slot.Held)), or(isStuck)]),
        increase(stalledMs, this.stepMs),
        store(stalledMs, 0),
      ),
    );
    this.isStalled = slotIs(stalledMs, ">=", Math.round(STALL.patiences * patienceMs(drivetrain)));
    this.isFlatOut = load(flatOut);
  }

  /**
   * With a gyro, a dead encoder passes for slip, and the robot would gently go twice as far. So a
   * driven wheel that counts nothing is soon taken to stand, and is pushed until the board finds out.
   */
  private doubt(step: number, side: number): { update: Block; isSilent: Expr } {
    const { counts, mmPerCount } = this.drivetrain.wheels[side];
    const [from, unseen] = [this.newSlot(), this.newSlot()];
    const most = Math.round(1000 * Math.max(UNSEEN.mm, UNSEEN.counts * mmPerCount));
    const hasCounted = binary(abs(minus(load(counts.slot), load(from))), ">=", HEADWAY_COUNTS);
    const isSilent = binary(abs(load(unseen)), ">", most);
    const update = when(
      or([hasCounted, not(load(side ? Slot.Right : Slot.Left))]),
      [store(from, load(counts.slot)), store(unseen, 0)],
      when(isSilent, store(step, 0), increase(unseen, load(step))),
    );
    return { update, isSilent };
  }

  /** The distance and the heading are each kept or dropped by themselves. */
  private forgetWhatIsFar(): Block {
    const [left, right] = this.wheels.map(({ behind }) => behind);
    const [ahead, aside] = this.wheels.map(({ effort }) => effort);
    const nearAside = 1000 * travelToTurn(NEAR.degrees, this.drivetrain);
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
  private effortFor(wheel: Wheel, flatOut: number): Block {
    const { behind, wanted, lastWanted, learnt, speed, effort } = wheel;
    const { topSpeedMmPerSecond: top, motorLagMs } = this.drivetrain;
    const most = 2 * this.acceleration;
    const { stiffness, damping, learningMs } = this.gains;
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
    const lasting = plus(
      load(wanted),
      pull,
      clamp(times(pull, NUDGE.times), -nudge, nudge),
      load(learnt),
    );
    // Slowing down for these would feed on itself.
    const passing = plus(
      times(acceleration, motorLagMs),
      times(minus(over(load(wanted), 1000), load(speed)), damping),
    );
    return block(
      when(hasOvershot, store(learnt, 0)),
      when(canLearn, increase(learnt, lesson)),
      store(effort, lasting),
      when(binary(abs(load(effort)), ">", 1000 * top), store(flatOut, 1)),
      store(effort, over(plus(load(effort), passing), 10 * top)),
      store(lastWanted, load(wanted)),
    );
  }

  private isStuck({ effort, speed }: Wheel, isSilent?: Expr): Expr {
    const headway = select(slotIs(effort, "<", 0), minus(0, load(speed)), load(speed));
    const isSlow = binary(
      headway,
      "<",
      Math.ceil(STALL.share * this.drivetrain.topSpeedMmPerSecond),
    );
    return and([
      binary(abs(load(effort)), ">=", STALL.percent),
      isSilent ? or([isSlow, isSilent]) : isSlow,
    ]);
  }
}

/** A slow motor, a long tick and a coarse encoder all call for a gentler hand. */
function gainsFor(drivetrain: Drivetrain, tickMs: number) {
  const { motorLagMs } = drivetrain;
  const delayMs = Math.max(tickMs, msPerCount(drivetrain, 1 / 2)) + SMOOTHING_MS / 2;
  const damping = Math.min(1, motorLagMs / (3 * delayMs));
  const responseMs = motorLagMs / (1 + damping) + delayMs;
  return {
    responseMs,
    /** In thousandths. */
    damping: Math.round(1000 * damping),
    /** For each micrometre of lag, so many micrometres a second. */
    stiffness: Math.max(1, Math.round((500 * (1 + damping)) / responseMs)),
    learningMs: Math.round(4 * responseMs),
  };
}
