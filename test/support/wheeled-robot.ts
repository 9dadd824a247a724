import type { Project } from "../../src/robot/project.js";
import type { BoardKind } from "./board-kinds.js";
import type { EmulatedBoard } from "./boards/index.js";
import { Encoder, Wheels, type WheelModel } from "./boards/wheels.js";

export const BODY = { wheelDiameterMm: 60, wheelBaseMm: 155 };
export const COUNTS_PER_TURN = 585;

/** Left `a` and `b`, then right. None is one of the test robot's motor pins, or its button. */
const ENCODER_PINS = {
  rp2040: ["D12", "D13", "D14", "D15"],
  pico: ["A0", "A1", "A2", "A3"],
  microbit2: ["D3", "D4", "D7", "D19"],
};

/** The config's keys that give the test robot encoders. */
export function withEncoders({ id, pins }: Pick<BoardKind, "id" | "pins">) {
  const [leftA, leftB, rightA, rightB] = ENCODER_PINS[id];
  const motor = (in1: string, in2: string, a: string, b: string) => ({
    driver: "two-input" as const,
    in1,
    in2,
    encoder: { a, b, countsPerTurn: COUNTS_PER_TURN },
  });
  const left = motor(pins.leftIn1, pins.leftIn2, leftA, leftB);
  const right = motor(pins.rightIn1, pins.rightIn2, rightA, rightB);
  return { motors: { left, right }, body: BODY };
}

function dutyOf(board: EmulatedBoard, motor): number {
  const duty = (key: string) => board.duty(motor[key]);
  if (motor.driver === "two-input") return duty("in1") - duty("in2");
  if (motor.driver === "three-pin") return (duty("in1") - duty("in2")) * duty("pwm");
  return (1 - 2 * duty("direction")) * duty("pwm");
}

/** Puts wheels on a board as its config describes them, but for the changes to the left and the right. */
export function attachWheels(
  board: EmulatedBoard,
  { config: { motors, body } }: Project,
  changes: Partial<WheelModel>[] = [],
): Wheels {
  const models = [motors.left, motors.right].map(({ encoder, ...motor }, side) => ({
    duty: () => (motor.invert ? -1 : 1) * dutyOf(board, motor),
    encoder: encoder && new Encoder(board, encoder.a, encoder.b),
    mmPerCount: encoder ? (Math.PI * body.wheelDiameterMm!) / encoder.countsPerTurn : 1,
    topSpeedMmPerSecond: body.topSpeedMmPerSecond,
    deadBand: 0,
    lagMs: body.motorLagMs,
    ...changes[side],
  }));
  return new Wheels(board, models, body.wheelBaseMm);
}

/** One is up to 15 % weaker than the other, and each has a dead band and a lag of its own. */
export function unequalWheels(random: () => number, topSpeed = 400): Partial<WheelModel>[] {
  const weaker = Math.floor(2 * random());
  return [0, 1].map((side) => ({
    topSpeedMmPerSecond: topSpeed * (side === weaker ? 1 - 0.15 * random() : 1),
    deadBand: 0.15 * random(),
    lagMs: 50 + 70 * random(),
  }));
}

export const SQUARE = `tree main = Repeat (n <- 4) {
  Sequence { Straight (mm <- 500)  Turn (degrees <- 90) }
}`;
