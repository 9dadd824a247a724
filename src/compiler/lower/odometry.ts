import { Slot } from "../../runtime/abi.js";
import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { and, block, increase, load, not, shared, slotIs } from "../../ir/build.js";
import { store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import type { Sensor } from "../channels.js";
import type { Drivetrain, OdometryName } from "../drivetrain.js";
import { carryOver, fractionFor, FULL_SINE, sineOf } from "./fractions.js";
import type { Slots } from "./slots.js";

/** A count is too coarse to give a speed in one tick, so speeds are smoothed over about this long. */
export const SMOOTHING_MS = 20;

/** No tick is taken to be longer than this, or than two ticks: the lease has stopped the motors by then. */
const LONGEST_DRIVE_MS = 150;

const DEGREE = Math.round(2 ** 32 / 360);
const MILLIDEGREE = Math.round(DEGREE / 1000);

/** Works out the pose, the distance and the speeds. Within it, lengths are in micrometres. */
export class Odometry {
  /** Slots: the milliseconds since the last tick, and for each wheel its travel since then. */
  readonly stepMs: number;
  readonly steps: readonly number[];
  /** Slots, in millimetres a second. */
  readonly speeds: readonly number[];
  private readonly scratch: number;
  /** The turn since the last tick, in thousandths of a degree. */
  private readonly turn: number;
  /** The most that both wheels can go in one tick, added up, if the top speed is out by half. */
  private readonly mostTravel: number;

  constructor(
    readonly drivetrain: Drivetrain,
    tickMs: number,
    private readonly slots: Slots,
  ) {
    this.mostTravel = 4 * drivetrain.topSpeedMmPerSecond * Math.max(LONGEST_DRIVE_MS, 2 * tickMs);
    [this.stepMs, this.scratch, this.turn] = [slots.newState(), slots.newState(), slots.newState()];
    this.steps = [slots.newState(), slots.newState()];
    this.speeds = [this.slotOf("wheels.leftSpeed"), this.slotOf("wheels.rightSpeed")];
  }

  /** For each tick, before `Ticks` has counted it. */
  update(elapsed: Expr): Block {
    const { wheels, heading } = this.drivetrain;
    return shared(
      store(this.stepMs, elapsed),
      wheels.map(({ counts, mmPerCount }, side) => [
        this.changeIn(counts),
        this.scale(this.steps[side], load(this.scratch), 1000 * mmPerCount),
      ]),
      heading && this.correctSlip(heading),
      this.measureSpeeds(),
      this.movePose(),
    );
  }

  private slotOf(name: OdometryName): number {
    return [...this.slots.homes].find(([variable]) => variable.name === name)![1].slot;
  }

  /** Leaves in `scratch` how much a reading has changed, which on the first tick is nothing. */
  private changeIn({ slot }: Sensor): Block {
    const last = this.slots.newState();
    return block(
      when(not(load(Slot.Ticks)), store(last, load(slot))),
      store(this.scratch, minus(load(slot), load(last))),
      store(last, load(slot)),
    );
  }

  private scale(result: number, amount: Expr, ratio: number, mostAmount?: number): Block {
    const [multiplier, divisor] = fractionFor(ratio, mostAmount);
    return carryOver(result, times(amount, multiplier), divisor, this.slots.newState());
  }

  private addTo(name: OdometryName, amount: Expr, divisor: number, carry = this.slots.newState()) {
    const { scratch } = this;
    return [carryOver(scratch, amount, divisor, carry), increase(this.slotOf(name), load(scratch))];
  }

  /** How much farther the right wheel goes than the left, for a thousandth of a degree. */
  private get leadPerMillidegree(): number {
    return (Math.PI * this.drivetrain.wheelBaseMm) / 180;
  }

  /** Shares the travel out afresh between the wheels, to agree with the turn that was sensed. */
  private correctSlip(heading: Sensor): Block {
    const { scratch, turn } = this;
    const [left, right] = this.steps;
    const wasAlive = this.slots.newState();
    const { stale } = heading;
    const isAlive = and(stale ? [slotIs(stale.ageSlot, "<=", stale.afterMs)] : []);
    const slip = minus(load(turn), minus(load(right), load(left)));
    return block(
      this.changeIn(heading),
      when(and([isAlive, load(wasAlive)]), [
        this.scale(turn, load(scratch), this.leadPerMillidegree),
        carryOver(scratch, slip, 2, this.slots.newState()),
        store(left, minus(load(left), load(scratch))),
        increase(right, load(scratch)),
      ]),
      store(wasAlive, isAlive),
    );
  }

  private measureSpeeds(): Block {
    const { stepMs, steps, speeds } = this;
    const smoothed = speeds.map((speed, side) => {
      const unspent = this.slots.newState();
      return [
        increase(unspent, load(steps[side])),
        store(speed, over(load(unspent), plus(load(stepMs), SMOOTHING_MS))),
        store(unspent, minus(load(unspent), times(load(speed), load(stepMs)))),
      ];
    });
    const mean = over(plus(...speeds.map(load)), 2);
    return block(smoothed, store(this.slotOf("wheels.speed"), mean));
  }

  private movePose(): Block {
    const { scratch, turn, slots } = this;
    const [left, right] = this.steps.map(load);
    const twice = plus(left, right);
    const [angle, millidegrees] = [slots.newState(), slots.newState()];
    const sine = sineOf(angle, () => slots.newState());
    // Long steps get a coarser sine, so that the product fits.
    const coarser = 2 ** Math.max(0, Math.ceil(Math.log2((this.mostTravel * FULL_SINE) / 2 ** 30)));
    const along = (name: OdometryName) => [
      store(scratch, coarser > 1 ? over(sine, coarser) : sine),
      this.addTo(name, times(twice, load(scratch)), (2000 * FULL_SINE) / coarser),
    ];
    const halfway = plus(
      times(load(this.slotOf("pose.heading")), DEGREE),
      times(minus(load(millidegrees), over(load(turn), 2)), MILLIDEGREE),
    );
    return block(
      this.addTo("wheels.distance", twice, 2000),
      this.scale(turn, minus(right, left), 1 / this.leadPerMillidegree, this.mostTravel),
      this.addTo("pose.heading", load(turn), 1000, millidegrees),
      store(angle, halfway),
      along("pose.y"),
      increase(angle, 2 ** 30),
      along("pose.x"),
    );
  }
}
