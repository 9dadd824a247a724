import type { Host } from "./host.js";

export type Pull = "up" | "down" | "none";

export interface PinState {
  output: boolean;
  /** Whether the chip is driving the pin high at this instant. */
  high: boolean;
  pull: Pull;
  /** What hardware PWM is set to, if it has the pin. */
  pwm?: { duty: number; hz: number };
}

export interface FlashOperation {
  kind: "erase" | "program";
  offset: number;
  length: number;
}

/** A reset by the watchdog or by software, or a power cut. */
export type Ending = "watchdog" | "software" | "power";

/** What a chip sees of its board. All of it outlasts a reset. Pins go by the chip's numbers. */
export interface Surroundings {
  readonly host: Host;
  /** The level that something outside holds a pin at, if anything does. */
  input(pin: number): boolean | undefined;
  /** From 0 to 1 of the supply. */
  voltage(pin: number): number;
  isListenedTo(pin: number): boolean;
  /** Takes whether the chip is driving a pin high, changed or not. */
  output(pin: number, high: boolean): void;
  /** Says how many of the operation's bytes get done, and whether the power lasts. */
  flashOperation(operation: FlashOperation): { bytes: number; powerLost: boolean };
}

/** A microcontroller from one reset to the next. */
export interface Chip {
  /** Virtual time since the reset. */
  readonly ms: number;
  /** Cycles spent running instructions, as against asleep. */
  readonly busyCycles: number;
  readonly ended?: Ending;
  /** Whether the console would hear what the host sent now. */
  readonly consoleReady: boolean;
  /** Runs for so long, or until the chip ends. */
  run(ms: number): void;
  after(ms: number, callback: () => void): void;
  pin(pin: number): PinState;
  /** Something about the pin has changed in the surroundings. */
  wireChanged(pin: number): void;
  /** The host has plugged in or out, opened, closed or stalled the port, or has more to send. */
  hostChanged(): void;
  saveFlash(): Uint8Array;
  /** The bytes of RAM from an address onwards. */
  memoryAt(address: number): Uint8Array;
}
