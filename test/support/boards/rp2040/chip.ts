import { GPIOPinState, RP2040, type Simulator } from "rp2040js";
import { readBootRom } from "../../firmware-files.js";
import type { Chip, Ending, FlashOperation, PinState, Surroundings } from "../chip.js";
import { accelerate, FLASH_SIZE } from "./core.js";
import { mendPwm } from "./pwm.js";
import { UsbConsole } from "./usb.js";

const NANOS_PER_CYCLE = 8;

/** The parts of rp2040js's watchdog that outlast a reset, and its hook. */
interface Watchdog {
  alarm: { enable: boolean };
  reason: number;
  scratchData: Uint32Array;
  onWatchdogTrigger(): void;
}

const FLASH_ADDRESS = 0x10000000;
const RAM_ADDRESS = 0x20000000;
const VBUS_PIN = 24;
const FIRST_ADC_PIN = 26;
const FUNCTION_PWM = 4;
const PWM_ENABLED = 1;
const PWM_PHASE_CORRECT = 2;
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

/** Any warning from rp2040js is thrown. */
export class Rp2040 implements Chip {
  readonly mcu = new RP2040();
  busyCycles = 0;
  ended?: Ending;
  private readonly watchdog = this.mcu.peripherals[WATCHDOG] as unknown as Watchdog;
  private readonly usb: UsbConsole;
  private readonly runFast: (budget: number) => number;
  private paused = false;
  private readonly deadline = this.mcu.clock.createAlarm(() => (this.paused = true));

  constructor(
    flash: Uint8Array,
    private readonly surroundings: Surroundings,
    previous: Rp2040 | undefined,
    plainCore: boolean,
  ) {
    const { mcu } = this;
    this.runFast = plainCore ? () => 0 : accelerate(mcu);
    mendPwm(mcu);
    const complain = (source: string, message: string) => {
      if (HARMLESS.test(message)) return;
      throw new Error(`Emulator: ${source}: ${message} (PC ${mcu.core.PC.toString(16)})`);
    };
    mcu.logger = { debug() {}, info() {}, warn: complain, error: complain };
    mcu.loadBootrom((bootRom ??= patchedBootRom()));
    mcu.flash.set(flash);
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
    if (previous) {
      const { reason, scratchData } = previous.watchdog;
      Object.assign(this.watchdog, { reason, scratchData });
    }
    mcu.gpio.forEach((gpio, pin) => gpio.addListener(() => this.settle(pin)));
    this.usb = new UsbConsole(mcu, surroundings.host);
  }

  get ms(): number {
    return this.mcu.clock.nanos / 1e6;
  }

  get consoleReady(): boolean {
    return this.usb.ready;
  }

  run(ms: number): void {
    const end = this.ms + ms;
    do this.runFor(Math.min(this.usb.feed(), end - this.ms) * 1e6);
    while (!this.ended && end - this.ms > 1e-6);
  }

  after(ms: number, callback: () => void): void {
    this.mcu.clock.createAlarm(callback).schedule(ms * 1e6);
  }

  pin(pin: number): PinState {
    const gpio = this.mcu.gpio[pin];
    const state: PinState = {
      output: gpio.outputEnable,
      high: gpio.value === GPIOPinState.High,
      pull: gpio.pullupEnabled ? "up" : gpio.pulldownEnabled ? "down" : "none",
    };
    const slice = this.mcu.pwm.channels[(pin >> 1) & 7];
    if (gpio.functionSelect !== FUNCTION_PWM || !(slice.csr & PWM_ENABLED)) return state;
    const steps = slice.top + 1;
    const divider = (slice.div / 16 || 256) * (slice.csr & PWM_PHASE_CORRECT ? 2 : 1);
    const duty = Math.min(1, (pin & 1 ? slice.cc >>> 16 : slice.cc & 0xffff) / steps);
    return { ...state, pwm: { duty, hz: 1e9 / NANOS_PER_CYCLE / divider / steps } };
  }

  wireChanged(pin: number): void {
    if (pin >= FIRST_ADC_PIN) {
      const reading = Math.round(this.surroundings.voltage(pin) * 4095);
      this.mcu.adc.channelValues[pin - FIRST_ADC_PIN] = reading;
    }
    this.settle(pin);
  }

  hostChanged(): void {
    this.settle(VBUS_PIN);
    this.usb.hostChanged();
  }

  saveFlash(): Uint8Array {
    return this.mcu.flash.slice(0, FLASH_SIZE);
  }

  memoryAt(address: number): Uint8Array {
    return this.mcu.sram.subarray(address - RAM_ADDRESS);
  }

  private runFor(nanos: number): void {
    const { core } = this.mcu;
    const clock = this.mcu.clock as Simulator["clock"];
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

  private end(cause: Ending): void {
    this.ended = cause;
    this.paused = true;
  }

  /** The emulator neither reads back outputs nor models pull resistors. */
  private settle(pin: number): void {
    const { surroundings } = this;
    const gpio = this.mcu.gpio[pin];
    const high = gpio.value === GPIOPinState.High;
    const outside = pin === VBUS_PIN ? surroundings.host.plugged : surroundings.input(pin);
    const input = gpio.outputEnable ? high : (outside ?? gpio.value === GPIOPinState.InputPullUp);
    if (input !== (gpio as unknown as { rawInputValue: boolean }).rawInputValue) {
      gpio.setInputValue(input);
    }
    surroundings.output(pin, high);
  }

  private writeFlash(kind: FlashOperation["kind"]): void {
    const { mcu } = this;
    const [offset, second, third] = mcu.core.registers;
    const length = kind === "erase" ? second : third;
    const { bytes, powerLost } = this.surroundings.flashOperation({ kind, offset, length });
    if (kind === "erase") mcu.flash.fill(0xff, offset, offset + bytes);
    else for (let i = 0; i < bytes; i++) mcu.flash[offset + i] &= mcu.readUint8(second + i);
    if (powerLost) this.end("power");
  }
}
