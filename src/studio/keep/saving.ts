import { signal } from "@preact/signals";

/** How the open project's edits are faring. `problem` is a sentence. */
export const saving = signal<{ readonly isDue?: boolean; readonly problem?: string }>({});
