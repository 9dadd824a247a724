import { NO_INTERRUPT } from "./addon.js";

export const SYSTICK_EXCEPTION = 15;
/** The exception number of interrupt 0. */
export const FIRST_IRQ = 16;
export const IRQ_COUNT = 96;

/** Decides which exception runs. Every bit of a priority counts for pre-emption. */
export class Nvic {
  readonly priorities = new Uint8Array(FIRST_IRQ + IRQ_COUNT);
  /** The priority of the exception that should take over, or `NO_INTERRUPT`. */
  urgentPriority = NO_INTERRUPT;

  private urgent = 0;
  /** A bit for each interrupt, as the registers have them. */
  readonly enabled = new Uint32Array(IRQ_COUNT / 32);
  private readonly pending: number[] = [];
  private readonly raised = new Uint8Array(FIRST_IRQ + IRQ_COUNT);
  private readonly active: number[] = [];

  /** The exception whose handler is running, or 0. */
  get current(): number {
    return this.active.at(-1) ?? 0;
  }

  /** An interrupt is pending for as long as its line is high and its handler is not running. */
  setLine(irq: number, high: boolean): void {
    const exception = FIRST_IRQ + irq;
    this.raised[exception] = Number(high);
    if (high && !this.active.includes(exception)) this.pend(exception);
  }

  isPending(exception: number): boolean {
    return this.pending.includes(exception);
  }

  pend(exception: number): void {
    if (this.isPending(exception)) return;
    this.pending.push(exception);
    this.choose();
  }

  unpend(exception: number): void {
    const held = this.raised[exception] && !this.active.includes(exception);
    if (held || !this.isPending(exception)) return;
    this.pending.splice(this.pending.indexOf(exception), 1);
    this.choose();
  }

  /** Makes the urgent exception the current one, and returns it. */
  enter(): number {
    const exception = this.urgent;
    this.active.push(exception);
    this.unpend(exception);
    return exception;
  }

  leave(): void {
    const exception = this.active.pop()!;
    if (this.raised[exception]) this.pend(exception);
    this.choose();
  }

  /** To be called after a change to `enabled` or `priorities`. */
  choose(): void {
    let best = this.current ? this.priorities[this.current] : NO_INTERRUPT;
    this.urgent = 0;
    for (const exception of this.pending) {
      const priority = this.priorities[exception];
      const wins = priority < best || (priority === best && exception < this.urgent);
      if (!wins || !this.isEnabled(exception)) continue;
      best = priority;
      this.urgent = exception;
    }
    this.urgentPriority = this.urgent ? best : NO_INTERRUPT;
  }

  private isEnabled(exception: number): boolean {
    const irq = exception - FIRST_IRQ;
    return irq < 0 || (this.enabled[irq >> 5] & (1 << (irq & 31))) !== 0;
  }
}
