import type { Family } from "./chip.js";
import type { PinFault } from "./pin-fault.js";

/** Pin names with spaces between them: `"A0 A1 B3"`. */
export type PinList = string;

export interface BoardPins {
  /** Every pin that a robot may use. */
  all: PinList;
  /** Pins that can make PWM. By default, all that can be outputs. */
  pwm?: PinList;
  /** For STM32: each timer's channels, and for each channel the pins that Espruino puts on it. */
  timers?: Record<string, PinList[]>;
  analog?: PinList;
  /** Pins that stand 5 V as inputs. */
  fiveVolt?: PinList;
  /** Pins that carry the serial console, always or when USB is unplugged. */
  console?: PinList;
  inputOnly?: PinList;
  /** Pins that `setWatch` refuses. */
  noWatch?: PinList;
  /** Outputs of motor drivers on the board itself. */
  motorDriver?: PinList;
  /** What is fitted to a pin on the board itself, such as a button. */
  fitted?: Record<string, string>;
}

/** What one build of Espruino does to pins, whatever board it is put on. */
export interface BuildQuirks {
  /** Pins that a wire can reach, and on which Espruino swaps high with low. */
  inverted?: PinList;
  /** The same, for pins that only the board's own buttons and lights are on. */
  invertedOnBoard?: PinList;
  /** The chip's own numbers, for pins whose names do not tell them. */
  chipPins?: Record<string, number>;
  /** A pin that stands for a whole display, and the real pins that it drives. */
  display?: { pin: string; drives: PinList };
  /** For a pin whose mode Espruino cannot set: the word that makes it fit for I2C. */
  openDrain?: Record<string, { address: number; value: number }>;
  pinFaults?: PinFault[];
}

/** What Espalier knows of a kind of board. */
export interface Board {
  id: string;
  name: string;
  /** What `process.env.BOARD` may say. */
  espruinoIds: string[];
  family: Family;
  /** Whether it runs ARM Thumb code. */
  thumb: boolean;
  /** Its kind of chip, if the drivers in machine code know that. */
  registers?: "rp2040" | "stm32f4" | "nrf52";
  /** The processor's clock under Espruino. */
  megahertz: number;
  /** How many variables Espruino has, and the bytes in each. */
  variables: number;
  variableBytes: number;
  storageBytes: number;
  /** The console's speed. Native USB ignores it. */
  baud: number;
  /** Whether the chip has USB of its own, as against a serial bridge or none. */
  usb: boolean;
  bluetooth: boolean;
  watchdog: boolean;
  /** Which of this board's own builds of Espruino have run Espalier on an emulator, if any. */
  emulated: string | false;
  pins: BoardPins;
  quirks?: BuildQuirks;
  /** What to mind when wiring it. */
  notes: string[];
}

/** Whether the runtime leaves this board room for only the smallest of trees. */
export function isCramped({ variables }: Board): boolean {
  return variables < 2000;
}

export function pinsIn(list: PinList | undefined): string[] {
  return list?.match(/\S+/g) ?? [];
}

export function takesFiveVolts(board: Board, pin: string): boolean {
  return pinsIn(board.pins.fiveVolt).includes(pin);
}

export function isInverted(board: Board, pin: string): boolean {
  return pinsIn(board.quirks?.inverted).includes(pin);
}

/** What must be written for Espruino's I2C to work on these pins, if anything. */
export function openDrainFor({ quirks }: Board, pins: readonly string[]) {
  return pins.map((pin) => quirks?.openDrain?.[pin]).find(Boolean);
}
