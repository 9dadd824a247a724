import type { Pull } from "../chip.js";
import { bit, field, Peripheral } from "../cortex-m/bus.js";
import type { Drive, Pads } from "../cortex-m/pads.js";

export const PINS_PER_PORT = 16;
/** A to C. The registers of the others, which have no pins here, only keep what is written. */
export const PORT_COUNT = 3;

export const pinNumber = (name: string) =>
  PINS_PER_PORT * "ABC".indexOf(name[0]) + Number(name.slice(1));

const PORT_SIZE = 0x400;
const MODER = 0x00;
const OTYPER = 0x04;
const PUPDR = 0x0c;
const IDR = 0x10;
const ODR = 0x14;
const BSRR = 0x18;
const AFR = 0x20;

enum Mode {
  Input,
  Output,
  Alternate,
  Analog,
}

const PULLS: Pull[] = ["none", "up", "down", "none"];

/** All the ports. */
export class Gpio extends Peripheral {
  constructor(
    private readonly pads: Pads,
    private readonly alternateDrive: (pin: number, alternate: number) => Drive,
  ) {
    super(8 * PORT_SIZE);
    // The debug port has A13 to A15, B3 and B4.
    this.store(MODER, 0xa8000000);
    this.store(PUPDR, 0x64000000);
    this.store(PORT_SIZE + MODER, 0x280);
    this.store(PORT_SIZE + PUPDR, 0x100);
  }

  override read(offset: number): number {
    const port = Math.floor(offset / PORT_SIZE);
    if (offset % PORT_SIZE !== IDR || port >= PORT_COUNT) return this.stored(offset);
    let levels = 0;
    for (let i = 0; i < PINS_PER_PORT; i++) {
      const connected = this.mode(port, i) !== Mode.Analog;
      if (connected && this.pads.input(PINS_PER_PORT * port + i)) levels |= 1 << i;
    }
    return levels;
  }

  override write(offset: number, value: number): void {
    const port = Math.floor(offset / PORT_SIZE);
    let touched = 0xffff;
    if (offset % PORT_SIZE === BSRR) {
      const [set, cleared] = [value & 0xffff, value >>> 16];
      this.store(PORT_SIZE * port + ODR, (this.register(port, ODR) & ~cleared) | set);
      touched = set | cleared;
    } else this.store(offset, value);
    if (port >= PORT_COUNT) return;
    for (let i = 0; i < PINS_PER_PORT; i++) if (bit(touched, i)) this.refreshPin(port, i);
  }

  refresh(): void {
    for (let port = 0; port < PORT_COUNT; port++) {
      for (let i = 0; i < PINS_PER_PORT; i++) this.refreshPin(port, i);
    }
  }

  private register(port: number, offset: number): number {
    return this.stored(PORT_SIZE * port + offset);
  }

  private mode(port: number, index: number): Mode {
    return field(this.register(port, MODER), 2 * index, 2);
  }

  private refreshPin(port: number, index: number): void {
    const pin = PINS_PER_PORT * port + index;
    const mode = this.mode(port, index);
    let drive: Drive;
    if (mode === Mode.Output) drive = bit(this.register(port, ODR), index);
    if (mode === Mode.Alternate) {
      const alternate = field(this.register(port, AFR + 4 * (index >> 3)), 4 * (index & 7), 4);
      drive = this.alternateDrive(pin, alternate);
    }
    const released = drive === true && bit(this.register(port, OTYPER), index);
    const pull = mode === Mode.Analog ? 0 : field(this.register(port, PUPDR), 2 * index, 2);
    this.pads.configure(pin, released ? undefined : drive, PULLS[pull]);
  }
}
