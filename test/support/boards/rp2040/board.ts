import { GPIOPinState, type USBCDC } from "rp2040js";
import { evaluation, hasOutcome, takeOutcome } from "../../evaluation.js";
import { readRp2040Firmware } from "../../firmware-files.js";
import { Chip, type FlashOperation } from "./chip.js";
import { FLASH_SIZE } from "./core.js";

/** `"D2"` or `2`. */
export type Pin = string | number;

export interface Sonar {
  /** The distance to the obstacle. With `Infinity` the echo is the 38 ms of nothing in range. */
  mm: number;
  /** False: the echo wire has come off. */
  connected: boolean;
  /** When each ping was triggered, and when each echo ended. */
  readonly pings: number[];
  readonly echoes: number[];
}

export interface Rp2040Options {
  /** What `saveFlash` gave. By default, Espruino with empty Storage. */
  flash?: Uint8Array;
  /** False: on a battery, with no USB host. */
  usb?: boolean;
  plainCore?: boolean;
}

const VBUS_PIN = 24;
const FIRST_ADC_PIN = 26;
const FUNCTION_PWM = 4;
const ECHO_DELAY_MS = 0.45;
const ECHO_MS_PER_MM = 2 / 343;
const NO_ECHO_MS = 38;
const USB_PACKET_MS = 0.05;

const numberOf = (pin: Pin) => (typeof pin === "number" ? pin : Number(pin.slice(1)));

/**
 * A Raspberry Pi Pico running real Espruino, on virtual time: nothing happens between calls.
 * Wires, the USB cable and the clock outlast resets. Any warning from the emulator is thrown.
 */
export class Rp2040Board {
  /** Every erase and program so far. */
  readonly flashOperations: FlashOperation[] = [];
  /** Resets by the watchdog, which `E.reboot()` uses too. */
  watchdogResets = 0;
  /** Takes console output as it comes. Without it, output gathers for `read`. */
  onData?: (data: Buffer) => void;

  private chip!: Chip;
  private usb?: USBCDC;
  private usbReady = false;
  private portOpen = false;
  private stalled?: (() => void)[];
  private received = "";
  private toSend: number[] = [];
  private earlier = { ms: 0, busyCycles: 0 };
  private cut?: { operation: number; fraction: number };
  private readonly driven = new Map<number, boolean>();
  private readonly voltages = new Map<number, number>();
  private readonly levels: boolean[] = [];
  private readonly listeners: [pin: number, listener: (level: boolean) => void][] = [];

  constructor(private readonly options: Rp2040Options = {}) {
    this.options = { ...options };
    this.boot(options.flash ?? readRp2040Firmware());
  }

  /** Virtual time since the board was made. */
  get ms(): number {
    return this.earlier.ms + this.chip.mcu.clock.nanos / 1e6;
  }

  /** Cycles of 8 ns spent awake. Espruino never sleeps while the port is open. */
  get busyCycles(): number {
    return this.earlier.busyCycles + this.chip.busyCycles;
  }

  /** False from a power cut until `powerCycle`. */
  get powered(): boolean {
    return this.chip.ended !== "power";
  }

  get mcu() {
    return this.chip.mcu;
  }

  /** Runs for `ms` of virtual time, or until the power is cut. */
  run(ms: number): this {
    const end = this.ms + ms;
    while (this.powered && end - this.ms > 1e-6) {
      const sending = this.usbReady && this.toSend.length > 0;
      while (sending && this.toSend.length && !this.usb!.txFIFO.full) {
        this.usb!.sendSerialByte(this.toSend.shift()!);
      }
      const slice = this.toSend.length ? (sending ? USB_PACKET_MS : 1) : Infinity;
      this.chip.run(Math.min(slice, end - this.ms) * 1e6);
      if (this.chip.ended === "watchdog") this.resetByWatchdog();
    }
    return this;
  }

  /** Runs until `done`, checked every `stepMs`, and returns the time taken. */
  runUntil(done: () => unknown, withinMs = 5000, stepMs = 1): number {
    const start = this.ms;
    while (!done()) {
      if (!this.powered || this.ms - start >= withinMs) {
        const cause = this.powered ? `${withinMs} ms passed` : "The power was cut";
        throw new Error(`${cause} while waiting for ${done}\n${this.received.slice(-500)}`);
      }
      this.run(stepMs);
    }
    return this.ms - start;
  }

