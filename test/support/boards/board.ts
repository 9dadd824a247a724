import { evaluation, hasOutcome, takeOutcome } from "../evaluation.js";
import type { Chip, FlashOperation, PinState, Pull, Surroundings } from "./chip.js";
import { Host } from "./host.js";
import { attachSonar, type Sonar } from "./sonar.js";

/** Espruino's name for a pin, such as `"A6"`. A number stands for that D pin. */
export type Pin = string | number;

export interface BoardOptions {
  /** What `saveFlash` gave. By default, Espruino with empty Storage. */
  flash?: Uint8Array;
  /** False: on a battery, with the cable out. */
  usb?: boolean;
}

const UNPOWERED: PinState = { output: false, high: false, pull: "none" };
const BOOT_LIMIT_MS = 10_000;
/** For the chip to notice that the port has been opened or closed. */
const SETTLE_MS = 2;

/**
 * A board running real Espruino, on virtual time: nothing happens between calls.
 * Wires, the cable and the clock outlast resets. Any fault in the emulated chip is thrown.
 */
export abstract class EmulatedBoard<Mcu extends Chip = Chip> {
  /** Every erase and program so far. */
  readonly flashOperations: FlashOperation[] = [];
  /** Resets by the watchdog or by software, such as `E.reboot()`. */
  watchdogResets = 0;
  /** The speed of the console's line. USB has none, and is given a high one. */
  readonly baud: number = 1_000_000;
  /** False where the chip itself is the USB device. */
  readonly portSurvivesReset: boolean = false;

  protected chip!: Mcu;
  /** The chip's number for each of Espruino's pins. */
  protected abstract readonly pinNumbers: ReadonlyMap<string, number>;
  /** The chip's pins that have a resistor to the supply on the board. */
  protected readonly pulledUp: number[] = [];

  private readonly host = new Host();
  private earlier = { ms: 0, busyCycles: 0 };
  private cut?: { operation: number; fraction: number };
  private readonly driven = new Map<number, boolean>();
  private readonly voltages = new Map<number, number>();
  private readonly levels: boolean[] = [];
  private listeners: { pin: number; listener: (level: boolean) => void }[] = [];
  private readonly sinks = new Map<number, { isSunk: boolean; hear(isSunk: boolean): void }>();
  private readonly appointments = new Set<{ ms: number; keep: () => void }>();

  private readonly surroundings: Surroundings = {
    host: this.host,
    input: (pin) => this.driven.get(pin) ?? (this.pulledUp.includes(pin) || undefined),
    voltage: (pin) => this.voltages.get(pin) ?? 0,
    isListenedTo: (pin) => this.listeners.some((entry) => entry.pin === pin),
    output: (pin, high) => {
      const sink = this.sinks.get(pin);
      if (sink && sink.isSunk !== (!high && this.chip.pin(pin).output))
        sink.hear((sink.isSunk = !sink.isSunk));
      if (high === (this.levels[pin] ?? false)) return;
      this.levels[pin] = high;
      for (const entry of this.listeners) if (entry.pin === pin) entry.listener(high);
    },
    flashOperation: (operation) => {
      const powerLost = this.cut?.operation === this.flashOperations.length;
      this.flashOperations.push(operation);
      const bytes = Math.floor(operation.length * (powerLost ? this.cut!.fraction : 1));
      return { bytes, powerLost };
    },
  };

  /** `previous` is the chip before a reset that kept the power on. */
  protected abstract makeChip(flash: Uint8Array, surroundings: Surroundings, previous?: Mcu): Mcu;

  /** Virtual time since the board was made. */
  get ms(): number {
    return this.earlier.ms + this.chip.ms;
  }

  /** The processor's cycles spent awake. Only the RP2040's are true to the chip. */
  get busyCycles(): number {
    return this.earlier.busyCycles + this.chip.busyCycles;
  }

  /** False from a power cut until `powerCycle`. */
  get powered(): boolean {
    return this.chip.ended !== "power";
  }

  get plugged(): boolean {
    return this.host.plugged;
  }

  /** How often the port has vanished: by unplugging, by a loss of power, or on USB by a reset. */
  get disconnections(): number {
    return this.host.disconnections;
  }

