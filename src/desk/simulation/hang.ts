import { UserError } from "../../base/errors.js";
import { Watchdog } from "../../runtime/protocol.js";

/** A board, which is far slower, would have been reset by then. */
export const HANG_MS = 1000 * Watchdog.Seconds;

/** The project's code was cut short, and the run cannot go on. */
export class Hang extends UserError {}

/** A process that was suspended looks hung too, but only a true hang comes again with the same seed. */
export function againIfHung<Result>(first: () => Result, again = first): Result {
  try {
    return first();
  } catch (error) {
    if (error instanceof Hang) return again();
    throw error;
  }
}
