import type { PortType } from "../runtime/leaf.js";

/** A tree has one type that leaves lack: the decimals that are gains. */
export type ValueType = PortType | "decimal";

/** A decimal's word counts millionths. */
export const MILLIONTHS = 1_000_000;
export const LARGEST_DECIMAL = 2000;

export const DECIMAL_RANGE = `a number from -${LARGEST_DECIMAL} to ${LARGEST_DECIMAL}, with at most six decimal places`;

/** The word for a number, unless that would have to be rounded or does not fit. */
export function wordOfDecimal(value: unknown): number | undefined {
  if (typeof value !== "number" || Math.abs(value) > LARGEST_DECIMAL) return undefined;
  const word = Math.round(value * MILLIONTHS) + 0;
  // Sums leave dust in the last bits, as in `0.1 + 0.2`.
  return Math.abs(word - value * MILLIONTHS) < 1e-6 ? word : undefined;
}

export function decimalOfWord(word: number): number {
  return word / MILLIONTHS;
}

/** The word for a number as a user types it. */
export function parseDecimal(text: string): number | undefined {
  const isNumber = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text);
  return isNumber ? wordOfDecimal(Number(text)) : undefined;
}

/** In settings, a decimal goes by a name of its own, so that no int is ever taken for millionths. */
export function decimalKey(name: string): string {
  return `${name}/1e6`;
}

export function nameInKey(key: string): string {
  return key.split("/")[0];
}

export function isDecimalKey(key: string): boolean {
  return key === decimalKey(nameInKey(key));
}
