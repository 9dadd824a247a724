import type { Segment } from "../../world/geometry.js";
import { circuitOf, distanceFrom, LapTimer, lineOf } from "../../world/line.js";
import type { Obstacles } from "../../world/obstacles.js";
import type { Point } from "../../world/room.js";
import type { RunEvent } from "../scene.js";
import { goalsOf, type Goal } from "./goals.js";
import { describeGoal, type GoalReport, type RunReport } from "./report.js";

/** Watches one run: times its laps, measures how it keeps to the line, and judges the room's goals. */
export class Referee {
  private readonly line: Segment[];
  private readonly lapTimer?: LapTimer;
  private readonly goals: Goal[];
  private readonly verdicts = new Map<Goal, GoalReport>();
  private readonly withinMs: number;
  private readonly offLine = { most: 0, timesMs: 0 };
  private events: RunEvent[] = [];
  private ms = 0;

  constructor(obstacles: Obstacles) {
    const { room } = obstacles;
    const circuit = circuitOf(room);
    this.line = lineOf(room);
    this.lapTimer = circuit && new LapTimer(circuit);
    this.goals = goalsOf(obstacles, this.lapTimer);
    this.withinMs = room.goals.withinMs ?? Infinity;
  }

  see(robot: Point, ms: number): void {
    const offLineMm = distanceFrom(this.line, robot);
    this.offLine.most = Math.max(this.offLine.most, offLineMm);
    this.offLine.timesMs += offLineMm * (ms - this.ms);
    this.ms = ms;
    if (this.lapTimer) this.timeLap(this.lapTimer, robot);

    for (const goal of this.goals) {
      if (this.verdicts.has(goal)) continue;
      if ("breach" in goal) {
        const why = goal.breach({ robot, offLineMm });
        if (why) this.rule(goal, why);
      } else if (ms > this.withinMs) this.rule(goal, `time was up, and ${goal.shortfall()}`);
      else if (goal.isDone({ robot, offLineMm })) this.rule(goal);
    }
  }

  /** At the run's end, what is not done is missed, and what was kept to is met. */
  finish(): void {
    for (const goal of this.goals) {
      if (!this.verdicts.has(goal))
        this.rule(goal, "breach" in goal ? undefined : goal.shortfall());
    }
  }

  /** What has happened since the last call. */
  takeEvents(): RunEvent[] {
    const { events } = this;
    this.events = [];
    return events;
  }

  /** It leaves out what the room gives no meaning, and goals that are still open. */
  report(): Pick<RunReport, "goals" | "lapsMs" | "offLineMm"> {
    const { goals, lapTimer, line, offLine } = this;
    const mean = Math.round(offLine.timesMs / (this.ms || 1));
    return {
      ...(goals.length > 0 && { goals: goals.flatMap((goal) => this.verdicts.get(goal) ?? []) }),
      ...(lapTimer && { lapsMs: lapTimer.lapsMs }),
      ...(line.length > 0 && { offLineMm: { mean, most: Math.round(offLine.most) } }),
    };
  }

  private timeLap(timer: LapTimer, robot: Point): void {
    const before = timer.lapsMs.length;
    timer.see(robot, this.ms);
    if (timer.lapsMs.length === before) return;
    const seconds = (timer.lapsMs[before] / 1000).toFixed(2);
    this.events.push({ kind: "note", text: `lap ${before + 1} took ${seconds} s` });
  }

  private rule(goal: Goal, why?: string): void {
    const verdict = { goal: goal.text, met: !why, ms: Math.round(this.ms), ...(why && { why }) };
    this.verdicts.set(goal, verdict);
    this.events.push({ kind: why ? "miss" : "goal", text: describeGoal(verdict) });
  }
}
