import { UserError } from "../../base/errors.js";
import { isRecord, problemsWith, type Schema } from "../../base/schema.js";
import {
  firstTick,
  FORMAT,
  header,
  laterTick,
  VERSION,
  type Header,
  type Recording,
  type Tick,
} from "./format.js";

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
    const [problem] = isRecord(value) ? problemsWith(schema, value) : ["This is no JSON object."];
    if (problem) throw new UserError(`${file}:${at}: The recording is damaged. ${problem}`);
  });
  const [head, ...ticks] = lines.map(({ value }) => value);
  return { header: head as Header, ticks: ticks as Tick[] };
}
