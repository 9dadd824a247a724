import { field, Peripheral } from "../cortex-m/bus.js";
import type { Clock } from "../cortex-m/clock.js";

/** The inner oscillator's nominal rate. A real one may be out by half. */
export const LSI_HZ = 32_000;

const TR = 0x00;
const DR = 0x04;
const CR = 0x08;
const ISR = 0x0c;
const PRER = 0x10;
const SSR = 0x28;

const CR_WUTE = 1 << 10;
/** ALRAWF, ALRBWF, WUTWF and RSF: nothing has to be waited for. */
const ISR_READY = 0b100111;
const ISR_INITF = 1 << 6;
const ISR_INIT = 1 << 7;
const PRER_AT_RESET = 0x7f00ff;
const EPOCH_MS = Date.UTC(2000, 0, 1);

const toBcd = (value: number) => (Math.floor(value / 10) << 4) | (value % 10);
const fromBcd = (bcd: number) => 10 * (bcd >> 4) + (bcd & 15);

/** The calendar, which Espruino tells the time by. It outlasts a reset. */
export class Rtc extends Peripheral {
  /** Since the year 2000, as of `since`. */
  private seconds = 0;
  private since = 0;
  private clocked = false;
  /** Reading SSR holds the time and the date until DR is read. */
  private held?: number;

  constructor(
    private readonly clock: Clock,
    previous?: Rtc,
  ) {
    super();
    this.reset();
    if (!previous) return;
    for (let offset = 0; offset < this.size; offset += 4)
      this.store(offset, previous.stored(offset));
    this.seconds = previous.now();
    this.clocked = previous.clocked;
  }

  reset(): void {
    for (let offset = 0; offset < this.size; offset += 4) this.store(offset, 0);
    this.store(PRER, PRER_AT_RESET);
    this.seconds = 0;
    this.since = this.clock.now;
  }

  setClocked(clocked: boolean): void {
    this.catchUp();
    this.clocked = clocked;
  }

  override read(offset: number): number {
    if (offset === ISR) return ISR_READY | (this.initialising ? ISR_INIT | ISR_INITF : 0);
    if (offset === SSR) {
      this.held = this.now();
      return this.stepsPerSecond - 1 - Math.floor((this.held % 1) * this.stepsPerSecond);
    }
    if (offset !== TR && offset !== DR) return this.stored(offset);
    const date = dateAt(this.held ?? this.now());
    if (offset === DR) this.held = undefined;
    return offset === TR ? timeRegister(date) : dateRegister(date);
  }

  override write(offset: number, value: number): void {
    if (offset === CR && value & CR_WUTE) throw new Error("Emulator: deep sleep is not modelled");
    this.catchUp();
    this.store(offset, value);
    if (!this.initialising) return;
    const date = dateAt(this.seconds);
    const digits = (lowest: number, width: number) => fromBcd(field(value, lowest, width));
    if (offset === TR) date.setUTCHours(digits(16, 6), digits(8, 7), digits(0, 7));
    if (offset === DR) date.setUTCFullYear(2000 + digits(16, 8), digits(8, 5) - 1, digits(0, 6));
    this.seconds = (date.getTime() - EPOCH_MS) / 1000;
  }

  private get initialising(): boolean {
    return (this.stored(ISR) & ISR_INIT) !== 0;
  }

  private get stepsPerSecond(): number {
    return field(this.stored(PRER), 0, 15) + 1;
  }

  private now(): number {
    if (!this.clocked || this.initialising) return this.seconds;
    const divider = this.stepsPerSecond * (field(this.stored(PRER), 16, 7) + 1);
    return this.seconds + (((this.clock.now - this.since) / this.clock.hz) * LSI_HZ) / divider;
  }

  private catchUp(): void {
    this.seconds = this.now();
    this.since = this.clock.now;
  }
}

const dateAt = (seconds: number) => new Date(EPOCH_MS + 1000 * Math.floor(seconds));

function timeRegister(date: Date): number {
  const [hours, minutes, seconds] = [
    date.getUTCHours(),
    date.getUTCMinutes(),
    date.getUTCSeconds(),
  ];
  return (toBcd(hours) << 16) | (toBcd(minutes) << 8) | toBcd(seconds);
}

function dateRegister(date: Date): number {
  const year = toBcd(date.getUTCFullYear() % 100);
  const weekday = date.getUTCDay() || 7;
  return (
    (year << 16) | (weekday << 13) | (toBcd(date.getUTCMonth() + 1) << 8) | toBcd(date.getUTCDate())
  );
}
