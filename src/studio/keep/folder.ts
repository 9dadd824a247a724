import { batch, effect, signal, untracked } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { problemsWith } from "../../base/schema.js";
import { CONFLICT, FOLDER_META, type Folder, type Save } from "../../views/studio-folder.js";
import { borrowed, configFile, removeFile, setText, texts } from "../state/files.js";
import { choices, modules, work, workName, type Choices } from "../state/work.js";
import { BUNDLE } from "./bundle.js";
import { saving } from "./saving.js";
import { keysAfter, store, stored } from "./storage.js";

const POLL_MS = 700;
const SAVE_AFTER_MS = 250;

const meta = document.querySelector<HTMLMetaElement>(`meta[name="${FOLDER_META}"]`);

export const isHosted = !meta;

/** Empty unless `espalier studio` serves this page for a project. */
export const folderId = meta?.content ?? "";

/** Files that were changed both here and on the disk. Neither is lost until the user chooses. */
export const conflicts = signal<readonly { path: string; settle(keep: "page" | "disk"): void }[]>(
  [],
);

/** Asks `espalier studio` something about its folder. A refusal throws a `UserError`. */
export async function askFolder(route: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(`${route}?id=${folderId}`, options).catch(() => {
    throw new UserError(
      "`espalier studio` does not answer. Start it again in the project's folder.",
    );
  });
  if (response.status >= 400 && response.status !== CONFLICT)
    throw new UserError(await response.text());
  return response;
}

/** Keeps the page's texts and the folder's files alike, both ways. */
export class FolderLink {
  /** The text on which each of the page's is based. */
  private readonly bases = new Map<string, string | undefined>();
  private onDisk = new Map<string, string>();
  private stamp = "";
  private timer: number | undefined;
  private isBusy = false;
  private isClosed = false;
  private readonly drafted = new Set<string>();
  private stopWatching?: () => void;

  async fetch(): Promise<Folder | undefined> {
    const response = await askFolder("folder", { headers: { "If-None-Match": this.stamp } });
    if (!response.ok) return undefined;
    const folder = (await response.json()) as Folder;
    this.stamp = response.headers.get("ETag")!;
    this.onDisk = new Map(Object.entries(folder.texts));
    return folder;
  }

  open(folder: Folder): void {
    const opened = new Map(this.onDisk);
    for (const [path, text] of opened) this.bases.set(path, text);
    for (const path of keysAfter(draftKey(""))) {
      const draft = stored(draftKey(path)) as Save | undefined;
      if (typeof draft?.text !== "string") continue;
      opened.set(path, draft.text);
      this.bases.set(path, draft.was);
      this.drafted.add(path);
    }
    const chosen = stored(`choices.${folderId}`);
    batch(() => {
      work.value = { id: folderId, isFolder: true };
      workName.value = folder.name;
      configFile.value = folder.configFile;
      choices.value = problemsWith(BUNDLE.choices, chosen).length === 0 ? (chosen as Choices) : {};
      takeReadOnly(folder);
      texts.value = opened;
      saving.value = {};
    });
    this.stopWatching = effect(() => {
      store(`choices.${folderId}`, choices.value);
      void texts.value;
      untracked(() => this.noteEdits());
      this.syncIn(SAVE_AFTER_MS);
    });
  }

  close(): void {
    this.isClosed = true;
    this.stopWatching?.();
    clearTimeout(this.timer);
    conflicts.value = [];
  }

  private unsaved(): Save[] {
    return [...texts.peek()]
      .map(([path, text]) => ({ path, text, was: this.bases.get(path) }))
      .filter(({ text, was }) => text !== was);
  }

  /** What the disk has not got yet waits in the browser, so that a reload loses nothing. */
  private noteEdits(problem = saving.peek().problem): void {
    const unsaved = this.unsaved();
    for (const path of this.drafted) store(draftKey(path), undefined);
    this.drafted.clear();
    for (const save of unsaved) {
      store(draftKey(save.path), save);
      this.drafted.add(save.path);
    }
    const now = { isDue: unsaved.length > 0, problem };
    if (JSON.stringify(now) !== JSON.stringify(saving.peek())) saving.value = now;
  }

  private syncIn(ms: number): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = window.setTimeout(() => void this.sync(), ms);
  }

  private async sync(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    let problem = "";
    const note = (error: Error): undefined => void (problem ||= error.message);
    for (const save of this.unsaved()) await this.send(save).catch(note);
    const folder = await this.fetch().catch(note);
    this.isBusy = false;
    if (this.isClosed) return;
    this.syncIn(POLL_MS);
    batch(() => {
      if (folder) takeReadOnly(folder);
      this.reconcile();
      this.noteEdits(problem);
    });
  }

  private async send(save: Save): Promise<void> {
    if (save.was !== this.onDisk.get(save.path)) return;
    const { ok } = await askFolder("save", { method: "POST", body: JSON.stringify(save) });
    this.stamp = "";
    if (!ok) return;
    this.bases.set(save.path, save.text);
    this.onDisk.set(save.path, save.text);
  }

  /** Takes what has changed on the disk, unless it has changed here too. */
  private reconcile(): void {
    const paths = [...new Set([...this.onDisk.keys(), ...this.bases.keys()])];
    const clashing = paths.filter((path) => {
      const [theirs, base, ours] = [this.onDisk, this.bases, texts.peek()].map((all) =>
        all.get(path),
      );
      if (theirs === base) return false;
      if (ours !== base && ours !== theirs) return true;
      this.settle(path, "disk");
      return false;
    });
    if (
      clashing.join() ===
      conflicts
        .peek()
        .map(({ path }) => path)
        .join()
    )
      return;
    conflicts.value = clashing.map((path) => ({
      path,
      settle: (keep) => {
        this.settle(path, keep);
        this.reconcile();
        this.noteEdits();
        this.syncIn(0);
      },
    }));
  }

  private settle(path: string, keep: "page" | "disk"): void {
    const theirs = this.onDisk.get(path);
    this.bases.set(path, theirs);
    if (keep === "page") return;
    if (theirs === undefined) removeFile(path);
    else setText(path, theirs);
  }
}

function takeReadOnly(folder: Folder): void {
  // New modules start a new run.
  if (JSON.stringify(folder.modules) !== JSON.stringify(modules.peek()))
    modules.value = folder.modules;
  borrowed.value = new Map(Object.entries(folder.borrowed));
}

function draftKey(path: string): string {
  return `draft.${folderId}.${path}`;
}
