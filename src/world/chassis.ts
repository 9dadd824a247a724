import type { Body } from "./body.js";
import { bearing, between, clamp, distance, isWithin, wrapAngle } from "./geometry.js";
import { approach } from "./motor.js";
import type { Nearest, Obstacles } from "./obstacles.js";
import type { Random } from "./random.js";
import type { Point, Pose } from "./room.js";

/** No two motors are alike: each is up to this share faster or slower than it should be. */
const MOTOR_SPREAD = 0.01;
/** A touch is over once the robot is this far away again. */
const RELEASE_MM = 3;
const LONGEST_STEP_MM = 10;
/** The share of the greatest drain that goes on with the wheels still. */
const IDLE_DRAIN = 0.1;
const CHARGE_OVER_DRAIN = 3;

export interface Collision extends Point {
  readonly ms: number;
  /** The name of what was hit. */
  readonly with: string;
}

/** A round robot on two wheels, which cannot go through things. */
export class Chassis {
  /** Percent, as commanded. */
  motors = { left: 0, right: 0 };
  distanceMm = 0;
  /** How far each wheel's rim has gone forward, whether it gripped or not. */
  readonly rolledMm = { left: 0, right: 0 };
  /** Radians to the left since the start. It does not wrap. */
  turned = 0;
  batteryPercent: number;
  readonly collisions: Collision[] = [];
  /** Called after every few millimetres, however long a tick is. */
  afterStep?: (ms: number) => void;
  private touching: Nearest | undefined;
  /** The same, among the things that it may not touch. */
  private hitting: Nearest | undefined;
  /** In mm a second. */
  private readonly speeds = { left: 0, right: 0 };
  private readonly gains: { readonly left: number; readonly right: number };
  /** The share of each wheel's travel that moves the robot. */
  private readonly grips: { readonly left: number; readonly right: number };
  /** No fixed obstacle is nearer than this, which saves looking on most steps. */
  private clearanceMm = 0;

  constructor(
    public pose: Pose,
    readonly body: Body,
    private readonly obstacles: Obstacles,
    random: Random,
  ) {
    const gain = (): number =>
      (body.topSpeedMmPerSecond / 100) * (1 + random.between(-MOTOR_SPREAD, MOTOR_SPREAD));
    this.gains = { left: gain(), right: gain() };
    // With no slip it draws no number, so that a seed gives the run that it always has.
    const grip = (): number => body.slipPercent && random.between(0, body.slipPercent / 100);
    this.grips = { left: 1 - grip(), right: 1 - grip() };
    this.batteryPercent = obstacles.room.battery.percent;
  }

  /** The bearing of what the robot is touching, if anything. */
  get contact(): number | undefined {
    return this.touching && bearing(this.pose, this.touching.point);
  }

  advance(fromMs: number, toMs: number): void {
    const farthest = (this.body.topSpeedMmPerSecond * (toMs - fromMs)) / 1000;
    const steps = Math.ceil(farthest / LONGEST_STEP_MM);
    const stepMs = (toMs - fromMs) / steps;
    for (let step = 1; step <= steps; step++) {
      const ms = fromMs + step * stepMs;
      this.obstacles.moveTo(ms);
      this.roll(stepMs, ms);
      this.afterStep?.(ms);
    }
    this.useBattery(toMs - fromMs);
  }

  private useBattery(ms: number): void {
    const { places, battery } = this.obstacles.room;
    const { motors, pose } = this;
    const effort = (Math.abs(motors.left) + Math.abs(motors.right)) / 200;
    const isCharging = places.some((it) => it.charges && isWithin(it, pose));
    const rate = isCharging ? CHARGE_OVER_DRAIN : -(IDLE_DRAIN + (1 - IDLE_DRAIN) * effort);
    const percentPerMs = 100 / (1000 * battery.seconds);
    this.batteryPercent = clamp(this.batteryPercent + rate * percentPerMs * ms, 0, 100);
  }

