import type { Alarm, Clock } from "../cortex-m/clock.js";
import type { Host } from "../host.js";
import type { UsbDevice } from "./usb-device.js";

const SET_ADDRESS = [0, 5, 7, 0, 0, 0, 0, 0];
const SET_CONFIGURATION = [0, 9, 1, 0, 0, 0, 0, 0];
/** Where Espruino's descriptors put its serial port. */
const SERIAL_ENDPOINT = 3;
const PACKET_SIZE = 64;
const PACKET_MS = 0.05;
const FRAMES_PER_STEP = 5;
/** A slow host. Espruino has no console before this, and meanwhile it may as well sleep. */
const FIRST_FRAME_MS = 1150;

/** Enumerates the Pico, and carries its console. Espruino pays no heed to DTR. */
export class UsbHost {
  private plugged = false;
  /** Since the device was seen on the bus. */
  private frames = 0;
  private readonly frame: Alarm;
  private readonly transfer: Alarm;
  private readonly enumeration = [
    () => this.device.resetBus(),
    () => this.device.finishReset(),
    () => this.device.sendSetup(SET_ADDRESS),
    () => this.device.sendSetup(SET_CONFIGURATION),
  ];

  constructor(
    private readonly clock: Clock,
    private readonly device: UsbDevice,
    private readonly host: Host,
  ) {
    this.frame = clock.alarm(() => this.beginFrame());
    this.transfer = clock.alarm(() => this.movePackets());
  }

  get ready(): boolean {
    return this.frames > FRAMES_PER_STEP * this.enumeration.length;
  }

  hostChanged(): void {
    if (this.host.plugged !== this.plugged) {
      this.plugged = this.host.plugged;
      this.frames = 0;
      this.frame.setAt(this.plugged ? this.clock.cyclesIn(FIRST_FRAME_MS) : Infinity);
      if (!this.plugged) this.device.endSession();
    }
    this.poll();
  }

  /** Looks for packets to move, in a packet's time. */
  poll(): void {
    this.transfer.setAt(this.clock.now + this.clock.cyclesIn(PACKET_MS));
  }

  private beginFrame(): void {
    const { clock, device } = this;
    this.frame.setAt(clock.now + clock.cyclesIn(1));
    if (!device.attached) return void (this.frames = 0);
    // A step waits for the firmware, which is deaf while it erases flash.
    if (!this.ready && device.busy) return;
    this.enumeration[this.frames++ / FRAMES_PER_STEP]?.();
    if (this.ready) device.startFrame();
    this.movePackets();
  }

  private movePackets(): void {
    const { device, host } = this;
    if (!this.plugged) return;
    device.takePacket(0);
    if (!this.ready) return;
    if (host.open && !host.stalled) host.receive(device.takePacket(SERIAL_ENDPOINT) ?? []);
    if (host.outgoing.length > 0 && device.canReceive(SERIAL_ENDPOINT)) {
      device.sendData(SERIAL_ENDPOINT, host.outgoing.splice(0, PACKET_SIZE));
    }
  }
}
