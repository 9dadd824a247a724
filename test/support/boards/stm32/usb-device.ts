import { bit, field, Peripheral } from "../cortex-m/bus.js";
import type { Nvic } from "../cortex-m/nvic.js";

const GOTGINT = 0x004;
const GAHBCFG = 0x008;
const GRSTCTL = 0x010;
const GINTSTS = 0x014;
const GINTMSK = 0x018;
const GRXSTSP = 0x020;
const DCTL = 0x804;
const DSTS = 0x808;
const DIEPMSK = 0x810;
const DOEPMSK = 0x814;
const DAINT = 0x818;
const DAINTMSK = 0x81c;
const DIEPEMPMSK = 0x834;
/** Each endpoint has a block of registers for each direction, and a page for its FIFO. */
const IN_ENDPOINTS = 0x900;
const OUT_ENDPOINTS = 0xb00;
const ENDPOINTS_END = 0xd00;
const ENDPOINT_SIZE = 0x20;
const EPCTL = 0x00;
const EPINT = 0x08;
const EPTSIZ = 0x10;
const DTXFSTS = 0x18;
const FIFO_PAGE = 0x1000;

const GOTGINT_SEDET = 1 << 2;
const GAHBCFG_GINT = 1 << 0;
const GRSTCTL_AHBIDL = 1 << 31;
const GINT = {
  OTGINT: 1 << 2,
  SOF: 1 << 3,
  RXFLVL: 1 << 4,
  USBSUSP: 1 << 11,
  USBRST: 1 << 12,
  ENUMDNE: 1 << 13,
  IEPINT: 1 << 18,
  OEPINT: 1 << 19,
};
const DCTL_SDIS = 1 << 1;
const DSTS_SUSPSTS = 1 << 0;
const DSTS_FULL_SPEED = 3 << 1;
const DSTS_FNSOF_BIT = 8;
const FRAME_NUMBERS = 2048;
const EPCTL_COMMANDS = 0x1f << 26;
const EPCTL_EPDIS = 1 << 30;
const EPCTL_EPENA = 1 << 31;
const EPINT_XFRC = 1 << 0;
const EPINT_STUP = 1 << 3;
const EPINT_TXFE = 1 << 7;
const PKTSTS = { DATA: 2, DATA_DONE: 3, SETUP_DONE: 4, SETUP: 6 };

const IRQ = 67;
const ENDPOINT_COUNT = 4;
const TX_FIFO_WORDS = 64;

const inRegister = (endpoint: number, offset: number) =>
  IN_ENDPOINTS + ENDPOINT_SIZE * endpoint + offset;
const outRegister = (endpoint: number, offset: number) =>
  OUT_ENDPOINTS + ENDPOINT_SIZE * endpoint + offset;

/** The OTG_FS core as a device, for transfers of one packet. The public methods are the host's. */
export class UsbDevice extends Peripheral {
  private suspended = true;
  private frames = 0;
  private statuses: number[] = [];
  private received: number[] = [];
  private readonly toSend = Array.from({ length: ENDPOINT_COUNT }, (): number[] => []);

  /** `onChange` is called when the firmware may have given the host something to do. */
  constructor(
    private readonly nvic: Nvic,
    private readonly onChange: () => void,
  ) {
    super((1 + ENDPOINT_COUNT) * FIFO_PAGE);
  }

  /** Whether the firmware has offered itself to the bus. */
  get attached(): boolean {
    return (this.stored(GAHBCFG) & GAHBCFG_GINT) !== 0 && !(this.stored(DCTL) & DCTL_SDIS);
  }

  /** Whether the firmware has yet to answer what it was last told. */
  get busy(): boolean {
    return (this.interrupts() & this.stored(GINTMSK)) !== 0;
  }

  resetBus(): void {
    this.suspended = false;
    this.dropTransfers();
    this.raise(GINTSTS, GINT.USBRST);
  }

  finishReset(): void {
    this.raise(GINTSTS, GINT.ENUMDNE);
  }

  startFrame(): void {
    this.frames++;
    this.raise(GINTSTS, GINT.SOF);
  }

  endSession(): void {
    this.suspended = true;
    this.dropTransfers();
    this.raise(GOTGINT, GOTGINT_SEDET);
    this.raise(GINTSTS, GINT.USBSUSP);
  }

  sendSetup(packet: number[]): void {
    this.deliver(0, packet, PKTSTS.SETUP, PKTSTS.SETUP_DONE);
  }

  canReceive(endpoint: number): boolean {
    const enabled = this.stored(outRegister(endpoint, EPCTL)) & EPCTL_EPENA;
    return enabled !== 0 && this.statuses.length === 0;
  }

  sendData(endpoint: number, packet: number[]): void {
    this.deliver(endpoint, packet, PKTSTS.DATA, PKTSTS.DATA_DONE);
  }

  /** The packet that is waiting at an endpoint, if one is. */
  takePacket(endpoint: number): number[] | undefined {
    const control = inRegister(endpoint, EPCTL);
    const length = field(this.stored(inRegister(endpoint, EPTSIZ)), 0, 19);
    const fifo = this.toSend[endpoint];
    if (!(this.stored(control) & EPCTL_EPENA) || fifo.length < length) return undefined;
    const packet = fifo.splice(0).slice(0, length);
    this.store(control, this.stored(control) & ~EPCTL_EPENA);
    this.raise(inRegister(endpoint, EPINT), EPINT_XFRC);
    return packet;
  }

