import { Result, Slot } from "../../runtime/abi.js";
import { binary, block, exit, load, not, or, slotIs, store, when } from "../../ir/build.js";
import type { Parts } from "../../ir/build.js";
import type { Block, Expr, Statement } from "../../ir/types.js";
import { on } from "../lower/code.js";
import { ALWAYS, DURATION, type Catalogue, type Lowering } from "./node-type.js";

export interface Timer {
  /** A slot that is 0 while the timer is stopped, and 1 once it has started. */
  readonly state: number;
  /** Starts it, unless it has started already. */
  readonly start: Block;
  /** Whether the node's `ms` have passed since then. */
  readonly isUp: Expr;
  readonly reset: Statement;
}

/** Whether `ms` have passed since the time in a slot. */
export function hasPassed(ms: Expr, since: number): Expr {
  // Subtracting first keeps this right when the clock wraps.
  const elapsed = binary(load(Slot.Now), "-", load(since));
  // A time too long ago to measure looks negative.
  return or([binary(elapsed, ">=", ms), binary(elapsed, "<", 0)]);
}

/** Whether a tick has gone by between this one and the one whose number is in a slot. */
export function missedATick(lastTick: number): Expr {
  return binary(binary(load(Slot.Ticks), "-", load(lastTick)), ">", 1);
}

export function timer(lowering: Lowering): Timer {
  const [state, since] = [lowering.state(), lowering.state()];
  return {
    state,
    start: when(slotIs(state, "==", 0), [store(state, 1), store(since, load(Slot.Now))]),
    isUp: hasPassed(lowering.input("ms"), since),
    reset: store(state, 0),
  };
}

/** Handlers that reset the timer when the child's run is over. */
export function untilOver({ reset }: Timer): {
  running: Parts;
  otherwise: (result: Result) => Parts;
} {
  return { running: exit(Result.Running), otherwise: (result) => [reset, exit(result)] };
}

const DELAY_IS_OVER = 2;

export const TIMED: Catalogue = {
  Wait: {
    kind: "action",
    takesTime: true,
    ports: { ms: DURATION },
    lower(_, lowering) {
      const { start, isUp, reset } = timer(lowering);
      return {
        tick: block(start, when(isUp, [reset, exit(Result.Success)]), exit(Result.Running)),
        halt: [reset],
      };
    },
  },

  Timeout: {
    kind: "decorator",
    ports: { ms: DURATION },
    haltsWhatItTicks: ALWAYS,
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const clock = timer(lowering);
      const halt = block(child.halt, clock.reset);
      const running = [when(clock.isUp, [halt, exit(Result.Failure)]), exit(Result.Running)];
      return { tick: block(clock.start, on(child, { ...untilOver(clock), running })), halt };
    },
  },

  Delay: {
    kind: "decorator",
    takesTime: true,
    commits: true,
    ports: { ms: DURATION },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const clock = timer(lowering);
      const wait = when(slotIs(clock.state, "!=", DELAY_IS_OVER), [
        clock.start,
        when(not(clock.isUp), exit(Result.Running)),
        store(clock.state, DELAY_IS_OVER),
      ]);
      return {
        tick: block(wait, on(child, untilOver(clock))),
        halt: block(child.halt, clock.reset),
      };
    },
  },

  Cooldown: {
    kind: "decorator",
    commits: true,
    ports: { ms: DURATION },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const { state, start, isUp, reset } = timer(lowering);
      return {
        tick: block(
          when(load(state), [when(not(isUp), exit(Result.Failure)), reset]),
          on(child, { success: [start, exit(Result.Success)] }),
        ),
        halt: child.halt,
      };
    },
  },

  Debounce: {
    kind: "decorator",
    ports: { ms: DURATION },
    lower(node, lowering) {
      const [child] = lowering.children(node);
      const { start, isUp, reset } = timer(lowering);
      const [believed, seen, lastTick] = [lowering.state(), lowering.state(), lowering.state()];
      return {
        tick: block(
          when(missedATick(lastTick), reset),
          store(lastTick, load(Slot.Ticks)),
          on(child, { success: store(seen, 1), failure: store(seen, 0) }),
          when(slotIs(seen, "!=", load(believed)), [
            start,
            when(not(isUp), exit(load(believed))),
            store(believed, load(seen)),
          ]),
          reset,
          exit(load(believed)),
        ),
        halt: child.halt,
      };
    },
  },
};
