import type { PinFault } from "./pin-fault.js";

export type Family = "stm32" | "nrf52" | "rp2" | "esp32" | "esp8266";

/** Pins on one timer share a frequency, and pins on one of its channels share a duty too. */
export interface TimerChannel {
  readonly timer: string;
  readonly channel: number;
}

/** A number, or where a family's chips differ, one for each `process.env.BOARD`. */
export type ByChip = number | Readonly<Record<string, number>>;

/** What holds for every board with one family of chip, under Espruino. */
export interface Chip {
  /** For a chip that ties each pin to a timer by rule. Other boards list theirs in `pins.timers`. */
  timerOf?(pin: string): TimerChannel;
  /** Why two pins cannot both be watched, if they cannot. */
  watchClash?(a: string, b: string): string | undefined;
  /** For a chip whose PWM can go to any pin: how much it has, in words and as a test. */
  readonly pwmSupply?: {
    readonly has: string;
    covers(pwmPins: number, servos: number, buzzers: number): boolean;
  };
  readonly mostWatches?: number;
  readonly pinFaults?: readonly PinFault[];
  /** What `wiring` says of every robot with this chip. */
  readonly notes?: readonly string[];
  /** What every command that checks the wiring warns of. */
  readonly warnings?: readonly string[];
  /** Whether Espruino opens the console's pins only if it finds an adapter there as it starts. */
  readonly consoleNeedsAdapterAtBoot?: boolean;
  /** Whether only Espruino's development source runs on it. */
  readonly unreleased?: boolean;

  /** Nested calls of generated JavaScript, with room for a leaf. One takes up to 600 bytes of stack. */
  readonly callDepth: number;
  /** Where the chip notes, until power-off, that the watchdog has reset it. */
  readonly watchdogFlag?: { readonly register: ByChip; readonly bit: number };
  /** An edge in the midst of `setWatch` or `clearWatch` crashes Espruino, unless this is held off. */
  readonly watchInterrupt?: ByChip;
  /** After `reset()` Espruino no longer kicks it. A word at `runningAt` says whether it runs. */
  readonly watchdogLeftUnkicked?: { readonly runningAt: number };
  /** An interrupt that Espruino lets break in on its own queue, and the priority that ends that. */
  readonly tooUrgent?: Priority;
  /** What puts the interrupt of Espruino's `timer` module before the pins', and keeps its queue whole. */
  readonly timerBeforePins?: readonly Priority[];
  /** While the `timer` module has a task, a pulse that Espruino times comes out too long. */
  readonly timerStretchesPulses?: boolean;
  /**
   * Espruino believes in a USB host only if it is not woken between two of its frames, which
   * interrupts in machine code can prevent. The word at `frameAt` changes with each frame.
   */
  readonly missesUsbHost?: { readonly frameAt: number };
  /** Taking one pin off PWM stops its whole unit, and a write at another frequency retunes it. */
  readonly sharesPwmUnits?: boolean;
  /** Espruino can sleep through its timers, unless a task that writes to `idlePin` wakes it. */
  readonly oversleeps?: { readonly idlePin: string; readonly wakeMs: number };
  /** Espruino offers its console to whoever joins the board's Wi-Fi. */
  readonly opensTelnet?: boolean;
  readonly lacksPullDowns?: boolean;
}

/** 13 for `B13`. */
export function pinNumber(pin: string): number {
  return Number(pin.slice(1));
}

/** Nothing, if the board could have a chip for which the number is not known. */
export function numberOn(espruinoIds: readonly string[], number?: ByChip): number | undefined {
  if (typeof number !== "object") return number;
  return espruinoIds.length === 1 ? new Map(Object.entries(number)).get(espruinoIds[0]) : undefined;
}

interface Priority {
  readonly interrupt: number;
  readonly priority: number;
}