  /** Power off and on, with the port closed. It also ends a power cut. */
  powerCycle({ usb = this.options.usb } = {}): this {
    this.options.usb = usb;
    this.cut = undefined;
    this.boot(this.saveFlash());
    return this;
  }

  /** Lets `operations` flash operations finish, and cuts the power `fraction` into the next. */
  cutPowerAfter(operations: number, fraction = 0): void {
    this.cut = { operation: this.flashOperations.length + operations, fraction };
  }

  saveFlash(): Uint8Array {
    return this.mcu.flash.slice(0, FLASH_SIZE);
  }

  /** Raises DTR, as a program that opens the port does. */
  openPort(): this {
    if (this.portOpen) return this;
    this.runUntil(() => this.usbReady);
    this.portOpen = true;
    this.usb!.cdcSetControlLineState();
    return this.run(2);
  }

  /** Drops DTR, after which Espruino sleeps when idle and the emulator runs far faster. */
  closePort(): this {
    if (!this.portOpen) return this;
    this.stallPort(false);
    this.portOpen = false;
    this.usb!.cdcSetControlLineState(0);
    return this.run(2);
  }

  /** The host keeps the port open but stops reading it, so the board's buffers fill. */
  stallPort(stalled = true): void {
    const waiting = this.stalled;
    this.stalled = stalled ? (waiting ?? []) : undefined;
    if (!stalled) waiting?.forEach((deliver) => deliver());
  }

  /** Queues bytes for the console, opening the port if need be. */
  write(data: string | Uint8Array): this {
    this.openPort();
    for (const byte of typeof data === "string" ? Buffer.from(data, "latin1") : data) {
      this.toSend.push(byte);
    }
    return this;
  }

  /** Takes the console output that has gathered. */
  read(): string {
    const text = this.received;
    this.received = "";
    return text;
  }

  /** Evaluates JavaScript in the global scope, and returns its last value by way of JSON. */
  evaluate<Value = unknown>(source: string, withinMs = 30_000): Value {
    const wasOpen = this.portOpen;
    const { onData } = this;
    this.onData = undefined;
    try {
      this.write(evaluation(source));
      this.runUntil(() => hasOutcome(this.received), withinMs);
    } finally {
      this.onData = onData;
    }
    if (!wasOpen) this.closePort();
    const { value, rest } = takeOutcome(this.read());
    this.received = rest;
    return value as Value;
  }

  /** Whether the board is driving the pin high at this instant. */
  level(pin: Pin): boolean {
    return this.powered && this.mcu.gpio[numberOf(pin)].value === GPIOPinState.High;
  }

  isOutput(pin: Pin): boolean {
    return this.powered && this.mcu.gpio[numberOf(pin)].outputEnable;
  }

  /** The duty that the pin is set to, from 0 to 1. It takes no time, and misses software PWM. */
  duty(pin: Pin): number {
    const index = numberOf(pin);
    const slice = this.mcu.pwm.channels[(index >> 1) & 7];
    const isPwm = this.mcu.gpio[index].functionSelect === FUNCTION_PWM && slice.csr & 1;
    if (!isPwm || !this.powered) return Number(this.level(pin));
    return Math.min(1, (index & 1 ? slice.cc >>> 16 : slice.cc & 0xffff) / (slice.top + 1));
  }

  /** Runs for `ms`, and returns the share of that time for which each pin was high. */
  measureDuty(pins: Pin[], ms: number): number[] {
    const highMs = pins.map((pin) => (this.level(pin) ? -this.ms : 0));
    const stops = pins.map((pin, i) =>
      this.onEdge(pin, (high) => (highMs[i] += high ? -this.ms : this.ms)),
    );
    this.run(ms);
    stops.forEach((stop) => stop());
    return pins.map((pin, i) => (highMs[i] + (this.level(pin) ? this.ms : 0)) / ms);
  }

  /** Reports the edges that the board puts on a pin, until the function returned is called. */
  onEdge(pin: Pin, listener: (level: boolean) => void): () => void {
    const entry: (typeof this.listeners)[number] = [numberOf(pin), listener];
    this.listeners.push(entry);
    return () => void this.listeners.splice(this.listeners.indexOf(entry), 1);
  }

  /** Drives a pin from outside, or with `undefined` leaves it to its pull resistor. */
  setInput(pin: Pin, level: boolean | undefined): this {
    if (level === undefined) this.driven.delete(numberOf(pin));
    else this.driven.set(numberOf(pin), level);
    this.settle(numberOf(pin));
    return this;
  }

