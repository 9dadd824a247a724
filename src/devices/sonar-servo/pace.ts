/**
 * When a reading belongs to a new aim. A servo tells nothing of where it is, so the drivers count
 * down a wait, by `stepMs` at each of the sonar's answers.
 */
export interface Pace {
  readonly msPerDegree: number;
  /** The least time from one answer that a tick sees to the next. */
  readonly stepMs: number;
  /** The wait, apart from the turning. */
  readonly leastMs: number;
  /** The wait after a turn from end to end, and at boot, when the servo could be anywhere. */
  readonly mostMs: number;
}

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
