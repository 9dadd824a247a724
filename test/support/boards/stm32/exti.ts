import { bit, field, Peripheral } from "../cortex-m/bus.js";
import type { Nvic } from "../cortex-m/nvic.js";
import { PINS_PER_PORT } from "./gpio.js";

const IMR = 0x00;
const RTSR = 0x08;
const FTSR = 0x0c;
const PR = 0x14;
const SYSCFG_EXTICR = 0x08;

/** The lines that share each interrupt. */
const INTERRUPTS = [
  ...[0, 1, 2, 3, 4].map((line) => ({ irq: 6 + line, lines: 1 << line })),
  { irq: 23, lines: 0x03e0 },
  { irq: 40, lines: 0xfc00 },
];

/** Interrupts on edges. Line n listens to pin n of the one port that SYSCFG chooses for it. */
export class Exti extends Peripheral {
  constructor(
    private readonly nvic: Nvic,
    private readonly syscfg: Peripheral,
  ) {
    super();
  }

  edge(pin: number, high: boolean): void {
    const line = pin % PINS_PER_PORT;
    const port = field(this.syscfg.stored(SYSCFG_EXTICR + 4 * (line >> 2)), 4 * (line & 3), 4);
    const wanted = this.stored(IMR) & this.stored(high ? RTSR : FTSR);
    if (port !== Math.floor(pin / PINS_PER_PORT) || !bit(wanted, line)) return;
    this.store(PR, this.stored(PR) | (1 << line));
    this.signal();
  }

  override write(offset: number, value: number): void {
    this.store(offset, offset === PR ? this.stored(PR) & ~value : value);
    this.signal();
  }

  private signal(): void {
    const pending = this.stored(PR) & this.stored(IMR);
    for (const { irq, lines } of INTERRUPTS) this.nvic.setLine(irq, (pending & lines) !== 0);
  }
}
