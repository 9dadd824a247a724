import { field, Peripheral } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import type { Alarm } from "../cortex-m/clock.js";
import type { Drive } from "../cortex-m/pads.js";
import { pinNumber } from "./gpio.js";
import type { Apb, Rcc } from "./rcc.js";

interface TimerSpec {
  address: number;
  bus: Apb;
  irq: number;
  /** The alternate function that gives it a pin. */
  alternate: number;
  /** The pins of each channel. */
  outputs: string[];
  /** Only TIM1 has these, and with them a main switch for its outputs. */
  complementary?: string[];
  wide?: boolean;
}

/** TIM1 to TIM5 and TIM9 to TIM11. */
// prettier-ignore
export const TIMERS: TimerSpec[] = [
  { address: 0x40010000, bus: 2, irq: 25, alternate: 1, outputs: ["A8", "A9", "A10", "A11"],
    complementary: ["A7 B13", "B0 B14", "B1 B15"] },
  { address: 0x40000000, bus: 1, irq: 28, alternate: 1, wide: true,
    outputs: ["A0 A5 A15", "A1 B3", "A2 B10", "A3"] },
  { address: 0x40000400, bus: 1, irq: 29, alternate: 2, outputs: ["A6 B4", "A7 B5", "B0", "B1"] },
  { address: 0x40000800, bus: 1, irq: 30, alternate: 2, outputs: ["B6", "B7", "B8", "B9"] },
  { address: 0x40000c00, bus: 1, irq: 50, alternate: 2, wide: true,
    outputs: ["A0", "A1", "A2", "A3"] },
  { address: 0x40014000, bus: 2, irq: 24, alternate: 3, outputs: ["A2", "A3"] },
  { address: 0x40014400, bus: 2, irq: 25, alternate: 3, outputs: ["B8"] },
  { address: 0x40014800, bus: 2, irq: 26, alternate: 3, outputs: ["B9"] },
];

const CR1 = 0x00;
const DIER = 0x0c;
const SR = 0x10;
const EGR = 0x14;
const CCMR = 0x18;
const CCER = 0x20;
const CNT = 0x24;
const PSC = 0x28;
const ARR = 0x2c;
const CCR = 0x34;
const BDTR = 0x44;

const CR1_CEN = 1;
/** The update event's bit in DIER, SR and EGR. */
const UPDATE = 1;
const CCER_CCE = 1;
const CCER_CCP = 2;
const CCER_CCNE = 4;
const CCER_CCNP = 8;
const BDTR_MOE = 1 << 15;
const OCM_PWM1 = 6;

function channelsByPin(channels: string[] = []): Map<number, number> {
  return new Map(
    channels.flatMap((pins, channel) => pins.split(" ").map((pin) => [pinNumber(pin), channel])),
  );
}

/** Counts up, for PWM and the update interrupt. ARR and the CCRs take effect at once. */
export class Timer extends Peripheral {
  private readonly outputs: Map<number, number>;
  private readonly complementary: Map<number, number>;
  private readonly overflow: Alarm;
  /** PSC, as of the last update event. */
  private prescaler = 0;
  /** When the count was last zero, while it runs. CNT is stored while it does not. */
  private start = 0;

  constructor(
    private readonly chip: CortexChip,
    private readonly rcc: Rcc,
    readonly spec: TimerSpec,
    private readonly onOutputs: () => void,
  ) {
    super();
    this.outputs = channelsByPin(spec.outputs);
    this.complementary = channelsByPin(spec.complementary);
    this.overflow = chip.clock.alarm(() => {
      this.update();
      this.signal();
    });
    this.store(ARR, spec.wide ? 0xffffffff : 0xffff);
  }

  /** What the timers put on a pin that is set to an alternate function. */
  static driveOf(timers: Timer[], pin: number, alternate: number): Drive {
    return timers
      .filter(({ spec }) => spec.alternate === alternate)
      .find((timer) => timer.outputs.has(pin) || timer.complementary.has(pin))
      ?.drive(pin);
  }

  override read(offset: number): number {
    return offset === CNT ? this.count() : this.stored(offset);
  }

  override write(offset: number, value: number): void {
    if (offset === EGR) {
      if (value & UPDATE) this.update();
    } else if (offset === SR) {
      this.store(SR, this.stored(SR) & value);
    } else {
      const count = offset === CNT ? value : this.count();
      const wasRunning = this.running;
      this.store(offset, value);
      if (offset === CNT || offset === ARR || this.running !== wasRunning) this.setCount(count);
    }
    this.signal();
    if (offset === CCER || this.stored(CCER)) this.onOutputs();
  }

  private get running(): boolean {
    return (this.stored(CR1) & CR1_CEN) !== 0;
  }

  private get cyclesPerCount(): number {
    return this.rcc.timerDivider(this.spec.bus) * (this.prescaler + 1);
  }

  private get period(): number {
    return this.cyclesPerCount * (this.stored(ARR) + 1);
  }

  private get phase(): number {
    return (this.chip.clock.now - this.start) % this.period;
  }

  private count(): number {
    return this.running ? Math.floor(this.phase / this.cyclesPerCount) : this.stored(CNT);
  }

  private setCount(count: number): void {
    this.store(CNT, count);
    this.start = this.chip.clock.now - count * this.cyclesPerCount;
  }

  private update(): void {
    this.prescaler = field(this.stored(PSC), 0, 16);
    this.setCount(0);
    this.store(SR, this.stored(SR) | UPDATE);
  }

  private signal(): void {
    const { clock, nvic } = this.chip;
    const interrupts = (this.stored(DIER) & UPDATE) !== 0;
    nvic.setLine(this.spec.irq, interrupts && (this.stored(SR) & UPDATE) !== 0);
    const due = clock.now - this.phase + this.period;
    this.overflow.setAt(this.running && interrupts ? due : Infinity);
  }

  private drive(pin: number): Drive {
    const isMain = this.outputs.has(pin);
    const channel = (isMain ? this.outputs : this.complementary).get(pin)!;
    const enables = field(this.stored(CCER), 4 * channel, 4);
    if (!(enables & (isMain ? CCER_CCE : CCER_CCNE))) return undefined;
    if (this.spec.complementary && !(this.stored(BDTR) & BDTR_MOE)) return undefined;

    let inverted = (enables & (isMain ? CCER_CCP : CCER_CCNP)) !== 0;
    // A complementary output is the opposite of the signal only while the main one is on too.
    if (!isMain && enables & CCER_CCE) inverted = !inverted;
    const mode = field(this.stored(CCMR + 4 * (channel >> 1)), 8 * (channel & 1) + 4, 3);
    if (mode !== OCM_PWM1) return inverted;
    const compare = this.stored(CCR + 4 * channel);
    if (!this.running) return this.count() < compare !== inverted;
    const { start, period } = this;
    return { start, period, change: compare * this.cyclesPerCount, first: !inverted };
  }
}
