import {
  chosen,
  flag,
  list,
  measured,
  oneOf,
  optional,
  rule,
  whole,
  type Checked,
  type Schema,
} from "../../base/schema.js";
import { mounting } from "../../world/body.js";
import { pinField } from "../device.js";
import { Line } from "./board.js";

const SOME_PINS = "a list of 2 to 8 pins, from left to right";

const pins = chosen(SOME_PINS, (given): Schema<string[]> =>
  Array.isArray(given) && given.length >= 2 && given.length <= 8
    ? list(pinField)
    : rule(SOME_PINS, () => false),
);

const level = whole(0, Line.Full);
const levels = chosen("a reading, or a list of one for each sensor", (given) =>
  Array.isArray(given) ? list(level) : level,
);

export const ANY_LINE = {
  /** From left to right. */
  pins,
  line: optional(oneOf("dark", "light"), "dark"),
  /** For sensors that read low over black. */
  invert: optional(flag, false),
  /** From one sensor to the next, for the simulator. */
  spacingMm: optional(measured(1, 200, "mm"), 12),
  /** The middle of the row. */
  at: mounting,
};

/** What the sensors read over white and over black. `espalier doctor` finds them. */
export const LEVELS = { white: optional(levels), black: optional(levels) };

export type LineConfig = Checked<typeof ANY_LINE> & Checked<typeof LEVELS>;

export interface Shades {
  readonly white: number;
  readonly black: number;
}

/** A row of sensors, as its drivers and its model see it. */
export interface Row {
  readonly isAnalog: boolean;
  readonly isDark: boolean;
  readonly fullScale: number;
  readonly overFloor: number[];
  readonly overLine: number[];
}

/** Well within what a pale floor and black tape read, so that either may be some way off. */
const ASSUMED: Shades = { white: 250, black: 750 };

function shadesOf({ pins, white, black }: LineConfig, otherwise = ASSUMED): Shades[] {
  const of = (given: LineConfig["white"], i: number) => (Array.isArray(given) ? given[i] : given);
  return pins.map((_, i) => ({
    white: of(white, i) ?? otherwise.white,
    black: of(black, i) ?? otherwise.black,
  }));
}

export function rowOf(config: LineConfig, isAnalog: boolean, otherwise?: Shades): Row {
  const shades = shadesOf(config, isAnalog ? otherwise : { white: 0, black: 1 });
  const [whites, blacks] = [shades.map(({ white }) => white), shades.map(({ black }) => black)];
  const isDark = config.line === "dark";
  return {
    isAnalog,
    isDark,
    fullScale: isAnalog ? Line.Full : 1,
    overFloor: isDark ? whites : blacks,
    overLine: isDark ? blacks : whites,
  };
}

export const rawChannel = (name: string, sensor: number): string => `${name}.raw${sensor + 1}`;

export function levelProblems(config: LineConfig): string[] {
  const { pins, white, black } = config;
  if ((white === undefined) !== (black === undefined))
    return ["give both `white` and `black`, or neither"];
  const miscounted = Object.entries({ white, black }).flatMap(([key, given]) =>
    Array.isArray(given) && given.length !== pins.length
      ? `\`${key}\` must be one reading, or one for each of its ${pins.length} pins`
      : [],
  );
  if (miscounted.length > 0 || shadesOf(config).every(hasContrast)) return miscounted;
  return [
    `\`black\` must be at least ${Line.LeastContrast} above \`white\`. For sensors that read low over black, set \`invert\``,
  ];
}

export function hasContrast({ white, black }: Shades): boolean {
  return black - white >= Number(Line.LeastContrast);
}
