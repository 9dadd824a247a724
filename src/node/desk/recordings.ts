import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "../../base/errors.js";
import { printLine, type Header, type Recording, type Tick } from "../../desk/recording/format.js";
import { parseRecording, tooLong } from "../../desk/recording/parse.js";
import { replayOn, type Replay, type ShownReplay } from "../../desk/recording/replay.js";
import { fileProblem, writingProblem } from "../file-problem.js";
import { loadProject } from "../project.js";

const MOST_MEGABYTES = 200;

export interface ReplayOptions {
  /** By default, the file that the robot's tree came from, as it is now. */
  tree?: string;
  /** Which of the file's trees, if not the robot's or the main one. */
  treeName?: string;
  /** By default, the nearest `espalier.config.ts`. */
  config?: string;
  /** Run the project's own leaves, where they need no hardware, in place of their recorded answers. */
  realLeaves?: boolean;
}

/** Runs a recording's readings through a tree, and compares that with what the robot did. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<Replay> {
  const { ticks, droppedTicks, parting, brokenRules, leaves } = await replayToShow(file, options);
  return { ticks, droppedTicks, parting, brokenRules, ...(leaves && { leaves }) };
}

export async function replayToShow(
  file: string,
  { tree, treeName, config, realLeaves }: ReplayOptions,
): Promise<ShownReplay> {
  const recording = readRecording(file);
  const project = await loadProject({ from: tree, config });
  return replayOn(project, file, recording, tree, treeName, { realLeaves });
}

export function readRecording(file: string): Recording {
  let bytes: Buffer | undefined;
  try {
    bytes = readAtMost(file, MOST_MEGABYTES * 1024 * 1024);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${fileProblem(error)}.`);
  }
  if (!bytes) throw tooLong(file, `${MOST_MEGABYTES} MB`);
  return parseRecording(file, legacyHookDecode(bytes, "utf-8"));
}

/** Nothing, if the file has more. It may be a pipe, whose size only reading will tell. */
function readAtMost(file: string, most: number): Buffer | undefined {
  const descriptor = openSync(file, "r");
  try {
    if (fstatSync(descriptor).size > most) return undefined;
    const bytes = Buffer.allocUnsafe(most + 1);
    for (let length = 0; length <= most;) {
      const count = readSync(descriptor, bytes, { offset: length });
      if (count === 0) return bytes.subarray(0, length);
      length += count;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Writes a recording as it comes, so that it is whole up to the moment of any crash. */
export class Recorder {
  private readonly descriptor: number;

  constructor(file: string, first: Header) {
    try {
      this.descriptor = openSync(file, "wx");
    } catch (error) {
      const exists = (error as NodeJS.ErrnoException).code === "EEXIST";
      const cause = exists ? "it is there already. Choose another name" : writingProblem(error);
      throw new UserError(`Cannot record to ${file}: ${cause}.`);
    }
    this.add(first);
  }

  add(line: Header | Tick): void {
    appendFileSync(this.descriptor, printLine(line));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
