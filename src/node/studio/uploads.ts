import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors.js";
import { outputPath, rememberFirmware, rememberTree } from "../../link/records.js";
import { buildTree } from "../../robot/built-tree.js";
import { firmwareProgram } from "../../robot/firmware-program.js";
import type { Project } from "../../robot/project.js";
import type { TreeRecords } from "../../views/studio-folder.js";

/** Lets the page and the command line each know the trees that the other has uploaded. */

const MOST_RECORDS = 20;

/** Leaves what `espalier flash` would. It is made from the folder, so the page need send only the image's id. */
export function rememberUpload(project: Project, id: number): void {
  const { file, compiled, image } = buildTree(project);
  if (image.id !== id) throw new UserError("The tree in the folder is not the one in this page.");
  rememberTree(project, file, compiled, image);
  // Any other firmware is made here, and remembered then.
  if (firmwareProgram(project, 0).projectModules.length === 0)
    rememberFirmware(project, { files: [] });
}

export function lastUploads(root: string): TreeRecords {
  const folder = outputPath({ root }, "trees");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => ({ name, ms: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.ms - a.ms)
    .slice(0, MOST_RECORDS)
    .map(({ name }) => [name, readFileSync(join(folder, name), "utf8")]);
}
