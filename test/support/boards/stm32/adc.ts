import { field, hex, Peripheral } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import type { Alarm } from "../cortex-m/clock.js";
import { noiseSource } from "../cortex-m/noise.js";
import { pinNumber } from "./gpio.js";
import type { Rcc } from "./rcc.js";

const SR = 0x00;
const CR1 = 0x04;
const CR2 = 0x08;
const SMPR1 = 0x0c;
const SMPR2 = 0x10;
const SQR1 = 0x2c;
const SQR3 = 0x34;
const DR = 0x4c;
const CCR = 0x304;

const SR_EOC = 1 << 1;
const SR_STRT = 1 << 4;
const CR2_ADON = 1 << 0;
const CR2_ALIGN = 1 << 11;
const CR2_SWSTART = 1 << 30;
const CCR_TSVREFE = 1 << 23;
/** The ADC's place in RCC's APB2ENR and APB2RSTR. */
const APB2_BIT = 8;

/** By register, the bits that turn on what there is no model of. */
const UNMODELLED: Record<number, Record<string, number>> = {
  [CR1]: {
    interrupts: 0x040000e0,
    "scan mode": 0x00000100,
    "injected channels": 0x00000400,
    "discontinuous mode": 0x00001800,
    "analogue watchdog": 0x00c00000,
  },
  [CR2]: {
    "continuous mode": 0x00000002,
    DMA: 0x00000300,
    "overrun detection": 0x00000400,
    "injected channels": 0x00700000,
    "external triggers": 0x30000000,
  },
  [CCR]: { "multiple mode": 0x0000001f, DMA: 0x0000e000, "battery channel": 0x00400000 },
};

const SAMPLE_CLOCKS = [3, 15, 28, 56, 84, 112, 144, 480];
const CHANNELS_IN_SMPR2 = 10;
/** The data sheet's longest tSTAB. */
const POWER_UP_MS = 0.003;

const CHANNEL_PINS = "A0 A1 A2 A3 A4 A5 A6 A7 B0 B1".split(" ").map(pinNumber);
const REFERENCE_CHANNEL = 17;
const LAST_CHANNEL = 18;
const REFERENCE = 1.21 / 3.3;
const FULL_SCALE = 4095;

/** Sampling or converting. */
interface Stage {
  endsAt: number;
  end(): void;
}

/** Single conversions, started by software. Only the reference has noise, which `Math.random` needs. */
export class Adc extends Peripheral {
  private readonly noise = noiseSource();
  private readonly alarm: Alarm;
  private stage?: Stage;
  private stableAt = 0;
  /** When RCC stopped the clock, for as long as it is stopped. */
  private frozenAt?: number = 0;

  constructor(
    private readonly chip: CortexChip,
    private readonly rcc: Rcc,
  ) {
    super();
    this.alarm = chip.clock.alarm(() => this.stage!.end());
    rcc.onApb2Change = () => this.followRcc();
  }

  override read(offset: number): number {
    if (this.frozenAt !== undefined) return 0;
    if (offset === DR) this.store(SR, this.stored(SR) & ~SR_EOC);
    return this.stored(offset);
  }

  override write(offset: number, value: number): void {
    if (this.frozenAt !== undefined || offset === DR) return;
    for (const [feature, bits] of Object.entries(UNMODELLED[offset] ?? {})) {
      if (!(value & bits)) continue;
      throw new Error(`Emulator: there is no model of the ADC's ${feature} (${hex(value)})`);
    }
    if (offset === CR2) return this.control(value);
    this.store(offset, offset === SR ? this.stored(SR) & value : value);
    // A new sequence resets the conversion that is under way, and starts another.
    if (this.stage && offset >= SQR1 && offset <= SQR3) this.start();
  }

  private control(value: number): void {
    const { clock } = this.chip;
    const wasOn = this.stored(CR2) & CR2_ADON;
    this.store(CR2, value & ~CR2_SWSTART);
    if (!(value & CR2_ADON)) this.enter(undefined);
    else if (!wasOn) this.stableAt = clock.now + clock.cyclesIn(POWER_UP_MS);
    else if (value & CR2_SWSTART && !this.stage) this.start();
  }

  private start(): void {
    const channel = field(this.stored(SQR3), 0, 5);
    if (channel > LAST_CHANNEL) throw new Error(`Emulator: the ADC has no channel ${channel}`);
    const cyclesPerClock = this.rcc.divider(2) * 2 * (field(this.stored(CCR), 16, 2) + 1);
    const sampleTimes = this.stored(channel < CHANNELS_IN_SMPR2 ? SMPR2 : SMPR1);
    const sampleClocks = SAMPLE_CLOCKS[field(sampleTimes, 3 * (channel % CHANNELS_IN_SMPR2), 3)];
    const bits = 12 - 2 * field(this.stored(CR1), 24, 2);
    const heldAt = this.chip.clock.now + sampleClocks * cyclesPerClock;
    // Espruino does not wait for the power-up, but its long sample outlasts it.
    if (heldAt < this.stableAt) throw new Error("Emulator: the ADC sampled within 3 us of ADON");
    const hold = () => {
      const voltage = this.voltage(channel);
      const endsAt = this.chip.clock.now + bits * cyclesPerClock;
      this.enter({ endsAt, end: () => this.finish(voltage, bits) });
    };
    this.store(SR, this.stored(SR) | SR_STRT);
    this.enter({ endsAt: heldAt, end: hold });
  }

  private finish(voltage: number, bits: number): void {
    const reading = Math.max(0, Math.min(FULL_SCALE, Math.round(voltage * FULL_SCALE)));
    // Six bits are aligned to the left of a byte, and more to the left of a half-word.
    const shift = this.stored(CR2) & CR2_ALIGN ? (bits === 6 ? 8 : 16) - bits : 0;
    this.store(DR, (reading >> (12 - bits)) << shift);
    this.store(SR, this.stored(SR) | SR_EOC);
    this.enter(undefined);
  }

  private enter(stage: Stage | undefined): void {
    this.stage = stage;
    this.alarm.setAt(stage?.endsAt ?? Infinity);
  }

  private followRcc(): void {
    const { now } = this.chip.clock;
    const inReset = this.rcc.holdsInReset(APB2_BIT);
    if (inReset) {
      for (let offset = 0; offset < this.size; offset += 4) this.store(offset, 0);
      this.stage = undefined;
    }
    if (inReset || !this.rcc.clocks(APB2_BIT)) {
      this.frozenAt ??= now;
      this.alarm.setAt(Infinity);
    } else if (this.frozenAt !== undefined) {
      if (this.stage) this.stage.endsAt += now - this.frozenAt;
      this.frozenAt = undefined;
      this.enter(this.stage);
    }
  }

  private voltage(channel: number): number {
    if (channel < CHANNEL_PINS.length) return this.chip.surroundings.voltage(CHANNEL_PINS[channel]);
    if (channel !== REFERENCE_CHANNEL) return 0;
    return (this.stored(CCR) & CCR_TSVREFE ? REFERENCE : 0) + (this.noise() % 8) / FULL_SCALE;
  }
}
