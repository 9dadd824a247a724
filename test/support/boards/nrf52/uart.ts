import { NrfPeripheral } from "./peripheral.js";

const TASKS_STARTRX = 0x000;
const TASKS_STOPRX = 0x004;
const EVENTS_RXDRDY = 0x108;
const EVENTS_TXDRDY = 0x11c;
const EVENTS_ERROR = 0x124;
const EVENTS_RXTO = 0x144;
const ERRORSRC = 0x480;
const ENABLE = 0x500;
const RXD = 0x518;
const TXD = 0x51c;
const BAUDRATE = 0x524;

const ERRORSRC_OVERRUN = 1;
const FIFO_SIZE = 6;
const BITS_PER_BYTE = 10;
/** BAUDRATE counts in these. */
const BAUD_STEP = 16e6 / 2 ** 32;
/** By how much the two ends' rates may differ. */
const BAUD_TOLERANCE = 0.03;

export const BRIDGE_BAUD = 9600;

/** The UART, and its line to the bridge. Bytes take their real time, and nothing holds them back. */
export class Uart extends NrfPeripheral {
  private listening = false;
  private readonly fifo: number[] = [];
  private arriving = false;
  private readonly arrival = this.chip.clock.alarm(() => this.arrive());
  private readonly departure = this.chip.clock.alarm(() => {
    if (this.understood) this.chip.surroundings.host.receive([this.stored(TXD) & 0xff]);
    this.raise(EVENTS_TXDRDY);
  });

  hostChanged(): void {
    const waiting = this.chip.surroundings.host.outgoing.length > 0;
    if (waiting === this.arriving) return;
    this.arriving = waiting;
    this.arrival.setAt(waiting ? this.endOfByte(BRIDGE_BAUD) : Infinity);
  }

  override read(offset: number): number {
    if (offset !== RXD) return super.read(offset);
    const byte = this.fifo.shift() ?? 0;
    if (this.fifo.length > 0) this.raise(EVENTS_RXDRDY);
    return byte;
  }

  override write(offset: number, value: number): void {
    super.write(offset, offset === ERRORSRC ? this.stored(offset) & ~value : value);
    if (offset === TXD && this.stored(ENABLE)) this.departure.setAt(this.endOfByte(this.baud));
  }

  protected task(offset: number): void {
    if (offset === TASKS_STARTRX) this.listening = true;
    if (offset !== TASKS_STOPRX) return;
    this.listening = false;
    this.raise(EVENTS_RXTO);
  }

  private get baud(): number {
    return this.stored(BAUDRATE) * BAUD_STEP;
  }

  private get understood(): boolean {
    return this.stored(ENABLE) !== 0 && Math.abs(this.baud / BRIDGE_BAUD - 1) < BAUD_TOLERANCE;
  }

  private endOfByte(baud: number): number {
    const { clock } = this.chip;
    return clock.now + (BITS_PER_BYTE * clock.hz) / baud;
  }

  private arrive(): void {
    const { host } = this.chip.surroundings;
    const byte = host.outgoing.shift()!;
    if (!this.listening || !this.understood) host.bytesLost++;
    else if (this.fifo.length === FIFO_SIZE) {
      host.bytesLost++;
      this.store(ERRORSRC, this.stored(ERRORSRC) | ERRORSRC_OVERRUN);
      this.raise(EVENTS_ERROR);
    } else if (this.fifo.push(byte) === 1) this.raise(EVENTS_RXDRDY);
    this.arriving = false;
    this.hostChanged();
  }
}
