import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { UserError } from "../../base/errors.js";
import { readText, refuseIfTooLarge } from "../../base/files.js";
import { TREE_ENDINGS } from "../../editing/tree-files.js";
import { readDocument } from "../../language/read.js";
import { loadSource, withLineEndsOf } from "../../language/source.js";
import { CONFIG_FILE } from "../../desk/project-code.js";
import { isDataFile, isPlainPath, type Folder, type Save } from "../../views/studio-folder.js";
import { disk, readableEntriesOf, replaceFile } from "../disk.js";
import { writingProblem } from "../file-problem.js";
import { transpile } from "../transpile.js";
import { isCopyOfSite } from "./site.js";

const MOST_FILES = 1000;
const CODE = /\.(m?[jt]s|json)$/;
const NEVER_IMPORTED = /\.(test\.m?[jt]s|d\.ts|json)$/;

/** The project's own files on the disk, as the studio reads and saves them. */
export class ProjectFolder {
  readonly root: string;
  /** Tells this project's page from one that another project left open on the same port. */
  readonly id: string;
  private readonly modules = new Map<
    string,
    { source: string; module: Folder["modules"][string] }
  >();
  private borrowed: Folder["borrowed"] = {};

  constructor(readonly configFile: string) {
    this.root = realpathSync(dirname(configFile));
    this.id = digest(join(this.root, basename(configFile)));
  }

  /** It changes whenever `read` would give something else. */
  stamp(): string {
    const stamps = [...this.paths(), ...Object.keys(this.borrowed)].map((path) => {
      const stats = statSync(join(this.root, path), { throwIfNoEntry: false });
      return [path, stats?.size, stats?.ctimeMs, stats?.ino];
    });
    return digest(JSON.stringify(stamps));
  }

  read(): Folder {
    const texts = this.paths().flatMap((path): [string, string][] => {
      try {
        return [[path, loadSource(disk, join(this.root, path))]];
      } catch (error) {
        if (error instanceof UserError) return [];
        throw error;
      }
    });
    const modules = texts
      .filter(([path]) => CODE.test(path) && !NEVER_IMPORTED.test(path))
      .map(([path, source]) => [path, this.moduleOf(path, source)]);
    this.borrowed = this.borrowedBy(new Map(texts));
    return {
      borrowed: this.borrowed,
      name: basename(this.root),
      configFile: basename(this.configFile),
      texts: Object.fromEntries(texts),
      modules: Object.fromEntries(modules),
    };
  }

  /** It is false, and writes nothing, if the file is not as the page last saw it. */
  save({ path, text, was }: Save): boolean {
    const file = join(this.root, path);
    if (!(isDataFile(path) || path === basename(this.configFile)) || !this.holds(file)) {
      throw new UserError(`${path} is not a tree, a room or the config of this project.`);
    }
    refuseIfTooLarge(path, Buffer.byteLength(text));
    const present = disk.has(file) ? loadSource(disk, file) : undefined;
    if (present === text) return true;
    if (present !== was) return false;
    if (present === undefined) create(file, path, text);
    else if (present.includes("\uFFFD")) {
      throw new UserError(
        `${path} is left as it is: some of its characters could not be read. Save it as UTF-8.`,
      );
    } else replaceFile(file, withLineEndsOf(readText(disk, file), text));
    return true;
  }

  /** Whether a file is in this project once links are followed, and in no other within it. */
  private holds(file: string): boolean {
    if (file === this.root) return true;
    if (!lstatSync(file, { throwIfNoEntry: false })) return this.holds(dirname(file));
    const isInside = disk.identityOf(file).startsWith(this.root + sep);
    return isInside && !disk.has(join(file, CONFIG_FILE)) && this.holds(dirname(file));
  }

  private paths(): string[] {
    const found: string[] = [];
    const folders = [""];
    for (const folder of folders) {
      for (const entry of readableEntriesOf(join(this.root, folder))) {
        const path = folder + entry.name;
        const isWanted = entry.isDirectory() || isDataFile(path) || CODE.test(path);
        if (!isWanted || !isPlainPath(path) || path === "package-lock.json") continue;
        if (this.holds(join(this.root, path)) && !isCopyOfSite(join(this.root, path))) {
          if (entry.isDirectory()) folders.push(`${path}/`);
          else found.push(path);
        }
      }
      if (found.length + folders.length > MOST_FILES) {
        throw new UserError(
          `${this.root} has over ${MOST_FILES} trees, rooms, modules and folders, which is more than the studio takes.`,
        );
      }
    }
    return found;
  }

  private borrowedBy(own: ReadonlyMap<string, string>): Folder["borrowed"] {
    const importers = [...own].filter(
      ([path, text]) => isDataFile(path) && /import|include/.test(text),
    );
    const sources = importers.flatMap(([path, text]) => [
      ...readDocument(disk, join(this.root, path), text).document.sources,
    ]);
    return Object.fromEntries(
      sources
        .map(([file, text]) => [relative(this.root, file).replaceAll(sep, "/"), text])
        .filter(([path]) => !own.has(path) && TREE_ENDINGS.test(path)),
    );
  }

  private moduleOf(path: string, source: string): Folder["modules"][string] {
    const known = this.modules.get(path);
    if (known?.source === source) return known.module;
    let module: Folder["modules"][string];
    try {
      module = { code: transpile(join(this.root, path), source, this.root) };
    } catch (error) {
      module = { problem: (error as Error).message };
    }
    this.modules.set(path, { source, module });
    return module;
  }
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}

function create(file: string, path: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${writingProblem(error)}.`);
  }
}
