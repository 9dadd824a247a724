import { UserError } from "../../base/errors.js";
import {
  flag,
  isRecord,
  list,
  named,
  object,
  oneOf,
  optional,
  optionals,
  rule,
  whole,
  type Schema,
} from "../../base/schema.js";
import { FORMAT, VERSION, type Header, type Recording, type Tick } from "./format.js";

const word = whole(-(2 ** 31), 2 ** 31 - 1);
const isWord = (value: unknown) => typeof value === "number" && value === (value | 0);
const checksum = whole(0, 2 ** 32 - 1);
const anyText = rule("text", (value) => typeof value === "string");
const values = named(
  rule(
    "a whole number, true, false or text",
    (value) => isWord(value) || typeof value === "boolean" || typeof value === "string",
  ),
);
const speeds = rule(
  "a list of two whole numbers",
  (value) => Array.isArray(value) && value.length === 2 && value.every(isWord),
);
const fault = object({ message: anyText, node: optional(whole(0, 2 ** 31 - 1)) });

const header = object({
  format: oneOf(FORMAT),
  version: oneOf(VERSION),
  tree: anyText,
  source: checksum,
  layout: checksum,
  tickMs: word,
  sensors: rule(
    "a list of names",
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
  ),
  defaults: values,
});

const key = object({
  dropped: whole(0, 2 ** 31 - 1),
  running: flag,
  fault: optional(fault),
  clock: word,
  ticks: word,
  ms: word,
  seed: word,
  values,
  ages: named(word),
  words: list(word),
});

const leafCall = object({
  leaf: anyText,
  call: oneOf("start", "tick", "end"),
  ...optionals({
    given: values,
    result: oneOf("success", "failure", "running"),
    wrote: values,
    drive: speeds,
  }),
});

const tickFields = {
  clock: word,
  motors: speeds,
  ...optionals({ key, set: values, read: values, leaves: list(leafCall), outputs: values, fault }),
};
const firstTick = object({ ...tickFields, key });
const laterTick = object(tickFields);

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export function parseRecording(file: string, text: string): Recording {
  const texts = text.split(/\r\n?|\n/);
  const lines = texts.flatMap((line, i) => (line.trim() ? { value: parse(line), at: i + 1 } : []));
  // A monitor that was killed may have left half a line.
  if (texts.at(-1)!.trim() && lines.at(-1)!.value === undefined) lines.pop();

  const first = lines[0]?.value;
  if (!isRecord(first) || first.format !== FORMAT) {
    throw new UserError(`${file} is not a recording. Make one with \`espalier monitor --record\`.`);
  }
  if (typeof first.version === "number" && first.version > VERSION) {
    throw new UserError(
      `${file} is a version ${first.version} recording, and this Espalier reads version ${VERSION}. Update Espalier.`,
    );
  }
  if (lines.length < 2) throw new UserError(`${file} holds no ticks.`);
  lines.forEach(({ value, at }, place) => {
    const schema: Schema = [header, firstTick][place] ?? laterTick;
    const [problem] = isRecord(value) ? schema.problems(value, "") : ["This is no JSON object."];
    if (problem) throw new UserError(`${file}:${at}: The recording is damaged. ${problem}`);
  });
  const [head, ...ticks] = lines.map(({ value }) => value);
  return { header: head as Header, ticks: ticks as Tick[] };
}
