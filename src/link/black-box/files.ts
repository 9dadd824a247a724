import { checksum } from "../../base/checksum.js";
import {
  BoxFile,
  Trailer,
  type NotedFault,
  type RunFacts,
} from "../../runtime/black-box/layout.js";
import { BoardFault, RunMode } from "../../runtime/protocol.js";
import type { BoardClient, BoardStatus } from "../client.js";
import type { Progress } from "../parts.js";
import { call } from "../scripts/call.js";
import { eraseFiles, readPart } from "../scripts/minified.js";
import { halvesOf } from "./entries.js";

/** What the black box has in Storage. */

export interface SavedRun {
  readonly facts: RunFacts;
  readonly halves: number[];
}

/** A fault, and the tree whose node it names. */
export type PlacedFault = Pick<BoardStatus, "fault" | "image">;

/** The board holds a reply several times over. */
const PART_BYTES = 600;
const TRAILER_BYTES = Trailer.SealBytes + Trailer.StampBytes;
const UNWRITTEN = "\xff";

async function part(client: BoardClient, name: string, at: number, count: number) {
  const source = `return ${call(readPart, name, at, count)}`;
  const [length, base64] = await client.run<[number, string]>(source);
  return { length, bytes: atob(base64) };
}

async function readFile(client: BoardClient, name: string, onProgress?: Progress): Promise<string> {
  for (let text = ""; ;) {
    const { length, bytes } = await part(client, name, text.length, PART_BYTES);
    text += bytes;
    onProgress?.(text.length, length);
    if (text.length >= length) return text;
  }
}

/** Whether a run is saved, and whether the robot has been started since. */
export async function savedState(client: BoardClient): Promise<"none" | "latest" | "outdated"> {
  const { length, bytes } = await part(client, BoxFile.Run, -Trailer.StampBytes, 1);
  if (length === 0) return "none";
  return bytes === UNWRITTEN ? "latest" : "outdated";
}

/** Nothing, unless it is whole. */
export async function readSavedRun(
  client: BoardClient,
  onProgress?: Progress,
): Promise<SavedRun | undefined> {
  const file = await readFile(client, BoxFile.Run, onProgress);
  const body = file.slice(0, -TRAILER_BYTES);
  const seal = `${checksum(body + UNWRITTEN.repeat(TRAILER_BYTES))} `;
  if (!file.startsWith(seal, body.length)) return undefined;
  const split = body.lastIndexOf("\n");
  return {
    facts: JSON.parse(body.slice(split)) as RunFacts,
    halves: halvesOf(body.slice(0, split)),
  };
}

export async function savedRunBytes(client: BoardClient): Promise<number> {
  return (await part(client, BoxFile.Run, 0, 1)).length;
}

export async function eraseSavedRun(client: BoardClient): Promise<void> {
  await client.run(call(eraseFiles, [BoxFile.Run]));
}

export function placed([message, node, image]: NotedFault): PlacedFault {
  return { fault: { message, node: node < 0 ? undefined : node }, image };
}

/** The last fault since a start, which after a power-up only the black box knows. */
export async function lastFault(client: BoardClient, status: BoardStatus): Promise<PlacedFault> {
  const isKnown = status.fault && status.fault.message !== String(BoardFault.UncleanReset);
  if (isKnown || status.mode !== RunMode.Stopped) return status;
  const text = await readFile(client, BoxFile.Fault);
  try {
    return placed(JSON.parse(text) as NotedFault);
  } catch {
    // There is none, or the power went as it was written.
    return status;
  }
}
