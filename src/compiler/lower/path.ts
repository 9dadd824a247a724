import { Slot } from "../../runtime/abi.js";
import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { abs, and, binary, clamp, increase, load, not, or } from "../../ir/build.js";
import { routine, exit, select, shared, slotIs, store, when } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";
import { travelToTurn } from "../drivetrain.js";
import { NEAR, type WheelControl } from "./wheel-control.js";

/** In millimetres a second. More would overflow. */
export const FASTEST_MOVE = 2000;
const CREEP = 5;
/** A wheel's share of the faster wheel's travel is in so many parts. */
const WHOLE = 8192;
/** A move is over when the wheels are this near and this slow. */
const ARRIVAL = { degrees: 0.4, counts: 1.5, mmPerSecond: 10 };
/** They may try for so long, or for so many of the control's response times. */
const SETTLING = { ms: 1000, responses: 12 };

/**
 * Takes each wheel a given distance, so that both start and end together. The faster one speeds up,
 * cruises and slows down. Lengths are in micrometres.
 */
export class Path {
  /** Slots: how far each wheel has yet to be sent, and the speed limit in millimetres a second. */
  readonly toGo: readonly number[];
  readonly limit: number;
  /** For a move's first tick, once `toGo` is set. */
  readonly begin: Block;
  /** For each later tick. */
  readonly advance: Block;
  /** For every tick: sets the speeds that the wheels should have. */
  readonly plan: Block;
  /** If the time to settle is up, it is enough to be so near that the next move makes up the rest. */
  readonly hasArrived: Expr;
  readonly hasGivenUp: Expr;

  constructor(control: WheelControl) {
    const { wheels, drivetrain, acceleration, stepMs, isFlatOut, newSlot } = control;
    const toGo = (this.toGo = wheels.map(newSlot));
    const shares = wheels.map(newSlot);
    /** The faster wheel's distance to go and its speed, and how long the move has been settling. */
    const [length, pace, settlingMs] = [newSlot(), newSlot(), newSlot()];
    const [limit, scratch] = [newSlot(), newSlot()];
    this.limit = limit;

    const headway = plus(
      ...wheels.map(({ speed }, side) => times(load(speed), load(shares[side]))),
    );
    this.begin = shared(
      store(length, binary(abs(load(toGo[0])), "max", abs(load(toGo[1])))),
      // Coarser units keep the product within a word.
      store(scratch, plus(over(load(length), 16 * WHOLE), 1)),
      shares.map((share, side) => {
        const [own, longer] = [toGo[side], length].map((slot) => over(load(slot), load(scratch)));
        return store(share, over(times(own, WHOLE), longer));
      }),
      store(pace, times(clamp(over(headway, 2 * WHOLE), 0, FASTEST_MOVE), 1000)),
      store(settlingMs, 0),
    );

    this.advance = shared(
      store(length, binary(minus(load(length), over(times(load(pace), stepMs), 1000)), "max", 0)),
      wheels.map(({ behind }, side) => {
        const share = load(shares[side]);
        const rest = over(times(binary(load(length), "%", WHOLE), share), WHOLE);
        return [
          store(scratch, plus(times(over(load(length), WHOLE), share), rest)),
          increase(behind, minus(load(toGo[side]), load(scratch))),
          store(toGo[side], load(scratch)),
        ];
      }),
      when(not(or([load(length), load(Slot.Held)])), increase(settlingMs, stepMs)),
    );

    const speed = load(scratch);
    const room = clamp(
      minus(load(length), over(times(speed, stepMs), 2)),
      0,
      Math.floor((2 ** 31 - 1) / acceleration),
    );
    // One step of Newton's method towards the speed from which it can just stop: it is never far off.
    const stoppable = over(plus(speed, over(over(times(room, acceleration), 500), speed)), 2);
    const change = times(stepMs, acceleration);
    this.plan = shared(
      store(scratch, binary(over(load(pace), 1000), "max", 1)),
      store(scratch, binary(binary(stoppable, "max", CREEP), "min", load(limit))),
      when(isFlatOut, store(scratch, 0)),
      store(
        pace,
        clamp(times(speed, 1000), minus(load(pace), times(change, 2)), plus(load(pace), change)),
      ),
      when(or([not(load(length)), load(Slot.Held)]), store(pace, 0)),
      wheels.map(({ wanted }, side) =>
        store(wanted, over(times(over(load(pace), 8), load(shares[side])), WHOLE / 8)),
      ),
    );

    const mostMs = Math.max(SETTLING.ms, Math.round(SETTLING.responses * control.responseMs));
    this.hasGivenUp = slotIs(settlingMs, ">=", mostMs);
    const isWithin = (mm: number) =>
      wheels.map(({ behind }, side) => {
        const nearMm = Math.max(mm, ARRIVAL.counts * drivetrain.wheels[side].mmPerCount);
        return binary(abs(load(behind)), "<=", Math.round(1000 * nearMm));
      });
    const isSlow = wheels.map(({ speed }) => binary(abs(load(speed)), "<=", ARRIVAL.mmPerSecond));
    const isOver = or([
      and([...isWithin(travelToTurn(ARRIVAL.degrees, drivetrain)), ...isSlow]),
      and([
        this.hasGivenUp,
        ...isWithin(Math.min(NEAR.mm, travelToTurn(NEAR.degrees, drivetrain))),
      ]),
    ]);
    this.hasArrived = routine([exit(select(load(length), 0, isOver))]);
  }
}
