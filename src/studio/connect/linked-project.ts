import { computed } from "@preact/signals";
import { utf8 } from "../../base/bytes.js";
import type { Workspace } from "../../base/files.js";
import type { Project } from "../../robot/project.js";
import { store, stored } from "../keep/storage.js";
import { files } from "../state/files.js";
import { project } from "../state/robot.js";
import { compiled } from "../state/tree.js";

const KEY = "uploads";
const MOST_RECORDS = 6;
const TREE_RECORD = /\.espalier\/trees\/\d+\.json$/;

type Kept = [file: string, text: string];

function kept(): Kept[] {
  const found = stored(KEY);
  return Array.isArray(found) ? (found as Kept[]) : [];
}

/** The last trees that were uploaded outlast a reload, so that a robot can be watched after its tree has been edited. */
const lastingFiles: Workspace = {
  ...files,
  read(file) {
    const record = TREE_RECORD.test(file) && kept().find(([name]) => name === file);
    return record ? utf8(record[1]) : files.read(file);
  },
  write(file, content) {
    files.write(file, content);
    if (!TREE_RECORD.test(file) || typeof content !== "string") return;
    const others = kept().filter(([name]) => name !== file);
    store(KEY, [[file, content], ...others].slice(0, MOST_RECORDS));
  },
};

/** The project as the link takes it. It is a new object after each good edit. */
export const linkedProject = computed((): Project | undefined => {
  void compiled.value;
  return project.value && { ...project.value, files: lastingFiles };
});
