import { Peripheral } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import type { Alarm } from "../cortex-m/clock.js";
import type { Apb, Rcc } from "./rcc.js";

const SR = 0x00;
const DR = 0x04;
const BRR = 0x08;
const CR1 = 0x0c;

/** TC and TXE in SR, whose interrupts are enabled by the same bits of CR1. */
const SENT = (1 << 6) | (1 << 7);
const BITS_PER_BYTE = 10;

/** A serial port with nothing attached. Espruino's console goes to one while USB is out. */
export class Usart extends Peripheral {
  lastWrittenMs = 0;
  private sending = false;
  private readonly sent: Alarm;

  constructor(
    private readonly chip: CortexChip,
    private readonly rcc: Rcc,
    private readonly spec: { irq: number; bus: Apb },
  ) {
    super();
    this.sent = chip.clock.alarm(() => {
      this.sending = false;
      this.signal();
    });
  }

  override read(offset: number): number {
    if (offset === SR) return this.sending ? 0 : SENT;
    return this.stored(offset);
  }

  override write(offset: number, value: number): void {
    if (offset === DR) {
      const { clock } = this.chip;
      this.sending = true;
      this.lastWrittenMs = this.chip.ms;
      this.sent.setAt(
        clock.now + BITS_PER_BYTE * this.stored(BRR) * this.rcc.divider(this.spec.bus),
      );
    } else this.store(offset, value);
    this.signal();
  }

  private signal(): void {
    this.chip.nvic.setLine(this.spec.irq, (this.read(SR) & this.stored(CR1)) !== 0);
  }
}
