import type { EmulatedBoard, Pin } from "./board.js";

/** A quadrature encoder on two pins. Going forward, `a` changes first. */
export class Encoder {
  count = 0;
  /** The pins that have come off. */
  readonly loose = new Set<Pin>();

  constructor(
    private readonly board: EmulatedBoard,
    private readonly a: Pin,
    private readonly b: Pin,
  ) {
    board.setInput(a, false).setInput(b, false);
  }

  step(way: number): void {
    const phase = (this.count += way) & 3;
    const levels = new Map([
      [this.a, phase === 1 || phase === 2],
      [this.b, phase >= 2],
    ]);
    for (const [pin, level] of levels)
      this.board.setInput(pin, this.loose.has(pin) ? undefined : level);
  }

  /** Makes so many edges, evenly spaced, from now on. */
  spin(edges: number, perSecond: number): void {
    if (edges === 0) return;
    this.board.after(1000 / perSecond, () => {
      this.step(Math.sign(edges));
      this.spin(edges - Math.sign(edges), perSecond);
    });
  }
}

export interface WheelModel {
  /** From -1 to 1, as the motor's pins stand. */
  duty(): number;
  readonly encoder?: Encoder;
  readonly mmPerCount: number;
  readonly topSpeedMmPerSecond: number;
  /** The duty up to which it does not turn. */
  readonly deadBand: number;
  readonly lagMs: number;
}

const STEP_MS = 1;

/** Two wheels that follow their motors' pins, turn their encoders, and carry a robot over a floor. */
export class Wheels {
  readonly pose = { x: 0, y: 0, degrees: 0 };
  /** Left and right. */
  readonly isJammed = [false, false];
  readonly travelMm = [0, 0];
  private readonly speeds = [0, 0];

  constructor(
    private readonly board: EmulatedBoard,
    readonly models: readonly WheelModel[],
    private readonly wheelBaseMm: number,
  ) {
    this.roll();
  }

  /** To the left. */
  get degreesPerSecond(): number {
    return (((this.speeds[1] - this.speeds[0]) / this.wheelBaseMm) * 180) / Math.PI;
  }

  private roll(): void {
    const [left, right] = this.models.map((model, side) => this.turn(model, side));
    const turn = (right - left) / this.wheelBaseMm;
    const heading = (this.pose.degrees * Math.PI) / 180 + turn / 2;
    this.pose.x += ((left + right) / 2) * Math.cos(heading);
    this.pose.y += ((left + right) / 2) * Math.sin(heading);
    this.pose.degrees += (turn * 180) / Math.PI;
    this.board.after(STEP_MS, () => this.roll());
  }

  private turn(model: WheelModel, side: number): number {
    const { encoder, mmPerCount, deadBand, lagMs } = model;
    const duty = model.duty();
    const effort = (Math.sign(duty) * Math.max(0, Math.abs(duty) - deadBand)) / (1 - deadBand);
    const gap = effort * model.topSpeedMmPerSecond - this.speeds[side];
    this.speeds[side] = this.isJammed[side] ? 0 : this.speeds[side] + (gap * STEP_MS) / lagMs;
    const mm = (this.speeds[side] * STEP_MS) / 1000;
    const before = Math.round(this.travelMm[side] / mmPerCount);
    const edges = Math.round((this.travelMm[side] += mm) / mmPerCount) - before;
    encoder?.spin(edges, (1000 * (Math.abs(edges) + 1)) / STEP_MS);
    return mm;
  }
}