  /** Bytes that reached the chip's UART when it was full or not listening. */
  get bytesLost(): number {
    return this.host.bytesLost;
  }

  /** Takes console output as it comes. Without it, output gathers for `read`. */
  get onData(): Host["onData"] {
    return this.host.onData;
  }

  set onData(listener: Host["onData"]) {
    this.host.onData = listener;
  }

  /** Runs for `ms` of virtual time, or until the power is cut. */
  run(ms: number): this {
    const end = this.ms + ms;
    while (this.powered && end - this.ms > 1e-6) {
      this.chip.run(end - this.ms);
      if (!this.powered) this.host.disconnect();
      else if (this.chip.ended) this.reset();
    }
    return this;
  }

  /** Runs until `done`, checked every `stepMs`, and returns the time taken. */
  runUntil(done: () => unknown, withinMs = 5000, stepMs = 1): number {
    const start = this.ms;
    while (!done()) {
      if (!this.powered || this.ms - start >= withinMs) {
        const cause = this.powered ? `${withinMs} ms passed` : "The power was cut";
        throw new Error(`${cause} while waiting for ${done}\n${this.host.received.slice(-500)}`);
      }
      this.run(stepMs);
    }
    return this.ms - start;
  }

  /** Calls back after `ms` of virtual time, whatever becomes of the chip meanwhile. */
  after(ms: number, callback: () => void): void {
    const appointment = {
      ms: this.ms + ms,
      keep: () => {
        this.appointments.delete(appointment);
        callback();
      },
    };
    this.appointments.add(appointment);
    this.chip.after(ms, appointment.keep);
  }

  /** Power off and on, with the port closed. It also ends a power cut. */
  powerCycle({ usb = this.plugged } = {}): this {
    this.cut = undefined;
    this.host.disconnect();
    this.powerUp(this.saveFlash(), usb);
    return this;
  }

  /** Lets `operations` flash operations finish, and cuts the power `fraction` into the next. */
  cutPowerAfter(operations: number, fraction = 0): void {
    this.cut = { operation: this.flashOperations.length + operations, fraction };
  }

  saveFlash(): Uint8Array {
    return this.chip.saveFlash();
  }

  /** A copy of some of RAM. It takes no time. */
  readMemory(address: number, length: number): Buffer {
    return Buffer.from(this.chip.memoryAt(address).subarray(0, length));
  }

  /** Puts the cable in, with no reset. It takes no time: `openPort` waits for the port. */
  plugIn(): this {
    this.host.plugged = true;
    this.chip.hostChanged();
    return this;
  }

  /** Pulls the cable out, and leaves the board on its battery. */
  unplug(): this {
    if (!this.plugged) return this;
    this.host.plugged = false;
    this.host.disconnect();
    this.chip.hostChanged();
    return this;
  }

  /** Waits until the console can be reached, and opens the port as a program does. */
  openPort(): this {
    if (!this.plugged) throw new Error("The port cannot be opened, as the board is unplugged");
    if (this.host.open) return this;
    this.awaitConsole();
    this.host.open = true;
    this.chip.hostChanged();
    this.run(SETTLE_MS).awaitConsole();
    return this;
  }

  closePort(): this {
    if (!this.host.open) return this;
    this.stallPort(false);
    this.host.open = false;
    this.chip.hostChanged();
    return this.run(SETTLE_MS);
  }

  /** The host keeps the port open but stops reading it, so on USB the board's buffers fill. */
  stallPort(stalled = true): void {
    this.host.stalled = stalled;
    this.chip.hostChanged();
  }

  /** Queues bytes for the console, opening the port if need be. */
  write(data: string | Uint8Array): this {
    this.openPort();
    for (const byte of typeof data === "string" ? Buffer.from(data, "latin1") : data) {
      this.host.outgoing.push(byte);
    }
    this.chip.hostChanged();
    return this;
  }

  /** Takes the console output that has gathered. */
  read(): string {
    const text = this.host.received;
    this.host.received = "";
    return text;
  }