  override read(offset: number): number {
    if (offset >= FIFO_PAGE) {
      return this.received.splice(0, 4).reduce((word, byte, i) => word | (byte << (8 * i)), 0);
    }
    if (offset === GINTSTS) return this.interrupts();
    if (offset === GRSTCTL) return GRSTCTL_AHBIDL;
    if (offset === GRXSTSP) return this.popStatus();
    if (offset === DSTS) {
      const frameNumber = (this.frames % FRAME_NUMBERS) << DSTS_FNSOF_BIT;
      return frameNumber | DSTS_FULL_SPEED | (this.suspended ? DSTS_SUSPSTS : 0);
    }
    if (offset === DAINT) return this.endpointInterrupts();
    const endpoint = Math.floor((offset - IN_ENDPOINTS) / ENDPOINT_SIZE);
    if (endpoint >= 0 && endpoint < ENDPOINT_COUNT) {
      if (offset % ENDPOINT_SIZE === EPINT) return this.inFlags(endpoint);
      if (offset % ENDPOINT_SIZE === DTXFSTS)
        return TX_FIFO_WORDS - this.toSend[endpoint].length / 4;
    }
    return this.stored(offset);
  }

  override write(offset: number, value: number): void {
    const ofEndpoint =
      offset >= IN_ENDPOINTS && offset < ENDPOINTS_END ? offset % ENDPOINT_SIZE : -1;
    if (offset >= FIFO_PAGE) {
      const fifo = this.toSend[Math.floor(offset / FIFO_PAGE) - 1];
      for (let i = 0; i < 4; i++) fifo.push(field(value, 8 * i, 8));
      this.onChange();
    } else if (offset === GINTSTS || offset === GOTGINT || ofEndpoint === EPINT) {
      this.store(offset, this.stored(offset) & ~value);
    } else if (ofEndpoint === EPCTL) {
      this.store(offset, value & ~EPCTL_COMMANDS & ~(value & EPCTL_EPDIS ? EPCTL_EPENA : 0));
      this.onChange();
    } else this.store(offset, value);
    this.signal();
  }

  private dropTransfers(): void {
    this.statuses = [];
    this.toSend.forEach((fifo, endpoint) => {
      fifo.length = 0;
      for (const control of [inRegister(endpoint, EPCTL), outRegister(endpoint, EPCTL)]) {
        this.store(control, this.stored(control) & ~EPCTL_EPENA);
      }
    });
    this.store(DIEPEMPMSK, 0);
  }

  private deliver(endpoint: number, packet: number[], kind: number, done: number): void {
    this.received = [...packet];
    this.statuses = [endpoint | (packet.length << 4) | (kind << 17), endpoint | (done << 17)];
    this.signal();
  }

  private popStatus(): number {
    const status = this.statuses.shift() ?? 0;
    const [endpoint, kind] = [field(status, 0, 4), field(status, 17, 4)];
    if (kind === PKTSTS.DATA_DONE || kind === PKTSTS.SETUP_DONE) {
      const control = outRegister(endpoint, EPCTL);
      this.store(control, this.stored(control) & ~EPCTL_EPENA);
      this.raise(outRegister(endpoint, EPINT), kind === PKTSTS.DATA_DONE ? EPINT_XFRC : EPINT_STUP);
    }
    return status;
  }

  private inFlags(endpoint: number): number {
    const empty = this.toSend[endpoint].length === 0;
    return this.stored(inRegister(endpoint, EPINT)) | (empty ? EPINT_TXFE : 0);
  }

  private endpointInterrupts(): number {
    let bits = 0;
    for (let i = 0; i < ENDPOINT_COUNT; i++) {
      const inMask = this.stored(DIEPMSK) | (bit(this.stored(DIEPEMPMSK), i) ? EPINT_TXFE : 0);
      if (this.inFlags(i) & inMask) bits |= 1 << i;
      if (this.stored(outRegister(i, EPINT)) & this.stored(DOEPMSK)) bits |= 1 << (16 + i);
    }
    return bits;
  }

  private interrupts(): number {
    const endpoints = this.endpointInterrupts() & this.stored(DAINTMSK);
    return (
      this.stored(GINTSTS) |
      (this.stored(GOTGINT) ? GINT.OTGINT : 0) |
      (this.statuses.length > 0 ? GINT.RXFLVL : 0) |
      (endpoints & 0xffff ? GINT.IEPINT : 0) |
      (endpoints >>> 16 ? GINT.OEPINT : 0)
    );
  }

  private raise(offset: number, flag: number): void {
    this.store(offset, this.stored(offset) | flag);
    this.signal();
  }

  private signal(): void {
    const enabled = this.stored(GAHBCFG) & GAHBCFG_GINT ? this.stored(GINTMSK) : 0;
    this.nvic.setLine(IRQ, (this.interrupts() & enabled) !== 0);
  }
}
