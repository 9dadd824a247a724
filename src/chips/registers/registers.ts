import { binary, block, exit, loop, routine, shift, when, type Operand } from "../../ir/build.js";
import { peek } from "../../ir/machine.js";
import type { Block, Expr, ShiftBits } from "../../ir/types.js";
import type { Board } from "../board.js";

/** A duty is a share of 2 to this power. */
export const DUTY_BITS = 15;
export const FULL_DUTY = 2 ** DUTY_BITS;

/** Something that Espruino has been told to set up, and that machine code then uses. */
export interface Part<Use> {
  /** Whether the registers hold what Espruino should have left there. It runs before any use. */
  readonly isSetUp: Expr;
  readonly use: Use;
}

/** A timer of our own, whose interrupt calls a function. */
export interface Alarm {
  hook(handler: Expr): Block;
  readonly unhook: Block;
  readonly acknowledge: Block;
  /** Interrupts at this count of the clock, or at once if that has passed. */
  setFor(count: Expr): Block;
  readonly ringNow: Block;
}

/** Espruino's `timer` module can call a function instead, every so often. */
export interface Polling {
  /** For each call. */
  readonly keepTime: Block;
}

/** A wire of a bus, which is only ever pulled low or let go. */
export interface Line {
  readonly pullLow: Block;
  readonly release: Block;
  /** Gives 0 or 1. */
  readonly isHigh: Expr;
  /** Whether Espruino is half way through pulling it low, on a chip where `release` would undo that. */
  readonly isFalling?: Expr;
}

/**
 * How machine code reaches one kind of chip. Pins go by the chip's own numbers and levels.
 * An interrupt may read the clock and the inputs, set an output, and set a duty of 0.
 */
export interface Registers {
  readonly countsPerMs: number;
  /** Puts a count that wraps at 32 bits in a slot. */
  readonly clock: Part<(slot: number) => Block>;
  /** The interrupt for work that falls due. No pin's edge breaks in on it, or keeps it waiting. */
  readonly timer: Alarm | Polling;
  readonly kickWatchdog: Block;
  input(pin: number): Part<Expr>;
  output(pin: number): Part<(isHigh: Expr) => Block>;
  /** Espruino's own I2C may use the pin between times. */
  line(pin: number): Part<Line>;
  /** A servo's pulse must not be changed while it lasts. */
  pwm(pin: number, isServo: boolean): Part<(duty: Expr) => Block>;
  /** Gives `ANALOG_BITS` bits, or less than 0 if the converter is stuck. */
  analog(pin: number): Part<Expr>;
}

export const ANALOG_BITS = 14;

export type RegistersFor = (board: Board, newWord: () => number) => Registers;

export function holds(address: Operand, mask: number, bits: number): Expr {
  return binary(binary(peek(address), "&", mask), "==", bits);
}

export function bitOf(address: number, place: number): Expr {
  const atTop =
    place === 31 ? peek(address) : shift(peek(address), "<<", (31 - place) as ShiftBits);
  return shift(atTop, ">>>", 31);
}

/** Ten times what the slowest conversion takes. */
const MOST_LOOKS = 8192;

/** Whether the test comes true soon. */
export function soon(test: Expr, counter: number): Expr {
  return routine(block(loop(MOST_LOOKS, counter, when(test, exit(1))), exit(0)));
}

/** Makes a value when it is first wanted, so that a robot without it gives it no words. */
export function lazily<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}
