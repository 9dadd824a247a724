import { pinsIn, type Board } from "../board.js";
import { pinNumber } from "../chip.js";
import { nrf52Registers } from "./nrf52.js";
import type { RegistersFor } from "./registers.js";
import { rp2040Registers } from "./rp2040.js";
import { stm32f4Registers } from "./stm32f4.js";

interface Kind {
  readonly registers: RegistersFor;
  /** For each letter that a pin's name may start with, the chip's number for its pin 0. */
  readonly ports: Readonly<Record<string, number>>;
}

const KINDS: Record<NonNullable<Board["registers"]>, Kind> = {
  rp2040: { registers: rp2040Registers, ports: { D: 0 } },
  stm32f4: { registers: stm32f4Registers, ports: { A: 0, B: 16, C: 32 } },
  nrf52: { registers: nrf52Registers, ports: { D: 0 } },
};

export function registersOf({ registers }: Board): RegistersFor | undefined {
  return registers && KINDS[registers].registers;
}

export interface ChipPin {
  readonly number: number;
  /** Espruino swaps high with low on it, and so must machine code. */
  readonly isInverted: boolean;
}

/** Nothing, for a pin that machine code cannot reach. */
export function chipPinOf({ registers, quirks = {} }: Board, name: string): ChipPin | undefined {
  const first = registers && KINDS[registers].ports[name[0]];
  const byName = first === undefined ? undefined : first + pinNumber(name);
  const number = quirks.chipPins?.[name] ?? byName;
  const isInverted = [quirks.inverted, quirks.invertedOnBoard].flatMap(pinsIn).includes(name);
  return number === undefined ? undefined : { number, isInverted };
}
