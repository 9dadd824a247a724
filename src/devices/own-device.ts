import { UserError } from "../base/errors.js";
import {
  chosen,
  flag,
  isRecord,
  list,
  named,
  object,
  oneOf,
  optional,
  problemsWith,
  refuseIfAny,
  rule,
  text,
  variants,
  whole,
  word,
  type Fields,
  type Given,
  type Schema,
} from "../base/schema.js";
import { printable } from "../base/words.js";
import { mounting } from "../world/body.js";
import { Code } from "./code.js";
import { pinField, type DeviceKind, type Fitted, type Model } from "./device.js";

/** Devices that a project defines. What they say is checked, as they may never meet a type checker. */

/** An entry of the config's `devices`. */
export interface OwnDevice {
  readonly type: DeviceKind;
}

/** What a device's config is made of. */
export const field = { pin: pinField, at: mounting, flag, whole, oneOf, optional };

const method = rule("a function", (value) => typeof value === "function");
const words = text("a few words", /^\P{Cc}+$/u);
const isField = (value: unknown): boolean =>
  isRecord(value) && value.kind === "schema" && (!("wrapped" in value) || isField(value.wrapped));
const aField = rule("one of `field`'s, such as field.pin or field.whole(0, 100)", isField);
const fields = chosen("an object of fields", (given): Schema =>
  isRecord(given) && "type" in given
    ? rule("no key called `type`, which says what kind a device is", () => false)
    : named(aField),
);

const kindSchema = object({
  noun: words,
  config: fields,
  needs: method,
  channels: optional(method),
  code: method,
  model: optional(method),
  advice: optional(method),
  variables: optional(whole(0, 10_000)),
});

const pinNeed = object({
  key: words,
  job: oneOf(
    "digital-input",
    "analog-input",
    "digital-output",
    "pwm-output",
    "servo-output",
    "trigger",
    "echo",
  ),
  goesTo: words,
  remark: optional(words),
  pull: optional(oneOf("up", "down", "none")),
});
const busNeed = object({ bus: oneOf("i2c"), address: whole(8, 119) });
const need = chosen("a pin's job or a place on a bus", (given): Schema =>
  isRecord(given) && "bus" in given ? busNeed : pinNeed,
);

const CHANNEL = {
  name: words,
  type: oneOf("int", "bool"),
  unit: optional(text("a unit", /^\P{Cc}{1,12}$/u)),
  min: word,
  max: word,
};
const channel = variants("direction", {
  in: {
    ...CHANNEL,
    ranging: optional(flag),
    stale: optional(object({ afterMs: whole(1, 3_600_000, "ms"), holdsMotors: flag })),
  },
  out: { ...CHANNEL, safe: word },
});

const call = rule(
  "a call to one of the functions that `load` gives",
  (value) => value instanceof Code,
);
const sentences = optional(list(words, 0));

const ANSWERS = {
  needs: list(need, 0),
  channels: list(channel, 0),
  code: object({
    setUp: optional(call),
    start: optional(call),
    sense: optional(call),
    outputs: optional(list(call, 0)),
  }),
  model: object({ read: optional(method), write: optional(method) }),
  advice: object({ notes: sentences, warnings: sentences, ifSilent: optional(words) }),
};

/** Defines a kind of device. The result makes an entry for the config's `devices`. */
export function defineDevice<F extends Fields>(
  given: DeviceKind<F>,
): (config: Given<F>) => OwnDevice {
  refuseIfAny(problemsWith(kindSchema, given, "device"), "defineDevice");
  const guarded = Object.entries(ANSWERS).flatMap(([part, answer]) => {
    const ask = given[part as keyof typeof ANSWERS] as
      ((...args: unknown[]) => unknown) | undefined;
    if (!ask) return [];
    const check = (device: Fitted<unknown>, ...rest: unknown[]): unknown => {
      const culprit = `The ${given.noun} \`${device.name}\``;
      const result = blamingOn(`${culprit}, in \`${part}\``, () =>
        ask.call(given, device, ...rest),
      );
      refuseIfAny(problemsWith(answer, result, `${part}()`), culprit);
      return part === "model" ? blamingModel(culprit, result as Model) : result;
    };
    return [[part, check]];
  });
  const type = { ...given, ...Object.fromEntries(guarded) } as DeviceKind;
  return (config) => ({ ...config, type });
}

function blamingModel(culprit: string, model: Model): Model {
  const blamed = <Result>(action: () => Result) => blamingOn(`${culprit}, in its model`, action);
  return {
    read: model.read && ((channel) => blamed(() => model.read!(channel))),
    write: (channel, value) => blamed(() => model.write?.(channel, value)),
  };
}

function blamingOn<Result>(culprit: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new UserError(
      printable(`${culprit}: ${(error as Error | undefined)?.message ?? error}`),
      { cause: error },
    );
  }
}

export function isOwnDevice(entry: unknown): entry is OwnDevice {
  return isRecord(entry) && isRecord(entry.type) && isRecord(entry.type.config);
}

export function ownDeviceSchema({ type }: OwnDevice): Schema<OwnDevice> {
  return object({ ...type.config, type: rule<DeviceKind>("a kind of device", isRecord) });
}
