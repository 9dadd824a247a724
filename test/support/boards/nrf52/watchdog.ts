import type { CortexChip } from "../cortex-m/chip.js";
import { LOW_FREQUENCY_HZ } from "./clock-and-power.js";
import { NrfPeripheral } from "./peripheral.js";

const RUNSTATUS = 0x400;
const CRV = 0x504;
const RR0 = 0x600;

const RELOAD = 0x6e524635;

/** Counts in sleep too, as Espruino sets it to. Once started, it cannot be changed or stopped. */
export class Watchdog extends NrfPeripheral {
  private expiresAt = Infinity;
  private readonly expiry = this.chip.clock.alarm(() => this.chip.end("watchdog"));

  /** `before` is the watchdog before a reset that did not reach it. */
  constructor(chip: CortexChip, id: number, before?: Watchdog) {
    super(chip, id);
    for (const offset of [RUNSTATUS, CRV]) if (before) this.store(offset, before.stored(offset));
    if (before) this.expireAt(before.expiresAt - before.chip.clock.now);
    else this.store(CRV, 0xffffffff);
  }

  override write(offset: number, value: number): void {
    const running = this.stored(RUNSTATUS);
    if (offset === RR0) {
      if (running && value === RELOAD) this.reload();
    } else if (offset !== CRV || !running) super.write(offset, value);
  }

  /** Its only task is START. */
  protected task(): void {
    if (!this.stored(RUNSTATUS)) this.reload();
    this.store(RUNSTATUS, 1);
  }

  private reload(): void {
    const { clock } = this.chip;
    this.expireAt(clock.now + ((this.stored(CRV) + 1) * clock.hz) / LOW_FREQUENCY_HZ);
  }

  private expireAt(cycle: number): void {
    this.expiresAt = cycle;
    this.expiry.setAt(cycle);
  }
}
