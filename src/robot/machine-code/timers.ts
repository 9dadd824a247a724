import type { Alarm, Polling, Registers } from "../../chips/registers/registers.js";
import type { Timer } from "../../devices/machine-code.js";
import { and, binary, block, increase, load, shared, slotIs, store, when } from "../../ir/build.js";
import type { Parts } from "../../ir/build.js";
import type { Block } from "../../ir/types.js";

interface Task {
  /** The count at which it was started, or 0 while it is not running. */
  readonly since: number;
  readonly counts: number;
  readonly body: Block;
}

/** The timers that run in one interrupt: at an alarm that is set for the soonest, or by polling. */
export class Timers {
  readonly alarm?: Alarm;
  private readonly polling?: Polling & { readonly heartbeat: number };
  /** A backstop comes first. */
  private readonly tasks: Task[] = [];

  constructor(
    private readonly registers: Registers,
    private readonly newWord: () => number,
    /** How often the interrupt comes, on a chip with no alarm. */
    private readonly pollMs: number,
  ) {
    if ("hook" in registers.timer) this.alarm = registers.timer;
    else this.polling = { ...registers.timer, heartbeat: newWord() };
  }

  /** A project's code can end the polling. Then this is left undone, from the next time on. */
  ifAlive(body: Block): Block {
    const { polling } = this;
    return polling ? when(load(polling.heartbeat), [store(polling.heartbeat, 0), body]) : body;
  }

  /** With `isBackstop`, the alarm is never set further ahead than this, so a start need not ring it. */
  add(ms: number, body: (self: Timer) => Parts, { isBackstop = false } = {}): Timer {
    const since = this.newWord();
    const start = shared(
      this.registers.clock.use(since),
      // It must be neither 0 nor in the future.
      store(since, binary(binary(load(since), "-", 1), "|", 1)),
      !isBackstop && this.alarm?.ringNow,
    );
    // Polling takes the look that is nearest in time.
    const waitMs = this.alarm || ms < this.pollMs ? ms : ms - this.pollMs / 2;
    const task = { since, counts: Math.ceil(waitMs * this.registers.countsPerMs) + 2 };
    this.tasks[isBackstop ? "unshift" : "push"]({ ...task, body: block(body({ start })) });
    return { start };
  }

  /** The body of the interrupt. */
  handler(): Block {
    const { alarm, polling, registers, tasks } = this;
    const [left, soonest] = [this.newWord(), this.newWord()];
    const looks = tasks.map(({ since, counts, body }) =>
      when(load(since), [
        registers.clock.use(left),
        store(left, binary(binary(load(since), "-", load(left)), "+", counts)),
        // More than its whole time is left only if the clock has been restarted.
        when(
          and([slotIs(left, ">", 0), slotIs(left, "<=", counts)]),
          alarm && store(soonest, binary(load(soonest), "min", load(left))),
          [store(since, 0), body],
        ),
      ]),
    );
    if (polling) return block(polling.keepTime, store(polling.heartbeat, 1), looks);
    return block(
      alarm!.acknowledge,
      store(soonest, tasks[0].counts),
      looks,
      registers.clock.use(left),
      // A count later, to be sure that it is due by then.
      increase(soonest, binary(load(left), "+", 1)),
      alarm!.setFor(load(soonest)),
    );
  }
}
