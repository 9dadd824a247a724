import type { Wheel } from "../../devices/machine-code.js";
import { binary, block, increase, load, or, routine, run, select } from "../../ir/build.js";
import { shared, store, when, not, type Operand } from "../../ir/build.js";
import type { Block, Expr, Statement } from "../../ir/types.js";
import { Control } from "../../runtime/abi.js";
import { Event } from "../../runtime/protocol.js";
import type { Timers } from "./timers.js";

const LEAST_LEASE_MS = 100;
const LEASE_TICKS = 3;

/** How long the wheels may turn with no tick finishing. */
export function leaseMs(tickMs: number): number {
  return Math.max(LEAST_LEASE_MS, LEASE_TICKS * tickMs);
}

interface Means {
  readonly timers: Timers;
  readonly tickMs: number;
  /** Whether the tree is. */
  readonly isRunning: Expr;
  newWord(): number;
}

/** Both wheels, and the two things that hold them from an interrupt: the lease and the button. */
export class Wheels {
  /** Where `drive` takes the speeds from. */
  readonly speeds: readonly number[];
  readonly drive: Block;
  readonly stop: Block;
  /** For a tick that has finished. */
  readonly renewLease: Block;
  /** For the button's interrupt. */
  readonly press: Block;
  private readonly isHeld: Expr;
  private readonly hasLapsed: number;

  constructor(wheels: readonly Wheel[], { timers, tickMs, isRunning, newWord }: Means) {
    this.speeds = [newWord(), newWord()];
    const [isDriving, hasLapsed] = [newWord(), newWord()];
    this.hasLapsed = hasLapsed;
    const allLow = shared(wheels.map(({ stop }) => stop));
    const isHeld = or([load(hasLapsed), load(Control.Press), not(load(isDriving))]);
    this.isHeld = isHeld;
    const send = run(
      routine(
        block(
          when(
            not(isHeld),
            wheels.map(({ drive }, side) =>
              drive(load(this.speeds[side]), load(Control.TrimLeft + side)),
            ),
          ),
          // An interrupt may have begun a hold meanwhile, and must not be undone.
          when(isHeld, allLow),
        ),
      ),
    );
    this.drive = block(store(isDriving, 1), send);
    this.stop = block(store(isDriving, 0), allLow);

    const [left, right] = this.speeds.map((speed) => load(speed));
    const lapse = block(
      store(hasLapsed, 1),
      allLow,
      when(binary(left, "|", right), increase(Control.Lapses, load(isDriving))),
    );
    const lease = timers.add(leaseMs(tickMs), () => lapse, { isBackstop: true });
    this.renewLease = shared(lease.start, when(load(hasLapsed), [store(hasLapsed, 0), send]));

    // What it stops now, it must not start because something else has stopped it too.
    const canOnlyStop = binary(binary(load(isDriving), "|", load(Control.Press)), "|", isRunning);
    this.press = block(raise(select(canOnlyStop, Event.Stop, Event.Button)), allLow);
  }

  driven(side: number): Expr {
    return select(this.isHeld, 0, load(this.speeds[side]));
  }

  /** For a tick: has JavaScript hear of any press. One that a busy board sees late only stops it. */
  reportPress(report: Block, reported: number): Block {
    return when(load(Control.Press), [
      when(load(this.hasLapsed), raise(Event.Stop)),
      store(reported, load(Control.Press)),
      report,
      // A second press meanwhile has made it a stop, which the next tick reports.
      when(binary(load(reported), "==", load(Control.Press)), store(Control.Press, 0)),
    ]);
  }
}

function raise(event: Operand): Statement {
  return store(Control.Press, event);
}
