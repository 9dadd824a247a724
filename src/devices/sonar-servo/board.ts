import type { AnalogWrite, Pin } from "../../runtime/espruino.js";
import { SERVO_PULSES, type Setter } from "../../runtime/pins/pin-robot.js";

declare const analogWrite: AnalogWrite;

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

export interface Turret {
  readonly pace: Pace;
  degrees: number;
  waitMs: number;
  /** The sonar writes here, in place of the readings: its distance, and 0 when it has answered. */
  readonly inbox: Int32Array;
}

export function createTurret(pace: Pace): Turret {
  return { pace: pace, degrees: 0, waitMs: pace.mostMs, inbox: new Int32Array([0, 1]) };
}

export function inboxOf(turret: Turret): Int32Array {
  return turret.inbox;
}

/** A turn that is under way counts too. The last answer may have taken a step too much off it. */
export function noteAim(turret: Turret, degrees: number): void {
  const pace = turret.pace;
  const turnMs = Math.abs(degrees - turret.degrees) * pace.msPerDegree;
  if (turnMs) {
    turret.waitMs = Math.min(
      Math.max(turret.waitMs + pace.stepMs, pace.leastMs) + turnMs,
      pace.mostMs,
    );
  }
  turret.degrees = degrees;
}

export function noteAnswer(turret: Turret): void {
  turret.waitMs = Math.max(0, turret.waitMs - turret.pace.stepMs);
}

/** `centre` is the pulse for straight ahead, in hundredths of a millisecond, of which a degree is one. */
export function aimer(turret: Turret, pin: Pin, centre: number, sign: number): Setter {
  return function (degrees) {
    analogWrite(pin, (centre + sign * degrees) / 2000, SERVO_PULSES);
    noteAim(turret, degrees);
  };
}

export function passOn(turret: Turret, readings: Int32Array, place: number, ready: number): void {
  if (!turret.inbox[1]) {
    turret.inbox[1] = 1;
    readings[place] = turret.inbox[0];
    readings[place + 1] = 0;
    noteAnswer(turret);
  }
  readings[ready] = +!turret.waitMs;
}
