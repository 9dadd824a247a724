import type { Pull } from "../chip.js";
import { bit, field, indexIn, Peripheral } from "../cortex-m/bus.js";
import type { Drive, Pads } from "../cortex-m/pads.js";
import type { Gpiote } from "./gpiote.js";
import { PERIPHERAL_SIZE } from "./peripheral.js";
import type { Pwm } from "./pwm.js";

const PINS_PER_PORT = 32;
/** Port 1 has ten. */
export const PIN_COUNT = PINS_PER_PORT + 10;

/** Port 1's registers are this far after port 0's. */
const PORT_STRIDE = 0x300;
const OUT = 0x504;
const OUTSET = 0x508;
const OUTCLR = 0x50c;
const IN = 0x510;
const DIR = 0x514;
const DIRSET = 0x518;
const DIRCLR = 0x51c;
const PIN_CNF = 0x700;

const CNF_OUTPUT = 1 << 0;
const CNF_DISCONNECT = 1 << 1;
const PULLS: Pull[] = ["none", "down", "none", "up"];
/** The settings of DRIVE that let go of the pin for a 0, and for a 1. */
const RELEASES = { low: [4, 5], high: [6, 7] };
const SENSE = { high: 2, low: 3 };

const portOf = (pin: number) => Math.floor(pin / PINS_PER_PORT);
const configurationOf = (pin: number) =>
  PORT_STRIDE * portOf(pin) + PIN_CNF + 4 * (pin % PINS_PER_PORT);

/** Both ports. */
export class Gpio extends Peripheral {
  /** The pins that are at the level that they are set to sense. */
  private readonly sensed = new Set<number>();

  constructor(
    private readonly pads: Pads,
    private readonly gpiote: Gpiote,
    private readonly pwms: Pwm[],
  ) {
    super(PERIPHERAL_SIZE);
    for (let pin = 0; pin < PIN_COUNT; pin++) this.store(configurationOf(pin), CNF_DISCONNECT);
    pads.onInput = (pin, high) => {
      gpiote.edge(pin, high);
      this.sense(pin);
    };
  }

  override read(offset: number): number {
    const port = offset < OUT + PORT_STRIDE ? 0 : 1;
    switch (offset - PORT_STRIDE * port) {
      case IN:
        return this.gather(port, (pin) => this.input(pin) === true);
      case OUTSET:
      case OUTCLR:
        return this.stored(PORT_STRIDE * port + OUT);
      case DIR:
      case DIRSET:
      case DIRCLR:
        return this.gather(port, (pin) => (this.stored(configurationOf(pin)) & CNF_OUTPUT) !== 0);
      default:
        return this.stored(offset);
    }
  }

  override write(offset: number, value: number): void {
    const port = offset < OUT + PORT_STRIDE ? 0 : 1;
    const base = PORT_STRIDE * port;
    const register = offset - base;
    const configured = indexIn(register, PIN_CNF, PINS_PER_PORT);
    if (configured !== undefined) {
      this.store(offset, value);
      this.forPins(port, 1 << configured, (pin) => this.refreshPin(pin));
    } else if (register >= OUT && register <= OUTCLR) {
      const before = this.stored(base + OUT);
      const after = written(before, register - OUT, value);
      this.store(base + OUT, after);
      this.forPins(port, before ^ after, (pin) => this.refreshPin(pin));
    } else if (register >= DIR && register <= DIRCLR) {
      const before = this.read(base + DIR);
      this.forPins(port, before ^ written(before, register - DIR, value), (pin) => {
        this.store(configurationOf(pin), this.stored(configurationOf(pin)) ^ CNF_OUTPUT);
        this.refreshPin(pin);
      });
    }
  }

  refresh(): void {
    for (let pin = 0; pin < PIN_COUNT; pin++) this.refreshPin(pin);
  }

  private forPins(port: number, bits: number, visit: (pin: number) => void): void {
    const first = PINS_PER_PORT * port;
    for (let i = 0; i < PINS_PER_PORT && first + i < PIN_COUNT; i++) {
      if (bit(bits, i)) visit(first + i);
    }
  }

  private gather(port: number, isSet: (pin: number) => boolean): number {
    let bits = 0;
    this.forPins(port, ~0, (pin) => (bits |= Number(isSet(pin)) << (pin % PINS_PER_PORT)));
    return bits;
  }

  private input(pin: number): boolean | undefined {
    return this.stored(configurationOf(pin)) & CNF_DISCONNECT ? undefined : this.pads.input(pin);
  }

  private refreshPin(pin: number): void {
    const configuration = this.stored(configurationOf(pin));
    let drive: Drive;
    if (configuration & CNF_OUTPUT) {
      const high = bit(this.stored(PORT_STRIDE * portOf(pin) + OUT), pin % PINS_PER_PORT);
      const released = RELEASES[high ? "high" : "low"].includes(field(configuration, 8, 3));
      for (const pwm of this.pwms) drive ??= pwm.waveOn(pin);
      drive ??= released ? undefined : high;
    }
    this.pads.configure(pin, drive, PULLS[field(configuration, 2, 2)]);
    this.sense(pin);
  }

  /** The PORT event comes only when the first pin begins to sense its level. */
  private sense(pin: number): void {
    const { sensed } = this;
    const level = this.input(pin);
    const wanted = field(this.stored(configurationOf(pin)), 16, 2);
    if (level === undefined || wanted !== SENSE[level ? "high" : "low"]) {
      sensed.delete(pin);
      return;
    }
    if (sensed.size === 0) this.gpiote.detect();
    sensed.add(pin);
  }
}

/** The effect of a write to a register, or to the SET or the CLR that follow it. */
function written(before: number, offset: number, value: number): number {
  return [value, before | value, before & ~value][offset / 4];
}
