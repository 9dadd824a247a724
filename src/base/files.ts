import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "./errors.js";

/** Where files come from. For one that cannot be read, `sizeOf` and `read` throw a `UserError`. */
export interface Files {
  /** In bytes. */
  sizeOf(file: string): number;
  read(file: string): Uint8Array;
  /** The same for every path that leads to one file. The file need not exist. */
  identityOf(file: string): string;
}

/** Where a project lives. */
export interface Workspace extends Files {
  has(file: string): boolean;
  /** It makes the file's folders too. */
  write(file: string, content: string | Uint8Array): void;
}

const MAX_FILE_BYTES = 1024 * 1024;

export function refuseIfTooLarge(file: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new UserError(
    `${file} is too large: it has ${bytes} bytes, and a tree file may have 1 MB (${MAX_FILE_BYTES}).`,
  );
}

/** The text of a file, with its line endings as they were saved. */
export function readText(files: Files, file: string): string {
  refuseIfTooLarge(file, files.sizeOf(file));
  return legacyHookDecode(files.read(file), "utf-8");
}
