/** Calls to be made on the board. The host only writes them down, with their arguments. */

import { UserError } from "../base/errors.js";
import { inspect } from "../base/inspect.js";
import { asciiJson } from "../compiler/image.js";
import type { Pin } from "../runtime/espruino.js";

/** Names things in the program that is being written. */
export interface Linker {
  module(path: string): string;
  /** The variable for this key, which is given its value before it is first needed. */
  variable(key: unknown, value: () => string): string;
  /** Whether what is being written runs after the runtime has booted. */
  readonly hasBooted: boolean;
}

/** Stands for a value on the board. */
export class Code<Value = unknown> {
  /** Never there: it only carries the type. */
  declare readonly standsFor?: Value;

  constructor(readonly print: (linker: Linker) => string) {}
}

type Argument<Value> = Code<Value> | (Value extends (infer Item)[] ? Argument<Item>[] : Value);

/** A module's functions, each of which gives the call to itself. */
export type Callable<Module> = {
  readonly [Name in keyof Module]: Module[Name] extends (...given: infer Given) => infer Result
    ? (...given: { [Place in keyof Given]: Argument<Given[Place]> }) => Code<Result>
    : never;
};

/** What the paths of our own modules start with. Any other is from the project's root. */
export const OWN_CODE = "espalier:";
/** Marks the calls that are written here, which the build may replace with the function's body. */
export const WRITTEN_CALL = "/*call*/";

export function printed(value: unknown, linker: Linker): string {
  if (value instanceof Code) return value.print(linker);
  if (Array.isArray(value)) return `[${value.map((item) => printed(item, linker)).join(", ")}]`;
  if (Object.getPrototypeOf(value ?? 0) === Object.prototype) {
    const given = Object.entries(value!).filter(([, item]) => item !== undefined);
    return `{${given.map(([key, item]) => `${asciiJson(key)}: ${printed(item, linker)}`).join(", ")}}`;
  }
  if (typeof value === "string") return asciiJson(value);
  if (
    value === undefined ||
    value === null ||
    typeof value === "number" ||
    typeof value === "boolean"
  )
    return String(value);
  throw new UserError(`Only plain values can be passed to the board, not ${inspect(value)}.`);
}

export function exported<Value>(path: string, name: string): Code<Value> {
  return new Code((linker) => `${linker.module(path)}[${asciiJson(name)}]`);
}

export function load<Module>(path: string): Callable<Module> {
  const caller =
    (name: string) =>
    (...given: unknown[]) =>
      new Code((linker) => {
        const callee = printed(exported(path, name), linker);
        return `${callee}(${WRITTEN_CALL}${given.map((each) => printed(each, linker)).join(", ")})`;
      });
  return new Proxy({}, { get: (_, name: string) => caller(name) }) as Callable<Module>;
}

export function ownModule<Module>(path: string): Callable<Module> {
  return load(OWN_CODE + path);
}

/** One of Espruino's globals, or what an emitter has made. */
export function verbatim<Value>(source: string): Code<Value> {
  return new Code(() => source);
}

export const PIN_NAME = /^[A-Z]\d{1,2}$/;

export function pin(name: string): Code<Pin> {
  if (!PIN_NAME.test(name)) throw new UserError(`${inspect(name)} is no pin's name.`);
  return verbatim(name);
}

/** Keeps a value. Those with the same `key` are one. */
export function once<Value>(value: Argument<Value>, key: unknown = Symbol()): Code<Value> {
  return new Code((linker) => linker.variable(key, () => printed(value, linker)));
}

/** A `sense` that is made only by its `start`, and so takes no memory where machine code serves. */
export function madeAtStart(sense: Code<() => void>): { start: Code; sense: Code } {
  const kept = once(0);
  return {
    start: new Code((linker) => `(${kept.print(linker)} = ${sense.print(linker)})`),
    sense: new Code((linker) => `${kept.print(linker)}()`),
  };
}

/** A function that makes these calls. */
export function later(calls: readonly Code[]): Code<() => void> {
  return new Code(
    (linker) => `function () { ${calls.map((call) => `${call.print(linker)};`).join(" ")} }`,
  );
}

/** A function that gives this value, which therefore takes no memory until it is wanted. */
export function returning<Value>(value: Value): Code<() => Value> {
  return new Code((linker) => `function () { return ${printed(value, linker)}; }`);
}

/** Makes only the calls of one list, by a value that is known once the board has booted so far. */
export function either<Value>(
  test: Code,
  ifTrue: readonly Code<Value>[],
  otherwise: readonly Code<Value>[],
): Code<Value> {
  return new Code((linker) => {
    const [yes, no] = [ifTrue, otherwise].map(
      (calls) => [...new Set(calls.map((call) => call.print(linker)))].join(", ") || "0",
    );
    return `(${test.print(linker)} ? (${yes}) : (${no}))`;
  });
}
