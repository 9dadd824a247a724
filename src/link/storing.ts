import { nameInKey } from "../compiler/decimal.js";
import type { KeptValues, Tunable } from "../runtime/protocol.js";
import type { BoardClient, Kept } from "./client.js";
import { changeSettings, changeValues, describeValue, otherKey, shown } from "./settings.js";
import { valueAtBoot, valueOfWord, type SettingChanges } from "./settings.js";

/** Changes what a board keeps in flash, and tells of its stored variables. */

const isStored = (tunable: Tunable): boolean => Boolean(tunable[4]);

/** Writes nothing unless every change is sound. Returns what the board then keeps. */
export async function storeChanges(client: BoardClient, changes: SettingChanges): Promise<Kept> {
  const kept = await client.readSettings();
  const { tunable, stored = {} } = kept;
  const { params, variables } = sortAssignments(changes, kept);
  const settings = changeSettings(kept.settings, tunable, { ...changes, params });
  const changeStored = (old: KeptValues = {}): KeptValues =>
    changeValues(changes.clear ? {} : old, tunable, variables);
  // A bad value is refused here, while the robot is as it was.
  changeStored(stored);

  if (JSON.stringify(settings) !== JSON.stringify(changeSettings(kept.settings, tunable, {}))) {
    await client.writeSettings(settings);
  }
  const hasStored = tunable.some(isStored) || Object.keys(stored).length > 0;
  if (variables.length > 0 || (changes.clear && hasStored)) {
    // What a running tree writes meanwhile must not be undone.
    await client.pause();
    await client.writeStored(changeStored((await client.readSettings()).stored));
  }
  return client.readSettings();
}

/** `name=` forgets the name wherever it is kept, even if the tree no longer has it there. */
function sortAssignments(
  { params = [], clear }: SettingChanges,
  { settings, tunable, stored }: Kept,
) {
  const names = (keys: string[]): string[] => keys.map(nameInKey);
  const ofTree = names(tunable.filter(isStored).map(([key]) => key));
  const isVariable = (text: string): boolean => ofTree.includes(text.split("=")[0]);
  const forgets = (text: string, values: KeptValues = {}): boolean =>
    !clear && names(Object.keys(values)).some((name) => text === `${name}=`);
  const variables = params.filter((text) => isVariable(text) || forgets(text, stored));
  return {
    variables,
    params: params.filter((text) => !variables.includes(text) || forgets(text, settings.params)),
  };
}

/** Stores each param that is not what a power-up would make it, and returns those as text. */
export async function storeTunedParams(client: BoardClient): Promise<string[]> {
  const { settings, tunable } = await client.readSettings();
  const params = tunable.filter((each) => !isStored(each));
  const words = await client.wordsOf(params);
  const values = new Map(Object.entries(settings.params));
  const tuned = params.flatMap((param, place) => {
    const [key, , fallback] = param;
    const value = valueOfWord(param, words[place]);
    if (value === undefined || value === valueAtBoot(param, settings.params)) return [];
    values.delete(otherKey(key));
    if (words[place] === fallback) values.delete(key);
    else values.set(key, value);
    return describeValue(key, value);
  });
  if (tuned.length > 0)
    await client.writeSettings({ ...settings, params: Object.fromEntries(values) });
  return tuned;
}

/** The tree's stored variables as they are now, and then those that other trees have left. */
export async function describeStored(
  client: BoardClient,
  { tunable, stored = {} }: Kept,
): Promise<string[]> {
  const variables = tunable.filter(isStored);
  const words = await client.wordsOf(variables);
  const own = variables.map((variable, place) => {
    const [key] = variable;
    const [now, kept] = [valueOfWord(variable, words[place]), valueAtBoot(variable, stored)];
    const text = describeValue(key, now ?? "(a leaf's own text)");
    return now === kept ? text : `${text} (${shown(key, kept)} after a power-off)`;
  });
  const unused = Object.entries(stored).filter(
    ([key, value]) =>
      !variables.some((each) => each[0] === key && valueAtBoot(each, stored) === value),
  );
  return [...own, ...unused.map(([key, value]) => `${describeValue(key, value)} (unused)`)];
}
