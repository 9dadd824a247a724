/** Values for a tree's `param`s in the simulator, and every combination of them. */

import { UserError } from "../../base/errors.js";
import { inspect } from "../../base/inspect.js";
import { unknown } from "../../base/only-keys.js";
import { isRecord } from "../../base/schema.js";
import { printable } from "../../base/words.js";
import { decimalOfWord, isDecimalKey, nameInKey } from "../../compiler/decimal.js";
import { tunableParams } from "../../compiler/image.js";
import type { Params } from "../../desk/simulation/report.js";
import type { Trial } from "../../desk/simulation/trial.js";
import { asWritten, parseOfType, parseValue } from "../../link/settings.js";
import type { Tunable } from "../../runtime/protocol.js";

type Value = Params[string];

/** A text is read as `--param` reads it, so it may be a list or a range. */
export type Sweep = Readonly<Record<string, Value | readonly Value[]>>;

const MOST_COMBINATIONS = 1000;
const MOST_RUNS = 100_000;
const RANGE = /^(.+?)\.\.(.+?)(?::(.+))?$/;

/** From the command line's `NAME=VALUES`. */
export function paramsIn(assignments: readonly string[]): Sweep {
  const texts = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, text] = /^\s*([^=]+?)\s*=(.+)$/s.exec(assignment) ?? [];
    if (!name) refuse(`\`--param ${assignment}\` sets nothing. Write it as NAME=VALUE.`);
    if (texts.has(name))
      refuse(`\`--param ${name}\` is there twice. Write both values as ${name}=A,B.`);
    texts.set(name, text);
  }
  return Object.fromEntries(texts);
}

/** The last name changes fastest. With no names there is no sweep. */
export function sweepOf(given: Sweep = {}, { compiled, seeds }: Trial): Params[] | undefined {
  if (!isRecord(given)) refuse("`params` takes values by name, such as { speed: [40, 60] }.");
  const tunable = new Map(
    tunableParams(compiled)
      .map(asWritten)
      .map((param) => [nameInKey(param[0]), param]),
  );
  const axes = Object.entries(given).map(([name, values]) => {
    const param = tunable.get(name);
    if (!param) throw unknown("param", name, [...tunable.keys()]);
    const all = [values].flat().flatMap((value) => valuesIn(param, value));
    if (all.length === 0) refuse(`\`${name}\` has an empty list of values.`);
    return { name, values: [...new Set(all)] };
  });
  if (axes.length === 0) return undefined;

  const count = axes.reduce((product, { values }) => product * values.length, 1);
  if (count > MOST_COMBINATIONS) refuseCount(count);
  if (count > 1 && count * seeds.length > MOST_RUNS) {
    refuse(`That sweep is ${count * seeds.length} runs. It may be ${MOST_RUNS} at most.`);
  }
  return axes.reduce<Params[]>(
    (sofar, { name, values }) =>
      sofar.flatMap((params) => values.map((value) => ({ ...params, [name]: value }))),
    [{}],
  );
}

function valuesIn(param: Tunable, given: Value): Value[] {
  const [key, , , choices] = param;
  const text = typeof given === "object" ? inspect(given) : String(given);
  const valueOf = (text: string): Value => {
    const value = parseValue(param, text) as Value;
    return isDecimalKey(key) ? decimalOfWord(Number(value)) : value;
  };
  // A symbol may have a comma in it.
  if (choices?.includes(text)) return [text];
  return text.split(",").flatMap((part) => {
    const [, first, last, step = "1"] = (!choices && RANGE.exec(part.trim())) || [];
    if (!first) return valueOf(part.trim());
    const [from, to] = [first, last].map((each) => Number(parseValue(param, each)));
    const by = Number(parseOfType(param, step));
    if (by <= 0 || from + by > to) {
      refuse(
        `\`${part}\` is no range. Write it as LOW..HIGH:STEP, with a step that fits between the two.`,
      );
    }
    const length = Math.floor((to - from) / by) + 1;
    if (length > MOST_COMBINATIONS) refuseCount(length);
    const words = Array.from({ length }, (_, place) => from + place * by);
    return isDecimalKey(key) ? words.map(decimalOfWord) : words;
  });
}

function refuseCount(count: number): never {
  refuse(
    `That sweep has ${count} combinations of values. It may have ${MOST_COMBINATIONS} at most.`,
  );
}

function refuse(reason: string): never {
  throw new UserError(printable(reason));
}
