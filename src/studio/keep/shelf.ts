import { batch, effect, signal } from "@preact/signals";
import { object, problemsWith, whole } from "../../base/schema.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { borrowed, configFile, texts } from "../state/files.js";
import type { Texts } from "../state/workspace.js";
import { choices, modules, work, workName } from "../state/work.js";
import { BUNDLE, type Bundle } from "./bundle.js";
import { saving } from "./saving.js";
import { keysAfter, store, stored } from "./storage.js";

/** The projects that this browser keeps. */

export interface Kept extends Bundle {
  readonly changedAt: number;
}

const KEPT = object({ ...BUNDLE, changedAt: whole(0, Number.MAX_SAFE_INTEGER) });
const KEY = "project.";

export function keptAs(id: string): Kept | undefined {
  const found = stored(KEY + id);
  return problemsWith(KEPT, found).length === 0 ? (found as Kept) : undefined;
}

function listed(): (readonly [string, Kept])[] {
  return keysAfter(KEY)
    .flatMap((id) => {
      const kept = keptAs(id);
      return kept ? [[id, kept] as const] : [];
    })
    .sort(([, a], [, b]) => b.changedAt - a.changedAt);
}

/** The latest first. */
export const shelf = signal(listed());

export function refreshShelf(): void {
  shelf.value = listed();
}

export function discard(id: string): void {
  store(KEY + id, undefined);
  refreshShelf();
}

/** Opens a project, and keeps it and any other tab on it up to date until the result is called. */
export function openKept(id: string, bundle: Bundle): () => void {
  /** As this tab last read or wrote them. */
  let known: Texts = new Map();
  let isTaking = false;

  function take({ name, files, choices: chosen }: Bundle): void {
    isTaking = true;
    batch(() => {
      known = new Map(Object.entries(files));
      texts.value = known;
      workName.value = name;
      choices.value = chosen;
    });
    isTaking = false;
  }

  /** Only what this tab has changed, so that another's edit to another file stays. */
  function keep(): void {
    const ours = texts.peek();
    const before = keptAs(id);
    const files = new Map(before ? Object.entries(before.files) : ours);
    for (const path of known.keys()) if (!ours.has(path)) files.delete(path);
    for (const [path, text] of ours) if (known.get(path) !== text) files.set(path, text);
    const kept: Kept = {
      version: 1,
      name: workName.peek(),
      files: Object.fromEntries(files),
      choices: choices.peek(),
      changedAt: Date.now(),
    };
    const isKept = store(KEY + id, kept);
    if (isKept) known = ours;
    saving.value = isKept
      ? {}
      : {
          isDue: true,
          problem:
            "This browser's storage is full or switched off. Download the project to keep it.",
        };
  }

  function catchUp({ key }: StorageEvent | (PageTransitionEvent & { key?: undefined })): void {
    const kept = (!key || key.endsWith(id)) && keptAs(id);
    if (kept && !saving.peek().isDue) take(kept);
  }

  batch(() => {
    work.value = { id, isFolder: false };
    configFile.value = CONFIG_FILE;
    modules.value = undefined;
    borrowed.value = new Map();
    saving.value = {};
    take(bundle);
  });
  // Merely opening a project is no change to it.
  isTaking = keptAs(id) !== undefined;
  const stopWatching = effect(() => {
    void [texts.value, workName.value, choices.value];
    if (!isTaking) keep();
  });
  isTaking = false;

  const listening = new AbortController();
  for (const type of ["storage", "pageshow"] as const)
    addEventListener(type, catchUp, { signal: listening.signal });
  return () => {
    stopWatching();
    listening.abort();
  };
}
