import { field, indexIn } from "../cortex-m/bus.js";
import type { Alarm } from "../cortex-m/clock.js";
import { LOW_FREQUENCY_HZ } from "./clock-and-power.js";
import { NrfPeripheral } from "./peripheral.js";

const TASKS_START = 0x000;
const TASKS_STOP = 0x004;
const EVENTS_COMPARE = 0x140;
const CC = 0x540;
const CHANNELS = 4;

/** What TIMER and RTC share: a count, and an event when it comes to the value of a CC register. */
abstract class Counter extends NrfPeripheral {
  private running = false;
  /** The count at the tick `since` of its clock. */
  private base = 0;
  private since = 0;
  private readonly matches: Alarm[] = Array.from({ length: CHANNELS }, (_, channel) =>
    this.chip.clock.alarm(() => {
      this.raise(EVENTS_COMPARE + 4 * channel);
      this.awaitMatch(channel);
    }),
  );

  protected abstract readonly cyclesPerTick: number;
  /** The count at which it wraps to zero. */
  protected abstract readonly range: number;

  start(): void {
    this.set(this.count, true);
  }

  override write(offset: number, value: number): void {
    super.write(offset, value);
    const channel = indexIn(offset, CC, CHANNELS);
    if (channel !== undefined) this.awaitMatch(channel);
  }

  protected get count(): number {
    return (this.base + (this.running ? this.ticks - this.since : 0)) % this.range;
  }

  protected task(offset: number): void {
    if (offset === TASKS_START) this.start();
    if (offset === TASKS_STOP) this.set(this.count, false);
  }

  protected set(count: number, running = this.running): void {
    this.base = count;
    this.since = this.ticks;
    this.running = running;
    for (let channel = 0; channel < CHANNELS; channel++) this.awaitMatch(channel);
  }

  private get ticks(): number {
    return Math.floor(this.chip.clock.now / this.cyclesPerTick);
  }

  private awaitMatch(channel: number): void {
    const { range } = this;
    const ahead = ((this.stored(CC + 4 * channel) % range) - this.count + range) % range || range;
    this.matches[channel].setAt(
      this.running ? (this.ticks + ahead) * this.cyclesPerTick : Infinity,
    );
  }
}

const TIMER = {
  TASKS_CLEAR: 0x00c,
  TASKS_SHUTDOWN: 0x010,
  TASKS_CAPTURE: 0x040,
  BITMODE: 0x508,
  PRESCALER: 0x510,
};
const TIMER_HZ = 16e6;
const TIMER_WIDTHS = [16, 8, 24, 32];

/** Runs Espruino's utility timer: pulses and software PWM. */
export class Timer extends Counter {
  protected get cyclesPerTick(): number {
    return (this.chip.clock.hz / TIMER_HZ) * 2 ** field(this.stored(TIMER.PRESCALER), 0, 4);
  }

  protected get range(): number {
    return 2 ** TIMER_WIDTHS[field(this.stored(TIMER.BITMODE), 0, 2)];
  }

  protected override task(offset: number): void {
    const captured = indexIn(offset, TIMER.TASKS_CAPTURE, CHANNELS);
    if (captured !== undefined) this.write(CC + 4 * captured, this.count);
    else if (offset === TIMER.TASKS_CLEAR) this.set(0);
    else if (offset === TIMER.TASKS_SHUTDOWN) this.set(0, false);
    else super.task(offset);
  }
}

const RTC = { TASKS_CLEAR: 0x008, COUNTER: 0x504, PRESCALER: 0x508 };

/** Espruino tells the time by one of these, and wakes by another. */
export class Rtc extends Counter {
  protected readonly range = 2 ** 24;

  override read(offset: number): number {
    return offset === RTC.COUNTER ? this.count : super.read(offset);
  }

  protected get cyclesPerTick(): number {
    return (this.chip.clock.hz / LOW_FREQUENCY_HZ) * (field(this.stored(RTC.PRESCALER), 0, 12) + 1);
  }

  protected override task(offset: number): void {
    if (offset === RTC.TASKS_CLEAR) this.set(0);
    else super.task(offset);
  }
}
