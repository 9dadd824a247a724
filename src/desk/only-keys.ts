import { unknown } from "./mock-robot.js";

/** Tests are seldom type-checked, and a misspelt option must not make one that checks nothing. */
export function onlyKeys<Options extends object>(
  options: Options,
  keys: readonly (keyof Options & string)[],
): Options {
  const stray = Object.keys(options).find((key) => !keys.some((each) => each === key));
  if (stray !== undefined) throw unknown("option", stray, keys);
  return options;
}
