import { field } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import type { Wave } from "../cortex-m/pads.js";
import { NrfPeripheral } from "./peripheral.js";

const TASKS_STOP = 0x004;
const TASKS_SEQSTART0 = 0x008;
const EVENTS_STOPPED = 0x104;
const EVENTS_SEQSTARTED0 = 0x108;
const ENABLE = 0x500;
const COUNTERTOP = 0x508;
const PRESCALER = 0x50c;
const SEQ0_PTR = 0x520;
const PSEL_OUT = 0x560;

const CHANNELS = [0, 1, 2, 3];
const DISCONNECTED = 0xffffffff;
const BASE_HZ = 16e6;
/** In a channel's value: the period begins high. */
const FALLING_EDGE = 1 << 15;

/**
 * Four channels that share one counter, playing a sequence of one step, as Espruino has it do.
 * So a new top or prescaler changes all four, and stopping or disabling it frees all their pins.
 * Changes take effect at once, where the chip would finish its period.
 */
export class Pwm extends NrfPeripheral {
  /** What the sequence gave each channel, while it plays. */
  private values?: number[];
  private start = 0;

  constructor(
    chip: CortexChip,
    id: number,
    private readonly onOutputs: () => void,
  ) {
    super(chip, id);
    this.store(COUNTERTOP, 0x3ff);
    for (const channel of CHANNELS) this.store(PSEL_OUT + 4 * channel, DISCONNECTED);
  }

  waveOn(pin: number): Wave | undefined {
    if (!this.values) return undefined;
    const channel = CHANNELS.find((channel) => this.stored(PSEL_OUT + 4 * channel) === pin);
    if (channel === undefined) return undefined;
    const cyclesPerCount = (this.chip.clock.hz / BASE_HZ) << field(this.stored(PRESCALER), 0, 3);
    return {
      start: this.start,
      period: cyclesPerCount * Math.max(1, field(this.stored(COUNTERTOP), 0, 15)),
      change: cyclesPerCount * (this.values[channel] & ~FALLING_EDGE),
      first: (this.values[channel] & FALLING_EDGE) !== 0,
    };
  }

  override write(offset: number, value: number): void {
    super.write(offset, value);
    if (!this.stored(ENABLE)) this.values = undefined;
    this.onOutputs();
  }

  protected task(offset: number): void {
    if (offset === TASKS_STOP) {
      this.values = undefined;
      this.raise(EVENTS_STOPPED);
    } else if (offset === TASKS_SEQSTART0 && this.stored(ENABLE)) {
      if (!this.values) this.start = this.chip.clock.now;
      const sequence = this.chip.memoryAt(this.stored(SEQ0_PTR));
      this.values = CHANNELS.map((channel) => sequence.readUInt16LE(2 * channel));
      this.raise(EVENTS_SEQSTARTED0);
    }
  }
}
