import { createSonarFilter } from "../../devices/sonar/board.js";
import { ping } from "../../devices/sonar/echo.js";
import type { ResolvedInput } from "../../robot/defaults.js";
import type { Mounting } from "../../robot/hardware.js";
import type { Project } from "../../robot/project.js";
import { Limit } from "../../runtime/abi.js";
import type { IRobot } from "../../runtime/robot.js";
import { Chassis } from "../../world/chassis.js";
import {
  carried,
  clamp,
  distance,
  nearestOnSegment,
  radians,
  segmentsOf,
  wrapAngle,
  type Segment,
} from "../../world/geometry.js";
import type { Obstacles } from "../../world/obstacles.js";
import type { Random } from "../../world/random.js";
import type { Pose } from "../../world/room.js";

const MM_PER_MS_OF_ECHO = 171.5;
/** An HC-SR04 that hears nothing ends its pulse after 38 ms. */
const NO_ECHO_MM = 38 * MM_PER_MS_OF_ECHO;
/** A sensor with no stated position is this far out from the centre, as a share of the radius. */
const RIM = 0.85;
/** To either side of the way that it faces. */
const BUMPER_REACH = radians(75);
const LINE_SPOT_MM = 8;
/** The share of the greatest drain that goes on with the wheels still. */
const IDLE_DRAIN = 0.1;
const CHARGE_OVER_DRAIN = 3;

/** The `IRobot` of a two-wheeled robot in a room. */
export class SimulatedRobot implements IRobot {
  readonly chassis: Chassis;
  readonly sonarMounts: readonly Pose[];
  /** The run starts at 0. The robot is switched on earlier, so that each sonar has answered. */
  private clock: number;
  private readings: Int32Array = new Int32Array();
  private readonly filters: ((mm: number) => number)[];
  private readonly inputs: (() => number)[];
  private readonly tape: readonly (Segment & { readonly width: number })[];
  private batteryPercent: number;
  private nextPing: { readonly ms: number; readonly sonar: number };
  private echoes: { readonly ms: number; readonly sonar: number; readonly mm: number }[] = [];

  constructor(
    private readonly project: Pick<Project, "config" | "shape">,
    private readonly obstacles: Obstacles,
    start: Pose,
    private readonly random: Random,
  ) {
    const { config, shape } = project;
    this.chassis = new Chassis(start, config.body, obstacles, random);
    this.sonarMounts = shape.sonars.map(({ name }) => this.mountOf(config.sonars[name].at));
    this.filters = shape.sonars.map(({ maxMm }) => createSonarFilter(maxMm));
    this.inputs = shape.inputs.map(({ name }) => this.sensorFor(config.inputs[name]));
    this.tape = obstacles.room.tape.flatMap(({ points, width }) =>
      segmentsOf(points).map((segment) => ({ ...segment, width })),
    );
    this.batteryPercent = obstacles.room.battery.percent;
    const firstRoundMs = (shape.sonars.length + 1) * config.pingGapMs;
    this.clock = -(Math.ceil(firstRoundMs / shape.tickMs) + 1) * shape.tickMs;
    const firstPingMs = shape.sonars.length > 0 ? this.clock + config.pingGapMs : Infinity;
    this.nextPing = { ms: firstPingMs, sonar: 0 };
  }

  now(): number {
    return this.clock;
  }

  attach(readings: Int32Array): void {
    this.readings = readings;
    this.project.shape.sonars.forEach(({ maxMm }, sonar) => {
      readings.set([maxMm, Limit.Age], 2 * sonar);
    });
  }

  sense(): void {
    this.inputs.forEach((read, input) => (this.readings[2 * this.filters.length + input] = read()));
  }

  drive(left: number, right: number): void {
    this.chassis.motors = { left, right };
  }

  output(): void {
    // Nothing in a room answers to an output. The tree's own variable shows its value.
  }

  stop(): void {
    this.drive(0, 0);
  }

  /** Lets time pass: the robot moves, and its sonars are pinged in turn, as on a board. */
  advance(ms: number): void {
    const until = this.clock + ms;
    while (this.nextPing.ms <= until) {
      const { ms: pingMs, sonar } = this.nextPing;
      this.moveUntil(pingMs);
      const pose = carried(this.chassis.pose, this.sonarMounts[sonar]);
      const mm = ping(pose, this.obstacles, this.random) ?? NO_ECHO_MM;
      this.echoes.push({ ms: pingMs + mm / MM_PER_MS_OF_ECHO, sonar, mm });
      this.nextPing = {
        ms: pingMs + this.project.config.pingGapMs,
        sonar: (sonar + 1) % this.filters.length,
      };
    }
    this.moveUntil(until);
    for (const { sonar, mm } of this.echoes.filter((echo) => echo.ms <= until)) {
      this.readings[2 * sonar] = this.filters[sonar](Math.round(mm));
      this.readings[2 * sonar + 1] = 0;
    }
    this.echoes = this.echoes.filter((echo) => echo.ms > until);
  }

  private moveUntil(ms: number): void {
    if (ms > 0 && ms > this.clock) {
      this.chassis.advance(this.clock, ms);
      this.useBattery(ms - this.clock);
    }
    this.clock = ms;
  }

  private useBattery(ms: number): void {
    const { places, battery } = this.obstacles.room;
    const { motors, pose } = this.chassis;
    const effort = (Math.abs(motors.left) + Math.abs(motors.right)) / 200;
    const isCharging = places.some((it) => it.charges && distance(it, pose) <= it.radius);
    const rate = isCharging ? CHARGE_OVER_DRAIN : -(IDLE_DRAIN + (1 - IDLE_DRAIN) * effort);
    const percentPerMs = 100 / (1000 * battery.seconds);
    this.batteryPercent = clamp(this.batteryPercent + rate * percentPerMs * ms, 0, 100);
  }

  private mountOf({ forwardMm, leftMm, degrees = 0 }: Mounting = {}): Pose {
    const heading = radians(degrees);
    const rim = RIM * this.project.config.body.radiusMm;
    return {
      x: forwardMm ?? rim * Math.cos(heading),
      y: leftMm ?? rim * Math.sin(heading),
      heading,
    };
  }

  private sensorFor(input: ResolvedInput): () => number {
    if (!input.senses) return () => 0;
    const mount = this.mountOf(input.at);
    const share = {
      bumper: () => Number(this.isBumped(mount)),
      line: () => this.tapeCover(carried(this.chassis.pose, mount)),
      battery: () => this.batteryPercent / 100,
    }[input.senses];
    const { min, max } = input.type === "analog" ? input : { min: 0, max: 1 };
    return () => Math.round(min + (max - min) * share());
  }

  private isBumped(bumper: Pose): boolean {
    const { contact } = this.chassis;
    return contact !== undefined && Math.abs(wrapAngle(contact - bumper.heading)) <= BUMPER_REACH;
  }

  /** How much of a line sensor's spot is on tape, from 0 to 1. */
  private tapeCover(spot: Pose): number {
    let inside = -Infinity;
    for (const strip of this.tape) {
      inside = Math.max(inside, strip.width / 2 - distance(spot, nearestOnSegment(strip, spot)));
    }
    return clamp(0.5 + inside / LINE_SPOT_MM, 0, 1);
  }
}
