import { UserError } from "../base/errors.js";
import { didYouMean, printable } from "../base/words.js";
import type { Settings, Tunable } from "../runtime/protocol.js";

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

export function nameOf({ name }: Settings): string | undefined {
  return name && decodeURIComponent(name);
}

/** The trims and params that are stored. */
export function describeSettings({ trims, params }: Settings): string[] {
  return [
    ...["left", "right"].flatMap((side, i) =>
      trims[i] === null ? [] : `${side} trim ${trims[i]}`,
    ),
    ...Object.entries(params).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
  ];
}

/** A line for each param whose value in the tree on the board gives way to a stored one. */
export function describeOverrides({ params }: Settings, tunable: readonly Tunable[]): string[] {
  return tunable.flatMap(([name, , fallback, choices]) => {
    const stored = params[name];
    const written = choices ? choices[fallback] : fallback;
    const applies = choices ? choices.includes(stored) : typeof stored === "number";
    if (!applies || stored === written) return [];
    return printable(
      `\`${name}\` is ${JSON.stringify(stored)}, as stored on the board, and not the tree's ` +
        `${JSON.stringify(written)}. \`espalier set ${name}=\` forgets the stored value.`,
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
  const params = new Map(Object.entries(old.params));
  for (const assignment of changes.params ?? []) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!name)
      throw new UserError(printable(`\`${assignment}\` sets nothing. Write it as NAME=VALUE.`));
    if (text === "" && params.delete(name)) continue;
    const choices = findParam(name, tunable);
    if (text !== "") params.set(name, parseValue(name, text, choices));
  }
  return {
    version: old.version,
    name: changes.name === undefined ? old.name : encodeURIComponent(changes.name) || undefined,
    trims: [changes.trimLeft ?? old.trims[0], changes.trimRight ?? old.trims[1]],
    params: Object.fromEntries(params),
  };
}

function findParam(name: string, tunable: readonly Tunable[]): Tunable[3] {
  const found = tunable.find(([each]) => each === name);
  if (found) return found[3];
  const names = tunable.map(([each]) => each);
  const hint = didYouMean(name, names) ?? `It has ${names.join(", ") || "none"}.`;
  throw new UserError(printable(`The tree on the board has no param \`${name}\`. ${hint}`));
}

function parseValue(name: string, text: string, choices: Tunable[3]): unknown {
  if (choices) {
    const choice = choices.find((each) => String(each) === text);
    if (choice !== undefined) return choice;
  } else if (/^[+-]?\d+$/.test(text) && Math.abs(Number(text)) <= LARGEST_INT) {
    return Number(text);
  }
  const accepted = choices
    ? `one of ${choices.filter((each) => each !== "").join(", ")}`
    : "a whole number of 32 bits";
  throw new UserError(printable(`\`${name}\` takes ${accepted}, not \`${text}\`.`));
}
