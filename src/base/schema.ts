/** Valibot's schemas, with messages that say what each key takes. */

import * as v from "valibot";
import { UserError } from "./errors.js";
import { inspect } from "./inspect.js";
import { didYouMean, listOf, printable } from "./words.js";

export type Schema<Given = unknown, Checked = Given> = v.GenericSchema<Given, Checked>;
export type Fields = v.ObjectEntries;
/** An object with these fields, as a user writes it. */
export type Given<F extends Fields> = v.InferInput<v.ObjectSchema<F, undefined>>;
/** The same, with its defaults filled in. */
export type Checked<F extends Fields> = v.InferOutput<v.ObjectSchema<F, undefined>>;

export const optional = v.optional;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What a form needs to know of a schema. */
export type Outline =
  | { readonly kind: "flag" }
  | { readonly kind: "number"; readonly min: number; readonly max: number; readonly unit?: string }
  | { readonly kind: "choice"; readonly choices: readonly (string | number)[] }
  | { readonly kind: "object"; readonly fields: Fields }
  | { readonly kind: "variants"; readonly tag: string; readonly byTag: ByTag }
  | { readonly kind: "named"; readonly entry: Schema };

const outlines = new WeakMap<object, (value: unknown) => Outline | undefined>();

function outlined<S extends object>(outline: Outline, schema: S): S {
  outlines.set(schema, () => outline);
  return schema;
}

/** For some schemas it depends on the value. Texts and lists have none. */
export function outlineOf(schema: Schema, value: unknown): Outline | undefined {
  return outlines.get(schema)?.(value);
}

/** `accepts` finishes the sentence "It takes ...". */
function described<S extends Schema>(
  accepts: string,
  schema: S,
): Schema<v.InferInput<S>, v.InferOutput<S>> {
  return v.pipe(schema, v.description(accepts));
}

export const acceptedBy = (schema: Schema): string => v.getDescription(schema)!;

export function rule<Value>(accepts: string, test: (value: unknown) => boolean): Schema<Value> {
  return described(accepts, v.custom<Value>(test, `It takes ${accepts}.`));
}

export const flag = outlined(
  { kind: "flag" },
  rule<boolean>("true or false", (value) => typeof value === "boolean"),
);

export function text(accepts: string, pattern = /\S/): Schema<string> {
  return rule(accepts, (value) => typeof value === "string" && pattern.test(value));
}

export function whole(min: number, max: number, unit?: string): Schema<number> {
  const schema = rule<number>(
    `a whole number${unit ? ` of ${unit}` : ""} from ${min} to ${max}`,
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );
  return outlined({ kind: "number", min, max, unit }, schema);
}

/** Like `whole`, for a measurement that may have decimals. */
export function measured(min: number, max: number, unit: string): Schema<number> {
  const schema = rule<number>(
    `a number of ${unit} from ${min} to ${max}`,
    (value) => typeof value === "number" && value >= min && value <= max,
  );
  return outlined({ kind: "number", min, max, unit }, schema);
}

/** Any number that fits a slot. */
export const word = whole(-(2 ** 31), 2 ** 31 - 1);

export function oneOf<const Choice extends string | number>(...choices: Choice[]): Schema<Choice> {
  const accepts = listOf(choices.map((choice) => JSON.stringify(choice)));
  const words = choices.filter((choice) => typeof choice === "string");
  const hint = (given: unknown) => typeof given === "string" && didYouMean(given, words);
  const schema = v.picklist(choices, ({ input }) => `It takes ${accepts}. ${hint(input) || ""}`);
  return outlined({ kind: "choice", choices }, described(accepts, schema));
}

/** Valibot would take a list for an object. */
function record<S extends Schema>(
  accepts: string,
  schema: S,
): Schema<v.InferInput<S>, v.InferOutput<S>> {
  return described(accepts, v.pipe(rule<v.InferInput<S>>(accepts, isRecord), schema));
}

/** Valibot's own strict object names only the first stray key, and its loose one hides some. */
export function onlyWithKeys<Checked>(
  keys: readonly string[],
  schema: Schema<Record<string, unknown>, Checked>,
  messageFor: (key: string) => string,
): Schema<Record<string, unknown>, Checked> {
  return v.lazy((given) => {
    const input = given as Record<string, unknown>;
    const strays = Object.keys(input).filter((key) => !keys.includes(key));
    if (strays.length === 0) return schema;
    const objections = v.rawCheck<Checked>(({ addIssue }) => {
      for (const key of strays) {
        const path: [v.ObjectPathItem] = [
          { type: "object", origin: "key", input, key, value: input[key] },
        ];
        addIssue({ message: messageFor(key), path });
      }
    });
    return v.pipe(schema, objections);
  });
}

