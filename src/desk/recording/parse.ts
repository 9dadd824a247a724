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

/** Over five hours of 20 ms ticks. A replay keeps every one in memory. */
const MOST_LINES = 1_000_000;

export function tooLong(file: string, limit: string): UserError {
  return new UserError(
    `${file} is too large: a recording may have ${limit}. Its first lines can be replayed alone.`,
  );
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export function parseRecording(file: string, text: string): Recording {
  const texts = text.split(/\r\n?|\n/, MOST_LINES + 2);
  const lines = texts.flatMap((text, i) => (text.trim() ? { text, at: i + 1 } : []));
  // A monitor that was killed may have left half a line.
  if (texts.at(-1)!.trim() && parse(texts.at(-1)!) === undefined) lines.pop();

  const first = parse(lines[0]?.text ?? "");
  if (!isRecord(first) || first.format !== FORMAT) {
    throw new UserError(`${file} is not a recording. Make one with \`espalier monitor --record\`.`);
  }
  if (typeof first.version === "number" && first.version > VERSION) {
    throw new UserError(
      `${file} is a version ${first.version} recording, and this Espalier reads version ${VERSION}. Update Espalier.`,
    );
  }
  if (texts.length > MOST_LINES + (texts.at(-1) ? 0 : 1))
    throw tooLong(file, `${MOST_LINES} lines`);
  if (lines.length < 2) throw new UserError(`${file} holds no ticks.`);
  const [head, ...ticks] = lines.map(({ text, at }, place) => {
    const value = parse(text);
    const schema: Schema = [header, firstTick][place] ?? laterTick;
    const [problem] = isRecord(value) ? problemsWith(schema, value) : ["This is no JSON object."];
    if (problem) throw new UserError(`${file}:${at}: The recording is damaged. ${problem}`);
    return value;
  });
  return { header: head as Header, ticks: ticks as Tick[] };
}
