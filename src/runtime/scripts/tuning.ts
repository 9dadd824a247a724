import { Slot } from "../abi.js";
import type { SetTimer } from "../espruino.js";
import { Event, State } from "../protocol.js";

declare const setTimeout: SetTimer;

/** If no write comes in time, the pause becomes a stop, so that no later write sets the robot going. */
export function pauseFor(handle: (event?: Event) => State, pool: Int32Array, ms: number): void {
  handle(Event.Pause);
  const ticks = pool[Slot.Ticks];
  setTimeout(function () {
    if (handle() === State.Paused && pool[Slot.Ticks] === ticks) handle(Event.Stop);
  }, ms);
}

export function wordsAt(pool: Int32Array, slots: readonly number[]): number[] {
  return slots.map((slot) => pool[slot]);
}
