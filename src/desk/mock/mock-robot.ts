import { UserError } from "../../base/errors.js";
import { unknown } from "../../base/only-keys.js";
import { placeInReadings, readingAtRest, type Sensor } from "../../compiler/channels.js";
import { DECIMAL_RANGE, wordOfDecimal } from "../../compiler/decimal.js";
import { holderAmong } from "../../compiler/parts.js";
import type { RobotShape } from "../../compiler/shape.js";
import { Limit } from "../../runtime/abi.js";
import type { IRobot } from "../../runtime/robot.js";
import type { Motors } from "../scene.js";
import { MockWheels } from "./mock-wheels.js";

/** A robot whose clock and readings are whatever they were last set to. */
export class MockRobot implements IRobot {
  time = 0;
  motors: Motors = { left: 0, right: 0 };
  outputs: Readonly<Record<string, number | boolean>> = {};
  readonly wheels?: MockWheels;
  private sensedAt = 0;
  private readings?: Int32Array;
  private readonly values = new Map<string, number>();
  private readonly dead = new Set<string>();

  constructor(private readonly shape: RobotShape) {
    for (const sensor of shape.sensors) this.values.set(sensor.name, readingAtRest(sensor));
    this.wheels = shape.drivetrain && new MockWheels(shape.drivetrain);
    this.stop();
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  /** The tree sees it as given from the next tick on, with none of its device's delays or filters. */
  set(name: string, value: number | boolean): void {
    const sensor = this.shape.sensors.find((each) => each.name === name);
    if (!sensor) throw unknown("sensor", name, [...this.values.keys()]);
    this.values.set(name, wordFor(name, sensor.type, value));
    this.dead.delete(name);
  }

  /** Until it is next set, a sensor keeps its last reading, and counts as dead. */
  kill(name: string): void {
    const mortal = this.shape.sensors.filter(({ stale }) => stale);
    const names = mortal.map((sensor) => sensor.name);
    if (!names.includes(name)) throw unknown(holderAmong(mortal), name, names);
    this.dead.add(name);
  }

  now(): number {
    return this.time;
  }

  attach(readings: Int32Array): void {
    this.readings = readings;
    this.sense();
  }

  sense(): void {
    const readings = this.readings!;
    const { motors, values } = this;
    const changes = this.wheels?.roll([motors.left, motors.right], this.time - this.sensedAt);
    for (const [name, change] of changes ?? []) values.set(name, values.get(name)! + change);
    this.sensedAt = this.time;
    for (const sensor of this.shape.sensors) {
      const { name, stale } = sensor;
      if (!stale || !this.dead.has(name)) {
        answer(readings, sensor, Math.round(values.get(name)!));
      } else {
        const age = placeInReadings(stale.ageSlot);
        readings[age] = Math.min(Math.max(readings[age], stale.afterMs), Limit.Age);
      }
    }
  }

  drive(left: number, right: number): void {
    this.motors = { left, right };
  }

  output(index: number, value: number): void {
    const { name, type } = this.shape.outputs[index];
    this.outputs = { ...this.outputs, [name]: type === "bool" ? value !== 0 : value };
  }

  stop(): void {
    this.drive(0, 0);
    this.shape.outputs.forEach(({ safe }, index) => this.output(index, safe));
  }
}

/** A clock and no more, for a run whose readings are put straight into its pool. */
export function robotWithClock(now: () => number): IRobot {
  const ignore = (): void => undefined;
  return { now, attach: ignore, drive: ignore, output: ignore, stop: ignore };
}

/** Gives the tree a fresh reading. */
export function answer(readings: Int32Array, { slot, stale }: Sensor, word: number): void {
  readings[placeInReadings(slot)] = word;
  if (stale) readings[placeInReadings(stale.ageSlot)] = 0;
}

/** The word for a value, which is refused if it would have to be rounded or converted. */
export function wordFor(name: string, type: "int" | "bool" | "decimal", value: unknown): number {
  const fits = type === "bool" ? typeof value === "boolean" : value === (Number(value) | 0);
  const word = type === "decimal" ? wordOfDecimal(value) : fits ? Number(value) : undefined;
  if (word !== undefined) return word;
  const wanted = {
    bool: "true or false",
    int: "a whole number of 32 bits",
    decimal: DECIMAL_RANGE,
  }[type];
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new UserError(`\`${name}\` takes ${wanted}, not ${shown}.`);
}
