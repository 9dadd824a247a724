import { TREE_ENDINGS } from "../editing/tree-files.js";

/** What the studio's page and `espalier studio` agree on. Paths are from the project's folder. */

/** The page's `meta` element that holds the folder's `id`. A hosted copy has none. */
export const FOLDER_META = "espalier-folder";

export interface Folder {
  readonly name: string;
  readonly configFile: string;
  /** Trees, rooms, the config and the project's code, with line feeds. */
  readonly texts: Readonly<Record<string, string>>;
  /** The trees that those import from outside the project, which are only read. */
  readonly borrowed: Readonly<Record<string, string>>;
  /** Each module of that code as CommonJS, or what is wrong with it. */
  readonly modules: Readonly<Record<string, { code: string } | { problem: string }>>;
}

export interface Save {
  readonly path: string;
  readonly text: string;
  /** What the page takes to be on the disk. It is missing for a new file. */
  readonly was?: string;
}

/** The records of the trees that were last uploaded from the folder. */
export type TreeRecords = readonly (readonly [name: string, text: string])[];

/** The status of an answer to a `Save` whose `was` is out of date. */
export const CONFLICT = 409;

const LONGEST_PATH = 200;

/** Whether a path stays within a project on any system, and is of no hidden or installed file. */
export function isPlainPath(path: string): boolean {
  const isPlain = (step: string): boolean =>
    /^[^\p{Cc}\\:*?"<>|.][^\p{Cc}\\:*?"<>|]*$/u.test(step) && step.toLowerCase() !== "node_modules";
  return path.length <= LONGEST_PATH && path.split("/").every(isPlain);
}

/** A tree or a room. */
export function isDataFile(path: string): boolean {
  return isPlainPath(path) && TREE_ENDINGS.test(path);
}
