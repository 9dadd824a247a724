import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Dirent,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import type { Workspace } from "../base/files.js";
import { fileProblem, writingProblem } from "./file-problem.js";

export const disk: Workspace = {
  sizeOf: (file) =>
    reading(file, () => {
      const stats = statSync(file);
      if (!stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? "a folder" : "no file"}`);
      return stats.size;
    }),
  read: (file) => reading(file, () => readFileSync(file)),
  identityOf: (file) => (existsSync(file) ? realpathSync(file) : resolve(file)),
  has: (file) => existsSync(file) && statSync(file).isFile(),
  write(file, content) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  },
};

function reading<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${fileProblem(error)}.`);
  }
}

/** What a folder holds, apart from what is hidden or installed. */
export function entriesOf(folder: string): Dirent[] {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }));
  return entries.filter(({ name }) => !name.startsWith(".") && name !== "node_modules");
}

/** The same, and nothing if the folder cannot be read. */
export function readableEntriesOf(folder: string): Dirent[] {
  try {
    return entriesOf(folder);
  } catch {
    return [];
  }
}

export function writeText(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${writingProblem(error)}.`);
  }
}

/** Writes beside the file and renames, so that a full disk cannot leave half of it. */
export function replaceFile(file: string, text: string): void {
  const target = realpathSync(file);
  // The global loads at first use. An import of `node:crypto` would slow the start of every command.
  const draft = `${target}.${crypto.randomUUID()}.tmp`;
  try {
    accessSync(target, constants.W_OK);
    writeFileSync(draft, text);
    chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new UserError(`Cannot write ${file}: ${fileProblem(error)}.`);
  }
}
