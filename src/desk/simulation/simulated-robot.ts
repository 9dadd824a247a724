import { placeInReadings, readingAtRest } from "../../compiler/channels.js";
import type { RobotShape } from "../../compiler/shape.js";
import type { Habitat, Model } from "../../devices/device.js";
import { channelsOf, devicesOf } from "../../devices/devices.js";
import type { Project } from "../../robot/project.js";
import { Limit } from "../../runtime/abi.js";
import type { IRobot } from "../../runtime/robot.js";
import { mountOn } from "../../world/body.js";
import { Chassis } from "../../world/chassis.js";
import { carried } from "../../world/geometry.js";
import type { Obstacles } from "../../world/obstacles.js";
import type { Random } from "../../world/random.js";
import type { Pose } from "../../world/room.js";
import { surroundingsOf } from "../../world/surroundings.js";
import { answer, wordFor } from "../mock/mock-robot.js";
import type { World } from "../scene.js";

/** The `IRobot` of a two-wheeled robot in a room, made of its devices' models. */
export class SimulatedRobot implements IRobot {
  readonly chassis: Chassis;
  readonly cones: World["cones"];
  /** The run starts at 0. The robot is switched on earlier, so that each sensor has answered. */
  private clock = 0;
  private readings: Int32Array = new Int32Array();
  private readonly shape: RobotShape;
  /** By channel. */
  private readonly models = new Map<string, Model>();
  private readonly timers: { dueMs: number; readonly everyMs: number; run(): void }[];

  constructor(
    project: Pick<Project, "config" | "board" | "shape">,
    obstacles: Obstacles,
    start: Pose,
    random: Random,
  ) {
    const { tickMs } = (this.shape = project.shape);
    const chassis = (this.chassis = new Chassis(start, project.config.body, obstacles, random));
    const habitat: Habitat = {
      ...surroundingsOf(chassis, obstacles),
      chassis,
      obstacles,
      random,
      now: () => this.clock,
      noise: (deviation) => random.normal(deviation),
      range: (at) =>
        Math.round(obstacles.rangeAlong(carried(chassis.pose, mountOn(chassis.body, at)))),
    };
    const models = devicesOf(project).map((device) => {
      const model = device.kind.model?.(device, habitat) ?? {};
      for (const { name } of channelsOf(device)) this.models.set(name, model);
      return model;
    });
    this.cones = this.shape.sensors.flatMap(({ name, ranging }) => {
      const { cone } = this.models.get(name)!;
      return ranging && cone ? { name, ...cone } : [];
    });
    const warmUpMs = Math.max(...models.map((model) => model.warmUpMs ?? 0));
    this.clock = -(Math.ceil(warmUpMs / tickMs) + 1) * tickMs;
    this.timers = models.flatMap(({ timer }) =>
      timer ? { ...timer, dueMs: this.clock + timer.firstMs } : [],
    );
  }

  /** How far each cone has turned, if any can. */
  get coneTurns(): number[] | undefined {
    const turns = this.cones.map(({ name }) => this.models.get(name)!.turn?.());
    return turns.some((turn) => turn !== undefined) ? turns.map((turn) => turn ?? 0) : undefined;
  }

  now(): number {
    return this.clock;
  }

  attach(readings: Int32Array): void {
    this.readings = readings;
    for (const sensor of this.shape.sensors) {
      readings[placeInReadings(sensor.slot)] = readingAtRest(sensor);
      if (sensor.stale) readings[placeInReadings(sensor.stale.ageSlot)] = Limit.Age;
    }
  }

  sense(): void {
    for (const sensor of this.shape.sensors) {
      const { name, type } = sensor;
      const model = this.models.get(name)!;
      const value = model.read?.(name);
      if (!model.read) answer(this.readings, sensor, readingAtRest(sensor));
      else if (value !== undefined) answer(this.readings, sensor, wordFor(name, type, value));
    }
  }

  drive(left: number, right: number): void {
    this.chassis.motors = { left, right };
  }

  output(index: number, word: number): void {
    const { name, type } = this.shape.outputs[index];
    this.models.get(name)!.write?.(name, type === "bool" ? word !== 0 : word);
  }

  stop(): void {
    this.drive(0, 0);
    this.shape.outputs.forEach(({ safe }, index) => this.output(index, safe));
  }

  /** Lets time pass: the robot moves, and its devices do what is due. */
  advance(ms: number): void {
    const until = this.clock + ms;
    for (;;) {
      const [next] = this.timers.sort((a, b) => a.dueMs - b.dueMs);
      if (!next || next.dueMs > until) return this.moveUntil(until);
      this.moveUntil(next.dueMs);
      next.run();
      next.dueMs += next.everyMs;
    }
  }

  private moveUntil(ms: number): void {
    if (ms > 0 && ms > this.clock) this.chassis.advance(this.clock, ms);
    this.clock = ms;
  }
}