  /** Sets an analogue pin, from 0 to 1 of full scale. */
  setAnalog(pin: Pin, fraction: number): this {
    this.voltages.set(numberOf(pin), fraction);
    this.mcu.adc.channelValues[numberOf(pin) - FIRST_ADC_PIN] = Math.round(fraction * 4095);
    return this;
  }

  /** Holds a button that connects the pin to ground for `ms`, and lets go for as long. */
  press(pin: Pin, ms = 100): this {
    return this.setInput(pin, false).run(ms).setInput(pin, undefined).run(ms);
  }

  /** Wires up an HC-SR04. */
  attachSonar(trigger: Pin, echo: Pin, mm = 1000): Sonar {
    const sonar: Sonar = { mm, connected: true, pings: [], echoes: [] };
    this.onEdge(trigger, (high) => {
      if (high) return;
      sonar.pings.push(this.ms);
      if (!sonar.connected) return;
      const width = Math.min(sonar.mm * ECHO_MS_PER_MM, NO_ECHO_MS);
      this.after(ECHO_DELAY_MS, () => this.setInput(echo, true));
      this.after(ECHO_DELAY_MS + width, () => {
        this.setInput(echo, false);
        sonar.echoes.push(this.ms);
      });
    });
    this.setInput(echo, false);
    return sonar;
  }

  /** Calls back after `ms` of virtual time, unless the chip is reset first. */
  after(ms: number, callback: () => void): void {
    this.mcu.clock.createAlarm(callback).schedule(ms * 1e6);
  }

  private resetByWatchdog(): void {
    const { reason, scratchData } = this.chip.watchdog;
    this.watchdogResets++;
    this.boot(this.saveFlash());
    Object.assign(this.chip.watchdog, { reason, scratchData });
  }

  private boot(flash: Uint8Array): void {
    if (this.chip) this.earlier = { ms: this.ms, busyCycles: this.busyCycles };
    const { plainCore, usb = true } = this.options;
    this.chip = new Chip({ flash, plainCore, onFlash: (operation) => this.onFlash(operation) });
    this.usbReady = this.portOpen = false;
    this.usb = this.stalled = undefined;
    this.toSend = [];
    this.driven.set(VBUS_PIN, usb);
    if (usb) this.plugIn();
    this.voltages.forEach((fraction, pin) => this.setAnalog(pin, fraction));
    this.mcu.gpio.forEach((gpio, pin) => {
      gpio.addListener(() => this.settle(pin));
      this.settle(pin);
    });
  }

  private plugIn(): void {
    const usb = (this.usb = this.chip.plugInUsb());
    // USBCDC raises DTR as soon as it has configured the device, where a host would wait.
    usb.onDeviceConnected = () =>
      this.after(1, () => {
        usb.cdcSetControlLineState(0);
        this.after(1, () => (this.usbReady = true));
      });
    usb.onSerialData = (data) => {
      if (!this.portOpen || data.length === 0) return;
      if (this.onData) this.onData(Buffer.from(data));
      else this.received += Buffer.from(data).toString("latin1");
    };
    const controller = this.mcu.usbCtrl;
    const update = controller.DPRAMUpdated.bind(controller);
    controller.DPRAMUpdated = (offset, value) => {
      if (this.stalled && isBulkInControl(offset)) this.stalled.push(() => update(offset, value));
      else update(offset, value);
    };
  }

  /** The emulator neither reads back outputs nor models pull resistors. */
  private settle(pin: number): void {
    const gpio = this.mcu.gpio[pin];
    const high = gpio.value === GPIOPinState.High;
    const pulled = gpio.value === GPIOPinState.InputPullUp;
    const input = gpio.outputEnable ? high : (this.driven.get(pin) ?? pulled);
    if (input !== (gpio as unknown as { rawInputValue: boolean }).rawInputValue) {
      gpio.setInputValue(input);
    }
    if (high === (this.levels[pin] ?? false)) return;
    this.levels[pin] = high;
    for (const [watched, listener] of this.listeners) if (watched === pin) listener(high);
  }

  private onFlash(operation: FlashOperation) {
    const powerLost = this.cut?.operation === this.flashOperations.length;
    this.flashOperations.push(operation);
    return {
      powerLost,
      bytes: Math.floor(operation.length * (powerLost ? this.cut!.fraction : 1)),
    };
  }
}

/** The buffer controls of USB endpoints 1 to 15, towards the host. */
function isBulkInControl(offset: number): boolean {
  return offset >= 0x88 && offset < 0x100 && offset % 8 === 0;
}
