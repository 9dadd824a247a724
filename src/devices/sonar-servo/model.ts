import { clamp, radians } from "../../world/geometry.js";
import type { Model } from "../device.js";
import { createTurret, noteAim, noteAnswer, type Pace } from "./board.js";
import { PULSE_PERIOD_MS } from "./pace.js";

/** A servo that sets off at its next pulse, and turns just as fast as the config says. */
export function servoModel(pace: Pace, now: () => number) {
  const turret = createTurret(pace);
  /** Where it was bound, from when, and from where. The latest comes last. */
  let turns = [{ ms: -Infinity, from: 0, to: 0 }];

  function degreesAt(ms: number): number {
    const { ms: began, from, to } = turns.findLast((turn) => turn.ms <= ms)!;
    const most = (ms - began) / pace.msPerDegree;
    return from + clamp(to - from, -most, most);
  }

  function aim(degrees: number): void {
    const ms = (Math.floor(now() / PULSE_PERIOD_MS) + 1) * PULSE_PERIOD_MS;
    const current = turns.findLast((turn) => turn.ms <= now())!;
    turns = [current, { ms, from: degreesAt(ms), to: degrees }];
    noteAim(turret, degrees);
  }

  return {
    /** Radians to the left. */
    turn: (): number => radians(degreesAt(now())),
    /** Adds the servo's channels to those of the sonar of this name. */
    carrying: (name: string, sonar: Model): Model => ({
      ...sonar,
      warmUpMs: sonar.warmUpMs! + pace.mostMs,
      write: (_, degrees) => aim(Number(degrees)),
      read(channel) {
        if (channel !== name) return turret.waitMs === 0;
        const reading = sonar.read!(channel);
        if (reading !== undefined) noteAnswer(turret);
        return reading;
      },
    }),
  };
}
