import { fromBoardKey } from "../base/board-keys.js";
import { UserError } from "../base/errors.js";
import { didYouMean, printable } from "../base/words.js";
import { DECIMAL_RANGE, decimalKey, decimalOfWord, isDecimalKey } from "../compiler/decimal.js";
import { nameInKey, parseDecimal } from "../compiler/decimal.js";
import { rangeProblem } from "../compiler/tree-map.js";
import type { KeptValues, Settings, Tunable } from "../runtime/protocol.js";

export interface SettingChanges {
  /** Empty forgets the name. */
  name?: string;
  trimLeft?: number;
  trimRight?: number;
  /** `near=300`, or `near=` to go back to the tree's default. */
  params?: readonly string[];
  /** Forgets everything stored, before the other changes. */
  clear?: boolean;
}

const LONGEST_NAME = 32;
const LARGEST_INT = 2 ** 31 - 1;

/** A stored variable's value as a board holds it, and the way back. */
export const encoded = (value: unknown): unknown =>
  typeof value === "string" ? encodeURIComponent(value) : value;
export const decoded = (value: unknown): unknown =>
  typeof value === "string" ? decodeURIComponent(value) : value;

/** With its key and its texts as the tree has them, where an image has both encoded. */
export function asWritten([key, slot, fallback, choices, isStored, ...range]: Tunable): Tunable {
  const texts = isStored ? choices?.map(decoded) : choices;
  return [fromBoardKey(key), slot, fallback, texts, isStored, ...range];
}

export function nameOf({ name }: Settings): string | undefined {
  return name && decodeURIComponent(name);
}

/** The trims and params that are stored. */
export function describeSettings({ trims, params }: Settings): string[] {
  return [
    ...["left", "right"].flatMap((side, i) =>
      trims[i] === null ? [] : `${side} trim ${trims[i]}`,
    ),
    ...Object.entries(params).map(([key, value]) => describeValue(key, value)),
  ];
}

export function describeValue(key: string, value: unknown): string {
  return `${nameInKey(key)} = ${shown(key, value)}`;
}

export function valueOfWord([, , , choices]: Tunable, word: number): unknown {
  return choices ? choices[word] : word;
}

function outOfRange([key, , , , , min, max]: Tunable, value: unknown): string | undefined {
  if (typeof value !== "number" || min === undefined || max === undefined) return undefined;
  const type = isDecimalKey(key) ? "decimal" : "int";
  return rangeProblem({ name: nameInKey(key), type, range: { min, max } }, value);
}

/** What the board gives a tunable from these values. It passes over one of another type, or out of range. */
export function valueAtBoot(tunable: Tunable, values: KeptValues): unknown {
  const [key, , fallback, choices] = tunable;
  const applies = choices ? choices.includes(values[key]) : typeof values[key] === "number";
  return applies && !outOfRange(tunable, values[key])
    ? values[key]
    : valueOfWord(tunable, fallback);
}

export function shown(key: string, value: unknown): string {
  return JSON.stringify(isDecimalKey(key) ? decimalOfWord(Number(value)) : value);
}

/** The key that the same name would have if it were a decimal, or were not one. */
export function otherKey(key: string): string {
  return isDecimalKey(key) ? nameInKey(key) : decimalKey(key);
}

/** A line for each param whose value in the tree on the board gives way to a stored one. */
export function describeOverrides({ params }: Settings, tunable: readonly Tunable[]): string[] {
  return tunable.flatMap((param) => {
    const [key, , fallback, , isStored] = param;
    if (isStored) return [];
    const name = nameInKey(key);
    if (Object.hasOwn(params, otherKey(key))) {
      const stored = shown(otherKey(key), params[otherKey(key)]);
      return printable(
        `\`${name}\` has changed its type, so the ${stored} that is stored on the board has no ` +
          `effect. Store it again with \`espalier set\`.`,
      );
    }
    const problem = outOfRange(param, params[key]);
    if (problem) return printable(`A value that is stored on the board has no effect: ${problem}`);
    const [stored, written] = [valueAtBoot(param, params), valueOfWord(param, fallback)];
    if (stored === written) return [];
    return printable(
      `\`${name}\` is ${shown(key, stored)}, as stored on the board, and not the tree's ` +
        `${shown(key, written)}. \`espalier set ${name}=\` forgets the stored value.`,
    );
  });
}

/** Checks the changes against the params of the tree on the board, and returns the new settings. */
export function changeSettings(
  stored: Settings,
  tunable: readonly Tunable[],
  changes: SettingChanges,
): Settings {
  const old: Settings = changes.clear
    ? { version: stored.version, trims: [null, null], params: {} }
    : stored;
  if ([...(changes.name ?? "")].length > LONGEST_NAME) {
    throw new UserError(`A robot's name takes at most ${LONGEST_NAME} characters.`);
  }
  return {
    version: old.version,
    name: changes.name === undefined ? old.name : encodeURIComponent(changes.name) || undefined,
    trims: [changes.trimLeft ?? old.trims[0], changes.trimRight ?? old.trims[1]],
    params: changeValues(old.params, tunable, changes.params ?? []),
  };
}

export function changeValues(
  old: KeptValues,
  tunable: readonly Tunable[],
  assignments: readonly string[],
): KeptValues {
  const params = new Map(Object.entries(old));
  for (const assignment of assignments) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!name)
      throw new UserError(printable(`\`${assignment}\` sets nothing. Write it as NAME=VALUE.`));
    if (text === "" && (params.delete(name) || params.delete(decimalKey(name)))) continue;
    const param = findParam(name, tunable);
    if (text === "") continue;
    params.set(param[0], parseValue(param, text));
    params.delete(otherKey(param[0]));
  }
  return Object.fromEntries(params);
}

function findParam(name: string, tunable: readonly Tunable[]): Tunable {
  const found = tunable.find(([key]) => nameInKey(key) === name);
  if (found) return found;
  const names = tunable.map(([key]) => nameInKey(key));
  const hint = didYouMean(name, names) ?? `It has ${names.join(", ") || "none"}.`;
  throw new UserError(printable(`The tree on the board has no param \`${name}\`. ${hint}`));
}

export function parseValue(param: Tunable, text: string): unknown {
  const value = parseOfType(param, text);
  const problem = outOfRange(param, value);
  if (problem) throw new UserError(printable(problem));
  return value;
}

/** Like `parseValue`, whatever the param's range. */
export function parseOfType([key, , , choices]: Tunable, text: string): unknown {
  if (isDecimalKey(key)) {
    const word = parseDecimal(text);
    if (word !== undefined) return word;
  } else if (choices) {
    const choice = choices.find((each) => String(each) === text);
    if (choice !== undefined) return choice;
  } else if (/^[+-]?\d+$/.test(text) && Math.abs(Number(text)) <= LARGEST_INT) {
    return Number(text);
  }
  const accepted = choices
    ? `one of ${choices.filter((each) => each !== "").join(", ")}`
    : isDecimalKey(key)
      ? DECIMAL_RANGE
      : "a whole number of 32 bits";
  throw new UserError(printable(`\`${nameInKey(key)}\` takes ${accepted}, not \`${text}\`.`));
}
