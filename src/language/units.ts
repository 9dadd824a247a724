export type Measure = "time" | "length";

/** Each unit's size in the units that trees work in: milliseconds and millimetres. */
export const UNITS = {
  ms: { measure: "time", size: 1 },
  s: { measure: "time", size: 1000 },
  min: { measure: "time", size: 60_000 },
  mm: { measure: "length", size: 1 },
  cm: { measure: "length", size: 10 },
  m: { measure: "length", size: 1000 },
} as const satisfies Record<string, { measure: Measure; size: number }>;

export type Unit = keyof typeof UNITS;

export const BASE_UNITS: Readonly<Record<Measure, Unit>> = { time: "ms", length: "mm" };

/** What a number's spelling says that its value does not. */
export interface Notation {
  readonly unit?: Unit;
  /** It has only zeros after a point, as `2.000` has, which many countries read as two thousand. */
  readonly idlePoint?: boolean;
}

export function isUnit(text: string): text is Unit {
  return Object.hasOwn(UNITS, text);
}

export function notationOf(digits: string, unit?: Unit): Notation | undefined {
  const isScaled = unit !== undefined && UNITS[unit].size > 1;
  const idlePoint = !isScaled && /^\s*[+-]?0*[1-9]\d*\.0*\s*$/.test(digits);
  return unit || idlePoint ? { unit, idlePoint } : undefined;
}

/** Doubles hold 15 digits exactly, so rounding there makes `1.001s` 1001 and not a hair less. */
export function inBaseUnits(amount: number, unit: Unit): number {
  return Number((amount * UNITS[unit].size).toPrecision(15));
}

/** The hint for text such as `2s`, which is a number only in `.btc`, and only out of quotes. */
export function withoutUnit(text: string): string | undefined {
  const [, digits, unit = ""] = /^\s*([+-]?\d+(?:\.\d+)?)\s*([a-z]+)\s*$/.exec(text) ?? [];
  const amount = isUnit(unit) ? inBaseUnits(Number(digits), unit) : undefined;
  if (!Number.isInteger(amount)) return undefined;
  return `Write \`${amount}\`. Units are read only in \`.btc\`, and not in quotes.`;
}
