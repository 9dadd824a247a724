import { bit, field, hex } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import type { Alarm } from "../cortex-m/clock.js";
import { RAM_ADDRESS } from "../cortex-m/engine.js";
import { NrfPeripheral } from "./peripheral.js";

const TASKS_START = 0x000;
const TASKS_SAMPLE = 0x004;
const TASKS_STOP = 0x008;
const TASKS_CALIBRATEOFFSET = 0x00c;
const EVENTS_STARTED = 0x100;
const EVENTS_END = 0x104;
const EVENTS_DONE = 0x108;
const EVENTS_RESULTDONE = 0x10c;
const EVENTS_STOPPED = 0x114;
const STATUS = 0x400;
const ENABLE = 0x500;
const RESOLUTION = 0x5f0;
const OVERSAMPLE = 0x5f4;
const SAMPLERATE = 0x5f8;
const RESULT_PTR = 0x62c;
const RESULT_MAXCNT = 0x630;
const RESULT_AMOUNT = 0x634;

/** Where each channel's registers begin. */
const CHANNELS = Array.from({ length: 8 }, (_, i) => 0x510 + 0x10 * i);
const PSELP = 0x0;
const CONFIG = 0x8;
const LIMIT = 0xc;

const CONFIG_AT_RESET = 0x00020000;
const NO_LIMITS = 0x7fff8000;
const TEN_BITS = 1;

/** AIN0 to AIN7, which PSELP counts from 1. */
const INPUT_PINS = [2, 3, 4, 5, 28, 29, 30, 31];
/** PSELP's other choices, VDD and VDDHDIV5, as shares of the supply. */
const SUPPLIES: Record<number, number> = { 9: 1, 13: 1 / 5 };
const GAINS = [1 / 6, 1 / 5, 1 / 4, 1 / 3, 1 / 2, 1, 2, 4];
/** As shares of a 3.3 V supply. */
const REFERENCES = [0.6 / 3.3, 1 / 4];
const ACQUISITION_US = [3, 5, 10, 15, 20, 40];
/** The longest that tCONV can be. */
const CONVERSION_US = 2;

/** One channel's part in a SAMPLE task. */
interface Conversion {
  acquisitionUs: number;
  measure(): number;
}

const unmodelled = (feature: string) =>
  new Error(`Emulator: there is no model of the SAADC's ${feature}`);

/** Single-ended samples of each connected channel in turn, with no noise. */
export class Saadc extends NrfPeripheral {
  private readonly alarm: Alarm;
  /** What the alarm will do, while a SAMPLE task is under way. */
  private nextStep?: () => void;
  /** What START latched, until the buffer is full or given up. */
  private buffer?: { address: number; capacity: number; filled: number };

  constructor(chip: CortexChip, id: number) {
    super(chip, id);
    this.alarm = chip.clock.alarm(() => this.nextStep!());
    this.store(RESOLUTION, TEN_BITS);
    for (const channel of CHANNELS) {
      this.store(channel + CONFIG, CONFIG_AT_RESET);
      this.store(channel + LIMIT, NO_LIMITS);
    }
  }

  override read(offset: number): number {
    return offset === STATUS ? Number(this.nextStep !== undefined) : super.read(offset);
  }

  override write(offset: number, value: number): void {
    if (offset === RESULT_AMOUNT) return;
    super.write(offset, value);
    if (offset !== ENABLE || bit(value, 0)) return;
    this.rest();
    this.buffer = undefined;
  }

  protected task(offset: number): void {
    if (!bit(this.stored(ENABLE), 0)) return;
    switch (offset) {
      case TASKS_START:
        return this.start();
      case TASKS_SAMPLE:
        return this.sample();
      case TASKS_STOP:
        this.rest();
        this.endBuffer();
        return this.raise(EVENTS_STOPPED);
      case TASKS_CALIBRATEOFFSET:
        throw unmodelled("calibration");
    }
  }

  private start(): void {
    const address = this.stored(RESULT_PTR);
    const capacity = field(this.stored(RESULT_MAXCNT), 0, 15);
    if (address < RAM_ADDRESS || address + 2 * capacity > this.chip.ramEnd) {
      throw new Error(`Emulator: the SAADC's buffer at ${hex(address)} is not all in RAM`);
    }
    if (address % 2) throw unmodelled("buffer at an odd address");
    if (capacity === 0) throw unmodelled("buffer of no length");
    this.buffer = { address, capacity, filled: 0 };
    this.raise(EVENTS_STARTED);
  }

  private sample(): void {
    if (this.nextStep) throw unmodelled("SAMPLE task during a sample");
    if (this.stored(OVERSAMPLE)) throw unmodelled("oversampling");
    if (bit(this.stored(SAMPLERATE), 12)) throw unmodelled("timer");
    const connected = CHANNELS.filter((channel) => field(this.stored(channel + PSELP), 0, 5));
    this.convert(connected.map((channel) => this.conversionOf(channel)));
  }

  /** BURST, which Espruino leaves to chance, does nothing without oversampling. */
  private conversionOf(channel: number): Conversion {
    const input = field(this.stored(channel + PSELP), 0, 5);
    const config = this.stored(channel + CONFIG);
    const acquisitionUs = ACQUISITION_US[field(config, 16, 3)];
    if (input > INPUT_PINS.length && !(input in SUPPLIES)) throw unmodelled(`input ${input}`);
    if (acquisitionUs === undefined) throw unmodelled(`TACQ of ${field(config, 16, 3)}`);
    if (field(config, 0, 2)) throw unmodelled("resistor ladder");
    if (bit(config, 20)) throw unmodelled("differential mode");
    if (this.stored(channel + LIMIT) !== NO_LIMITS) throw unmodelled("limits");
    const steps = 2 ** (8 + 2 * field(this.stored(RESOLUTION), 0, 2));
    const measure = () => {
      const voltage = SUPPLIES[input] ?? this.chip.surroundings.voltage(INPUT_PINS[input - 1]);
      const share = (voltage * GAINS[field(config, 8, 3)]) / REFERENCES[field(config, 12, 1)];
      return Math.max(0, Math.min(steps - 1, Math.round(share * steps)));
    };
    return { acquisitionUs, measure };
  }

  private convert([conversion, ...others]: Conversion[]): void {
    if (!conversion) return this.rest();
    this.after(conversion.acquisitionUs, () => {
      const result = conversion.measure();
      this.after(CONVERSION_US, () => {
        this.deliver(result);
        this.convert(others);
      });
    });
  }

  private deliver(result: number): void {
    const { buffer } = this;
    this.raise(EVENTS_DONE);
    this.raise(EVENTS_RESULTDONE);
    if (!buffer) return;
    this.chip.memoryAt(buffer.address).writeInt16LE(result, 2 * buffer.filled++);
    if (buffer.filled === buffer.capacity) this.endBuffer();
  }

  /** Nordic promises AMOUNT only after END or STOPPED, so it changes no sooner. */
  private endBuffer(): void {
    if (!this.buffer) return;
    this.store(RESULT_AMOUNT, this.buffer.filled);
    this.buffer = undefined;
    this.raise(EVENTS_END);
  }

  private after(us: number, step: () => void): void {
    const { clock } = this.chip;
    this.nextStep = step;
    this.alarm.setAt(clock.now + clock.cyclesIn(us / 1000));
  }

  private rest(): void {
    this.nextStep = undefined;
    this.alarm.setAt(Infinity);
  }
}
