import { Result, Slot } from "../../runtime/abi.js";
import { block, clamp, exit, increase, load, shared, slotIs, store, when } from "../../ir/build.js";
import type { Operand, Parts } from "../../ir/build.js";
import type { Block } from "../../ir/types.js";
import { mayRun, on, type Code } from "./code.js";
import type { Slots } from "./slots.js";

export const FULL_SPEED = 100;

/** One node's say in the motor command. */
export interface MotorRequest {
  ask(left: Operand, right: Operand): Block;
  /** For its halt. Empty where no halt can come after an `ask` in the same tick. */
  readonly withdraw: Block;
}

/**
 * The last request of a tick wins, unless its branch is halted later in that tick. Most trees cannot
 * do that, and just overwrite the command. In the others, requests that can be withdrawn take a turn
 * number and are kept apart until the tick is over, and the rest note how many turns they overrule.
 */
export class MotorRequests {
  private readonly turns?: { readonly latest: number; readonly winning: number };
  private readonly kept: { left: number; right: number; turn: number }[] = [];
  /** Withdrawals of requests whose nodes may have ended, and so will not be halted themselves. */
  private readonly leftBehind: Block[] = [];

  constructor(
    private readonly slots: Slots,
    anyWithdrawable: boolean,
  ) {
    if (anyWithdrawable) this.turns = { latest: slots.newState(), winning: slots.newState() };
  }

  add(withdrawable: boolean, mayEnd: boolean): MotorRequest {
    const { slots, turns } = this;
    const own = withdrawable
      ? { left: slots.newState(), right: slots.newState(), turn: slots.newState() }
      : undefined;
    const withdraw = own ? [store(own.turn, 0)] : [];
    if (own) this.kept.push(own);
    if (own && mayEnd) this.leftBehind.push(withdraw);
    return {
      ask: (left, right) =>
        block(
          store(own?.left ?? Slot.WantLeft, clamp(left, -FULL_SPEED, FULL_SPEED)),
          store(own?.right ?? Slot.WantRight, clamp(right, -FULL_SPEED, FULL_SPEED)),
          turns && own && increase(turns.latest),
          turns && store(own?.turn ?? turns.winning, load(turns.latest)),
        ),
      withdraw,
    };
  }

  /**
   * Lowers a branch whose halt withdraws all that it has asked for in the tick. Otherwise a move
   * that ends on every tick, under a `Forever`, would drive on however often the branch was halted.
   */
  branch(lower: () => Code): Code {
    const before = this.leftBehind.length;
    const code = lower();
    if (this.leftBehind.length === before || !mayRun(code)) return code;
    const withdraw = shared(this.leftBehind.splice(before));
    this.leftBehind.push(withdraw);
    const running = this.slots.newState();
    const otherwise = (result: Result): Parts => [
      store(running, Number(result === Result.Running)),
      exit(result),
    ];
    return {
      tick: on(code, { otherwise }),
      halt: shared(code.halt, when(load(running), [withdraw, store(running, 0)])),
      outcomes: code.outcomes,
    };
  }

  /** The slots that `settle` leaves at 0. */
  get turnSlots(): number[] {
    const { turns, kept } = this;
    return turns ? [turns.latest, turns.winning, ...kept.map(({ turn }) => turn)] : [];
  }

  /** Runs after the tree, and leaves the winning request in `WantLeft` and `WantRight`. */
  settle(): Block {
    const { turns } = this;
    if (!turns) return [];
    const contests = this.kept.map(({ left, right, turn }) =>
      when(load(turn), [
        when(slotIs(turn, ">", load(turns.winning)), [
          store(turns.winning, load(turn)),
          store(Slot.WantLeft, load(left)),
          store(Slot.WantRight, load(right)),
        ]),
        store(turn, 0),
      ]),
    );
    return when(
      load(turns.latest),
      shared(contests, store(turns.latest, 0), store(turns.winning, 0)),
    );
  }
}
