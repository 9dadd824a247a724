// The registers in this folder have the names that Nordic's nrf52.h gives them.
import type { Surroundings } from "../chip.js";
import { hex, Peripheral } from "../cortex-m/bus.js";
import { CortexChip, type Model } from "../cortex-m/chip.js";
import { SYSTEM_CONTROL_ADDRESS, SYSTEM_CONTROL_SIZE } from "../cortex-m/system-control.js";
import { ClockAndPower } from "./clock-and-power.js";
import { Rtc, Timer } from "./counters.js";
import { Gpio, PIN_COUNT } from "./gpio.js";
import { Gpiote } from "./gpiote.js";
import { PERIPHERAL_SIZE, type NrfPeripheral } from "./peripheral.js";
import { Pwm } from "./pwm.js";
import { Saadc } from "./saadc.js";
import { FLASH_PAGE_SIZE, SoftDevice } from "./softdevice.js";
import { Uart } from "./uart.js";
import { Watchdog } from "./watchdog.js";

/** The SoftDevice comes first. */
export const FIRMWARE_OFFSET = 0x1f000;

const FLASH_SIZE = 512 * 1024;
const FICR = 0x10000000;
const PERIPHERALS = 0x40000000;
const GPIO = 0x50000000;
/** Where start-up code reads the chip's revision, to work round errata. */
const ROM_TABLE = 0xf0000000;

const ID = {
  clock: 0,
  uart: 2,
  gpiote: 6,
  saadc: 7,
  timer1: 9,
  rtc0: 11,
  watchdog: 16,
  rtc1: 17,
  pwm: [28, 33, 34],
};
/** SPI0, TWI1, NVMC, PPI and I2S: Espruino sets them up or shuts them down, and they do nothing. */
const INERT_IDS = [3, 4, 30, 31, 37];

/** FICR and UICR, as they are after the firmware's first start. */
function factoryInformation(): Buffer {
  const [CODEPAGESIZE, CODESIZE, PSELRESET, NFCPINS] = [0x10, 0x14, 0x1200, 0x120c];
  const RESET_PIN = 21;
  const information = Buffer.alloc(0x2000, 0xff);
  information.writeUInt32LE(FLASH_PAGE_SIZE, CODEPAGESIZE);
  information.writeUInt32LE(FLASH_SIZE / FLASH_PAGE_SIZE, CODESIZE);
  information.writeUInt32LE(RESET_PIN, PSELRESET);
  information.writeUInt32LE(RESET_PIN, PSELRESET + 4);
  information.writeUInt32LE(0xfffffffe, NFCPINS);
  return information;
}

const NRF52833: Model = {
  hz: 64e6,
  pinCount: PIN_COUNT,
  vectorTable: FIRMWARE_OFFSET,
  memory: {
    flashSize: FLASH_SIZE,
    flashAddresses: [0],
    ramSize: 128 * 1024,
    roms: [
      [FICR, factoryInformation()],
      [ROM_TABLE, Buffer.alloc(0x1000)],
    ],
    busWindows: [
      [PERIPHERALS, 0x40000],
      [GPIO, PERIPHERAL_SIZE],
      [SYSTEM_CONTROL_ADDRESS, SYSTEM_CONTROL_SIZE],
    ],
  },
};

export class Nrf52 extends CortexChip {
  private readonly power: ClockAndPower;
  private readonly watchdog: Watchdog;
  private readonly uart: Uart;
  private readonly softDevice: SoftDevice;

  constructor(flash: Uint8Array, surroundings: Surroundings, previous?: Nrf52) {
    super(NRF52833, flash, surroundings, previous);
    const gpiote = new Gpiote(this, ID.gpiote);
    const pwms: Pwm[] = ID.pwm.map((id) => new Pwm(this, id, () => gpio.refresh()));
    const gpio = new Gpio(this.pads, gpiote, pwms);
    const rtc0 = new Rtc(this, ID.rtc0);
    this.power = new ClockAndPower(this, ID.clock, previous?.power, previous?.ended);
    // A reset by software leaves the watchdog running.
    const running = previous?.ended === "software" ? previous.watchdog : undefined;
    this.watchdog = new Watchdog(this, ID.watchdog, running);
    this.uart = new Uart(this, ID.uart);
    this.softDevice = new SoftDevice(this, rtc0);

    const peripherals: NrfPeripheral[] = [
      ...[this.power, this.watchdog, this.uart, gpiote, rtc0, ...pwms],
      ...[new Saadc(this, ID.saadc), new Timer(this, ID.timer1), new Rtc(this, ID.rtc1)],
    ];
    const addressOf = (id: number) => PERIPHERALS + PERIPHERAL_SIZE * id;
    for (const peripheral of peripherals) this.bus.attach(addressOf(peripheral.id), peripheral);
    for (const id of INERT_IDS) this.bus.attach(addressOf(id), new Peripheral(PERIPHERAL_SIZE));
    this.bus.attach(GPIO, gpio);
  }

  /** Espruino starts the SoftDevice after its wait for the bridge. */
  get consoleReady(): boolean {
    return this.softDevice.enabled;
  }

  hostChanged(): void {
    this.uart.hostChanged();
  }

  override setAsleep(asleep: boolean): void {
    super.setAsleep(asleep);
    this.sysTick.setClocked(!asleep);
  }

  protected override writeBus(address: number, size: number, value: number): void {
    if (address >= PERIPHERALS) return super.writeBus(address, size, value);
    throw new Error(`Emulator: HardFault: a write to ${hex(address)}, which is read-only`);
  }

  protected override supervisorCall(number: number): void {
    this.softDevice.call(number);
  }

  protected override enterHandler(): void {
    super.enterHandler();
    this.softDevice.interrupted = true;
  }
}
