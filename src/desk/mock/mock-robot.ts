import { UserError } from "../../base/errors.js";
import { unknown } from "../../base/only-keys.js";
import type { RobotShape } from "../../compiler/shape.js";
import { Limit } from "../../runtime/abi.js";
import type { IRobot } from "../../runtime/robot.js";

export interface Motors {
  readonly left: number;
  readonly right: number;
}

/** A robot whose clock and readings are whatever they were last set to. */
export class MockRobot implements IRobot {
  time = 0;
  motors: Motors = { left: 0, right: 0 };
  outputs: Readonly<Record<string, number | boolean>> = {};
  private readings?: Int32Array;
  private readonly values = new Map<string, number>();
  private readonly dead = new Set<string>();

  constructor(private readonly shape: RobotShape) {
    for (const { name, maxMm } of shape.sonars) this.values.set(name, maxMm);
    for (const { name } of shape.inputs) this.values.set(name, 0);
    this.stop();
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  /** The tree sees it as given from the next tick on, with no ping schedule or filter. */
  set(name: string, value: number | boolean): void {
    if (!this.has(name)) throw unknown("sensor", name, [...this.values.keys()]);
    const isBool = this.shape.inputs.some((input) => input.name === name && input.type === "bool");
    this.values.set(name, wordFor(name, isBool ? "bool" : "int", value));
  }

  /** A dead sonar keeps its last reading, and counts as dead from the next tick. */
  setDead(name: string, dead: boolean): void {
    const names = this.shape.sonars.map((sonar) => sonar.name);
    if (!names.includes(name)) throw unknown("sonar", name, names);
    if (dead) this.dead.add(name);
    else this.dead.delete(name);
  }

  now(): number {
    return this.time;
  }

  attach(readings: Int32Array): void {
    this.readings = readings;
    this.sense();
  }

  sense(): void {
    const { sonars, inputs } = this.shape;
    const readings = this.readings!;
    sonars.forEach(({ name, deadAfterMs }, index) => {
      const age = 2 * index + 1;
      if (this.dead.has(name)) {
        readings[age] = Math.min(Math.max(readings[age], deadAfterMs), Limit.Age);
      } else {
        readings[2 * index] = this.values.get(name)!;
        readings[age] = 0;
      }
    });
    inputs.forEach(({ name }, index) => {
      readings[2 * sonars.length + index] = this.values.get(name)!;
    });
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

/** The word for a value, which is refused if it would have to be rounded or converted. */
export function wordFor(name: string, type: "int" | "bool", value: unknown): number {
  if (type === "bool" ? typeof value === "boolean" : value === (Number(value) | 0)) {
    return Number(value);
  }
  const wanted = type === "bool" ? "true or false" : "a whole number of 32 bits";
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new UserError(`\`${name}\` takes ${wanted}, not ${shown}.`);
}