  /**
   * Evaluates JavaScript in the global scope, and returns its last value by way of JSON.
   * The cable and the port are left as they were found.
   */
  evaluate<Value = unknown>(source: string, withinMs = 30_000): Value {
    const { host } = this;
    const { plugged, open, onData } = host;
    host.onData = undefined;
    try {
      this.plugIn().awaitConsole();
      this.write(evaluation(source));
      this.runUntil(() => hasOutcome(host.received), withinMs);
    } finally {
      host.onData = onData;
    }
    if (!open) this.closePort();
    if (!plugged) this.unplug();
    const { value, rest } = takeOutcome(this.read());
    host.received = rest;
    return value as Value;
  }

  /** Whether the board is driving the pin high at this instant. */
  level(pin: Pin): boolean {
    return this.stateOf(pin).high;
  }

  isOutput(pin: Pin): boolean {
    return this.stateOf(pin).output;
  }

  /** The chip's own resistor on the pin. */
  pull(pin: Pin): Pull {
    return this.stateOf(pin).pull;
  }

  /** The duty that the pin is set to, from 0 to 1. It takes no time, and misses software PWM. */
  duty(pin: Pin): number {
    const { pwm, high } = this.stateOf(pin);
    return pwm?.duty ?? Number(high);
  }

  /** In hertz, if hardware PWM has the pin. */
  frequency(pin: Pin): number | undefined {
    return this.stateOf(pin).pwm?.hz;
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
    const entry = { pin: this.numberOf(pin), listener };
    // PWM that nobody listened to has made no edges, so the level is brought up to date first.
    this.chip.wireChanged(entry.pin);
    this.listeners = [...this.listeners, entry];
    this.chip.wireChanged(entry.pin);
    return () => void (this.listeners = this.listeners.filter((other) => other !== entry));
  }

  /** Reports when the board starts and stops pulling a pin low, as it does on a bus. */
  onSink(pin: Pin, hear: (isSunk: boolean) => void): void {
    this.sinks.set(this.numberOf(pin), { isSunk: false, hear });
  }

  /** Drives a pin from outside, or with `undefined` leaves it to its pull resistor. */
  setInput(pin: Pin, level: boolean | undefined): this {
    const number = this.numberOf(pin);
    if (level === undefined) this.driven.delete(number);
    else this.driven.set(number, level);
    this.chip.wireChanged(number);
    return this;
  }

  /** Sets an analogue pin, from 0 to 1 of full scale. */
  setAnalog(pin: Pin, fraction: number): this {
    this.voltages.set(this.numberOf(pin), fraction);
    this.chip.wireChanged(this.numberOf(pin));
    return this;
  }

  /** Holds a button that takes the pin to `level` for `ms`, and lets go for as long. */
  press(pin: Pin, ms = 100, level = false): this {
    return this.setInput(pin, level).run(ms).setInput(pin, undefined).run(ms);
  }

  /** Wires up an HC-SR04. */
  attachSonar(trigger: Pin, echo: Pin, mm = 1000): Sonar {
    return attachSonar(this, trigger, echo, mm);
  }

  /** A subclass's constructor ends with this. */
  protected powerUp(flash: Uint8Array, usb = true): void {
    this.host.plugged = usb;
    this.boot(flash);
  }

  private reset(): void {
    this.watchdogResets++;
    if (!this.portSurvivesReset) this.host.disconnect();
    this.boot(this.saveFlash(), this.chip);
  }

  private boot(flash: Uint8Array, previous?: Mcu): void {
    if (this.chip) this.earlier = { ms: this.ms, busyCycles: this.busyCycles };
    this.chip = this.makeChip(flash, this.surroundings, previous);
    for (const { ms, keep } of this.appointments) this.chip.after(Math.max(0, ms - this.ms), keep);
    for (const pin of this.pinNumbers.values()) this.chip.wireChanged(pin);
    this.chip.hostChanged();
  }

  private awaitConsole(): void {
    this.runUntil(() => this.chip.consoleReady, BOOT_LIMIT_MS);
  }

  private numberOf(pin: Pin): number {
    const number = this.pinNumbers.get(typeof pin === "number" ? `D${pin}` : pin);
    if (number === undefined) throw new Error(`${this.constructor.name} has no pin ${pin}`);
    return number;
  }

  private stateOf(pin: Pin): PinState {
    const number = this.numberOf(pin);
    return this.powered ? this.chip.pin(number) : UNPOWERED;
  }
}
