import type { Alarm, Clock } from "./clock.js";
import { SYSTICK_EXCEPTION, type Nvic } from "./nvic.js";

const CTRL = { ENABLE: 1, TICKINT: 2 };

/** The processor's own timer, which counts its cycles down. */
export class SysTick {
  reload = 0;
  private control = 0;
  private clocked = true;
  /** Cycles to the next zero, as of `since`. */
  private remaining = 0;
  private since = 0;
  private readonly zero: Alarm;

  constructor(
    private readonly clock: Clock,
    nvic: Nvic,
  ) {
    this.zero = clock.alarm(() => {
      if (this.control & CTRL.TICKINT) nvic.pend(SYSTICK_EXCEPTION);
      this.restart();
    });
  }

  get value(): number {
    return Math.min(this.reload, Math.floor(this.left));
  }

  getControl(): number {
    return this.control;
  }

  setControl(control: number): void {
    const { left } = this;
    this.control = control;
    this.countFrom(left || this.reload + 1);
  }

  /** Some chips stop its clock while they sleep. */
  setClocked(clocked: boolean): void {
    const { left } = this;
    this.clocked = clocked;
    this.countFrom(left);
  }

  restart(): void {
    this.countFrom(this.reload + 1);
  }

  private get counting(): boolean {
    return this.clocked && (this.control & CTRL.ENABLE) !== 0;
  }

  private get left(): number {
    return Math.max(0, this.remaining - (this.counting ? this.clock.now - this.since : 0));
  }

  private countFrom(remaining: number): void {
    this.remaining = remaining;
    this.since = this.clock.now;
    this.zero.setAt(this.counting ? this.since + remaining : Infinity);
  }
}
