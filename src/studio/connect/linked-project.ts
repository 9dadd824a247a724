import { computed, signal } from "@preact/signals";
import { utf8 } from "../../base/bytes.js";
import type { Workspace } from "../../base/files.js";
import { outputPath } from "../../link/records.js";
import type { BuiltTree } from "../../robot/built-tree.js";
import type { Project } from "../../robot/project.js";
import type { TreeRecords } from "../../views/studio-folder.js";
import { askFolder } from "../keep/folder.js";
import { saved } from "../keep/saving.js";
import { store, stored } from "../keep/storage.js";
import { files } from "../state/files.js";
import { tell } from "../state/notices.js";
import { project } from "../state/robot.js";
import { compiled } from "../state/tree.js";
import { work } from "../state/work.js";
import { ROOT } from "../state/workspace.js";

const KEY = "uploads";
const MOST_RECORDS = 6;
const TREE_RECORD = /\.espalier\/trees\/\d+\.json$/;

type Kept = [file: string, text: string];

function kept(): Kept[] {
  const found = stored(KEY);
  return Array.isArray(found) ? (found as Kept[]) : [];
}

/** What the project's folder remembers. It has the command line's uploads too, and so the latest word. */
const inFolder = signal<readonly Kept[]>([]);

/** The last trees that were uploaded outlast a reload, so that a robot can be watched after its tree has been edited. */
const lastingFiles: Workspace = {
  ...files,
  read(file) {
    const record =
      TREE_RECORD.test(file) && [...inFolder.peek(), ...kept()].find(([name]) => name === file);
    return record ? utf8(record[1]) : files.read(file);
  },
  write(file, content) {
    files.write(file, content);
    if (!TREE_RECORD.test(file) || typeof content !== "string") return;
    inFolder.value = inFolder.peek().filter(([name]) => name !== file);
    const others = kept().filter(([name]) => name !== file);
    store(KEY, [[file, content], ...others].slice(0, MOST_RECORDS));
  },
};

/** The project as the link takes it. It is a new object after each good edit. */
export const linkedProject = computed((): Project | undefined => {
  void [compiled.value, inFolder.value];
  return project.value && { ...project.value, files: lastingFiles };
});

/** Without them a tree from the command line lacks only its names, so a failure goes untold. */
export async function recallUploads(): Promise<void> {
  if (!work.peek()?.isFolder) return;
  const records = await askFolder("uploads")
    .then((response) => response.json() as Promise<TreeRecords>)
    .catch(() => []);
  inFolder.value = records.map(([name, text]) => [outputPath({ root: ROOT }, "trees", name), text]);
}

/** Has the project's folder remember a tree that is about to be sent, for the command line. */
export async function noteUpload({ image }: BuiltTree): Promise<void> {
  if (!work.peek()?.isFolder) return;
  await saved();
  await askFolder("uploads", { method: "POST", headers: { Image: `${image.id}` } }).catch(
    ({ message }: Error) =>
      tell("caveat", `The command line will not know this tree's lines. ${message}`),
  );
}
