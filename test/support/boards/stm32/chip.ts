// The registers in this folder have the names that ST's stm32f4xx.h gives them.
import type { Surroundings } from "../chip.js";
import { bit, field, Peripheral } from "../cortex-m/bus.js";
import { CortexChip, type Model } from "../cortex-m/chip.js";
import { SYSTEM_CONTROL_ADDRESS, SYSTEM_CONTROL_SIZE } from "../cortex-m/system-control.js";
import { Adc } from "./adc.js";
import { Exti } from "./exti.js";
import { FLASH_ADDRESS, FlashController } from "./flash.js";
import { Gpio, pinNumber, PINS_PER_PORT, PORT_COUNT } from "./gpio.js";
import { Power, Rcc } from "./rcc.js";
import { Rtc } from "./rtc.js";
import { Timer, TIMERS } from "./timer.js";
import { Usart } from "./usart.js";
import { UsbDevice } from "./usb-device.js";
import { UsbHost } from "./usb-host.js";
import { Watchdog } from "./watchdog.js";

/** The bootloader and Storage come first. */
export const FIRMWARE_OFFSET = 0x10000;

const PERIPHERALS = 0x40000000;
/** Each word here is one bit of a peripheral. */
const BIT_BAND = 0x42000000;
const USB_OTG_FS = 0x50000000;
const SYSTEM_MEMORY = 0x1fff7000;
const UNIQUE_ID = 0xa10;
const VBUS_PIN = pinNumber("A9");

/** Until its sixth SysTick, Espruino holds back all that it prints. */
const CONSOLE_CHOSEN_MS = 1210;
const SURE_OF_HOST_MS = 3;

const systemMemory = Buffer.alloc(0x1000);
systemMemory.write("virtual-pico", UNIQUE_ID);

const STM32F401: Model = {
  hz: 84e6,
  pinCount: PORT_COUNT * PINS_PER_PORT,
  vectorTable: FIRMWARE_OFFSET,
  memory: {
    // That of the F401CE. Some compilers' builds overrun the 384 KB of the Pico's F401CD.
    flashSize: 512 * 1024,
    flashAddresses: [0, FLASH_ADDRESS],
    ramSize: 96 * 1024,
    roms: [[SYSTEM_MEMORY, systemMemory]],
    busWindows: [
      [PERIPHERALS, 0x30000],
      [BIT_BAND, 32 * 0x30000],
      [USB_OTG_FS, 0x20000],
      [SYSTEM_CONTROL_ADDRESS, SYSTEM_CONTROL_SIZE],
    ],
  },
};

export class Stm32 extends CortexChip {
  private readonly rcc: Rcc;
  private readonly rtc: Rtc;
  private readonly flashController = new FlashController(this);
  private readonly usbHost: UsbHost;
  private readonly serial1: Usart;
  private wokeAtMs = 0;

  constructor(flash: Uint8Array, surroundings: Surroundings, previous?: Stm32) {
    super(STM32F401, flash, surroundings, previous);
    const { bus } = this;
    this.rtc = new Rtc(this.clock, previous?.rtc);
    this.rcc = new Rcc(this.rtc, previous?.rcc, previous?.ended);
    const gpio = new Gpio(this.pads, (pin, alternate) => Timer.driveOf(timers, pin, alternate));
    const timers: Timer[] = TIMERS.map(
      (spec) => new Timer(this, this.rcc, spec, () => gpio.refresh()),
    );
    this.serial1 = new Usart(this, this.rcc, { irq: 37, bus: 2 });
    const syscfg = new Peripheral();
    const exti = new Exti(this.nvic, syscfg);
    const usb = new UsbDevice(this.nvic, () => this.usbHost.poll());
    this.usbHost = new UsbHost(this.clock, usb, surroundings.host);
    this.pads.onInput = (pin, high) => exti.edge(pin, high);
    gpio.refresh();

    for (const timer of timers) bus.attach(timer.spec.address, timer);
    bus.attach(0x40002800, this.rtc);
    bus.attach(0x40003000, new Watchdog(this));
    bus.attach(0x40004400, new Usart(this, this.rcc, { irq: 38, bus: 1 }));
    bus.attach(0x40007000, new Power());
    bus.attach(0x40011000, this.serial1);
    bus.attach(0x40012000, new Adc(this, this.rcc));
    bus.attach(0x40013800, syscfg);
    bus.attach(0x40013c00, exti);
    bus.attach(0x40020000, gpio);
    bus.attach(0x40023800, this.rcc);
    bus.attach(0x40023c00, this.flashController);
    bus.attach(USB_OTG_FS, usb);
  }

  /**
   * When USB comes alive, Espruino moves its console to and fro, and drops what is typed, until it
   * is sure of the host. From then on it neither sleeps nor prints on Serial1.
   */
  get consoleReady(): boolean {
    if (!this.usbHost.ready || this.ms < CONSOLE_CHOSEN_MS) return false;
    const steadySince = Math.max(this.wokeAtMs, this.serial1.lastWrittenMs);
    return !this.surroundings.host.open || this.ms - steadySince > SURE_OF_HOST_MS;
  }

  override setAsleep(asleep: boolean): void {
    super.setAsleep(asleep);
    this.wokeAtMs = asleep ? Infinity : this.ms;
  }

  hostChanged(): void {
    this.pads.settle(VBUS_PIN);
    this.usbHost.hostChanged();
  }

  protected override readBus(address: number, size: number): number {
    if (!isBitBand(address)) return super.readBus(address, size);
    return Number(bit(super.readBus(wordOf(address), 4), field(address, 2, 5)));
  }

  protected override writeBus(address: number, size: number, value: number): void {
    if (address < PERIPHERALS) return this.flashController.program(address, size, value);
    if (!isBitBand(address)) return super.writeBus(address, size, value);
    const mask = 1 << field(address, 2, 5);
    const word = super.readBus(wordOf(address), 4);
    super.writeBus(wordOf(address), 4, (value & 1 ? word | mask : word & ~mask) >>> 0);
  }
}

const isBitBand = (address: number) => address >= BIT_BAND && address < USB_OTG_FS;

const wordOf = (alias: number) => PERIPHERALS + (((alias - BIT_BAND) >> 5) & ~3);
