import { computed, signal } from "@preact/signals";
import { normalize } from "pathe";
import { utf8 } from "../../base/bytes.js";
import { UserError } from "../../base/errors.js";
import type { Workspace } from "../../base/files.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { isDataFile } from "../../views/studio-folder.js";

export type Texts = ReadonlyMap<string, string>;

/** The project's folder, as the compiler sees it. */
export const ROOT = "/";

/** The project's files by their paths from its folder, with line feeds. They are the truth. */
export const texts = signal<Texts>(new Map());

export const configFile = signal(CONFIG_FILE);

/** The trees and the rooms. */
export const dataFiles = computed(() => [...texts.value.keys()].filter(isDataFile).sort());

export function setText(file: string, text: string): void {
  const path = pathOf(file);
  if (texts.peek().get(path) !== text) texts.value = new Map(texts.peek()).set(path, text);
}

export function removeFile(path: string): void {
  texts.value = new Map([...texts.peek()].filter(([each]) => each !== path));
}

/** A span's or a config's path, as `texts` has it. */
export function pathOf(file: string): string {
  return normalize(file).replace(/^\//, "");
}

/** Rooms and trees can both be YAML, but only a room has a size. */
export function isRoom(path: string, text: string): boolean {
  return /\.ya?ml$/i.test(path) && /^(\{.*)?["']?size["']?\s*:/m.test(text);
}

/** A project's files, as `current` gives them at each call. What is written to it is no part of the project. */
export function workspaceOf(current: () => Texts): Workspace {
  const records = new Map<string, Uint8Array>();

  function read(file: string): Uint8Array {
    const path = pathOf(file);
    const text = current().get(path);
    const bytes = text === undefined ? records.get(path) : utf8(text);
    if (bytes) return bytes;
    const why = path.startsWith("../")
      ? "the studio reads only the project's own folder"
      : "there is no such file";
    throw new UserError(`Cannot read ${path}: ${why}.`);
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

/** Reading it subscribes to no signal. */
export const files = workspaceOf(() => texts.peek());
