import { hex } from "../cortex-m/bus.js";
import type { CortexChip } from "../cortex-m/chip.js";
import { noiseSource } from "../cortex-m/noise.js";
import { FIRST_IRQ } from "../cortex-m/nvic.js";
import type { Rtc } from "./counters.js";

/** The supervisor calls of S132 version 3 that have an answer to give. */
const SD = {
  SOFTDEVICE_ENABLE: 0x10,
  SOFTDEVICE_DISABLE: 0x11,
  SOFTDEVICE_IS_ENABLED: 0x12,
  FLASH_PAGE_ERASE: 0x28,
  FLASH_WRITE: 0x29,
  RAND_APPLICATION_BYTES_AVAILABLE_GET: 0x2f,
  RAND_APPLICATION_VECTOR_GET: 0x30,
  APP_EVT_WAIT: 0x3e,
  RADIO_NOTIFICATION_CFG_SET: 0x42,
  EVT_GET: 0x48,
  TEMP_GET: 0x49,
  BLE_ENABLE: 0x60,
  BLE_EVT_GET: 0x61,
  BLE_UUID_VS_ADD: 0x63,
  BLE_UUID_ENCODE: 0x65,
  BLE_GAP_ADDR_GET: 0x6d,
  BLE_GAP_APPEARANCE_GET: 0x79,
  BLE_GAP_PPCP_GET: 0x7b,
  BLE_GAP_DEVICE_NAME_GET: 0x7d,
};

const NRF_SUCCESS = 0;
const NRF_ERROR_NOT_FOUND = 5;
const NRF_EVT_FLASH_OPERATION_SUCCESS = 2;
const BLE_UUID_TYPE_BLE = 1;
const BLE_UUID_TYPE_VENDOR_BEGIN = 2;
/** SWI2, by which it says that it has events. */
const EVENT_IRQ = 22;
const EVENT_PRIORITY = 6 << 5;

export const FLASH_PAGE_SIZE = 4096;
/** The data sheet's times. */
const ERASE_MS = 85;
const WORD_MS = 0.041;
const RANDOM_POOL_SIZE = 64;
const QUARTER_DEGREES = 4 * 20;
/** A type, and then six bytes. */
const ADDRESS = [2, 1, 2, 3, 4, 5, 0xc6];
const NAME = "Espruino";

/** Answers for Nordic's Bluetooth stack, which is not run. Nothing ever connects. */
export class SoftDevice {
  enabled = false;
  /** Whether a handler has run since the firmware last waited for one. */
  interrupted = false;
  private readonly events: number[] = [];
  private readonly randomByte = noiseSource();

  constructor(
    private readonly chip: CortexChip,
    private readonly rtc: Rtc,
  ) {}

  call(number: number): void {
    const [r0, r1, r2] = [0, 1, 2].map((register) => this.chip.getRegister(register));
    this.chip.setRegister(0, this.answer(number, r0, r1, r2) ?? NRF_SUCCESS);
  }

  private answer(number: number, r0: number, r1: number, r2: number): number | undefined {
    const { chip } = this;
    const at = (address: number) => chip.memoryAt(address);
    switch (number) {
      case SD.SOFTDEVICE_ENABLE:
        this.enabled = true;
        this.rtc.start();
        chip.control.setPriority(EVENT_IRQ, EVENT_PRIORITY);
        break;
      case SD.SOFTDEVICE_DISABLE:
        this.enabled = false;
        break;
      case SD.SOFTDEVICE_IS_ENABLED:
        at(r0).writeUInt8(Number(this.enabled));
        break;
      case SD.FLASH_PAGE_ERASE:
        chip.eraseFlash(r0 * FLASH_PAGE_SIZE, FLASH_PAGE_SIZE);
        this.finishFlash(ERASE_MS);
        break;
      case SD.FLASH_WRITE:
        chip.programFlash(r0, at(r1).subarray(0, 4 * r2));
        this.finishFlash(WORD_MS * r2);
        break;
      case SD.RAND_APPLICATION_BYTES_AVAILABLE_GET:
        at(r0).writeUInt8(RANDOM_POOL_SIZE);
        break;
      case SD.RAND_APPLICATION_VECTOR_GET:
        at(r0).set(Array.from({ length: r1 }, () => this.randomByte()));
        break;
      case SD.APP_EVT_WAIT:
        if (!this.interrupted) chip.setAsleep(true);
        this.interrupted = false;
        break;
      case SD.EVT_GET:
        if (this.events.length === 0) return NRF_ERROR_NOT_FOUND;
        at(r0).writeUInt32LE(this.events.shift()!);
        break;
      case SD.TEMP_GET:
        at(r0).writeInt32LE(QUARTER_DEGREES);
        break;
      case SD.RADIO_NOTIFICATION_CFG_SET:
        break;
      default:
        if (number < SD.BLE_ENABLE) throw new Error(`Emulator: no SoftDevice call ${hex(number)}`);
        return this.answerBluetooth(number, r0, r1);
    }
    return undefined;
  }

  /** Calls that only change a setting succeed, and do nothing. */
  private answerBluetooth(number: number, r0: number, r1: number): number | undefined {
    const at = (address: number) => this.chip.memoryAt(address);
    switch (number) {
      case SD.BLE_EVT_GET:
        return NRF_ERROR_NOT_FOUND;
      case SD.BLE_UUID_VS_ADD:
        at(r1).writeUInt8(BLE_UUID_TYPE_VENDOR_BEGIN);
        break;
      case SD.BLE_UUID_ENCODE:
        at(r1).writeUInt8(at(r0)[2] === BLE_UUID_TYPE_BLE ? 2 : 16);
        break;
      case SD.BLE_GAP_ADDR_GET:
        at(r0).set(ADDRESS);
        break;
      case SD.BLE_GAP_APPEARANCE_GET:
        at(r0).writeUInt16LE(0);
        break;
      case SD.BLE_GAP_PPCP_GET:
        at(r0).fill(0, 0, 8);
        break;
      case SD.BLE_GAP_DEVICE_NAME_GET:
        if (r0) at(r0).write(NAME);
        at(r1).writeUInt16LE(NAME.length);
        break;
    }
    return undefined;
  }

  /** The processor is halted while flash is busy. */
  private finishFlash(ms: number): void {
    this.chip.stall(ms);
    this.events.push(NRF_EVT_FLASH_OPERATION_SUCCESS);
    this.chip.nvic.pend(FIRST_IRQ + EVENT_IRQ);
  }
}
