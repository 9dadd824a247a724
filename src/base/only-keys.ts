import { UserError } from "./errors.js";
import { didYouMean } from "./words.js";

/** Tests are seldom type-checked, and a misspelt option must not make one that checks nothing. */
export function onlyKeys<Options extends object>(
  options: Options,
  keys: readonly (keyof Options & string)[],
): Options {
  const stray = Object.keys(options).find((key) => !keys.some((each) => each === key));
  if (stray !== undefined) throw unknown("option", stray, keys);
  return options;
}

export function unknown(what: string, name: string, names: readonly string[]): UserError {
  const all = names.length ? `There are: ${names.slice(0, 20).join(", ")}.` : "There are none.";
  return new UserError(`There is no ${what} called \`${name}\`. ${didYouMean(name, names) ?? all}`);
}
