import { computed, signal } from "@preact/signals";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { isDataFile } from "../../views/studio-folder.js";
import { tell } from "./notices.js";
import { pathOf, workspaceOf, type Texts } from "./workspace.js";

/** The project's files by their paths from its folder, with line feeds. They are the truth. */
export const texts = signal<Texts>(new Map());

/** The trees that a project on the disk imports from outside its folder. They are only read. */
export const borrowed = signal<Texts>(new Map());

/** All that can be read. */
export const readable = computed((): Texts => new Map([...borrowed.value, ...texts.value]));

export const configFile = signal(CONFIG_FILE);

/** The trees and the rooms. */
export const dataFiles = computed(() => [...texts.value.keys()].filter(isDataFile).sort());

export function setText(file: string, text: string): void {
  const path = pathOf(file);
  if (borrowed.peek().has(path))
    tell("caveat", `${path} is outside the project, so it is as it was.`);
  else if (texts.peek().get(path) !== text) texts.value = new Map(texts.peek()).set(path, text);
}

export function removeFile(path: string): void {
  texts.value = new Map([...texts.peek()].filter(([each]) => each !== path));
}

/** Rooms and trees can both be YAML, but only a room has a size. */
export function isRoom(path: string, text: string): boolean {
  return /\.ya?ml$/i.test(path) && /^(\{.*)?["']?size["']?\s*:/m.test(text);
}

/** Reading it subscribes to no signal. */
export const files = workspaceOf(() => readable.peek());
