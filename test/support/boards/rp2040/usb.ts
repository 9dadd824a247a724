import { USBCDC, type RP2040 } from "rp2040js";
import type { Host } from "../host.js";

/** The parts of rp2040js's controller that say what the bus is doing. */
interface Controller {
  rawWriteValue: number;
  sieStatus: number;
  sieStatusUpdated(): void;
}

const MAIN_CTRL = 0x40;
const CONTROLLER_EN = 1;
const SIE_STATUS = 0x50;
const SIE_SUSPENDED = 1 << 4;
const SIE_SETUP_RECEIVED = 1 << 17;
const PACKET_MS = 0.05;

/** The buffer controls of USB endpoints 1 to 15, towards the host. */
function isBulkInControl(offset: number): boolean {
  return offset >= 0x88 && offset < 0x100 && offset % 8 === 0;
}

/** Joins the host to the chip's USB serial port. */
export class UsbConsole {
  ready = false;
  private cdc?: USBCDC;
  private dtr = false;
  private isAwaitingStatus = false;
  /** Packets that the host has not asked for, because it has stalled. */
  private readonly unread: (() => void)[] = [];

  constructor(
    private readonly mcu: RP2040,
    private readonly host: Host,
  ) {
    const controller = mcu.usbCtrl;
    const update = controller.DPRAMUpdated.bind(controller);
    controller.DPRAMUpdated = (offset, value) => {
      if (host.stalled && isBulkInControl(offset)) this.unread.push(() => update(offset, value));
      else update(offset, value);
    };
    // rp2040js does not let the firmware clear the flag for a suspended bus.
    const status = controller as unknown as Controller;
    const write = controller.writeUint32.bind(controller);
    controller.writeUint32 = (offset, value) => {
      if (offset === SIE_STATUS) status.sieStatus &= ~(status.rawWriteValue & SIE_SUSPENDED);
      write(offset, value);
    };
  }

  hostChanged(): void {
    const { host } = this;
    if (!host.stalled) this.unread.splice(0).forEach((deliver) => deliver());
    if (host.plugged && !this.cdc) this.connect();
    if (!host.plugged && this.cdc) this.disconnect();
    if (!this.ready || host.open === this.dtr) return;
    // A host finishes one control transfer before the next. TinyUSB can panic if they overlap.
    const isUnseen = (this.mcu.usbCtrl as unknown as Controller).sieStatus & SIE_SETUP_RECEIVED;
    if (this.isAwaitingStatus && !isUnseen) return;
    this.isAwaitingStatus = true;
    this.dtr = host.open;
    this.cdc!["cdcSetControlLineState"](host.open ? undefined : 0);
  }

  /** Sends what there is room for, and says how many milliseconds may pass before the next call. */
  feed(): number {
    const { outgoing } = this.host;
    while (this.ready && outgoing.length > 0 && !this.cdc!.txFIFO.full) {
      this.cdc!.sendSerialByte(outgoing.shift()!);
    }
    return outgoing.length > 0 ? PACKET_MS : Infinity;
  }

  private connect(): void {
    const { usbCtrl, clock } = this.mcu;
    const cdc = (this.cdc = new USBCDC(usbCtrl));
    const soon = (step: () => void, ms = 1) =>
      clock.createAlarm(() => this.cdc === cdc && step()).schedule(1e6 * ms);
    // USBCDC raises DTR as soon as it has configured the device, where a host would wait.
    cdc.onDeviceConnected = () =>
      soon(() => {
        cdc["cdcSetControlLineState"](0);
        soon(() => (this.ready = true));
      });
    const onWrite = usbCtrl.onEndpointWrite!;
    usbCtrl.onEndpointWrite = (endpoint, data) => {
      onWrite(endpoint, data);
      if (endpoint !== 0 || !this.isAwaitingStatus) return;
      soon(() => {
        this.isAwaitingStatus = false;
        this.hostChanged();
      }, PACKET_MS);
    };
    cdc.onSerialData = (data) => this.host.receive(data);
    if (usbCtrl.readUint32(MAIN_CTRL) & CONTROLLER_EN) usbCtrl.resetDevice();
  }

  /** The chip sees only that the bus has gone quiet. */
  private disconnect(): void {
    const { usbCtrl } = this.mcu;
    this.cdc = undefined;
    this.ready = this.dtr = this.isAwaitingStatus = false;
    usbCtrl.onUSBEnabled = usbCtrl.onResetReceived = undefined;
    usbCtrl.onEndpointRead = usbCtrl.onEndpointWrite = undefined;
    const controller = usbCtrl as unknown as Controller;
    controller.sieStatus |= SIE_SUSPENDED;
    controller.sieStatusUpdated();
  }
}
