import type { PinFault } from "./pin-fault.js";

export type Family = "stm32" | "nrf52" | "rp2" | "esp32" | "esp8266";

/** Pins on one timer share a frequency, and pins on one of its channels share a duty too. */
export interface TimerChannel {
  readonly timer: string;
  readonly channel: number;
}

/** What holds for every board with one family of chip, under Espruino. */
export interface Chip {
  /** For a chip that ties each pin to a timer by rule. Other boards list theirs in `pins.timers`. */
  timerOf?(pin: string): TimerChannel;
  /** Why two pins cannot both be watched, if they cannot. */
  watchClash?(a: string, b: string): string | undefined;
  /** For a chip whose PWM can go to any pin: how much it has, in words and as a test. */
  readonly pwmSupply?: {
    readonly has: string;
    covers(pwmPins: number, servos: number): boolean;
  };
  readonly pinFaults?: readonly PinFault[];
  /** What `wiring` says of every robot with this chip. */
  readonly notes?: readonly string[];
  /** What every command that checks the wiring warns of. */
  readonly warnings?: readonly string[];
  /** Whether Espruino opens the console's pins only if it finds an adapter there as it starts. */
  readonly consoleNeedsAdapterAtBoot?: boolean;
  /** Whether only Espruino's development source runs on it. */
  readonly unreleased?: boolean;
}

/** 13 for `B13`. */
export function pinNumber(pin: string): number {
  return Number(pin.slice(1));
}
