import { computed, signal } from "@preact/signals";
import type { Folder } from "../../views/studio-folder.js";

/** What the studio remembers of a project, apart from its files. */
export interface Choices {
  /** A built-in room's name, or a file's path. */
  readonly room?: string;
  /** As `--stubs`. */
  readonly stubs?: boolean;
}

/** The project that is open. It is another object only for another project. */
export const work = signal<{ readonly id: string; readonly isFolder: boolean } | undefined>(
  undefined,
);

export const workName = signal("");

export const choices = signal<Choices>({});

export const stubs = computed(() => choices.value.stubs ?? false);

/** The project's own code. Only the folder that `espalier studio` serves has any. */
export const modules = signal<Folder["modules"] | undefined>(undefined);

export function choose(changes: Choices): void {
  choices.value = { ...choices.peek(), ...changes };
}
