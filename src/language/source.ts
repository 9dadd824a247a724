import { readFileSync, statSync, writeFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { extname } from "pathe";
import { utf8 } from "../base/bytes.js";
import { UserError } from "../base/errors.js";
import { MAX_FILE_BYTES } from "./model.js";

export type Dialect = "btc" | "yaml" | "xml";

const DIALECTS: Readonly<Record<string, Dialect>> = {
  ".yaml": "yaml",
  ".yml": "yaml",
  ".xml": "xml",
  ".btproj": "xml",
};

export function dialectOf(file: string): Dialect {
  return DIALECTS[extname(file).toLowerCase()] ?? "btc";
}

function refuseIfTooLarge(file: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new UserError(
    `${file} is too large: it has ${bytes} bytes, and a tree file may have 1 MB (${MAX_FILE_BYTES}).`,
  );
}

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
};

/** Why the file system refused, in words. */
export function fileProblem(error: unknown): string {
  const { code, errno, message } = error as NodeJS.ErrnoException;
  return REASONS[code ?? ""] ?? getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** The same for a file that is to be made, and so need not be there. */
export function writingProblem(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOTDIR") return "part of the path is a file, and not a directory";
  return code === "ENOENT" ? "its folder does not exist" : fileProblem(error);
}

export function writeText(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${writingProblem(error)}.`);
  }
}

/** The text of a tree file, with its line endings as they were saved. */
export function readText(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? "a folder" : "no file"}`);
    refuseIfTooLarge(file, stats.size);
    return legacyHookDecode(readFileSync(file), "utf-8");
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot read ${file}: ${fileProblem(error)}.`);
  }
}

/** The text that readers work on and that spans point into. */
export function loadSource(file: string, text?: string): string {
  if (text !== undefined) refuseIfTooLarge(file, utf8(text).length);
  return (text ?? readText(file)).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}
