import { indexIn, Peripheral } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";

export const PERIPHERAL_SIZE = 0x1000;

const EVENTS = 0x100;
const INTEN = 0x300;
const INTENSET = 0x304;
const INTENCLR = 0x308;

/** The tasks, events and interrupt that all have. The ID gives both address and interrupt. */
export abstract class NrfPeripheral extends Peripheral {
  /** A bit for each event, as INTEN has them. */
  private events = 0;

  constructor(
    protected readonly chip: CortexChip,
    readonly id: number,
  ) {
    super(PERIPHERAL_SIZE);
  }

  override read(offset: number): number {
    return this.stored(offset === INTENSET || offset === INTENCLR ? INTEN : offset);
  }

  override write(offset: number, value: number): void {
    if (offset < EVENTS) return value & 1 ? this.task(offset) : undefined;
    if (indexIn(offset, EVENTS, 32) !== undefined) return this.setEvent(offset, value & 1);
    if (offset === INTENSET) this.store(INTEN, this.stored(INTEN) | value);
    else if (offset === INTENCLR) this.store(INTEN, this.stored(INTEN) & ~value);
    else this.store(offset, value);
    this.signal();
  }

  protected abstract task(offset: number): void;

  protected raise(event: number): void {
    this.setEvent(event, 1);
  }

  private setEvent(event: number, value: number): void {
    const index = (event - EVENTS) / 4;
    this.store(event, value);
    this.events = (this.events & ~(1 << index)) | (value << index);
    this.signal();
  }

  private signal(): void {
    this.chip.nvic.setLine(this.id, (this.events & this.stored(INTEN)) !== 0);
  }
}
