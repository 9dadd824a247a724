import type { Surroundings } from "../chip.js";
import { field, Peripheral } from "../cortex-m/bus.js";
import { noiseSource } from "../cortex-m/noise.js";
import { pinNumber } from "./gpio.js";

const SR = 0x00;
const CR2 = 0x08;
const SQR3 = 0x34;
const DR = 0x4c;

const SR_EOC = 1 << 1;
const CR2_ALIGN = 1 << 11;
const CR2_SWSTART = 1 << 30;

const CHANNEL_PINS = "A0 A1 A2 A3 A4 A5 A6 A7 B0 B1".split(" ").map(pinNumber);
const REFERENCE_CHANNEL = 17;
const REFERENCE = 1.21 / 3.3;
const FULL_SCALE = 4095;

/** Converts one channel at a time, at once. Only the reference has noise, which `Math.random` needs. */
export class Adc extends Peripheral {
  private readonly noise = noiseSource();

  constructor(private readonly surroundings: Surroundings) {
    super();
  }

  override read(offset: number): number {
    if (offset === DR) this.store(SR, 0);
    return this.stored(offset);
  }

  override write(offset: number, value: number): void {
    this.store(offset, offset === CR2 ? value & ~CR2_SWSTART : value);
    if (offset !== CR2 || !(value & CR2_SWSTART)) return;
    const reading = Math.round(this.voltage(field(this.stored(SQR3), 0, 5)) * FULL_SCALE);
    this.store(DR, Math.max(0, Math.min(FULL_SCALE, reading)) << (value & CR2_ALIGN ? 4 : 0));
    this.store(SR, SR_EOC);
  }

  private voltage(channel: number): number {
    if (channel < CHANNEL_PINS.length) return this.surroundings.voltage(CHANNEL_PINS[channel]);
    return channel === REFERENCE_CHANNEL ? REFERENCE + (this.noise() % 8) / FULL_SCALE : 0;
  }
}
