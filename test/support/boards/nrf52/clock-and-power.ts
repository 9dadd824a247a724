import type { Ending } from "../chip.js";
import type { CortexChip } from "../cortex-m/chip.js";
import { NrfPeripheral } from "./peripheral.js";

const TASKS_HFCLKSTART = 0x000;
const TASKS_LFCLKSTART = 0x008;
const EVENTS_HFCLKSTARTED = 0x100;
const EVENTS_LFCLKSTARTED = 0x104;
const RESETREAS = 0x400;
const LFCLKSTAT = 0x418;

const LFCLKSTAT_RUNNING = 1 << 16;
const REASONS: Record<Ending, number> = { power: 0, watchdog: 1 << 1, software: 1 << 2 };

export const LOW_FREQUENCY_HZ = 32_768;

/** CLOCK and POWER, which share their registers. Oscillators start at once, and are exact. */
export class ClockAndPower extends NrfPeripheral {
  constructor(chip: CortexChip, id: number, previous?: ClockAndPower, cause: Ending = "power") {
    super(chip, id);
    this.store(RESETREAS, (previous?.stored(RESETREAS) ?? 0) | REASONS[cause]);
  }

  override write(offset: number, value: number): void {
    super.write(offset, offset === RESETREAS ? this.stored(offset) & ~value : value);
  }

  protected task(offset: number): void {
    if (offset === TASKS_HFCLKSTART) this.raise(EVENTS_HFCLKSTARTED);
    if (offset !== TASKS_LFCLKSTART) return;
    this.store(LFCLKSTAT, LFCLKSTAT_RUNNING);
    this.raise(EVENTS_LFCLKSTARTED);
  }
}
