import { field, Peripheral } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import type { Alarm } from "../cortex-m/clock.js";
import { LSI_HZ } from "./rtc.js";

const KR = 0x00;
const PR = 0x04;
const RLR = 0x08;

const KEY_RELOAD = 0xaaaa;
const KEY_START = 0xcccc;

/** The independent watchdog. */
export class Watchdog extends Peripheral {
  private started = false;
  private readonly expiry: Alarm;

  constructor(private readonly chip: CortexChip) {
    super();
    this.expiry = chip.clock.alarm(() => chip.end("watchdog"));
    this.store(RLR, 0xfff);
  }

  override write(offset: number, value: number): void {
    if (offset !== KR) return this.store(offset, value);
    this.started ||= value === KEY_START;
    if (!this.started || (value !== KEY_START && value !== KEY_RELOAD)) return;
    const { clock } = this.chip;
    const divider = Math.min(256, 4 << field(this.stored(PR), 0, 3));
    const ticks = divider * (field(this.stored(RLR), 0, 12) + 1);
    this.expiry.setAt(clock.now + (ticks * clock.hz) / LSI_HZ);
  }
}