/** An object with these keys and no others. */
export function object<F extends Fields>(fields: F): Schema<Given<F>, Checked<F>> {
  const keys = Object.keys(fields);
  const required = keys.filter((key) => fields[key].type !== "optional");
  const some = required.length > 0 ? listOf(required, "and") : `any of ${listOf(keys, "and")}`;
  const known = v.looseObject(
    fields as Fields,
    ({ path }) => `It takes ${acceptedBy(fields[path![0].key as string])}.`,
  );
  const hint = (key: string) =>
    didYouMean(key, keys) ?? `The keys here are ${listOf(keys, "and")}.`;
  const strict = onlyWithKeys(keys, known, hint);
  const schema = record(`an object with ${some}`, strict) as Schema<Given<F>, Checked<F>>;
  return outlined({ kind: "object", fields }, schema);
}

/** An object that is checked by the schema that its own contents pick. */
export function chosen<S extends Schema>(
  accepts: string,
  choose: (value: unknown) => S,
): Schema<v.InferInput<S>, v.InferOutput<S>> {
  const schema = described(accepts, v.lazy(choose));
  outlines.set(schema, (value) => outlineOf(choose(value), value));
  return schema;
}

/** Checks an object by one schema, and anything else by another. */
export function objectOr<A extends Schema, B extends Schema>(forObject: A, otherwise: B) {
  return chosen(acceptedBy(otherwise), (value): A | B => (isRecord(value) ? forObject : otherwise));
}

type ByTag = Readonly<Record<string, Fields>>;
type Variant<Tag extends string, All extends ByTag> = {
  [Name in keyof All]: Schema<
    Record<Tag, Name> & Given<All[Name]>,
    Record<Tag, Name> & Checked<All[Name]>
  >;
}[keyof All];

/** An object whose `tag` says which other keys it has. */
export function variants<Tag extends string, All extends ByTag>(tag: Tag, byTag: All) {
  const tags = oneOf(...Object.keys(byTag));
  const accepts = `an object with a ${tag} of ${acceptedBy(tags)}`;
  const untagged = record(accepts, v.object({ [tag]: tags }, `It takes ${acceptedBy(tags)}.`));
  const anyVariant = chosen(accepts, (value) => {
    const name = isRecord(value) && value[tag];
    const schema = v.is(tags, name) ? object({ [tag]: tags, ...byTag[name] }) : untagged;
    return schema as Variant<Tag, All>;
  });
  return outlined({ kind: "variants", tag, byTag }, anyVariant);
}

/** An object whose keys are the user's own names. */
export function named<Given, Checked>(
  entry: Schema<Given, Checked>,
): Schema<Record<string, Given>, Record<string, Checked>> {
  // By way of a map, as Valibot's record drops keys such as `constructor`.
  const schema = v.pipe(
    rule<Record<string, Given>>(`an object that gives each name ${acceptedBy(entry)}`, isRecord),
    v.transform((given) => new Map(Object.entries(given))),
    v.map(v.string(), entry),
    v.transform((checked): Record<string, Checked> => Object.fromEntries(checked)),
  );
  return outlined({ kind: "named", entry }, schema);
}

export function list<Given, Checked>(
  entry: Schema<Given, Checked>,
  least = 1,
): Schema<Given[], Checked[]> {
  const isList = (value: unknown) => Array.isArray(value) && value.length >= least;
  return v.pipe(rule<Given[]>(`a list, each item ${acceptedBy(entry)}`, isList), v.array(entry));
}

/** One sentence or two for each key at fault. `root` is the name of the value itself. */
export function problemsWith(schema: Schema, value: unknown, root = ""): string[] {
  const issues = v.safeParse(schema, value).issues ?? [];
  const isStray = ({ type }: v.BaseIssue<unknown>): boolean => type === "raw_check";
  const problems = issues
    .toSorted((a, b) => Number(isStray(b)) - Number(isStray(a)))
    .map((issue) => {
      const steps = issue.path?.map(({ type, key }) => (type === "array" ? `[${key}]` : `.${key}`));
      const path = [root, ...(steps ?? [])].join("").replace(/^\./, "");
      const fault = isStray(issue) ? "not a known key" : shown(issue.input);
      return printable(`\`${path}\` is ${fault}. ${issue.message}`.trim());
    });
  return [...new Set(problems)];
}

function shown(value: unknown): string {
  if (value === undefined) return "missing";
  return typeof value === "string" && value.length < 60 ? JSON.stringify(value) : inspect(value, 1);
}

/** Mistakes in a config, each of which names its keys between backticks. */
export class Mistakes extends UserError {
  constructor(
    readonly problems: readonly string[],
    file: string,
  ) {
    const many = [`${file} has ${problems.length} mistakes:`, ...problems].join("\n  ");
    super(problems.length === 1 ? `${file}: ${problems[0]}` : many);
  }
}

export function refuseIfAny(problems: readonly string[], file: string): void {
  if (problems.length > 0) throw new Mistakes(problems, file);
}

/** The value with its defaults. Throws a `UserError` that names every key at fault. */
export function checked<Checked>(
  schema: Schema<unknown, Checked>,
  value: unknown,
  file: string,
  root?: string,
): Checked {
  const result = v.safeParse(schema, value);
  if (!result.success) refuseIfAny(problemsWith(schema, value, root), file);
  return result.output as Checked;
}
