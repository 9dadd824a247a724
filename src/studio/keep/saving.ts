import { effect, signal } from "@preact/signals";

const LONGEST_SAVE_MS = 3000;

/** How the open project's edits are faring. `problem` is a sentence. */
export const saving = signal<{ readonly isDue?: boolean; readonly problem?: string }>({});

/** Waits until no edit is left to save, though not for long. */
export async function saved(): Promise<void> {
  let stopWatching: (() => void) | undefined;
  await new Promise<void>((resolve) => {
    setTimeout(resolve, LONGEST_SAVE_MS);
    stopWatching = effect(() => void (saving.value.isDue || resolve()));
  });
  stopWatching?.();
}
