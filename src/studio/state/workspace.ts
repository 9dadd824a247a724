import { normalize } from "pathe";
import { utf8 } from "../../base/bytes.js";
import { UserError } from "../../base/errors.js";
import type { Workspace } from "../../base/files.js";

export type Texts = ReadonlyMap<string, string>;

/** The project's folder, as the compiler sees it. */
export const ROOT = "/";

/** A span's or a config's path, as `texts` has it. */
export function pathOf(file: string): string {
  return normalize(file).replace(/^\//, "");
}

/** A project's files, as `current` gives them at each call. What is written to it is no part of the project. */
export function workspaceOf(current: () => Texts): Workspace {
  const records = new Map<string, Uint8Array>();

  function read(file: string): Uint8Array {
    const path = pathOf(file);
    const text = current().get(path);
    const bytes = text === undefined ? records.get(path) : utf8(text);
    if (bytes) return bytes;
    throw new UserError(`Cannot read ${path}: there is no such file.`);
  }

  return {
    read,
    sizeOf: (file) => read(file).length,
    identityOf: pathOf,
    has: (file) => current().has(pathOf(file)) || records.has(pathOf(file)),
    write: (file, content) =>
      void records.set(pathOf(file), typeof content === "string" ? utf8(content) : content),
  };
}
