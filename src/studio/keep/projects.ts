import { signal } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { breakpoints } from "../state/breakpoints.js";
import { texts } from "../state/files.js";
import { tell } from "../state/notices.js";
import { showFile, showPane } from "../state/view.js";
import { work } from "../state/work.js";
import { fromZip, MOST_ZIP_BYTES } from "./archive.js";
import type { Bundle, Vetted } from "./bundle.js";
import { FolderLink, folderId } from "./folder.js";
import { fromFragment, LINK_MARK } from "./link.js";
import { fromLooseFiles } from "./loose-files.js";
import { saving } from "./saving.js";
import { discard, keptAs, openKept, refreshShelf, shelf } from "./shelf.js";
import { store, stored } from "./storage.js";

/** Whether the list of projects and examples covers the panes. */
export const isAtStart = signal(false);

/** The files as they were last downloaded. */
export const downloaded = signal<unknown>(undefined);

let close = (): void => {};

/** Where the browser keeps nothing, the open project is the only copy. */
function leave(): void {
  if (saving.peek().isDue && !work.peek()?.isFolder && downloaded.peek() !== texts.peek()) {
    throw new UserError("This browser could not keep the open project. Download it first.");
  }
  close();
  close = () => {};
  breakpoints.value = new Set();
  showFile("");
  showPane("simulate");
  isAtStart.value = false;
}

export function openProject(id: string, bundle: Bundle): void {
  leave();
  close = openKept(id, bundle);
  store("open", id, "sessionStorage");
}

/** Nothing is replaced: it joins the others, unless one of them is the same. */
export function addProject(bundle: Bundle): void {
  refreshShelf();
  const contents = ({ files }: Bundle): string => JSON.stringify(Object.entries(files).sort());
  const same = shelf.peek().find(([, kept]) => contents(kept) === contents(bundle));
  if (same) return openProject(...same);
  const names = shelf.peek().map(([, { name }]) => name);
  let name = bundle.name;
  for (let count = 2; names.includes(name); count++) name = `${bundle.name} ${count}`;
  openProject(crypto.getRandomValues(new Uint32Array(2)).join("-"), { ...bundle, name });
}

export function deleteProject(id: string): void {
  if (work.peek()?.id === id) {
    close();
    work.value = undefined;
    saving.value = {};
  }
  discard(id);
}

export async function openFolder(): Promise<void> {
  const link = new FolderLink();
  const folder = await link.fetch();
  leave();
  link.open(folder!);
  close = () => link.close();
  store("open", undefined, "sessionStorage");
}

export function showStart(): void {
  refreshShelf();
  isAtStart.value = true;
}

async function opening(what: string, read: () => Promise<Vetted>): Promise<void> {
  try {
    const { bundle, caveats } = await read();
    addProject(bundle);
    for (const caveat of caveats) tell("caveat", caveat);
  } catch (error) {
    tell("bad", `${what} was not opened. ${(error as Error).message}`);
  }
}

export function openFiles(given: readonly File[]): Promise<void> {
  const [first] = given;
  return opening(given.length > 1 ? "The choice of files" : first.name, async () => {
    if (given.length > 1 || !/\.zip$/i.test(first.name)) return fromLooseFiles(given);
    if (first.size > MOST_ZIP_BYTES)
      throw new UserError(`It is too large: a zip may have ${MOST_ZIP_BYTES / 1024 ** 2} MB.`);
    return fromZip(first.name.slice(0, -".zip".length), new Uint8Array(await first.arrayBuffer()));
  });
}

async function followLink(): Promise<void> {
  const { hash } = location;
  if (!hash.startsWith(LINK_MARK)) return;
  // Or a reload would open it again.
  history.replaceState(null, "", location.pathname + location.search);
  await opening("The link", () => fromFragment(hash));
}

/** Opens what the address, this tab, the folder or this browser last had, in that order. */
export async function resume(): Promise<void> {
  addEventListener("hashchange", () => void followLink());
  addEventListener("storage", () => isAtStart.peek() && refreshShelf());
  addEventListener("beforeunload", (event) => saving.peek().isDue && event.preventDefault());
  await followLink();
  if (work.peek()) return;
  const id = String(stored("open", "sessionStorage"));
  const kept = keptAs(id);
  if (kept) openProject(id, kept);
  else if (folderId) await openFolder().catch((error: Error) => tell("bad", error.message));
  else if (shelf.peek().length > 0) openProject(...shelf.peek()[0]);
  if (!work.peek()) showStart();
}