  private roll(stepMs: number, ms: number): void {
    const { grips, rolledMm } = this;
    const left = grips.left * this.travel("left", stepMs);
    const right = grips.right * this.travel("right", stepMs);
    const forward = (left + right) / 2;
    const turn = (right - left) / this.body.wheelBaseMm;
    const { x, y, heading } = this.pose;
    const wanted = {
      x: x + forward * Math.cos(heading + turn / 2),
      y: y + forward * Math.sin(heading + turn / 2),
      heading: wrapAngle(heading + turn),
    };
    // What is in the way stalls the wheels, though a round robot can always turn.
    const blocked = forward * (1 - this.moveTo(wanted, ms));
    rolledMm.left += (left - blocked) / grips.left;
    rolledMm.right += (right - blocked) / grips.right;
    this.turned += turn;
  }

  /** How far a free wheel turns, in mm. */
  private travel(wheel: "left" | "right", ms: number): number {
    const { motorLagMs, deadBandPercent } = this.body;
    const asked = this.motors[wheel];
    const effort = Math.max(0, Math.abs(asked) - deadBandPercent) / (1 - deadBandPercent / 100);
    const wanted = Math.sign(asked) * effort * this.gains[wheel];
    const { speed, mm } = approach(this.speeds[wheel], wanted, ms, motorLagMs);
    this.speeds[wheel] = speed;
    return mm;
  }

  /** Gives the share of the way that was free. */
  private moveTo(wanted: Pose, ms: number): number {
    const { obstacles, pose } = this;
    const step = distance(pose, wanted);
    const mover = obstacles.nearestMover(wanted);
    const near = [mover];
    let share = this.shareBeforeTouching(obstacles.nearestMover(pose), mover);

    this.clearanceMm -= step;
    if (this.clearanceMm < this.body.radiusMm + RELEASE_MM) {
      const fixed = obstacles.nearestFixed(wanted);
      this.clearanceMm = fixed.distance - step;
      share = Math.min(share, this.shareBeforeTouching(obstacles.nearestFixed(pose), fixed));
      near.push(fixed);
    }

    const free = between(pose, wanted, share);
    if (obstacles.pucks.length > 0) near.push(obstacles.nearestPuck(free));
    this.noteTouches(near, wanted, ms);
    if (!obstacles.push({ ...pose, radius: this.body.radiusMm }, free)) {
      share *= this.shareBeforeTouching(obstacles.nearestPuck(pose), obstacles.nearestPuck(free));
    }

    const { x, y } = between(pose, wanted, share);
    this.pose = { x, y, heading: wanted.heading };
    this.distanceMm += step * share;
    return share;
  }

  /** How much of a step can be taken, given what is nearest at its two ends. */
  private shareBeforeTouching({ distance: before }: Nearest, { distance: after }: Nearest): number {
    const { radiusMm } = this.body;
    if (after >= radiusMm || after >= before) return 1;
    return Math.max(0, (before - radiusMm) / (before - after));
  }

  private noteTouches(near: readonly Nearest[], wanted: Point, ms: number): void {
    const { mayTouch } = this.obstacles.room.goals;
    const reach = this.body.radiusMm + RELEASE_MM;
    // What it may touch must not hide what it may not.
    const isHidden = near.some((it) => it.distance < reach && mayTouch.includes(it.name));
    const forbidden = isHidden ? [this.obstacles.nearestApartFrom(mayTouch, wanted)] : near;
    const hit = this.touchAmong(forbidden, this.hitting);
    if (hit && !this.hitting) {
      const { x, y } = hit.point;
      this.collisions.push({
        ms: Math.round(ms),
        with: hit.name,
        x: Math.round(x),
        y: Math.round(y),
      });
    }
    this.hitting = hit;
    this.touching = this.touchAmong(near, this.touching);
  }

  private touchAmong(near: readonly Nearest[], before?: Nearest): Nearest | undefined {
    const reach = this.body.radiusMm + (before ? RELEASE_MM : 0);
    return near.filter((it) => it.distance < reach).sort((a, b) => a.distance - b.distance)[0];
  }
}
