import { Slot } from "../../runtime/abi.js";
import { block, clamp, increase, load, slotIs, store, when, type Operand } from "../ir/build.js";
import type { Block } from "../ir/types.js";
import type { Slots } from "./slots.js";

export const FULL_SPEED = 100;

/** One node's say in the motor command. */
export interface MotorRequest {
  ask(left: Operand, right: Operand): Block;
  /** For its halt. Empty where no halt can come after an `ask` in the same tick. */
  readonly withdraw: Block;
}

/**
 * The last request of a tick wins, unless its node is halted later in that tick. Most trees cannot
 * do that, and just overwrite the command. In the others every request takes a turn number, and
 * those that can be withdrawn are kept apart until the tick is over.
 */
export class MotorRequests {
  private readonly turns?: { readonly latest: number; readonly winning: number };
  private readonly kept: { left: number; right: number; turn: number }[] = [];

  constructor(
    private readonly slots: Slots,
    anyWithdrawable: boolean,
  ) {
    if (anyWithdrawable) this.turns = { latest: slots.newState(), winning: slots.newState() };
  }

  add(withdrawable: boolean): MotorRequest {
    const { slots, turns } = this;
    const own = withdrawable
      ? { left: slots.newState(), right: slots.newState(), turn: slots.newState() }
      : undefined;
    if (own) this.kept.push(own);
    return {
      ask: (left, right) =>
        block(
          store(own?.left ?? Slot.WantLeft, clamp(left, -FULL_SPEED, FULL_SPEED)),
          store(own?.right ?? Slot.WantRight, clamp(right, -FULL_SPEED, FULL_SPEED)),
          turns && [increase(turns.latest), store(own?.turn ?? turns.winning, load(turns.latest))],
        ),
      withdraw: own ? [store(own.turn, 0)] : [],
    };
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
    return block(contests, store(turns.latest, 0), store(turns.winning, 0));
  }
}
