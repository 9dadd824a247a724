import { signal } from "@preact/signals";
import { UserError } from "../../base/errors.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { defaultConfig } from "../../robot/project.js";
import { isDataFile } from "../../views/studio-folder.js";
import { breakpoints } from "../state/breakpoints.js";
import { configText, readConfig, withKey } from "../state/config-text.js";
import { isRoom, texts } from "../state/files.js";
import { tell } from "../state/notices.js";
import { attempt } from "../state/outcome.js";
import { showFile, showPane } from "../state/view.js";
import { work } from "../state/work.js";
import { fromZip, MOST_ZIP_BYTES, textOf } from "./archive.js";
import {
  MOST_BYTES,
  MOST_FILES,
  presentBundle,
  tooLarge,
  vetted,
  type Bundle,
  type Vetted,
} from "./bundle.js";
import { FolderLink, folderId } from "./folder.js";
import { fromFragment, LINK_MARK } from "./link.js";
import { saving } from "./saving.js";
import { discard, keptAs, openKept, refreshShelf, shelf } from "./shelf.js";
import { store, stored } from "./storage.js";

/** Whether the list of projects and examples covers the panes. */
export const isAtStart = signal(false);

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

/** The files as they were last downloaded. */
export const downloaded = signal<unknown>(undefined);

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

/** Trees make a new project for the open one's robot. A room alone joins a copy of the open one. */
async function fromLooseFiles(given: readonly File[]): Promise<Vetted> {
  if (!given.every(({ name }) => isDataFile(name))) {
    throw new UserError(
      "The studio opens a project's .zip, or trees and rooms: .btc, .xml, .btproj and .yaml.",
    );
  }
  if (given.length > MOST_FILES || given.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES)
    throw tooLarge();
  const added: Record<string, string> = {};
  for (const file of given) {
    const text = textOf(new Uint8Array(await file.arrayBuffer()));
    if (text.includes("\0")) throw new UserError("It is not text.");
    added[`${isRoom(file.name, text) ? "rooms" : "trees"}/${file.name}`] = text;
  }
  const paths = Object.keys(added);
  const trees = paths.filter((path) => path.startsWith("trees/"));
  const tree = trees.find((path) => /\/main\.\w+$|\.btproj$/i.test(path)) ?? trees[0];
  const room = paths.find((path) => path.startsWith("rooms/"));
  const present = presentBundle();
  if (!tree) {
    if (!work.peek()) throw new UserError("It is a room. Start a project first, and then open it.");
    return vetted({
      ...present,
      files: { ...present.files, ...added },
      choices: { ...present.choices, room },
    });
  }
  const own = present.files[CONFIG_FILE];
  const config = attempt(() => readConfig(own)).error ? configText({ ...defaultConfig() }) : own;
  const files = { ...added, [CONFIG_FILE]: withKey(config, ["tree"], tree) };
  return vetted({
    version: 1,
    name: tree.replace(/^trees\/|\.\w+$/g, ""),
    files,
    choices: { room },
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
  addEventListener(
    "beforeunload",
    (event) => saving.peek().isDue && saving.peek().problem && event.preventDefault(),
  );
  await followLink();
  if (work.peek()) return;
  const id = String(stored("open", "sessionStorage"));
  const kept = keptAs(id);
  if (kept) openProject(id, kept);
  else if (folderId) await openFolder().catch((error: Error) => tell("bad", error.message));
  else if (shelf.peek().length > 0) openProject(...shelf.peek()[0]);
  if (!work.peek()) showStart();
}
