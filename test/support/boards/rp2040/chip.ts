import { RP2040, USBCDC } from "rp2040js";
import { readBootRom } from "../../firmware-files.js";
import { accelerate } from "./core.js";

export const NANOS_PER_CYCLE = 8;

export interface FlashOperation {
  kind: "erase" | "program";
  offset: number;
  length: number;
}

export interface ChipOptions {
  flash: Uint8Array;
  /** Run every instruction on rp2040js's own core. */
  plainCore?: boolean;
  /** Says how many of the operation's bytes get done, and whether the power lasts. */
  onFlash(operation: FlashOperation): { bytes: number; powerLost: boolean };
}

/** The parts of rp2040js's watchdog that outlast a reset, and its hook. */
interface Watchdog {
  alarm: { enable: boolean };
  reason: number;
  scratchData: Uint32Array;
  onWatchdogTrigger(): void;
}

const FLASH_ADDRESS = 0x10000000;
const WATCHDOG = 0x40058;
const ROM_FUNCTION_TABLE = 0x14;
const BKPT_THEN_RETURN = { erase: [0xbe01, 0x4770], program: [0xbe02, 0x4770] };

/** Registers that the emulator lacks and the firmware can do without, such as the flash cache's. */
const HARMLESS = /^Unimplemented peripheral (read|write)|address: 1400[0-3]00[04]$/;

let bootRom: Uint32Array | undefined;

/** The real boot ROM, with its two flash-writing routines replaced by breakpoints. */
function patchedBootRom(): Uint32Array {
  const halves = new Uint16Array(Uint8Array.from(readBootRom()).buffer);
  for (let entry = halves[ROM_FUNCTION_TABLE / 2] / 2; halves[entry]; entry += 2) {
    const code = String.fromCharCode(halves[entry] & 0xff, halves[entry] >> 8);
    if (code === "RE") halves.set(BKPT_THEN_RETURN.erase, halves[entry + 1] >> 1);
    if (code === "RP") halves.set(BKPT_THEN_RETURN.program, halves[entry + 1] >> 1);
  }
  return new Uint32Array(halves.buffer);
}

/** An RP2040 from one reset to the next. */
export class Chip {
  readonly mcu = new RP2040();
  readonly watchdog = this.mcu.peripherals[WATCHDOG] as unknown as Watchdog;
  /** Cycles spent running instructions, as against asleep. */
  busyCycles = 0;
  ended?: "watchdog" | "power";
  private readonly runFast: (budget: number) => number;
  private paused = false;
  private readonly deadline = this.mcu.clock.createAlarm(() => (this.paused = true));

  constructor(private readonly options: ChipOptions) {
    const { mcu } = this;
    this.runFast = options.plainCore ? () => 0 : accelerate(mcu);
    const complain = (source: string, message: string) => {
      if (HARMLESS.test(message)) return;
      throw new Error(`Emulator: ${source}: ${message} (PC ${mcu.core.PC.toString(16)})`);
    };
    mcu.logger = { debug() {}, info() {}, warn: complain, error: complain };
    mcu.loadBootrom((bootRom ??= patchedBootRom()));
    mcu.flash.set(options.flash);
    mcu.core.PC = FLASH_ADDRESS;
    mcu.onBreak = (code) => {
      if (code === 1 || code === 2) this.writeFlash(code === 1 ? "erase" : "program");
      else complain("core", `breakpoint ${code}`);
    };
    this.watchdog.onWatchdogTrigger = () => {
      // Left enabled, the alarm fires for ever within one tick of the clock.
      this.watchdog.alarm.enable = false;
      this.end("watchdog");
    };
  }

  plugInUsb(): USBCDC {
    return new USBCDC(this.mcu.usbCtrl);
  }

  /** Runs for so long, or until the chip ends. */
  run(nanos: number): void {
    const { core, clock } = this.mcu;
    this.paused = false;
    this.deadline.schedule(nanos);
    while (!this.paused) {
      const budget = Math.min(2 ** 29, Math.ceil(clock.nanosToNextAlarm / NANOS_PER_CYCLE)) | 0;
      if (core.waiting) {
        clock.tick(budget * NANOS_PER_CYCLE);
        continue;
      }
      const cycles =
        (core.interruptsUpdated ? 0 : this.runFast(budget)) || core.executeInstruction();
      this.busyCycles += cycles;
      clock.tick(cycles * NANOS_PER_CYCLE);
    }
  }

  private end(cause: "watchdog" | "power"): void {
    this.ended = cause;
    this.paused = true;
  }

  private writeFlash(kind: FlashOperation["kind"]): void {
    const { mcu } = this;
    const [offset, second, third] = mcu.core.registers;
    const length = kind === "erase" ? second : third;
    const { bytes, powerLost } = this.options.onFlash({ kind, offset, length });
    if (kind === "erase") mcu.flash.fill(0xff, offset, offset + bytes);
    else for (let i = 0; i < bytes; i++) mcu.flash[offset + i] &= mcu.readUint8(second + i);
    if (powerLost) this.end("power");
  }
}
