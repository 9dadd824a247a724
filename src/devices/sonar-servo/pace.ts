import type { Pace } from "./board.js";

/** To either side of straight ahead. */
export const REACH_DEGREES = 90;
/** A servo learns of a new aim only from its next pulse. */
export const PULSE_PERIOD_MS = 20;
/** An answer may be to a ping of so long before. */
const LONGEST_ECHO_MS = 38;
/** The sonar's filter gives the nearer of so many echoes. */
const ECHOES_IN_A_READING = 2;

export function paceOf(msPerDegree: number, stepMs: number): Pace {
  const leastMs = PULSE_PERIOD_MS + LONGEST_ECHO_MS + ECHOES_IN_A_READING * stepMs;
  return { msPerDegree, stepMs, leastMs, mostMs: leastMs + 2 * REACH_DEGREES * msPerDegree };
}
