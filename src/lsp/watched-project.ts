import { statSync } from "node:fs";
import { join } from "pathe";
import { UserError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { isTreeFile, TREE_ENDINGS } from "../editing/tree-files.js";
import { disk, readableEntriesOf } from "../node/disk.js";
import { resolveProject } from "../node/project.js";
import { defaultConfig } from "../robot/project.js";
import { loadRobot, type Robot } from "./robot-process.js";

const CODE_ENDINGS = /\.(?:m?[jt]s|json)$/i;
/** A project is far smaller. A config above all of someone's files must not keep the disk busy. */
const MOST_ENTRIES = 5000;

/** The nearest first, without hidden and installed ones. */
function filesIn(root: string, isDeep: boolean): string[] {
  const [folders, files] = [[root], [] as string[]];
  for (const folder of folders) {
    if (folders.length + files.length > MOST_ENTRIES) break;
    for (const entry of readableEntriesOf(folder)) {
      if (!entry.isDirectory()) files.push(join(folder, entry.name));
      else if (isDeep) folders.push(join(folder, entry.name));
    }
  }
  return files.slice(0, MOST_ENTRIES);
}

function stampOf(files: Iterable<string>): string {
  const stamps = Array.from(files, (file) => {
    try {
      const { mtimeMs, size } = statSync(file);
      return `${file} ${mtimeMs} ${size}`;
    } catch {
      return file;
    }
  });
  return stamps.join("\n");
}

function holdsTree(file: string): boolean {
  try {
    return isTreeFile(file, readText(disk, file));
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** A project as it is on the disk, or with no config a folder of trees for the default robot. */
export class WatchedProject {
  /** The last that could be loaded. */
  robot?: Robot;
  /** Why it cannot be loaded now. */
  problem?: string;
  treeFiles: readonly string[] = [];
  /** Files that trees import, which may lie outside its folder. */
  readonly imported = new Set<string>();
  /** Settles once the code that was last seen has been run. */
  loaded = Promise.resolve();
  private modules: readonly string[] = [];
  private stamps = { code: "", trees: "", modules: "" };
  private loading = new AbortController();

  constructor(
    private readonly root: string,
    readonly configFile: string | undefined,
    private readonly onChange: () => void,
  ) {
    if (!configFile) this.robot = { shape: resolveProject(defaultConfig()).shape };
    this.look();
  }

  /** Polling sees the saves of editors that replace a file, and needs nothing of the editor. */
  look(): void {
    const files = filesIn(this.root, this.configFile !== undefined);
    const candidates = files.filter((file) => TREE_ENDINGS.test(file));
    const before = this.stamps;
    this.stamps = {
      code: stampOf(files.filter((file) => CODE_ENDINGS.test(file))),
      trees: stampOf([...candidates, ...this.imported]),
      modules: stampOf(this.modules),
    };
    if (
      this.configFile &&
      (this.stamps.code !== before.code || this.stamps.modules !== before.modules)
    ) {
      this.loaded = this.load(this.configFile);
    }
    if (this.stamps.trees === before.trees) return;
    this.treeFiles = candidates.filter(holdsTree);
    this.onChange();
  }

  private async load(configFile: string): Promise<void> {
    this.close();
    const { signal } = (this.loading = new AbortController());
    const { robot = this.robot, problem, modules } = await loadRobot(configFile, signal);
    if (signal.aborted) return;
    Object.assign(this, { robot, problem });
    // A module that has just broken is not among those that ran.
    this.modules = [...new Set([...this.modules, ...modules])];
    this.stamps.modules = stampOf(this.modules);
    this.onChange();
  }

  close(): void {
    this.loading.abort();
  }
}
