/** Schemas for a YAML file whose mistakes are shown at their lines. */

import * as v from "valibot";
import { isAlias, isCollection, isMap, isNode, parseDocument, visit, type Document } from "yaml";
import { Causes, inFileOrder } from "../base/causes.js";
import { TreeError } from "../base/errors.js";
import { isRecord, onlyWithKeys, type Schema } from "../base/schema.js";
import { spanFinder } from "../base/span.js";
import { didYouMean } from "../base/words.js";

/** Makes a schema, given what its messages call the value. A message's second line is a hint. */
export type Part<Value> = (what: string) => Schema<unknown, Value>;

type Parts = Record<string, Part<unknown>>;
type ValuesOf<All extends Parts> = { [Key in keyof All]: v.InferOutput<ReturnType<All[Key]>> };

export function number(min: number, max: number): Part<number> {
  const hint = (given: unknown) =>
    typeof given === "string" && /^-?[\d.,]+\s*\D+$/.test(given) ? "\nLeave the unit out." : "";
  const unquoted = (given: unknown) =>
    typeof given === "string" && /^-?\d+(\.\d+)?$/.test(given) ? Number(given) : given;
  return (what) =>
    v.message(
      v.pipe(v.unknown(), v.transform(unquoted), v.number(), v.minValue(min), v.maxValue(max)),
      ({ input }) => `${what} must be a number from ${min} to ${max}${hint(input)}`,
    );
}

export const flag: Part<boolean> = (what) => v.boolean(`${what} must be true or false`);

export const text: Part<string> = (what) =>
  v.pipe(
    v.custom(
      (given) => typeof given !== "object" || given instanceof Date,
      `${what} must be some text`,
    ),
    v.transform(String),
  );

/** A key with nothing after it is an empty list. */
export function list<Item>(item: Schema<unknown, Item>, least = 0): Part<Item[]> {
  return (what) => {
    const message = `${what} must be a list${least ? ` of ${least} or more` : ""}`;
    return v.pipe(
      v.nullable(v.unknown(), []),
      v.custom((given) => Array.isArray(given) && given.length >= least, message),
      v.array(item),
    );
  };
}

/** A list, in which a single item needs no brackets. */
export function oneOrMore<Item>(item: Part<Item>): Part<Item[]> {
  return (what) =>
    v.lazy((given): Schema<unknown, Item[]> =>
      Array.isArray(given) || given === null
        ? list(item(what))(what)
        : v.pipe(
            item(what),
            v.transform((one) => [one]),
          ),
    );
}

/** Keys and values that are read in one way if `key` is among them, and in another if not. */
export function byKey<With, Without>(
  key: string,
  withIt: Part<With>,
  without: Part<Without>,
): Part<With | Without> {
  return (what) =>
    v.lazy((given): Schema<unknown, With | Without> =>
      (isRecord(given) && key in given ? withIt : without)(what),
    );
}

export function pair(parts: Record<string, Part<number>>): Part<[number, number]> {
  const [first, second] = Object.entries(parts).map(([name, part]) => part(name));
  const names = Object.keys(parts).join(", ");
  return (what) =>
    v.pipe(
      v.custom(
        (given) => Array.isArray(given) && given.length === 2,
        `${what} must be two numbers in brackets: [${names}]`,
      ),
      v.tuple([first, second]),
    );
}

export function keys<Needed extends Parts, Optional extends Parts>(
  needed: Needed,
  optional: Optional,
): Part<ValuesOf<Needed> & Partial<ValuesOf<Optional>>> {
  const fields = Object.fromEntries(
    Object.entries({ ...needed, ...optional }).map(([key, part]) => {
      const schema = part(`\`${key}\``);
      return [key, key in needed ? schema : v.optional(schema)];
    }),
  );
  const known = Object.keys(fields);
  const listed = known.map((key) => `\`${key}\``).join(", ");
  return (what) =>
    v.pipe(
      v.custom<Record<string, unknown>>(isRecord, `${what} must be keys and values: ${listed}`),
      onlyWithKeys(
        known,
        v.looseObject(fields, ({ path }) => `${what} needs \`${path![0].key}\``),
        (key) => `${what} has no \`${key}\`\n${didYouMean(key, known) ?? `It takes ${listed}.`}`,
      ),
    ) as Schema<unknown, ValuesOf<Needed> & Partial<ValuesOf<Optional>>>;
}

/** It comes with text copied from a web page, and YAML does not count it as a space. */
const NO_BREAK_SPACE = "\u00A0";
const MOST_ERRORS_SHOWN = 10;

export function readYaml<Value>(
  file: string,
  source: string,
  schema: Schema<unknown, Value>,
): Value {
  function refuse(faults: readonly { range: readonly number[]; message: string }[]): never {
    const spanAt = spanFinder(file, source);
    const causes = new Causes();
    for (const { range, message: lines } of faults) {
      const [message, hint] = lines.split("\n");
      const span = spanAt(range[0], range[1] - range[0]);
      causes.add({ severity: "error", code: "yaml", message, hint, span });
    }
    const shown = inFileOrder(causes.all).slice(0, MOST_ERRORS_SHOWN);
    throw new TreeError(shown, new Map([[file, source]]));
  }

  const document = parseDocument(source.replaceAll(NO_BREAK_SPACE, " "), {
    prettyErrors: false,
    logLevel: "error",
  });
  // What follows a syntax error is usually its echo.
  for (const { pos, message } of document.errors) refuse([{ range: pos, message }]);
  const anchors = new Set<unknown>();
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source: name, range }) {
      if (!anchors.has(name))
        refuse([{ range: range!, message: `no \`&${name}\` comes before this` }]);
    },
  });
  const { issues, output } = v.safeParse(schema, document.toJS({ maxAliasCount: -1 }));
  if (!issues) return output as Value;
  refuse(issues.map(({ path = [], message }) => ({ range: rangeOf(document, path), message })));
}

/** Where the value at the end of this path is written or, if it is not, the nearest that is. */
function rangeOf(document: Document, path: readonly v.IssuePathItem[]): readonly number[] {
  let node = document.contents;
  for (const { key, origin } of path) {
    const parent = isAlias(node) ? node.resolve(document) : node;
    const entry = isMap(parent) && parent.items.find((each) => String(each.key) === key);
    const child = entry ? entry[origin] : isCollection(parent) && parent.get(key, true);
    if (isNode(child)) node = child;
  }
  return node?.range ?? [0, 1];
}
