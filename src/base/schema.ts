import { inspect } from "./inspect.js";
import { didYouMean, listOf, printable } from "./words.js";

/** Checks a value that a user wrote, and lists what is wrong with it in words. */
export interface Schema {
  /** Finishes the sentence "It takes ...". */
  readonly accepts: string;
  readonly optional?: boolean;
  problems(value: unknown, path: string): string[];
}

type Fields = Readonly<Record<string, Schema>>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function refusal(value: unknown, path: string, accepts: string, hint?: string): string[] {
  const shown =
    typeof value === "string" && value.length < 60 ? JSON.stringify(value) : inspect(value, 1);
  const fault = value === undefined ? "is missing" : `is ${shown}`;
  return [printable(`\`${path}\` ${fault}. It takes ${accepts}.${hint ? ` ${hint}` : ""}`)];
}

export function rule(accepts: string, test: (value: unknown) => boolean): Schema {
  return { accepts, problems: (value, path) => (test(value) ? [] : refusal(value, path, accepts)) };
}

export const flag = rule("true or false", (value) => typeof value === "boolean");

export function text(accepts: string, pattern = /\S/): Schema {
  return rule(accepts, (value) => typeof value === "string" && pattern.test(value));
}

export function whole(min: number, max: number, unit?: string): Schema {
  return rule(
    `a whole number${unit ? ` of ${unit}` : ""} from ${min} to ${max}`,
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );
}

export function oneOf(...choices: readonly (string | number)[]): Schema {
  const accepts = listOf(choices.map((choice) => JSON.stringify(choice)));
  return {
    accepts,
    problems(value, path) {
      if (choices.some((choice) => choice === value)) return [];
      const words = choices.filter((choice) => typeof choice === "string");
      const hint = typeof value === "string" ? didYouMean(value, words) : undefined;
      return refusal(value, path, accepts, hint);
    },
  };
}

export function optional(schema: Schema): Schema {
  return { ...schema, optional: true };
}

/** The same fields, any of which may be left out. */
export function optionals(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, each]) => [key, optional(each)]));
}

function within(path: string, key: string): string {
  return path ? `${path}.${key}` : key;
}

function recordRule(
  accepts: string,
  problems: (record: Record<string, unknown>, path: string) => string[],
): Schema {
  return {
    accepts,
    problems: (value, path) =>
      isRecord(value) ? problems(value, path) : refusal(value, path, accepts),
  };
}

/** An object with these keys and no others. */
export function object(fields: Fields): Schema {
  const keys = Object.keys(fields);
  const required = keys.filter((key) => !fields[key].optional);
  const named = required.length > 0 ? listOf(required, "and") : `any of ${listOf(keys, "and")}`;
  return recordRule(`an object with ${named}`, (record, path) => [
    ...Object.keys(record)
      .filter((key) => !keys.includes(key))
      .map((key) => {
        const hint = didYouMean(key, keys) ?? `The keys here are ${listOf(keys, "and")}.`;
        return printable(`\`${within(path, key)}\` is not a known key. ${hint}`);
      }),
    ...keys
      .filter((key) => record[key] !== undefined || !fields[key].optional)
      .flatMap((key) => fields[key].problems(record[key], within(path, key))),
  ]);
}

/** An object whose `tag` says which other keys it has, besides the `common` ones. */
export function variants(tag: string, common: Fields, byTag: Record<string, Fields>): Schema {
  const tags = oneOf(...Object.keys(byTag));
  return recordRule(`an object with a ${tag} of ${tags.accepts}`, (record, path) => {
    const problems = tags.problems(record[tag], within(path, tag));
    if (problems.length > 0) return problems;
    return object({ [tag]: tags, ...common, ...byTag[String(record[tag])] }).problems(record, path);
  });
}

/** An object whose keys are the user's own names. */
export function named(entry: Schema): Schema {
  return recordRule(`an object that gives each name ${entry.accepts}`, (record, path) =>
    Object.entries(record).flatMap(([name, value]) => entry.problems(value, within(path, name))),
  );
}

export function list(entry: Schema): Schema {
  const accepts = `a list, each item ${entry.accepts}`;
  return {
    accepts,
    problems: (value, path) =>
      Array.isArray(value) && value.length > 0
        ? value.flatMap((item, index) => entry.problems(item, `${path}[${index}]`))
        : refusal(value, path, accepts),
  };
}

/** Checks an object by one schema, and anything else by another. */
export function objectOr(forObject: Schema, otherwise: Schema): Schema {
  return {
    accepts: otherwise.accepts,
    problems: (value, path) => (isRecord(value) ? forObject : otherwise).problems(value, path),
  };
}
